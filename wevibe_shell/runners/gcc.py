"""gcc and clang. An error's identity is its file and message."""

import re
from collections.abc import Sequence

from wevibe_shell.runners.diagnostics import diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.option_tables import COMPILER, MAKE
from wevibe_shell.runners.options import parse_arguments
from wevibe_shell.runners.protocol import Reading, Section

_SOURCE = r"[^\s:][^:]{0,300}\.(?:[cChHm]|[ch](?:pp|xx|\+\+)|cc|hh|mm|cuh?|in[cl]|[it]pp|tcc|def|S)"
_HEAD = re.compile(rf"(?P<file>{_SOURCE}):(?P<line>\d{{1,9}})(?::\d+)?: (?:fatal )?error: (?P<message>.+)")
_BODY = re.compile(r"\s|[^:]{1,300}:\d+(?::\d+)?: note: ")
_OPTION = re.compile(r" \[-[Wf][^\]]*\]$")
_FOLDER = re.compile(r"(?:g?make(?:\[\d+\])?|ninja): (Entering|Leaving) directory [`'](.*)'$")
_COMPILES = re.compile(r"(?:\S*/)?(?:g?cc|[gc]\+\+|clang(?:\+\+)?)(?:-\d+)? |\[[ \d%/]+\] Building C")
# After one of these the compiler gives up on the file, or misreads what follows.
_DERAILING = re.compile(r"expected |.*(?:unterminated|missing terminating|No such file)")
_NO_COMPILING = {*COMPILER.selects.split(), "--help", "--version"}


def read(section: Section) -> list[Reading]:
    found = list(find_diagnostics(section.lines, _HEAD, _BODY, hint="error: "))
    folders = _folders(section, {one.span.start for one in found})
    failures = [
        diagnostic("gcc", section._replace(folder=folders[one.span.start]), one, _OPTION.sub("", one.message))
        for one in found
    ]
    derailed = bool(failures) and _is_derailed(failures, section.lines)
    files = {failure.file for failure in failures}
    compiled = set() if failures else _compiled(section)

    def checked(failure: Failure, earlier: Invocation) -> bool:
        if failures:
            return not derailed and failure.file in files and section.repeats(failure, earlier)
        return (failure.file or "").rpartition("/")[2] in compiled and failure.folder == section.folder

    return [Reading(failures, [one.span for one in found], unlisted=gone_if(checked, failures))]


def _is_derailed(failures: list[Failure], lines: Sequence[str]) -> bool:
    if any(_DERAILING.match(failure.message) for failure in failures):
        return True
    return any(line.startswith("compilation terminated") or "fatal error: " in line for line in lines)


def _folders(section: Section, starts: set[int]) -> dict[int, str]:
    """The folder that make was in at each of these lines."""
    stack = [section.folder]
    folders = {}
    for index, line in enumerate(section.lines[: max(starts, default=-1) + 1]):
        if index in starts:
            folders[index] = stack[-1]
        elif line.endswith("'") and (change := _FOLDER.match(line)):
            if change[1] == "Entering":
                stack.append(section.path(change[2]))
            elif len(stack) > 1:
                stack.pop()
    return folders


def _compiled(section: Section) -> set[str]:
    """The names of the files that a run without any error compiled."""
    if section.invocation.exit_code != 0 and not any("ld returned" in line for line in section.lines[-30:]):
        return set()
    if any(option in ("-n", "--dry-run") for option, _ in parse_arguments(section.arguments("make") or (), MAKE)):
        return set()
    calls: list[Sequence[str]] = [line.split() for line in section.lines if _COMPILES.match(line)]
    calls.append(section.arguments("gcc", "g++", "cc", "c++", "clang", "clang++") or ())
    words = [word for call in calls if _NO_COMPILING.isdisjoint(call) for word in call]
    return {word.rpartition("/")[2].removesuffix(".o") for word in words}
