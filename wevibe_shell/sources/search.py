"""Asks the sources."""

from wevibe_shell.memory.model import Query
from wevibe_shell.sources.local import LocalStore
from wevibe_shell.sources.source import LOCAL, Offer
from wevibe_shell.store.connection import Database


def ask_sources(db: Database, query: Query) -> list[Offer]:
    return [Offer(match, LOCAL) for match in LocalStore(db).search(query)]
