"""wv's own git calls. They only read, and never see the caller's repository variables."""

import os
import subprocess

TIMEOUT_SECONDS = 30
KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def git(root: str, *args: str, stdin: bytes = b"") -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in KEPT_VARIABLES}
    env.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1", GIT_TERMINAL_PROMPT="0", LC_ALL="C")
    command = ["git", "-C", root, "-c", "core.fsmonitor=false", *args]
    try:
        done = subprocess.run(command, env=env, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def git_text(root: str, *args: str) -> str:
    return (git(root, *args) or b"").decode(errors="replace")
