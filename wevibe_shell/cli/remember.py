"""`wv remember`"""

import time
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, print_json, print_wrapped
from wevibe_shell.errors import WvError
from wevibe_shell.gate.sessions import DAY
from wevibe_shell.memory.model import MAX_TEXT, TYPES
from wevibe_shell.memory.signature import signature_of
from wevibe_shell.project.origin import new_memory
from wevibe_shell.redact import redact
from wevibe_shell.rules.model import title_of
from wevibe_shell.store.notes import last_red
from wevibe_shell.text import encodable, one_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help=f"the lesson, at most {MAX_TEXT} characters")
    parser.add_argument("--type", choices=TYPES, default="fix", metavar="TYPE", help="%(choices)s (default: fix)")
    parser.add_argument("--untied", action="store_true", help="do not tie it to the latest failure")
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    text = lesson_from(" ".join(arguments.text))
    context = Context()
    memory = new_memory(context.project, context.session, text)._replace(type=arguments.type)
    red = last_red(context.db, context.project.root)
    tie = ""
    if red and red.key and not arguments.untied and time.time() - red.at < DAY:
        memory = memory._replace(signature=signature_of(red.failure, red.key, context.project.metadata.own_names))
        tie = f", tied to the failure of {one_line(title_of(red.failure))}"
    stored = context.store.add(memory)
    if arguments.json:
        print_json({"id": stored.id, "tied": bool(tie)})
    else:
        print_wrapped(f"Remembered as {stored.id}{tie}")


def lesson_from(text: str) -> str:
    if not text.strip():
        raise WvError("the lesson is empty; write what fixed it")
    if len(text.strip()) > MAX_TEXT:
        raise WvError(f"the lesson has {len(text.strip()):,} characters; shorten it to {MAX_TEXT:,}")
    return redact(encodable(text.strip()))
