"""The short-lived process that empties the outbox. What it leaves is taken up after a later run."""

import json
import os
import time
from sqlite3 import Row

from wevibe_shell.error_messages import explain
from wevibe_shell.log import log
from wevibe_shell.process.locks import try_lock
from wevibe_shell.project.marker import Marker
from wevibe_shell.project.root import find_worktree
from wevibe_shell.redact import redact
from wevibe_shell.settings import Settings
from wevibe_shell.sources.deadline import within
from wevibe_shell.sources.outbox import event_in
from wevibe_shell.sources.registry import open_source
from wevibe_shell.sources.shared import incoming, outgoing
from wevibe_shell.sources.source import Event, NotTaken, Refused
from wevibe_shell.sources.start_sender import LOCK, LONGEST_PAUSE_SECONDS, pause_before
from wevibe_shell.store import outbox
from wevibe_shell.store.connection import Database, connect, transaction

SEND_SECONDS = 10
LINGER_SECONDS = 5  # it stays for a retry that is due so soon
POLL_SECONDS = 0.2
GIVE_UP_SECONDS = 14 * 24 * 3600


def drain(db: Database) -> None:
    # Looking again after the lock is let go catches an event whose own sender found the lock taken.
    while _soon_due(db) and (lock := try_lock(LOCK)) is not None:
        while heads := _soon_due(db):
            due = [row for row in heads if not pause_before(row["due"])]
            for row in due:
                attempt(db, row)
            time.sleep(0 if due else POLL_SECONDS)
        lock.close()


def send(db: Database, event: Event) -> None:
    _refuse_if_private(event.source_ref.root)
    source = open_source(event.source_ref.source, db, Settings())
    within(SEND_SECONDS, lambda deadline: source.send(event, deadline))


def attempt(db: Database, row: Row) -> None:
    event, number = event_in(row), row["number"]
    pause = min(2 ** row["attempts"], LONGEST_PAUSE_SECONDS)
    # Noted first, in case this process dies with the request under way.
    if not outbox.begin_attempt(db, number, time.time() + pause):  # Its memory was forgotten meanwhile.
        return
    try:
        send(db, _redacted_anew(event))
    except Exception as error:
        final = isinstance(error, Refused) or time.time() - row["at"] > GIVE_UP_SECONDS
        log(f"{event.kind} for {event.source_ref.source} {'is dropped' if final else 'waits'}: {explain(error)}")
        if not final:
            maybe_arrived = event.maybe_arrived or not isinstance(error, NotTaken)
            outbox.postpone(db, number, time.time() + pause, maybe_arrived)
            return
    outbox.remove(db, number)


def _redacted_anew(event: Event) -> Event:
    """It may have waited since a release that knew fewer secrets."""
    details = dict(event.details)
    for name in details.keys() & {"text", "note"}:
        details[name] = redact(details[name])
    if "record" in details:
        record = json.loads(details["record"])
        redacted = outgoing(incoming(record, "waiting"))
        details["record"] = json.dumps({**redacted, "shared_by": record.get("shared_by", "")})
    return event._replace(details=details)


def _refuse_if_private(root: str) -> None:
    if not os.path.isdir(root):
        return
    marker = Marker(find_worktree(root))
    if marker.mistake:  # The event waits until that is mended.
        raise NotTaken(str(marker.mistake))
    if marker.private:
        raise Refused("its project has become private")


def _soon_due(db: Database) -> list[Row]:
    with transaction(db):  # This waits for whoever is still posting.
        return [row for row in outbox.heads(db) if pause_before(row["due"]) <= LINGER_SECONDS]


if __name__ == "__main__":
    try:
        drain(connect())
    except Exception as error:
        log(f"the sender stopped: {explain(error)}")
