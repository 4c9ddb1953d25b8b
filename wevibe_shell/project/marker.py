"""The marker in <root>/.wevibe/, which turns aliases, shims and hooks on. It can choose nothing else."""

import os

from wevibe_shell.errors import WvError
from wevibe_shell.project.root import Worktree
from wevibe_shell.settings import Table, read_table

FOLDER = ".wevibe"
PROJECT_FILE = "project.toml"
ORG_FILES = ("org.json", "org.local.json")


class Marker:
    def __init__(self, worktree: Worktree) -> None:
        project = _read_first(worktree, (PROJECT_FILE,))
        self.org = _read_first(worktree, ORG_FILES)
        self.present = bool(project or self.org)
        self.private = project.get("private", False) if project else False
        self.states_privacy = bool(project and "private" in project.values)


def has_marker(worktree: Worktree) -> bool:
    return bool(_find(worktree, (PROJECT_FILE, *ORG_FILES)))


def _find(worktree: Worktree, names: tuple[str, ...]) -> str | None:
    paths = (os.path.join(root, FOLDER, name) for root in (worktree.root, worktree.main_root) for name in names)
    return next((path for path in paths if os.path.lexists(path)), None)


def _read_first(worktree: Worktree, names: tuple[str, ...]) -> Table | None:
    path = _find(worktree, names)
    if path is None:
        return None
    if os.path.realpath(path) != path or not os.path.isfile(path):
        raise WvError(f"{path} is a link or not a plain file; replace it with one")
    return read_table(path)
