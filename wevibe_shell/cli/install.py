"""`wv install`"""

import os
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import add_json, print_json, print_wrapped
from wevibe_shell.cli.targets import TARGETS, load_target
from wevibe_shell.install.files import File
from wevibe_shell.install.installer import install
from wevibe_shell.install.shims import stale_scripts, unlinked_tools
from wevibe_shell.learning.registry import ADVICE, has_transcripts
from wevibe_shell.text import visible

DONE = {"create": "Created", "change": "Changed", "remove": "Removed"}


def configure(parser: ArgumentParser) -> None:
    add_options(parser)
    parser.set_defaults(run=run)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=list(TARGETS), help="the shell or an agent host")
    parser.add_argument("--config-dir", metavar="DIR", help="the folder of its settings, if not the usual one")
    parser.add_argument("--dry-run", action="store_true", help="only say which files would change")
    parser.add_argument("--force", action="store_true", help="overwrite a file or value that is not as wv wrote it")
    add_json(parser)


def run(arguments: Namespace) -> None:
    target = load_target(arguments.target)
    stale = target.USES_SHIMS and (stale_scripts() or unlinked_tools())
    files = install(arguments.target, target, folder_of(arguments), arguments.force, arguments.dry_run)
    shims = f" Its shims {'would be' if arguments.dry_run else 'were'} brought up to date." if stale else ""
    report(arguments, files, f"{arguments.target} is set up already.{shims}", target.AFTERWARDS)
    if not arguments.json and has_transcripts():
        print(ADVICE)


def folder_of(arguments: Namespace) -> str:
    return os.path.abspath(os.path.expanduser(arguments.config_dir or load_target(arguments.target).default_folder()))


def report(arguments: Namespace, files: list[File], if_nothing: str, afterwards: str) -> None:
    changes = [{"path": file.path, "action": file.action} for file in files if file.action != "keep"]
    if arguments.json:
        return print_json({"target": arguments.target, "dry_run": arguments.dry_run, "changes": changes})
    for change in changes:
        verb = f"Would {change['action']}" if arguments.dry_run else DONE[change["action"]]
        print(verb, visible(change["path"]))
    if not (changes and arguments.dry_run):
        print_wrapped(afterwards if changes else if_nothing)
    return None
