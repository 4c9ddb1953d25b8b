"""Starts a process that outlives the caller, and takes turns with other such processes."""

import fcntl
import os
import subprocess

from wevibe_shell.paths import state_folder

# Python warns on stderr when it collects a Popen whose process still runs.
_running: list[subprocess.Popen[bytes]] = []


def try_lock(name: str) -> int | None:
    """A descriptor that holds the lock until its last copy is closed, or None if another holds it."""
    descriptor = os.open(os.path.join(state_folder("locks"), name), os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def detach(
    argv: list[str], folder: str, env: dict[str, str], output: int = subprocess.DEVNULL, keep: tuple[int, ...] = ()
) -> None:
    """It gets no terminal and, but for `output` and `keep`, none of the caller's descriptors."""
    child = subprocess.Popen(
        argv,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        pass_fds=keep,
        start_new_session=True,
    )
    _running[:] = [it for it in (*_running, child) if it.poll() is None]
