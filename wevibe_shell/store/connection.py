"""Opens the database, brings it up to date, and groups writes."""

import os
import time
from _sqlite3 import Connection, DatabaseError, OperationalError, Row, complete_statement  # `sqlite3` loads datetime

from wevibe_shell.errors import WvError
from wevibe_shell.paths import state_folder, state_path

MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")
PATIENCE_SECONDS = 10.0

Database = Connection


def database_path() -> str:
    return state_path("wv.db")


def backup_path() -> str:
    return state_path("backup.jsonl")


def restore_path() -> str:
    """It exists while memories have yet to come back from the backup."""
    return state_path("restoring")


def connect(patience: float = PATIENCE_SECONDS) -> Database:
    """`patience` is how long a write waits for another one."""
    state_folder()
    path = database_path()
    if not os.path.exists(path):
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    db = Connection(path, timeout=patience, isolation_level=None, check_same_thread=False)
    db.row_factory = Row
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
    if version_of(db) != len(migration_names()):
        _migrate(db, patience)
    else:
        _back_up(db)
    if os.path.exists(restore_path()):
        from wevibe_shell.store.salvage import finish_restore

        finish_restore(db)
    return db


def connect_read_only(path: str) -> Database:
    from urllib.parse import quote

    db = Connection(f"file:{quote(os.fsencode(path))}?mode=ro", uri=True)
    db.row_factory = Row
    return db


def migration_names() -> list[str]:
    return sorted(name for name in os.listdir(MIGRATIONS) if name.endswith(".sql"))


def version_of(db: Database) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def _migrate(db: Database, patience: float) -> None:
    from wevibe_shell.store.backup import watch_tables

    migrations = migration_names()
    if version_of(db) > len(migrations):
        raise WvError(f"{database_path()} was written by a newer wv; upgrade wv to use it")
    _choose_journal_mode(db, patience)
    with transaction(db):
        first = version_of(db)
        for number in range(first, len(migrations)):
            with open(os.path.join(MIGRATIONS, migrations[number]), encoding="utf-8") as script:
                _run_script(db, script.readlines())
            db.execute(f"PRAGMA user_version = {number + 1}")
        if first == 0 and os.path.exists(backup_path()):  # The database was moved away, lost or emptied.
            from wevibe_shell.store.salvage import begin_restore

            begin_restore(db)
        else:
            watch_tables(db)


def _choose_journal_mode(db: Database, patience: float) -> None:
    """The file remembers it, so no later run pays for the choice."""
    from wevibe_shell.disks import is_on_network

    mode = "DELETE" if is_on_network(database_path()) else "WAL"
    # SQLite does not wait for a lock here by itself.
    deadline = time.monotonic() + patience
    while True:
        try:
            db.execute(f"PRAGMA journal_mode = {mode}")
            return
        except OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _run_script(db: Database, lines: list[str]) -> None:
    """As executescript, which would end the transaction."""
    statement = ""
    for line in lines:
        statement += line
        if complete_statement(statement):
            db.execute(statement)
            statement = ""


def backup_is_behind(db: Database) -> bool:
    return not os.path.exists(backup_path()) or db.execute("SELECT 1 FROM backup_queue").fetchone() is not None


def _back_up(db: Database) -> None:
    if not backup_is_behind(db):
        return
    from wevibe_shell.store.backup import write_queued

    try:
        write_queued(db)
    except (OSError, DatabaseError):
        return  # What was committed stands. The queue waits for the next process, and the doctor tells of it.


def put_off_checkpoints(db: Database) -> None:
    """Commits stay in the write-ahead log until a connection closes. The next run does that beside its command."""
    db.execute("PRAGMA wal_autocheckpoint = 0")


def empty_write_ahead_log(db: Database) -> bool:
    """It holds deleted text until then. False if another process is in the way."""
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()["busy"]


def is_busy(error: BaseException) -> bool:
    return isinstance(error, OperationalError) and error.sqlite_errorname.startswith("SQLITE_BUSY")


class transaction:
    """All or nothing, with the write lock taken first. An inner one joins the outer one."""

    def __init__(self, db: Database, back_up: bool = True) -> None:
        self.db = db
        self.back_up = back_up
        self.outermost = not db.in_transaction

    def __enter__(self) -> None:
        if self.outermost:
            self.db.execute("BEGIN IMMEDIATE")

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self.outermost and kind:
            self.db.rollback()
        elif self.outermost:
            self.db.commit()
            if self.back_up:
                _back_up(self.db)
