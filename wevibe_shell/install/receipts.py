"""What each install did, so that it can be undone.

A settings file may hold keys, so no copy of one is kept. Taking wv's part out gives the old text back but for some
white space, and the receipt holds only that difference (and with --force, what was replaced).
"""

import json
import os
import re
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from glob import glob
from typing import Any

from wevibe_shell.errors import WvError
from wevibe_shell.install.edits import Block, Edit, WholeFile
from wevibe_shell.install.entries import Entries
from wevibe_shell.install.files import File, missing_folders
from wevibe_shell.paths import state_path
from wevibe_shell.text import digest

KINDS = {kind.__name__: kind for kind in (WholeFile, Block, Entries)}


@dataclass
class Step:
    """One edit that was made. `bare` is the digest of the text without it, which `mends` turn into the old text."""

    recipe: dict[str, Any]
    note: Any
    existed: bool
    folders: list[str]
    bare: str
    mends: list[tuple[int, int, str]]

    @property
    def edit(self) -> Edit:
        edit: Edit = KINDS[self.recipe["kind"]](**self.recipe["fields"])
        return edit

    def undo(self, file: File, force: bool) -> None:
        if not file.exists:
            return
        file.text = self.edit.remove(file.text, self.note, force)
        if digest(file.text) == self.bare:
            for start, end, old in reversed(self.mends):
                file.text = file.text[:start] + old + file.text[end:]
        file.exists = self.existed or bool(file.text)


def make_step(edit: Edit, file: File, force: bool) -> Step:
    """Make the edit, in place of any like it that has no receipt."""
    old = edit.remove(file.text, None, force)
    existed = file.exists and bool(old or not file.text)
    file.text, note = edit.add(old, force)
    file.exists = True
    bare = edit.remove(file.text, note, force)
    return Step(recipe_of(edit), note, existed, missing_folders(file.real), digest(bare), _mends(bare, old))


def recipe_of(edit: Edit) -> dict[str, Any]:
    return {"kind": type(edit).__name__, "fields": json.loads(json.dumps(vars(edit)))}


def _mends(bare: str, old: str) -> list[tuple[int, int, str]]:
    if bare == old:
        return []
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (bare, old))
    return [
        (len("".join(ours[:start])), len("".join(ours[:end])), "".join(theirs[first:last]))
        for change, start, end, first, last in SequenceMatcher(None, ours, theirs).get_opcodes()
        if change != "equal"
    ]


@dataclass
class Receipt:
    target: str
    folder: str
    steps: list[Step]

    @property
    def path(self) -> str:
        return state_path("installed", f"{self.target}-{digest(os.path.realpath(self.folder))[:12]}.json")

    def as_text(self) -> str:
        return json.dumps(asdict(self))


def receipt_for(target: str, folder: str) -> Receipt:
    """It has no steps if the target is not installed there."""
    blank = Receipt(target, folder, [])
    return read_receipt(blank.path) if os.path.exists(blank.path) else blank


def receipt_paths(target: str = "*") -> list[str]:
    folder = state_path("installed")
    return [os.path.join(folder, name) for name in sorted(glob(f"{target}-*.json", root_dir=folder))]


def read_receipt(path: str) -> Receipt:
    try:
        with open(path, "rb") as file:
            saved = json.load(file)
        return Receipt(saved["target"], saved["folder"], [Step(**step) for step in saved["steps"]])
    except (ValueError, KeyError, TypeError):
        raise WvError(f"{path} is damaged; remove it, and run `wv install` again") from None
