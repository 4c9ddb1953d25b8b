"""The shim folder: the script that holds the rule, a link to it for each tool, and in .rc/ what rc files read."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress

from wevibe_shell.install.places import PACKAGE, shim_folder, shipped, wv_path
from wevibe_shell.install.shim_rule import shim_rule, signs_of_work
from wevibe_shell.paths import remove, state_folder, write_atomically
from wevibe_shell.process.launch import SHIM_SCRIPT
from wevibe_shell.settings import Settings

PYTHONS = ("python", "python3")
# These get an alias and no link. Other programs look them up on PATH: to note where they are (a virtualenv's maker,
# CMake, mise itself), or to run them whenever a file is saved.
UNLINKED = (*PYTHONS, "pip", "pip3", "make", "mise", "mypy", "pyright", "ruff", "golangci-lint", "biome", "oxlint")
# These get an alias only in a shell that finds them as it starts. The others may come with a virtualenv or nvm.
IF_THERE = (
    *("uv", "uvx", "poetry", "just", "mise", "make", "bun", "bunx"),
    *("tsc", "vitest", "jest", "golangci-lint", "biome", "oxlint"),
)
TOOLS = tuple(dict.fromkeys(("pytest", "npm", "pnpm", "yarn", "npx", "cargo", "go", "ptw", *IF_THERE, *UNLINKED)))
BASH = "/bin/bash"
# macOS takes these from its own shells, and so from the shim. An alias hands them over as arguments.
PURGED = (
    "DYLD_LIBRARY_PATH",
    "DYLD_FALLBACK_LIBRARY_PATH",
    "DYLD_FRAMEWORK_PATH",
    "DYLD_FALLBACK_FRAMEWORK_PATH",
    "DYLD_INSERT_LIBRARIES",
)


def shimmed_tools() -> tuple[str, ...]:
    table = Settings().own.table("shell")
    tools = table.strings("tools", TOOLS)
    if not all(re.fullmatch(r"\w[\w.+-]*", tool, re.ASCII) and tool != "wv" for tool in tools):
        raise table.refuse("tools", "a list of programs' bare names, other than wv")
    return tools


def ensure_shims() -> str:
    """The folder to put first on PATH, made or brought up to date if need be."""
    folder = shim_folder()
    for name, data in stale_scripts().items():
        state_folder("shims", ".rc")
        write_atomically(os.path.join(folder, name), data, 0o700 if name == SHIM_SCRIPT else 0o600)
    for name in _links() - set(_linkable_tools()):
        remove(os.path.join(folder, name))
    for name in unlinked_tools():
        with suppress(FileExistsError):
            os.symlink(SHIM_SCRIPT, os.path.join(folder, name))
    return folder


def remove_shims() -> None:
    if os.path.isdir(shim_folder()):
        shutil.rmtree(shim_folder())


def unlinked_tools() -> list[str]:
    """Only a tool that is installed gets a link, or `command -v yarn` would find a yarn that is not there."""
    linked = _links()
    return [tool for tool in _linkable_tools() if tool not in linked and shutil.which(tool)]


def stale_scripts() -> dict[str, bytes]:
    """The files that are missing or differ, each with what it should hold."""
    stale = {name: os.fsencode(text) for name, text in _scripts().items()}
    for name in list(stale):
        with suppress(FileNotFoundError), open(os.path.join(shim_folder(), name), "rb") as file:
            if file.read() == stale[name]:
                del stale[name]
    return stale


def fish_quote(text: str) -> str:
    return shlex.quote(text.replace("\\", "\\\\"))


def _linkable_tools() -> list[str]:
    return [tool for tool in shimmed_tools() if tool not in UNLINKED]


def _links() -> set[str]:
    names = os.listdir(shim_folder()) if os.path.isdir(shim_folder()) else []
    return {name for name in names if not name.startswith(".")}


def shim_script(wv: str, python: str, package: str) -> str:
    places = {"WV": shlex.quote(wv), "PYTHON": shlex.quote(python), "PACKAGE": shlex.quote(package)}
    return _filled("shim.sh", **places, **shim_rule())


def _scripts() -> dict[str, str]:
    # dash drops exported functions and variables with names such as a.b. With -p, bash reads no start-up file.
    shell = f"{BASH} -p" if os.access(BASH, os.X_OK) else "/bin/sh"
    # Not the real path of Python, which has a version in it that an upgrade by Homebrew deletes.
    shim = shim_script(wv_path(), sys.executable, PACKAGE)
    return {
        SHIM_SCRIPT: shim.replace("/bin/sh", shell, 1),
        ".rc/aliases.sh": _sh_aliases(),
        ".rc/aliases.fish": _filled(
            "aliases.fish",
            SHIMS=fish_quote(shim_folder()),
            TOOLS=" ".join(shimmed_tools()),
            IFTHERE=" ".join(IF_THERE),
            PURGED=" ".join(PURGED),
        ),
        **{f".rc/{name}": shipped("shims", name) for name in ("caller.sh", "is_job.sh")},
        **{f".rc/{name}": shipped("completions", name) for name in ("wv.bash", "_wv", "wv.fish")},
    }


def _sh_aliases() -> str:
    handed_over = " ".join(f'${{{name}+"{name}=${name}"}}' for name in PURGED)
    # bash takes PS1 from a script's environment, where a virtualenv's `activate` puts it.
    handed_over += ' ${_OLD_VIRTUAL_PS1+"PS1=${PS1-}"}'
    return _filled(
        "aliases.sh",
        SHIMS=shlex.quote(shim_folder()),
        TOOLS=" ".join(shimmed_tools()),
        PYTHONS=" ".join(PYTHONS),
        IFTHERE=" ".join(IF_THERE),
        SIGNS=shlex.quote(signs_of_work("python")),
        PURGED=shlex.quote(handed_over),
    )


def _filled(name: str, **values: str) -> str:
    return re.sub(r"@([A-Z]+)@", lambda found: values[found[1]], shipped("shims", name))
