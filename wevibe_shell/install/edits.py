"""What a target can want of a file. Edits work on text alone; entries.py has those for settings files."""

import re
from dataclasses import dataclass
from typing import Any, Protocol

from wevibe_shell.errors import WvError

BEGIN = "# >>> wv >>>"
END = "# <<< wv <<<"


class Edit(Protocol):
    """A dataclass of plain values, as a receipt keeps it as JSON."""

    path: str

    def is_in(self, text: str) -> bool: ...

    def add(self, text: str, force: bool) -> tuple[str, Any]:
        """The new text, and a note of what `remove` has to know."""

    def remove(self, text: str, note: Any, force: bool) -> str:
        """The text without wv's part. With no receipt the note is None, and only what is plainly wv's goes."""


@dataclass
class WholeFile:
    """A file that is wv's alone."""

    path: str
    text: str

    def is_in(self, text: str) -> bool:
        return text == self.text

    def add(self, text: str, force: bool) -> tuple[str, Any]:
        if text and not force:
            raise WvError(f"{self.path} is there and is not as wv wrote it; move it away, or use --force")
        return self.text, True

    def remove(self, text: str, note: Any, force: bool) -> str:
        if self.is_in(text) or (note and force):
            return ""
        if note and text:
            raise WvError(f"{self.path} was changed since wv wrote it; move it away, or use --force")
        return text


@dataclass
class Block:
    """Lines between two marks, at the end of a file whose comments start with #."""

    path: str
    text: str

    def is_in(self, text: str) -> bool:
        return [found[1] for found in self._find(text)] == [self.text + "\n"]

    def add(self, text: str, force: bool) -> tuple[str, Any]:
        line_end = "\n" if text and not text.endswith("\n") else ""
        return f"{text}{line_end}{BEGIN}\n{self.text}\n{END}\n", True

    def remove(self, text: str, note: Any, force: bool) -> str:
        for found in reversed(self._find(text)):
            text = text[: found.start()] + text[found.end() :]
        return text

    def _find(self, text: str) -> list[re.Match[str]]:
        marks = re.findall(rf"^({BEGIN}|{END})\r?$", text, re.MULTILINE)
        if marks != [BEGIN, END] * (len(marks) // 2):
            raise WvError(f"{self.path} has only one of the lines '{BEGIN}' and '{END}'; remove what is left of it")
        return list(re.finditer(rf"^{BEGIN}\r?\n(.*?)^{END}\r?$\n?", text, re.MULTILINE | re.DOTALL))
