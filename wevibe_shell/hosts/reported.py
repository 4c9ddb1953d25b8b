"""Takes a host's account of a shell command into the loop, unless the wrapper saw it already."""

import glob
import os

from wevibe_shell.hosts.line_run import START_UP_SECONDS, HostReport, green_preparations, missing_programs, run_of
from wevibe_shell.hosts.shell_line import Build, find_build
from wevibe_shell.project.project import Project
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.session import Session
from wevibe_shell.runners.hints import may_be_red
from wevibe_shell.runners.model import Invocation
from wevibe_shell.shell import table
from wevibe_shell.shell.kinds import programs_of
from wevibe_shell.shell.words import split_line
from wevibe_shell.store import runs
from wevibe_shell.store.connection import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wevibe_shell.loop.survey import Survey

# How far back a wrapped run may lie, when the host does not know when the command started.
LONGEST_RUN_SECONDS = 3600
_RUN_SCRIPTS = table.names_in(table.TASK_RUNNERS) | {"npm", "pnpm", "yarn", "bun", "mise", "hatch", "pixi"}


def take_in(db: Database, project: Project, session: Session, lineage: list[str], report: HostReport) -> bool:
    build = find_build(report.command, report.folder, missing_programs(report.output), _glob)
    if build is None:
        build = _correction(db, project, report)
    if build is None or not _is_inside(project, build.folder):
        return False
    build = build._replace(folder=os.path.realpath(build.folder))
    since = report.started - START_UP_SECONDS if report.started else report.ended - LONGEST_RUN_SECONDS
    wrapped = runs.claim_wrapped(db, lineage, since, _programs_to_claim(build))
    if runs.any_is_red(db, wrapped):
        from wevibe_shell.loop.telling import note_facts

        # Only here are both known: all the failures, and what the agent saw of them.
        note_facts(db, project.worktree, session.id, wrapped, report.output, build.piped)
        return False
    if all(runs.ran(wrapped, command[0]) for command in build.commands):
        return False
    if _is_plainly_green(build, report) and not runs.has_open_episode(db, project.root):
        if not wrapped:
            runs.begin_run(db, project.root, session.id, report.ended)
        worktree = project.worktree
        command = runs.command_id(worktree.main_root, worktree.folder_of(build.folder), build.argv)
        runs.note_green(command, report.ended, "", False)  # To ask git now would hold up the agent.
        return not wrapped
    return _observe(db, project, session, build, report, only_if_news=bool(wrapped))


def _correction(db: Database, project: Project, report: HostReport) -> Build | None:
    """A command that is no check, if it does the job of one that was not found: `python3 app.py`."""
    if report.exit_code != 0 or not runs.misses_a_program(db, project.root):
        return None
    from wevibe_shell.loop.parsed_run import ParsedRun
    from wevibe_shell.loop.survey import Survey

    words = [word for command in split_line(report.command) for word in command.argv]
    build = find_build(report.command, report.folder, words, _glob)
    if build is None or not _is_inside(project, build.folder):
        return None
    seen = run_of(build._replace(folder=os.path.realpath(build.folder)), report)
    if seen is None:
        return None
    survey = Survey(db, ParsedRun(project, seen.run, None, seen.exit_seen, build.typed), runs.next_number(db))
    return build if survey.absences and not survey.failures else None


def _is_plainly_green(build: Build, report: HostReport) -> bool:
    return build.zero_counts and report.exit_code == 0 and not may_be_red(report.output.encode(errors="replace"))


def _observe(
    db: Database, project: Project, session: Session, build: Build, report: HostReport, only_if_news: bool
) -> bool:
    from wevibe_shell.loop.observe import observe
    from wevibe_shell.loop.parsed_run import ParsedRun
    from wevibe_shell.loop.survey import Survey

    seen = run_of(build, report)
    if seen is None:
        return False
    parsed = ParsedRun(project, seen.run, None, seen.exit_seen, build.typed)
    if only_if_news or build.preparations:
        survey = Survey(db, parsed, runs.next_number(db))
        if only_if_news and survey.shows_nothing:
            return False
        if survey.episodes:
            _journal_preparations(session, build, survey)
    observe(db, session, parsed, runs.begin_run(db, project.root, session.id, seen.run.started))
    return True


def _journal_preparations(session: Session, build: Build, survey: "Survey") -> None:
    """In `pip install x && pytest`, the install is a green command between the last red and this run."""
    from wevibe_shell.project.secrets import secrets_around
    from wevibe_shell.redact import add_secrets, redact_argv

    db, parsed, project = survey.db, survey.parsed, survey.parsed.project
    for command in green_preparations(build, parsed.report.green, survey.failures.values(), bool(survey.absences)):
        if _is_inside(project, command.folder):
            folder = project.worktree.folder_of(os.path.realpath(command.folder))
            add_secrets(secrets_around(project.root, folder, command.argv))
            number = runs.begin_run(db, project.root, session.id, parsed.run.started, counted=False)
            invocation = Invocation(redact_argv(command.argv), 0, project.root, folder)
            survey.journal.add_command(number, invocation)


def _glob(pattern: str, folder: str) -> list[str]:
    return sorted(glob.glob(pattern, root_dir=folder))


def _is_inside(project: Project, folder: str) -> bool:
    there = find_worktree(folder)
    within = there.root == project.root if there.git_dir else (there.root + "/").startswith(project.root + "/")
    return within and os.path.isdir(folder)


def _programs_to_claim(build: Build) -> frozenset[str] | None:
    """A script can reach any tool's shim. Otherwise the wrapped program is one that the line names."""
    if any(_RUN_SCRIPTS.intersection(programs_of(command)) for command in build.commands):
        return None
    commands = [*build.commands, *(command.argv for command in build.preparations)]
    return frozenset(word for command in commands for word in command)
