"""Looks for many markers in a long text, without a pass over the whole of it for each."""

from collections.abc import Sequence
from typing import NamedTuple

DIGITS = b"0123456789"
LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
PIECE_LINES = 2000


class Piece(NamedTuple):
    lines: Sequence[str]
    text: str
    outlines: bytes  # of its lines, each once


class Sieve:
    """A line's outline is what is left without the `ignored` characters. Even a long log has few outlines."""

    def __init__(self, lines: Sequence[str], ignored: bytes, earlier: Sequence[Piece] = ()) -> None:
        self._ignored = ignored
        self._pieces: list[Piece] = []
        for at, start in enumerate(range(0, len(lines), PIECE_LINES)):
            own = lines[start : start + PIECE_LINES + 1]  # They overlap, as a marker may lie on two lines.
            is_unchanged = at < len(earlier) and earlier[at].lines == own
            self._pieces.append(earlier[at] if is_unchanged else self._piece(own))

    def changed_to(self, lines: Sequence[str]) -> "Sieve":
        return Sieve(lines, self._ignored, self._pieces)

    def holds(self, marker: str) -> bool:
        """The first line has a line end before it, and the last has one after it."""
        pieces = self._pieces
        # The outlines are in no order, so each line of the marker is looked for alone, with its line ends.
        for outline in self._outline(marker).replace(b"\n", b"\n\0\n").split(b"\0"):
            pieces = [piece for piece in pieces if outline in piece.outlines]
        return any(marker in piece.text for piece in pieces)

    def _piece(self, lines: Sequence[str]) -> Piece:
        text = "\n".join(["", *lines, ""])
        outlines = set(self._outline(text).split(b"\n"))
        return Piece(lines, text, b"\n".join([b"", *outlines, b""]))

    def _outline(self, text: str) -> bytes:
        return text.encode("utf-8", "replace").translate(None, self._ignored)
