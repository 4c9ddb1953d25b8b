"""The error in what a failing Rust test printed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners import paths
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.protocol import Section, detail_of
from wevibe_shell.runners.rust.cargo import crate_folder, crate_name

_THREAD = re.compile(r"thread '([^']*)'(?: \(\d+\))? (?:panicked at (.*)|has overflowed its stack)")
_PLACE = re.compile(r"([^\s:']{1,300}\.rs):(\d{1,9}):\d+")
_VERDICT = ("note: test did not panic", "note: panic did not contain", "note: expected panic with string")
_OTHER_ERRORS = ("Error: ", "error[", "error: ", "Test compiled successfully", "Test executable succeeded")
_NOISE = ("note: run with `RUST_BACKTRACE", "note: Some details are omitted", "stack backtrace:")
_END = ("thread '", "test ", "---- ", "FAILED", "failures:", *_NOISE)
MESSAGE_LINES = 60


class Panic(NamedTuple):
    message: str
    detail: str
    places: list[tuple[str, int]]  # where it happened, then the project's frames of a backtrace


def thread_of(line: str) -> str | None:
    """The thread that this line reports the death of."""
    thread = _THREAD.search(line) if "thread '" in line else None
    return thread[1] if thread else None


def read_panic(lines: Sequence[str], test: str) -> Panic:
    threads = [(index, thread) for index, line in enumerate(lines) if (thread := thread_of(line)) is not None]
    own = [index for index, thread in threads if thread == test]
    starts = own or [index for index, _ in threads]
    if own and threads[0][0] < own[-1] and _only_relays(lines, own[-1]):
        starts = [threads[0][0]]
    notes = next((index for index, line in enumerate(lines) if line.startswith(_VERDICT)), None)
    other = _other_error(lines, test)
    # A panic in another thread is the cause only if the test itself reports nothing later.
    if own or (starts and (other is None or other < starts[-1])):
        said = _statement(lines, starts[-1])
        message = _message(said)
    else:
        start = other if notes is None else notes
        said = [] if start is None else _statement(lines, start)
        message = said[0] if said else "test failed"
    if notes is not None and lines[notes] not in said:
        said += lines[notes : notes + 3]
    frames = [line for line in lines[starts[-1] if starts else 0 :] if line.lstrip().startswith("at ./")]
    places = [(place[1], int(place[2])) for line in (*said[:3], *frames) if (place := _PLACE.search(line))]
    return Panic(message, detail_of(said), places)


def failing_test(runner: str, identity: str, test: str, panic: Panic, workspace: Section, target: str) -> Failure:
    """`workspace` is the section with the workspace's top as its folder; `target` is as in "lib" or "test api"."""
    homes = ((path, line) for path, line in panic.places if _may_hold(path, test, target))
    path, line = next(homes, ("", None))
    return Failure(
        runner,
        identity,
        panic.message,
        panic.detail,
        test=test,
        name=test.rpartition("::")[2],
        file=workspace.path(path) if path else None,
        line=line,
        files=workspace.project_files(path for path, _ in panic.places),
    )


def _only_relays(lines: Sequence[str], start: int) -> bool:
    """Joining a thread that panicked panics again, and says nothing of the cause."""
    return _message(_statement(lines, start)).endswith((": Any { .. }", "a scoped thread panicked"))


def _other_error(lines: Sequence[str], test: str) -> int | None:
    """A returned Err comes last; a doctest's compile errors start with their first."""
    found = [index for index, line in enumerate(lines) if line.startswith(_OTHER_ERRORS)]
    return None if not found else found[0] if " - " in test else found[-1]


def _statement(lines: Sequence[str], start: int) -> list[str]:
    said = [lines[start][max(lines[start].find("thread '"), 0) :]]
    for line in lines[start + 1 : start + MESSAGE_LINES]:
        if line.startswith(_END) or line == "ok":
            break
        said.append(line)
    return said


def _message(said: list[str]) -> str:
    where = said[0].partition(" panicked at ")[2]
    if where.startswith("'"):  # before Rust 1.73: panicked at 'message', src/lib.rs:1:2
        return where[1:].rpartition("', ")[0] or where[1:]
    return next((line.strip() for line in said[1:] if line), said[0]) if where else "has overflowed its stack"


def _may_hold(path: str, test: str, target: str) -> bool:
    """A test may panic in the code that it calls. Its own file is the one that its module path leads to."""
    if not paths.is_project_file(path):
        return False
    folder, *modules = path.removeprefix("./")[len(crate_folder(path.removeprefix("./"))) :].strip("/").split("/")
    kind, _, binary = target.partition(" ")
    in_tests = kind == "test"
    if in_tests != (folder == "tests") or (kind, *modules) in (("bin", "lib.rs"), ("lib", "main.rs")):
        return False
    # Under tests/, only the binary's own file or folder is its top. Any other, such as common/, is a module.
    is_top = in_tests and binary in ("", crate_name("".join(modules[:1]).removesuffix(".rs")))
    names = [name for part in modules[is_top:] if (name := part.removesuffix(".rs")) not in ("lib", "main", "mod")]
    if folder != "src" or names[:1] == ["bin"]:
        return not in_tests or test.split("::")[: len(names)] == names
    rest = test.split("::")[len(names) :]
    return test.split("::")[: len(names)] == names and (len(rest) == 1 or "test" in rest[0])
