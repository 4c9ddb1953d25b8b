"""All that one run shows: its failures by key, and the scene around them."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from wevibe_shell.episodes.model import Scene
from wevibe_shell.episodes.runs import windows_since
from wevibe_shell.episodes.table import EpisodeTable
from wevibe_shell.process.run import Run
from wevibe_shell.project.project import Project
from wevibe_shell.project.secrets import secrets_around
from wevibe_shell.project.snapshot import Camera
from wevibe_shell.project.surroundings import read_surroundings
from wevibe_shell.redact import add_secrets, redact, redact_argv
from wevibe_shell.runners.keys import failure_key
from wevibe_shell.runners.model import WHOLE_COMMAND, Failure, Invocation
from wevibe_shell.runners.reading import read_output

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")
NOT_FOUND = 127
NOT_FOUND_TEXT = r"command not found|: not found$"
# How a shell or a launcher reports a child that Ctrl-C or a supervisor ended.
INTERRUPTED = (130, 143)


class Sighting:
    """`environment` is the command's, or None when a host only tells of the run. Then a pipe may hide its exit."""

    def __init__(
        self, project: Project, run: Run, environment: Mapping[str, str] | None, exit_seen: bool = True
    ) -> None:
        self.project = project
        self.run = run
        self.environment = environment
        folder = _tool_folder(project, run)
        add_secrets(secrets_around(project.root, folder, run.argv))
        self.invocation = Invocation(redact_argv(run.argv), run.exit_code if exit_seen else None, project.root, folder)
        self.report = read_output(run.output, self.invocation, run.truncated)
        self.interrupted = run.interrupted or self.report.interrupted or run.exit_code in INTERRUPTED

    @cached_property
    def failures(self) -> dict[str, Failure]:
        """Redacted, by key."""
        return {failure_key(self.project.fingerprint, failure): redacted(failure) for failure in self.report.failures}

    def why_blank(self) -> str | None:
        """Why the run is neither red nor green. A watch mode ends by Ctrl-C, and its last cycle still counts."""
        if not self.run.launched or self._not_found():
            return "the latest command was not found"
        if self.interrupted and not self.report.watch:
            return "the latest run was interrupted"
        return "the latest run had no tests" if self.report.ran_nothing and self.report.failures else None

    def _not_found(self) -> bool:
        """Where a pipe hid the exit status, the shell's own words tell."""
        failures = self.report.failures
        if any(failure.runner != WHOLE_COMMAND for failure in failures):
            return False
        if self.invocation.exit_code is None and any(re.search(NOT_FOUND_TEXT, it.message) for it in failures):
            return True
        return self.run.exit_code == NOT_FOUND

    def survey(self, table: EpisodeTable, number: int, session: str) -> tuple[Scene, dict[str, str]]:
        """The scene, and the copies of files that are new in it."""
        project, run = self.project, self.run
        previous = table.latest_red()
        earlier_runs = windows_since(table.db, project.root, previous.number) if previous else []
        camera = Camera(
            project.worktree, previous.snapshot if previous else None, (run.started, run.ended), earlier_runs
        )
        surroundings = read_surroundings(project.root, run.directory, run.argv, self.environment)
        return Scene(
            number, session, run.ended, self.invocation, camera.take(green=not self.failures), surroundings
        ), camera.copies


def _tool_folder(project: Project, run: Run) -> str:
    """Where the tool ran: a package manager starts a script in its package's folder, wherever it was typed."""
    folder = project.worktree.folder_of(run.directory)
    if os.path.basename(run.argv[0]) not in PACKAGE_MANAGERS or "exec" in run.argv:
        return folder
    above = (folder.rsplit("/", levels)[0] for levels in range(folder.count("/") + 1))
    return next((one for one in (*above, "") if os.path.exists(f"{project.root}/{one}/package.json")), folder)


def redacted(failure: Failure) -> Failure:
    texts: dict[str, Any] = {name: redact(text) for name, text in failure._asdict().items() if isinstance(text, str)}
    return failure._replace(**texts, files=tuple(map(redact, failure.files)))
