"""Outlines a language that has no reader of its own: a block ends with its brace, or its indentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wevibe_shell.silencing.languages.source import (
    COMMENT,
    FOCUSED,
    SKIPPED,
    STRING,
    SUITE,
    TEST,
    Block,
    Mark,
    Outline,
    Source,
    Span,
)

ANNOTATIONS = ("@", "[", "#[")
OPENS_BLOCK = re.compile(r".*(\{) *\n")
GUARD = re.compile(r"\b(?:if|unless|catch|rescue)\b")


class Indented(NamedTuple):
    """A language, given by its patterns."""

    test_path: re.Pattern[str]
    DEFINITION: re.Pattern[str]
    literal: re.Pattern[str]  # a string, or in the group `comment` a comment
    test: re.Pattern[str]  # the last group that matched is the name
    suite: re.Pattern[str]
    skip: re.Pattern[str]
    assertion: re.Pattern[str]
    focus: re.Pattern[str] | None = None

    def read(self, text: str) -> Source:
        literals = self.literal.finditer(text)
        return Source(text, ((COMMENT if it["comment"] else STRING, *it.span()) for it in literals))

    def product_code(self, path: str, source: Source) -> Span:
        return 0, 0 if self.test_path.search(path) else len(source.code)

    def may_hold_tests(self, path: str, text: str) -> bool:
        return bool(self.test_path.search(path))

    def outline(self, source: Source) -> Outline:
        blocks = [*_blocks(source, self.suite, SUITE), *_blocks(source, self.test, TEST)]
        marks = []
        for skip in self.skip.finditer(source.code):
            marks.append(Mark(skip.end() - 1, SKIPPED, _is_guarded(source, skip.start())))
        if self.focus:
            marks += [Mark(focus.end() - 1, FOCUSED, False) for focus in self.focus.finditer(source.code)]
        # Helpers are not told from tests that lost their name, so only the assertions in tests count.
        tests = [block for block in blocks if block.kind == TEST]
        assertions = [span for test in tests for span in _assertions(source, self.assertion, test)]
        return Outline(source, blocks, marks, assertions)


def _blocks(source: Source, head: re.Pattern[str], kind: str) -> Iterator[Block]:
    for match in head.finditer(source.text):
        first = source.skip_space(match.start())
        if source.code[first : first + 1] != match[0].lstrip()[0]:  # inside a string
            continue
        name = match.lastindex or 0
        end = _end_of_block(source, match.start(name))
        yield Block(_start_of_annotations(source.code, first), end, kind, match[name], match.start(name))


def _line_start(code: str, at: int) -> int:
    return code.rfind("\n", 0, at) + 1


def _start_of_annotations(code: str, at: int) -> int:
    start = _line_start(code, at)
    while start:
        above = _line_start(code, start - 1)
        if not code[above:start].lstrip().startswith(ANNOTATIONS):
            break
        start = above
    return start


def _end_of_block(source: Source, at: int) -> int:
    code = source.code
    brace = OPENS_BLOCK.match(code, at)
    if brace and source.is_balanced():
        return source.after[brace.start(1)]
    head = code[_line_start(code, at) : at]
    indent = len(head) - len(head.lstrip())
    outdented = re.compile(rf"\n[ \t]{{0,{indent}}}[^\s{{)]").search(code, at)
    return outdented.start() if outdented else len(code)


def _is_guarded(source: Source, at: int) -> bool:
    """By a condition on its own line or the one above."""
    above = _line_start(source.code, max(0, _line_start(source.code, at) - 1))
    end = source.find_outside_brackets("\n", at, len(source.code))
    return bool(GUARD.search(source.code, above, end))


def _assertions(source: Source, assertion: re.Pattern[str], test: Block) -> Iterator[Span]:
    for match in assertion.finditer(source.code, test.start, test.end):
        yield match.start(), source.find_outside_brackets("\n;", match.end(), len(source.code))
