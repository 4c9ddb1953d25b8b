"""mypy. An error's identity is its file, code and message."""

import re
from collections.abc import Sequence

from wevibe_shell.runners.diagnostics import Located, checks_file, counted, diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.option_tables import MYPY
from wevibe_shell.runners.protocol import Reading, Section

_PLACE = r"(?P<file>[^\s:][^:]{0,300}\.pyi?)(?::(?P<line>\d{1,9})(?::\d+){0,3})?"
_HEAD = re.compile(rf"{_PLACE}: error:(?: |$)(?P<message>.*)")
_BODY = re.compile(r"(?!Found \d+ error|\S[^:]*(?::\d+)*: (?:warning:|note: (?:In |At top))).")
_NOTE = re.compile(rf"{_PLACE}: note:")
_CODE = re.compile(r" +\[([a-z][a-z-]+)\]$")
_END = re.compile(r"Success: no issues found|Found (\d{1,9}) errors? in \d+ files? \(checked")
WRAPPED_LINES = 12


def read(section: Section) -> list[Reading]:
    found = [_whole(one, section.lines) for one in find_diagnostics(section.lines, _HEAD, _BODY, hint=" error:")]
    failures = [diagnostic("mypy", section, one) for one in found]
    errors = counted(section.lines, _END)
    complete = errors is not None and errors <= len(found)
    covers = checks_file(section, "mypy", MYPY, failures)

    def checked(failure: Failure, earlier: Invocation) -> bool:
        return complete and covers(failure, earlier)

    spans = [one.span for one in found]
    return [Reading(failures, spans, unlisted=gone_if(checked, failures), red=bool(errors), complete=complete)]


def _whole(found: Located, lines: Sequence[str]) -> Located:
    """With its code split off, its message joined where --pretty wrapped it, and only its own lines."""
    message, end = found.message, found.span.start + 1
    following = lines[end : min(found.span.stop, end + WRAPPED_LINES)]
    source = next((at for at, line in enumerate(following) if line[0] == " " or _NOTE.match(line)), 0)
    if not _CODE.search(message[-60:]):
        message = " ".join([message, *following[:source]]).strip()
        end += source
    while end < found.span.stop and (lines[end][0] == " " or _NOTE.match(lines[end])):
        end += 1
    code = _CODE.search(message, max(len(message) - 60, 0))
    message = message[: code.start()] if code else message
    return found._replace(code=code[1] if code else None, message=message, span=range(found.span.start, end))
