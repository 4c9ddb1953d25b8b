"""The doctor's checks of wv itself. None of them changes a file."""

import os
import shlex
import shutil
import sqlite3
import time
from collections.abc import Iterator

from wevibe_shell import __version__
from wevibe_shell.checks import Check, broken, ok, warning
from wevibe_shell.disks import is_full, is_on_network
from wevibe_shell.install.places import shim_folder, wv_path
from wevibe_shell.install.shims import shimmed_tools, stale_scripts, unlinked_tools
from wevibe_shell.memory.redacted_memory import redacted_memories
from wevibe_shell.paths import state_path
from wevibe_shell.project.marker import Marker
from wevibe_shell.project.root import find_worktree
from wevibe_shell.settings import Settings
from wevibe_shell.store.connection import backup_path, database_path, is_busy
from wevibe_shell.store.integrity import examine, stored_memories
from wevibe_shell.text import count_of


def check_program() -> Iterator[Check]:
    ours, found = wv_path(), shutil.which("wv")
    if not found:
        yield warning("wv", "wv is not on PATH", f"add {os.path.dirname(ours)} to PATH")
    elif not os.path.samefile(found, ours):
        yield broken("wv", f"{found} shadows {ours}", "remove one of them, or change the order of PATH")
    else:
        yield ok("wv", f"{__version__} at {found}")


def check_marker() -> Iterator[Check]:
    worktree = find_worktree()
    marker = Marker(worktree)
    marker.check()
    if marker.present:
        yield ok("marker", f"wv is on in {worktree.root}")
    else:
        found = f"there is no marker in {worktree.root}, so aliases, shims and hooks are dormant here"
        yield warning("marker", found, "run `wv init` if this is a project")


def check_settings() -> Iterator[Check]:
    own = Settings().own
    shimmed_tools()
    yield ok("settings", own.path if own.values else "the defaults")


def check_permissions() -> Iterator[Check]:
    state = state_path()
    nearest = state
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    paths = [state, *(os.path.join(state, name) for name in os.listdir(state))] if os.path.isdir(state) else []
    paths = [path for path in paths if os.path.exists(path)]
    if not os.path.isdir(nearest):
        yield broken("permissions", f"{nearest} is not a folder", "move it away, or set WEVIBE_HOME")
    elif locked := [path for path in (nearest, *paths) if not os.access(path, os.W_OK)]:
        yield broken(
            "permissions", f"you cannot write to {locked[0]}", "make it yours and writable, or set WEVIBE_HOME"
        )
    elif shared := _open_to_others(state, paths):
        report = broken if {state, database_path()} <= set(shared) else warning
        yield report("permissions", f"{shared[0]} is not private", f"run `chmod -R go-rwx {shlex.quote(shared[0])}`")
    else:
        yield ok("permissions", f"{state} is private" if paths else f"{state} is not made yet")


def _open_to_others(state: str, paths: list[str]) -> list[str]:
    """A private folder guards its files whatever their modes, but not those that it only links to."""
    shared = [path for path in paths if os.stat(path).st_mode & 0o077]
    if state in shared:
        return shared
    return [os.path.realpath(path) for path in shared if os.path.islink(path)]


def check_store() -> Iterator[Check]:
    path = database_path()
    if is_full(path):
        yield broken("store", f"the disk that holds {state_path()} is full", "free some space on it")
        return
    try:
        if not os.path.exists(path):
            yield ok("store", "nothing is stored yet")
            return
        check = _examine(path)
        yield check
        if check.status != "broken":
            yield from _check_secrets()
    except sqlite3.DatabaseError as error:
        if is_busy(error):
            yield warning("store", f"{path} is locked", "end the program that holds it")
        elif error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR")):
            yield broken("store", f"cannot open {path}: {error}", "check its permissions and its disk")
        else:
            yield _corrupt(path)
    except UnicodeDecodeError:  # SQLite's message quotes a damaged schema.
        yield _corrupt(path)


def _examine(path: str) -> Check:
    store = examine()
    if store.newer:
        return broken("store", f"{path} was written by a newer wv", "upgrade wv; the store is left as it is")
    if store.corrupt:
        return _corrupt(path)
    if store.write_ahead_log and is_on_network(path):
        found = f"{path} was moved to a network file system, where its write-ahead log can corrupt it"
        return broken("store", found, _how_to_rebuild(path))
    if store.backup_behind:
        return warning("store", f"{backup_path()} lacks the latest changes", "make it writable, and run `wv status`")
    return ok("store", f"{count_of(store.memories, 'memory', 'memories')} in {path}")


def _check_secrets() -> Iterator[Check]:
    """Stored text is never rewritten, as approval is bound to it."""
    ids = [stored.id for stored, redacted in redacted_memories(stored_memories()) if redacted != stored]
    if ids:
        found = f"what now counts as a secret is stored in {count_of(len(ids), 'memory', 'memories')}"
        cure = f"it is hidden wherever it is shown or sent; to delete it, run `wv memory forget {' '.join(ids[:20])}`"
        yield warning("secrets", found, cure)


def _corrupt(path: str) -> Check:
    return broken("store", f"{path} is corrupt, and was left in place", _how_to_rebuild(path))


def _how_to_rebuild(path: str) -> str:
    aside = shlex.quote(state_path(time.strftime("corrupt-%Y%m%d-%H%M%S")))
    steps = f"mkdir -m 700 {aside} && mv {shlex.quote(path)}* {aside} && wv doctor --salvage {aside}/wv.db"
    result = "Memories, blocks and decisions are kept; episodes start afresh"
    return f"stop any running wv, then run `{steps}`. {result}. Then delete that folder"


def check_shims(reinstall: str) -> Iterator[Check]:
    if stale_scripts():
        yield broken("shims", f"{shim_folder()} is missing, or stale: it is for another wv or other tools", reinstall)
    elif tools := unlinked_tools():
        yield warning("shims", f"there is no PATH shim yet for {', '.join(tools)}", reinstall)
    else:
        yield ok("shims", shim_folder())
