"""Moves a worktree's episodes on by one run."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wevibe_shell.memory.fix import Proof
from wevibe_shell.rules.code import identifiers_in, is_debugging
from wevibe_shell.rules.errors import (
    is_assertion,
    is_cut_from,
    is_same_error,
    is_syntax_error,
    missing_program,
    was_waiting_in,
)
from wevibe_shell.rules.history import History
from wevibe_shell.rules.lines import line_deltas
from wevibe_shell.rules.model import Absence, Episode, Result, Status
from wevibe_shell.rules.refusal import Refusal
from wevibe_shell.rules.spans import Span, has_had, spans_of
from wevibe_shell.rules.surroundings import is_attempt, surroundings_since
from wevibe_shell.rules.ties import Clues, Tie, dashed
from wevibe_shell.runners.model import Failure

MAX_COMPARED = 50  # distinct errors that an edit is held against


class Ending(NamedTuple):
    span: Span
    proof: Proof = "passed"
    refusal: Refusal | None = None  # where the run alone shows that there is nothing to keep


class Progress:
    """What the present run of a history does to the episodes."""

    def __init__(
        self,
        history: History,
        episodes: Sequence[Episode],
        failures: Mapping[str, Failure],
        absences: Mapping[str, Absence],
    ) -> None:
        self.history = history
        self.failures = failures
        self.red: list[Episode] = []  # with this run's result
        self.repeated: list[Episode] = []  # those of them that are red again after an attempt
        self.closed: list[Episode] = []
        self.endings: list[Ending] = []
        self.withdrawn: set[str] = set()  # memories whose error came back, or whose fix was done over
        self.open_spans = _distinct([spans_of(episode)[-1] for episode in episodes])
        self._attempted: dict[int, bool] = {}
        self._clues: dict[tuple[int, int], Clues] = {}

        known = {episode.key for episode in episodes}
        self.new = {key: failure for key, failure in failures.items() if key not in known}
        self._slips = self._attempts_that_slipped() if episodes else {}
        for episode in episodes:
            is_shown = episode.key in failures or episode.key in absences
            if not is_shown or self._is_set_aside(episode):
                continue
            if episode.key in failures:
                self._red_again(episode, failures[episode.key])
            else:
                self._absent(episode, absences[episode.key])
        for key, failure in self.new.items():
            status: Status = "brought" if failure.message in self._slips else "failed"
            self.red.append(Episode(key, (self._result(status, failure),)))

    def _result(self, status: Status, failure: Failure) -> Result:
        now = self.history.now.number
        return Result(status, now, now, failure, failure)

    def _is_set_aside(self, episode: Episode) -> bool:
        """While the work is stashed, a run is about other code."""
        then, now = self.history.runs[episode.last_run].checkout, self.history.now.checkout
        return now.clean and now.head == then.head and not set(now.stashes) <= set(then.stashes)

    def _red_again(self, episode: Episode, failure: Failure) -> None:
        last = episode.results[-1]
        if is_same_error(last.latest, failure):
            results = (*episode.results[:-1], self._extended(last, failure))
        else:
            results = self._with_other_error(episode, failure)
        moved = episode._replace(results=results, reds=episode.reds + 1)
        self.red.append(moved)
        if last.last_run not in self._attempted:
            self._attempted[last.last_run] = is_attempt(self.history, last.last_run)
        if self._attempted[last.last_run]:
            self.repeated.append(moved)

    def _extended(self, last: Result, failure: Failure) -> Result:
        now = self.history.now.number
        if failure == last.latest:
            return last._replace(last_run=now)
        if is_cut_from(failure, last.latest):
            failure = failure._replace(message=last.latest.message, detail=last.latest.detail, has_cause=True)
        if is_cut_from(last.first, failure):
            last = last._replace(first=failure, first_run=now)
        return last._replace(latest=failure, last_run=now)

    def _with_other_error(self, episode: Episode, failure: Failure) -> tuple[Result, ...]:
        spans = spans_of(episode)
        span = spans[-1]
        if has_had(spans, failure):
            returned = episode._replace(results=(*episode.results, self._result("failed", failure)))
            remaining = spans_of(returned)
            self.withdrawn |= {it.memory for it in spans[len(remaining) - 1 :] if it.memory}
            if is_assertion(failure) and not is_assertion(span.first):  # It got as far as its assertion again.
                self.endings.append(Ending(span, "next_error"))
            return returned.results
        if not is_assertion(span.first) and self._was_brought(failure, span):
            return (*episode.results, self._result("brought", failure))
        episode = self._without_detour(episode)
        span = spans_of(episode)[-1]
        if not is_assertion(span.first):  # No other error shows that an assertion now holds.
            self.endings.append(Ending(span, "next_error"))
        return (*episode.results, self._result("failed", failure))

    def _absent(self, episode: Episode, absence: Absence) -> None:
        status = self._status_of(episode, absence)
        if status is None or (status == "passed" and self._broke_something(spans_of(episode)[-1])):
            return
        refusal = None
        if status == "gone":
            refusal = Refusal.TEST_GONE
        elif absence == "passed_on_retry":
            refusal = Refusal.FLAKY
        elif self._fails_under_another_key(episode):
            status, refusal = "gone", Refusal.STILL_FAILS
        episode = self._without_detour(episode)
        self.endings.append(Ending(spans_of(episode)[-1], "passed", refusal))
        self.closed.append(episode._replace(results=(*episode.results, self._result(status, episode.failure))))

    def _status_of(self, episode: Episode, absence: Absence) -> Status | None:
        change, failure = self.history.since(episode.last_run), episode.failure
        passed = absence.startswith("passed")
        if absence == "passed_unless_skipped" and surroundings_since(self.history, episode.last_run).variables:
            return None  # Tests skip themselves by variables.
        if absence == "passed_by_name" or not change.edits:
            return "passed" if passed else None
        silencing = change.silencing
        if silencing.deleted(failure) or (passed and silencing.skipped(failure)):
            return "gone"
        # Some runners only count their skips. The diff may then show that it was another test that went.
        another_went = absence == "skipped" and silencing.drops_tests and not silencing.skipped(failure)
        return "passed" if passed or another_went else None

    def _without_detour(self, episode: Episode) -> Episode:
        """If the lines that ended the previous error had to be done over, they were a slip, and that error goes on."""
        spans = spans_of(episode)
        if len(spans) < 2 or is_assertion(spans[-2].first):
            return episode
        earlier, span = spans[-2:]
        then, now = self.history.since(earlier.last_run), self.history.since(span.first_run)
        was_there = {(piece.path, line) for piece in then.pieces for line in piece.hunk.removed}
        done_over = [line for piece in now.pieces for line in piece.hunk.removed if (piece.path, line) not in was_there]
        done_over = [line for line in done_over if identifiers_in([line]) and not is_debugging(line)]
        undone = [path for path in now.edits if path not in then.edits]
        waited = was_waiting_in(span.first, [line for _, line in was_there])
        was_done_over = bool(done_over or undone) and not waited
        if self._does_without(earlier, span):
            self.withdrawn |= {earlier.memory} - {""}
        if not (was_done_over or self._sets_again(earlier, span) or self._replaces_broken_package(earlier, span)):
            return episode
        self.withdrawn |= {earlier.memory} - {""}
        results = [
            result._replace(status="brought") if result.first_run > earlier.last_run else result
            for result in episode.results
        ]
        return episode._replace(results=tuple(results))

    def _sets_again(self, earlier: Span, span: Span) -> bool:
        """Whether a variable that the line set for the earlier error had to get another value."""
        red, tried = self.history.runs[earlier.last_run].invocation, self.history.runs[span.first_run].invocation
        was_set = {delta.name for delta in line_deltas(red, tried) if delta.kind == "variable"}
        since = line_deltas(tried, self.history.now.invocation)
        return any(delta.kind == "variable" and delta.name in was_set and delta.new is not None for delta in since)

    def _does_without(self, earlier: Span, span: Span) -> bool:
        """Whether the program or module that was missing came, failed in a library, and is now no longer used."""
        clues = self._clues_of(earlier.latest, earlier.last_run)
        missing = clues.missing if clues.misses_module else missing_program(earlier.latest)
        if not missing or not self._clues_of(span.first, span.first_run).libraries:
            return False
        hunks = [piece.hunk for piece in self.history.since(span.first_run).pieces]
        was_used = any(dashed(missing) in dashed(line) for hunk in hunks for line in hunk.removed)
        is_used = any(dashed(missing) in dashed(line) for hunk in hunks for line in hunk.added)
        return was_used and not is_used

    def _replaces_broken_package(self, earlier: Span, span: Span) -> bool:
        """Whether a package that came for the earlier error had to go again, or raised the next in that version."""
        asked, clues = self._clues_of(earlier.latest, earlier.last_run), self._clues_of(span.first, span.first_run)
        at_first = self.history.runs[earlier.last_run].environment.packages
        changed = surroundings_since(self.history, span.first_run).packages
        for package in [delta for delta in changed if delta.old != at_first.get(delta.name)]:
            if package.new is None and (clues.names_package(package.name) or asked.names_package(package.name)):
                return True
            if asked.names_package(package.name) and clues.passes_through(package.name):
                return True
        return False

    def _was_brought(self, failure: Failure, span: Span) -> bool:
        clues = self._clues_of(failure, self.history.now.number)
        if self._is_reworded(clues, span):
            return True
        return any(map(clues.was_brought_by, self.history.since(span.last_run).pieces))

    def _is_reworded(self, clues: Clues, span: Span) -> bool:
        """Whether another version of a package refuses the same call in other words."""
        before = self._clues_of(span.latest, span.last_run)
        if before.missing or clues.frames != before.frames:
            return False
        changed = surroundings_since(self.history, span.last_run).packages
        return any(clues.passes_through(delta.name) and before.passes_through(delta.name) for delta in changed)

    def _attempts_that_slipped(self) -> dict[str, set[str]]:
        """The errors of this run that an attempt at another brought, each with the errors that it was aimed at."""
        slips: dict[str, set[str]] = {}
        distinct = {failure.message: failure for failure in self.failures.values()}
        for span in self.open_spans:
            if span.last_run not in self.history.runs or is_assertion(span.first):
                continue
            pieces = self.history.since(span.last_run).pieces
            if not pieces:
                continue
            aim = self._clues_of(span.latest, span.last_run)
            aimed = [piece for piece in pieces if aim.tie(piece) >= Tie.CONFIGURATION]
            for failure in list(distinct.values())[:MAX_COMPARED]:
                if any(is_same_error(failure, other.latest) for other in self.open_spans if not other.brought):
                    continue
                clues = self._clues_of(failure, self.history.now.number)
                if any(map(clues.was_brought_by, pieces if is_syntax_error(failure) else aimed)):
                    slips.setdefault(failure.message, set()).add(span.latest.message)
        return slips

    def _broke_something(self, span: Span) -> bool:
        return any(span.latest.message in aimed_at for aimed_at in self._slips.values())

    def _fails_under_another_key(self, episode: Episode) -> bool:
        """As when a test is renamed, or given parameters."""
        failure = episode.failure
        alike = [other for other in self.new.values() if is_same_error(failure, other)] if failure.name else []
        if any((other.name, other.file) == (failure.name, failure.file) for other in alike):
            return True
        return bool(alike) and self.history.since(episode.last_run).silencing.moved(failure)

    def _clues_of(self, failure: Failure, run: int) -> Clues:
        if (id(failure), run) not in self._clues:
            self._clues[id(failure), run] = Clues(failure, run, self.history)
        return self._clues[id(failure), run]


def _distinct(spans: list[Span]) -> list[Span]:
    """The latest of those that fail alike, and only so many."""
    latest_first = sorted(spans, key=lambda span: -span.last_run)
    distinct: dict[str, Span] = {}
    for span in latest_first:
        distinct.setdefault(span.latest.message, span)
    return list(distinct.values())[:MAX_COMPARED]
