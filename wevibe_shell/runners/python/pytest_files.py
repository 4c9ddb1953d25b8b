"""The file of each failed test that only its block names, as under `-rN` or `-rxXs`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wevibe_shell.runners import paths
from wevibe_shell.runners.python.pytest_errors import read_error
from wevibe_shell.runners.python.pytest_report import Block, Parts
from wevibe_shell.runners.python.tracebacks import Frame

_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
_INSTANCE = re.compile(r"\w+ += <([\w.]+) (?:object at|testMethod=)")
_REQUESTER = re.compile(r"file (/.+\.py), line \d+$")
_SUBTEST = re.compile(r"[^\[ ]+(?:\[.*?\])? [\[(].*[\])]$")


class Place(NamedTuple):
    file: str
    guessed: bool


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


def is_doctest(block: Block) -> bool:
    return any(line.endswith((": DocTestFailure", ": UnexpectedException")) for line in block.lines[-3:])


def place_blocks(failed: list[Block], errors: list[Block], parts: Parts, only_file: Callable[[], str]) -> list[Place]:
    """A place for each failed block and then each error block, both given in the order printed."""
    blocks = failed + errors
    frames = [read_error(block.lines).frames for block in blocks]
    modules = _by_module(frames)
    marked = _from_marks(failed, "F", parts) + _from_marks(errors, "E", parts)
    # With -s, what a test prints hides the letters of other files, so a traceback counts for more.
    sole = next(iter(parts.marks)) if len(parts.marks) == 1 else ""
    shown = [marked[at] or _file_shown(block, frames[at], modules) or sole for at, block in enumerate(blocks)]
    likely = _from_neighbours(blocks, shown, len(failed), parts.marks.get("", ""))
    printed = {*parts.marks, *(frame.path for its in frames for frame in its)}  # any other is made from a module's name
    places: list[Place] = []
    previous = ""
    for at, block in enumerate(blocks):
        previous = "" if at == len(failed) else previous
        file = shown[at] or likely.get(at) or previous or _first_own_frame(block, frames[at]) or only_file()
        previous = file if is_test_file(file) else ""
        places.append(Place(file, not shown[at] or file not in printed))
    return places


def _from_marks(blocks: list[Block], letter: str, parts: Parts) -> list[str]:
    """The progress has a letter for each block, after the name of its file. A subtest may have none."""
    files = [file for file, marks in parts.marks.items() for _ in range(marks.count(letter))]
    if len(files) == len(blocks):
        return files
    lettered = [at for at, block in enumerate(blocks) if not _SUBTEST.match(block.title)]
    known = dict(zip(lettered, files, strict=True)) if len(lettered) == len(files) else {}
    return [known.get(at, "") for at in range(len(blocks))]


def _by_module(frames: list[list[Frame]]) -> dict[str, str]:
    """The files in the tracebacks, by each name that they could be imported under. "" if two share it."""
    modules: dict[str, str] = {}
    for path in {frame.path for its in frames for frame in its if paths.is_project_file(frame.path)}:
        names = path.removesuffix(".py").split("/")
        for module in (".".join(names[at:]) for at in range(len(names))):
            modules[module] = "" if module in modules else path
    return modules


def _file_shown(block: Block, frames: list[Frame], modules: dict[str, str]) -> str:
    if is_doctest(block):
        return frames[-1].path if frames else ""
    owner, _, name = block.title.partition("[")[0].partition(" ")[0].rpartition(".")
    module = _module_of(owner, block)
    if modules.get(module):  # an inherited test has frames only in the file of its base class
        return modules[module]
    if "." in module and module not in modules and is_test_file(path := module.replace(".", "/") + ".py"):
        return path
    tests = [frame for frame in frames if is_test_file(frame.path) and not paths.is_installed(frame.path)]
    if tests:
        return next((frame for frame in tests if frame.function == name), tests[0]).path
    if not owner and frames and (frames[0].function == name or _opens_with(name, block, frames[0])):
        return _first_own_frame(block, frames)
    requester = _REQUESTER.match(block.lines[0]) if block.lines and not owner else None  # of an unknown fixture
    return requester[1] if requester else ""


def _module_of(owner: str, block: Block) -> str:
    """A long traceback opens with the test's arguments, of which `self` names its class in full."""
    instance = next(filter(None, map(_INSTANCE.match, block.lines[:4])), None)
    return instance[1].removesuffix(f".{owner}") if instance and instance[1].endswith(f".{owner}") else ""


def _opens_with(name: str, block: Block, first: Frame) -> bool:
    """Whether the source that a long traceback quotes above its first frame is the test's."""
    end = next((at for at, line in enumerate(block.lines) if line.startswith(f"{first.path}:")), 0)
    return any(f"def {name}(" in line for line in block.lines[:end])


def _from_neighbours(blocks: list[Block], shown: list[str], failed: int, marks: str) -> dict[int, str]:
    """Files by index. A quiet run's letters give the order of all reports, and a file's tests run together."""
    titles = {block.title: file for block, file in zip(blocks[:failed], shown, strict=False)}
    torn_down = [at for at in range(failed, len(blocks)) if blocks[at].phase == "teardown"]
    likely = {at: titles.get(blocks[at].title, "") for at in torn_down}
    if (marks.count("F"), marks.count("E")) != (failed, len(blocks) - failed):
        return likely
    turns = {"F": iter(range(failed)), "E": iter(range(failed, len(blocks)))}
    before = ""
    waiting: list[int] = []
    for at in (next(turns[letter]) for letter in marks if letter in turns):
        if not shown[at]:
            waiting.append(at)
            continue
        if shown[at] == before:
            likely.update((between, before) for between in waiting if not likely.get(between))
        before, waiting = shown[at], []
    return likely


def _first_own_frame(block: Block, frames: list[Frame]) -> str:
    return frames[0].path if frames and block.phase == "call" and not paths.is_installed(frames[0].path) else ""
