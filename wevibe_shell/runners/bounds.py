"""Where the runs of a tool that prints a first and a last line begin and end."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Run(NamedTuple):
    span: range
    lines: Sequence[str]  # without the runs that its tests printed
    ended: bool


def split_runs(lines: Sequence[str], first: str, last: str) -> list[Run]:
    """The outermost runs, found by the patterns of their first and last lines. Either line may be missing."""
    mark = re.compile(f"(?P<first>{first})|{last}").match
    opened: list[int] = []
    closed: list[tuple[range, list[range]]] = []
    for index, found in enumerate(map(mark, lines)):
        if found and found["first"] is not None:
            opened.append(index)
        elif found:
            start = opened.pop() if opened else closed[-1][0].stop if closed else 0
            inner = []
            while closed and closed[-1][0].start > start:
                inner.append(closed.pop()[0])
            closed.append((range(start, index + 1), inner[::-1]))
    runs = [Run(span, _without(lines, span, inner), True) for span, inner in closed]
    starts = sorted([*opened, *(span.start for span, _ in closed)])
    stops = dict(zip(starts, [*starts[1:], len(lines)], strict=False))
    runs += [Run(range(start, stops[start]), lines[start : stops[start]], False) for start in opened]
    return sorted(runs, key=lambda run: run.span.start)


def counts_of(summary: str) -> dict[str, int]:
    """The numbers of a line such as "2 failed, 1 passed", by the word after each."""
    return {word: int(number) for number, word in re.findall(r"\b(\d{1,9}) ([a-z]+)", summary)}


def _without(lines: Sequence[str], span: range, inner: list[range]) -> list[str]:
    edges = [span.start, *(edge for one in inner for edge in (one.start, one.stop)), span.stop]
    return [line for start, stop in zip(edges[::2], edges[1::2], strict=True) for line in lines[start:stop]]
