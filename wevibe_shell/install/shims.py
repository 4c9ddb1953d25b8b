"""The folder of PATH shims: one link for each tool, all to the script that holds the rule."""

import os
import re
import shlex
import shutil

from wevibe_shell.install.places import shim_folder, shipped, wv_path
from wevibe_shell.paths import remove, state_folder, write_atomically
from wevibe_shell.settings import Settings

TOOLS = ("pytest", "npm", "pnpm", "yarn", "npx", "cargo", "go")
SCRIPT = ".wv-shim"


def shimmed_tools() -> tuple[str, ...]:
    table = Settings().own.table("shell")
    tools = table.strings("tools", TOOLS)
    if not all(re.fullmatch(r"[A-Za-z0-9_][\w.+-]*", tool, re.ASCII) and tool != "wv" for tool in tools):
        raise table.refuse("tools", "a list of programs' bare names, other than wv")
    return tools


def shims_are_current() -> bool:
    folder = shim_folder()
    try:
        with open(os.path.join(folder, SCRIPT), "rb") as file:
            return file.read() == _script() and set(os.listdir(folder)) == {SCRIPT, *shimmed_tools()}
    except FileNotFoundError:
        return False


def ensure_shims() -> str:
    """The folder to put first on PATH, made or brought up to date if need be."""
    if not shims_are_current():
        tools = set(shimmed_tools())
        folder = state_folder("shims")
        write_atomically(os.path.join(folder, SCRIPT), _script(), 0o700)
        present = {name for name in os.listdir(folder) if not name.startswith(SCRIPT)}
        for name in present - tools:
            remove(os.path.join(folder, name))
        for name in tools - present:
            try:  # noqa: SIM105 (contextlib is too slow to import here)
                os.symlink(SCRIPT, os.path.join(folder, name))
            except FileExistsError:
                pass
    return shim_folder()


def remove_shims() -> None:
    if os.path.isdir(shim_folder()):
        shutil.rmtree(shim_folder())


def _script() -> bytes:
    return os.fsencode(shipped("shims", "shim.sh").replace("@WV@", shlex.quote(wv_path())))
