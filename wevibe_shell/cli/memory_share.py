"""`wv memory share`, the one way by which a memory leaves this machine, and `unshare`."""

import os
import sys
import termios
from argparse import Namespace
from typing import Any

from wevibe_shell.cli.common import AddAction, Context, print_wrapped, require_person
from wevibe_shell.cli.memory_lookup import find_memory
from wevibe_shell.errors import WvError
from wevibe_shell.memory.model import Memory
from wevibe_shell.sources import repository
from wevibe_shell.sources.outbox import post, waiting_shares
from wevibe_shell.sources.postgres import source as postgres
from wevibe_shell.sources.sender import send
from wevibe_shell.sources.shared import Listed
from wevibe_shell.sources.source import LOCAL, Event
from wevibe_shell.store import outbox
from wevibe_shell.text import count_of, visible


def configure(add_action: AddAction) -> None:
    sharing = add_action("share", "show memories, and give them to the team if you confirm")
    sharing.add_argument("ids", metavar="ID", nargs="+", help="an id, or the start of one")
    sharing.add_argument("--to", choices=("repository", "postgres"), default="repository", help="default: repository")
    sharing.set_defaults(run=share)
    unsharing = add_action("unshare", "take memories back from the team's PostgreSQL")
    unsharing.add_argument("ids", metavar="ID", nargs="+", help="your own id for it, or its pg: id")
    unsharing.set_defaults(run=unshare)


def share(arguments: Namespace) -> None:
    require_person("wv memory share")
    context = Context()
    found = [_shareable(context, id, arguments.to) for id in arguments.ids]
    memories = list({memory.id: memory for memory in found}.values())
    if arguments.to == repository.NAME:
        _to_repository(context, memories)
    else:
        _to_server(context, memories)


def unshare(arguments: Namespace) -> None:
    require_person("wv memory unshare")
    context = Context()
    server = postgres.for_project(context.db, context.settings, context.project)
    shared: dict[str, Listed] = {}
    waiting: dict[int, Event] = {}
    for id in arguments.ids:
        copies, events = _shared_under(context, server, id)
        shared |= {copy.memory.id: copy for copy in copies}
        waiting |= events
    for copy in shared.values():
        _show_box(copy.memory.text, copy.memory.id)
        print(f"Shared by {copy.shared_by or 'unknown'} on {copy.shared_on}.")
    for event in waiting.values():
        print(f"{event.memory} still waits in the outbox.")
    if not _confirmed(f"Take {_these(len(shared) + len(waiting))} back from the whole team?"):
        print("Nothing was taken back.")
        return
    for number in waiting:
        outbox.remove(context.db, number)
    # One that waited may have been sent while the question stood.
    ids = list(dict.fromkeys([*shared, *map(postgres.id_of, waiting.values())]))
    server.take_back(ids)
    print(f"Took back {count_of(len(ids), 'memory', 'memories')}.")


def _shareable(context: Context, id: str, to: str) -> Memory:
    project = context.project  # first, as it brings the privacy of this project's memories up to date
    memory, source = find_memory(context, id)
    if source != LOCAL:
        raise WvError(f"{memory.id} is from {source}, and only your own memories can be shared")
    foreign = memory.origin.fingerprint not in ("", project.fingerprint)
    if foreign and (memory.origin.private or to != repository.NAME):
        raise WvError(f"{memory.id} belongs to the project {memory.origin.name}; share it from there")
    return memory


def _to_repository(context: Context, memories: list[Memory]) -> None:
    records = {memory.id: repository.file_record(memory) for memory in memories}
    if _may_share(records, f"everyone who can read {context.project.name}"):
        for memory in memories:
            path = repository.write_file(context.project, memory)
            print(visible(f"Wrote {os.path.relpath(path)}; commit it."))


def _to_server(context: Context, memories: list[Memory]) -> None:
    server = postgres.for_project(context.db, context.settings, context.project)
    for memory in memories:
        if memory.origin.private:
            raise WvError(f"cannot share to postgres: {memory.id} is private")
    events = [server.store_event(context.project, memory) for memory in memories]
    records = {event.memory: postgres.record_in(event) for event in events}
    if not _may_share(records, "everyone who can read the team's postgres"):
        return
    for sent, event in enumerate(events):
        try:
            send(context.db, event)
        except WvError as error:
            post(context.db, events[sent:])
            print_wrapped(visible(f"Not shared yet: {error}. It waits in the outbox, and wv tries again by itself."))
            return
        print(f"Shared {event.memory} to postgres.")


def _shared_under(context: Context, server: postgres.Postgres, id: str) -> tuple[list[Listed], dict[int, Event]]:
    """What the server has, and what is still on its way there, by its number in the outbox."""
    waiting = waiting_shares(context.db, postgres.NAME)
    if id.startswith(postgres.TAG):
        copy = server.find(id)
        return [copy], {number: it for number, it in waiting.items() if postgres.id_of(it) == copy.memory.id}
    memory, source = find_memory(context, id)
    copies = server.copies_of(memory, context.project) if source == LOCAL else []
    events = {number: it for number, it in waiting.items() if it.memory == memory.id}
    if not copies and not events:
        raise WvError(f"{memory.id} is not in postgres; in a repository, delete its file in .wevibe/memories")
    return copies, events


def _may_share(records: dict[str, dict[str, Any]], readers: str) -> bool:
    """Shows all that would leave. The texts come last, so that they are on the screen with the question."""
    for id, record in records.items():
        rest = {name: value for name, value in record.items() if name != "text"}
        _show_box(repository.as_toml(rest).strip(), f"what goes with {id}")
    for id, record in records.items():
        _show_box(record["text"], id)
    confirmed = _confirmed(f"Share {_these(len(records))} with {readers}?")
    if not confirmed:
        print("Nothing was shared.")
    return confirmed


def _these(count: int) -> str:
    return "this" if count == 1 else f"these {count}"


def _show_box(text: str, title: str) -> None:
    from rich.console import Console

    from wevibe_shell.gate.card import render_text

    console = Console()
    console.print(render_text(visible(text), title, console.width))


def _confirmed(question: str) -> bool:
    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    print(visible(f"{question} [y/N] "), end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
