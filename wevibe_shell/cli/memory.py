"""`wv memory show|edit|forget|unblock`. With no person present, only ids and figures are printed."""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli import memory_files, memory_list, memory_share, memory_trust
from wevibe_shell.cli.common import Context, actions_of, add_json, print_json, require_person
from wevibe_shell.cli.memory_copies import Copies, shown_path
from wevibe_shell.cli.memory_list import as_json, standing_of
from wevibe_shell.cli.memory_lookup import find_memory
from wevibe_shell.cli.remember import lesson_from
from wevibe_shell.errors import WvError
from wevibe_shell.gate.decide import unblock
from wevibe_shell.gate.dialog import describe_record
from wevibe_shell.gate.evidence import evidence_of
from wevibe_shell.gate.queue import erase, reword, shown_text
from wevibe_shell.memory.model import Memory
from wevibe_shell.memory.redacted_memory import redacted_memory
from wevibe_shell.paths import remove, state_folder
from wevibe_shell.project.session import person_present, why_no_person
from wevibe_shell.sources import repository
from wevibe_shell.sources.shared import Listed
from wevibe_shell.sources.source import LOCAL
from wevibe_shell.store.backup import ask_for_compaction
from wevibe_shell.store.connection import transaction
from wevibe_shell.store.decisions import blocked_ids
from wevibe_shell.store.erasing import erase_past_failures
from wevibe_shell.store.salvage import delete_damaged_copies
from wevibe_shell.text import one_line, visible


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    memory_list.configure(add_action)
    for name, run, summary in (
        ("show", show, "show a memory, where it came from and how it has fared"),
        ("edit", edit, "change a memory's text in $EDITOR"),
        ("unblock", unblock_memory, "let a blocked or retired memory be offered again"),
    ):
        action = add_action(name, summary)
        action.add_argument("id", metavar="ID", help="an id, or the start of one")
        action.set_defaults(run=run)
        if run is show:
            add_json(action)
    forgetting = add_action("forget", "delete memories from this machine, and say where copies remain")
    forgetting.add_argument("ids", metavar="ID", nargs="+", help="an id, or the start of one")
    forgetting.set_defaults(run=forget)
    memory_trust.configure(add_action)
    memory_files.configure(add_action)
    memory_share.configure(add_action)


def show(arguments: Namespace) -> None:
    context = Context()
    stored, source = find_memory(context, arguments.id)
    memory, blocked = redacted_memory(stored), blocked_ids(context.db)
    if arguments.json:
        return print_json(as_json(context, Listed(memory, source), blocked, person_present()))
    facts = {
        "Source": source,
        "Type": ", ".join(filter(None, (memory.type, standing_of(context, memory, blocked)))),
        "Date": memory.date,
        "Record": describe_record(memory.seen, evidence_of(context.db, memory.id)),
    }
    if why := why_no_person():
        print(f"{memory.id} (only a person is shown its text, and {why})")
    else:
        from rich.console import Console

        from wevibe_shell.gate.card import render_text

        console = Console()
        console.print(render_text(shown_text(memory), memory.id, console.width))
        facts |= {
            "Project": memory.origin.name + (" (private)" if memory.origin.private else ""),
            "Matches": memory.signature.summary if memory.signature else "",
            "Files": ", ".join(memory.files),
            "Issue": memory.issue or "",
            "Agent": memory.agent or "",
        }
    print("\n".join(f"  {label:<8} {one_line(value)}" for label, value in facts.items() if value))
    return None


def edit(arguments: Namespace) -> None:
    require_person("wv memory edit")
    context = Context()
    memory, source = find_memory(context, arguments.id)
    _refuse_if_a_file(context, memory, "edit that")
    if source != LOCAL:
        raise WvError(f"{memory.id} is from {source}, and only your own memories can be edited")
    descriptor, draft = tempfile.mkstemp(".md", dir=state_folder("drafts"))
    with open(descriptor, "w", encoding="utf-8") as file:
        file.write(memory.text + "\n")
    editor = os.environ.get("EDITOR") or os.environ.get("VISUAL") or "vi"
    if subprocess.run(["sh", "-c", f'{editor} "$1"', "sh", draft]).returncode:
        remove(draft)
        raise WvError(f"{editor} failed, so the memory is unchanged; set $EDITOR to your editor")
    try:
        with open(draft, encoding="utf-8-sig") as file:
            text = lesson_from(file.read())
    except (WvError, UnicodeDecodeError) as error:
        raise WvError(f"{error} (the memory is unchanged, and your draft is in {draft})") from None
    with transaction(context.db):
        edited = context.store.find(memory.id)._replace(text=text)
        if text != memory.text:  # The text no longer says what the details do.
            edited = edited._replace(details=None)
        context.store.put(edited)
        reword(context.db, edited)
        context.store.index.purge()
        ask_for_compaction(context.db)
    remove(draft)
    if text == memory.text:
        print("Nothing changed.")
        return
    _wipe_traces(context, [memory.id])
    print(f"Saved {memory.id}.")
    Copies(context).tell_of(memory, LOCAL)


def forget(arguments: Namespace) -> None:
    context = Context()
    named = [find_memory(context, id) for id in arguments.ids]
    found = {memory.id: (memory, source) for memory, source in named}
    for memory, _ in found.values():
        _refuse_if_a_file(context, memory, "delete that first")
    with transaction(context.db):
        for memory, source in found.values():
            erase(context.db, memory.id)
            erase_past_failures(context.db, memory)
            if source == repository.NAME:
                repository.drop_from_indexes(context.db, memory.id)
        context.store.forget(*found)
    _wipe_traces(context, list(found))
    copies = Copies(context)
    for memory, source in found.values():
        print(f"Forgot {memory.id}.", flush=True)
        copies.tell_of(memory, source)


def _refuse_if_a_file(context: Context, memory: Memory, cure: str) -> None:
    """The next search would read it from there again."""
    paths = repository.files_holding(context.db, memory.id)
    if paths:
        raise WvError(f"{memory.id} is the file {' and '.join(map(shown_path, paths))}; {cure}")


def _wipe_traces(context: Context, ids: list[str]) -> None:
    if not context.store.wipe_traces():
        print("wv: the store is busy, so its write-ahead log holds the text until other runs end", file=sys.stderr)
    for path in delete_damaged_copies(ids):
        print(visible(f"Deleted the damaged store {path}, which held a copy."))


def unblock_memory(arguments: Namespace) -> None:
    context = Context()
    blocked = blocked_ids(context.db)
    found = [arguments.id] if arguments.id in blocked else [id for id in blocked if id.startswith(arguments.id)]
    if len(found) != 1 or not arguments.id:
        problem = "several blocked memories start" if found else "no blocked memory starts"
        raise WvError(f"{problem} with {arguments.id!r}; `wv memory list` shows the ids")
    unblock(context.db, found[0])
    print(f"Unblocked {one_line(found[0])}.")
