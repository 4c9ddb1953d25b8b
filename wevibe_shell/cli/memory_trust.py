"""`wv memory trust|untrust`"""

from argparse import Namespace

from wevibe_shell.cli.common import AddAction, Context, require_person
from wevibe_shell.cli.memory_lookup import find_memory, repository_index
from wevibe_shell.errors import WvError
from wevibe_shell.gate.evidence import evidence_of
from wevibe_shell.gate.queue import Wanted, is_offered, shown_text
from wevibe_shell.gate.trust import end_trust, home_of, is_trusted
from wevibe_shell.memory.model import Match, Memory
from wevibe_shell.memory.revisions import is_section
from wevibe_shell.project.project import Project
from wevibe_shell.rules.response import MAX_DENIALS, is_no_edit
from wevibe_shell.sources.offered import get_anywhere
from wevibe_shell.sources.source import Offer
from wevibe_shell.store import decisions, trusts
from wevibe_shell.store.connection import Database
from wevibe_shell.store.notes import last_red
from wevibe_shell.text import digest, one_line

MAX_PROPOSED = 10


def configure(add_action: AddAction) -> None:
    trusting = add_action("trust", "hand a memory over, unasked, whenever this project meets its error")
    trusting.add_argument("ids", nargs="*", metavar="ID", help="default: those that it is likeliest to need")
    trusting.set_defaults(run=trust)
    ending = add_action("untrust", "end this project's trust in a memory")
    ending.add_argument("ids", nargs="+", metavar="ID", help="an id, or the start of one")
    ending.set_defaults(run=untrust)


def trust(arguments: Namespace) -> None:
    require_person("wv memory trust")
    from wevibe_shell.gate.on_request import ask_about_trust

    context = Context()
    wanted = []
    for id in arguments.ids or _likeliest(context):
        memory, source = find_memory(context, id)
        if not is_offered(context.db, context.project, memory):
            raise WvError(f"{one_line(memory.id)} is blocked, or private to another project")
        if _is_trusted(context, memory):
            print(f"{one_line(memory.id)} is trusted here already.")
            continue
        wanted.append(for_later_sessions(memory, source))
    if wanted:
        ask_about_trust(context.db, context.project, wanted, context.settings.inject_char_budget)
    elif not arguments.ids:
        print("This project has no memory left to trust; `wv memory trust ID` takes any.")


def untrust(arguments: Namespace) -> None:
    context = Context()
    home = home_of(context.project.worktree)
    trusted = list(trusts.in_project(context.db, home))
    for id in [_one_of(trusted, start) for start in arguments.ids]:
        end_trust(context.db, id, home)
        print(f"{one_line(id)} is no longer trusted here.")


def _one_of(trusted: list[str], start: str) -> str:
    found = [start] if start in trusted else [id for id in trusted if id.startswith(start)]
    if len(found) != 1 or not start:
        problem = "several memories that are trusted here start" if found else "no memory that is trusted here starts"
        raise WvError(f"{problem} with {start!r}; `wv memory list` shows the ids")
    return found[0]


def for_later_sessions(memory: Memory, source: str) -> Wanted:
    error = memory.signature.summary if memory.signature else "an error that its text quotes"
    return Wanted(Offer(Match(memory, 1, f"It is handed over on: {error}"), source), "later sessions")


def is_worth_proposing(db: Database, project: Project, memory: Memory) -> bool:
    text = shown_text(memory)
    if not is_offered(db, project, memory) or is_trusted(db, project, memory.id, text):
        return False
    return decisions.count_denials(db, home_of(project.worktree), digest(text)) < MAX_DENIALS


def _likeliest(context: Context) -> list[str]:
    """What matched the last red, the team shared, or was accepted, found or imported here."""
    db, project, home = context.db, context.project, home_of(context.project.worktree)
    red = last_red(db, project.root)
    matched = [match.id for match in red.matches] if red else []
    met = [get_anywhere(db, id) for id in (*matched, *decisions.accepted_in(db, home))]
    stored = list(context.store.list(project.fingerprint))
    index = repository_index(context)
    shared = list(index.store.list()) if index else []
    shared_texts = {memory.text for memory in shared}
    own = [memory for memory in stored if memory.signature or is_section(memory) or memory.text in shared_texts]
    own_texts = {memory.text for memory in own}  # Of two copies, recall offers the user's own.
    theirs = [memory for memory in shared if memory.text not in own_texts]

    def likelihood(memory: Memory) -> tuple[bool, bool, int, bool]:
        evidence = evidence_of(db, memory.id)
        record = memory.seen + evidence.worked - evidence.didnt_work
        # A fix that is no edit does not stay made, so it is needed again.
        return memory.id in matched, memory.text in shared_texts, record, is_no_edit(memory)

    likeliest: list[str] = []
    for memory in sorted(filter(None, met + own + theirs), key=likelihood, reverse=True):
        if memory.id not in likeliest and is_worth_proposing(db, project, memory):
            likeliest.append(memory.id)
        if len(likeliest) == MAX_PROPOSED:
            break
    return likeliest


def _is_trusted(context: Context, memory: Memory) -> bool:
    return is_trusted(context.db, context.project, memory.id, shown_text(memory))
