"""Short diffs of edited files."""

import re
from difflib import unified_diff
from typing import NamedTuple

from wevibe_shell.project.edits import FileEdit
from wevibe_shell.project.snapshot import ABSENT

# Past this, the differing part of a file is called rewritten: no fix is that long, and comparing is quadratic.
MAX_COMPARED_LINES = 3000
# What the rules read of a line. A longer one is minified, and patterns would crawl over it.
MAX_READ_LINE = 500
CONTEXT = 2


class FileDiff(NamedTuple):
    edit: FileEdit
    lines: list[str]  # hunks, each led by "@@"
    step: str = ""  # says what happened, where no hunk can

    @property
    def path(self) -> str:
        return self.edit.path

    @property
    def added(self) -> list[str]:
        return [line[1:MAX_READ_LINE] for line in self.lines if line[0] == "+"]

    @property
    def removed(self) -> list[str]:
        return [line[1:MAX_READ_LINE] for line in self.lines if line[0] == "-"]

    @property
    def size(self) -> int:
        return sum(line[0] in "+-" for line in self.lines)

    def render(self, context: bool) -> str:
        if not self.lines:
            return self.step or f"Changed {self.path} (content not kept)"
        shown = [line for line in self.lines[1:] if line[0] != " " or (context and line.strip())]
        return "\n".join([f"--- {self.path}", *shown])


def diff_of(edit: FileEdit) -> FileDiff:
    if edit.before is None or edit.after is None:
        return FileDiff(edit, [])
    before, after = _without_equal_ends(_lines(edit.before), _lines(edit.after))
    if before == after:
        return FileDiff(edit, [], _invisible_step(edit))
    if max(len(before), len(after)) > MAX_COMPARED_LINES:
        return FileDiff(edit, ["@@", *("-" + line for line in before), *("+" + line for line in after)])
    lines = list(unified_diff(before, after, n=CONTEXT, lineterm=""))[2:]
    return FileDiff(edit, ["@@" if line.startswith("@@") else line for line in lines])


def with_renames(diffs: list[FileDiff]) -> list[FileDiff]:
    """A file that went, and came back unchanged under another name, is one step."""
    went = {diff.edit.ids[0]: diff.path for diff in diffs if diff.edit.ids[1] == ABSENT}
    came = (diff for diff in diffs if diff.edit.ids[0] == ABSENT)
    old_names = {diff.path: went.pop(diff.edit.ids[1]) for diff in came if diff.edit.ids[1] in went}
    return [
        FileDiff(diff.edit, [], f"Renamed {old_names[diff.path]} to {diff.path}") if diff.path in old_names else diff
        for diff in diffs
        if diff.path not in old_names.values()
    ]


def _invisible_step(edit: FileEdit) -> str:
    if ABSENT in edit.ids:
        return f"{'Added' if edit.ids[0] == ABSENT else 'Removed'} the empty file {edit.path}"
    before, after = ("CRLF" if "\r\n" in (text or "") else "LF" for text in (edit.before, edit.after))
    return f"Changed the line ends of {edit.path} to {after}" if before != after else ""


def _lines(text: str) -> list[str]:
    return re.split(r"\r?\n", text.rstrip("\r\n")) if text.strip() else []


def _without_equal_ends(before: list[str], after: list[str]) -> tuple[list[str], list[str]]:
    start = max(0, _equal_lines(before, after) - CONTEXT)
    before, after = before[start:], after[start:]
    end = max(0, _equal_lines(before[CONTEXT:][::-1], after[CONTEXT:][::-1]) - CONTEXT)
    return before[: len(before) - end], after[: len(after) - end]


def _equal_lines(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(left), len(right)))
