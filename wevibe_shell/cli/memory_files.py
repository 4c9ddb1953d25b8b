"""`wv memory import|export`"""

import json
import math
import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import IO, TypeVar

from wevibe_shell.cli.common import AddAction, Context, add_json, print_json, print_wrapped
from wevibe_shell.errors import WvError
from wevibe_shell.gate.decide import retire
from wevibe_shell.gate.queue import reword
from wevibe_shell.gate.trust import end_all_trust
from wevibe_shell.memory.importing import MAX_LINE, read_jsonl, read_markdown
from wevibe_shell.memory.model import Memory
from wevibe_shell.memory.records import to_record
from wevibe_shell.memory.redacted_memory import redacted_memories
from wevibe_shell.memory.revisions import Revision, revised
from wevibe_shell.paths import state_folder, write_atomically
from wevibe_shell.project.origin import origin_of
from wevibe_shell.project.session import person_present
from wevibe_shell.store import retired
from wevibe_shell.store.connection import transaction
from wevibe_shell.store.salvage import finish_restore
from wevibe_shell.store.staging import Staging
from wevibe_shell.text import count_of, digest, visible

T = TypeVar("T")

MAX_PAGE = 10_000_000
MAX_LINES = 1_000_000
MAX_BYTES = 400_000_000  # So many can be searched for line ends in well under a second.
CHUNK_BYTES = 1 << 18
TOO_MANY_LINES = f"over {MAX_LINES:,} lines; split the file"


def configure(add_action: AddAction) -> None:
    reading = add_action("import", "add the memories of a JSON Lines file, or the sections of a Markdown page")
    reading.add_argument("file", metavar="FILE", help="*.md is read as Markdown; - is stdin")
    add_json(reading)
    reading.set_defaults(run=import_memories)
    writing = add_action("export", "write all memories as JSON Lines")
    writing.add_argument("file", metavar="FILE", help="- is stdout, for a person only")
    writing.set_defaults(run=export_memories)


def import_memories(arguments: Namespace) -> None:
    context = Context()
    with closing(Staging()) as staging:
        try:
            total, page = _stage(context, arguments.file, staging)
        except UnicodeDecodeError:
            raise WvError(f"{arguments.file} is not UTF-8; save it as UTF-8 (nothing was imported)") from None
        except WvError as error:
            raise WvError(f"{arguments.file}: {error} (nothing was imported)") from None
        added, updated = _store(context, staging)
    retired_ids = _follow_page(context, page) if page else []
    counts = {"added": added, "updated": updated, "unchanged": total - added - updated}
    if arguments.json:
        print_json({**counts, "retired": retired_ids} if retired_ids else counts)
        return
    print(", ".join(f"{number:,} {what}" for what, number in counts.items()))
    if retired_ids:
        gone = count_of(len(retired_ids), "memory whose section is", "memories whose sections are")
        print_wrapped(f"Retired {gone} gone: {' '.join(retired_ids)}")
        print("A retired memory is kept, and not offered. `wv memory forget ID` deletes it,")
        print("and `wv memory unblock ID` brings it back.")


def export_memories(arguments: Namespace) -> None:
    path = "/dev/stdout" if arguments.file == "-" else arguments.file
    streams = _is_a_stream(path)
    if streams and not person_present():
        raise WvError("only a person is shown memories' text; export to a plain file")
    context = Context()
    finish_restore(context.db, patience=math.inf)
    memories = redacted_memories(context.store.list())
    lines = [json.dumps(to_record(memory)).encode() + b"\n" for _, memory in memories]
    lines.reverse()
    if streams:
        with open(path, "ab") as stream:
            stream.writelines(lines)
    else:
        try:
            write_atomically(os.path.realpath(path), b"".join(lines))
        except OSError as error:  # A failed write names no file.
            raise OSError(error.errno, error.strerror, path) from None
        print(f"Wrote {count_of(len(lines), 'memory', 'memories')} to {visible(path)}")


def _stage(context: Context, path: str, staging: Staging) -> tuple[int, Revision | None]:
    """Checks the whole file before any of it is stored. Returns how many memories it holds, and a page's revision."""
    total = 0
    with open(sys.stdin.fileno() if path == "-" else path, encoding="utf-8-sig") as file:
        page = _read_page(context, file, path) if _is_markdown(path) else None
        for memory in _progress(page.sections if page else _read_lines(context, file), "Reading"):
            total += 1
            if not staging.add(memory):
                raise WvError(f"memory {total} repeats the id {memory.id} with another text; give it its own")
    return total, page


def _store(context: Context, staging: Staging) -> tuple[int, int]:
    """Returns how many memories were added, and how many updated."""
    added = updated = 0
    for batch in _progress(staging.batches(), "Storing"):
        with transaction(context.db):
            for known, memory in context.store.put_all(batch, keep_private=True):
                if known is None:
                    added += 1
                else:
                    updated += 1
                    reword(context.db, memory)
                    if memory.signature != known.signature:  # It was trusted for another error.
                        end_all_trust(context.db, memory.id)
    return added, updated


def _follow_page(context: Context, page: Revision) -> list[str]:
    """Only what the page holds now is offered. Returns the ids that this retires."""
    retired_ids = []
    with transaction(context.db):
        for section in page.sections:
            retired.remove(context.db, section.id)
        for memory in filter(None, map(context.store.get, page.gone)):
            context.store.put(memory._replace(files=()))  # So that an `unblock` outlasts the next import.
            if retire(context.db, memory.id):
                retired_ids.append(memory.id)
    return retired_ids


def _read_page(context: Context, file: IO[str], path: str) -> Revision:
    text = file.read(MAX_PAGE + 1)
    if len(text) > MAX_PAGE:
        raise WvError(f"over {MAX_PAGE:,} characters; split the page")
    sections = list(read_markdown(text, origin_of(context.project)))
    return revised(sections, _page_name(context, path), context.store.list(project=context.project.fingerprint))


def _page_name(context: Context, path: str) -> str:
    """A memory may be shared, so it names no folder outside the project."""
    folder, name = os.path.split(os.path.realpath(path))
    page = os.path.relpath(os.path.join(folder, name), context.project.root)
    return f"../{digest(folder)[:8]}/{name}" if page.startswith("../") else page


def _read_lines(context: Context, file: IO[str]) -> Iterator[Memory]:
    """Counts the lines first, which is quick, so that too many are refused before any is parsed."""
    with ExitStack() as stack:
        if file.seekable():
            start = file.tell()
            _refuse_if_too_large(file.fileno())
        else:  # A pipe can be read only once.
            copy = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", dir=state_folder("drafts")))
            copy.writelines(_lines_within_limit(file))
            file, start = copy, 0
        file.seek(start)
        yield from read_jsonl(_lines_within_limit(file), origin_of(context.project))


def _refuse_if_too_large(descriptor: int) -> None:
    size = os.fstat(descriptor).st_size
    if size > MAX_BYTES:
        raise WvError(f"over {MAX_BYTES // 10**6} MB; split the file")
    lines = 0
    for offset in range(0, size, CHUNK_BYTES):
        chunk = os.pread(descriptor, CHUNK_BYTES, offset)
        lines += len(chunk) - len(chunk.replace(b"\n", b""))  # Several times as quick as `count`.
        if lines > MAX_LINES:
            raise WvError(TOO_MANY_LINES)


def _lines_within_limit(file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), start=1):
        if number > MAX_LINES:
            raise WvError(TOO_MANY_LINES)
        yield line
        if len(line) > MAX_LINE:  # It will be refused, so the rest need not be read.
            return


def _is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def _progress(memories: Iterable[T], doing: str) -> Iterable[T]:
    if not sys.stderr.isatty():
        return memories
    from rich.console import Console
    from rich.progress import track

    return track(memories, doing, console=Console(stderr=True), transient=True)


def _is_a_stream(path: str) -> bool:
    """Also true of a plain file that this command's own output goes to."""
    if not os.path.exists(path) or os.path.isdir(path):
        return False
    return not os.path.isfile(path) or any(os.path.samestat(os.stat(path), os.fstat(fd)) for fd in (1, 2))
