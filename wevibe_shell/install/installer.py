"""Installs, uninstalls and checks a target. Nothing is written until every file was read and every edit worked."""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Protocol

from wevibe_shell.checks import Check, broken, ok
from wevibe_shell.errors import WvError
from wevibe_shell.install.edits import Edit
from wevibe_shell.install.files import Draft, File, read_text, remove_empty
from wevibe_shell.install.receipts import Receipt, Step, make_step, read_receipt, receipt_for, receipt_paths, recipe_of
from wevibe_shell.install.shims import ensure_shims, remove_shims, shimmed_tools
from wevibe_shell.paths import state_folder, state_path, wevibe_home


class Target(Protocol):
    """A module; the package's docstring shows one."""

    USES_SHIMS: bool
    AFTERWARDS: str

    def default_folder(self) -> str: ...

    def wants(self, folder: str) -> list[Edit]: ...

    def checks(self, folder: str) -> Iterable[Check]: ...


def install(name: str, target: Target, folder: str, force: bool = False, dry_run: bool = False) -> list[File]:
    if target.USES_SHIMS:
        shimmed_tools()  # for its error, if the setting is wrong
    draft = Draft()
    receipt = receipt_for(name, folder)
    wanted = target.wants(folder)
    recipes = [recipe_of(edit) for edit in wanted]
    steps: list[Step] = []
    for step in reversed(receipt.steps):
        file = draft.file(step.edit.path)
        if step.recipe in recipes and step.edit.is_in(file.text):
            steps.insert(0, step)
        else:
            step.undo(file, force)
    for edit in wanted:
        if recipe_of(edit) not in [step.recipe for step in steps]:
            steps.append(_with_shared_folders(make_step(edit, draft.file(edit.path), force)))
    files = list(draft.files.values())
    draft.file(receipt.path).exists = True
    draft.file(receipt.path).text = Receipt(name, folder, steps).as_text()
    draft.require_writable()
    if not dry_run:
        state_folder("installed")
        if target.USES_SHIMS:
            ensure_shims()
        draft.write()
    return files


def _with_shared_folders(step: Step) -> Step:
    """A folder that an earlier install made goes with the last one that has a file in it."""
    path = os.path.realpath(step.edit.path)
    for other in receipt_paths():
        with suppress(WvError):
            made = {folder for earlier in read_receipt(other).steps for folder in earlier.folders}
            step.folders = sorted({*step.folders, *(folder for folder in made if path.startswith(folder + "/"))})
    return step


def uninstall(name: str, target: Target, folder: str, force: bool = False, dry_run: bool = False) -> list[File]:
    draft = Draft()
    receipt = receipt_for(name, folder)
    for step in reversed(receipt.steps):
        step.undo(draft.file(step.edit.path), force)
    leftovers = target.leftovers(folder) if hasattr(target, "leftovers") else []
    for edit in leftovers + ([] if receipt.steps else target.wants(folder)):
        file = draft.file(edit.path)
        if (text := edit.remove(file.text, None, force)) != file.text:
            file.text, file.exists = text, bool(text)
    files = draft.changed()
    draft.file(receipt.path).exists = False
    draft.require_writable()
    if not dry_run:
        draft.write()
        if not receipt_paths():
            remove_shims()
        made = [folder for step in receipt.steps for folder in step.folders]
        remove_empty([*made, state_path("installed"), state_path(), wevibe_home()])
    return files


def check_install(receipt: Receipt, target: Target) -> Iterator[Check]:
    stale = [edit.path for edit in target.wants(receipt.folder) if not edit.is_in(read_text(edit.path))]
    if stale:
        found = f"wv's part of {', '.join(stale)} is missing, changed or has a stale path"
        yield broken(receipt.target, found, how_to_reinstall(receipt, target))
    else:
        yield ok(receipt.target, f"installed in {receipt.folder}")
    yield from target.checks(receipt.folder)


def how_to_reinstall(receipt: Receipt, target: Target) -> str:
    option = "" if receipt.folder == target.default_folder() else f" --config-dir {shlex.quote(receipt.folder)}"
    return f"run `wv install {receipt.target}{option}`"
