"""What changed between two snapshots."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from wevibe_shell.project.files import as_text, is_generated
from wevibe_shell.project.git import git
from wevibe_shell.project.history import git_moved
from wevibe_shell.project.listing import UNBORN, object_or_none
from wevibe_shell.project.root import Worktree
from wevibe_shell.project.snapshot import ABSENT, Snapshot, may_be_diffed, object_id
from wevibe_shell.redact import redact

# No fix can be singled out of more, so their text is not fetched.
MAX_DIFFED_FILES = 200

CopyLookup = Callable[[str], str | None]


class FileEdit(NamedTuple):
    """The redacted text before and after: empty where there was no file, None where it is not kept."""

    path: str
    before: str | None
    after: str | None


class Edits:
    def __init__(self, worktree: Worktree, old: Snapshot, new: Snapshot, copy_of: CopyLookup) -> None:
        self.worktree = worktree
        self.copy_of = copy_of
        committed = _committed(worktree.root, old.head, new.head)
        self.ids = _changed_ids(old, new, committed or {})
        moved = self.ids and git_moved(worktree, old.history, new.history, old.head != new.head)
        self.swapped = bool(committed is None or moved or (new.history.stash_log and self._is_the_stash()))

    def __bool__(self) -> bool:
        return bool(self.ids)

    @cached_property
    def files(self) -> list[FileEdit]:
        diffed = [path for path in self.ids if may_be_diffed(path)][:MAX_DIFFED_FILES]
        texts = {id: "" if id == ABSENT else self.copy_of(id) for path in diffed for id in self.ids[path]}
        if self.worktree.git_dir:
            texts |= _blobs(self.worktree.root, [id for id, text in texts.items() if text is None])
        return [
            FileEdit(path, texts[before], texts[after]) if path in diffed else FileEdit(path, None, None)
            for path, (before, after) in self.ids.items()
        ]

    def _is_the_stash(self) -> bool:
        """`git stash apply` leaves no entry in any log."""
        stashed = _committed(self.worktree.root, "refs/stash^", "refs/stash") if self.ids else None
        return bool(stashed and all(path in self.ids and self.ids[path][1] == ids[1] for path, ids in stashed.items()))


def _changed_ids(old: Snapshot, new: Snapshot, committed: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
    changed = {}
    for path in sorted({*old.files, *new.files, *committed}):
        was, now = old.files.get(path), new.files.get(path)
        latest = now or was
        if (latest and latest.by_run) or is_generated(path):
            continue
        base = latest.base if latest else ABSENT
        old_base, new_base = committed.get(path, (base, base))
        ids = (was.id if was else old_base, now.id if now else new_base)
        if ids[0] != ids[1]:
            changed[path] = ids
    return changed


def _committed(root: str, old_head: str, new_head: str) -> dict[str, tuple[str, str]] | None:
    """The ids of the files that differ between two commits; None if those cannot be compared."""
    if old_head == new_head:
        return {}
    start = object_id(new_head, b"", b"tree") if old_head == UNBORN else old_head
    output = git(root, "diff-tree", "-r", "-z", "--no-renames", start, new_head) if start and new_head else None
    if output is None:
        return None
    fields = os.fsdecode(output).split("\0")[:-1]
    records = ((record.split(), path) for record, path in zip(fields[::2], fields[1::2], strict=True))
    return {path: (object_or_none(record[2]), object_or_none(record[3])) for record, path in records}


def _blobs(root: str, ids: list[str]) -> dict[str, str | None]:
    """The redacted text of those ids that git has, in one call."""
    output = git(root, "cat-file", "--batch", stdin="".join(f"{id}\n" for id in ids).encode()) if ids else None
    if not output:
        return {}
    texts: dict[str, str | None] = {}
    at = 0
    for id in ids:
        end = output.index(b"\n", at)
        size, at = output[at:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            text = as_text(output[at : at + int(size)])
            texts[id] = text and redact(text)
            at += int(size) + 1
    return texts
