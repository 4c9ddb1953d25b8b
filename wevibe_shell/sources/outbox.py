"""What the sources have yet to be told. An event is stored with the change that it tells of, or not at all."""

import json
import os
import time
from collections.abc import Iterable
from sqlite3 import Row

from wevibe_shell.sources.source import Event, Ticket
from wevibe_shell.sources.wake import any_due, start_sender
from wevibe_shell.store.connection import Database, transaction


def new_event_id() -> str:
    return os.urandom(16).hex()


def events_for(tickets: str, memory: str, kind: str, id: str, **details: str) -> list[Event]:
    """`tickets` is what `dump_tickets` gave."""
    return [Event(ticket, memory, kind, id, details) for ticket in load_tickets(tickets)]


def post(db: Database, events: list[Event]) -> None:
    """May be called inside a transaction: the sender waits for its end."""
    if not events:
        return
    with transaction(db):
        db.executemany(
            "INSERT INTO outbox (source, address, memory, event, at) VALUES (?, ?, ?, ?, ?)",
            [(it.ticket.source, it.ticket.address, it.memory, json.dumps(it), time.time()) for it in events],
        )
    if any_due(db):
        start_sender()


def event_in(row: Row) -> Event:
    ticket, *rest = json.loads(row["event"])
    return Event(Ticket(*ticket), *rest)._replace(maybe_arrived=bool(row["maybe_arrived"]))


def dump_tickets(tickets: Iterable[Ticket]) -> str:
    return json.dumps(list(tickets))


def load_tickets(text: str) -> list[Ticket]:
    return [Ticket(*ticket) for ticket in json.loads(text)]


def waiting_for(db: Database, source: str) -> int:
    return int(db.execute("SELECT count(*) FROM outbox WHERE source = ?", (source,)).fetchone()[0])


def retry_now(db: Database, source: str) -> None:
    """The source is back, so its events need not sit out their pause."""
    if waiting_for(db, source):
        db.execute("UPDATE outbox SET due = 0 WHERE source = ?", (source,))
        start_sender()
