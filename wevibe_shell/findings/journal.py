"""Private, append-only files with one JSON object a line."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from wevibe_shell.findings.places import make_folder_for

REPLAY_BYTES = 8 << 20


def append(path: str, record: dict[str, object]) -> None:
    make_folder_for(path)
    at = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    line = json.dumps({**record, "at": at}, separators=(",", ":")).encode() + b"\n"
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW, 0o600)
    with open(descriptor, "ab") as file:
        os.fchmod(descriptor, 0o600)
        size = os.fstat(descriptor).st_size
        torn = size > 0 and os.pread(descriptor, 1, size - 1) != b"\n"
        file.write(b"\n" * torn + line)


def newest_first(path: str, *holding: str) -> Iterator[dict[str, Any]]:
    """The records in the last 8 MiB that hold each of these strings as a value. A damaged line is passed over."""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - REPLAY_BYTES))
            lines = file.read(REPLAY_BYTES).split(b"\n")
    except FileNotFoundError:
        return
    for value in holding:
        spelled = json.dumps(value).encode()
        lines = [line for line in lines if spelled in line]
    for line in reversed(lines):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict):
            yield record
