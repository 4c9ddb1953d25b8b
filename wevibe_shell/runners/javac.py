"""javac, also under Maven and Gradle. An error's identity is its file and message."""

import re

from wevibe_shell.runners.diagnostics import diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.protocol import Reading, Section

_HEAD = re.compile(
    r"(?P<maven>\[ERROR\] )?(?P<file>[^\s:\[][^:]{0,300}\.java):\[?(?P<line>\d{1,9})"
    r"(?(maven),\d+\] (?:error: )?|: error: )(?P<message>.+)"
)
_BODY = re.compile(r"\s|\[ERROR\]   ")


def read(section: Section) -> list[Reading]:
    found = list(find_diagnostics(section.lines, _HEAD, _BODY))
    failures = [diagnostic("javac", section, one) for one in found]
    named = {section.path(word) for word in section.arguments("javac") or ()}

    def checked(failure: Failure, earlier: Invocation) -> bool:
        # javac stops after the first phase with an error, and does not say which that was.
        return not failures and section.invocation.exit_code == 0 and failure.file in named

    return [Reading(failures, [one.span for one in found], unlisted=gone_if(checked, failures))]
