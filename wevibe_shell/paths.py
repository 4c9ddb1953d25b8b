"""Where wv keeps its state, and how it writes there."""

import os

from wevibe_shell.errors import WvError


def wevibe_home() -> str:
    """The folder shared with WeVibe's own tools."""
    home = os.environ.get("WEVIBE_HOME") or os.path.expanduser("~/.wevibe")
    if home.startswith("~"):
        raise WvError(f"cannot find {home}; set WEVIBE_HOME to a full path")
    return os.path.abspath(home)


def state_path(*parts: str) -> str:
    return os.path.join(wevibe_home(), "shell", *parts)


def state_folder(*parts: str) -> str:
    """A private folder of wv's state, made if it is missing."""
    folder = state_path(*parts)
    if not os.path.isdir(folder):
        # One level at a time, as makedirs gives its mode to the last one only.
        for level in (wevibe_home(), *(state_path(*parts[:depth]) for depth in range(len(parts) + 1))):
            os.makedirs(level, 0o700, exist_ok=True)
    return folder


def write_atomically(path: str, data: bytes, mode: int = 0o600) -> None:
    """A reader sees the old bytes or the new ones, whenever the writer dies."""
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        remove(temporary)


def remove(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is too slow to import here)
        os.unlink(path)
    except FileNotFoundError:
        pass
