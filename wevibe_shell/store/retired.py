"""Memories whose section left its page. Each is blocked by its id alone, where a person's block also names a text."""

from wevibe_shell.store.connection import Database


def add(db: Database, memory: str) -> bool:
    """False if it is blocked already."""
    return bool(db.execute("INSERT OR IGNORE INTO blocked VALUES (?, '', '[]')", (memory,)).rowcount)


def remove(db: Database, memory: str) -> None:
    """A person's block stays."""
    db.execute("DELETE FROM blocked WHERE memory = ? AND text_digest = ''", (memory,))


def holds(db: Database, memory: str) -> bool:
    return db.execute("SELECT 1 FROM blocked WHERE memory = ? AND text_digest = ''", (memory,)).fetchone() is not None
