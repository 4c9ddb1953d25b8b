"""Most of a long `pytest -v` log is tests that passed. They are counted at once, and named only if asked for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_PASS = r"::.+ PASSED ++\[[ \d%/]++\]\n"
# The last of a file's passes stays a line, as what is printed after it may be about that test.
_STRETCH = re.compile(rf"\n(([^\s:\[]++){_PASS}(?:\2{_PASS})+)(?=\2{_PASS})")


class Passes(NamedTuple):
    file: str
    text: str  # a line for each test

    @property
    def total(self) -> int:
        return self.text.count("\n")


def take_passes(progress: Sequence[str]) -> tuple[list[Passes], Sequence[str]]:
    """The stretches of lines in which one file's tests pass, and the other lines."""
    pieces = _STRETCH.split("\n".join(progress))
    if len(pieces) == 1:
        return [], progress
    others, texts, files = pieces[::3], pieces[1::3], pieces[2::3]
    return list(map(Passes, files, texts)), "\n".join(others).split("\n")
