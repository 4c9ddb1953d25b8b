"""Tells from git's own records what it did between two snapshots."""

import os
import re
from typing import NamedTuple

from wevibe_shell.project.root import Worktree, first_line


class History(NamedTuple):
    head_log: int = 0  # the size of HEAD's reflog, which grows with every move
    stash: str = ""  # the commit on top of the stash
    merging: str = ""  # the commit that is being merged, while there are conflicts


def read_history(worktree: Worktree) -> History:
    if not worktree.git_dir:
        return History()
    log = f"{worktree.git_dir}/logs/HEAD"
    stashes = _entries(f"{worktree.common_dir}/logs/refs/stash")
    return History(
        os.path.getsize(log) if os.path.isfile(log) else 0,
        stashes[-1][1] if stashes else "",
        first_line(f"{worktree.git_dir}/MERGE_HEAD"),
    )


def git_moved(worktree: Worktree, before: History, after: History, head_changed: bool) -> bool:
    """Whether a checkout, pull, rebase, reset or stash came between. A commit or a new branch is no move."""
    if after.head_log <= before.head_log:
        return head_changed
    return any(
        (message.startswith("commit (merge)") and not before.merging)
        or message.startswith("reset")
        or (old != new and not message.startswith(("commit", "Branch: renamed")))
        for old, new, message in _entries(f"{worktree.git_dir}/logs/HEAD", before.head_log)
    )


def _entries(path: str, offset: int = 0) -> list[tuple[str, str, str]]:
    """A reflog's old ids, new ids and messages."""
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as log:
        log.seek(offset)
        found = (re.match(r"(\w+) (\w+) [^\t]*\t?(.*)", line.decode(errors="replace")) for line in log)
        return [(entry[1], entry[2], entry[3]) for entry in found if entry]
