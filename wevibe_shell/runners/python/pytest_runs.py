"""Finds pytest's runs in a log, and leaves out the runs, whole or in part, that its tests printed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners.python.pytest_lines import events_in, totals_in

_SUGAR_COUNT = re.compile(r" +(\d+ [a-z]+)$")


class Run(NamedTuple):
    span: range
    lines: list[str]  # without the nested runs
    totals: dict[str, int] | None  # by the words of the last line: passed, failed, error...; None if there is none
    has_first_line: bool = False


class _Open:
    """A run whose last line has not come yet."""

    def __init__(self, start: int, style: str) -> None:
        self.start = start
        self.style = style  # plain, quiet, sugar, or any
        self.report: int | None = None  # where its report on failures starts
        self.summary: int | None = None  # where its summary starts, until something else follows that
        self.nested: list[range] = []

    def may_end_with(self, line: str) -> bool:
        return self.style in ("any", _style_of(line))


def find_runs(lines: Sequence[str], only_one: bool) -> list[Run]:
    """`only_one` says that the command was pytest itself, so that all of the output is one run."""
    events = events_in(lines)
    finder = _Finder(lines, only_one)
    if only_one and not (events and events[0][1] == "start" and lines[events[0][0]].startswith(("=", "Test"))):
        finder.stack.append(_Open(0, "any"))
    for (index, kind), following in zip(events, [*events[1:], (len(lines), "")], strict=False):
        finder.see(index, kind, following)
    return finder.runs + [_closed(lines, run, None) for run in finder.stack[:1]]


class _Finder:
    def __init__(self, lines: Sequence[str], only_one: bool) -> None:
        self.lines = lines
        self.only_one = only_one
        self.runs: list[Run] = []
        self.stack: list[_Open] = []

    def see(self, index: int, kind: str, following: tuple[int, str]) -> None:
        stack = self.stack
        if kind == "start":
            stack.append(_Open(index, "sugar" if self.lines[index].endswith(")") else "plain"))
        elif kind == "progress":
            if not stack or stack[-1].report is not None:
                stack.append(_Open(index, "quiet"))
        elif stack or kind not in ("heading", "captured"):
            if not stack:
                stack.append(_Open(index, "any"))
            if kind == "end":
                self._end(index, following)
            else:
                self._part(index, kind)

    def _part(self, index: int, kind: str) -> None:
        stack = self.stack
        if kind == "heading" and self._is_in_message(index):
            return
        # A nested run may have no last line. It is over when something comes that cannot be its own.
        while len(stack) > 1 and (stack[-1].summary is not None or (kind == "heading" and stack[-1].report is None)):
            self._leave_out(stack.pop().start, index)
        run = stack[-1]
        if run.summary is not None:  # nothing follows a real summary, so that one was printed
            self._leave_out(run.report if kind == "failures" and run.report is not None else run.summary, index)
            run.report = None if kind == "failures" else run.report
        run.summary = index if kind == "summary" else None
        if run.report is None and kind not in ("summary", "captured"):
            run.report = index

    def _is_in_message(self, index: int) -> bool:
        """In CI the summary gives whole messages. A rule in one is narrower than pytest's own."""
        run = self.stack[-1]
        if len(self.stack) > 1 or run.summary is None:
            return False
        return len(self.lines[index]) < len(self.lines[run.summary if run.report is None else run.report])

    def _end(self, index: int, following: tuple[int, str]) -> None:
        stack, line = self.stack, self.lines[index]
        while len(stack) > 1 and not (following[1] and stack[-1].may_end_with(line)):
            if not stack[0].may_end_with(line):
                break
            stack.pop()
        if len(stack) > 1:
            self._leave_out(stack.pop().start, index + 1)
        elif not following[1] or (stack[0].may_end_with(line) and self._starts_another(*following)):
            self.runs.append(_closed(self.lines, stack.pop(), index))

    def _starts_another(self, index: int, kind: str) -> bool:
        """A quiet run that fails to collect starts with its errors."""
        uncollected = kind == "failures" and " ERROR collecting " in "".join(self.lines[index + 1 : index + 2])
        return not self.only_one and (kind in ("start", "progress") or uncollected)

    def _leave_out(self, start: int, stop: int) -> None:
        nested = self.stack[-1].nested
        while nested and nested[-1].start >= start:
            nested.pop()
        nested.append(range(start, stop))


def _style_of(end: str) -> str:
    return "plain" if end.endswith("=") else "sugar" if end.endswith(":") else "quiet"


def _closed(lines: Sequence[str], run: _Open, end: int | None) -> Run:
    totals, stop = (None, len(lines)) if end is None else _read_totals(lines, end)
    own: list[str] = []
    start = run.start
    for inner in run.nested:
        own += lines[start : inner.start]
        start = inner.stop
    own += lines[start:stop]
    return Run(range(run.start, stop), own, totals, has_first_line=run.style != "any")


def _read_totals(lines: Sequence[str], end: int) -> tuple[dict[str, int], int]:
    """The totals, and the line after them. pytest-sugar lists them below its last line."""
    counts, stop = [totals_in(lines[end]) or ""], end + 1
    while not counts[0] and stop < len(lines) and lines[stop].startswith("   "):
        counts += _SUGAR_COUNT.findall(lines[stop])
        stop += 1
    words = re.findall(r"(\d{1,9}) ([a-z]+(?: [a-z]+)?)", ", ".join(counts))
    return {"error" if word == "errors" else word: int(count) for count, word in words}, stop
