"""pyright and basedpyright. An error's identity is its file and the first line of its message."""

import re

from wevibe_shell.runners.diagnostics import Located, checks_file, counted, diagnostic, find_diagnostics, gone_if
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.option_tables import OptionTable
from wevibe_shell.runners.protocol import Reading, Section

OPTIONS = OptionTable(
    displays="--verbose --stats --outputjson -w --watch --threads",
    behaves="-p= --project= --pythonversion= --pythonpath= --pythonplatform= -v= --venvpath= --level=",
)

_HEAD = re.compile(r" *(?P<file>[^\s:][^:]{0,300}\.(?:pyi?|ipynb)):(?P<line>\d{1,9}):\d+ - error: (?P<message>.+)")
_BODY = re.compile(r"    ")
_RULE = re.compile(r" \((report\w+)\)$")
_SUMMARY = re.compile(r"(\d{1,9}) errors?, \d+ warnings?, \d+ (?:information|note)")


def read(section: Section) -> list[Reading]:
    found = [_with_rule(one, section) for one in find_diagnostics(section.lines, _HEAD, _BODY, hint=" error:")]
    # The rule is no part of the identity, as `| grep` may take the line that has it.
    failures = [diagnostic("pyright", section, one._replace(code=None))._replace(code=one.code) for one in found]
    errors = counted(section.lines, _SUMMARY)
    complete = errors is not None and errors <= len(found)
    unparsed = {failure.file for failure in failures if failure.code is None}
    covers = checks_file(section, "pyright", OPTIONS, failures)

    def checked(failure: Failure, earlier: Invocation) -> bool:
        return complete and failure.file not in unparsed and covers(failure, earlier)

    spans = [one.span for one in found]
    return [Reading(failures, spans, unlisted=gone_if(checked, failures), red=bool(errors), complete=complete)]


def _with_rule(found: Located, section: Section) -> Located:
    """The rule follows the last line of the explanation."""
    rule = _RULE.search(section.lines[found.span.stop - 1])
    return found._replace(code=rule[1] if rule else None, message=_RULE.sub("", found.message))
