"""Finds pytest's runs in a log, and leaves out the runs that its tests printed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_BANNER = re.compile(r"=+ (.+) =+$")
_TOTALS = re.compile(
    r"(?:\d+ [a-z][a-z ]{1,30}(?:, )?|no tests (?:ran|collected),? ?|\d+/\d+ tests collected .{0,30})+"
)
_TIME = re.compile(r" in \d+(?:\.\d+)?(?:s| seconds)(?: \([^()]{1,30}\))?$")
_QUIET_PROGRESS = re.compile(r"[.FEsxXRu,y-]+ +\[ *\d+(?:%|/\d+)\]$")
_SUGAR_START = "Test session starts (platform"
_SUGAR_END = re.compile(r"Results \([\d.]+s(?: \(.*\))?\):$")
_SUGAR_COUNT = re.compile(r" +(\d+ [a-z]+)$")
REPORTS = frozenset({"FAILURES", "ERRORS", "PASSES", "XFAILURES", "XPASSES", "short test summary info"})


class Run(NamedTuple):
    span: range
    lines: list[str]  # without the nested runs
    totals: dict[str, int] | None  # by the words of the last line: passed, failed, error...; None if there is none


class _Open:
    """A run whose last line has not come yet."""

    def __init__(self, start: int, width: int | None) -> None:
        self.start = start
        self.width = width  # of its first line; a quiet run has none
        self.reporting = False
        self.nested: list[range] = []


def banner_title(line: str) -> str | None:
    banner = _BANNER.match(line) if line.startswith("=") else None
    return banner[1] if banner else None


def find_runs(lines: Sequence[str], only_one: bool) -> list[Run]:
    """`only_one` says that the command was pytest itself, so that all of the output is one run."""
    events = [(index, kind) for index, line in enumerate(lines) if line and (kind := _event(line))]
    last_end = max((index for index, kind in events if kind == "end"), default=-1)
    runs: list[Run] = []
    stack: list[_Open] = []
    if only_one and not (events and events[0][1] == "start" and lines[events[0][0]].endswith(("=", ")"))):
        stack.append(_Open(0, None))
    for index, kind in events:
        line = lines[index]
        if kind == "start" or not stack or (kind == "progress" and stack[-1].reporting):
            stack.append(_Open(index, len(line) if kind == "start" and line[0] == "=" else None))
        if kind == "report":
            stack[-1].reporting = True
        elif kind == "end" and index == last_end and (len(stack) == 1 or only_one or _fits(stack[0], line)):
            runs.append(_close(lines, stack[0], index))
            stack.clear()
        elif kind == "end" and len(stack) > 1:
            inner = stack.pop()
            stack[-1].nested += [range(inner.start, index + 1)]
        elif kind == "end" and not only_one and _fits(stack[0], line):
            runs.append(_close(lines, stack.pop(), index))
    if stack and not (only_one and runs):
        span = range(stack[0].start, len(lines))
        runs.append(Run(span, _own_lines(lines, span, stack[0].nested), None))
    return runs


def _event(line: str) -> str | None:
    if line[-1] == "=":
        if " test session starts =" in line:  # with -s, a nested run starts in the middle of a line
            return "start"
        title = banner_title(line) or ""
        return "report" if title in REPORTS else "end" if _totals_in(title) is not None else None
    if line[-1] == "]":
        return "progress" if _QUIET_PROGRESS.match(line) else None
    if line[0] in "123456789n":
        return "end" if _totals_in(line) is not None else None
    if line[0] in "TR":
        return "start" if line.startswith(_SUGAR_START) else "end" if _SUGAR_END.match(line) else None
    return None


def _totals_in(text: str) -> str | None:
    time = _TIME.search(text) if len(text) < 300 else None
    if time and _TOTALS.fullmatch(counts := text[: time.start()]):
        return counts if re.search(r"passed|failed|error|skipped|selected|tests? |warning", counts + " ") else None
    return None


def _fits(run: _Open, end: str) -> bool:
    """Whether this last line can be the run's own: pytest draws every rule to the same width."""
    return run.width is None or len(end) == run.width or end.startswith("= ")


def _close(lines: Sequence[str], run: _Open, end: int) -> Run:
    counts = _totals_in(banner_title(lines[end]) or lines[end])
    if counts is None:  # pytest-sugar lists its totals below the line
        parts = []
        while end + 1 < len(lines) and lines[end + 1].startswith("   "):
            end += 1
            parts += _SUGAR_COUNT.findall(lines[end])
        counts = ", ".join(parts)
    words = re.findall(r"(\d{1,9}) ([a-z]+(?: [a-z]+)?)", counts)
    span = range(run.start, end + 1)
    totals = {"error" if word == "errors" else word: int(count) for count, word in words}
    return Run(span, _own_lines(lines, span, run.nested), totals)


def _own_lines(lines: Sequence[str], span: range, nested: list[range]) -> list[str]:
    own: list[str] = []
    start = span.start
    for inner in nested:
        own += lines[start : inner.start]
        start = inner.stop
    own += lines[start : span.stop]
    return own
