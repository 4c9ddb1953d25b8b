"""A small rotating log, for what wv must not print."""

import os
import time

from wevibe_shell.paths import state_folder, state_path
from wevibe_shell.redact import redact

MAX_BYTES = 512 * 1024


def log_path() -> str:
    return state_path("wv.log")


def log(message: str) -> None:
    """Never raises: the log is the last resort of every other fault."""
    try:
        state_folder()
        with open(os.open(log_path(), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S')} {redact(message)}\n".encode(errors="replace"))
            if file.tell() > MAX_BYTES:
                os.replace(log_path(), log_path() + ".1")
    except Exception:
        return
