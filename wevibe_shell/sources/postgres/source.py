"""The server finds candidates, wv's matcher ranks them, and outcomes add up across the team."""

import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from fnmatch import fnmatchcase
from itertools import islice
from typing import TYPE_CHECKING, Any

from wevibe_shell.errors import WvError
from wevibe_shell.matching.rank import rank
from wevibe_shell.memory.model import Match, Memory
from wevibe_shell.memory.records import to_record
from wevibe_shell.paths import state_path
from wevibe_shell.project.fingerprint import normalise_origin
from wevibe_shell.project.git import git_text
from wevibe_shell.project.project import Project
from wevibe_shell.redact import redact
from wevibe_shell.settings import Settings
from wevibe_shell.sources.outbox import new_event_id
from wevibe_shell.sources.registry import why_off
from wevibe_shell.sources.shared import MAX_RECORD_BYTES, Listed, incoming, outgoing
from wevibe_shell.sources.source import MAX_OFFERS, Answer, Event, Offer, Question, Source, SourceRef
from wevibe_shell.store.connection import Database
from wevibe_shell.text import count_of, digest, one_line, visible

if TYPE_CHECKING:
    from wevibe_shell.sources.postgres.connection import Connection

NAME = "postgres"
TAG = "pg:"
OUTCOMES = ("worked", "didnt_work", "unobserved")
MAX_NOTE = 2000
BATCH_SECONDS = 2  # time enough to index one
PERSON_SECONDS = 15  # for each step of a command that a person waits for
BEHIND = "it is not fully indexed for this release of wv yet; run `wv doctor` until it is"
TALLIES = """
    SELECT memory, left(verdict, 20), count(*), left((array_agg(note ORDER BY at DESC))[1], 2000)
    FROM wv_events WHERE memory = ANY(%s) GROUP BY memory, verdict ORDER BY verdict LIMIT 200"""


class Postgres(Source):
    """The driver is slow to import, so it loads on the source's own thread, and only for a project that it serves."""

    def why_unused(self, project: Project) -> str | None:
        table = self.settings.own.table(NAME)
        if not (origins := table.strings("origins")):
            raise table.refuse("origins", 'the origins that it serves, such as ["github.com/acme/*"]')
        patterns = (normalise_origin(origin) if ":" in origin else origin for origin in origins)
        served = any(fnmatchcase(project.address, pattern) for pattern in patterns)
        return None if served else f"postgres.origins does not list {project.address}"

    def search(self, question: Question, deadline: float) -> Answer:
        from wevibe_shell.sources.postgres import index

        with self._connected(deadline) as connection:
            behind = index.catch_up(connection)
            rows = connection.execute(
                "SELECT left(id, 64), left(record, %s) FROM wv_memories WHERE number = ANY(%s)",
                [MAX_RECORD_BYTES, index.candidates(connection, question.query)],
            )
            memories = filter(None, (index.memory_in(record, TAG + id) for id, record in rows))
            ((roughly,),) = connection.execute("SELECT coalesce(max(number), 0) FROM wv_memories")
            matches = list(_redacted(rank(question.query, memories, among=roughly)[:MAX_OFFERS]))
            offers = _offers(connection, matches, question.project) if matches else []
        return Answer(offers, BEHIND if behind else "")

    def check(self, project: Project, deadline: float) -> str:
        from wevibe_shell.sources.postgres import index

        while time.monotonic() + BATCH_SECONDS < deadline:
            with self._connected(deadline) as connection:
                if not index.catch_up(connection):
                    ((total,),) = connection.execute("SELECT count(*) FROM wv_memories")
                    return count_of(total, "memory", "memories")
        raise WvError(BEHIND)

    def store_event(self, project: Project, memory: Memory) -> Event:
        # The name is in the record, as a new column would lock out teammates who have not upgraded.
        record = {**outgoing(memory), "shared_by": _user_name(project)}
        details = {"record": json.dumps(record), "shared_as": _shared_as(project.fingerprint, memory)}
        return Event(_source_ref(project, _content_id(record)), memory.id, "store", new_event_id(), details)

    def newest(self, is_wanted: Callable[[Memory], bool], limit: int | None) -> list[Listed]:
        from wevibe_shell.sources.postgres import team

        with self._connected(time.monotonic() + PERSON_SECONDS) as connection:
            wanted = (it for it in team.newest_first(connection) if is_wanted(it.memory))
            return list(islice(wanted, limit))

    def find(self, id_or_prefix: str) -> Listed:
        from wevibe_shell.sources.postgres import team

        with self._connected(time.monotonic() + PERSON_SECONDS) as connection:
            return team.find(connection, id_or_prefix)

    def copies_of(self, memory: Memory, project: Project) -> list[Listed]:
        """Also where it was edited since, or a teammate shared the same first."""
        from wevibe_shell.sources.postgres import team

        shared_as = _shared_as(memory.origin.fingerprint or project.fingerprint, memory)
        with self._connected(time.monotonic() + PERSON_SECONDS) as connection:
            return team.copies(connection, shared_as, _content_id(outgoing(memory)))

    def take_back(self, ids: list[str]) -> None:
        from wevibe_shell.sources.postgres import team

        with self._connected(time.monotonic() + PERSON_SECONDS) as connection:
            team.delete(connection, ids)

    def send(self, event: Event, deadline: float) -> None:
        if event.kind not in ("store", "outcome", "report"):
            return
        with self._connected(deadline) as connection:
            (_store if event.kind == "store" else _count)(connection, event)

    def _connected(self, deadline: float) -> "AbstractContextManager[Connection]":
        from wevibe_shell.sources.postgres.connection import connected

        table = self.settings.own.table(NAME)
        if not (url := table.get("url", "")).startswith(("postgresql://", "postgres://")):
            raise table.refuse("url", "a URL that starts with postgresql")
        return connected(url, deadline)


def for_project(db: Database, settings: Settings, project: Project) -> Postgres:
    if why := why_off(NAME, db, settings, project):
        raise WvError(f"cannot use postgres here: {why}; {_how_to_turn_on(settings, project)}")
    return Postgres(db, settings)


def _how_to_turn_on(settings: Settings, project: Project) -> str:
    if project.marker.private:
        return "share to its repository, or set `private = false` in .wevibe/project.toml"
    if NAME not in settings.own.values:
        return f"put `url` and `origins` under [postgres] in {state_path('config.toml')}"
    return f"add it in {state_path('config.toml')}"


def id_of(event: Event) -> str:
    return f"{TAG}{event.source_ref.data['id']}"


def record_in(event: Event) -> dict[str, Any]:
    return dict(json.loads(event.details["record"]))


def _content_id(record: dict[str, Any]) -> str:
    return digest(record["text"], record.get("signature", {}).get("excerpt", ""))[:16]


def _shared_as(fingerprint: str, memory: Memory) -> str:
    return digest(fingerprint, memory.id)[:32]


def _user_name(project: Project) -> str:
    name = git_text(project.root, "config", "user.name").strip() or os.environ.get("USER", "")
    return one_line(redact(name), 100)


def _source_ref(project: Project, id: str) -> SourceRef:
    return SourceRef(NAME, "", project.root, {"id": id})  # The URL holds a password, so it stays in the settings.


def _store(connection: "Connection", event: Event) -> None:
    from wevibe_shell.sources.postgres import index
    from wevibe_shell.sources.postgres.connection import take_turn

    row = {**event.source_ref.data, **event.details}
    take_turn(connection)
    connection.execute("DELETE FROM wv_memories WHERE shared_as = %(shared_as)s AND id != %(id)s", row)
    connection.execute(
        "INSERT INTO wv_memories (id, shared_as, record) VALUES (%(id)s, %(shared_as)s, %(record)s)"
        " ON CONFLICT (id) DO NOTHING",
        row,
    )
    index.catch_up(connection)


def _count(connection: "Connection", event: Event) -> None:
    verdict = event.details["outcome" if event.kind == "outcome" else "reason"]
    connection.execute(
        "INSERT INTO wv_events (id, memory, verdict, note) SELECT %s, id, %s, %s FROM wv_memories WHERE id = %s"
        " ON CONFLICT (id) DO NOTHING",
        [event.id, verdict, visible(event.details.get("note", ""))[:MAX_NOTE], event.source_ref.data["id"]],
    )


def _redacted(matches: list[Match]) -> Iterator[Match]:
    for match in matches:
        with suppress(WvError):  # Redaction can make a text too long.
            yield match._replace(memory=incoming(to_record(match.memory), match.memory.id))


def _offers(connection: "Connection", matches: list[Match], project: Project) -> list[Offer]:
    ids = [match.memory.id.removeprefix(TAG) for match in matches]
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    reports: defaultdict[str, list[str]] = defaultdict(list)
    for id, verdict, times, note in connection.execute(TALLIES, [ids]):
        outcomes[id][verdict if verdict in OUTCOMES else "reported"] += times
        if verdict not in OUTCOMES:
            reports[id].append(f"Reported {count_of(times, 'time')} as {verdict}" + (f": {note}" if note else ""))
    offers = []
    for id, match in zip(ids, matches, strict=True):
        worked, failed, unseen = (outcomes[id][outcome] for outcome in OUTCOMES)
        offers.append(
            Offer(
                match,
                NAME,
                warnings=tuple(reports[id]),
                notes=(f"in postgres; for the team it worked {worked}, didn't work {failed}, unobserved {unseen}",),
                standing=worked - failed - outcomes[id]["reported"],
                source_refs=(_source_ref(project, id),),
            )
        )
    return offers
