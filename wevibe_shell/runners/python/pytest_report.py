"""The parts of one pytest run: its progress, the block about each failure, and the short summary."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from wevibe_shell.runners.python.pytest_lines import PARTS, banner_title, heading_title, starts_captured
from wevibe_shell.runners.python.pytest_passes import Passes, take_passes

_WORDS = r"PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS"
_PHASE = re.compile(r"ERROR (?:at (setup|teardown|call) of|(collecting)) ")
_SUMMARY = re.compile(rf"({_WORDS}) (?:[^\w -~]{{1,2}} +)?(\S.*)")  # a plugin may put a symbol after the word
_SUMMARY_NODE = re.compile(r"(?:FAILED|ERROR) [^\s:]+\.(?:py(?: - |$)|\w+::)|SUBFAIL.*::")
_SUBTEST = re.compile(r"(?:SUBFAIL(?:ED)? ?([\[(].*?[\])])|([\[(].*?[\])]) SUBFAIL|SUBFAIL) (\S+::.*)")
_NODE = r"[^\s:][^:]*+::.[^ ]*+(?: [^ ]*+)*?"  # It grows a word at a time, which is quicker than by letters.
_VERBOSE = re.compile(rf"({_NODE})(?: <- \S+)? ({_WORDS})(?: \(.*\))?(?: +\[ *[\d%/]+\]| +[\d.]+ ?[mu]?s)?$")
_STARTED = re.compile(r"([^\s:][^:]*\.py::[\w:]+(?:\[.*?\])?)(?: |$)")
_ENDED = re.compile(rf"({_WORDS})(?: \([^()]*\))?(?: +\[ *[\d%/]+\])?$")
_WORKER = re.compile(rf"\[gw\d+\](?: \[ *[\d%/]+\])? ({_WORDS}) (.+)")
_MARKS = re.compile(r"(?:([^\s:][^:]*?\.\w+) )?([.FEsxXRu,y-]+)(?: +\[ *[\d%/]+\])?$")
_FILE_THEN_OUTPUT = re.compile(r"((?:[\w.-]+/)*(?:test_\w+|\w+_test|tests)\.py)(?: |$)")  # with -s
_XDIST_GROUP = re.compile(r"(^[^\[ ]+|\])@[\w.-]+(?= - |$)")
_ID_END = re.compile(r"\](?: - |$)")
_MESSAGE = re.compile(r" - (?:assert |[\w.]+(?:[:(]| \w|$)|\[XPASS)|$")
_CRASH_LINE = re.compile(r"(/[^:]+:\d+: |(?=\[XPASS\(strict\)\]))(.+)")


class Outcome(NamedTuple):
    word: str  # PASSED, FAILED, ERROR...
    text: str  # the node id; in the summary, a message may follow it
    subtest: str = ""
    in_summary: bool = False

    def split(self, titles: Container[str] = ()) -> tuple[str, str]:
        """The node id and the message."""
        text = _XDIST_GROUP.sub(r"\1", self.text, count=1) if "@" in self.text else self.text
        return _split_node(text, titles) if self.in_summary else (text, "")


class Block(NamedTuple):
    title: str
    phase: str  # collecting, setup, call or teardown
    lines: Sequence[str]  # without captured output
    well_drawn: bool  # its heading is as wide as pytest's own rules, which a printed one seldom is


class Parts(NamedTuple):
    progress: list[Outcome]  # with -v
    passes: list[Passes]  # the rest of that
    marks: dict[str, str]  # each file's progress letters; a quiet run has them under ""
    blocks: list[Block]
    summary: list[Outcome]
    crash_lines: list[tuple[str, str]]  # with --tb=line, where each failure was raised, and its message
    stops: list[str]  # the lines between exclamation marks


def split_run(lines: Sequence[str]) -> Parts:
    rules = [index for index, line in enumerate(lines) if line and line[0] in "=_―-"]
    titles = {index: title for index in rules if (title := banner_title(lines[index]))}
    reports = [index for index, title in titles.items() if title in PARTS or title == "warnings summary"]
    summaries = [index for index in reports if titles[index].startswith("short")]
    closing = lines[summaries[-1] :] if summaries else lines[-20:]
    passes, progress = take_passes(lines[: reports[0]] if reports else lines)
    bare_summary = [] if summaries else _bare_summary(lines)
    blocks = [] if bare_summary else _read_blocks(lines, rules, titles)  # of which a filter has left only scraps
    unheaded = lines[reports[0] :] if reports and not any(block.phase == "call" for block in blocks) else ()
    return Parts(
        read_outcomes(progress),
        passes,
        _read_marks(progress),
        blocks,
        [outcome for line in closing if summaries and (outcome := _summary_line(line))] or bare_summary,
        [(crash[1], crash[2]) for line in unheaded if (crash := _CRASH_LINE.match(line))],
        [line.strip("! ") for line in (*closing, *lines[-60:]) if line.startswith("!") and line.endswith("!")],
    )


def is_summary_line(line: str) -> bool:
    return line.startswith(("FAILED ", "ERROR ", "SUBFAIL")) and _SUMMARY_NODE.match(line) is not None


def _bare_summary(lines: Sequence[str]) -> list[Outcome]:
    """The summary's lines where `| tail` or `| grep` took their banner, unless a test may have printed them."""
    if any(map(starts_captured, lines)) or any("est session starts" in line for line in lines[:5]):
        return []
    return [outcome for line in lines if is_summary_line(line) and (outcome := _summary_line(line))]


def _split_node(text: str, titles: Container[str]) -> tuple[str, str]:
    """A summary line's node id and message. Both may hold " - " and brackets, so the block titles decide."""
    bracket, dash = text.find("[", max(text.find("::"), 0)), text.find(" - ", max(text.find("::"), 0))
    if "::" not in text.partition(" - ")[0] and ".py" in text.partition(" - ")[0]:
        bracket, dash = -1, text.find(" - ")
    if bracket < 0 or 0 <= dash < bracket:
        return (text, "") if dash < 0 else (text[:dash], text[dash + 3 :])
    ends = [end.start() + 1 for end in _ID_END.finditer(text, bracket)][:20] or [len(text)]
    if len(ends) == 1:
        return text[: ends[0]], text[ends[0] + 3 :]
    titled = (end for end in ends if title_of(text[:end]) in titles)
    plausible = [end for end in ends if _MESSAGE.match(text, end)]
    balanced = (end for end in plausible if text.count("[", 0, end) == text.count("]", 0, end))
    end = next(titled, None) or next(balanced, (plausible or ends)[0])
    return text[:end], text[end + 3 :]


def title_of(node: str) -> str:
    """The heading that pytest gives to a node's block: `a.py::Class::test[x]` has `Class.test[x]`."""
    names, bracket, parameters = node.partition("::")[2].partition("[")
    return names.replace("::", ".") + bracket + parameters


def _summary_line(line: str) -> Outcome | None:
    if plain := _SUMMARY.match(line):
        return Outcome(plain[1], plain[2], in_summary=True)
    if "SUBFAIL" in line and (subtest := _SUBTEST.match(line)):
        return Outcome("FAILED", subtest[3], subtest[1] or subtest[2] or "(<subtest>)", in_summary=True)
    return None


def read_outcomes(lines: Sequence[str]) -> list[Outcome]:
    """With -s or live logs, a test's output comes between its name and its outcome. The last word counts."""
    outcomes: list[Outcome] = []
    running, slot = "", 0
    for line in lines:
        named = "::" in line
        if not (named or running):
            continue
        if named and line[0] == "[" and (worker := _WORKER.match(line)):
            outcomes.append(Outcome(worker[1], worker[2]))
            running = ""
        elif named and (verbose := _VERBOSE.match(line)):
            running, slot = verbose[1], len(outcomes)
            outcomes.append(Outcome(verbose[2], running))
        else:
            if named and (started := _STARTED.match(line)):
                running, slot = started[1], len(outcomes)
            find = _ENDED.match if outcomes[slot:] else _ENDED.search
            if running and (ended := find(line[-200:])):
                # The test may have printed this word, so it is no proof of a pass.
                outcomes[slot:] = [Outcome(ended[1], running)] if ended[1] in ("FAILED", "ERROR") else []
    return outcomes


def _read_marks(lines: Sequence[str]) -> dict[str, str]:
    marks: dict[str, list[str]] = {}
    file = ""
    for line in lines:
        if "::" not in line and line[-1:] in ".FEsxX]" and (row := _MARKS.match(line)):
            file = row[1] or file
            marks.setdefault(file, []).append(row[2])
        elif (".py " in line or line.endswith(".py")) and (printing := _FILE_THEN_OUTPUT.match(line)):
            file = printing[1]
    return {file: "".join(rows) for file, rows in marks.items()}


def _read_blocks(lines: Sequence[str], rules: list[int], titles: dict[int, str]) -> list[Block]:
    """`rules` are the lines that may open or end a block."""
    blocks: list[Block] = []
    headings = {index: title for index in rules if lines[index][0] in "_―" and (title := heading_title(lines[index]))}
    edges = [index for index in rules if index in headings or index in titles or _ends_block(lines[index])]
    width = printed = 0
    failing = True  # pytest-sugar and pytest-instafail print blocks with no banner above them
    for index, end in pairwise([*edges, len(lines)]):
        line = lines[index]
        if index in titles:
            if titles[index] == "FAILURES":  # a run has only one, so with -s any earlier one was printed by a test
                printed = len(blocks)
            if titles[index] in PARTS:
                width, failing = len(line), PARTS[titles[index]] != "passes"
        elif index in headings:
            heading = headings[index]
            phase = _PHASE.match(heading)
            title = heading[phase.end() :] if phase else heading.removeprefix("[doctest] ")
            well_drawn = line[0] == "―" or len(line) == width or (line[1] == " " and len(line) > width > 0)
            if failing and not title.startswith("coverage: "):
                body = lines[index + 1 : end]
                blocks.append(Block(title, (phase[1] or phase[2]) if phase else "call", body, well_drawn))
    return [one._replace(well_drawn=one.phase != "call") for one in blocks[:printed]] + blocks[printed:]


def _ends_block(line: str) -> bool:
    return line[0] == "-" and (starts_captured(line) or "- generated " in line or "- coverage: " in line)
