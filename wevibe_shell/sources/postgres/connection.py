"""One transaction on an up-to-date schema. libpq's messages may quote the URL, so none is ever passed on."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wevibe_shell.errors import WvError
from wevibe_shell.sources.deadline import TOO_SLOW, seconds_left

try:
    import psycopg
except ImportError:
    raise WvError("its driver is missing; in wv's clone, run `pipx install --force '.[postgres]'`") from None

MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")
WRITERS_LOCK = int.from_bytes(b"wv")
CAUSES = {
    "password": "the server refused the password; mend postgres.url",
    "SASL authentication failed": "the pooler refused the password; mend postgres.url",
    "does not exist": "the server has no such database or role; create it, or mend postgres.url",
    "pg_hba.conf": "the server does not admit this user from this host; ask who runs it",
    "timeout": TOO_SLOW,
}
STATEMENT_POOLING = "its pooler refuses transactions; set PgBouncer's pool_mode to transaction or session"
UNREACHABLE = "cannot reach the server; start it, or mend postgres.url"

Connection = psycopg.Connection[tuple[Any, ...]]


@contextmanager
def connected(url: str, deadline: float) -> Iterator[Connection]:
    try:
        with _connect(url, deadline) as connection:
            _limit(connection, deadline)
            if _version(connection) != len(_migrations()):
                _migrate(connection)
                connection.commit()
                _limit(connection, deadline)
            yield connection
    except psycopg.errors.QueryCanceled:
        raise WvError(TOO_SLOW) from None
    except psycopg.errors.InsufficientPrivilege:
        raise WvError("this role may not create or use the wv_ tables; grant it that") from None
    except psycopg.Error as error:
        if "statement pooling mode" in str(error):
            raise WvError(STATEMENT_POOLING) from None
        cause = f"the server answered {type(error).__name__}" if error.sqlstate else "the connection was lost"
        raise WvError(cause) from None


def take_turn(connection: Connection) -> None:
    """Writers of memories go one at a time, until they commit, so that numbers appear in order."""
    connection.execute("SELECT pg_advisory_xact_lock(%s)", [WRITERS_LOCK])


def _connect(url: str, deadline: float) -> Connection:
    timeout = math.ceil(seconds_left(deadline))
    try:
        return psycopg.connect(
            url, connect_timeout=timeout, application_name="wv", client_encoding="utf8", prepare_threshold=None
        )
    except (psycopg.ProgrammingError, ValueError):
        raise WvError("postgres.url is no valid URL; percent-encode the marks in its password") from None
    except psycopg.Error as error:
        raise WvError(next((cause for sign, cause in CAUSES.items() if sign in str(error)), UNREACHABLE)) from None


def _limit(connection: Connection, deadline: float) -> None:
    """The server gives up when wv does. The planner would answer a LIMIT by scanning, which fails on rare terms."""
    milliseconds = math.ceil(1000 * seconds_left(deadline))
    connection.execute(
        f"SET LOCAL statement_timeout = {milliseconds}; SET LOCAL idle_in_transaction_session_timeout = {milliseconds};"
        " SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
    )


def _migrations() -> list[str]:
    return sorted(name for name in os.listdir(MIGRATIONS) if name.endswith(".sql"))


def _version(connection: Connection) -> int:
    if connection.execute("SELECT to_regclass('wv_migrations')").fetchone() == (None,):
        return 0
    return len(connection.execute("SELECT name FROM wv_migrations").fetchall())


def _migrate(connection: Connection) -> None:
    take_turn(connection)
    connection.execute("CREATE TABLE IF NOT EXISTS wv_migrations (name text PRIMARY KEY)")
    migrations, version = _migrations(), _version(connection)
    if version > len(migrations):
        raise WvError("a newer wv has changed its schema; upgrade wv")
    for name in migrations[version:]:
        with open(os.path.join(MIGRATIONS, name), "rb") as script:
            connection.execute(script.read())
        connection.execute("INSERT INTO wv_migrations VALUES (%s)", [name])
