"""What a hook does before the model's turn. Most have nothing to do, and find that out from one query."""

import os

from wevibe_shell import quick_json
from wevibe_shell.findings import hooks as findings
from wevibe_shell.hosts.agent import Agent
from wevibe_shell.paths import state_path
from wevibe_shell.project.session import terminal_session_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def any_candidates() -> bool:
    """Each session that has something accepted or to wait for has a file here."""
    return _has_files("blocks")


def _has_files(name: str) -> bool:
    return os.path.isdir(folder := state_path(name)) and bool(os.listdir(folder))


def has_news(agent: Agent) -> bool:
    if not any_candidates():
        return False
    from wevibe_shell.store import candidates

    terminal = terminal_session_id(agent.first_root)
    may_ask = _has_files("reviewers") or _has_files("dialogs")
    return candidates.any_news(agent.store, agent.session.id, agent.parent, terminal, may_ask)


def hold(agent: Agent, dialog: "Callable[[], str | None]") -> list[str]:
    """Wait for a live reviewer, or else for the host's dialog, if it has an address. Returns lines for the person."""
    lines = []
    if agent.step().waiting and (address := dialog()):
        from wevibe_shell.hosts.hook_events.dialog_socket import request_review

        lines = request_review(address, agent.hold)
        agent.step(hold=False)  # to inherit what was accepted there
    return lines + _tell_of_waiting(agent)


def take_unsent(agent: Agent) -> str:
    """What the model has not had, framed. In one transaction, as a host may run several hooks at once."""
    from wevibe_shell.gate.block import note_of
    from wevibe_shell.gate.frame import frame
    from wevibe_shell.store import candidates
    from wevibe_shell.store.connection import transaction

    with transaction(agent.db):
        unsent = [row for row in candidates.accepted(agent.db, agent.session.id) if not row["sent"]]
        for row in unsent:
            candidates.set_sent(agent.db, agent.session.id, row["text"], True)
    return frame(list(map(note_of, unsent)))


def _tell_of_waiting(agent: Agent) -> list[str]:
    """A line for the person, once for each candidate."""
    from wevibe_shell.store import candidates
    from wevibe_shell.text import count_of

    if not sum(candidates.mark_told(agent.db, session) for session in agent.lineage):
        return []
    return [f"{count_of(agent.waiting(), 'memory awaits', 'memories await')} you: run `wv review` in another terminal"]


def checkpoint(agent: Agent, deliver: "Callable[[str], object]") -> None:
    """As Agent.checkpoint, without opening the store when findings are off."""
    if findings.is_on():
        agent.checkpoint(deliver)
    else:
        deliver("")


def stop(agent: Agent, _event: object) -> None:
    if findings.is_on():
        agent.stop()


def reply(event: str, for_person: "list[str]", **for_model: object) -> None:
    """All three hosts read this shape, and keep `systemMessage` from the model."""
    answer: dict[str, object] = {}
    if for_model := {name: value for name, value in for_model.items() if value}:
        answer["hookSpecificOutput"] = {"hookEventName": event, **for_model}
    if for_person:
        answer["systemMessage"] = "\n".join(f"wv: {line}" for line in for_person)
    if answer:
        print(quick_json.dumps(answer), flush=True)
