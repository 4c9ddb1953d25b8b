"""Asks git where it stands while the command runs. A command that ends first does not wait for the answer.

Every wrapped command loads this. So it is here that all of wv's git calls get their line and their variables.
"""

import _thread
import os

from wevibe_shell.process.system import Quietly, signal

STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
ONE_THREAD = ("-c", "core.preloadIndex=false", "-c", "index.threads=1")  # The other cores are the command's.
MAX_BYTES = 1 << 16  # A tree with more to list is not clean.
DYING_SECONDS = 0.01
UNKNOWN = ("", False)
# Containers and CI set `safe.directory` through these.
SETTINGS_PREFIX = "GIT_CONFIG_"


def git_line(root: str, *args: str) -> list[str]:
    return ["git", "-C", root, "-c", "core.fsmonitor=false", *args]


def git_environment() -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if _is_kept(name)}
    env.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1", GIT_TERMINAL_PROMPT="0", LC_ALL="C")
    return env


def _is_kept(variable: str) -> bool:
    if variable.startswith("GIT_"):
        return variable.startswith(SETTINGS_PREFIX)
    return bool(variable)  # Python inherits a nameless variable, but refuses to pass it on.


class Peek:
    def __init__(self) -> None:
        self.status = ""  # what git printed, or its start; empty until git is done
        self._answer = UNKNOWN
        self._pid = 0
        self._reading = _thread.allocate_lock()

    def start(self, root: str) -> None:
        with Quietly(OSError, RuntimeError):  # No git, or no room for it.
            pipe = self._spawn(root)
            self._reading.acquire()
            _thread.start_new_thread(self._read, (pipe,))

    def finish(self) -> tuple[str, bool]:
        """The commit, if git has named one by now, and whether the tree was clean."""
        if pid := self._pid:
            with Quietly(OSError):
                os.killpg(pid, signal.SIGKILL)
        if self._reading.acquire(timeout=DYING_SECONDS):  # so as to leave no zombie
            self._reading.release()
        return self._answer

    def _spawn(self, root: str) -> int:
        """In a process group of its own, so that no signal for the command meets it."""
        reader, writer = os.pipe()
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writer, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        line = git_line(root, *ONE_THREAD, *STATUS, "-uall")
        try:
            self._pid = os.posix_spawnp("git", line, git_environment(), file_actions=streams, setpgroup=0)
        finally:
            os.close(writer)
        return reader

    def _read(self, pipe: int) -> None:
        with Quietly(OSError):
            with open(pipe, "rb") as file:
                output = file.read(MAX_BYTES)
            pid, self._pid = self._pid, 0
            _, status = os.waitpid(pid, 0)
            self.status = os.fsdecode(output)
            self._answer = commit_in(self.status, is_whole=status == 0 and len(output) < MAX_BYTES)
        self._reading.release()


def commit_in(status: str, is_whole: bool) -> tuple[str, bool]:
    """Clean is as for a snapshot: no tracked file differs, and no source file is untracked."""
    commit, clean = "", is_whole
    for record in status.split("\0")[:-1]:
        if record.startswith("# branch.oid ") and "(initial)" not in record:
            commit = record.rpartition(" ")[2]
        elif record.startswith("? "):
            clean = clean and not _is_code(record[2:])
        elif not record.startswith("#"):
            clean = False
    return (commit, clean) if commit else UNKNOWN


def _is_code(path: str) -> bool:
    if path.startswith(".wevibe/"):  # often the only untracked file, which spares the import
        return False
    from wevibe_shell.file_kinds import is_generated, is_source

    return is_source(path) and not is_generated(path)
