"""The open episodes of one worktree in the database, with the scenes of their last reds."""

import json
from collections.abc import Iterable

from wevibe_shell.episodes.model import Episode, Scene
from wevibe_shell.project.history import History
from wevibe_shell.project.snapshot import Entry, Snapshot
from wevibe_shell.project.surroundings import Surroundings
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.store.connection import Database

KEPT_SCENES = 8


class EpisodeTable:
    def __init__(self, db: Database, root: str) -> None:
        self.db = db
        self.root = root

    def open_episodes(self) -> list[Episode]:
        return [
            Episode(
                id=row["id"],
                key=row["key"],
                failure=load_failure(row["failure"]),
                last_red=row["last_red"],
                reds=row["reds"],
                quiet_since=row["quiet_since"],
                first_head=row["first_head"],
                attempts=tuple(json.loads(row["attempts"])),
                undoings=tuple(json.loads(row["undoings"])),
            )
            for row in self.db.execute("SELECT * FROM episodes WHERE root = ? ORDER BY id", (self.root,))
        ]

    def open(self, key: str, failure: Failure, red: Scene, quiet_since: float | None) -> None:
        self.db.execute(
            "INSERT INTO episodes (root, key, last_red, reds, quiet_since, first_head, attempts, failure)"
            " VALUES (?, ?, ?, 1, ?, ?, '[]', ?)",
            (self.root, key, red.number, quiet_since, red.snapshot.head if red.snapshot else "", dump_failure(failure)),
        )

    def update(self, episode: Episode) -> None:
        tried = json.dumps(episode.attempts), json.dumps(episode.undoings)
        self.db.execute(
            "UPDATE episodes SET last_red = ?, reds = ?, attempts = ?, undoings = ?, failure = ? WHERE id = ?",
            (episode.last_red, episode.reds, *tried, dump_failure(episode.failure), episode.id),
        )

    def delete(self, ids: Iterable[int]) -> None:
        self.db.executemany("DELETE FROM episodes WHERE id = ?", [(id,) for id in ids])

    def latest_red(self) -> Scene | None:
        number = self.db.execute("SELECT max(id) FROM reds WHERE root = ?", (self.root,)).fetchone()[0]
        return self.red(number)

    def scenes_between(self, first: int, last: int) -> list[Scene]:
        query = "SELECT id FROM reds WHERE root = ? AND id > ? AND id < ? ORDER BY id DESC LIMIT ?"
        rows = self.db.execute(query, (self.root, first, last, KEPT_SCENES)).fetchall()
        return [scene for row in reversed(rows) if (scene := self.red(row[0]))]

    def red(self, number: int) -> Scene | None:
        row = self.db.execute("SELECT * FROM reds WHERE id = ?", (number,)).fetchone()
        if row is None:
            return None
        argv, *rest = json.loads(row["invocation"])
        return Scene(
            number=number,
            session=row["session"],
            at=row["at"],
            invocation=Invocation(tuple(argv), *rest),
            snapshot=_load_snapshot(row["snapshot"]),
            surroundings=Surroundings(*json.loads(row["surroundings"])),
        )

    def keep_red(self, scene: Scene, copies: dict[str, str]) -> None:
        facts = map(json.dumps, (scene.invocation, scene.snapshot, scene.surroundings))
        self.db.execute(
            "INSERT INTO reds VALUES (?, ?, ?, ?, ?, ?, ?)", (scene.number, self.root, scene.session, scene.at, *facts)
        )
        self.db.executemany(
            "INSERT OR IGNORE INTO copies VALUES (?, ?, ?)", [(self.root, *copy) for copy in copies.items()]
        )

    def copy(self, content_id: str) -> str | None:
        row = self.db.execute("SELECT text FROM copies WHERE root = ? AND id = ?", (self.root, content_id)).fetchone()
        return row[0] if row else None

    def drop_unused(self) -> None:
        """Scenes and copies go as soon as no open episode needs them: its last red, and the latest that it sat out."""
        dropped = self.db.execute(
            "DELETE FROM reds WHERE root = :root AND NOT EXISTS (SELECT 1 FROM episodes WHERE last_red = reds.id)"
            " AND id NOT IN (SELECT id FROM reds WHERE root = :root"
            " AND id > (SELECT min(last_red) FROM episodes WHERE root = :root) ORDER BY id DESC LIMIT :kept)",
            {"root": self.root, "kept": KEPT_SCENES},
        )
        if dropped.rowcount:
            rows = self.db.execute("SELECT snapshot FROM reds WHERE root = ?", (self.root,))
            snapshots = filter(None, (_load_snapshot(row[0]) for row in rows))
            used = [entry.id for snapshot in snapshots for entry in snapshot.files.values()]
            self.db.execute(
                "DELETE FROM copies WHERE root = ? AND id NOT IN (SELECT value FROM json_each(?))",
                (self.root, json.dumps(used)),
            )


def dump_failure(failure: Failure) -> str:
    return json.dumps(failure._asdict())


def load_failure(text: str) -> Failure:
    failure = Failure(**json.loads(text))
    return failure._replace(files=tuple(failure.files))


def _load_snapshot(text: str) -> Snapshot | None:
    if (stored := json.loads(text)) is None:
        return None
    head, history, files = stored
    return Snapshot(head, History(*history), {path: Entry(*entry) for path, entry in files.items()})
