"""The memories on this machine, in SQLite."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from wevibe_shell.errors import WvError
from wevibe_shell.matching import terms
from wevibe_shell.matching.rank import rank
from wevibe_shell.memory.model import Match, Memory, Query
from wevibe_shell.memory.records import from_record, to_record
from wevibe_shell.project.project import Project
from wevibe_shell.store import backup, privacy, projects
from wevibe_shell.store.connection import empty_write_ahead_log, transaction
from wevibe_shell.store.memory_index import Index
from wevibe_shell.store.turns import batched, in_turns

MAX_MATCHES = 20
COUNTED = 1000

# Each memory that was written, after the one that it replaced.
Written = list[tuple[Memory | None, Memory]]


class Prepared(NamedTuple):
    """The slow part of storing a memory, which an import does before it takes the write lock."""

    memory: Memory
    columns: tuple[object, ...]
    terms: list[str]


def prepare(memory: Memory) -> Prepared:
    record, origin = to_record(memory), memory.origin
    from_record(record)  # what could not be read back is refused now
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    columns = (memory.date, memory.type, origin.fingerprint, origin.name, origin.private, *_repeat_hashes(memory), text)
    return Prepared(memory, columns, terms.memory_terms(memory))


class LocalStore:
    """One collection of memories. Collections share their tables and see nothing of each other."""

    def __init__(self, db: sqlite3.Connection, collection: str = "") -> None:
        self.db = db
        self.collection = collection
        self.index = Index(db, collection)

    def search(self, query: Query) -> list[Match]:
        matches = self._search(query)
        any_foreign = any(match.memory.origin.fingerprint != query.origin.fingerprint for match in matches)
        if any_foreign and not self.collection and privacy.follow_all_markers(self):
            return self._search(query)
        return matches

    def was_ever_used(self) -> bool:
        return self.index.version() is not None

    def _search(self, query: Query) -> list[Match]:
        if not self.was_ever_used():  # a search should not have to write
            return []
        self._renew_index()
        numbers = json.dumps(self.index.candidates(query))
        rows = self.db.execute(
            "SELECT record FROM memories WHERE number IN (SELECT value FROM json_each(?)) AND +collection = ?",
            [numbers, self.collection],
        )
        return rank(query, map(_memory, rows), among=self._rough_count())[:MAX_MATCHES]

    def add(self, memory: Memory) -> Memory:
        """Store a memory, or count it towards the one that it repeats. Returns the stored one."""
        with transaction(self.db):
            memory = self._as_private_as_its_project(memory)
            row = self.db.execute(
                "SELECT record FROM memories WHERE +collection = ? AND (same_text = ? OR same_fix = ?) ORDER BY number",
                [self.collection, *_repeat_hashes(memory)],
            ).fetchone()
            if row:
                repeated = _memory(row)
                memory = repeated._replace(seen=repeated.seen + memory.seen)
            self.put(memory)
        return memory

    def put(self, memory: Memory) -> None:
        """Insert, or replace the memory with the same id."""
        self.put_all([prepare(memory)])

    def put_all(self, rows: Iterable[Prepared], keep_private: bool = False) -> Written:
        """All or nothing, for distinct ids. With `keep_private`, no private memory is replaced by a public one."""
        written, to_index = [], []
        with transaction(self.db):
            if not self.was_ever_used():  # An older index is left to the next search, which holds no lock.
                self._renew_index()
            for row in rows:
                memory = self._as_private_as_its_project(row.memory)
                known = self.get(memory.id)
                if keep_private and known and known.origin.private:
                    memory = memory._replace(origin=known.origin)
                if known == memory:
                    continue
                if known:
                    self.remove(memory.id)
                columns = row.columns if memory is row.memory else prepare(memory).columns
                to_index.append((self._insert(memory.id, columns), memory, row.terms))
                written.append((known, memory))
            # Apart, as each insert above runs a trigger, and that makes FTS5 write out all that it holds.
            for number, memory, index_terms in to_index:
                self.index.add(number, memory, index_terms)
        return written

    def _insert(self, id: str, columns: tuple[object, ...]) -> int:
        inserted = self.db.execute(
            "INSERT INTO memories (collection, id, date, type, fingerprint, project, private, same_text, same_fix,"
            " record) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [self.collection, id, *columns],
        )
        return inserted.lastrowid or 0

    def _as_private_as_its_project(self, memory: Memory) -> Memory:
        """It may come from an older export, or from a branch that lacks the marker."""
        if self.collection or memory.origin.private or not projects.is_private(self.db, memory.origin.fingerprint):
            return memory
        return _with_origin(memory, private=True)

    def get(self, id: str) -> Memory | None:
        row = self.db.execute(
            "SELECT record FROM memories WHERE collection = ? AND id = ?", [self.collection, id]
        ).fetchone()
        return _memory(row) if row else None

    def find(self, id_or_prefix: str) -> Memory:
        rows = self.db.execute(
            "SELECT record FROM memories WHERE collection = ? AND id >= ? AND id < ? ORDER BY id LIMIT 2",
            [self.collection, id_or_prefix, id_or_prefix + "\x7f"],
        )
        found = [_memory(row) for row in rows]
        if not found or not id_or_prefix:
            raise WvError(f"no memory has the id {id_or_prefix!r}: `wv memory list` shows the ids")
        if len(found) > 1 and found[0].id != id_or_prefix:
            raise WvError(f"{id_or_prefix!r} begins both {found[0].id} and {found[1].id}: give more of the id")
        return found[0]

    def list(
        self, project: str | None = None, type: str | None = None, text: str | None = None, limit: int | None = None
    ) -> Iterator[Memory]:
        """Newest first. `project` is a name or a fingerprint; `text` is any part of the text, in any case."""
        rows = self.db.execute(
            "SELECT record FROM memories WHERE collection = :collection AND (:type IS NULL OR type = :type)"
            " AND (:project IS NULL OR :project IN (project, fingerprint)) ORDER BY date DESC, number DESC",
            {"collection": self.collection, "type": type, "project": project},
        )
        wanted = (text or "").casefold()
        return islice((memory for memory in map(_memory, rows) if wanted in memory.text.casefold()), limit)

    def count(self) -> int:
        return int(
            self.db.execute("SELECT count(*) FROM memories WHERE collection = ?", [self.collection]).fetchone()[0]
        )

    def forget(self, *ids: str) -> None:
        """Inside a transaction, the caller must call `wipe_traces` after its commit."""
        with transaction(self.db):
            for id in ids:
                self.remove(id)
            self.index.purge()
            backup.ask_for_compaction(self.db)
        if not self.db.in_transaction:
            self.wipe_traces()

    def wipe_traces(self) -> bool:
        """Of forgotten text. False if other processes keep it in the write-ahead log for now."""
        backup.write_queued(self.db)
        return empty_write_ahead_log(self.db)

    def follow_privacy(self, project: Project) -> None:
        privacy.follow_marker(self, project)

    def set_private(self, fingerprint: str, private: bool) -> None:
        """A project that is noted as private has no public memory, wherever this is cut short."""
        if not private:
            with transaction(self.db):
                projects.set_private(self.db, fingerprint, False)
        self._change_origins(fingerprint, not private, private=private)
        with transaction(self.db):
            self._change_origins(fingerprint, not private, private=private)  # those that were kept meanwhile
            projects.set_private(self.db, fingerprint, private)

    def move(self, fingerprint: str, project: Project) -> None:
        """Give a project the memories that it kept under an earlier fingerprint."""
        origin = {"fingerprint": project.fingerprint, "name": project.name, "private": project.marker.private}
        for was_private in (False, True):
            self._change_origins(fingerprint, was_private, **origin)

    def _change_origins(self, of_project: str, was_private: bool, **changes: Any) -> None:
        """In batches. Another process may be at the same work, or edit or forget a memory meanwhile."""
        rows = self.db.execute(
            "SELECT id FROM memories WHERE collection = ? AND fingerprint = ? AND private = ?",
            [self.collection, of_project, was_private],
        ).fetchall()
        memories = filter(None, (self.get(row["id"]) for row in rows))
        changed = ((memory, prepare(_with_origin(memory, **changes))) for memory in memories)
        for batch in in_turns(batched(changed)):
            with transaction(self.db):
                self.put_all(self._still_due(batch, changes))

    def _still_due(self, batch: Iterable[tuple[Memory, Prepared]], changes: dict[str, Any]) -> Iterator[Prepared]:
        for before, row in batch:
            now = self.get(before.id)
            if now == before:
                yield row
            elif now and now != row.memory:
                yield prepare(_with_origin(now, **changes))

    def clear(self) -> None:
        with transaction(self.db):
            self.index.clear()
            self.db.execute("DELETE FROM memories WHERE collection = ?", [self.collection])

    def _rough_count(self) -> int:
        """Counting takes as long as the collection is, so for a long one the highest row number stands in."""
        row = self.db.execute(
            "SELECT count(*), (SELECT max(number) FROM memories)"
            " FROM (SELECT 1 FROM memories WHERE collection = ? LIMIT ?)",
            [self.collection, COUNTED],
        ).fetchone()
        return int(row[0] if row[0] < COUNTED else row[1])

    def remove(self, id: str) -> None:
        """Quicker than `forget`, but its terms linger in the file. Call it inside a transaction."""
        row = self.db.execute(
            "SELECT number FROM memories WHERE collection = ? AND id = ?", [self.collection, id]
        ).fetchone()
        if row:
            self.db.execute("DELETE FROM memories WHERE number = ?", [row["number"]])
            self.index.remove(row["number"])

    def _renew_index(self) -> None:
        """Index the collection again if another release's terms are in it."""
        if self.index.version() == terms.VERSION:
            return
        rows = self.db.execute("SELECT number, record FROM memories WHERE collection = ?", [self.collection]).fetchall()
        for batch in in_turns(batched((row, prepare(_memory(row))) for row in rows)):
            with transaction(self.db):
                for row, prepared in batch:
                    self._index_again(row, prepared)
        with transaction(self.db):
            self.index.set_version(terms.VERSION)

    def _index_again(self, row: sqlite3.Row, prepared: Prepared) -> None:
        """Unless another process has since replaced or forgotten it."""
        query = "UPDATE memories SET same_text = ?, same_fix = ? WHERE number = ? AND record = ?"
        if self.db.execute(query, [*_repeat_hashes(prepared.memory), *row]).rowcount:
            self.index.remove(row["number"])
            self.index.add(row["number"], prepared.memory, prepared.terms)


def _memory(row: sqlite3.Row) -> Memory:
    return from_record(json.loads(row["record"]))


def _with_origin(memory: Memory, **changes: Any) -> Memory:
    return memory._replace(origin=memory.origin._replace(**changes))


def _repeat_hashes(memory: Memory) -> tuple[int, int | None]:
    """Memories repeat each other only if the same queries can find them."""
    audience = f"{memory.origin.fingerprint}!" if memory.origin.private else ""
    signature = memory.signature
    if signature and signature.generic:
        audience += signature.key
    same_fix = _hash(audience, signature.digest, memory.fix) if signature and memory.fix else None
    return _hash(audience, memory.text), same_fix


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest(), signed=True)
