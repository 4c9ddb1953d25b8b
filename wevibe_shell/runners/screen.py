"""Terminal output as a person would have seen it: no colour, and only the last state of what was redrawn."""

import re

LINE_LIMIT = 8000  # longer lines are cut, which bounds the cost of every pattern
DISPLAY_ROWS = 100  # no progress display is taller

# Colours, modes, titles, links, time marks and character sets: all that neither moves the cursor nor erases.
_DECORATION = re.compile(
    r"\x1b(?:\[[0-9;:?<=>]*[ a-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|_bk;t=\d+\x07|[()][0-9A-B]|[=>78])"
)
_MOVE = re.compile(r"(\r|\x1b\[[0-9;]*[A-Z]|\x1bc?)")
_VERTICAL = re.compile(r"\x1b\[\d*[ABEFJ]")
# Before it moves up, nextest's display pads its last line to the terminal's width, which no log states.
_PADDED = re.compile(r"(\n|\x1b\[\d{1,3}[AK])([^\r\x1b\n]{20,400})(?=\x1b\[(\d{1,2})A\r\x1b\[2K\x1b\[1B)")
_WIPE = "\r\x1b[K"


def decode(output: bytes) -> str:
    """The text without decoration. Cursor moves stay, as they are replayed only once line prefixes are off."""
    encoding = "utf-16" if output.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"  # as PowerShell saves a log
    text = output.decode(encoding, errors="replace").replace("\xa0", " ")  # as copied from a web page
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    # Under tmux and screen, terminfo ends a colour with a shift to the normal character set.
    return _DECORATION.sub("", text).replace("\x0f", "") if "\x1b" in text else text


def replay(text: str) -> list[str]:
    """The lines that are left once cursor moves have been carried out."""
    lines = text.split("\n")
    if "\r" in text or "\x1b" in text:
        if _WIPE in text and not _VERTICAL.search(text):  # the common progress line, at a fraction of the cost
            lines = [line.rpartition(_WIPE)[2] for line in lines]
        screen = _Screen(_width(text))
        for line in lines:
            screen.print(line)
        lines = screen.rows
    if max(map(len, lines)) > LINE_LIMIT:
        lines = [line[:LINE_LIMIT] for line in lines]
    return list(map(str.rstrip, lines))


def _width(text: str) -> int | None:
    """The terminal's width, if a display gives it away. One of a single line fills all the rows that it moves over."""
    found = _PADDED.findall(text) if "A\r\x1b[2K" in text else []
    return min((len(line) // (1 if before == "\n" else int(up) + 1) for before, line, up in found), default=None)


class _Screen:
    """Just enough of a terminal for progress displays, which redraw whole lines at the bottom."""

    def __init__(self, width: int | None) -> None:
        self.width = width
        self.rows: list[str] = []
        self.row = -1
        self.at_start = True

    def print(self, line: str) -> None:
        self.row += 1
        plain = "\r" not in line and "\x1b" not in line
        if self.row == len(self.rows):
            self.rows.append(line if plain else "")
            if plain:
                return
        self.at_start = True
        for index, piece in enumerate(_MOVE.split(line)):
            if index % 2:
                self._move(piece[-1], piece[2:-1])
            elif piece:
                self.rows[self.row] = piece if self.at_start else self.rows[self.row][:LINE_LIMIT] + piece
                self.at_start = False

    def _wrap(self, count: int) -> None:
        """Breaks the lines that a move up passes as the terminal did, since the move counts its rows."""
        if not self.width or len(self.rows) - self.row > DISPLAY_ROWS:
            return
        at = self.row
        while at >= 0 and self.row - at <= count:
            line = self.rows[at]
            if len(line) > self.width:
                pieces = [line[start : start + self.width] for start in range(0, len(line), self.width)]
                self.rows[at : at + 1] = pieces
                self.row += len(pieces) - 1
            at -= 1

    def _move(self, action: str, argument: str) -> None:
        count = int(argument[:6]) if argument.isdigit() else 1
        if action in "AF":
            self._wrap(min(count, DISPLAY_ROWS))
            self.row = max(self.row - count, 0)
            self.at_start = True
        elif action in "BE":
            self.row = min(self.row + count, len(self.rows) - 1)
        elif action in "\rHc" or (action == "G" and count <= 1):
            self.at_start = True
        elif action == "D":
            self.rows[self.row] = self.rows[self.row][: -count or None]
        elif action in "KJ":
            if self.at_start or (action == "K" and argument in ("1", "2")):
                self.rows[self.row] = ""
            if action == "J":
                del self.rows[self.row + 1 :]
