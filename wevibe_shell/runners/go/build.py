"""Errors of the Go compiler and of go vet. An error's identity is its file and message."""

import posixpath
import re

from wevibe_shell.runners import commands
from wevibe_shell.runners.diagnostics import diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.go.packages import event_of
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.options import selection
from wevibe_shell.runners.protocol import Reading, Section

_HEAD = re.compile(r"(?:vet: )?(?P<file>[^\s:]+\.go):(?P<line>\d{1,9}):\d+: (?P<message>.*)")
_BODY = re.compile(r"\t")
_POSITION = re.compile(r"(?<=\.go):\d+(?::\d+)?")
_TESTED = re.compile(r"(?:ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\))")
VET = "vet"
_VET_IN_TEST = re.compile(
    r" format %|formatting directive|non-constant format|call needs \d|redundant (?:newline|or|and)|suspect (?:or|and)"
    r"|to atomic value|argument to errors\.As|comparison of function|impossible type assertion|a string of one rune"
)
_CUT_OFF = "too many errors"
# Types are checked only once every file is parsed and every import is found.
_STOPS_CHECKING = re.compile(
    rf"{_CUT_OFF}|syntax error|expected |no required module|package |missing go\.sum|could not import|newline in "
    r"|(?:invalid|illegal) (?:character|digit|UTF-8)|unknown escape|.*(?:not terminated|rune literal|has no digits)$"
)


def read(section: Section) -> list[Reading]:
    section = section._replace(lines=[_unwrapped(line) for line in section.lines])
    found = list(find_diagnostics(section.lines, _HEAD, _BODY))
    errors = [one for one in found if one.message != _CUT_OFF]
    failures = [diagnostic("go-build", section, one, _POSITION.sub("", one.message)) for one in errors]
    failures = [failure._replace(unit=VET) if _is_vets(failure) else failure for failure in failures]
    has_compile_errors = any(failure.unit != VET for failure in failures)
    # go vet gives up on a package at its first error of types, which it marks.
    stopped = any(
        _STOPS_CHECKING.match(one.message) or section.lines[one.span.start].startswith("vet: ") for one in found
    )
    wholly_checked = set() if stopped else {failure.file for failure in failures}
    tested = [package[1] for package in map(_TESTED.match, section.lines) if package]  # and so compiled
    all_built = bool(tested) and not found and not any(line.endswith(" failed]") for line in section.lines)
    all_built = all_built and not (section.may_be_cut and "FAIL" in section.lines)

    def checked(failure: Failure, earlier: Invocation) -> bool:
        if failure.code or "golangci-lint" in commands.target(earlier.argv):  # a linter's finding
            return False
        if failure.unit == VET and has_compile_errors:
            return False
        if section.repeats(failure, earlier) and (all_built or failure.file in wholly_checked):
            return True
        folder = "/" + posixpath.dirname(failure.file or "")
        # go test makes only some of the checks of go vet.
        vetted = any("vet" in command for command in commands.simple_commands(earlier.argv))
        if folder == "/":  # The root's package has the module's name, which the output does not tell.
            return not vetted and all_built and not section.folder and "./..." in selection(section.invocation.argv)
        return not vetted and any(package.endswith(folder) for package in tested)

    return [Reading(failures, [one.span for one in found], unlisted=gone_if(checked, failures))]


def _is_vets(failure: Failure) -> bool:
    """go test makes a few checks of go vet once the package compiles, and prints them as it does errors."""
    return _VET_IN_TEST.search(failure.message) is not None


def _unwrapped(line: str) -> str:
    """With -json, each line of output is an event."""
    return str(event_of(line).get("Output", line)).rstrip()
