"""`wv init`"""

import os
from argparse import ArgumentParser, Namespace

from wevibe_shell.project.marker import PROJECT_FILE, Marker
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.unignore import shared_path, unignore
from wevibe_shell.text import visible

TEMPLATE = """\
# This file turns wv's aliases, shims and host hooks on in this project. Commit it.
# To keep this project's memories from being offered in other projects:
# private = true
"""


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(run=run)


def run(_: Namespace) -> None:
    worktree = find_worktree()
    marker = Marker(worktree)
    path = shared_path(worktree, PROJECT_FILE)
    existed = os.path.exists(path)
    if not existed:
        with open(path, "x", encoding="utf-8") as file:
            # A linked worktree's own marker must not undo the privacy that it inherited.
            file.write(TEMPLATE.replace("# private", "private") if marker.private else TEMPLATE)
    unignore(worktree, PROJECT_FILE, [f"!{PROJECT_FILE}"])
    print(visible(f"{path} is already there" if existed else f"Wrote {path}"))
