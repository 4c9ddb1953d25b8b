"""What can fix a run without an edit: packages, interpreters and environment variables."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence

from wevibe_shell.project.files import read_text
from wevibe_shell.project.interpreters import node_version, python_version
from wevibe_shell.project.packages import installed_packages, python_prefixes
from wevibe_shell.redact import redact
from wevibe_shell.rules.lines import main_command, split_variables
from wevibe_shell.rules.model import Environment

# Set by terminals, shells, hosts and git; they differ between two runs and fix nothing.
NOISE = (
    r"_.*|(OLD)?PWD|SHLVL|PS\d|PROMPT.*|COLUMNS|LINES|L[SC]_?COLORS|(FORCE|NO|CLI|PY)_?COLOR.*|COLORTERM|COLORFGBG"
    r"|I?TERM.*|TMUX.*|STY|WINDOW.*|(SSH|XDG|XPC|DBUS|GNOME|KITTY|WEZTERM|VSCODE|GPG|ATUIN|STARSHIP|DIRENV|WV)_.*"
    r"|GIT_.*|MAKE.*|MFLAGS|npm_(?!config_).*|INIT_CWD|.*SESSION.*|.*_PID|(OPENCODE|CLAUDE|CODEX|GEMINI_CLI|CURSOR).*|(AI_)?AGENT"
    r"|PYTEST_(CURRENT_TEST|VERSION)|VIRTUAL_ENV_PROMPT|RUST_BACKTRACE|PYTHONUNBUFFERED|PRE_COMMIT.*"
)
DOTENV_FILES = (".env", ".env.local", ".env.test")
DOTENV_LINE = r"(?m)^(?:export )?([A-Za-z_]\w{0,60}) ?= ?([^=\r\n].*?)\r?$"


def read_environment(
    root: str, directory: str, argv: Sequence[str], inherited: Mapping[str, str] | None
) -> Environment:
    """`inherited` is None where a host only tells of the run."""
    settings, words = split_variables(main_command(tuple(argv)))
    program = words[0] if words else argv[0]
    variables = {**(inherited or {}), **settings}
    folders = list(dict.fromkeys([directory, root]))
    prefixes = python_prefixes(folders, program, variables)
    versions = {"Python": python_version(prefixes, program), "Node": node_version(variables)}
    return Environment(
        packages=installed_packages(folders, prefixes, variables),
        variables=None if inherited is None else _checksums(inherited),
        interpreters={name: version for name, version in versions.items() if version},
        dotenv=_checksums(_dotenv(folders)),
    )


def _checksums(variables: Mapping[str, str]) -> dict[str, int]:
    names = [name for name in variables if not re.fullmatch(NOISE, name)]
    if "npm_execpath" in variables:  # A package manager exports all of its settings to a script.
        names = [name for name in names if not name.startswith("npm_config_")]
    return {redact(name): zlib.crc32(os.fsencode(variables[name])) >> 16 for name in names}


def _dotenv(folders: list[str]) -> dict[str, str]:
    """git mostly ignores these files, so a change to them would go unseen."""
    variables: dict[str, str] = {}
    for folder in reversed(folders):
        for name in DOTENV_FILES:
            variables.update(re.findall(DOTENV_LINE, read_text(folder, name) or ""))
    return variables
