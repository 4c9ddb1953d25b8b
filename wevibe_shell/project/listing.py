"""Lists the files that may differ from a base: from HEAD in git, from nothing outside it."""

import os
import re
from typing import NamedTuple

from wevibe_shell.file_kinds import is_generated
from wevibe_shell.paths import wevibe_home
from wevibe_shell.project.files import read_text
from wevibe_shell.project.git import UNBORN, git, object_or_none
from wevibe_shell.project.peek import STATUS
from wevibe_shell.project.root import Worktree

MAX_FILES = 20_000
# Where `git status --porcelain=v2` puts the id in HEAD and the path, for changed and for unmerged files.
STATUS_FIELDS = {"1": (6, 8), "u": (8, 10)}
# Such a folder is a virtual environment or a build cache, whatever its name.
GENERATED_SIGNS = {"pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"}


class Listing(NamedTuple):
    head: str  # empty outside git
    bases: dict[str, str]  # each path, with its content id in HEAD or the empty string


def changed_files(worktree: Worktree) -> Listing | None:
    """None where edits cannot be seen: in the home folder and above it, or among too many files."""
    covers_home = os.path.join(os.path.realpath(os.path.expanduser("~")), "").startswith(
        os.path.join(worktree.root, "")
    )
    listing = _git_status(worktree.root, untracked=not covers_home) if worktree.git_dir else None
    if listing is None and not covers_home:
        listing = _walk(worktree.root)
    if listing is None:
        return None
    own_state = os.path.relpath(os.path.realpath(wevibe_home()), worktree.root) + "/"
    bases = {path: base for path, base in listing.bases.items() if not path.startswith(own_state)}
    return Listing(listing.head, bases) if len(bases) <= MAX_FILES else None


def _git_status(root: str, untracked: bool) -> Listing | None:
    output = git(root, *STATUS, "-uall" if untracked else "-uno")
    return None if output is None else listing_in(os.fsdecode(output))


def listing_in(status: str) -> Listing:
    """Of git's status. A last record that was cut short is left out."""
    head = UNBORN
    bases: dict[str, str] = {}
    for record in status.split("\0")[:-1]:
        if record.startswith("# branch.oid ") and "(initial)" not in record:
            head = record.rpartition(" ")[2]
        elif record.startswith("? ") and not is_generated(record[2:]):
            bases.setdefault(record[2:].rstrip("/"), "")
        elif record[:1] in STATUS_FIELDS:
            base_at, path_at = STATUS_FIELDS[record[0]]
            fields = record.split(" ", path_at)
            bases[fields[path_at]] = object_or_none(fields[base_at])
    return Listing(head, _without_generated_folders(bases))


def _without_generated_folders(bases: dict[str, str]) -> dict[str, str]:
    signs = (path.rpartition("/") for path in bases)
    folders = tuple(folder + "/" for folder, _, name in signs if folder and name in GENERATED_SIGNS)
    return {path: base for path, base in bases.items() if base or not path.startswith(folders)}


def _walk(root: str) -> Listing | None:
    from pathspec import GitIgnoreSpec

    found: dict[str, str] = {}
    rules: dict[str, GitIgnoreSpec] = {}

    def wanted(path: str) -> bool:
        ignored = (spec.match_file(path.removeprefix(at)) for at, spec in rules.items() if path.startswith(at))
        return not is_generated(path) and not any(ignored)

    def is_pattern(line: str) -> bool:
        """git passes over a malformed one."""
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    seen = 0
    for directory, folders, files in os.walk(root):
        prefix = "" if directory == root else os.path.relpath(directory, root) + "/"
        if prefix and not GENERATED_SIGNS.isdisjoint(files):
            folders.clear()
            continue
        seen += len(folders) + len(files)
        if seen > MAX_FILES:
            return None
        if ".gitignore" in files:
            lines = (read_text(root, prefix + ".gitignore") or "").splitlines()
            rules[prefix] = GitIgnoreSpec.from_lines(filter(is_pattern, lines))
        folders[:] = [name for name in folders if wanted(f"{prefix}{name}/")]
        found.update((prefix + name, "") for name in files if wanted(prefix + name))
    return Listing("", found)
