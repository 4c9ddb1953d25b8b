"""Parses a subcommand's arguments, runs it, and turns any fault into one line."""

import argparse
import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

from wevibe_shell import __version__
from wevibe_shell.error_messages import explain
from wevibe_shell.text import one_line

OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Imports make many that last, and looking through them is wasted.
USAGE = """wv [--pty] [--] CMD...
       wv SUBCOMMAND [-h] ..."""
DESCRIPTION = """Run a build or test command, remember what fixes it, and offer that fix when
the failure comes back. For example: wv pytest -x

To run a program that is named like a subcommand, write `wv -- NAME`."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"wv: {one_line(message, 400)}; see `{self.prog} --help`\n")


def build_parser(subcommands: dict[str, str], loaded: list[str]) -> Parser:
    """Only the `loaded` subcommands get their arguments, as each costs an import."""
    parser = Parser(
        prog="wv", usage=USAGE, description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"wv {__version__}")
    parser.add_argument("--pty", action="store_true", help="give CMD a whole terminal, even when the caller has none")
    children = parser.add_subparsers(title="subcommands", metavar="", prog="wv")
    for name, summary in subcommands.items():
        child = children.add_parser(name, help=summary, description=summary + ".")
        if name in loaded:
            importlib.import_module(f"wevibe_shell.cli.{name}").configure(child)
    return parser


def dispatch(words: list[str], subcommands: dict[str, str]) -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    named = {name: summary for name, summary in subcommands.items() if name in words[:1]}
    parser = build_parser(named or subcommands, list(named))
    arguments = parser.parse_args(words)
    if "run" not in arguments:
        if words:
            parser.error("name a command to run")
        parser.print_help()
        return 0
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Exception as error:
        print(f"wv: {explain(error)}", file=sys.stderr)
        return 1
    return 0
