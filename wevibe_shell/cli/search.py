"""`wv search`"""

import sys
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, add_log_options, command_of, print_json, print_table, read_log
from wevibe_shell.errors import WvError
from wevibe_shell.gate import recall
from wevibe_shell.gate.queue import Wanted, enqueue, shown_text
from wevibe_shell.project.session import person_present
from wevibe_shell.redact import redact_argv
from wevibe_shell.runners.model import Invocation
from wevibe_shell.sources.health import take_warning
from wevibe_shell.sources.source import Offer
from wevibe_shell.text import count_of, one_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="words, an error message or a task")
    parser.add_argument("--log", metavar="FILE", help="search by the failures in a saved log; - is stdin")
    add_log_options(parser)
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    text = " ".join(arguments.text).strip()
    if bool(text) == bool(arguments.log):
        raise WvError("give either words to search for, or --log FILE")
    context = Context()
    if text:
        # What an agent finds becomes a question to a person, so it gets no near misses.
        generous = not context.session.agent
        wanted = recall.for_task(context.db, context.project, context.session.id, text, generous)
    else:
        wanted = _for_log(context, arguments)
    if warning := take_warning(context.db, context.session.id):
        print(f"wv: {warning}", file=sys.stderr)
    queued = enqueue(context.db, context.project, context.session.id, wanted) if context.session.agent else []
    offers = [item.offer for item in wanted]
    if arguments.json:
        print_json({"matches": [_as_json(offer) for offer in offers], "queued": len(queued)})
    elif not offers:
        print("No match.")
    elif person_present():
        _show(offers)
    else:
        print_table(("ID", "SCORE"), [(offer.match.memory.id, f"{offer.match.score:.2f}") for offer in offers])
    if queued and not arguments.json:
        print(f"{count_of(len(queued), 'memory awaits', 'memories await')} review by a person (wv review).")


def _for_log(context: Context, arguments: Namespace) -> list[Wanted]:
    from wevibe_shell.loop.parsed_run import redacted_by_key
    from wevibe_shell.runners.reading import read_output

    project = context.project
    folder = project.worktree.folder_of(".")
    invocation = Invocation(redact_argv(command_of(arguments)), arguments.exit_code, project.root, folder)
    report = read_output(read_log(arguments.log), invocation)
    failures = redacted_by_key(project.fingerprint, report.failures)
    return recall.for_failures(context.db, project, context.session.id, failures, " ".join(invocation.argv))


def _as_json(offer: Offer) -> dict[str, object]:
    match = offer.match
    readable = {"text": match.memory.text, "reason": match.reason} if person_present() else {}
    return {"id": match.memory.id, "score": round(match.score, 3), "source": offer.source, **readable}


def _show(offers: list[Offer]) -> None:
    from rich.console import Console

    from wevibe_shell.gate.card import render_text

    console = Console(highlight=False, markup=False, emoji=False)
    for match, source, warnings, *_ in offers:
        title = one_line(f"{match.memory.id} · {match.score:.2f} · {source} · {match.memory.origin.name}".strip(" ·"))
        console.print(render_text(shown_text(match.memory), title, console.width))
        console.print(f"  {one_line(match.reason)}", style="dim")
        for warning in warnings:
            console.print(f"  Warning: {one_line(warning)}", style="bold red")
