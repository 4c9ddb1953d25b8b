"""The open episodes, and the results of all episodes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from sqlite3 import Row

from wevibe_shell.rules.model import Episode, Moment, Result
from wevibe_shell.rules.series import Sighting
from wevibe_shell.rules.spans import Span, span_of
from wevibe_shell.runners.model import Failure
from wevibe_shell.store.connection import Database

KEPT_RESULTS = 10_000  # of episodes that have ended
MAX_RECENT = 200
# What is known of a result's first run is written once.
SAVE_RESULT = """
    INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
        status = excluded.status, first_run = excluded.first_run, last_run = excluded.last_run,
        first = excluded.first, latest = excluded.latest, memory = excluded.memory,
        at = CASE last_run WHEN excluded.last_run THEN at ELSE excluded.at END
"""


def open_episodes(db: Database, root: str) -> list[Episode]:
    rows = db.execute(
        "SELECT results.id, results.key, episode, status, first_run, last_run, first, latest, memory, reds"
        " FROM episodes JOIN results ON episode = episodes.id"
        " WHERE +episodes.root = ? ORDER BY episodes.id, results.id",  # The + keeps SQLite from sorting all rows.
        (root,),
    )
    episodes = []
    for id, group in groupby(rows, key=lambda row: row["episode"]):
        own = list(group)
        episodes.append(Episode(own[0]["key"], tuple(map(_result, own)), own[0]["reds"], id))
    return episodes


def open_ids(db: Database, root: str) -> dict[str, int]:
    """By key."""
    return dict(db.execute("SELECT key, id FROM episodes WHERE root = ?", (root,)).fetchall())


def had_error(db: Database, root: str, message: str) -> bool:
    """In an episode that has ended."""
    query = (
        "SELECT 1 FROM results WHERE root = ? AND status = 'failed' AND episode NOT IN (SELECT id FROM episodes)"
        " AND json_extract(first, '$.message') = ?"
    )
    return db.execute(query, (root, message)).fetchone() is not None


def recent_spans(db: Database, root: str, since: int) -> list[Span]:
    """The errors that were last seen in that run or later, latest first."""
    rows = db.execute(
        "SELECT *, (SELECT min(first_run) FROM results AS later"
        "  WHERE later.episode = results.episode AND later.id > results.id AND later.status != 'brought') AS ended"
        " FROM results WHERE root = ? AND last_run >= ? AND status = 'failed' ORDER BY last_run DESC LIMIT ?",
        (root, since, MAX_RECENT),
    )
    return [span_of(row["key"], _result(row))._replace(ended=row["ended"]) for row in rows]


def sightings(db: Database, keys: list[str]) -> dict[str, list[Sighting]]:
    """The results of these keys in all worktrees, oldest first."""
    query = "SELECT * FROM results WHERE key IN (SELECT value FROM json_each(?)) ORDER BY first_at, id"
    by_key: dict[str, list[Sighting]] = {}
    for row in db.execute(query, (json.dumps(keys),)):
        first = Moment(row["first_at"], row["first_commit"], bool(row["first_clean"]))
        failure = load_failure(row["latest"] or row["first"]) if row["first"] else None
        by_key.setdefault(row["key"], []).append(Sighting(row["root"], first, row["at"], failure, row["command_id"]))
    return by_key


def keys_ended_since(db: Database, root: str, number: int) -> set[str]:
    query = "SELECT key FROM results WHERE root = ? AND last_run > ? AND status IN ('passed', 'gone')"
    return {key for (key,) in db.execute(query, (root, number))}


def save(
    db: Database, root: str, moved: Sequence[Episode], before: Sequence[Episode], now: Moment, command_id: str
) -> None:
    """`before` are the episodes as they are stored. A result that was only seen again is not written anew."""
    stored = {result.id: result for episode in before for result in episode.results}
    reds = [(episode.reds, episode.id) for episode in moved if episode.id]
    _set_with_time(db, "episodes", "reds", reds, now.at)
    seen_again, written = [], []
    for episode in moved:
        id = episode.id or _add_episode(db, root, episode, now)
        for result in episode.results:
            old = stored.get(result.id)
            if old is None or _lasting(old) != _lasting(result):
                written.append((result.id, root, episode.key, id, *_columns(result), now.at, *now, command_id))
            elif old.last_run != result.last_run:
                seen_again.append((result.last_run, result.id))
    _set_with_time(db, "results", "last_run", seen_again, now.at)
    db.executemany(SAVE_RESULT, written)


def _set_with_time(db: Database, table: str, column: str, rows: Iterable[tuple[int, int | None]], at: float) -> None:
    """Each row is a value and an id. Thousands mostly get the same value, and one statement for them is quicker."""
    ids_by_value = defaultdict(list)
    for value, id in rows:
        ids_by_value[value].append(id)
    query = f"UPDATE {table} SET {column} = ?, at = ? WHERE id IN (SELECT value FROM json_each(?))"
    db.executemany(query, [(value, at, json.dumps(ids)) for value, ids in ids_by_value.items()])


def _add_episode(db: Database, root: str, episode: Episode, now: Moment) -> int:
    row = db.execute("INSERT INTO episodes VALUES (NULL, ?, ?, ?, ?)", (root, episode.key, episode.reds, now.at))
    return row.lastrowid or 0


def _lasting(result: Result) -> tuple[object, ...]:
    """All that stays when a run shows the same again."""
    return result.status, result.first_run, result.first, result.latest, result.memory


def add_past_result(db: Database, root: str, key: str, result: Result, at: float, first_at: float = 0) -> None:
    """From a transcript. It has no episode, and its runs no numbers: only the times of its last and first place it."""
    columns = _columns(result._replace(first_run=0, last_run=0, memory=""))
    db.execute(SAVE_RESULT, (None, root, key, 0, *columns, at, *Moment(first_at or at), ""))


def close(db: Database, ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM episodes WHERE id = ?", [(id,) for id in ids])


def note_unproven(db: Database, root: str, spans: Iterable[Span], memory: str) -> None:
    """If one of these errors comes back, that memory has to go."""
    query = "UPDATE results SET memory = ? WHERE root = ? AND last_run = ? AND key = ?"
    db.executemany(query, [(memory, root, span.last_run, span.key) for span in spans])


def unproven_before(db: Database, root: str, number: int) -> list[Span]:
    """The errors whose fix may yet have to go, and whose key passed in that run."""
    rows = db.execute(
        "SELECT * FROM results WHERE root = :root AND memory != '' AND episode IN"
        " (SELECT episode FROM results WHERE root = :root AND status = 'passed' AND first_run = :number)",
        {"root": root, "number": number},
    )
    return [span_of(row["key"], _result(row)) for row in rows]


def clear_unproven(db: Database, root: str, memory: str) -> None:
    db.execute("UPDATE results SET memory = '' WHERE root = ? AND memory = ?", (root, memory))


def idle_since(db: Database, moment: float) -> dict[str, list[int]]:
    """The ids of the episodes with no red since then, by root."""
    idle: dict[str, list[int]] = {}
    for id, root in db.execute("SELECT id, root FROM episodes WHERE at < ?", (moment,)):
        idle.setdefault(root, []).append(id)
    return idle


def prune_results(db: Database, before: float) -> None:
    ended = "episode NOT IN (SELECT id FROM episodes)"
    latest = f"SELECT id FROM results WHERE {ended} ORDER BY at DESC, id DESC LIMIT {KEPT_RESULTS}"
    db.execute(f"DELETE FROM results WHERE {ended} AND (at < ? OR id NOT IN ({latest}))", (before,))


def dump_failure(failure: Failure) -> str:
    return json.dumps(failure._asdict())


@lru_cache(maxsize=10_000)  # so that the warm-up can read them
def load_failure(text: str) -> Failure:
    fields = json.loads(text)
    fields["files"] = tuple(fields["files"])
    return Failure(**fields)


def _columns(result: Result) -> tuple[object, ...]:
    first = dump_failure(result.first) if result.status in ("failed", "brought") else None
    latest = None if result.latest == result.first else dump_failure(result.latest)
    return result.status, result.first_run, result.last_run, first, latest, result.memory


def _result(row: Row) -> Result:
    first = load_failure(row["first"])
    latest = load_failure(row["latest"]) if row["latest"] else first
    return Result(row["status"], row["first_run"], row["last_run"], first, latest, row["memory"], row["id"])
