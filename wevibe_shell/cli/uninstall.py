"""`wv uninstall`"""

from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.install import add_options, folder_of, report
from wevibe_shell.cli.targets import load_target
from wevibe_shell.install.installer import uninstall


def configure(parser: ArgumentParser) -> None:
    add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    name, folder = arguments.target, folder_of(arguments)
    files = uninstall(name, load_target(name), folder, arguments.force, arguments.dry_run)
    report(arguments, files, f"{name} is not set up in {folder}.", "Restart what is still running. Memories are kept.")
