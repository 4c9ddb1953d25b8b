"""Errors of the Go compiler and of go vet. An error's identity is its file and message."""

import posixpath
import re

from wevibe_shell.runners.diagnostics import diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.protocol import Reading, Section

_HEAD = re.compile(r"(?:vet: )?(?P<file>[^\s:]+\.go):(?P<line>\d{1,9}):\d+: (?P<message>.*)")
_BODY = re.compile(r"\t")
_POSITION = re.compile(r"(?<=\.go):\d+(?::\d+)?")
_TESTED = re.compile(r"(?:ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\))")
_CUT_OFF = "too many errors"
_STOPS_CHECKING = (_CUT_OFF, "syntax error", "expected ", "no required module", "package ", "missing go.sum")


def read(section: Section) -> list[Reading]:
    found = list(find_diagnostics(section.lines, _HEAD, _BODY))
    errors = [one for one in found if one.message != _CUT_OFF]
    failures = [diagnostic("go-build", section, one, _POSITION.sub("", one.message)) for one in errors]
    stopped = any(one.message.startswith(_STOPS_CHECKING) for one in found)
    wholly_checked = set() if stopped else {failure.file for failure in failures}
    tested = [package[1] for package in map(_TESTED.match, section.lines) if package]  # and so compiled
    all_built = bool(tested) and not found and not any(line.endswith(" failed]") for line in section.lines)

    def checked(failure: Failure, earlier: Invocation) -> bool:
        if section.repeats(failure, earlier) and (all_built or failure.file in wholly_checked):
            return True
        folder = "/" + posixpath.dirname(failure.file or "")
        # go test makes only some of the checks of go vet.
        return "vet" not in earlier.argv and any(package.endswith(folder) for package in tested)

    return [Reading(failures, [one.span for one in found], unlisted=gone_if(checked, failures))]
