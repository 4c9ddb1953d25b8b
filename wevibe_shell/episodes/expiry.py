"""Ends idle episodes, and prunes the notes about old runs."""

from wevibe_shell.store.connection import Database

DAY = 24 * 3600
KEPT_NOTES = 1000


def any_idle(db: Database, now: float) -> bool:
    return db.execute("SELECT 1 FROM reds WHERE at < ? LIMIT 1", (now - DAY,)).fetchone() is not None


def expire_idle(db: Database, now: float) -> list[int]:
    """Returns the ids of the episodes that ended, in any worktree."""
    from wevibe_shell.episodes.table import EpisodeTable

    query = "SELECT episodes.id, reds.root FROM reds JOIN episodes ON last_red = reds.id WHERE at < ?"
    idle = db.execute(query, (now - DAY,)).fetchall()
    for root in {row["root"] for row in idle}:
        table = EpisodeTable(db, root)
        table.delete(row["id"] for row in idle if row["root"] == root)
        table.drop_unused()
    return [row["id"] for row in idle]


def prune_notes(db: Database) -> None:
    for table in ("worktrees", "flaky"):
        db.execute(
            f"DELETE FROM {table} WHERE rowid NOT IN (SELECT rowid FROM {table} ORDER BY at DESC LIMIT {KEPT_NOTES})"
        )
