"""Fills the caches of the costliest work after a red run, while the command still runs."""

import os
from collections.abc import Iterator
from contextlib import closing

from wevibe_shell.file_kinds import is_source
from wevibe_shell.gate.recall import MAX_FAILURES
from wevibe_shell.memory.signature import signature_of
from wevibe_shell.project.files import read_text
from wevibe_shell.project.listing import listing_in
from wevibe_shell.project.metadata import read_metadata
from wevibe_shell.project.root import Worktree
from wevibe_shell.project.secrets import secrets_around
from wevibe_shell.project.snapshot import Snapshot, stamp_of
from wevibe_shell.redact import add_secrets, redact_ahead
from wevibe_shell.store.connection import connect
from wevibe_shell.store.episodes import open_episodes
from wevibe_shell.store.journal import Journal

# The end of a run waits for the step that is under way.
MAX_FILE_BYTES = 100_000


def read_ahead(worktree: Worktree, argv: list[str], status: str) -> Iterator[object]:
    """Yields after each step. `status` is git's."""
    root = worktree.root
    with closing(connect()) as db:
        episodes = open_episodes(db, root)
        previous = Journal(db, root).snapshot()
    yield episodes
    add_secrets(secrets_around(root, worktree.folder_of(os.getcwd()), argv))
    for path in listing_in(status).bases:
        if is_source(path) and _will_be_copied(root, path, previous):
            redact_ahead(read_text(root, path) or "")
            yield path
    own_names = read_metadata(root).own_names
    for episode in episodes[:MAX_FAILURES]:
        yield signature_of(episode.failure, episode.key, own_names)


def _will_be_copied(root: str, path: str, previous: Snapshot | None) -> bool:
    try:
        status = os.lstat(os.path.join(root, path))
    except OSError:
        return False
    before = previous.files.get(path) if previous else None
    is_new = before is None or before.stamp != stamp_of(status)
    return is_new and status.st_size <= MAX_FILE_BYTES
