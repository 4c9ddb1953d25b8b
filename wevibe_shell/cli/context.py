"""`wv context`"""

import shlex
import sys
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, print_json
from wevibe_shell.gate.block import accepted, block_path, block_text, publish
from wevibe_shell.gate.sessions import withdraw
from wevibe_shell.project.session import person_on
from wevibe_shell.store import candidates
from wevibe_shell.store.connection import transaction
from wevibe_shell.text import count_of, visible

MAX_SESSIONS = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="an agent session's id (default: this session)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--path", action="store_true", help="print the block's path; no file is there while it is empty"
    )
    action.add_argument("--clear", action="store_true", help="withdraw the block")
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    context = Context()
    session = arguments.session or context.session.id
    withdrawn = withdraw(context.db, session) if arguments.clear else 0
    with transaction(context.db):
        publish(context.db, session)
        if not arguments.session:  # The session itself reads its block.
            candidates.claim(context.db, session)
        text, memories = block_text(context.db, session), list(accepted(context.db, session))
    if arguments.json:
        print_json({"session": session, "path": block_path(session), "memories": memories, "text": text})
    elif arguments.clear:
        print(f"Withdrew {count_of(withdrawn, 'memory', 'memories')}.")
    elif arguments.path:
        print(block_path(session))
    else:
        sys.stdout.write(text)
        if person_on(1, 2) and not arguments.session:
            _name_agents(context)


def _name_agents(context: Context) -> None:
    """Nothing else shows an agent session's whole id, which a person needs to read or withdraw its block."""
    sessions = candidates.agents_with_block(context.db, context.project.root)
    if sessions:
        print("wv: the latest agents here have blocks of their own:", file=sys.stderr)
    for session in sessions[:MAX_SESSIONS]:
        print(visible(f"  wv context --session={shlex.quote(session)}"), file=sys.stderr)
