"""What can fix a run without an edit: installed packages and environment variables."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from wevibe_shell.project.packages import installed_packages
from wevibe_shell.redact import redact

# Set by terminals, shells, hosts and git; they differ between two runs and fix nothing.
NOISE = (
    r"_.*|(OLD)?PWD|SHLVL|PS\d|PROMPT.*|COLUMNS|LINES|L[SC]_?COLORS|(FORCE|NO|CLI|PY)_?COLOR.*|COLORTERM|COLORFGBG"
    r"|I?TERM.*|TMUX.*|STY|WINDOW.*|(SSH|XDG|XPC|DBUS|GNOME|KITTY|WEZTERM|VSCODE|GPG|ATUIN|STARSHIP|DIRENV|WV)_.*"
    r"|GIT_.*|MAKE.*|MFLAGS|npm_.*|INIT_CWD|.*SESSION.*|.*_PID|(OPENCODE|CLAUDE|CODEX|GEMINI_CLI|CURSOR).*|(AI_)?AGENT"
    r"|PYTEST_(CURRENT_TEST|VERSION)|VIRTUAL_ENV_PROMPT|RUST_BACKTRACE|PYTHONUNBUFFERED|PRE_COMMIT.*"
)


class Surroundings(NamedTuple):
    packages: dict[str, str]  # name: version
    variables: dict[str, int] | None  # name: a checksum too short to give the value away; None if not known


def read_surroundings(
    root: str, directory: str, argv: Sequence[str], environment: Mapping[str, str] | None
) -> Surroundings:
    settings = list(takewhile(lambda word: "=" in word, argv[1:])) if argv[0] == "env" else []
    program = argv[len(settings) + 1] if 0 < len(settings) < len(argv) - 1 else argv[0]
    if environment is not None:
        environment = {**environment, **dict(word.split("=", 1) for word in settings)}
    packages = installed_packages(list(dict.fromkeys([directory, root])), program, environment or {})
    if environment is None:
        return Surroundings(packages, None)
    names = [name for name in environment if not re.fullmatch(NOISE, name)]
    return Surroundings(packages, {redact(name): zlib.crc32(os.fsencode(environment[name])) >> 16 for name in names})
