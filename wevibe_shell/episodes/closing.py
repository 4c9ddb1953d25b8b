"""Decides what the episodes that turned green leave behind: a memory, a flaky mark, or nothing."""

import os
from typing import NamedTuple

from wevibe_shell.episodes import junk
from wevibe_shell.episodes.capture import single_out, write_up
from wevibe_shell.episodes.change import Change
from wevibe_shell.episodes.model import Episode
from wevibe_shell.episodes.origin import new_memory
from wevibe_shell.memory.model import Memory
from wevibe_shell.memory.signature import Signature, missing_name, signature_of
from wevibe_shell.project.files import read_text
from wevibe_shell.project.git import git_text
from wevibe_shell.project.listing import UNBORN
from wevibe_shell.project.project import Project
from wevibe_shell.project.session import Session
from wevibe_shell.redact import redact

MAX_MEMORIES = 20


class Harvest(NamedTuple):
    memories: list[Memory]
    flaky: list[Episode]
    note: str  # for `wv status`


def harvest(project: Project, session: Session, closed: list[tuple[Episode, Change]]) -> Harvest:
    flaky = [episode for episode, change in closed if change.nothing_seen and change.same_selection]
    memories: list[Memory] = []
    note = (
        "passed with no change seen, so it is recorded as flaky"
        if flaky
        else "no change was seen that could be the fix"
    )
    judged = set()
    for episode, change in closed:
        if change.nothing_seen or change.edits is None:
            continue
        signature = signature_of(episode.failure, episode.key, project.signals.own_names)
        if signature.digest in judged:
            continue
        judged.add(signature.digest)
        result = _capture(project, session, episode, change, signature)
        if isinstance(result, Memory):
            memories.append(result)
        else:
            note = f"nothing was kept: {result}"
        if len(judged) == MAX_MEMORIES:
            break
    return Harvest(memories, flaky, "the fix was kept" if memories else note)


def _capture(
    project: Project, session: Session, episode: Episode, change: Change, signature: Signature
) -> Memory | str:
    """The memory, or why there is none."""
    if junk.drops_tests(change.diffs):
        return "the change skips or deletes a test"
    missing = missing_name(episode.failure)
    unwritten = junk.names_unwritten_code(episode.failure, missing, change.diffs)
    if (signature.bare or unwritten) and _is_new(project, episode, change, missing if unwritten else None):
        return "a new test met code that was not written yet"
    fix = single_out(episode.failure, change)
    text = fix and write_up(episode, fix)
    if not fix or not text:
        return "the fix could not be singled out"
    files = tuple(redact(diff.path.encode(errors="replace").decode()) for diff in fix.diffs)
    return new_memory(project, session, text)._replace(signature=signature, files=files, fix=fix.digest)


def _is_new(project: Project, episode: Episode, change: Change, missing: str | None) -> bool:
    """Whether the test, or its use of the missing name, came with the work in hand."""
    failure, snapshot = episode.failure, change.red.snapshot
    words = [word for word in (failure.name, missing and missing.rpartition(".")[2]) if word]
    if not words or snapshot is None:
        return False
    paths = [failure.file] if failure.file else list(snapshot.files)
    paths = [path for path in paths if any(word in (read_text(project.root, path) or "") for word in words)]
    if snapshot.head not in ("", UNBORN):
        return any(_is_uncommitted(project, path, change, words) for path in paths if path in snapshot.files)
    # With no commit to compare with, a test is new if its file was saved since the run before.
    since = episode.quiet_since
    if since is None:
        return missing is not None
    return any(os.path.getmtime(os.path.join(project.root, path)) > since for path in paths)


def _is_uncommitted(project: Project, path: str, change: Change, words: list[str]) -> bool:
    base = change.red.snapshot.files[path].base if change.red.snapshot else ""
    committed = git_text(project.root, "cat-file", "blob", base) if base else ""
    return any(not junk.mentions(committed, word) for word in words)
