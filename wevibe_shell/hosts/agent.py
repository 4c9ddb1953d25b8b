"""One agent session, as every host drives it. Most calls have nothing to do, so each imports only what it uses."""

import os
import time
from functools import cached_property

from wevibe_shell.errors import WvError
from wevibe_shell.project import session_files
from wevibe_shell.project.marker import has_marker
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.session import TERMINAL_PREFIX, Session, terminal_session_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wevibe_shell.gate.hold import Hold
    from wevibe_shell.project.project import Project
    from wevibe_shell.store.connection import Database

MAX_ID = 256


def open_agent(host: str, session: str, directory: str, parent: str | None = None, cap: int = 0) -> "Agent | None":
    """`directory` is where the session started. None means that wv is dormant there, and has touched nothing.

    `cap` is the largest block that the host passes on whole, if it has a limit.
    """
    for name in (host, session, parent or session):
        if not 0 < len(name) <= MAX_ID or not name.isprintable() or name.startswith(TERMINAL_PREFIX):
            raise WvError(f"a host or session is named by 1 to {MAX_ID} printable characters, not {TERMINAL_PREFIX}…")
    worktree = find_worktree(directory)
    if not has_marker(worktree):
        return None
    session_files.note_began(session)
    return Agent(Session(session, host), worktree.root, parent, cap)


class Step:
    """What the model may be given now: `block` whole, or its `notes` one by one."""

    def __init__(self, notes: list[str], block: str, waiting: int) -> None:
        self.notes = notes
        self.block = block
        self.waiting = waiting  # how many candidates are undecided


class Agent:
    """A subagent is an Agent of its own, with a session id of its own and a parent."""

    def __init__(self, session: Session, first_root: str, parent: str | None, cap: int = 0) -> None:
        self.session = session
        self.first_root = first_root
        self.parent = parent
        self.cap = cap

    @cached_property
    def store(self) -> "Database":
        """For a quick look, which writes nothing."""
        from wevibe_shell.store.connection import connect

        return connect()

    @cached_property
    def db(self) -> "Database":
        return self.join()

    def join(self) -> "Database":
        """Make the session known to the gate, as the first use of `db` does."""
        from wevibe_shell.store import sessions

        sessions.join(self.store, self.session.id, self.first_root, self.parent)
        if self.cap:
            sessions.set_host_limit(self.store, self.session.id, self.cap)
        return self.store

    @cached_property
    def root(self) -> str:
        """The one that the session, or its parent, first came with."""
        from wevibe_shell.store import sessions

        return str(sessions.get(self.db, self.session.id)["root"])

    @cached_property
    def project(self) -> "Project":
        from wevibe_shell.project.project import Project

        return Project(find_worktree(self.root))

    @cached_property
    def lineage(self) -> list[str]:
        """This session, then those that it inherits from. Its shell's runs may have gone to any of them."""
        from wevibe_shell.store import sessions

        parent = sessions.get(self.db, self.session.id)["parent"]
        return [self.session.id, *filter(None, [parent]), terminal_session_id(self.root)]

    @cached_property
    def hold(self) -> "Hold":
        """The wait for a reviewer and that for a dialog share one limit."""
        from wevibe_shell.gate.hold import Hold

        return Hold(self.db, self.root, self.lineage)

    def files(self) -> dict[str, object]:
        """A host may read `block` and skip the step while no `waiting` file exists and no `inherited` one changed."""
        from wevibe_shell.gate.block import block_path, waiting_path

        own, *inherited = map(block_path, self.lineage)
        waiting = list(map(waiting_path, self.lineage))
        return {"block": own, "inherited": inherited, "waiting": waiting, "facts": self._untold_path}

    @property
    def _untold_path(self) -> str:
        return session_files.untold_path(self.session.id)

    def report_run(
        self,
        command: str,
        output: str,
        exit_code: int | None,
        *,
        folder: str = "",
        started: float | None = None,
        edited: float | None = None,
        truncated: bool = False,
        interrupted: bool = False,
    ) -> bool:
        """Take in a shell command that has just ended. False if it is not observed, or wv saw it already.

        `folder` is where the shell began (default: the root). What is written after `started` counts as the
        run's own output, so a host that runs tools side by side gives the end of the latest other one as `edited`.
        """
        from wevibe_shell.shell.kinds import may_be_observed, only_looks

        ended = time.time()
        if only_looks(command):
            return False
        if not may_be_observed(command) and "not found" not in output:
            from wevibe_shell.store.runs import misses_a_program

            # Any program may be the corrected line of one that was not found.
            if not misses_a_program(self.db, self.root):
                return False
        from wevibe_shell.hosts.line_run import HostReport
        from wevibe_shell.hosts.reported import take_in
        from wevibe_shell.store import candidates

        folder = os.path.join(self.root, folder)
        report = HostReport(command, folder, output, exit_code, ended, started, edited, truncated, interrupted)
        candidates.claim(self.db, self.session.id)  # A host that reads the block's file may take no step.
        return take_in(self.db, self.project, self.session, self.lineage, report)

    def step(self, hold: bool = True) -> Step:
        """Call it before the model's turn. It holds for as long as a live reviewer has something to decide."""
        from wevibe_shell.store import candidates

        if not any(candidates.any_for(self.db, session) for session in self.lineage):
            return Step([], "", 0)
        from wevibe_shell.gate.block import note_of
        from wevibe_shell.gate.frame import frame
        from wevibe_shell.gate.sessions import inherit
        from wevibe_shell.settings import Settings
        from wevibe_shell.upkeep import prune

        budget = Settings().inject_char_budget
        prune(self.db)
        inherit(self.db, self.session.id, budget)  # First, so that no turn waits for what was accepted elsewhere.
        if hold and self.waiting():
            self.hold.for_reviewer()
            inherit(self.db, self.session.id, budget)
        accepted = candidates.accepted(self.db, self.session.id)
        block = frame(list(map(note_of, accepted)))
        return Step([row["text"] for row in accepted], block, self.waiting())

    def has_facts(self) -> bool:
        return os.path.exists(self._untold_path)

    def take_facts(self) -> str:
        """What wv has seen of the agent's latest failures, as a block. It is given once."""
        if not self.has_facts():
            return ""
        from wevibe_shell.paths import remove
        from wevibe_shell.rules.facts import block_of
        from wevibe_shell.store.facts import take_untold

        remove(self._untold_path)  # First, so that a fact which comes meanwhile leaves its sign.
        return block_of(take_untold(self.store, self.session.id))

    def waiting(self) -> int:
        from wevibe_shell.store import candidates

        return sum(candidates.count_pending(self.db, session) for session in self.lineage)

    def start_task(self, task: str) -> int:
        """Call it on the subagent, before its first step. Returns how many memories now await review for it."""
        from wevibe_shell.hosts.subagents import start_task

        return start_task(self.db, self.project, self.session, task)

    def finish_task(self, summary: str, agent: str = "", failed: bool = False) -> str | None:
        """`agent` is the kind of subagent, as the host names it. Returns the id of the memory, if one was kept."""
        from wevibe_shell.hosts.subagents import finish_task

        return finish_task(self.db, self.project, self.session, "" if failed else summary, agent)

    def findings_interval_ms(self) -> int:
        """How often to make a checkpoint when nothing else does; 0 if findings are off."""
        from wevibe_shell.findings import hooks

        return hooks.interval_ms()

    def checkpoint(self, deliver: "Callable[[str], object] | None" = None) -> None:
        """Review the change, if findings are on. `deliver` is always called, with "" or with a block for the model.

        The block is given once: it counts as delivered when `deliver` returns, so print and flush in there.
        """
        from wevibe_shell.findings import hooks
        from wevibe_shell.store import sessions

        hooks.checkpoint(self.root, self.session.id)
        if deliver:
            with hooks.Delivery(self.root, self.session.id) as text:
                if text:
                    sessions.add_notice(self.db, self.session.id, text)
                deliver(text)

    def stop(self) -> None:
        """The host quits, and may resume the session later."""
        from wevibe_shell.findings import hooks

        hooks.shutdown(self.root, self.session.id)

    def end(self) -> None:
        """The session is gone for good: its block and queue go too. Not for one that can be resumed."""
        from wevibe_shell.gate.sessions import end_session

        self.stop()
        end_session(self.db, self.session.id)
