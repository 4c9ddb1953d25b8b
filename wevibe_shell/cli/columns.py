"""Text in a terminal's columns, of which a wide character takes two."""

import unicodedata
from collections.abc import Sequence

GAP = "  "


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_width_of_character, text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def cut(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    text = text[: max(width, 0)]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text.rstrip() + "…"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines of one width."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [GAP.join(map(padded, row, widths)) for row in rows]


def _width_of_character(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
