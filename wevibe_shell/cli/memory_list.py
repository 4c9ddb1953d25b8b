"""`wv memory list`. Only a person's terminal is shown what the memories say."""

import shutil
from argparse import Namespace

from wevibe_shell.cli.common import AddAction, Context, add_json, print_json
from wevibe_shell.cli.memory_lookup import repository_index
from wevibe_shell.cli.memory_rows import table_lines
from wevibe_shell.errors import WvError
from wevibe_shell.gate.evidence import evidence_of
from wevibe_shell.gate.queue import shown_text
from wevibe_shell.gate.trust import is_trusted
from wevibe_shell.memory.model import TYPES, Memory
from wevibe_shell.memory.records import to_record
from wevibe_shell.memory.redacted_memory import redacted_memories
from wevibe_shell.project.session import person_on, person_present
from wevibe_shell.sources import repository
from wevibe_shell.sources.offered import keep_listed
from wevibe_shell.sources.postgres import source as postgres
from wevibe_shell.sources.shared import Listed
from wevibe_shell.sources.source import LOCAL
from wevibe_shell.store import offered, retired
from wevibe_shell.store.decisions import blocked_ids
from wevibe_shell.store.trusts import of_memory

TABLE_ROWS = 50


def configure(add_action: AddAction) -> None:
    listing = add_action("list", "list your memories and this repository's, newest first")
    listing.add_argument("--source", choices=(LOCAL, repository.NAME, postgres.NAME), help="only what is kept there")
    listing.add_argument("--project", metavar="NAME", help="a project's name or fingerprint, or . for this one")
    listing.add_argument("--type", choices=TYPES, help="only this type")
    listing.add_argument("--text", metavar="TEXT", help="only memories that hold this text")
    listing.add_argument("--limit", type=int, metavar="N", help=f"default: {TABLE_ROWS}, or all with --json")
    add_json(listing)
    listing.set_defaults(run=list_memories)


def list_memories(arguments: Namespace) -> None:
    if arguments.limit is not None and arguments.limit < 1:
        raise WvError("--limit must be at least 1")
    context = Context()
    if arguments.project == ".":
        arguments.project = context.project.fingerprint
    limit = arguments.limit or (None if arguments.json else TABLE_ROWS)
    if arguments.source == postgres.NAME:
        server = postgres.for_project(context.db, context.settings, context.project)
        found = server.newest(lambda memory: _is_wanted(memory, arguments), limit)
    else:
        found = _on_this_machine(context, arguments, limit)
    keep_listed(context.db, found)
    blocked = blocked_ids(context.db)
    if arguments.json:
        readable = person_present()
        print_json({"memories": [as_json(context, it, blocked, readable) for it in found]})
    elif not found:
        print("No memories.")
    else:
        standings = [standing_of(context, it.memory, blocked) for it in found]
        width = shutil.get_terminal_size().columns if person_on(1) else None
        print(*table_lines(found, standings, width), sep="\n")
        if limit and len(found) >= limit and not arguments.limit:
            print(f"These are the newest {limit}; --limit N lists more.")


def standing_of(context: Context, memory: Memory, blocked: set[str]) -> str:
    """Retired or blocked everywhere, trusted in this project, or none of these."""
    if memory.id in blocked:
        return "retired" if retired.holds(context.db, memory.id) else "blocked"
    if of_memory(context.db, memory.id) and is_trusted(context.db, context.project, memory.id, shown_text(memory)):
        return "trusted"
    return ""


def as_json(context: Context, listed: Listed, blocked: set[str], readable: bool) -> dict[str, object]:
    memory = listed.memory
    document = {
        **(to_record(memory) if readable else {}),
        "id": memory.id,
        "source": listed.source,
        "type": memory.type,
        "date": memory.date,
        "seen": memory.seen,
        "blocked": memory.id in blocked,
        "trusted": standing_of(context, memory, blocked) == "trusted",
        **evidence_of(context.db, memory.id)._asdict(),
    }
    if listed.shared_on:
        document["shared_on"] = listed.shared_on
    if listed.shared_by and readable:  # Anyone on the team can write any text there.
        document["shared_by"] = listed.shared_by
    return document


def _on_this_machine(context: Context, arguments: Namespace, limit: int | None) -> list[Listed]:
    filters = (arguments.project, arguments.type, arguments.text, limit)
    found = []
    if arguments.source != repository.NAME:
        found = [Listed(memory, LOCAL) for _, memory in redacted_memories(context.store.list(*filters))]
    if arguments.source != LOCAL and (index := repository_index(context)):
        own = {it.memory.text for it in found}
        found += [Listed(it, repository.NAME) for it in index.store.list(*filters) if it.text not in own]
    found = sorted(found, key=lambda it: it.memory.date, reverse=True)[:limit]
    if not (arguments.source or arguments.project or arguments.type or arguments.text or arguments.limit):
        ids = {it.memory.id for it in found}
        # `unblock` needs their ids.
        found += [Listed(memory, source) for memory, source in offered.blocked(context.db) if memory.id not in ids]
    return found


def _is_wanted(memory: Memory, arguments: Namespace) -> bool:
    if arguments.project not in (None, memory.origin.name, memory.origin.fingerprint):
        return False
    return arguments.type in (None, memory.type) and (arguments.text or "").casefold() in memory.text.casefold()
