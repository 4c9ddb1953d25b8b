"""What `wv install` can set up. wevibe_shell/install/__init__.py shows how to write a target."""

import importlib
from typing import cast

from wevibe_shell.install.installer import Target

TARGETS = {
    "shell": "wevibe_shell.install.shell",
    "opencode": "wevibe_shell.hosts.opencode",
    "claude": "wevibe_shell.hosts.claude_setup",
    "codex": "wevibe_shell.hosts.codex_setup",
    "gemini": "wevibe_shell.hosts.gemini_setup",
}


def load_target(name: str) -> Target:
    return cast(Target, importlib.import_module(TARGETS[name]))
