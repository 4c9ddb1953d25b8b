"""What subcommands share: the place where they run, and ways to read and print."""

import json
import re
import shlex
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from wevibe_shell.cli.columns import aligned, width_of
from wevibe_shell.errors import WvError
from wevibe_shell.project.project import Project
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.session import Session, current_session, person_on, why_no_person
from wevibe_shell.settings import Settings
from wevibe_shell.text import one_line

MAX_LOG_BYTES = 256 << 20
MOST_FOLDED_ROWS = 500  # Folding more takes seconds.

AddAction = Callable[[str, str], ArgumentParser]


class Context:
    """The store, and the project and session of the working directory."""

    def __init__(self) -> None:
        # Late, as some subcommands need no store.
        from wevibe_shell.store.connection import connect
        from wevibe_shell.store.memories import LocalStore
        from wevibe_shell.store.privacy import follow_all_markers
        from wevibe_shell.upkeep import prune

        self.settings = Settings()
        self.db = connect()
        self.store = LocalStore(self.db)
        prune(self.db)
        follow_all_markers(self.store)

    @cached_property
    def project(self) -> Project:
        project = Project(find_worktree())
        self.store.follow_privacy(project)
        project.marker.check()
        return project

    @cached_property
    def session(self) -> Session:
        return current_session(self.project.root)


def require_person(doing: str) -> None:
    if why := why_no_person() or (None if person_on(0, 1, 2) else "its input or output is redirected"):
        raise WvError(f"{doing} needs a person, but {why}; run it in a terminal of your own")


def actions_of(parser: ArgumentParser) -> AddAction:
    """Returns what adds an action. Its summary stands in the list of actions, and heads its own help."""
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add_action(name: str, summary: str) -> ArgumentParser:
        return actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    return add_action


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_log_options(parser: ArgumentParser) -> None:
    parser.add_argument("--command", metavar="C", help="the command that wrote the log")
    parser.add_argument("--exit-code", type=int, metavar="N", help="its exit code (default: the output decides)")


def command_of(arguments: Namespace) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(arguments.command or ""))
    except ValueError as error:
        raise WvError(f"cannot split --command: {error}; quote it as a shell would") from None


def read_log(path: str) -> bytes:
    with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
        data = file.read(MAX_LOG_BYTES + 1)
    if len(data) > MAX_LOG_BYTES:
        raise WvError(f"the log is over {MAX_LOG_BYTES >> 20} MiB; give the end of it, as with `tail -c 16M`")
    return data


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_wrapped(text: str, label: str = "") -> None:
    """On a terminal the text is wrapped, in a column beside its label; in a pipe it is one line.

    A command in backticks is never broken, so that it can be copied.
    """
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    wrapper = textwrap.TextWrapper(width, label, " " * len(label), break_long_words=False, break_on_hyphens=False)
    unbroken = re.sub("`[^`]*`", lambda command: command[0].replace(" ", "\0"), text)
    print(wrapper.fill(unbroken).replace("\0", " "))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """On a terminal the last columns are folded to fit; in a pipe each row is one line."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    lines = aligned([headings, *cells])
    too_wide = sys.stdout.isatty() and max(map(width_of, lines)) > shutil.get_terminal_size().columns
    if too_wide and len(cells) <= MOST_FOLDED_ROWS:
        _print_folded(headings, cells)
    else:
        print("\n".join(line.rstrip() for line in lines))


def _print_folded(headings: Sequence[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(heading, overflow="fold", no_wrap=not at) for at, heading in enumerate(headings)]
    table = Table(*columns, box=None, pad_edge=False, header_style="")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
