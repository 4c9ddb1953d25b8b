"""Hands a section to the runners that may know it, so that no line is read as the output of two tools."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import accumulate

from wevibe_shell.runners.protocol import Reading, Section
from wevibe_shell.runners.registry import RUNNERS, Runner

Readings = list[tuple[Runner, Reading]]


def read_section(section: Section) -> Readings:
    text = "\n".join(["", *section.lines])
    found = _outermost([pair for runner in _candidates("tests", section, text) for pair in _read(runner, section)])
    section, text = _without(found, section, text)
    for kind in ("diagnostics", "crash"):
        for runner in _candidates(kind, section, text):
            if kind == "crash" and (section.invocation.exit_code == 0 or any(one.failures for _, one in found)):
                break
            readings = _read(runner, section)
            found += readings
            section, text = _without(readings, section, text)
    return found


def _candidates(kind: str, section: Section, text: str) -> Iterator[Runner]:
    for runner in RUNNERS:
        if runner.kind == kind and (
            any(marker in text for marker in runner.markers)
            or (runner.programs and section.arguments(*runner.programs) is not None)
        ):
            yield runner


def _read(runner: Runner, section: Section) -> Readings:
    readings: Sequence[Reading] = import_module(f"wevibe_shell.runners.{runner.module}").read(section)
    return [(runner, reading) for reading in readings]


def _outermost(found: Readings) -> Readings:
    """Without the runs that a test of another tool printed."""
    kept = []
    for runner in dict.fromkeys(runner for runner, _ in found):
        others = sorted((span.start, span.stop) for by, one in found if by is not runner for span in one.spans)
        starts = [start for start, _ in others]
        reach = [0, *accumulate((stop for _, stop in others), max)]
        for by, reading in found:
            inside = (reach[bisect_right(starts, span.start - 1)] >= span.stop for span in reading.spans)
            if by is runner and not (reading.spans and all(inside)):
                kept.append((runner, reading))
    return kept


def _without(found: Readings, section: Section, text: str) -> tuple[Section, str]:
    """The section with the claimed lines blanked, and its text."""
    spans = [span for _, reading in found for span in reading.spans]
    if not spans:
        return section, text
    lines = list(section.lines)
    for span in spans:
        lines[span.start : span.stop] = [""] * len(lines[span.start : span.stop])
    return section._replace(lines=lines), "\n".join(lines)
