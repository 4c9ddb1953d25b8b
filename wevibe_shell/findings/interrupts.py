"""What cuts a review short. Both unwind the stack, which ends the reviewer's processes."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from wevibe_shell.errors import WvError


def exit_on_signals() -> None:
    """On shutdown nothing more is written."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """An alarm, as it also stops a slow git call or a regular expression. For the main thread only."""

    def give_up(*_: object) -> None:
        raise WvError("the reviewer timed out; raise findings.timeout_ms or review a smaller change")

    handler = signal.signal(signal.SIGALRM, give_up)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
