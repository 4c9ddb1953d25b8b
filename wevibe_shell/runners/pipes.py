"""What a line of shell does to a tool's exit status and output: `pytest 2>&1 | tail -15`."""

import re
from functools import lru_cache

from wevibe_shell.runners import commands
from wevibe_shell.runners.model import Invocation

_TRIMS = frozenset({"head", "tail", "tee", "cat"})  # whatever goes in, something comes out
_SEARCHES = frozenset({"grep", "egrep", "rg"})
_FILTERS = _TRIMS | _SEARCHES | {"sed", "awk", "cut", "sort", "uniq", "wc", "tr", "less", "more"}


@lru_cache(maxsize=16)
def filters_of(argv: tuple[str, ...]) -> list[str]:
    """The programs that the output of the line's last tool goes through."""
    script = commands.script_of_shell(argv)
    if script is None:
        return []
    piped = re.findall(r"(?<!\|)\|&? *([\w./-]+)", _from_last_tool(script))
    return [name for name in map(commands.program, piped) if name in _FILTERS]


def only_trims(argv: tuple[str, ...]) -> bool:
    filters = filters_of(argv)
    diverted = re.search(r">(?!&)", commands.script_of_shell(argv) or "")
    return bool(filters) and _TRIMS.issuperset(filters) and not diverted


def picks_lines(argv: tuple[str, ...]) -> bool:
    return not _TRIMS.issuperset(filters_of(argv))


def with_own_status(run: Invocation) -> Invocation:
    """The run with no exit status, if the one that it has is that of a filter, of `true` or of `echo`."""
    script = commands.script_of_shell(run.argv)
    if script is None:
        return run
    filters = [] if "pipefail" in script else filters_of(run.argv)
    ignored = re.search(r"(?:\|\||;|\n)\s*(?:true|:|echo\b[^;&|]*)\s*$", script) and "set -e" not in script
    found_nothing = run.exit_code == 1 and not _SEARCHES.isdisjoint(filters[-1:])
    if found_nothing or (run.exit_code == 0 and (filters or ignored)):
        return run._replace(exit_code=None)
    return run


def _from_last_tool(script: str) -> str:
    steps = [step for step in re.split(r"&&|;|\n", script) if step.strip()]
    return next((step for step in reversed(steps) if step.split()[0] not in ("echo", "true")), "")
