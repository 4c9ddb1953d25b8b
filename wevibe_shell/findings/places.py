"""Where a worktree's ledger and dispositions are."""

import os
from typing import NamedTuple

from wevibe_shell.errors import WvError
from wevibe_shell.paths import state_folder, state_path
from wevibe_shell.project.git import git
from wevibe_shell.text import digest

FOLDER = ".jev-gate"
DISPOSITIONS = "dispositions.jsonl"
IGNORE_FILE = ".gitignore"


class Places(NamedTuple):
    ledger: str
    dispositions: str
    shipped: bool  # .jev-gate/ is not the user's own, so wv's state holds its files instead


def find_places(root: str, ledger_setting: str) -> Places:
    folder = os.path.join(root, FOLDER)
    ledger = checked_ledger(root, ledger_setting)
    inside = ledger.startswith(folder + "/")
    paths = [os.path.join(folder, DISPOSITIONS), os.path.join(folder, IGNORE_FILE), *[ledger] * inside]
    # Outside git, where this prints None, nothing tells the user's files from those that came with the folder.
    tracked = git(root, "ls-files", "--", f":(icase){FOLDER}")
    shipped = tracked != b"" or any(os.path.realpath(path) != path for path in paths)
    if shipped:
        folder = state_folder("findings", digest(root)[:16])
        ledger = os.path.join(folder, "ledger.jsonl") if inside else ledger
    return Places(ledger, os.path.join(folder, DISPOSITIONS), shipped)


def checked_ledger(root: str, setting: str) -> str:
    path = os.path.normpath(os.path.join(root, setting))
    in_root, in_folder = os.path.join(root, ""), os.path.join(root, FOLDER, "")
    if not path.startswith(in_root):
        path = os.path.realpath(path)
    reserved = path.lower().endswith((f"/{FOLDER}/{DISPOSITIONS}", f"/{FOLDER}/{IGNORE_FILE}"))
    if reserved or (f"{path}/".startswith(in_root) and not path.startswith(in_folder)):
        raise WvError(
            f"{state_path('config.toml')}: findings.ledger must be a file under {FOLDER}/ or outside the project, "
            f"and not {DISPOSITIONS}"
        )
    return path


def make_folder_for(path: str) -> None:
    """A .jev-gate folder ignores itself, so that the project's own ignore files need no change."""
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    root, found, _ = path.rpartition(f"/{FOLDER}/")
    ignore_file = os.path.join(root, FOLDER, IGNORE_FILE)
    if found and not os.path.lexists(ignore_file):
        with open(os.open(ignore_file, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
            file.write("*\n")
