"""`wv learn`"""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from datetime import datetime

from wevibe_shell.cli.common import Context, add_json, print_json, print_table, print_wrapped
from wevibe_shell.cli.memory_trust import for_later_sessions, is_worth_proposing
from wevibe_shell.errors import WvError
from wevibe_shell.learning.learn import Learner, Tally
from wevibe_shell.learning.registry import HOSTS
from wevibe_shell.process.locks import try_lock
from wevibe_shell.project.marker import has_marker
from wevibe_shell.project.project import Project
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.session import person_on
from wevibe_shell.sources.offered import find_anywhere
from wevibe_shell.store import learnt
from wevibe_shell.store.learnt import CommonError
from wevibe_shell.store.memories import LocalStore
from wevibe_shell.text import count_of, one_line

MAX_SHOWN = 10
PASSED_OVER = {"unchanged": "read before", "seen_live": "that wv took part in", "unreadable": "that cannot be read"}


def configure(parser: ArgumentParser) -> None:
    hosts = parser.add_argument("hosts", nargs="*", metavar="HOST", help=f"{', '.join(HOSTS)} (default: all)")
    hosts.choices = _Hosts(HOSTS)
    parser.add_argument("--since", type=_moment, default=0, metavar="DATE", help="only from this day on, as 2026-11-30")
    parser.add_argument("--dry-run", action="store_true", help="only say what would be kept")
    add_json(parser)
    parser.set_defaults(run=run)


class _Hosts(list[str]):
    """Before Python 3.12, argparse holds an empty list against the choices too."""

    def __contains__(self, value: object) -> bool:
        return value == [] or super().__contains__(value)


def _moment(date: str) -> float:
    try:
        return datetime.fromisoformat(date).timestamp()
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{date!r} is not a date such as 2026-11-30") from None


def run(arguments: Namespace) -> None:
    context = Context()
    lock = try_lock("learn")
    if lock is None:
        raise WvError("another `wv learn` is at work; wait for it to end")
    with lock:
        learner = Learner(context.db, arguments.since, arguments.dry_run)
        try:
            learner.learn(list(dict.fromkeys(arguments.hosts or HOSTS)), _show_progress)
        finally:
            _show_status("")
    common = learnt.commonest_errors(learner.db, MAX_SHOWN)
    if arguments.json:
        print_json(_document(learner.tally, common, arguments.dry_run))
        return
    print(*_summary(learner.tally, arguments.dry_run), sep="\n")
    if common and person_on(0, 1, 2):
        _show_errors(LocalStore(learner.db), common)
        if not arguments.dry_run:
            _offer_trust(context, common)
    elif common and not arguments.dry_run:
        print("The fixes for the commonest errors:", *(error.memory for error in common))
        print_wrapped("A person can read and trust them with `wv learn` or `wv memory trust`, in a terminal.")


def _show_progress(done: int, total: int) -> None:
    _show_status(f"Reading session {done + 1} of {total}. After Ctrl-C, `wv learn` goes on from here.")


def _show_status(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def _document(tally: Tally, common: list[CommonError], dry_run: bool) -> dict[str, object]:
    return {
        "dry_run": dry_run,
        "sessions": tally.sessions,
        "runs": tally.runs,
        "skipped_records": tally.skipped_records,
        "fixes": tally.fixes,
        "refusals": tally.refusals,
        "new_memories": len(tally.memories),
        "ids": [] if dry_run else tally.memories,
        "commonest": [] if dry_run else [{"id": error.memory, "sessions": error.sessions} for error in common],
    }


def _summary(tally: Tally, dry_run: bool) -> Iterator[str]:
    if not tally.sessions.total():
        yield "Found no transcripts to read."
        return
    yield f"Read {count_of(tally.sessions['read'], 'session')}, with {count_of(tally.runs, 'run')}."
    for name, reason in PASSED_OVER.items():
        if tally.sessions[name]:
            yield f"Passed over {count_of(tally.sessions[name], 'session')} {reason}."
    if tally.skipped_records:
        yield f"Skipped {count_of(tally.skipped_records, 'cut, damaged or unknown record')}."
    memories = count_of(len(tally.memories), "new memory", "new memories")
    yield f"Found {count_of(tally.fixes, 'fix', 'fixes')}, and {'would keep' if dry_run else 'kept'} {memories}."


def _show_errors(store: LocalStore, common: list[CommonError]) -> None:
    rows = []
    for error in common:
        memory = store.find(error.memory)
        rows.append((error.sessions, memory.origin.name, memory.text.partition("\n")[0].removeprefix("Error: ")))
    print()
    print_table(("Sessions", "Project", "Error"), rows)


def _offer_trust(context: Context, common: list[CommonError]) -> None:
    """For the project in which each fix was found or, if that is gone, for the one that the person is in."""
    from wevibe_shell.gate.on_request import ask_about_trust

    here = find_worktree()
    by_root: dict[str, list[str]] = {}
    for error in common:
        if os.path.isdir(error.root):
            by_root.setdefault(error.root, []).append(error.memory)
        elif here.git_dir or has_marker(here):
            by_root.setdefault(here.root, []).append(error.memory)
    if not by_root:
        print("\nTheir folders are gone. To trust these fixes in a project, run `wv learn` there.")
    for root, ids in by_root.items():
        project = Project(find_worktree(root))
        found = [find_anywhere(context.db, id) for id in ids]
        wanted = [for_later_sessions(*it) for it in found if is_worth_proposing(context.db, project, it[0])]
        if wanted:
            print()
            print_wrapped(f"A fix that you trust goes to each agent that meets its error in {one_line(root)}.")
            if not has_marker(project.worktree):
                print("That needs `wv init` there.")
            ask_about_trust(context.db, project, wanted, context.settings.inject_char_budget)
