"""Tells from git's reflogs whether it was git, not a person, that changed the files."""

import os
from typing import NamedTuple

from wevibe_shell.project.root import Worktree


class History(NamedTuple):
    """The sizes of two reflogs, which grow with every move."""

    head_log: int
    stash_log: int


def read_history(worktree: Worktree) -> History:
    if not worktree.git_dir:
        return History(0, 0)
    return History(_size(f"{worktree.git_dir}/logs/HEAD"), _size(f"{worktree.common_dir}/logs/refs/stash"))


def git_moved(worktree: Worktree, before: History, after: History, head_changed: bool) -> bool:
    """Whether a checkout, pull, rebase, reset or stash came between. A commit or a new branch is no move."""
    # The stash is shared by all worktrees, but pushing to it also logs a reset here.
    if after.stash_log < before.stash_log:
        return True
    if after.head_log <= before.head_log:
        return head_changed
    with open(f"{worktree.git_dir}/logs/HEAD", "rb") as log:
        log.seek(before.head_log)
        return any(map(_is_move, log))


def _is_move(entry: bytes) -> bool:
    ids, _, message = entry.partition(b"\t")
    stayed = len(set(ids.split()[:2])) == 1
    return not message.startswith(b"commit") and (not stayed or message.startswith(b"reset"))


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0
