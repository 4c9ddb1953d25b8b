"""The process that `background` starts: one review of the worktree that it is given, under the inherited lock."""

import signal
import sys

from wevibe_shell.errors import WvError
from wevibe_shell.faults import explain
from wevibe_shell.findings.model import TIMED_OUT
from wevibe_shell.findings.monitor import Monitor, exit_on_signals
from wevibe_shell.findings.options import read_options
from wevibe_shell.log import log

GRACE_SECONDS = 2


def give_up(*_: object) -> None:
    raise WvError(TIMED_OUT)


def review(root: str) -> None:
    exit_on_signals()
    options = read_options()
    # Reviewers keep to their deadline, but nobody watches this process if one step of theirs does not.
    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, options.timeout_ms / 1000 + GRACE_SECONDS)
    Monitor(root, options).assess()


if __name__ == "__main__":
    try:
        review(sys.argv[1])
    except Exception as error:
        log(f"findings: {explain(error)}")
