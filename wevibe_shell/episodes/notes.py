"""What `wv status`, `wv stats` and `wv remember` need to know about past runs."""

import time
from typing import NamedTuple

from wevibe_shell.episodes.model import Episode, title_of
from wevibe_shell.episodes.table import dump_failure, load_failure
from wevibe_shell.runners.model import Failure
from wevibe_shell.store.connection import Database


class LastRed(NamedTuple):
    at: float
    key: str
    failure: Failure
    recall: str  # why it did or did not recall
    capture: str  # what was kept of the episodes that this run or a later one ended


class FlakyTest(NamedTuple):
    project: str
    test: str
    times: int


def note_red(db: Database, root: str, key: str, failure: Failure, recall: str) -> None:
    db.execute(
        "INSERT INTO worktrees (root, at, key, failure, recall) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (root) DO UPDATE"
        " SET (at, key, failure, recall) = (excluded.at, excluded.key, excluded.failure, excluded.recall)",
        (root, time.time(), key, dump_failure(failure), recall),
    )


def note_blank(db: Database, root: str, failure: Failure, recall: str) -> None:
    """A run that was neither red nor green explains itself, but is no failure to tie a lesson to."""
    if not db.execute("UPDATE worktrees SET recall = ? WHERE root = ?", (recall, root)).rowcount:
        note_red(db, root, "", failure, recall)


def note_capture(db: Database, root: str, capture: str) -> None:
    db.execute("UPDATE worktrees SET capture = ? WHERE root = ?", (capture, root))


def last_red(db: Database, root: str) -> LastRed | None:
    row = db.execute("SELECT * FROM worktrees WHERE root = ?", (root,)).fetchone()
    return LastRed(row["at"], row["key"], load_failure(row["failure"]), row["recall"], row["capture"]) if row else None


def note_flaky(db: Database, project: str, episodes: list[Episode]) -> None:
    db.executemany(
        "INSERT INTO flaky VALUES (?, ?, ?, 1, ?) ON CONFLICT (key) DO UPDATE SET times = times + 1, at = excluded.at",
        [(episode.key, project, title_of(episode.failure), time.time()) for episode in episodes],
    )


def flaky_keys(db: Database) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM flaky")}


def flakiest(db: Database, limit: int) -> list[FlakyTest]:
    rows = db.execute("SELECT project, test, times FROM flaky ORDER BY times DESC, at DESC LIMIT ?", (limit,))
    return [FlakyTest(*row) for row in rows]
