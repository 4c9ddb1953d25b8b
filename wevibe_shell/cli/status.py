"""`wv status`"""

from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, print_json, print_table, print_wrapped
from wevibe_shell.cli.why import match_as_json, matches_of
from wevibe_shell.gate.block import accepted
from wevibe_shell.gate.heartbeat import reviewer_is_live
from wevibe_shell.gate.queue import pending, questions
from wevibe_shell.rules.model import title_of
from wevibe_shell.store.episodes import open_episodes
from wevibe_shell.store.notes import last_red
from wevibe_shell.text import count_of, one_line

MAX_ROWS = 20
LABEL_WIDTH = 10


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    context = Context()
    root = context.project.root
    episodes = open_episodes(context.db, root)
    waiting = [candidate.root for candidate in questions(pending(context.db))]
    elsewhere = len(waiting) - waiting.count(root)
    in_block = len(accepted(context.db, context.session.id))
    red = last_red(context.db, root)
    matches = matches_of(context, red) if red else []
    if arguments.json:
        return print_json(
            {
                "root": root,
                "marker": context.project.marker.present,
                "session": context.session.id,
                "episodes": [{"key": it.key, "test": title_of(it.failure), "reds": it.reds} for it in episodes],
                "pending": waiting.count(root),
                "pending_elsewhere": elsewhere,
                "accepted": in_block,
                "reviewer": reviewer_is_live(root),
                "last_red": red
                and {
                    "test": title_of(red.failure),
                    "recall": red.recall,
                    "capture": red.capture or None,
                    "refusal": red.refusal,
                    "matches": list(map(match_as_json, matches)),
                },
            }
        )
    _print_row("Project", one_line(root))
    if not context.project.marker.present:
        _print_row("", "aliases, shims and hooks are off here until you run `wv init`")
    in_others = f", and {elsewhere} in other projects" if elsewhere else ""
    _print_row("Review", f"{waiting.count(root)} waiting{in_others}")
    _print_row("Accepted", f"{count_of(in_block, 'memory', 'memories')} in this session")
    if red:
        _print_row("Last red", one_line(title_of(red.failure)))
        _print_row("", red.recall)
    if matches:
        _print_row("", f"{count_of(len(matches), 'memory matches', 'memories match')} (wv why)")
    if red and red.capture:
        other = "for another failure, " if any(it.key == red.key for it in episodes) else ""
        _print_row("Then", f"{other}{red.capture}")
    _print_row("Episodes", f"{len(episodes)} open")
    if episodes:
        print()
        print_table(
            ("KEY", "REDS", "TEST"), [(it.key[:12], it.reds, title_of(it.failure)) for it in episodes[:MAX_ROWS]]
        )
    if len(episodes) > MAX_ROWS:
        print(f"and {len(episodes) - MAX_ROWS} more (--json lists all)")
    return None


def _print_row(label: str, text: str) -> None:
    print_wrapped(text, label.ljust(LABEL_WIDTH))
