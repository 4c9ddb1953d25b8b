"""What goes into a parser and what comes out."""

from typing import NamedTuple

WHOLE_COMMAND = "command"


class Invocation(NamedTuple):
    """How a command was run. A saved log may come with no argv and no exit code."""

    argv: tuple[str, ...]
    exit_code: int | None
    root: str
    folder: str = ""  # the working directory, relative to the root


class Failure(NamedTuple):
    """One failing test or diagnostic, or the whole command. Every field is plain JSON data."""

    runner: str
    identity: str  # which thing fails; with the runner and the project's fingerprint it makes the key
    message: str  # the first line of the error
    detail: str = ""  # the tool's own text about this failure alone, without colour, bounded
    test: str | None = None  # the full name, for people
    name: str | None = None  # the innermost name as the test's source spells it, without parameters
    code: str | None = None  # a diagnostic's code
    file: str | None = None  # relative to the root
    line: int | None = None
    files: tuple[str, ...] = ()  # the project's files that the failure names, relative to the root
