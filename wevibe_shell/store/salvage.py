"""Fills the store from its backup, or from what SQLite can still read of a damaged database."""

import glob
import json
import math
import mmap
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from wevibe_shell.errors import WvError
from wevibe_shell.memory.records import from_record
from wevibe_shell.paths import remove, state_folder, state_path
from wevibe_shell.process.locks import lock_file
from wevibe_shell.store.backup import KEPT, read_backup, unqueued, watch_tables
from wevibe_shell.store.connection import Database, connect_read_only, restore_path, transaction
from wevibe_shell.store.memories import LocalStore, Prepared, prepare
from wevibe_shell.store.turns import batched, in_turns

# A table's name and a row's values. They go by position, as a migration may have renamed the columns.
Salvaged = tuple[str, Sequence[Any]]


def begin_restore(db: Database) -> None:
    """In the transaction that makes the store, so that no memory is ever there without its block or its privacy."""
    os.close(os.open(restore_path(), os.O_WRONLY | os.O_CREAT, 0o600))
    with unqueued(db):
        for entry in read_backup(memories=False):
            if entry.row and entry.table in KEPT:
                _add_row(db, entry.table, list(entry.row.values()))
        watch_tables(db)


def finish_restore(db: Database, patience: float = 0) -> None:
    """Brings back the memories, unless another process is at it. If that one is killed, the next goes on."""
    lock = lock_file(os.path.join(state_folder("locks"), "restore"), patience)
    if lock is None:
        return
    with lock:
        if not os.path.exists(restore_path()):
            return
        store = LocalStore(db)
        records = (it.row.get("record") for it in read_backup() if it.row and it.table == "memories")
        for batch in in_turns(batched(_missing(store, records))):
            with unqueued(db):
                _add_memories(store, batch)
        remove(restore_path())


def salvage_database(db: Database, path: str) -> None:
    """For what never reached the backup, as in a store that was damaged before it had one."""
    finish_restore(db, patience=math.inf)
    store, records = LocalStore(db), []
    with closing(connect_read_only(path)) as damaged:
        rows = list(_readable_rows(damaged))
    with transaction(db):
        for table, values in rows:
            if table == "memories":
                records.append(values[0])
            else:
                _add_row(db, table, values)
    for batch in in_turns(batched(_missing(store, dict.fromkeys(records)))):
        with transaction(db):
            _add_memories(store, batch)


def delete_damaged_copies(ids: list[str]) -> list[str]:
    """The stores in corrupt-* folders that hold one of these memories. No text can be taken out of such a file."""
    deleted = []
    for store in glob.glob(os.path.join(glob.escape(state_path()), "corrupt-*", "wv.db")):
        files = glob.glob(glob.escape(store) + "*")  # with its write-ahead log
        if any(_holds_any(path, ids) for path in files):
            for path in files:
                remove(path)
            with suppress(OSError):  # The user keeps something else there.
                os.rmdir(os.path.dirname(store))
            deleted.append(store)
    return deleted


def _holds_any(path: str, ids: list[str]) -> bool:
    if not os.path.getsize(path):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return any(data.find(id.encode()) >= 0 for id in ids)


def _readable_rows(damaged: Database) -> Iterator[Salvaged]:
    for table in KEPT:
        # A damaged page ends a scan, so the rows behind it are read from the other end.
        for direction in ("ASC", "DESC"):
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                yield from _scan(damaged, table, direction)


def _scan(damaged: Database, table: str, direction: str) -> Iterator[Salvaged]:
    for row in damaged.execute(f"SELECT * FROM {table} ORDER BY 1 {direction}"):
        if table != "memories":
            yield table, row
        elif row[1] == "":  # the user's own collection
            yield table, [row["record"]]


def _missing(store: LocalStore, records: Iterable[Any]) -> Iterator[Prepared]:
    for record in records:
        try:
            memory = from_record(json.loads(record))
        except (WvError, ValueError, TypeError):
            continue
        if not store.get(memory.id):
            yield prepare(memory)


def _add_memories(store: LocalStore, batch: list[Prepared]) -> None:
    """One that another process stored meanwhile is the newer."""
    missing = {row.memory.id: row for row in batch if not store.get(row.memory.id)}
    store.put_all(missing.values())


def _add_row(db: Database, table: str, values: Sequence[Any]) -> None:
    columns = [column["name"] for column in db.execute(f"PRAGMA table_info({table})")]
    row = dict(zip(columns, values, strict=False))
    marks = ", ".join("?" * len(row))
    db.execute(f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({marks})", list(row.values()))
