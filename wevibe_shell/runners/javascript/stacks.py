"""A JavaScript error with its stack, as Node and the test runners print it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from wevibe_shell.runners.protocol import DETAIL_LIMIT, Section, detail_of

FOREIGN_FRAMES = 3  # so many of the innermost frames are kept even if they are a library's
FRAMES = 10

_POSITION = re.compile(r":(\d{1,9}):\d+\)?(?: \{)?$")
_TEST_FILE = re.compile(r"[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)(?:__tests__/|test/[^/]*$|test\.[cm]?[jt]s$)")


class Frame(NamedTuple):
    path: str  # as printed
    line: int


class Error(NamedTuple):
    message: str
    detail: str
    line: int | None  # in the test's file
    files: tuple[str, ...]


def is_test_file(path: str) -> bool:
    """Whether the runners would find this file with their default settings."""
    return _TEST_FILE.search(path) is not None


def frame_of(line: str) -> Frame | None:
    """The place in a frame of V8's form or of vitest's, unless it is in Node itself."""
    text = line.lstrip()
    position = _POSITION.search(text, max(len(text) - 30, 0)) if text.startswith(("at ", "❯ ")) else None
    if position is None:
        return None
    path = text[2 : position.start()].strip().removeprefix("async ")
    if ")" in position[0]:
        path = path.partition(" (")[2]
    elif text[0] == "❯" and "/" not in path.partition(" ")[0]:
        path = path.split(" ", 1)[-1]
    if path.startswith("file://"):
        path = unquote(path[7:]).partition("?")[0]
    return Frame(path, int(position[1])) if "." in path and not path.startswith(("node:", "internal/")) else None


def frames_of(lines: Iterable[str]) -> list[Frame]:
    return [frame for frame in map(frame_of, lines) if frame]


def read_error(lines: Sequence[str], section: Section, file: str | None) -> Error:
    text: list[str] = []
    stack: list[str] = []
    frames: list[Frame] = []
    depth = 0
    for line in lines:
        if not (text and line.lstrip().startswith(("at ", "❯ "))):
            if line or text:
                text.append(line)
            continue
        depth += 1
        frame = None if "node_modules/" in line or "node:" in line else frame_of(line)
        if frame:
            frames.append(frame)
        if (frame or depth <= FOREIGN_FRAMES) and len(stack) < FRAMES:
            stack.append("    " + line.strip().removesuffix(" {")[:200])
    ending = "\n".join(stack)
    margin = len(text[0]) - len(text[0].lstrip()) if text else 0
    body = detail_of(line[margin:] if line[:margin].isspace() else line for line in text)
    section = _seen_from(frames, section, file)
    own = next((frame.line for frame in frames if section.path(frame.path) == file), None)
    return Error(
        _message(text),
        f"{body[: DETAIL_LIMIT - len(ending) - 1]}\n{ending}".strip("\n"),
        own,
        section.project_files(frame.path for frame in frames),
    )


def _message(text: list[str]) -> str:
    """The first line, with the next if that is a further sentence of the same message."""
    first, second = (line.strip() for line in [*text[:2], "", ""][:2])
    return f"{first} {second}" if first.endswith(".") and second[:1].isupper() and second.endswith(".") else first


def _seen_from(frames: list[Frame], section: Section, file: str | None) -> Section:
    """Frames are relative to the runner's own root, which a frame in the test's file gives away."""
    if file and not any(section.path(frame.path) == file for frame in frames):
        for frame in frames:
            if file.endswith("/" + frame.path):
                return section._replace(folder=file[: -len(frame.path) - 1])
    return section


def from_error_line(lines: Sequence[str]) -> Sequence[str]:
    """The lines from the error's own on. For a syntax error, Node prints the offending source first."""
    return lines[next((at for at, line in enumerate(lines[:8]) if re.match(r"\w*Error\b", line)), 0) :]
