"""The files that differ between the base and the working tree. Git only lists and unpacks; no diff program runs."""

import codecs
import hashlib
import os
import stat
from typing import NamedTuple

from wevibe_shell.errors import WvError
from wevibe_shell.file_kinds import is_lock_file, is_source
from wevibe_shell.findings.builtin.base import ReviewedUpTo, find_base
from wevibe_shell.findings.model import quoted
from wevibe_shell.findings.places import FOLDER
from wevibe_shell.project.files import MAX_TEXT_BYTES
from wevibe_shell.project.git import changed_between, git, read_blobs
from wevibe_shell.project.listing import Listing, changed_files
from wevibe_shell.project.root import find_worktree
from wevibe_shell.redact import is_secret_file
from wevibe_shell.silencing.model import FileChange

MAX_FILES = 5000
MAX_TOTAL_BYTES = 64 << 20
BLOBS_AT_ONCE = 100
COMMIT_HOOK_VARIABLES = ("GIT_INDEX_FILE", "PRE_COMMIT")  # set by git, and by `pre-commit run`


class Content(NamedTuple):
    data: bytes = b""  # empty if there is no such file
    problem: str = ""  # why it could not be read

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


REPOSITORY = Content(problem="is a repository of its own")
TOO_LARGE = Content(problem="is over 1 MB")
NOT_IN_BASE = Content(problem="could not be read from the base")


class Change:
    """The working files are read at once, so that the id and the review are of the same bytes."""

    def __init__(self, root: str, chosen_base: str, reviewed_up_to: ReviewedUpTo) -> None:
        self.root = root
        uncommitted = _list_uncommitted(root)
        base = find_base(root, uncommitted.head, chosen_base, reviewed_up_to)
        if base.follows_reviews and _are_harmless(root, base.commit, uncommitted.head):
            base = base._replace(commit=uncommitted.head)  # so that the loss of a test which they added is seen
        self.base_gaps = base.gaps
        self.span = (base.commit, uncommitted.head) if base.follows_reviews else ()
        self.bases = _changed_paths(root, base.commit, uncommitted)
        if any(name in os.environ for name in COMMIT_HOOK_VARIABLES):
            self.bases = _being_committed(root, self.bases)
        self.files: dict[str, Content] = {}
        room = MAX_TOTAL_BYTES
        for path in sorted(self.bases, key=lambda path: (not is_source(path), path))[:MAX_FILES]:
            if room > 0:
                self.files[path] = _read_working(root, path)
                room -= len(self.files[path].data)

    def fingerprint(self) -> str:
        files = [(path, hashlib.sha256(it.data).hexdigest(), it.problem) for path, it in self.files.items()]
        return ascii((files, sorted(self.bases.items()), self.span, self.base_gaps))

    def edits(self) -> tuple[list[FileChange], list[str]]:
        """The files that could be read on both sides, and a line on each of the others."""
        blobs = _read_committed(self.root, {path: self.bases[path] for path in self.files if self.bases[path]})
        left_out = len(self.bases) - len(self.files)
        gaps = [f"{left_out} files were not read, as the change is over 5,000 files or 64 MiB"] if left_out else []
        edits, unread = _edits(blobs, self.files)
        return edits, [*self.base_gaps, *gaps, *unread]


def edits_between(root: str, old: str, new: str) -> tuple[list[FileChange], list[str]]:
    """As `Change.edits`, between two commits."""
    changed = _changed_between(root, old, new)
    befores = _read_committed(root, {path: blob for path, (blob, _) in changed.items() if blob})
    afters = _read_committed(root, {path: blob for path, (_, blob) in changed.items() if blob})
    return _edits(befores, dict.fromkeys(changed, Content()) | afters)


def _edits(befores: dict[str, Content], afters: dict[str, Content]) -> tuple[list[FileChange], list[str]]:
    edits, gaps = [], []
    for path, after in sorted(afters.items()):
        if after == REPOSITORY:
            continue
        before = befores.get(path, Content())
        problem = after.problem or before.problem
        if problem:
            gaps.append(f"{quoted(path)} {problem}")
        elif before != after:
            edits.append(FileChange(path, before.text, after.text))
    return edits, gaps


def _are_harmless(root: str, base: str, head: str) -> bool:
    """Whether the commits from the base to HEAD give nothing to report."""
    if base == head:
        return True
    from wevibe_shell.findings.builtin.rules import review_edits

    edits, unread = edits_between(root, base, head)
    findings, unparsed = review_edits(edits)
    return not (findings or unread or unparsed)


def _changed_between(root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    changed = changed_between(root, old, new)
    if changed is None:
        raise WvError("git cannot compare HEAD with the base; fetch the base's history")
    return changed


def _list_uncommitted(root: str) -> Listing:
    worktree = find_worktree(root)
    if not worktree.git_dir:
        raise WvError("this is no git repository, so there is no change to review; run `git init`")
    listing = changed_files(worktree)
    if listing is None or not listing.head:
        raise WvError("git cannot list the change, or it is over 20,000 files; see `git status`")
    return listing


def _changed_paths(root: str, base: str, uncommitted: Listing) -> dict[str, str]:
    """Each path that may differ, with its object in the base or the empty string."""
    committed = _changed_between(root, base, uncommitted.head)
    paths = uncommitted.bases | {path: before for path, (before, _) in committed.items()}
    return {path: blob for path, blob in paths.items() if not path.startswith(FOLDER + "/")}


def _being_committed(root: str, bases: dict[str, str]) -> dict[str, str]:
    """Neither an untracked file nor one that a merge takes over as it is may stop a commit."""
    paths = bases.keys() - _paths(git(root, "ls-files", "-z", "--others", "--exclude-standard") or b"")
    unlike_merged = git(root, "diff-index", "-z", "--name-only", "MERGE_HEAD", "--")
    if unlike_merged is not None:
        paths &= _paths(unlike_merged)
    return {path: bases[path] for path in paths}


def _paths(listed: bytes) -> set[str]:
    return set(os.fsdecode(listed).split("\0"))


def _read_working(root: str, path: str) -> Content:
    """A link is read as git stores it, and never followed."""
    full = os.path.join(root, path)
    if os.path.realpath(os.path.dirname(full)) != os.path.dirname(full):
        return Content()
    try:
        mode = os.lstat(full).st_mode
        if stat.S_ISLNK(mode):
            return Content(os.fsencode(os.readlink(full)))
        if stat.S_ISDIR(mode):
            return REPOSITORY if os.path.lexists(f"{full}/.git") else Content()
        if not stat.S_ISREG(mode):
            return Content(problem="is not a plain file")
        with open(full, "rb") as file:
            return _content(path, file.read(MAX_TEXT_BYTES + 1))
    except (FileNotFoundError, NotADirectoryError):
        return Content()
    except OSError as error:
        return Content(problem=f"cannot be read: {error.strerror}")


def _content(path: str, data: bytes) -> Content:
    if b"\0" in data:  # An image holds nothing to review; a file that should be text is a gap.
        matters = is_source(path) or is_secret_file(path) or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return Content(problem="is not UTF-8 text" if matters else "")
    if len(data) > MAX_TEXT_BYTES:
        return Content() if is_lock_file(path) else TOO_LARGE
    return Content(data)


def _read_committed(root: str, blobs: dict[str, str]) -> dict[str, Content]:
    """Takes each path with its object. A batch at a time, so that a huge deletion does not fill the memory."""
    contents = dict.fromkeys(blobs, NOT_IN_BASE)
    paths = list(blobs)
    room = MAX_TOTAL_BYTES
    while paths and room > 0:
        batch, paths = paths[:BLOBS_AT_ONCE], paths[BLOBS_AT_ONCE:]
        found = read_blobs(root, [blobs[path] for path in batch], MAX_TEXT_BYTES)
        for path in batch:
            if blobs[path] in found:
                contents[path] = _committed_content(path, found[blobs[path]])
                room -= len(contents[path].data)
    return contents


def _committed_content(path: str, data: bytes | None) -> Content:
    if data is not None:
        return _content(path, data)
    # Only in source can something be lost; elsewhere all that is there now counts as added.
    return TOO_LARGE if is_source(path) else Content()
