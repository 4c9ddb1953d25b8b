"""Divides a Markdown page at its headings."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

FRONT_MATTER = r"(?s)(?:---[ \t]*\n(?=[\w\"'-]+:|#).*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|$)"
# Word processors and web pages put these where a space was typed, and after "##" one would hide the heading.
NO_BREAK_SPACES = "[\u00a0\u2007\u202f]"
# Far more than a section that fits in a memory.
WINDOW_LINES = 10_000


class Heading(NamedTuple):
    start: int  # the index of its first line
    end: int  # and that of the first line after it
    level: int
    title: str


def sections(page: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each section that has a body.

    A section starts with the headings above it, but for the page's title: under "Fix" alone nothing could be found.
    """
    lines = _clean_lines(page)
    headings = _headings(lines)
    starts = [heading.start for heading in headings] + [len(lines)]
    if preamble := "\n".join(lines[: starts[0]]).strip():
        yield 1, preamble
    page_title = _page_title(headings)
    trail: list[Heading] = []
    for heading, end in zip(headings, starts[1:], strict=True):
        trail = [above for above in trail if above.level < heading.level and above is not page_title]
        trail.append(heading)
        if body := "\n".join(lines[heading.end : end]).strip("\n"):
            titles = "".join(f"{'#' * above.level} {above.title}\n" for above in trail)
            yield heading.start + 1, titles + body


def split_section(text: str) -> tuple[tuple[str, ...], str]:
    """The lines of its headings, and its body."""
    lines = text.split("\n")
    headings = tuple(takewhile(lambda line: re.match("#{1,6} ", line), lines))
    return headings, "\n".join(lines[len(headings) :])


def _clean_lines(page: str) -> list[str]:
    page = page.removeprefix("\ufeff")
    page = re.sub(r"\r\n?", "\n", page)
    page = re.sub(NO_BREAK_SPACES, " ", page)
    return [line.rstrip() for line in _without_front_matter(page).split("\n")]


def _without_front_matter(page: str) -> str:
    """Its lines stay, empty, so that the others keep their numbers."""
    found = re.match(FRONT_MATTER, page)
    return "\n" * found[0].count("\n") + page[found.end() :] if found else page


def _headings(lines: list[str]) -> list[Heading]:
    """The parser needs some 2 KB a line, so it reads a window at a time. After a heading it can start afresh."""
    headings: list[Heading] = []
    start = 0
    while found := _headings_in_window(lines, start):
        headings += found
        start = found[-1].end
    return headings


def _headings_in_window(lines: list[str], first: int) -> list[Heading]:
    """Those inside a list or a quote divide nothing."""
    from markdown_it import MarkdownIt  # Late, as only an import of Markdown needs it.

    window = "\n".join(lines[first : first + WINDOW_LINES])
    # As a block of HTML, an anchor on the line above would swallow its heading.
    tokens = MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(window)
    headings = []
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            start, end = token.map
            level = int(token.tag.removeprefix("h"))
            headings.append(Heading(first + start, first + end, level, content.content.replace("\n", " ")))
    return headings


def _page_title(headings: list[Heading]) -> Heading | None:
    """The first heading, if all the others are under it."""
    if headings and all(heading.level > headings[0].level for heading in headings[1:]):
        return headings[0]
    return None
