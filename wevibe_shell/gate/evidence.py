"""How accepted memories fared: each is served to its episodes, and gets one outcome when they end."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from wevibe_shell.store.connection import Database
from wevibe_shell.store.counters import count

EPISODES = "(SELECT value FROM json_each(?))"


class Evidence(NamedTuple):
    worked: int = 0
    didnt_work: int = 0
    unobserved: int = 0


def evidence_of(db: Database, memory: str) -> Evidence:
    row = db.execute("SELECT worked, didnt_work, unobserved FROM evidence WHERE memory = ?", (memory,)).fetchone()
    return Evidence(*row) if row else Evidence()


def most_helpful(db: Database, limit: int) -> list[str]:
    query = "SELECT memory FROM evidence WHERE worked > 0 ORDER BY worked DESC, didnt_work LIMIT ?"
    return [row[0] for row in db.execute(query, (limit,))]


def serve(db: Database, candidate: int) -> None:
    db.execute(
        "INSERT OR IGNORE INTO serves (episode, memory, source, session)"
        " SELECT episode, memory, source, session FROM recalled_for JOIN candidates ON id = candidate WHERE id = ?",
        (candidate,),
    )


def mark_red_again(db: Database, episodes: Iterable[int]) -> None:
    db.execute(f"UPDATE serves SET red_again = 1 WHERE episode IN {EPISODES}", (json.dumps(list(episodes)),))


def settle(db: Database, episodes: list[int], green: bool) -> None:
    """Episodes that end together give a memory one outcome: a fix for 50 tests at once helped once."""
    ended = (json.dumps(episodes),)
    query = f"SELECT memory, max(red_again) FROM serves WHERE episode IN {EPISODES} GROUP BY memory"
    for memory, red_again in db.execute(query, ended).fetchall():
        outcome = "worked" if green else "didnt_work" if red_again else "unobserved"
        db.execute("INSERT OR IGNORE INTO evidence (memory) VALUES (?)", (memory,))
        db.execute(f"UPDATE evidence SET {outcome} = {outcome} + 1 WHERE memory = ?", (memory,))
        count(db, outcome)
    db.execute(f"DELETE FROM serves WHERE episode IN {EPISODES}", ended)
