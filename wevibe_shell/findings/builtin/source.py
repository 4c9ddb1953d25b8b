"""Source text with its comments and strings told from its code, and what a language finds in it. Pure."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

COMMENT, STRING = "comment", "string"
TEST, SUITE, HELPER = "test", "suite", "helper"
SKIPPED, FOCUSED = "skipped", "focused"
Span = tuple[int, int]


class UnbalancedError(Exception):
    """The brackets do not pair up, so it cannot be told where a test ends."""


class Source:
    """`text` has its comments blanked, and `code` also each string, but for a first quote. Offsets are kept."""

    def __init__(self, original: str, literals: Iterable[tuple[str, int, int]]) -> None:
        text, code, at = [], [], 0
        for kind, start, end in literals:
            blank = " " * (end - start)
            text += [original[at:start], blank if kind == COMMENT else original[start:end]]
            code += [original[at:start], blank if kind == COMMENT else '"' + blank[1:]]
            at = end
        self.text = "".join([*text, original[at:]])
        self.code = "".join([*code, original[at:]])
        self._newlines = [match.start() for match in re.finditer("\n", original)]
        self.after = _pair_brackets(self.code)  # from each opening bracket to just past its partner

    def line(self, at: int) -> int:
        return bisect_left(self._newlines, at) + 1

    def skip_space(self, at: int) -> int:
        while self.code[at : at + 1].isspace():
            at += 1
        return at

    def find_outside_brackets(self, chars: str, start: int, end: int) -> int:
        """Where the first of these characters stands, or else `end`."""
        while start < end and self.code[start] not in chars:
            start = self.after.get(start, start + 1)
        return min(start, end)


def _pair_brackets(code: str) -> dict[int, int]:
    after, opened = {}, []
    for match in re.finditer(r"[(\[{}\])]", code):
        if match[0] in "([{":
            opened.append(match.start())
        elif opened and code[opened[-1]] + match[0] in ("()", "[]", "{}"):
            after[opened.pop()] = match.end()
        else:
            raise UnbalancedError
    if opened:
        raise UnbalancedError
    return after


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
