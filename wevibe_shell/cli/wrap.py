"""`wv CMD`: run it, and observe it. Nothing here may change how it behaves, and every import costs each run."""

import _thread
import gc
import os
import time

from wevibe_shell.process.run import FinishedCommand
from wevibe_shell.process.spare_time import SpareTime
from wevibe_shell.process.tap import Tap
from wevibe_shell.process.wrap import exit_like, run_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from subprocess import Popen
    from typing import NoReturn

    from wevibe_shell.project.peek import Peek

# How long the start of a run waits for the store. Past that, a green run goes uncounted.
BRIEF_PATIENCE_SECONDS = 1.0
# A run that hides its exit code still ends in a summary of its failures.
SUMMARY_BYTES = 1 << 20
# With no episode open a run is likely green. Loading beside it can delay its end a little, so a short one is spared.
SHORT_RUN_SECONDS = 0.5
# After a run with more, nobody waits for SQLite to move its log into the store.
MANY_FAILURES = 500


def wrap(argv: list[str], whole_terminal: bool) -> "NoReturn":
    gc.disable()  # Relaying makes no cycles, and the search for them is slow among the lines of a long log.
    observer = Observer(argv)
    if whole_terminal:
        from wevibe_shell.process.full_pty import run_in_pty

        run = run_in_pty(argv, observer.prepare, observer.tap)
    else:
        run = run_command(argv, observer.prepare, observer.tap)
    try:
        observer.finish(run)
    finally:
        exit_like(run)


class Observer:
    def __init__(self, argv: list[str]) -> None:
        self.argv = argv
        self.program = argv[0]
        self.tap = Tap(argv, self._follow_cycles)
        self.spare_time = SpareTime()
        self.preparing = _thread.allocate_lock()
        self.preparing.acquire()
        self.started = time.time()
        self.fault: Exception | None = None
        self.running = ""
        self.ready = False  # stays so in a nested run, after a fault, and when a signal cuts `prepare` short
        self.number: int | None = None
        self.peek: Peek | None = None
        self.episodes_open = False
        self.last_runner = ""
        self.events_due = False
        self.questions_left = False

    def prepare(self) -> None:
        """Runs beside the command, so that a green run has nothing left to do at its end."""
        try:
            self._prepare()
        except Exception as error:
            self.fault = error
        finally:
            self.preparing.release()

    def finish(self, run: FinishedCommand) -> None:
        self.spare_time.end()
        try:
            peeked = self.peek.finish() if self.peek else ("", False)
            followed = self.tap.finish()
            if self.ready and not followed and self._worth_reading(run):
                self._observe(run, peeked)
            else:
                if self.ready and not followed and run.directory and not run.interrupted:
                    self._note_green(run, peeked)
                if self.events_due:
                    from wevibe_shell.sources.start_sender import start_sender

                    start_sender()
            if self.questions_left and _has_person():
                from wevibe_shell.cli.messages import tell_of_waiting
                from wevibe_shell.store.connection import connect

                tell_of_waiting(connect(), run)
        except Exception as error:
            self.fault = error
        if self.fault and run.launched and run.directory and not _is_sandboxed(self.fault):
            from wevibe_shell.cli.messages import say
            from wevibe_shell.error_messages import explain

            say(run, explain(self.fault))
        if self.running:
            from wevibe_shell.process.nesting import release

            release(self.running)

    def _prepare(self) -> None:
        from wevibe_shell.paths import state_folder
        from wevibe_shell.process.nesting import claim

        # First of all, as the command may start another wv at any moment.
        self.running = state_folder("running")
        if not claim(self.running):
            return

        from wevibe_shell.project.peek import Peek
        from wevibe_shell.project.root import find_worktree

        self.worktree = find_worktree()
        if self.worktree.git_dir:  # Early, so that git is done before a short command is.
            self.peek = Peek()
            self.peek.start(self.worktree.root)

        from wevibe_shell.project.marker import Marker
        from wevibe_shell.project.session import current_session
        from wevibe_shell.runners.hints import may_be_red
        from wevibe_shell.settings import Settings
        from wevibe_shell.sources.start_sender import any_due
        from wevibe_shell.store.connection import connect, is_busy
        from wevibe_shell.store.runs import begin_run, has_open_episode, has_unannounced, last_red_runner

        self.may_be_red = may_be_red
        self.settings = Settings()
        marker = Marker(self.worktree)
        if marker.mistake:
            from wevibe_shell.cli.common import Context

            _ = Context().project  # This makes the project's memories private, and raises the mistake.
        self.session = current_session(self.worktree.root)
        if not self.session.agent:
            self.program = ""  # No host will report this run.
        try:
            db = connect(BRIEF_PATIENCE_SECONDS)
            self.episodes_open = has_open_episode(db, self.worktree.root)
            self.last_runner = last_red_runner(db, self.worktree.root)
            if marker.private:
                from wevibe_shell.store.projects import apply_private_marker

                apply_private_marker(db, self.worktree)
            self.events_due = any_due(db)
            self.questions_left = not self.session.agent and has_unannounced(db)
            self.number = begin_run(db, self.worktree.root, self.session.id, self.started, self.program)
            db.close()
        except Exception as error:
            if not is_busy(error):
                raise
        self.ready = True
        self.spare_time.start(self._warm_up, delay=0 if self.episodes_open else SHORT_RUN_SECONDS)

    def _warm_up(self) -> "Iterator[object]":
        from wevibe_shell.cli.warm_up import warm_up

        return warm_up(self.argv, self.worktree, self.last_runner, self.peek)

    def _follow_cycles(self, pipe: int) -> "Popen[bytes] | None":
        """The command looks like a watcher."""
        from wevibe_shell.process.detach import detach_module

        with self.preparing:
            if not self.ready:
                return None
        arguments = (str(pipe), str(self.number or 0), str(self.started), *self.argv)
        return detach_module("wevibe_shell.loop.watching", *arguments, folder=".", keep=(pipe,))

    def _worth_reading(self, run: FinishedCommand) -> bool:
        suspect = run.exit_code != 0 or self.episodes_open or self.may_be_red(run.output[-SUMMARY_BYTES:])
        return suspect and bool(run.directory)

    def _note_green(self, run: FinishedCommand, peeked: tuple[str, bool]) -> None:
        from wevibe_shell.store.runs import command_id, note_green

        command = command_id(self.worktree.main_root, self.worktree.folder_of(run.directory), run.argv)
        note_green(command, run.ended, *peeked)

    def _observe(self, run: FinishedCommand, peeked: tuple[str, bool]) -> None:
        self.spare_time.wait()  # Its steps use the known secrets, to which this run adds.

        from wevibe_shell.cli.messages import tell
        from wevibe_shell.loop.observe import observe
        from wevibe_shell.loop.parsed_run import ParsedRun
        from wevibe_shell.project.project import Project
        from wevibe_shell.sources.health import take_warning
        from wevibe_shell.store.connection import connect, put_off_checkpoints
        from wevibe_shell.store.runs import begin_run

        self.db = db = connect()  # Kept, as dropping it would close it.
        number = self.number or begin_run(db, self.worktree.root, self.session.id, self.started, self.program)
        self.parsed = ParsedRun(Project(self.worktree), run, os.environ)  # Kept, as a long log is slow to free.
        is_large = len(self.parsed.report.failures) > MANY_FAILURES
        if is_large:
            put_off_checkpoints(db)
        observation = observe(db, self.session, self.parsed, number, peeked)
        warning = take_warning(db, self.session.id) if run.exit_code else ""
        tell(db, self.settings, run, observation, warning)
        if not is_large:
            db.close()


def _has_person() -> bool:
    from wevibe_shell.project.session import person_on

    return person_on(2)


def _is_sandboxed(fault: Exception) -> bool:
    """An agent's sandbox forbids writes to wv's state. That is no fault: the host's hook reports the run."""
    import errno

    from wevibe_shell.project.session import current_agent

    return isinstance(fault, OSError) and fault.errno in (errno.EROFS, errno.EPERM) and current_agent() is not None
