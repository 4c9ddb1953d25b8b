"""Names the failures of one pytest run, from whichever of its parts were printed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wevibe_shell.runners.python.pytest_errors import read_error
from wevibe_shell.runners.python.pytest_report import Block, Outcome, Parts, split_node, title_of

_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
_TITLE = re.compile(r"([^\[ ]+)(\[.*?\])?(?: ([\[(].*[\])]))?$")
_ORDER = {"call": 0, "collecting": 0, "setup": 1, "teardown": 2}


class Found(NamedTuple):
    node: str  # as printed: relative to the working directory
    subtest: str
    phase: str
    block: Block | None
    message: str = ""  # from the summary, which cuts it to the terminal's width


def name_failures(parts: Parts, totals: dict[str, int] | None, only_file: Callable[[], str]) -> list[Found]:
    """One item for each report that the totals count; a test's own failure comes before its teardown's."""
    found: list[Found] = []
    for word, total in (("FAILED", "failed"), ("ERROR", "error")):
        expected = None if totals is None else totals.get(total, 0) + totals.get(f"subtests {total}", 0)
        if expected != 0:
            blocks = [block for block in parts.blocks if (block.phase == "call") == (word == "FAILED")]
            found += _of_one_kind(word, parts, blocks, expected, only_file)
    return sorted(found, key=lambda item: _ORDER[item.phase])


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


def _of_one_kind(
    word: str, parts: Parts, blocks: list[Block], expected: int | None, only_file: Callable[[], str]
) -> list[Found]:
    listed = list(_pair([one for one in parts.summary if one.word == word], blocks))
    if expected is not None and len(listed) > expected and blocks:  # a long message held a line like the summary's
        listed = [item for item in listed if item.block]
    if listed and (expected is None or len(listed) >= expected):
        return listed
    progress = list(_pair([one for one in parts.progress if one.word == word], blocks))
    if len(progress) == expected:
        return progress
    named = listed or [item for item in progress if item.block or not blocks]
    used = {id(item.block) for item in named}
    drawn = [block for block in blocks if block.well_drawn]
    files = [file for file, marks in parts.marks.items() for _ in range(marks.count(word[0]))]
    if len(files) != len(drawn):
        files = [""] * len(drawn)
    return named + [
        _from_block(block, file or _guess_file(block, parts) or only_file())
        for block, file in zip(drawn, files, strict=True)
        if id(block) not in used
    ]


def _pair(outcomes: list[Outcome], blocks: list[Block]) -> Iterator[Found]:
    """Each outcome with its block. Equal titles, from different files, come in the same order in both."""
    titled: dict[str, list[Block]] = {}
    for block in sorted(blocks, key=lambda block: not block.well_drawn):
        titled.setdefault(block.title, []).append(block)
    # The title of a collection error is relative to pytest's rootdir, and the summary to the working directory.
    collecting: dict[str, list[Block]] = {}
    for block in blocks:
        if block.phase == "collecting":
            collecting.setdefault(block.title.rpartition("/")[2], []).append(block)
    taken: Counter[str] = Counter()
    for outcome in outcomes:
        node, message = split_node(outcome.text, titled)
        if "::" in node:
            title = f"{title_of(node)} {outcome.subtest}".rstrip()
            choices = titled.get(title) or collecting.get(node.partition("::")[0].rpartition("/")[2], [])
        else:
            title = node.rpartition("/")[2]
            choices = collecting.get(title) or collecting.get("test session") or titled.get(node, [])
        own = choices[taken[title]] if taken[title] < len(choices) else None
        taken[title] += 1
        phase = "call" if outcome.word == "FAILED" else "setup" if "::" in node else "collecting"
        yield Found(node, outcome.subtest, own.phase if own else phase, own, message)


def _from_block(block: Block, file: str) -> Found:
    title = _TITLE.match(block.title)
    if block.phase == "collecting" or title is None:
        return Found(block.title, "", block.phase, block)
    is_doctest = any(line.endswith((": DocTestFailure", ": UnexpectedException")) for line in block.lines[-3:])
    names = title[1] if is_doctest else title[1].replace(".", "::")
    return Found(f"{file}::{names}{title[2] or ''}", title[3] or "", block.phase, block)


def _guess_file(block: Block, parts: Parts) -> str:
    """The file of a test that only its block names."""
    if len(parts.marks) == 1 and "" not in parts.marks:
        return next(iter(parts.marks))
    frames = read_error(block.lines).frames
    name = block.title.partition("[")[0].rpartition(".")[2]
    likely = [frame for frame in frames if frame.function == name] or [f for f in frames if is_test_file(f.path)]
    if likely:
        return likely[0].path
    return frames[-1].path if frames and block.phase == "call" and frames[-1].path.endswith(".py") else ""
