"""`wv parse`"""

import os
import sys
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import add_json, add_log_options, command_of, print_json, print_table, read_log
from wevibe_shell.errors import WvError
from wevibe_shell.project.fingerprint import project_address
from wevibe_shell.project.root import Worktree, find_worktree
from wevibe_shell.redact import redact_argv
from wevibe_shell.rules.model import title_of
from wevibe_shell.runners.keys import failure_key
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output
from wevibe_shell.text import digest

JSON_FIELDS = ("runner", "test", "code", "file", "line", "message")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", nargs="?", default="-", metavar="LOG", help="default: stdin")
    add_log_options(parser)
    parser.add_argument("--root", metavar="DIR", help="the root where the command ran (default: this project's)")
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    if arguments.log == "-" and sys.stdin.isatty():
        raise WvError("name a log file, or pipe one in")
    worktree = _worktree_at(arguments.root) if arguments.root else find_worktree()
    folder = "" if arguments.root else worktree.folder_of(".")
    invocation = Invocation(redact_argv(command_of(arguments)), arguments.exit_code, worktree.root, folder)
    fingerprint = digest(project_address(worktree))
    failures = {failure_key(fingerprint, it): it for it in read_output(read_log(arguments.log), invocation).failures}
    if arguments.json:
        rows = [{"key": key, **{name: getattr(it, name) for name in JSON_FIELDS}} for key, it in failures.items()]
        print_json({"failures": rows})
    elif failures:
        lines = [(key[:12], it.runner, title_of(it), it.message) for key, it in failures.items()]
        print_table(("KEY", "RUNNER", "WHAT", "ERROR"), lines)
    else:
        print("No failures.")


def _worktree_at(root: str) -> Worktree:
    """The log may come from another machine, where this folder is not."""
    found = find_worktree(root)
    return found if found.root == os.path.realpath(root) and os.path.isdir(root) else Worktree(os.path.abspath(root))
