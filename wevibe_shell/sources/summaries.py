"""Hands a task's summary to the source that stores them."""

from wevibe_shell.errors import WvError
from wevibe_shell.log import log
from wevibe_shell.memory.model import Memory
from wevibe_shell.project.project import Project
from wevibe_shell.settings import Settings
from wevibe_shell.sources.registry import open_source, why_off
from wevibe_shell.sources.source import Event
from wevibe_shell.store.connection import Database

# A daemon on this machine. To reach a source elsewhere, a memory needs `wv memory share`.
SOURCE = "remory"


def summary_events(db: Database, project: Project, summary: Memory) -> list[Event]:
    """What to post to the outbox as the summary is stored."""
    settings = Settings()
    try:
        if not why_off(SOURCE, db, settings, project):
            return [open_source(SOURCE, db, settings).store_event(project, summary)]
    except WvError as error:
        log(f"a summary is kept on this machine only: {error}")
    return []
