"""Reads the JSON lines that a host keeps of a session. Their form is the host's own, so callers have a fallback."""

import os

from wevibe_shell import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MAX_BYTES = 4 << 20


def first_entry(path: str) -> "dict[str, Any]":
    try:
        with open(path, "rb") as file:
            return _parse(file.readline(MAX_BYTES))
    except OSError:
        return {}


def latest_entries(path: str, holding: str = "") -> "Iterator[dict[str, Any]]":
    """The newest first, and only those of the file's end."""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - MAX_BYTES))
            lines = file.readlines()
    except OSError:
        lines = []
    return (_parse(line) for line in reversed(lines) if holding.encode() in line)


def _parse(line: bytes) -> "dict[str, Any]":
    try:
        entry = quick_json.loads(line.decode("utf-8-sig"))
    except ValueError:
        return {}
    return entry if isinstance(entry, dict) else {}
