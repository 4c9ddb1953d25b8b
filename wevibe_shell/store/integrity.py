"""What the doctor asks of the database. Nothing here writes."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from wevibe_shell.memory.model import Memory
from wevibe_shell.store.connection import (
    backup_is_behind,
    connect_read_only,
    database_path,
    migration_names,
    version_of,
)
from wevibe_shell.store.memories import LocalStore


class Examination(NamedTuple):
    newer: bool = False
    corrupt: bool = False
    memories: int = 0
    write_ahead_log: bool = False
    backup_behind: bool = False


def stored_memories() -> Iterator[Memory]:
    """None while the store awaits a migration."""
    with closing(connect_read_only(database_path())) as db:
        if version_of(db) == len(migration_names()):
            yield from LocalStore(db).list()


def examine() -> Examination:
    with closing(connect_read_only(database_path())) as db:
        version, latest = version_of(db), len(migration_names())
        if version > latest:
            return Examination(newer=True)
        if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            return Examination(corrupt=True)
        if not version:
            return Examination()
        # By position, as the store may still await the migration that named this column.
        collection = db.execute("PRAGMA table_info(memories)").fetchall()[1]["name"]
        counting = f"SELECT count(*), total(NOT json_valid(record)) FROM memories WHERE {collection} = ''"
        memories, unreadable = db.execute(counting).fetchone()
        return Examination(
            corrupt=bool(unreadable),
            memories=memories,
            write_ahead_log=db.execute("PRAGMA journal_mode").fetchone()[0] == "wal",
            backup_behind=version == latest and backup_is_behind(db),
        )
