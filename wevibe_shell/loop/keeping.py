"""Makes memories of the fixes that a run ended, and takes back those that did not hold."""

from typing import NamedTuple

from wevibe_shell.gate.block import publish
from wevibe_shell.gate.queue import is_blocked
from wevibe_shell.loop.making import memory_of
from wevibe_shell.loop.survey import Survey
from wevibe_shell.memory.fix import Fix
from wevibe_shell.memory.model import Memory
from wevibe_shell.project.project import Project
from wevibe_shell.project.session import Session
from wevibe_shell.project.texts import read_sources
from wevibe_shell.rules.capture import Capture, capture
from wevibe_shell.rules.half_fixes import only_lets_it_load, was_half
from wevibe_shell.rules.progress import Progress
from wevibe_shell.rules.refusal import Refusal
from wevibe_shell.rules.spans import Span
from wevibe_shell.store import candidates, episodes, notes, runs
from wevibe_shell.store.connection import Database
from wevibe_shell.store.counters import count
from wevibe_shell.store.memories import LocalStore

# The test did not pass by anyone's work, so a memory that was served for it earns nothing.
NO_TRUE_PASS = frozenset({Refusal.GIT, Refusal.TEST_GONE, Refusal.STILL_FAILS, Refusal.SILENCED})


class Captured(NamedTuple):
    """What came of the spans that a run ended, ready to be written."""

    memories: list[tuple[Memory, tuple[Span, ...]]]
    refused: list[Capture]
    untrue_passes: set[str]  # keys


def judge(survey: Survey, session: Session, progress: Progress) -> Captured:
    """Reads files and calls git, so it comes before the write lock."""
    db, project, history = survey.db, survey.parsed.project, progress.history
    endings = progress.endings
    spans = [ending.span for ending in endings]
    if not spans:
        return Captured([], [], set())
    first_run = min(span.first_run for span in spans)
    uncommitted = survey.snapshot.files if survey.snapshot else ()
    sources = read_sources(
        project.worktree, history, spans, uncommitted, runs.previous_start(db, project.root, first_run)
    )
    others = episodes.recent_spans(db, project.root, first_run)
    captures = capture(history, endings, others, sources, notes.flaky_keys(db))
    memories = [(memory_of(project, session, one.spans[0], one.fix), one.spans) for one in captures if one.fix]
    untrue_passes = {span.key for one in captures if one.refusal in NO_TRUE_PASS for span in one.spans}
    return Captured(memories, [one for one in captures if one.refusal], untrue_passes)


def keep(db: Database, project: Project, progress: Progress, found: Captured) -> list[Memory]:
    """Call it inside the transaction, after the results are saved."""
    for memory_id in progress.withdrawn:
        withdraw(db, project.root, memory_id)
    passed = {episode.key for episode in progress.closed} - found.untrue_passes
    proven = {result.memory for episode in progress.closed if episode.key in passed for result in episode.results}
    for memory_id in proven - {""}:
        confirm(db, project.root, memory_id)
    kept = []
    for memory, spans in found.memories:
        if memory.details:
            _withdraw_halves(db, project.root, spans[0], memory.details)
        stored = LocalStore(db).add(memory)
        if memory.details and memory.details.proof == "next_error":
            episodes.note_unproven(db, project.root, spans, stored.id)
        else:
            confirm(db, project.root, stored.id)
            if memory.details and only_lets_it_load(spans[0].first, memory.details):
                episodes.note_unproven(db, project.root, spans, stored.id)
        kept.append(stored)
    count(db, "kept", len(kept))
    flaky = [span for one in found.refused if one.refusal is Refusal.FLAKY for span in one.spans]
    notes.note_flaky(db, project.name, [span for span in flaky if span.key in passed])
    if kept or found.refused:
        notes.note_capture(db, project.root, None if kept else found.refused[0].refusal)
    return kept


def confirm(db: Database, root: str, memory_id: str) -> None:
    """Its test has passed. The text stays as it is."""
    store = LocalStore(db)
    memory = store.get(memory_id)
    if memory and memory.details and memory.details.proof == "next_error":
        store.put(memory._replace(details=memory.details._replace(proof="passed")))
        episodes.clear_unproven(db, root, memory_id)


def _withdraw_halves(db: Database, root: str, span: Span, fix: Fix) -> None:
    """Of the edits that let a file load in the run in which this span began."""
    for memory_id, earlier in {it.memory: it for it in episodes.unproven_before(db, root, span.first_run)}.items():
        memory = LocalStore(db).get(memory_id)
        if memory and memory.details and was_half(earlier.first, memory.details, fix):
            withdraw(db, root, memory.id)


def withdraw(db: Database, root: str, memory_id: str) -> None:
    """It did not hold. What a person has edited or blocked since is theirs."""
    episodes.clear_unproven(db, root, memory_id)
    store = LocalStore(db)
    memory = store.get(memory_id)
    if memory is None or memory.details is None or is_blocked(db, memory):
        return
    count(db, "kept", -1)
    if memory.seen > 1:
        store.put(memory._replace(seen=memory.seen - 1))
    else:
        publish(db, *candidates.delete_of_memory(db, memory_id))
        store.remove(memory_id)
