"""All that a run's output shows: its failures by key, and which earlier ones are gone."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from wevibe_shell.process.run import FinishedCommand
from wevibe_shell.project.project import Project
from wevibe_shell.project.secrets import secrets_around
from wevibe_shell.project.snapshot import Snapshot, Window, take_snapshot
from wevibe_shell.redact import add_secrets, redact_argv, redactions
from wevibe_shell.rules.lines import correction_of
from wevibe_shell.rules.model import Absence, Episode
from wevibe_shell.runners import pipes
from wevibe_shell.runners.keys import failure_key
from wevibe_shell.runners.model import WHOLE_COMMAND, Failure, Invocation
from wevibe_shell.runners.options import scope_of
from wevibe_shell.runners.reading import read_output
from wevibe_shell.runners.registry import CRASH_RUNNERS
from wevibe_shell.store.runs import command_id

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")
# How a shell or a launcher reports a child that Ctrl-C or a supervisor ended.
INTERRUPTED = (130, 143)


class ParsedRun:
    """`environment` is the command's, or None when a host only tells of the run. Then a pipe may hide its exit.

    `typed` is the command with the variables and sourced files of its line. The journal has them, and no key does.
    """

    def __init__(
        self,
        project: Project,
        run: FinishedCommand,
        environment: Mapping[str, str] | None,
        exit_seen: bool = True,
        typed: tuple[str, ...] = (),
    ) -> None:
        self.project = project
        self.run = run
        self.environment = environment
        folder = _tool_folder(project, run)
        add_secrets(self.secrets_around(folder, typed or run.argv))
        self.invocation = Invocation(redact_argv(run.argv), run.exit_code if exit_seen else None, project.root, folder)
        self.report = read_output(run.output, self.invocation, run.truncated)
        if typed:
            self.invocation = self.invocation._replace(argv=redact_argv(typed))
        self.interrupted = run.interrupted or self.report.interrupted or run.exit_code in INTERRUPTED

    def secrets_around(self, folder: str, argv: tuple[str, ...]) -> Iterable[str]:
        return secrets_around(self.project.root, folder, argv)

    @cached_property
    def failures(self) -> dict[str, Failure]:
        """Redacted, by key."""
        return redacted_by_key(self.project.fingerprint, self.report.failures)

    @cached_property
    def command_id(self) -> str:
        worktree = self.project.worktree
        return command_id(worktree.main_root, worktree.folder_of(self.run.directory), self.run.argv)

    def why_ignored(self) -> str | None:
        """Why the run is neither red nor green."""
        if self.interrupted:
            return "the latest run was interrupted"
        return "the latest run had no tests" if self.report.ran_nothing and self.report.failures else None

    def take_snapshot(self, previous: Snapshot | None, others: list[Window]) -> tuple[Snapshot | None, dict[str, str]]:
        """The files as this run saw them. `others` are the runs since the previous snapshot."""
        windows = [(self.run.started, self.run.ended), *others]
        return take_snapshot(self.project.worktree, previous, windows, not self.failures)

    def failures_after(self, episodes: Sequence[Episode], invocations: Mapping[int, Invocation]) -> dict[str, Failure]:
        """A command shows one crash at a time, so its next one goes on the same episode, wherever that one lies."""
        if len(self.failures) != 1 or any(episode.key in self.failures for episode in episodes):
            return self.failures
        (failure,) = self.failures.values()
        for episode in episodes if _stops_the_command(failure) else ():
            is_same_job = scope_of(invocations[episode.last_run]) == scope_of(self.invocation)
            if is_same_job and _stops_the_command(episode.failure):
                return {episode.key: failure}
        return self.failures

    def absences(self, unlisted: Iterable[Episode], invocations: Mapping[int, Invocation]) -> dict[str, Absence]:
        """What the run shows of open failures that it does not list, by key."""
        absences = {}
        for episode in unlisted:
            absence = self._absence_of(episode.failure, invocations[episode.last_run])
            if absence:
                absences[episode.key] = absence
        return absences

    def _absence_of(self, failure: Failure, earlier: Invocation) -> Absence | None:
        verdict = self.report.verdict(failure, earlier)
        if verdict == "unknown":
            return "passed" if self._does_the_job_of(failure, earlier) else None
        by_name = self.report.names(failure)
        if verdict == "skipped":
            return "skipped_by_name" if by_name else "skipped"
        if self.report.passed_on_retry(failure):
            return "passed_on_retry"
        if self.report.may_have_skipped(failure, earlier):
            return "passed_unless_skipped"
        return "passed_by_name" if by_name else "passed"

    def _does_the_job_of(self, failure: Failure, earlier: Invocation) -> bool:
        """Whether a command that failed as a whole succeeds, or gets to its tests, under a corrected line."""
        if failure.test or failure.code or self.run.truncated or self.report.ran_nothing:
            return False
        if not (self.report.green or self._got_past(failure, earlier)):
            return False
        return correction_of(failure, earlier, self.invocation) is not None

    def _got_past(self, failure: Failure, earlier: Invocation) -> bool:
        """Under another reporter the same failures may only have become readable, and then they show its error."""
        if not failure.has_cause or failure.ran is not None or pipes.picks_lines(earlier.argv):
            return False
        listed = self.failures.values()
        return bool(listed) and all(it.test and failure.message not in f"{it.message} {it.detail}" for it in listed)


def _stops_the_command(failure: Failure) -> bool:
    return failure.runner == WHOLE_COMMAND or failure.runner in CRASH_RUNNERS


def _tool_folder(project: Project, run: FinishedCommand) -> str:
    """Where the tool ran: a package manager starts a script in its package's folder, wherever it was typed."""
    folder = project.worktree.folder_of(run.directory)
    if os.path.basename(run.argv[0]) not in PACKAGE_MANAGERS or "exec" in run.argv:
        return folder
    above = (folder.rsplit("/", levels)[0] for levels in range(folder.count("/") + 1))
    return next((one for one in (*above, "") if os.path.exists(f"{project.root}/{one}/package.json")), folder)


def redacted_by_key(fingerprint: str, failures: Sequence[Failure]) -> dict[str, Failure]:
    changed = _redactions_in(failures)
    return {failure_key(fingerprint, failure): _with_texts(failure, changed) for failure in failures}


def redacted(failure: Failure) -> Failure:
    return _with_texts(failure, _redactions_in([failure]))


def _redactions_in(failures: Sequence[Failure]) -> dict[str, str]:
    values: set[object] = set()
    for failure in failures:
        values.update(failure, failure.files)
    return redactions([value for value in values if isinstance(value, str)])


def _with_texts(failure: Failure, changed: Mapping[str, str]) -> Failure:
    if not changed or changed.keys().isdisjoint((*failure, *failure.files)):
        return failure
    texts: dict[str, Any] = {name: changed[text] for name, text in failure._asdict().items() if text in changed}
    return failure._replace(**texts, files=tuple(changed.get(file, file) for file in failure.files))
