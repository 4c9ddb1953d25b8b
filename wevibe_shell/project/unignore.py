"""Makes sure that git sees the files that wv writes into .wevibe/."""

import os

from wevibe_shell.errors import WvError
from wevibe_shell.project.git import git
from wevibe_shell.project.marker import FOLDER
from wevibe_shell.project.root import Worktree


def shared_path(worktree: Worktree, name: str) -> str:
    """Where to write `name` under .wevibe/, with its folders made. A repository's links are not followed."""
    path = os.path.join(worktree.root, FOLDER, name)
    _refuse_links(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path


def unignore(worktree: Worktree, name: str, patterns: list[str]) -> None:
    """If git ignores .wevibe/`name`, add `patterns` to .wevibe/.gitignore. What else is ignored stays so."""
    root = worktree.root
    if not worktree.git_dir or not _ignored(root, f"{FOLDER}/{name}"):
        return
    _append(os.path.join(root, FOLDER, ".gitignore"), patterns)
    if _ignored(root, FOLDER):
        # git does not look inside an ignored folder, so ignore its contents instead.
        _append(os.path.join(root, ".gitignore"), [f"!/{FOLDER}/", f"/{FOLDER}/*"])
        _append(os.path.join(root, FOLDER, ".gitignore"), ["!.gitignore"])


def _ignored(root: str, path: str) -> bool:
    return git(root, "check-ignore", "-q", "--", path) is not None


def _append(path: str, lines: list[str]) -> None:
    _refuse_links(path)
    with open(path, "a+b") as file:
        file.seek(0)
        text = file.read()
        newline = b"\r\n" if b"\r\n" in text else b"\n"
        if text and not text.endswith(b"\n"):
            file.write(newline)
        file.write(b"".join(line.encode() + newline for line in lines))


def _refuse_links(path: str) -> None:
    if os.path.realpath(path) != path:
        raise WvError(f"{path} is behind a link, and wv does not write through links; remove the link")
