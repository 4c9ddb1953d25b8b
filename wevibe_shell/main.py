"""Tells a wrapped command from a subcommand, before importing anything else."""

import os
import sys

SUBCOMMANDS = {
    "init": "Turn wv's aliases, shims and host hooks on in this project",
    "status": "Show what is red, what awaits review, and why a fix was or was not kept",
    "why": "Explain the last red run, and offer the memories that match",
    "review": "Accept or refuse the memories that wait for you",
    "context": "Print the accepted memories as a host injects them",
    "remember": "Store a lesson, tied to the latest failure if there is one",
    "learn": "Find the fixes in the transcripts that agents left on this machine",
    "search": "Search the memories by words or by a saved log",
    "memory": "List, edit, forget, trust, import and share memories",
    "parse": "List the failures and keys in a saved log",
    "stats": "Show runs, recalls, decisions, outcomes and the flakiest tests",
    "findings": "Check the current change for weakened tests, silenced checks and credentials",
    "install": "Set wv up in the shell or in an agent host",
    "uninstall": "Undo what install did",
    "doctor": "Check the set-up, and say how to mend it",
    "hook": "Take an event from an agent's host",
}


def main() -> int:
    if not sys.flags.ignore_environment and b"PYTHON" in b" ".join(os.environb):
        from wevibe_shell.process.own_python import ignore_python_variables

        ignore_python_variables()
    words = sys.argv[1:]
    if words[:1] == ["hook"] and words[1:] not in (["-h"], ["--help"]):
        from wevibe_shell.cli.hook import hook

        return hook(words[1:])
    whole_terminal = words[:1] == ["--pty"]
    words = words[whole_terminal:]
    forced = words[:1] == ["--"]
    words = words[forced:]
    if words and (forced or whole_terminal or (words[0] not in SUBCOMMANDS and not words[0].startswith("-"))):
        from wevibe_shell.cli.wrap import wrap

        wrap(words, whole_terminal)

    from wevibe_shell.cli.dispatch import dispatch

    return dispatch(sys.argv[1:], SUBCOMMANDS)
