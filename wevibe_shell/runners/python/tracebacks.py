"""Python's own traceback format, which pytest, unittest and a crash all print."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners.protocol import DETAIL_LIMIT, detail_of

_FRAME = re.compile(r'[ |]*File "([^"]+)", line (\d+)(?:, in (.+))?')
_GROUP_START = "+ Exception Group Traceback"
ERROR_LIMIT = DETAIL_LIMIT * 2 // 3  # a long message leaves room for the frames that raised it


class Frame(NamedTuple):
    path: str
    line: int
    function: str | None = None


class Traceback(NamedTuple):
    message: str
    frames: list[Frame]  # outermost first, through every exception of a chain
    detail: str


def read_traceback(lines: Sequence[str]) -> Traceback:
    """The last exception in these lines. Text with no frame gives its first line as the message."""
    frames = []
    error = None
    in_frames = in_group = False
    for index, line in enumerate(lines):
        if "File " in line and (frame := _FRAME.match(line)) and (in_frames or error is None):
            frames.append(Frame(frame[1], int(frame[2][:9]), frame[3]))
            in_frames = True
        elif line.startswith("Traceback (most") or line.lstrip().startswith(_GROUP_START):
            if error is None or _follows_chain(lines, index):
                in_frames, in_group = True, not line.startswith("Traceback")
        elif in_frames and (line[4:5] if in_group else line[:1]).strip():
            error, in_frames = index, False
    if error is None:
        error = next((index for index, line in enumerate(lines) if line), 0)
    message = lines[error].removeprefix("  | ").strip() if lines else ""
    if in_group and (member := _first_member(lines[error:])):
        inner = read_traceback(member)
        return Traceback(f"{message}: {inner.message}", frames + inner.frames, inner.detail)
    return Traceback(message, frames, around_error(lines, error))


def _first_member(lines: Sequence[str]) -> list[str]:
    """A group only says how many errors it holds. These are the lines of the first, however deeply it is nested."""
    member: list[str] | None = None
    for line in map(str.lstrip, lines):
        if line.startswith("+-+-"):
            member = []
        elif line.startswith("+-"):
            break
        elif member is not None:
            member.append(line[2:])
    return member or []


def around_error(lines: Sequence[str], error: int) -> str:
    """A detail made of the error's first lines and, before them, as many of the innermost frames as fit."""
    said = "\n".join(lines[error : error + 60])[:ERROR_LIMIT]
    frames = [line for line in lines[max(error - 80, 0) : error] if line.strip(" ^~_")]
    return detail_of([*frames, said], keep_end=True)


def _follows_chain(lines: Sequence[str], index: int) -> bool:
    """A traceback that is quoted in an error's message is not the error."""
    return any(line.startswith(("The above exception", "During handling")) for line in lines[max(index - 2, 0) : index])
