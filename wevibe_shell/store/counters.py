"""Lifetime totals for `wv stats`, which outlast the rows that are pruned."""

from wevibe_shell.store.connection import Database


def count(db: Database, name: str, amount: int = 1) -> None:
    db.execute(
        "INSERT INTO counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET total = total + excluded.total",
        (name, amount),
    )


def totals(db: Database) -> dict[str, int]:
    return {row["name"]: row["total"] for row in db.execute("SELECT * FROM counters")}
