"""`wv review`"""

import time
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, require_person
from wevibe_shell.gate.heartbeat import POLL_SECONDS, Heartbeat
from wevibe_shell.gate.queue import defer, pending


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="stay as the live reviewer, so that agents wait for you")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    require_person("wv review")
    context = Context()
    if arguments.watch:
        _watch(context)
    elif pending(context.db):
        from wevibe_shell.gate.reviewer import review  # Late, as its prompt is slow to load.

        review(context.db, context.settings.inject_char_budget, lambda _: True)
    else:
        print("Nothing awaits review.")


def _watch(context: Context) -> None:
    from wevibe_shell.gate.reviewer import review

    passed: list[int] = []
    with Heartbeat():
        print("Watching for memories to review; agents wait while you decide. Ctrl-C ends this.", flush=True)
        while True:
            if left := review(context.db, context.settings.inject_char_budget, lambda it: it.id not in passed):
                passed.append(left.id)
                defer(context.db, left)
            time.sleep(POLL_SECONDS * 2)
