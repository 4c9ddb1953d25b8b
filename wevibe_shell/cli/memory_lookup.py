"""Finds the memory that a user names, among their own, this repository's, and those that other sources offered."""

import sys
import time
from contextlib import suppress

from wevibe_shell.cli.common import Context
from wevibe_shell.errors import WvError
from wevibe_shell.memory.model import Memory
from wevibe_shell.sources import repository
from wevibe_shell.sources.offered import find_anywhere, keep_listed
from wevibe_shell.sources.registry import why_off
from wevibe_shell.sources.shared import Listed
from wevibe_shell.text import visible

INDEX_SECONDS = 30


def find_memory(context: Context, id: str) -> tuple[Memory, str]:
    """With the name of its source. A file of this repository is read as it is now, listed before or not."""
    index = repository_index(context) if id.startswith(repository.TAG) else None
    if index:
        with suppress(WvError):  # It may be of another repository, or its file may be gone.
            keep_listed(context.db, [Listed(index.store.find(id), repository.NAME)])
    return find_anywhere(context.db, id)


def repository_index(context: Context) -> repository.RepositoryIndex | None:
    """A fault in this project does not keep the user from their own memories."""
    try:
        if why_off(repository.NAME, context.db, context.settings, context.project):
            return None
        index = repository.RepositoryIndex(context.db, context.project)
        problem = index.refresh(time.monotonic() + INDEX_SECONDS)
    except WvError as error:
        index, problem = None, str(error)
    if problem:
        print(visible(f"wv: {problem}"), file=sys.stderr)
    return index
