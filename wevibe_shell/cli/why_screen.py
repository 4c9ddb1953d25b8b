"""Lays out what `wv why` prints, so that it fits a screen of 80 by 24."""

import textwrap
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wevibe_shell.cli.fitting import short_gist
from wevibe_shell.memory.model import Memory
from wevibe_shell.rules.facts import Failing, code_of
from wevibe_shell.rules.model import Moment, title_of
from wevibe_shell.store.notes import LastRed, RedMatch
from wevibe_shell.text import count_of, one_line, visible

WIDTH = 80
HEIGHT = 23  # and the shell's prompt
MAX_DATES = 3  # of one cause
MAX_MATCHES = 3  # of one cause
ERROR_LINES = 2
FOOT = "wv why NAME prints one failure in full, and wv why --json lists all."
NO_ERROR = "(the output does not show the error)"


class Cause(NamedTuple):
    error: str
    matches: list[RedMatch]
    failings: list[Failing]


class Screen:
    """`memories` are by id, and empty unless a person is reading."""

    def __init__(self, root: str, red: LastRed, green: Moment | None, memories: Mapping[str, Memory]) -> None:
        self.root = root
        self.red = red
        self.green = green
        self.memories = memories

    def overview(self, causes: Sequence[Cause]) -> list[str]:
        """Each cause with as many of its tests as fit. Failing that, as many causes as fit, in short."""
        head, foot = self._head(), ["", FOOT]
        room = HEIGHT - len(head) - len(foot)
        for names in range(room, 0, -1) if len(causes) < room else ():
            body = [line for cause in causes for line in ("", *self._cause(cause, names))]
            if len(body) <= room:
                return head + body + foot
        return head + self._in_short(causes, room) + foot

    def in_full(self, cause: Cause) -> list[str]:
        (failing,) = cause.failings
        lines = [visible(title_of(failing.failure)), self._since(failing), self._last_green()]
        lines += [self._match(match, "") for match in cause.matches]
        message, detail = failing.failure.message, failing.failure.detail
        if not failing.failure.has_cause:
            lines += ["", NO_ERROR]
        elif message not in detail:
            lines += ["", visible(message)]
        return [*lines, "", visible(detail.strip("\n"))] if detail else lines

    def _head(self) -> list[str]:
        summary = f": {count_of(len(self.red.failures), 'failure')}, {_date(self.red.at)}"
        command = one_line(self.red.command, WIDTH - len(summary)) or "The last red run"
        return [command + summary, self._last_green()]

    def _in_short(self, causes: Sequence[Cause], room: int) -> list[str]:
        lines = [""]
        for at, cause in enumerate(causes):
            own = [one_line(cause.error, WIDTH) or NO_ERROR, _first_of(cause.failings)]
            own += [self._match(match, "  ") for match in cause.matches[:1]]
            if len(lines) + len(own) >= room:
                failures = count_of(sum(len(left.failings) for left in causes[at:]), "failure")
                return [*lines, f"And {count_of(len(causes) - at, 'more error')}, in {failures}."]
            lines += own
        return lines

    def _cause(self, cause: Cause, names: int) -> list[str]:
        error = one_line(cause.error, WIDTH * ERROR_LINES * 2) or NO_ERROR
        lines = textwrap.wrap(error, WIDTH, max_lines=ERROR_LINES, placeholder="…", break_on_hyphens=False)
        by_date: dict[str, list[Failing]] = {}
        for failing in sorted(cause.failings, key=_newest_first):
            by_date.setdefault(self._since(failing), []).append(failing)
        groups = list(by_date.items())
        for since, failings in groups[:MAX_DATES]:
            lines += textwrap.wrap(f"{since}:", WIDTH, initial_indent="  ", subsequent_indent="  ")
            lines += _names(failings, names)
        if groups[MAX_DATES:]:
            lines.append(f"  Red for longer: {sum(len(failings) for _, failings in groups[MAX_DATES:])} more")
        return lines + [self._match(match, "  ") for match in cause.matches[:MAX_MATCHES]]

    def _since(self, failing: Failing) -> str:
        since = failing.since
        if since is None:
            return "New in this run"
        where = " (another worktree)" if since.root != self.root else ""
        return f"Red since {_date(since.first.at)}{code_of(since.first)}{where}"

    def _last_green(self) -> str:
        if self.green is None:
            return "No green of this command is known"
        label = "Green again" if self.green.at > self.red.at else "Last green"
        return f"{label}: {_date(self.green.at)}{code_of(self.green)}"

    def _match(self, match: RedMatch, indent: str) -> str:
        line = indent + one_line(f"Matches {match.id} ({match.score:.2f})", WIDTH - len(indent))
        if match.id not in self.memories:
            return line
        return f"{line}: {short_gist(self.memories[match.id], WIDTH - len(line) - 2)}"


def _names(failings: Sequence[Failing], most: int) -> list[str]:
    """A last name takes no more room than "and 1 more" would."""
    shown = failings if len(failings) <= most + 1 else failings[:most]
    lines = [f"    {_end_of(title_of(failing.failure), WIDTH - 4)}" for failing in shown]
    if len(shown) < len(failings):
        lines.append(f"    and {len(failings) - len(shown)} more")
    return lines


def _first_of(failings: Sequence[Failing]) -> str:
    since = failings[0].since
    ending = f" (red since {_date(since.first.at)})" if since else " (new)"
    if failings[1:]:
        ending += f" and {len(failings) - 1} more"
    return f"  {_end_of(title_of(failings[0].failure), WIDTH - 2 - len(ending))}{ending}"


def _end_of(name: str, width: int) -> str:
    """The end of a test's name tells it from the others."""
    line = visible(" ".join(name.split()))
    return line if len(line) <= width else "…" + line[1 - width :]


def _newest_first(failing: Failing) -> float:
    return -failing.since.first.at if failing.since else float("-inf")


def _date(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
