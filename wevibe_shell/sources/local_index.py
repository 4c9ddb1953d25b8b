"""The local store's FTS5 index of terms."""

import sqlite3

from wevibe_shell.memory import terms
from wevibe_shell.memory.model import Memory, Query


class Index:
    def __init__(self, db: sqlite3.Connection, shelf: str) -> None:
        self.db = db
        self.shelf = shelf

    def candidates(self, query: Query) -> list[int]:
        found: set[int] = set()
        for probe in terms.probes(query):
            rows = self.db.execute(
                "SELECT m.number FROM memory_terms(?) t CROSS JOIN memories m ON m.number = t.rowid"
                " WHERE m.shelf = ? ORDER BY t.rowid DESC LIMIT ?",
                [" ".join(f'"{term}"' for term in probe), self.shelf, terms.PER_PROBE],
            )
            found.update(row[0] for row in rows)
        return sorted(found)

    def add(self, number: int, memory: Memory) -> None:
        text = " ".join(terms.memory_terms(memory))
        self.db.execute("INSERT INTO memory_terms (rowid, terms) VALUES (?, ?)", [number, text])

    def remove(self, number: int) -> None:
        self.db.execute("DELETE FROM memory_terms WHERE rowid = ?", [number])

    def clear(self) -> None:
        self.db.execute(
            "DELETE FROM memory_terms WHERE rowid IN (SELECT number FROM memories WHERE shelf = ?)", [self.shelf]
        )

    def purge(self) -> None:
        """FTS5 only marks a row as deleted. Its terms stay in the file until the segments are merged."""
        self.db.execute("INSERT INTO memory_terms (memory_terms) VALUES ('optimize')")

    def version(self) -> int | None:
        row = self.db.execute("SELECT terms_version FROM memory_shelves WHERE shelf = ?", [self.shelf]).fetchone()
        return row[0] if row else None

    def set_version(self, version: int) -> None:
        self.db.execute("INSERT OR REPLACE INTO memory_shelves VALUES (?, ?)", [self.shelf, version])
