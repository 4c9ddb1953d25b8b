"""The line on findings in `wv doctor`."""

import shutil
from collections.abc import Iterator

from wevibe_shell.checks import Check, broken, ok
from wevibe_shell.findings.options import read_options
from wevibe_shell.findings.places import checked_ledger
from wevibe_shell.project.root import find_worktree

NAME = "findings"


def checks() -> Iterator[Check]:
    options = read_options()
    checked_ledger(find_worktree().root, options.ledger)
    if options.cli and not shutil.which(options.cli[0]):
        yield broken(
            NAME, f"findings.cli names {options.cli[0]}, which cannot be run", "install it, or mend the setting"
        )
    elif not options.enabled:
        yield ok(NAME, "off; `wv findings check` still works")
    else:
        reviewer = "JEV Gate" if options.cli else "the built-in reviewer"
        yield ok(NAME, f"on, with {reviewer}; {'agents are told' if options.inject else 'ledger only'}")
