"""Where a candidate came from, why it matched and how it has fared, in words that any dialog can show."""

from wevibe_shell.gate.candidate import Candidate
from wevibe_shell.gate.evidence import Evidence
from wevibe_shell.project.session import TERMINAL_PREFIX
from wevibe_shell.text import count_of, one_line


def facts_about(candidate: Candidate, evidence: Evidence) -> list[tuple[str, str]]:
    card = candidate.card
    project = f"ANOTHER PROJECT ({card.origin or 'unnamed'})" if card.foreign else card.origin and "this project"
    origin = (project, f"{candidate.source} memory {one_line(candidate.memory, 24)}", card.date)
    session = (
        "terminal" if candidate.session.startswith(TERMINAL_PREFIX) else f"agent {one_line(candidate.session, 20)}"
    )
    return [
        *(("Warning", warning) for warning in card.warnings),
        ("For", f"{card.asked_for} ({card.project}, {session})"),
        ("From", ", ".join(filter(None, origin))),
        *(("Shared", note) for note in card.notes),
        ("Why", card.reason),
        ("Record", describe_record(card.seen, evidence)),
    ]


def describe_record(seen: int, evidence: Evidence) -> str:
    found = f"found {count_of(seen, 'time')}"
    if not any(evidence):
        return f"{found}, not tried yet"
    return f"{found}; worked {evidence.worked}, didn't work {evidence.didnt_work}, unobserved {evidence.unobserved}"
