"""Carries out what a person decided. Every text that reaches a block was accepted here first."""

from sqlite3 import Row

from wevibe_shell.errors import WvError
from wevibe_shell.gate import evidence
from wevibe_shell.gate.block import admit, publish
from wevibe_shell.gate.candidate import CHOICES, MAX_NOTE, REPORT_REASONS, Candidate, Decision
from wevibe_shell.gate.trust import trust_for
from wevibe_shell.redact import redact
from wevibe_shell.settings import Settings
from wevibe_shell.sources.outbox import events_for, load_source_refs, new_event_id, post
from wevibe_shell.sources.registry import open_source
from wevibe_shell.store import candidates, decisions, retired, trusts
from wevibe_shell.store.connection import Database, transaction
from wevibe_shell.store.counters import count

ACCEPTING = ("accept", "trust")
# What can come of a decision, and how the reviewer is told.
RESULTS = {
    "accept": "accepted: it is in this session's block",
    "trust": "trusted in this project until `wv memory untrust {memory}`",
    "deny": "denied for this session",
    "block": "blocked until `wv memory unblock {memory}`",
    "report": "reported, and blocked until `wv memory unblock {memory}`",
    "skipped": "skipped: it does not fit inject_char_budget ({budget}), or the host's limit",
    "changed": "its text changed while you read it, so it is asked again",
    "gone": "it was already decided, or is no longer needed",
}


def decide(db: Database, shown: Candidate, decision: Decision, budget: int) -> str:
    """`shown` is the candidate as the person saw it. Returns a key of RESULTS. The first decision stands.

    It holds for every session of the project that waits for this text.
    """
    _check(decision)
    trust = trust_for(shown) if decision.choice == "trust" else None
    if decision.choice == "trust" and trust is None:
        decision = Decision("accept")  # No project is left to trust it in.
    with transaction(db):
        row = candidates.get_pending(db, shown.id)
        if row is None:
            return "gone"
        if row["text"] != shown.text:
            return "changed"
        _record(db, shown, decision, row["source_refs"])
        if trust:
            trusts.put(db, trust)
        if decision.choice in ("block", "report"):
            publish(db, *_block(db, shown, row["source_refs"]))
        for waiting in candidates.pending_with_text(db, row["project"], shown.text):
            _answer(db, waiting, decision.choice, budget)
        if decision.choice in ACCEPTING and candidates.get(db, shown.id)["state"] == "skipped":
            return "skipped"
    return decision.choice


def _answer(db: Database, candidate: Row, choice: str, budget: int) -> None:
    if choice not in ACCEPTING:
        candidates.deny(db, candidate["id"])
    elif admit(db, candidate["id"], budget):
        evidence.serve(db, candidate["id"])
        if choice == "accept":  # A trusted text reaches later sessions by its trust, and ends with it.
            candidates.mark_unclaimed(db, candidate["id"])
    publish(db, candidate["session"])


def describe(result: str, candidate: Candidate, budget: int) -> str:
    return RESULTS[result].format(memory=candidate.memory, budget=budget)


def unblock(db: Database, memory: str) -> None:
    with transaction(db):
        _set_blocked(db, decisions.unblock(db, memory), False)


def retire(db: Database, memory: str) -> bool:
    """It is kept, but offered no more. False if it was blocked already. Call it inside a transaction."""
    trusts.delete_of_memory(db, memory)
    publish(db, *candidates.delete_of_memory(db, memory))
    return retired.add(db, memory)


def _check(decision: Decision) -> None:
    if decision.choice not in CHOICES:
        raise WvError(f"a choice is one of {', '.join(CHOICES)}")
    if decision.choice == "report" and decision.reason not in REPORT_REASONS:
        raise WvError(f"a report needs a reason: one of {', '.join(REPORT_REASONS)}")


def _record(db: Database, shown: Candidate, decision: Decision, source_refs: str) -> None:
    note = redact(decision.note)[:MAX_NOTE]
    decisions.record(db, shown.project, shown.memory, shown.digest, decision.choice, decision.reason, note)
    count(db, decision.choice)
    if decision.choice not in ACCEPTING:  # That is told as a serve, if it fits in the block.
        post(
            db,
            events_for(source_refs, shown.memory, decision.choice, new_event_id(), reason=decision.reason, note=note),
        )


def _block(db: Database, shown: Candidate, source_refs: str) -> list[str]:
    """A blocked memory leaves every queue and block. Returns the sessions that had it."""
    decisions.block(db, shown.memory, shown.digest, source_refs)
    _set_blocked(db, source_refs, True)
    trusts.delete_of_memory(db, shown.memory)
    trusts.delete_with_text(db, shown.digest)
    return candidates.delete_of_memory(db, shown.memory) + candidates.delete_with_text(db, shown.text)


def _set_blocked(db: Database, source_refs: str, blocked: bool) -> None:
    for source_ref in load_source_refs(source_refs):
        open_source(source_ref.source, db, Settings()).set_blocked(source_ref, blocked)
