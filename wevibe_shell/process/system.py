"""Small pieces that the rest of this package shares, made of modules that cost nothing to import."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # `signal` itself loads enum, which takes half as long as starting Python.

__all__ = ["IGNORED_BY_PYTHON", "Quietly", "say", "signal"]

IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


class Quietly:
    """Like contextlib.suppress, which is slow to import."""

    def __init__(self, *errors: type[Exception]) -> None:
        self._errors = errors

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        return isinstance(error, self._errors)


def say(message: str, mid_line: bool = False) -> None:
    with Quietly(OSError):
        os.write(2, os.fsencode(("\n" if mid_line else "") + f"wv: {message}\n"))
