"""Private keys, also when they are cut off or behind a margin."""

import re

from wevibe_shell.redact.patterns import REDACTED, regex

_KEY_MARK = r"(-----(?:BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
KEY_START_IN_SOURCE = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s*$|(?:\\[rn]| )+[A-Za-z0-9+/]{16})"
_MARGIN = r"""(?:E(?=\s)|\d+[:|\s]|b(?=["'])|[-+>|#*"'\s])*+"""  # Of a diff, of pytest, of a string in source.
_KEY_LINE = _MARGIN + r"""(?:(?:Proc-Type|DEK-Info|Version|Comment): .*|([A-Za-z0-9+/=]*+)(?:\\[rn]|[.\\"',;+\s])*+)$"""


def without_private_keys(text: str) -> str:
    """Works outwards from each BEGIN and END line, so that a key that was cut off at either end goes too."""
    lines = text.split("\n")
    for number in [number for number, line in enumerate(lines) if "PRIVATE KEY" in line]:
        pieces = regex(_KEY_MARK).split(lines[number])
        for index in range(1, len(pieces), 2):
            side = index + 1 if "BEGIN" in pieces[index] else index - 1
            pieces[side] = regex(r"[A-Za-z0-9+/=\\]{16,}(?: [A-Za-z0-9+/=]+)*").sub(_unless_word, pieces[side])
        lines[number] = "".join(pieces)
        if len(pieces) > 1 and "BEGIN" in pieces[-2]:
            _blank_key_lines(lines, range(number + 1, len(lines)), len(pieces[0]))
        if len(pieces) > 1 and "END" in pieces[1]:
            _blank_key_lines(lines, range(number - 1, -1, -1), len(pieces[0]))
    return "\n".join(lines)


def _unless_word(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) < 40 and match[0].replace(" ", "").isalpha() else REDACTED


def _blank_key_lines(lines: list[str], numbers: range, column: int) -> None:
    """`column` is where the key starts in its lines, behind whatever a log puts in front."""
    for number in numbers:
        line = lines[number]
        match = regex(_KEY_LINE).match(line) or regex(r"([A-Za-z0-9+/=]{40,})").search(line)
        if not match and line[column - 1 : column] in (" ", ":"):
            match = regex(_KEY_LINE).match(line, column)
        if not match or "PRIVATE KEY" in line:
            return
        if match[1]:
            lines[number] = line[: match.start(1)] + REDACTED + line[match.end(1) :]
