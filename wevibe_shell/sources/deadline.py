"""Work that is abandoned at a deadline. No library's timeout covers DNS, or a server that trickles bytes."""

import queue
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from wevibe_shell.errors import WvError
from wevibe_shell.settings import Settings

T = TypeVar("T")

TOO_SLOW = "it did not answer in time"


def search_seconds(settings: Settings) -> float:
    table = settings.own.table("sources")
    seconds = table.get("deadline_seconds", 2.0)
    if not 0.1 <= seconds <= 60:
        raise table.refuse("deadline_seconds", "from 0.1 to 60")
    return seconds


def seconds_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise WvError(TOO_SLOW)
    return left


def start(work: Callable[[], T], deadline: float) -> Callable[[], T]:
    """Start the work, and return the call that waits for its result or raises its fault."""
    results: queue.SimpleQueue[T | Exception] = queue.SimpleQueue()

    def run() -> None:
        try:
            results.put(work())
        except Exception as error:
            results.put(error)

    def wait() -> T:
        try:
            result = results.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            raise WvError(TOO_SLOW) from None
        if isinstance(result, Exception):
            raise result
        return result

    threading.Thread(target=run, daemon=True).start()
    return wait


def within(seconds: float, work: Callable[[float], T]) -> T:
    """`work` is given the deadline."""
    deadline = time.monotonic() + seconds
    return start(lambda: work(deadline), deadline)()
