"""Numbers and counts the runs, and keeps the last greens. Every wrapped command loads this, so it stays small."""

import os
from binascii import crc32

from wevibe_shell.paths import remove, state_folder, state_path
from wevibe_shell.store.connection import Database, transaction
from wevibe_shell.store.counters import count

KEPT_RUNS = 1000  # besides those that the journal needs
# The last green of each command is a small file there, so that a green run's end waits for no lock.
GREENS = "greens"
KEPT_GREENS = 2000
RECORD_BYTES = 96  # Each write covers the one before it.


def begin_run(db: Database, root: str, session: str, started: float, program: str = "", counted: bool = True) -> int:
    """Returns the run's number, which orders runs whatever the clock does. Give `program` for an agent's run."""
    with transaction(db):
        query = "INSERT INTO runs (root, session, started, program) VALUES (?, ?, ?, ?)"
        row = db.execute(query, (root, session, started, _checksum(program) if program else None))
        number = row.lastrowid or 0
        db.execute("DELETE FROM runs WHERE id <= ? AND step IS NULL", (number - KEPT_RUNS,))
        count(db, "runs", counted)
    return number


def next_number(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM runs").fetchone()[0])


def claim_wrapped(db: Database, sessions: list[str], since: float, programs: frozenset[str] | None) -> dict[int, int]:
    """An agent's runs of the programs (None: any) through wv since then, for `ran`. A run is given only once."""
    sums = set(map(_checksum, programs or ()))
    with transaction(db):
        rows = db.execute("SELECT id, session, program FROM runs WHERE program NOT NULL AND started >= ?", (since,))
        claimed = {id: sum for id, session, sum in rows if session in sessions and (not sums or sum in sums)}
        db.executemany("UPDATE runs SET program = NULL WHERE id = ?", [(id,) for id in claimed])
    return claimed


def ran(claimed: dict[int, int], program: str) -> bool:
    return _checksum(program) in claimed.values()


def any_is_red(db: Database, claimed: dict[int, int]) -> bool:
    query = "SELECT 1 FROM results WHERE last_run = ? AND status IN ('failed', 'brought')"
    return any(db.execute(query, (number,)).fetchone() for number in claimed)


def misses_a_program(db: Database, root: str) -> bool:
    """Whether an open episode may be that of a command that was not found."""
    query = "SELECT 1 FROM episodes JOIN results ON episode = episodes.id WHERE episodes.root = ? AND first LIKE ?"
    return db.execute(query, (root, "%: %not found%")).fetchone() is not None


def end_run(db: Database, number: int, ended: float) -> None:
    db.execute("UPDATE runs SET ended = ? WHERE id = ?", (ended, number))


def has_open_episode(db: Database, root: str) -> bool:
    return db.execute("SELECT 1 FROM episodes WHERE root = ? LIMIT 1", (root,)).fetchone() is not None


def last_red_runner(db: Database, root: str) -> str:
    query = "SELECT json_extract(failure, '$.runner') FROM last_reds WHERE root = ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (root,)).fetchone()
    return row[0] if row else ""


def has_unannounced(db: Database) -> bool:
    """Whether a candidate waits that no person at a terminal has learnt of."""
    return db.execute("SELECT 1 FROM candidates WHERE state = 'pending' AND NOT announced").fetchone() is not None


def windows_since(db: Database, root: str, number: int) -> list[tuple[float, float]]:
    """When the runs after this one started and ended."""
    rows = db.execute("SELECT started, ended FROM runs WHERE id > ? AND root = ? AND ended NOT NULL", (number, root))
    return [(started, ended) for started, ended in rows]


def previous_start(db: Database, root: str, number: int) -> float | None:
    query = "SELECT started FROM runs WHERE id < ? AND root = ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (number, root)).fetchone()
    return row[0] if row else None


def first_start(db: Database, sessions: list[str]) -> float | None:
    query = f"SELECT min(started) FROM runs WHERE started > 0 AND session IN ({', '.join('?' * len(sessions))})"
    started: float | None = db.execute(query, sessions).fetchone()[0]
    return started


def _checksum(program: str) -> int:
    """Stored in place of the name, which would have to be redacted."""
    return crc32(program.rpartition("/")[2].encode(errors="replace"))


def command_id(main_root: str, folder: str, argv: tuple[str, ...]) -> str:
    """The same in all worktrees of a project. Stored in place of the command, which would have to be redacted."""
    project = crc32(main_root.encode(errors="replace"))
    command = crc32("\0".join((folder, *argv)).encode(errors="replace"))
    return f"{project:08x}{command:08x}"


def note_green(command: str, at: float, commit: str, clean: bool) -> None:
    folder = state_folder(GREENS)
    path = os.path.join(folder, command)
    if not os.path.exists(path):
        _make_room(folder)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(f"{at:.6f},{commit},{clean:d}".ljust(RECORD_BYTES).encode())


def last_green(command: str) -> tuple[float, str, bool] | None:
    """Its time, its commit, and whether the tree was clean."""
    try:
        with open(state_path(GREENS, command), encoding="ascii") as file:
            at, commit, clean = file.read(RECORD_BYTES).split(",")
        return float(at), commit, bool(int(clean))
    except (OSError, ValueError):  # There was none, or a crash left the file empty.
        return None


def _make_room(folder: str) -> None:
    """Half go at once, so that few runs pay for it."""
    names = os.listdir(folder)
    if len(names) < KEPT_GREENS:
        return
    names.sort(key=lambda name: last_green(name) or (0.0, "", False))
    for name in names[: -KEPT_GREENS // 2]:
        remove(os.path.join(folder, name))
