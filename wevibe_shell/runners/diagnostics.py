"""What compilers and linters share: a diagnostic's identity, and when a later run shows it gone."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from wevibe_shell.runners import commands, paths
from wevibe_shell.runners.model import Failure, Invocation, Verdict
from wevibe_shell.runners.option_tables import OptionTable
from wevibe_shell.runners.options import parse_arguments
from wevibe_shell.runners.protocol import Section, detail_of

BODY_LIMIT = 80

# A message may cite a line, and a compiler's quotes depend on the locale.
_POSITION = re.compile(r"(?<=\bline )\d+|(?<=\.rs):\d+:\d+(?:: \d+:\d+)?|(?<=\.[ch]):\d+:\d+|(?<=\.[ch]pp):\d+:\d+")
_QUOTES = str.maketrans("‘’", "''")

Judge = Callable[[Failure, Invocation], bool]


class Located(NamedTuple):
    """A diagnostic as printed."""

    path: str
    line: int | None
    code: str | None
    message: str
    span: range


def diagnostic(runner: str, section: Section, found: Located, gist: str | None = None) -> Failure:
    """The failure, identified by file, code and message. `gist` replaces a message that varies with the format."""
    file = section.path(found.path) if found.path else None
    said = _POSITION.sub("", (gist or found.message).translate(_QUOTES))
    return Failure(
        runner,
        f"{file or ''}\t{found.code or ''}\t{said}",
        found.message,
        detail_of(section.lines[found.span.start : found.span.stop]),
        code=found.code,
        file=file,
        line=found.line,
        files=(file,) if file and paths.is_project_file(file) else (),
    )


def find_diagnostics(
    lines: Sequence[str], head: re.Pattern[str], body: re.Pattern[str], hint: str = ":"
) -> Iterator[Located]:
    """Diagnostics whose first line has the groups file, line, message and perhaps code, with the lines that follow.

    Every first line holds `hint`, which is quicker to look for.
    """
    heads = [(index, match) for index, line in enumerate(lines) if hint in line and (match := head.match(line))]
    for (index, match), limit in zip(heads, [*(index for index, _ in heads[1:]), len(lines)], strict=False):
        end = index + 1
        while end < min(limit, index + BODY_LIMIT) and (body.match(lines[end]) or _is_quoted(lines, end)):
            end += 1
        line = int(match["line"]) if match["line"] else None
        yield Located(match["file"], line, match.groupdict().get("code"), match["message"], range(index, end))


def _is_quoted(lines: Sequence[str], index: int) -> bool:
    """A line of source, which may look like anything, has a caret under it."""
    return index + 1 < len(lines) and "^" in lines[index + 1] and not lines[index + 1].strip(" \t^~")


def counted(lines: Sequence[str], summary: re.Pattern[str]) -> int | None:
    """The sum of what the pattern's group holds in a tool's summary lines, or None if there are none."""
    numbers = [found[1] or "" for found in filter(None, map(summary.match, lines))]
    return sum(int(number) for number in numbers if number.isdigit()) if numbers else None


def gone_if(checked: Judge, remaining: Sequence[Failure]) -> Callable[[Failure, Invocation], Verdict]:
    """The verdict of a run on a diagnostic that it does not list. A new error on the same line is the old one."""
    places = {(failure.file, failure.line) for failure in remaining}

    def verdict(failure: Failure, earlier: Invocation) -> Verdict:
        return "passed" if (failure.file, failure.line) not in places and checked(failure, earlier) else "unknown"

    return verdict


def checks_file(section: Section, program: str, dialect: OptionTable, remaining: Sequence[Failure] = ()) -> Judge:
    """Whether a checker that takes paths looked at a failure's file, with no rule or path newly left out."""
    now = _scope(section.arguments(program), dialect)
    targets = [section.path(word) for word in now[0]] or [section.folder] if now else []
    reported = {failure.file for failure in remaining}
    # A script that fails may have stopped before the call that had the failure.
    ran_all = section.invocation.exit_code == 0 or commands.tool_of(section.invocation.argv) is not None

    def checked(failure: Failure, earlier: Invocation) -> bool:
        reached = any(paths.is_within(failure.file or "", target) for target in targets)
        if section.repeats(failure, earlier):
            return ran_all or reached or failure.file in reported
        before = _scope(commands.typed_arguments(earlier.argv, program), dialect)
        return reached and now is not None and now[1] == (before[1] if before else set())

    return checked


def _scope(words: Sequence[str] | None, dialect: OptionTable) -> tuple[list[str], set[str]] | None:
    """A command's paths, and its other options that are not about display."""
    if words is None:
        return None
    arguments = parse_arguments(words, dialect)
    displays = dialect.displays.replace("=", "").split()
    return (
        [value for option, value in arguments if not option and value and value != "check"],
        {str(argument) for argument in arguments if argument.option and argument.option not in displays},
    )
