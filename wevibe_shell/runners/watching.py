"""A watcher's log that comes whole, as from a host: only its last cycle counts. `cycles.py` is for a live one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners import commands
from wevibe_shell.sieve import Sieve


class Mode(NamedTuple):
    hint: str  # the mode is not tried without this text
    pattern: str  # matches the line between two cycles
    ends_cycle: bool = False  # the line follows a cycle, rather than starting one


MODES = (
    Mode("Watch Usage", r"Watch Usage", ends_cycle=True),  # jest
    Mode("for file changes...", r" *(?:DEV|RERUN)  \S"),  # vitest
    Mode("compilation", r".{0,30}(?:Starting compilation in watch mode|File change detected\. Starting incremental)"),
    Mode("[mocha] waiting", r".{0,3}\[mocha\] waiting for changes", ends_cycle=True),
    Mode("[nodemon] starting", r"\[nodemon\] starting `"),
    Mode("[Running", r"\[Running:? .*\]$"),  # cargo watch, watchexec
    Mode("] Running: ", r"\[.{20,30}\] Running: \S*py\.?test"),  # pytest-watch
    Mode("pytest-watcher version", r"pytest-watcher version|=+ test session starts|\[ptw\] Detected"),
    Mode("# waiting for changes #", r"#+ waiting for changes #+$", ends_cycle=True),  # pytest --looponfail
    Mode("Starting linter in watch mode", r".{0,30}(?:Starting linter in watch mode|File change detected\.\.\.)"),
)


def last_cycle(lines: Sequence[str], sieve: Sieve) -> Sequence[str] | None:
    """The lines of the last cycle, or None if this is no watch mode."""
    for mode in MODES:
        if not sieve.holds(mode.hint):
            continue
        match = re.compile(mode.pattern).match
        marks = [index for index, line in enumerate(lines) if match(line)]
        if marks:
            return _last_ended(lines, marks) if mode.ends_cycle else lines[marks[-1] :]
    return None


def may_watch(argv: tuple[str, ...]) -> bool:
    """False for a tool that was run once, directly: whatever looks like a watcher there was printed by a test."""
    name, words = commands.tool_of(argv) or ("", ())
    return name not in ("pytest", "unittest", "cargo") or not {"watch", "-f", "--looponfail"}.isdisjoint(words)


def _last_ended(lines: Sequence[str], ends: list[int]) -> Sequence[str]:
    """The last cycle that printed a result: a menu that is shown again is not one."""
    for start, end in reversed(list(zip([-1, *ends], ends, strict=False))):
        cycle = lines[start + 1 : end]
        if any(line and not line.startswith(" › Press") for line in cycle):
            return cycle
    return []
