"""Python's own traceback format, which pytest, unittest and a crash all print."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners.protocol import DETAIL_LIMIT, detail_of

_FRAME = re.compile(r'[ |]*File "([^"]+)", line (\d+)(?:, in (.+))?')
_GROUP_START = "+ Exception Group Traceback"
_MEMBER = re.compile(r" {4,}\| ([\w.]+(?:: .*)?)$")
GROUP_LINES = 400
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
    if in_group and (member := _first_member(lines[error + 1 : error + GROUP_LINES])):
        message += f": {member}"  # a task group's own message is the same whatever went wrong
    return Traceback(message, frames, around_error(lines, error))


def _first_member(lines: Sequence[str]) -> str | None:
    """The first exception in a group that is no group itself."""
    members = (member[1] for member in map(_MEMBER.match, lines) if member)
    return next((member for member in members if not member.endswith(("sub-exception)", "sub-exceptions)"))), None)


def around_error(lines: Sequence[str], error: int) -> str:
    """A detail made of the error's first lines and, before them, as many of the innermost frames as fit."""
    said = "\n".join(lines[error : error + 60])[:ERROR_LIMIT]
    frames = [line for line in lines[max(error - 80, 0) : error] if line.strip(" ^~_")]
    return detail_of([*frames, said], keep_end=True)


def _follows_chain(lines: Sequence[str], index: int) -> bool:
    """A traceback that is quoted in an error's message is not the error."""
    return any(line.startswith(("The above exception", "During handling")) for line in lines[max(index - 2, 0) : index])
