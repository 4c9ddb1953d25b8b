"""Source text with its comments and strings told from its code, and what a language finds in it. Pure."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

COMMENT, STRING = "comment", "string"
TEST, SUITE, HELPER = "test", "suite", "helper"
SKIPPED, FOCUSED = "skipped", "focused"
OPENING = {")": "(", "]": "[", "}": "{"}
NOT_SPACE = re.compile(r"\S")
Span = tuple[int, int]


class Source:
    """`text` has its comments blanked, and `code` also each string, but for a first quote. Offsets are kept."""

    def __init__(self, original: str, literals: Iterable[tuple[str, int, int]]) -> None:
        text, code, at = [], [], 0
        self.comments: list[Span] = []
        for kind, start, end in literals:
            blank = " " * (end - start)
            text += [original[at:start], blank if kind == COMMENT else original[start:end]]
            code += [original[at:start], blank if kind == COMMENT else '"' + blank[1:]]
            at = end
            if kind == COMMENT:
                self.comments.append((start, end))
        self.text = "".join([*text, original[at:]])
        self.code = "".join([*code, original[at:]])
        self._newlines = [match.start() for match in re.finditer("\n", original)]

    @cached_property
    def after(self) -> dict[int, int]:
        """From each opening bracket to just past its partner."""
        return self._brackets[0]

    def is_balanced(self) -> bool:
        """If not, where a test ends is a guess."""
        return self._brackets[1]

    def line(self, at: int) -> int:
        return bisect_left(self._newlines, at) + 1

    def line_text(self, at: int) -> str:
        return self.text[self.text.rfind("\n", 0, at) + 1 : self._line_end(at)]

    def text_lines(self) -> list[str]:
        """By the original's line ends, which a blanked comment no longer has."""
        starts = [0, *(at + 1 for at in self._newlines)]
        ends = [*self._newlines, len(self.text)]
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]

    def skip_space(self, at: int) -> int:
        found = NOT_SPACE.search(self.code, at)
        return found.start() if found else max(at, len(self.code))

    def find_outside_brackets(self, chars: str, start: int, end: int) -> int:
        """Where the first of these characters stands, or else `end`."""
        code, after = self.code, self.after
        while start < end and code[start] not in chars:
            start = after.get(start, start + 1)
        return min(start, end)

    def _line_end(self, at: int) -> int:
        index = bisect_left(self._newlines, at)
        return self._newlines[index] if index < len(self._newlines) else len(self.text)

    @cached_property
    def _brackets(self) -> tuple[dict[int, int], bool]:
        """A bracket that is never closed ends with its line."""
        after, unclosed, stray = {}, [], False
        opened: dict[str, list[int]] = {"(": [], "[": [], "{": []}
        for match in re.finditer(r"[(\[{}\])]", self.code):
            bracket, at = match[0], match.start()
            if bracket in opened:
                opened[bracket].append(at)
                continue
            partners = opened[OPENING[bracket]]
            if not partners:
                stray = True
                continue
            start = partners.pop()
            after[start] = at + 1
            for others in opened.values():
                while others and others[-1] > start:
                    unclosed.append(others.pop())
        for others in opened.values():
            unclosed += others
        after.update((start, self._line_end(start)) for start in unclosed)
        return after, not stray and not unclosed


class Block(NamedTuple):
    start: int  # with its decorators or attributes
    end: int
    kind: str
    name: str
    name_at: int


class Mark(NamedTuple):
    """Holds for every test in the innermost block around it, or in the file if there is none."""

    at: int
    kind: str
    conditional: bool


class Outline(NamedTuple):
    source: Source
    blocks: list[Block]
    marks: list[Mark]
    assertions: list[Span]
