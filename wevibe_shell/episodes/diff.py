"""Short diffs of edited files."""

import re
from difflib import unified_diff
from typing import NamedTuple

from wevibe_shell.project.edits import FileEdit

# Past this, the differing part of a file is called rewritten: no fix is that long, and comparing is quadratic.
MAX_COMPARED_LINES = 3000
CONTEXT = 2


class FileDiff(NamedTuple):
    edit: FileEdit
    lines: list[str]  # hunks, each led by "@@"; none if the text is not kept

    @property
    def path(self) -> str:
        return self.edit.path

    @property
    def added(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] == "+"]

    @property
    def removed(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] == "-"]

    @property
    def size(self) -> int:
        return sum(line[0] in "+-" for line in self.lines)

    def render(self, context: bool) -> str:
        if not self.lines:
            return f"Changed {self.path} (content not kept)"
        shown = [line for line in self.lines[1:] if line[0] != " " or (context and line.strip())]
        return "\n".join([f"--- {self.path}", *shown])


def diff_of(edit: FileEdit) -> FileDiff:
    if edit.before is None or edit.after is None:
        return FileDiff(edit, [])
    before, after = _without_equal_ends(_lines(edit.before), _lines(edit.after))
    if max(len(before), len(after)) > MAX_COMPARED_LINES:
        return FileDiff(edit, ["@@", *("-" + line for line in before), *("+" + line for line in after)])
    lines = list(unified_diff(before, after, n=CONTEXT, lineterm=""))[2:]
    return FileDiff(edit, ["@@" if line.startswith("@@") else line for line in lines])


def _lines(text: str) -> list[str]:
    return re.split(r"\r?\n", text.rstrip("\r\n")) if text else []


def _without_equal_ends(before: list[str], after: list[str]) -> tuple[list[str], list[str]]:
    start = max(0, _equal_lines(before, after) - CONTEXT)
    before, after = before[start:], after[start:]
    end = max(0, _equal_lines(before[CONTEXT:][::-1], after[CONTEXT:][::-1]) - CONTEXT)
    return before[: len(before) - end], after[: len(after) - end]


def _equal_lines(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(left), len(right)))
