"""The error in one block of pytest's report, in any --tb style."""

import re
from collections.abc import Sequence

from wevibe_shell.runners.python.tracebacks import Frame, Traceback, around_error, read_traceback

_PLACE = re.compile(r"([^\s:>][^:]{0,300}\.\w{1,8}):(\d{1,9}|None)(?:: in (\S+)|: [\w.]+|:|)$")
_SUGAR_PROGRESS = re.compile(r" \S.* \d+% [█▏▎▍▌▋▊▉ ]*$")
_CHAIN = ("The above exception was", "During handling of the above")


def read_error(block: Sequence[str]) -> Traceback:
    lines = [
        line for line in block if not line.startswith("[gw") and not ("% " in line and _SUGAR_PROGRESS.match(line))
    ]
    frames = []
    error = None
    new_exception = True
    for index, line in enumerate(lines):
        if line.startswith("E  "):
            if new_exception:
                error, new_exception = index, False
        elif line.startswith(_CHAIN):
            new_exception = True
        elif line[:1] != " " and ":" in line and (place := _PLACE.match(line)):
            frames.append(Frame(place[1], int(place[2].replace("None", "0")), place[3]))
    if error is None:
        return _without_marked_error(lines, frames)
    if lines[error][1:].lstrip().startswith('File "'):  # a syntax error shows its place first
        quoted = read_traceback([line[4:] for line in lines[error:] if line.startswith("E ")])
        return Traceback(quoted.message, frames + quoted.frames, around_error(lines, error))
    return Traceback(lines[error][1:].strip(), frames, around_error(lines, error))


def _without_marked_error(lines: list[str], frames: list[Frame]) -> Traceback:
    """A doctest, --tb=native, an exception group, or a plain sentence such as a strict xfail's."""
    plain = read_traceback(lines)
    message = plain.message
    for index, line in enumerate(lines):
        if line in ("Expected:", "Expected nothing") or line.startswith("Differences ("):
            said = (text.strip() for text in lines[index : index + 8] if not _PLACE.match(text))
            message = " ".join(filter(None, said))
            break
    return Traceback(message, plain.frames + frames, plain.detail)
