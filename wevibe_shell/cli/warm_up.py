"""Loads, compiles and reads, while a command runs, what observing it will take. It only fills caches."""

from collections.abc import Iterator
from importlib import import_module

from wevibe_shell.project.peek import Peek
from wevibe_shell.project.root import Worktree
from wevibe_shell.runners.registry import RUNNERS

# For any run that is read; then for one that is red.
READING = ("loop.observe", "cli.messages", "sources.health")
RECALLING = ("loop.recalling", "project.texts")
# Most patterns are compiled at first use, so a made-up error is taken through them.
MESSAGE = "TypeError: 'NoneType' object has no attribute 'user_id'"
DETAIL = f'app/users.py:5: in find\n    return cache_key(token=row.token, password="...")\nE   {MESSAGE}'


def warm_up(argv: list[str], worktree: Worktree, last_runner: str, peek: Peek | None) -> Iterator[object]:
    """Yields after each step, the likeliest to be needed first. `last_runner` read the worktree's last red."""
    yield from _load(*READING)
    yield _read_a_log(argv, worktree.root)
    yield from _load(*_likely_runners(argv, last_runner))
    yield from _load(*RECALLING)
    yield from _examine_an_error()
    from wevibe_shell.loop.reading_ahead import read_ahead

    yield from read_ahead(worktree, argv, peek.status if peek else "")


def _load(*modules: str) -> Iterator[object]:
    for module in modules:
        yield import_module(f"wevibe_shell.{module}")


def _read_a_log(argv: list[str], root: str) -> object:
    from wevibe_shell.runners.model import Invocation
    from wevibe_shell.runners.reading import read_output

    return read_output(b"done\n", Invocation(tuple(argv), 0, root))


def _likely_runners(argv: list[str], last_runner: str) -> list[str]:
    names = {last_runner, *(word.rpartition("/")[2] for word in argv)}
    return [f"runners.{runner.module}" for runner in RUNNERS if names & {runner.name, *runner.programs}]


def _examine_an_error() -> Iterator[object]:
    from wevibe_shell.memory.signature import signature_of
    from wevibe_shell.redact import redact
    from wevibe_shell.rules.errors import is_same_error
    from wevibe_shell.runners.model import Failure

    failure = Failure("pytest", "test_find", MESSAGE, DETAIL)
    yield redact(DETAIL)
    yield signature_of(failure, "")
    yield is_same_error(failure, failure._replace(message="KeyError: 1"))
