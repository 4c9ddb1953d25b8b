"""Divides a Markdown page at its headings."""

import re
from collections.abc import Iterator


def sections(page: str) -> Iterator[tuple[int, str]]:
    """The first line's number and the text of each section that has a body."""
    line = 1
    for section in re.split(r"(?m)^(?=#+ )", page):
        if section.partition("\n")[2].strip():
            yield line, section.strip()
        line += section.count("\n")
