"""Divides a Markdown page at its headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FRONT_MATTER = r"(?s)(?:---[ \t]*\n(?=[\w\"'-]+:|#).*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|$)"
FENCE = r"(?:[ >]*(?:[-*+]|\d+[.)]) )?[ \t>]*(`{3,}(?!.*`)|~{3,})"
NOT_A_PARAGRAPH = r"\s*$| {4}|\t| *(?:[-*+>|]|\d+[.)])(?: |$)| *(?:#+ |[-=]{3}|```|~~~)"


class Heading(NamedTuple):
    start: int  # the index of its first line
    end: int  # and that of the first line after it
    level: int
    title: str


def sections(page: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each section that has a body.

    A section starts with the headings above it, but for the page's title: under "Fix" alone nothing could be found.
    """
    lines = _without_front_matter(re.sub(r"\r\n?", "\n", page.removeprefix("\ufeff"))).split("\n")
    lines = [line.rstrip() for line in lines]
    headings = list(_headings(lines))
    has_title = bool(headings) and all(heading.level > headings[0].level for heading in headings[1:])
    starts = [heading.start for heading in headings] + [len(lines)]
    if preamble := "\n".join(lines[: starts[0]]).strip():
        yield 1, preamble
    trail: list[Heading] = []
    for heading, end in zip(headings, starts[1:], strict=True):
        above = trail[1:] if has_title and trail[:1] == headings[:1] else trail
        trail = [*(other for other in above if other.level < heading.level), heading]
        if body := "\n".join(lines[heading.end : end]).strip("\n"):
            titles = "".join(f"{'#' * other.level} {other.title}\n" for other in trail)
            yield heading.start + 1, titles + body


def _without_front_matter(page: str) -> str:
    """Its lines stay, empty, so that the others keep their numbers."""
    found = re.match(FRONT_MATTER, page)
    return "\n" * found[0].count("\n") + page[found.end() :] if found else page


def _headings(lines: list[str]) -> Iterator[Heading]:
    fence = ""
    for index, line in enumerate(lines):
        if fence:
            mark = line.strip(" \t>")
            fence = "" if mark.startswith(fence) and not mark.strip(fence[0]) else fence
        elif found := re.match(FENCE, line[:200]):
            fence = found[1]
        elif found := re.match(r" {0,3}(#{1,6})[ \t](.*)", line):
            yield Heading(index, index + 1, len(found[1]), re.sub(r" #+$", "", found[2].strip()))
        elif index and re.fullmatch(r" {0,3}(?:=+|-+)[ \t]*", line) and not re.match(NOT_A_PARAGRAPH, lines[index - 1]):
            yield Heading(index - 1, index + 1, 1 if "=" in line else 2, lines[index - 1].strip())
