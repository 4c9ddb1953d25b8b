"""Tells the undoing of a failed attempt, such as a debug print that went again, from the fix beside it. Pure."""

from collections.abc import Collection, Iterator
from itertools import groupby

from wevibe_shell.episodes.diff import FileDiff
from wevibe_shell.text import digest


def undoings_of(diffs: list[FileDiff]) -> list[str]:
    """A digest of each run of changed lines, as a change that takes it back would have."""
    return [_digest(diff.path, run, old="+", new="-") for diff in diffs for changed, run in _runs(diff) if changed]


def without_undoings(diffs: list[FileDiff], undoings: Collection[str]) -> list[FileDiff]:
    rest = [diff._replace(lines=_lines_left(diff, undoings)) for diff in diffs]
    return [left for left, diff in zip(rest, diffs, strict=True) if left.lines or not diff.lines]


def _lines_left(diff: FileDiff, undoings: Collection[str]) -> list[str]:
    hunks: list[list[str]] = []
    for changed, run in _runs(diff):
        undoes = changed and _digest(diff.path, run, old="-", new="+") in undoings
        for line in [" " + line[1:] for line in run if line[0] == "+"] if undoes else run:
            if line == "@@":
                hunks.append([])
            hunks[-1].append(line)
    return [line for hunk in hunks if any(line[0] in "+-" for line in hunk) for line in hunk]


def _runs(diff: FileDiff) -> Iterator[tuple[bool, list[str]]]:
    return ((changed, list(run)) for changed, run in groupby(diff.lines, key=lambda line: line[0] in "+-"))


def _digest(path: str, run: list[str], old: str, new: str) -> str:
    return digest(ascii([path, *([line[1:] for line in run if line[0] == sign] for sign in (old, new))]))[:12]
