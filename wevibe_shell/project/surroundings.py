"""What can fix a run without an edit: installed packages and environment variables."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from wevibe_shell.project.files import list_folder
from wevibe_shell.redact import redact

MAX_NODE_PACKAGES = 300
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
    folders = list(dict.fromkeys([directory, root]))
    packages = dict([*_python_packages(folders, program, environment or {}), *_node_packages(folders)])
    if environment is None:
        return Surroundings(packages, None)
    names = [name for name in environment if not re.fullmatch(NOISE, name)]
    return Surroundings(packages, {redact(name): zlib.crc32(os.fsencode(environment[name])) >> 16 for name in names})


def _python_packages(folders: list[str], program: str, environment: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    prefixes = [
        _prefix_of(program, folders[0], environment),
        environment.get("VIRTUAL_ENV", ""),
        environment.get("CONDA_PREFIX", ""),
        os.path.expanduser("~/.local"),
        *(os.path.join(folder, name) for folder in folders for name in (".venv", "venv")),
    ]
    sites = [
        f"{prefix}/lib/{python}/{kind}-packages"
        for prefix in filter(None, dict.fromkeys(prefixes))
        for python in list_folder(f"{prefix}/lib")
        if python.startswith("python")
        for kind in ("site", "dist")
    ]
    # Last comes what Python looks at first, so that its version stands.
    for site in reversed([*filter(None, environment.get("PYTHONPATH", "").split(":")), *sites]):
        for entry in list_folder(os.path.join(folders[0], site)):
            if entry.endswith((".dist-info", ".egg-info")) and "-" in (stem := entry.rpartition(".")[0]):
                name, version = stem.split("-")[:2]
                yield name.lower().replace("_", "-"), version


def _prefix_of(program: str, directory: str, environment: Mapping[str, str]) -> str:
    """The installation that a program comes from: the folder above its bin/."""
    folders = [directory] if "/" in program else environment.get("PATH", "").split(":")
    paths = (os.path.join(folder, program) for folder in folders)
    found = next((path for path in paths if os.path.isfile(path) and "/shims/" not in path), "")
    return os.path.dirname(os.path.dirname(found))


def _node_packages(folders: list[str]) -> Iterator[tuple[str, str]]:
    for folder in reversed(folders):
        modules = os.path.join(folder, "node_modules")
        names = []
        for name in list_folder(modules):
            names += [f"{name}/{inner}" for inner in list_folder(f"{modules}/{name}")] if name[0] == "@" else [name]
        if names:
            # Reading every version would be slow, so those of indirect packages go unseen.
            declared = _package_json(folder)
            direct = str([declared.get("dependencies"), declared.get("devDependencies")])
            for name in names:
                if not name.startswith("."):
                    wanted = len(names) <= MAX_NODE_PACKAGES or f"'{name}'" in direct
                    yield name, str(_package_json(f"{modules}/{name}").get("version", "")) if wanted else ""


def _package_json(folder: str) -> dict[str, object]:
    try:
        with open(os.path.join(folder, "package.json"), "rb") as file:
            document = json.loads(file.read(1 << 20))
    except (OSError, ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}
