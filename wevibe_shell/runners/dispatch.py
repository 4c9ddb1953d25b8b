"""Hands a section to the runners that may know it, so that no line is read as the output of two tools."""

from bisect import bisect_right
from collections.abc import Sequence
from importlib import import_module
from itertools import accumulate

from wevibe_shell.runners.protocol import Reading, Section
from wevibe_shell.runners.registry import RUNNERS, Runner
from wevibe_shell.sieve import DIGITS, LOWER_CASE, Sieve

Readings = list[tuple[Runner, Reading]]


def sieve_of(section: Section) -> Sieve:
    """Tools' own lines differ from logged ones in their capitals and punctuation."""
    return Sieve(section.lines, ignored=DIGITS + LOWER_CASE)


def read_section(section: Section, sieve: Sieve) -> Readings:
    """The sieve is the section's."""
    found = _read_tests(section, sieve)
    rest = _Unclaimed(section, sieve)
    rest.leave_out(found)
    if rest.is_empty():
        return found
    for kind in ("diagnostics", "crash", "cause", "fallback"):
        for runner in _runners_of(kind):
            if not _is_needed(kind, found, section):
                break
            if rest.may_be_from(runner):
                readings = _read(runner, rest.section)
                found += readings
                rest.leave_out(readings)
    return found


def _read_tests(section: Section, sieve: Sieve) -> Readings:
    """Each runner reads all lines, as its run may lie around another's. If so, it has a marker outside that."""
    found: Readings = []
    outside = _Unclaimed(section, sieve)
    for runner in _runners_of("tests"):
        if outside.may_be_from(runner):
            readings = _read(runner, section)
            found += readings
            outside.leave_out([(runner, reading) for _, reading in readings if reading.is_framed])
    return _outermost(found)


class _Unclaimed:
    """A section with the lines blanked that have been read."""

    def __init__(self, section: Section, sieve: Sieve) -> None:
        self.section = section
        self._sieve = sieve

    def leave_out(self, found: Readings) -> None:
        spans = [span for _, reading in found for span in reading.spans]
        if spans:
            self.section = self.section.without(spans)
            self._sieve = self._sieve.changed_to(self.section.lines)

    def may_be_from(self, runner: Runner) -> bool:
        return any(map(self._sieve.holds, runner.markers)) or _is_named(runner, self.section)

    def is_empty(self) -> bool:
        """A tool that is named on the command line may still have passed in silence."""
        named = any(runner.kind != "tests" and _is_named(runner, self.section) for runner in RUNNERS)
        return not named and not any(self.section.lines)


def _runners_of(kind: str) -> list[Runner]:
    return [runner for runner in RUNNERS if runner.kind == kind]


def _is_needed(kind: str, found: Readings, section: Section) -> bool:
    if kind == "diagnostics":
        return True
    if any(reading.failures or reading.cause for _, reading in found):
        return False
    if kind == "crash":
        return section.invocation.exit_code != 0
    return kind == "cause" or not any(runner.kind == "tests" or reading.red for runner, reading in found)


def _is_named(runner: Runner, section: Section) -> bool:
    return bool(runner.programs) and section.arguments(*runner.programs) is not None


def _read(runner: Runner, section: Section) -> Readings:
    readings: Sequence[Reading] = import_module(f"wevibe_shell.runners.{runner.module}").read(section)
    return [(runner, reading) for reading in readings]


def _outermost(found: Readings) -> Readings:
    """Without the runs that a test of another tool printed."""
    if any(not reading.is_fragment for _, reading in found):
        found = [(runner, reading) for runner, reading in found if not _is_stray(runner, reading, found)]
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


def _is_stray(runner: Runner, reading: Reading, found: Readings) -> bool:
    """Beside a whole run of another tool, a few lines that look like a cut run are likelier to be printed text."""
    return reading.is_fragment and any(by is not runner and not other.is_fragment for by, other in found)
