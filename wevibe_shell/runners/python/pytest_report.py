"""The parts of one pytest run: its progress, the block about each failure, and the short summary."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wevibe_shell.runners.python.pytest_runs import REPORTS, banner_title

_WORDS = r"PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS"
_HEADING = re.compile(r"(?:_+|―+) (.*[^_ ].*) (?:_+|―+)$")
_PHASE = re.compile(r"ERROR (?:at (setup|teardown|call) of|(collecting)) ")
_SUMMARY = re.compile(rf"({_WORDS}) (\S.*)")
_SUBTEST = re.compile(r"(?:SUBFAIL(?:ED)? ?([\[(].*?[\])])|([\[(].*?[\])]) SUBFAIL|SUBFAIL) (\S+::.*)")
_VERBOSE = re.compile(rf"([^\s:][^:]*::.+?)(?: <- \S+)? ({_WORDS})(?: \(.*\))?(?: +\[ *[\d%/]+\]| +[\d.]+ ?[mu]?s)?$")
_WORKER = re.compile(rf"\[gw\d+\](?: \[ *[\d%/]+\])? ({_WORDS}) (.+)")
_MARKS = re.compile(r"(?:([^\s:][^:]*?\.\w+) )?([.FEsxXRu,y-]+)(?: +\[ *[\d%/]+\])?$")
_ID_END = re.compile(r"\](?: - |$)")


class Outcome(NamedTuple):
    word: str  # PASSED, FAILED, ERROR...
    text: str  # the node id; in the summary, a message may follow it
    subtest: str = ""


class Block(NamedTuple):
    title: str
    phase: str  # collecting, setup, call or teardown
    lines: list[str]  # without captured output
    well_drawn: bool  # its heading is as wide as pytest's own rules, which a printed one seldom is


class Parts(NamedTuple):
    progress: list[Outcome]  # with -v
    marks: dict[str, str]  # each file's progress letters; a quiet run has them under ""
    blocks: list[Block]
    summary: list[Outcome]
    stops: list[str]  # the lines between exclamation marks


def split_run(lines: Sequence[str]) -> Parts:
    titles = {index: title for index, line in enumerate(lines) if line[:1] == "=" and (title := banner_title(line))}
    reports = [index for index, title in titles.items() if title in REPORTS or title == "warnings summary"]
    summaries = [index for index in reports if titles[index].startswith("short")]
    closing = lines[summaries[-1] :] if summaries else lines[-20:]
    progress, marks = _read_progress(lines[: reports[0]] if reports else lines)
    return Parts(
        progress,
        marks,
        _read_blocks(lines, titles),
        [outcome for line in closing if summaries and (outcome := _summary_line(line))],
        [line.strip("! ") for line in (*closing, *lines[-60:]) if line.startswith("!") and line.endswith("!")],
    )


def split_node(text: str, titles: dict[str, list[Block]]) -> tuple[str, str]:
    """A summary line's node id and message. Both may hold " - " and brackets, so the block titles decide."""
    bracket, dash = text.find("[", max(text.find("::"), 0)), text.find(" - ", max(text.find("::"), 0))
    if "::" not in text.partition(" - ")[0] and ".py" in text.partition(" - ")[0]:
        bracket, dash = -1, text.find(" - ")
    if bracket < 0 or 0 <= dash < bracket:
        return (text, "") if dash < 0 else (text[:dash], text[dash + 3 :])
    ends = [end.start() + 1 for end in _ID_END.finditer(text, bracket)][:20] or [len(text)]
    titled = (end for end in ends if title_of(text[:end]) in titles)
    balanced = (end for end in ends if text.count("[", 0, end) == text.count("]", 0, end))
    end = next(titled, None) or next((end for end in balanced if not _reopens(text, end)), ends[-1])
    return text[:end], text[end + 3 :]


def title_of(node: str) -> str:
    """The heading that pytest gives to a node's block: `a.py::Class::test[x]` has `Class.test[x]`."""
    names, bracket, parameters = node.partition("::")[2].partition("[")
    return names.replace("::", ".") + bracket + parameters


def _reopens(text: str, end: int) -> bool:
    """A message starts with a word. What follows `test[a] - ` in `test[a] - [b]` is still the id."""
    return text[end + 3 : end + 4] == "[" and not text.startswith("[XPASS", end + 3)


def _summary_line(line: str) -> Outcome | None:
    if plain := _SUMMARY.match(line):
        return Outcome(plain[1], plain[2])
    if "SUBFAIL" in line and (subtest := _SUBTEST.match(line)):
        return Outcome("FAILED", subtest[3], subtest[1] or subtest[2] or "(<subtest>)")
    return None


def _read_progress(lines: Sequence[str]) -> tuple[list[Outcome], dict[str, str]]:
    outcomes = []
    marks: dict[str, list[str]] = {}
    file = ""
    for line in lines:
        if "::" not in line:
            if line[-1:] in ".FEsxX]" and (row := _MARKS.match(line)):
                file = row[1] or file
                marks.setdefault(file, []).append(row[2])
        elif worker := _WORKER.match(line):
            outcomes.append(Outcome(worker[1], worker[2]))
        elif verbose := _VERBOSE.match(line):
            outcomes.append(Outcome(verbose[2], verbose[1]))
    return outcomes, {file: "".join(rows) for file, rows in marks.items()}


def _read_blocks(lines: Sequence[str], titles: dict[int, str]) -> list[Block]:
    blocks = []
    body: list[str] | None = None
    width = 0
    failing = True  # pytest-sugar and pytest-instafail print blocks with no banner above them
    for index, line in enumerate(lines):
        first = line[:1]
        if index in titles:
            body = None
            if titles[index] in REPORTS:
                width, failing = len(line), not titles[index].endswith(("PASSES", "XFAILURES"))
        elif first in "_―" and not line.startswith("_ _ _") and (heading := _HEADING.match(line)):
            phase = _PHASE.match(heading[1])
            title = heading[1][phase.end() :] if phase else heading[1].removeprefix("[doctest] ")
            well_drawn = first == "―" or len(line) == width or (line[1] == " " and len(line) > width > 0)
            body = []
            if failing:
                blocks.append(Block(title, (phase[1] or phase[2]) if phase else "call", body, well_drawn))
        elif first == "-" and line.endswith("-") and (" Captured " in line or " generated " in line):
            body = None
        elif body is not None:
            body.append(line)
    return blocks
