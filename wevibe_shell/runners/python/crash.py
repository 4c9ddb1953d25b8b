"""A Python program that died. The identity is the exception's type and the project's innermost function."""

import re
from collections.abc import Sequence

from wevibe_shell.runners import paths
from wevibe_shell.runners.model import GROUP_PREFIX, Failure
from wevibe_shell.runners.protocol import Cause, Reading, Section
from wevibe_shell.runners.python.tracebacks import read_traceback

TRAILING_LINES = 15  # with no exit status, a traceback followed by more output than this was only logged
_HEADING = "Traceback (most recent call last):"
_SYNTAX = ("SyntaxError: ", "IndentationError: ", "TabError: ")


def read(section: Section) -> list[Reading]:
    start = _last_start(section.lines)
    if start is None:
        return []
    lines = section.lines[start:]
    error = read_traceback(lines)
    if error.message.startswith("KeyboardInterrupt"):
        return [Reading(interrupted=True)]
    said = re.sub(GROUP_PREFIX, "", error.message)
    end = next((index for index, line in enumerate(lines) if line.endswith(said)), 0)
    trailing = sum(1 for line in lines[end + 1 :] if line[:1].strip())
    if error.message.endswith(_HEADING):  # the output ends before the error
        return [Reading(red=True)]
    if not error.frames or (section.invocation.exit_code is None and trailing > TRAILING_LINES):
        return []
    named = [frame for frame in error.frames if "<" not in frame.path]
    own = [frame for frame in named if paths.is_project_file(section.path(frame.path))]
    places = own or [frame for frame in named if "/lib/python" not in frame.path]
    if not places:  # nothing of the project is involved, so only the command says what failed
        return [Reading(red=True, cause=Cause(error.message, error.detail))]
    place = places[-1]
    file = section.path(place.path)
    failure = Failure(
        "python",
        f"{file}\t{place.function or ''}\t{error.message.partition(':')[0]}",
        error.message,
        error.detail,
        file=file,
        line=place.line,
        files=section.project_files(frame.path for frame in reversed(own)),
    )
    return [Reading([failure], [range(start, start + end + 1)])]


def _last_start(lines: Sequence[str]) -> int | None:
    """Where the last traceback starts. A syntax error in the script itself has no heading."""
    syntax_error = None
    for index in range(len(lines) - 1, -1, -1):
        line = lines[index]
        if line.endswith(_HEADING) and not line.lstrip().startswith("|"):
            is_quoted = line.startswith(" ") and line.lstrip() == _HEADING  # as pip quotes a package's build
            return None if is_quoted else index
        if line.startswith(_SYNTAX):
            syntax_error = index
        elif syntax_error and line.startswith('  File "') and not (index and lines[index - 1].startswith(("  ", "T"))):
            return index
    return None
