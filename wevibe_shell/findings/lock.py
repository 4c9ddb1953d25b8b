"""One holder at a time in a worktree. The lock goes when its holder does, however that ends."""

import fcntl
import os
import time
from typing import BinaryIO

from wevibe_shell.paths import state_folder
from wevibe_shell.text import digest

POLL_SECONDS = 0.05


def lock_path(root: str, job: str) -> str:
    return os.path.join(state_folder("findings"), f"{digest(root)[:16]}.{job}")


def take_lock(root: str, job: str, patience: float = 0) -> BinaryIO | None:
    """The locked file, emptied; closing it lets go. None if it is still another's after `patience` seconds."""
    file = os.fdopen(os.open(lock_path(root, job), os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                file.close()
                return None
            time.sleep(POLL_SECONDS)
        else:
            file.truncate()
            return file
