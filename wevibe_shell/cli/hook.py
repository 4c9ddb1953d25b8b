"""`wv hook`. Hosts call it at every step, so it loads no argparse; and they take exit code 2 for a veto."""

import gc
import os
import sys

from wevibe_shell.errors import WvError
from wevibe_shell.hosts.registry import HOSTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

COMMANDS = ("start", "run", "step", "task-start", "task-done", "checkpoint", "stop", "end")
WORDS = (*COMMANDS, "review", *HOSTS)


def configure(parser: "ArgumentParser") -> None:
    """For help and completion only."""
    parser.add_argument("event", choices=WORDS, help="each reads JSON on stdin and prints JSON")


def hook(words: list[str]) -> int:
    name = words[0] if words else ""
    if "review" not in words:  # Only a reviewer lives long enough for its garbage to matter.
        gc.disable()
    try:
        _answer(name, words[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 1
    except Exception as error:
        from wevibe_shell.error_messages import explain
        from wevibe_shell.log import log

        log(f"hook {name}: {(why := explain(error))}")
        print(f"wv: {why}", file=sys.stderr)
        return 0 if name in HOSTS else 1
    gc.collect()  # This closes the store.
    os._exit(0)  # Python's own shutdown would take a tenth of an idle hook's time.


def _answer(name: str, rest: list[str]) -> None:
    """What is loaded before the store opens is frozen, so that the last search for cycles skips it."""
    if name in HOSTS:
        host = __import__(f"wevibe_shell.hosts.{name}", fromlist=["hook"])
        gc.freeze()
        host.hook(rest)
    elif rest or name not in WORDS:
        raise WvError(f"wv hook takes one word: {', '.join(WORDS)}")
    elif name == "review":
        from wevibe_shell.hosts.channel import serve

        serve()
    else:
        from wevibe_shell.hosts.commands import answer

        gc.freeze()
        answer(name)
