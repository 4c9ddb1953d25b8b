"""The memories offered to sessions, and the episodes that they were recalled for. Hooks load this, so it is light."""

import time
from _sqlite3 import Row
from collections.abc import Sequence

from wevibe_shell import quick_json
from wevibe_shell.project.session import TERMINAL_PREFIX
from wevibe_shell.store.connection import Database

OF_TERMINAL = f"session GLOB '{TERMINAL_PREFIX}*'"
# These last as long as their episodes; an agent session's decisions last as long as the session.
PASSING = f"(state = 'pending' OR {OF_TERMINAL})"
NO_EPISODE = "NOT EXISTS (SELECT 1 FROM recalled_for WHERE candidate = candidates.id)"
OF_ROOT = "(root = :root OR session IN (SELECT id FROM sessions WHERE root = :root))"
UNCLAIMED = "unclaimed AND state = 'accepted' AND project = ? AND text = ?"
# Something to hold for, to tell of, to inherit or to send.
NEWS = """
SELECT 1 FROM candidates WHERE session IN (:own, :parent, :terminal) AND CASE
    WHEN state = 'pending' THEN NOT told OR (:may_ask AND NOT deferred)
    WHEN state != 'accepted' THEN 0
    WHEN session = :own THEN NOT sent
    ELSE text NOT IN (SELECT text FROM candidates WHERE session = :own AND state != 'pending')
END
"""


def insert(
    db: Database,
    session: str,
    root: str,
    project: str,
    memory: str,
    source: str,
    text: str,
    card: str,
    source_refs: str,
) -> int:
    inserted = db.execute(
        "INSERT INTO candidates (session, root, project, memory, source, text, card, source_refs, state, at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'pending', ?)",
        (session, root, project, memory, source, text, card, source_refs, time.time()),
    )
    return inserted.lastrowid or 0


def copy_to(db: Database, candidate: Row, session: str) -> int:
    """The copy is pending, and takes the place of one with the same text."""
    _delete(db, "session = ? AND text = ?", session, candidate["text"])
    copied = "root, project, memory, source, text, card, source_refs"
    inserted = db.execute(
        f"INSERT INTO candidates (session, {copied}, state, inherited_from, at)"
        f" SELECT ?, {copied}, 'pending', coalesce(inherited_from, session), ? FROM candidates WHERE id = ?",
        (session, time.time(), candidate["id"]),
    )
    return inserted.lastrowid or 0


def link_to_episodes(db: Database, id: int, episodes: tuple[int, ...]) -> None:
    db.executemany("INSERT OR IGNORE INTO recalled_for VALUES (?, ?)", [(id, episode) for episode in episodes])


def has_episode(db: Database, id: int) -> bool:
    return db.execute("SELECT 1 FROM recalled_for WHERE candidate = ?", (id,)).fetchone() is not None


def is_of_private_memory(db: Database, id: int) -> bool:
    query = (
        "SELECT 1 FROM candidates JOIN memories ON collection = '' AND memories.id = memory"
        " WHERE candidates.id = ? AND private"
    )
    return db.execute(query, (id,)).fetchone() is not None


def get(db: Database, id: int) -> Row:
    row: Row = db.execute("SELECT * FROM candidates WHERE id = ?", (id,)).fetchone()
    return row


def get_pending(db: Database, id: int) -> Row | None:
    row = get(db, id)
    return row if row and row["state"] == "pending" else None


def pending_with_text(db: Database, project: str, text: str) -> list[Row]:
    """One question, for however many of the project's sessions."""
    query = "SELECT * FROM candidates WHERE state = 'pending' AND project = ? AND text = ? ORDER BY id"
    return db.execute(query, (project, text)).fetchall()


def with_text(db: Database, session: str, text: str) -> Row | None:
    row: Row | None = db.execute("SELECT * FROM candidates WHERE session = ? AND text = ?", (session, text)).fetchone()
    return row


def pending(db: Database) -> list[Row]:
    return db.execute("SELECT * FROM candidates WHERE state = 'pending' ORDER BY id").fetchall()


def awaited_in(db: Database, root: str) -> list[Row]:
    """What the turns of a worktree and of its agent sessions wait for."""
    query = f"SELECT * FROM candidates WHERE state = 'pending' AND NOT deferred AND {OF_ROOT} ORDER BY id"
    return db.execute(query, {"root": root}).fetchall()


def is_awaited_by(db: Database, session: str) -> bool:
    query = "SELECT 1 FROM candidates WHERE session = ? AND state = 'pending' AND NOT deferred"
    return db.execute(query, (session,)).fetchone() is not None


def count_pending(db: Database, session: str) -> int:
    query = "SELECT count(*) FROM candidates WHERE session = ? AND state = 'pending'"
    return int(db.execute(query, (session,)).fetchone()[0])


def any_for(db: Database, session: str) -> bool:
    return db.execute("SELECT 1 FROM candidates WHERE session = ?", (session,)).fetchone() is not None


def any_news(db: Database, own: str, parent: str | None, terminal: str, may_ask: bool) -> bool:
    values = {"own": own, "parent": parent, "terminal": terminal, "may_ask": may_ask}
    return db.execute(NEWS, values).fetchone() is not None


def sessions_with_any(db: Database) -> list[str]:
    return [row["session"] for row in db.execute("SELECT DISTINCT session FROM candidates")]


def agents_with_block(db: Database, root: str) -> list[str]:
    """A worktree's agent sessions, the one that was last given a memory first."""
    holding = f"state = 'accepted' AND NOT {OF_TERMINAL} AND {OF_ROOT}"
    query = f"SELECT session FROM candidates WHERE {holding} GROUP BY session ORDER BY max(id) DESC"
    return [row["session"] for row in db.execute(query, {"root": root})]


def accepted(db: Database, session: str) -> list[Row]:
    """In the order of the block."""
    query = "SELECT * FROM candidates WHERE session = ? AND state = 'accepted' ORDER BY position"
    return db.execute(query, (session,)).fetchall()


def texts_in_state(db: Database, session: str, *states: str) -> set[str]:
    rows = db.execute("SELECT text, state FROM candidates WHERE session = ?", (session,))
    return {row["text"] for row in rows if row["state"] in states}


def texts_ever_accepted(db: Database, root: str) -> list[str]:
    query = f"SELECT DISTINCT text FROM candidates WHERE state IN ('accepted', 'withdrawn') AND {OF_ROOT}"
    return [row["text"] for row in db.execute(query, {"root": root})]


def texts_sent(db: Database, session: str) -> set[str]:
    return {row["text"] for row in db.execute("SELECT text FROM candidates WHERE session = ? AND sent", (session,))}


def accept(db: Database, candidate: Row) -> None:
    """It goes to the end of its session's block, and an earlier wording of the same memory makes way."""
    db.execute(
        "UPDATE candidates SET state = 'withdrawn' WHERE session = ? AND memory = ? AND state = 'accepted'",
        (candidate["session"], candidate["memory"]),
    )
    db.execute(
        "UPDATE candidates SET state = 'accepted',"
        " position = (SELECT max(position) + 1 FROM candidates WHERE session = ?) WHERE id = ?",
        (candidate["session"], candidate["id"]),
    )


def mark_unclaimed(db: Database, id: int) -> None:
    db.execute(f"UPDATE candidates SET unclaimed = 1 WHERE id = ? AND NOT {OF_TERMINAL}", (id,))


def claim(db: Database, session: str) -> None:
    """The session goes on, so what was accepted for it is its own."""
    db.execute("UPDATE candidates SET unclaimed = 0 WHERE session = ? AND unclaimed", (session,))


def is_unclaimed(db: Database, project: str, text: str) -> bool:
    """Whether a person accepted this text for a session that never came back for it."""
    return db.execute(f"SELECT 1 FROM candidates WHERE {UNCLAIMED}", (project, text)).fetchone() is not None


def take_unclaimed(db: Database, project: str, text: str) -> bool:
    """It goes to one other session, and no further."""
    return db.execute(f"UPDATE candidates SET unclaimed = 0 WHERE {UNCLAIMED}", (project, text)).rowcount > 0


def deny(db: Database, id: int) -> None:
    db.execute("UPDATE candidates SET state = 'denied' WHERE id = ?", (id,))


def skip(db: Database, id: int) -> None:
    db.execute("UPDATE candidates SET state = 'skipped' WHERE id = ?", (id,))


def defer(db: Database, id: int) -> None:
    db.execute("UPDATE candidates SET deferred = 1 WHERE id = ?", (id,))


def withdraw(db: Database, session: str) -> list[str]:
    """What was accepted in a session, wherever it went from there. Returns the session of each candidate."""
    holding = "state = 'accepted' AND ? IN (session, inherited_from)"
    sessions = _sessions_where(db, holding, session)
    db.execute(f"UPDATE candidates SET state = 'withdrawn' WHERE {holding}", (session,))
    return sessions


def withdraw_memory(db: Database, project: str, memory: str) -> list[str]:
    holding = "state = 'accepted' AND project = ? AND memory = ?"
    sessions = _sessions_where(db, holding, project, memory)
    db.execute(f"UPDATE candidates SET state = 'withdrawn' WHERE {holding}", (project, memory))
    return sessions


def reword_pending(db: Database, memory: str, text: str) -> None:
    db.execute("UPDATE candidates SET text = ? WHERE memory = ? AND state = 'pending'", (text, memory))


def set_sent(db: Database, session: str, text: str, sent: bool) -> None:
    db.execute("UPDATE candidates SET sent = ? WHERE session = ? AND text = ?", (sent, session, text))


def mark_told(db: Database, session: str) -> int:
    """Returns how many pending candidates the person had not been told of."""
    query = "UPDATE candidates SET told = 1 WHERE session = ? AND state = 'pending' AND NOT told"
    return db.execute(query, (session,)).rowcount


def announce(db: Database, known: Sequence[int]) -> int:
    """Returns how many questions wait that no person at a terminal had learnt of, besides the `known` ones."""
    fresh = "state = 'pending' AND NOT announced"
    rows = db.execute(f"SELECT id, project, text, deferred FROM candidates WHERE {fresh}").fetchall()
    db.executemany("UPDATE candidates SET announced = 1 WHERE id = ?", [(row["id"],) for row in rows])
    seen = {(row["project"], row["text"]) for row in rows if row["id"] in known or row["deferred"]}
    return len({(row["project"], row["text"]) for row in rows} - seen)


# Each of the deletions returns the sessions that lost a candidate.


def delete(db: Database, id: int) -> list[str]:
    return _delete(db, "id = ?", id)


def delete_if_turned_down(db: Database, session: str, text: str) -> list[str]:
    return _delete(db, "session = ? AND text = ? AND state NOT IN ('pending', 'accepted')", session, text)


def delete_of_session(db: Database, session: str) -> list[str]:
    return _delete(db, "session = ?", session)


def delete_of_memory(db: Database, memory: str) -> list[str]:
    return _delete(db, "memory = ?", memory)


def delete_with_text(db: Database, text: str) -> list[str]:
    return _delete(db, "text = ?", text)


def delete_of_episodes(db: Database, episodes: list[int]) -> list[str]:
    """Only those that lasted for these episodes alone."""
    ids = _unlink(db, episodes, "TRUE")
    return _delete(db, f"id IN (SELECT value FROM json_each(?)) AND {PASSING} AND {NO_EPISODE}", quick_json.dumps(ids))


def delete_questions_of_episodes(db: Database, episodes: list[int]) -> None:
    """Those that wait for these episodes alone. What was decided stays, so no block changes."""
    ids = _unlink(db, episodes, "candidate IN (SELECT id FROM candidates WHERE state = 'pending')")
    _delete(db, f"id IN (SELECT value FROM json_each(?)) AND {NO_EPISODE}", quick_json.dumps(ids))


def _unlink(db: Database, episodes: list[int], condition: str) -> list[int]:
    """Returns the candidates that were recalled for these episodes."""
    links = f"FROM recalled_for WHERE episode IN (SELECT value FROM json_each(?)) AND {condition}"
    values = (quick_json.dumps(episodes),)
    ids = [row["candidate"] for row in db.execute(f"SELECT candidate {links}", values)]
    db.execute(f"DELETE {links}", values)
    return ids


def delete_passing(db: Database, before: float) -> list[str]:
    return _delete(db, f"at < ? AND {PASSING} AND {NO_EPISODE}", before)


def delete_of_unknown_sessions(db: Database, before: float) -> list[str]:
    return _delete(db, f"at < ? AND session NOT IN (SELECT id FROM sessions) AND {NO_EPISODE}", before)


def _delete(db: Database, condition: str, *values: object) -> list[str]:
    sessions = _sessions_where(db, condition, *values)
    db.execute(f"DELETE FROM candidates WHERE {condition}", values)
    return sessions


def _sessions_where(db: Database, condition: str, *values: object) -> list[str]:
    return [row["session"] for row in db.execute(f"SELECT session FROM candidates WHERE {condition}", values)]
