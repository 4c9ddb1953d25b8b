"""Agent sessions, with their tasks, their hosts' limits and the findings that they were given."""

import time
from _sqlite3 import Row

from wevibe_shell.store.connection import Database

FRESH_SECONDS = 3600  # A session's time is not renewed sooner, as each write waits for the disk.


def join(db: Database, id: str, root: str, parent: str | None = None) -> None:
    """Note that a session is alive. It keeps the root that it, or its parent, first came with."""
    db.execute(
        "INSERT INTO sessions"
        " VALUES (:id, coalesce((SELECT root FROM sessions WHERE id = :parent), :root), :parent, :at)"
        " ON CONFLICT (id) DO UPDATE SET at = excluded.at, parent = coalesce(excluded.parent, parent)"
        " WHERE abs(excluded.at - at) > :fresh OR coalesce(excluded.parent, parent) IS NOT parent",
        {"id": id, "root": root, "parent": parent, "at": time.time(), "fresh": FRESH_SECONDS},
    )


def get(db: Database, id: str) -> Row:
    row: Row = db.execute("SELECT root, parent FROM sessions WHERE id = ?", (id,)).fetchone()
    return row


def parents_of(db: Database, id: str) -> list[str]:
    """Its parent, that one's, and so on."""
    rows = db.execute(
        "WITH RECURSIVE line (id) AS (SELECT :id UNION SELECT parent FROM sessions JOIN line USING (id))"
        " SELECT id FROM line WHERE id != :id",
        {"id": id},
    )
    return [row["id"] for row in rows]


def delete(db: Database, id: str) -> None:
    db.execute("DELETE FROM sessions WHERE id = ?", (id,))


def delete_idle(db: Database, before: float) -> None:
    db.execute("DELETE FROM sessions WHERE at < ?", (before,))


def set_host_limit(db: Database, session: str, size: int) -> None:
    db.execute("INSERT OR IGNORE INTO host_limits VALUES (?, ?)", (session, size))


def host_limit(db: Database, session: str) -> int | None:
    row = db.execute("SELECT size FROM host_limits WHERE session = ?", (session,)).fetchone()
    return row["size"] if row else None


def start_task(db: Database, session: str, task: str) -> None:
    db.execute("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?)", (session, task, time.time()))


def task_of(db: Database, session: str) -> Row | None:
    row: Row | None = db.execute("SELECT task, started FROM tasks WHERE session = ?", (session,)).fetchone()
    return row


def end_task(db: Database, session: str) -> None:
    db.execute("DELETE FROM tasks WHERE session = ?", (session,))


def add_notice(db: Database, session: str, text: str) -> None:
    db.execute("INSERT INTO notices VALUES (?, ?)", (session, text))


def notices_in(db: Database, root: str) -> list[str]:
    rows = db.execute("SELECT DISTINCT text FROM notices JOIN sessions ON id = session WHERE root = ?", (root,))
    return [row["text"] for row in rows]
