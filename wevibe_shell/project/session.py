"""Which session a process belongs to, and whether a person is there."""

import os

# WV_SESSION_ID is for hosts that wv does not know.
SESSION_VARIABLES = {
    "WV_SESSION_ID": "agent",
    "OPENCODE_SESSION_ID": "opencode",
    "CLAUDE_CODE_SESSION_ID": "claude",
    "CODEX_SESSION_ID": "codex",
    "CODEX_THREAD_ID": "codex",
}
AGENT_MARKERS = {
    **SESSION_VARIABLES,
    "OPENCODE": "opencode",
    "OPENCODE_PID": "opencode",
    "OPENCODE_TERMINAL": "opencode",
    "CLAUDECODE": "claude",
    "CLAUDE_CODE_SESSION_ATTENDED": "claude",
    "CODEX_CI": "codex",
    "GEMINI_CLI": "gemini",
    "CURSOR_AGENT": "cursor",
    "AI_AGENT": "agent",
    "AGENT": "agent",
}
# Set for a shell whose host tells the person what waits, so that a wrapped command need not tell the model.
HOST_TELLS = "WV_HOST_TELLS"
# A path can be no host's session id, so the two kinds never collide.
TERMINAL_PREFIX = "terminal:"
# git sets the first two for its hooks.
BUSY_TERMINAL_MARKERS = ("GIT_PREFIX", "GIT_INDEX_FILE", "MAKELEVEL")


class Session:
    """One agent conversation, or a worktree's terminal session. `agent` names the host, if there is one."""

    def __init__(self, id: str, agent: str | None = None) -> None:
        self.id = id
        self.agent = agent


def terminal_session_id(root: str) -> str:
    return TERMINAL_PREFIX + root


def current_session(root: str) -> Session:
    session_id = next((os.environ[name] for name in SESSION_VARIABLES if os.environ.get(name)), None)
    return Session(session_id or terminal_session_id(root), current_agent())


def current_agent() -> str | None:
    return next((agent for name, agent in AGENT_MARKERS.items() if name in os.environ), None)


def why_no_person(excused: tuple[str, ...] = ()) -> str | None:
    if marker := next((name for name in (*AGENT_MARKERS, "CI") if name in os.environ and name not in excused), None):
        return f"{marker} is set"
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return None if _in_foreground_of(terminal.fileno()) else "this runs in the background"
    except OSError:
        return "there is no terminal"


def person_present() -> bool:
    return why_no_person() is None


def person_on(*descriptors: int) -> bool:
    """Whether a person is present and each descriptor is their terminal."""
    return person_present() and all(map(_in_foreground_of, descriptors))


def can_ask_inline() -> bool:
    return person_on(0, 1, 2) and not any(name in os.environ for name in BUSY_TERMINAL_MARKERS)


def _in_foreground_of(descriptor: int) -> bool:
    try:
        return os.tcgetpgrp(descriptor) == os.getpgrp()
    except OSError:
        return False
