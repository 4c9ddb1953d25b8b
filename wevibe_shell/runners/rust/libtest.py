"""The output of Rust's test harness, one test binary at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from wevibe_shell.runners.rust.cargo import crate_name
from wevibe_shell.runners.rust.panics import thread_of

_RUNNING = re.compile(r"running (\d{1,9}) tests?$")
_RESULT = re.compile(r"test result: (ok|FAILED)\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored; (\d{1,9}) m")
_HEADER = re.compile(r" +(?:Doc-tests (\S+)|Running (unittests )?(\S+\.rs )?[(`]?.*/([\w-]+)-[0-9a-f]{16}\b.*)$")
_RERUN = re.compile(r"error: (?:doc)?test failed, to rerun pass [`'](?:-p (\S+) )?--([^`']+)[`']")
_TEST = re.compile(r"test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\.(?: (.*))?$|(\S.*) --- (FAILED)$")
_CAPTURED = re.compile(r"---- (.+) stdout ----$")
_OF_CARGO = ("     Running ", "   Doc-tests ", "error: ")
_KINDS = {"tests": "test", "examples": "example", "benches": "bench"}


class Binary(NamedTuple):
    span: range
    target: str | None  # as cargo's option spells it: "lib", "bin tool", "test api" or "doc"
    crate: str | None
    chosen_by_package: bool  # cargo's hint on how to run it again has -p
    outcomes: dict[str, str]  # ok, FAILED or ignored, by test; a quiet run names only the failed
    failed: dict[str, list[str]]  # each failed test's output
    ran: int | None  # None if the binary died, or the names of its failures were cut off
    ignored: int


def find_binaries(lines: Sequence[str]) -> list[Binary]:
    spans = list(_spans(lines))
    ranges = [span for span, _ in spans]
    binaries: list[Binary] = []
    target = crate = None
    for (span, nested), header, rerun in zip(spans, _headers(lines, ranges), _reruns(lines, ranges), strict=True):
        if header:
            target, crate = _named_by(header, crate)
        elif target != "doc":  # doctests may come in two lots under one heading
            target = crate = None
        binaries.append(_read_binary(lines, span, nested, target, crate, rerun))
    return binaries


# cargo writes these lines to stderr, and the harness writes to stdout. Through two pipes they can arrive early or
# late, but keep their own order; so they are paired by number where that adds up, and else by position.


def _headers(lines: Sequence[str], spans: list[range]) -> list[re.Match[str] | None]:
    every = [_HEADER.match(line) for line in lines if line.startswith(("     Running ", "   Doc-tests "))]
    if len(every) == len(spans) and all(
        header and (header[1] or not any(" (line " in line for line in lines[span.start : span.stop][:3]))
        for header, span in zip(every, spans, strict=True)
    ):
        return every
    gaps = (lines[max(before.stop, span.start - 30) : span.start] for before, span in pairwise([range(0), *spans]))
    return [next(filter(None, map(_HEADER.match, reversed(gap))), None) for gap in gaps]


def _reruns(lines: Sequence[str], spans: list[range]) -> list[re.Match[str] | None]:
    every = [rerun for line in lines if "failed, to rerun" in line and (rerun := _RERUN.search(line))]
    failed = [span for span in spans if not lines[span.stop - 1].startswith("test result: ok")]
    if len(every) == len(failed):
        paired = dict(zip(failed, every, strict=True))
        return [paired.get(span) for span in spans]
    ends = (span.stop if _RESULT.match(lines[span.stop - 1]) else max(span.start, span.stop - 4) for span in spans)
    return [next(filter(None, map(_RERUN.search, lines[end : end + 4])), None) for end in ends]


def _spans(lines: Sequence[str]) -> Iterator[tuple[range, set[int]]]:
    """From each "running N tests" to the result that counts N tests, with the lines of any run that a test printed."""
    stack: list[tuple[int, int]] = []
    nested: set[int] = set()
    reporting = False
    seen_start = False
    after = 0
    for index, line in enumerate(lines):
        if line.startswith("running ") and (running := _RUNNING.match(line)):
            if not stack:
                nested, reporting = set(), False
            stack.append((index, int(running[1])))
            seen_start = True
        elif not stack:
            if not seen_start and _RESULT.match(line):  # `| tail` or `| grep` took its first line
                yield range(after, index + 1), set()
                after = index + 1
            continue
        elif line == "failures:":
            reporting = reporting or len(stack) == 1
        elif line.startswith("test result: ") and (result := _RESULT.match(line)):
            total = sum(map(int, result.groups()[1:]))
            if len(stack) > 1 and stack[-1][1] == total:
                start = stack.pop()[0]
                nested.update(range(start, index + 1) if len(stack) == 1 else ())
            elif stack[0][1] == total and not (reporting and result[1] == "ok"):
                yield range(stack[0][0], index + 1), nested
                stack.clear()
        elif line == "Caused by:" and not reporting and _RERUN.search(lines[index - 2]):  # the binary died
            yield range(stack[0][0], min(index + 2, len(lines))), nested
            stack.clear()
        elif line[12:14] == " [" and not reporting and line[:12].isupper():  # nextest reports that it died
            yield range(stack[0][0], index), nested
            stack.clear()
    if stack:
        yield range(stack[0][0], len(lines)), nested


def _named_by(header: re.Match[str], crate: str | None) -> tuple[str, str | None]:
    """The target and its crate. Only a library bears the crate's name, and it runs before the other targets."""
    documented, unit, source, name = header.groups()
    if documented:
        return "doc", crate_name(documented)
    kind = _KINDS.get((source or "").partition("/")[0], "bin" if unit else "test")
    if kind == "bin" and not (source or "").endswith("main.rs ") and "bin/" not in (source or ""):
        return "lib", name
    return f"{kind} {name}", crate


def _read_binary(
    lines: Sequence[str],
    span: range,
    nested: set[int],
    target: str | None,
    crate: str | None,
    rerun: re.Match[str] | None,
) -> Binary:
    own = [lines[index] for index in span if index not in nested]
    result = _RESULT.match(own[-1])
    # The heading of the report has an empty line under it, which a list that a test prints has not.
    headings = (at for at, pair in enumerate(pairwise(own)) if pair in (("failures:", ""), ("successes:", "")))
    report = next(headings, len(own))
    outcomes, printed = _read_progress(own[:report])
    names = (
        _listed([line for line in own if not line.startswith(_OF_CARGO)], int(result[3]))
        if result
        else _names_of_the_dead(own[-1], outcomes, printed)
    )
    is_headless = not _RUNNING.match(own[0])
    if is_headless and result:
        names = _names_of_the_headless(own, outcomes)[-int(result[3]) :] if int(result[3]) else []
        report = 0
    captured = _captured(own[report:], set(names))
    if is_headless:
        printed = {}
        captured = _panic_of_one(own, names) | captured
    names_all = result is not None and len(names) >= int(result[3])
    if rerun:
        target, crate = crate_name(rerun[2]), crate_name(rerun[1]) if rerun[1] else crate
    return Binary(
        span,
        "doc" if any(" - " in name for name in names) else target,
        crate,
        bool(rerun and rerun[1]),
        outcomes,
        {name: printed.get(name, []) + captured.get(name, []) for name in names},
        int(result[2]) + int(result[3]) if result and names_all else None,
        int(result[4]) if result else 0,
    )


class _Unclaimed:
    """A returned Err, or a doctest's error, does not name its test. With several threads, several can be waiting."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.waiting = 0

    def add(self, line: str) -> list[str]:
        """Counts the error, if the line stands for one. Returns the list that its lines go to."""
        if line.startswith(("Error: ", "error: aborting due to")) or thread_of(line):
            self.waiting += 1
        return self.lines

    def claim(self) -> list[str]:
        """For a test that just failed. It gets nothing unless the error can only be its own."""
        own = self.lines if self.waiting == 1 else []
        self.lines = []
        self.waiting -= 1
        return own


def _read_progress(lines: Sequence[str]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each test's outcome, and what it printed with --nocapture."""
    outcomes: dict[str, str] = {}
    printed: dict[str, list[str]] = {}
    waiting = None  # with one thread, a test's output comes between its name and its outcome
    said: list[str] = []
    unclaimed = _Unclaimed()
    tests = [_TEST.match(line) for line in lines]
    names = {test[1] or test[3] for test in tests if test}
    for line, test in zip(lines, tests, strict=True):
        if test:
            name, line = test[1] or test[3], test[2] or test[4] or ""
            if not line.startswith(("ok", "FAILED", "ignored")):
                waiting, said = name, printed.setdefault(name, [])
            elif not waiting:
                outcomes[name] = line.partition(",")[0].partition(" ")[0]
                if outcomes[name] == "FAILED" and name not in printed:
                    printed[name] = unclaimed.claim()
                continue
        if waiting and line in ("ok", "FAILED"):
            outcomes[waiting], waiting = line, None
        elif (thread := thread_of(line)) and (not waiting or thread in names):  # it may cut into another test's line
            said = unclaimed.add(line) if thread == "main" else printed.setdefault(thread, [])
        elif not waiting and line.startswith(("Error: ", "error")):
            said = unclaimed.add(line)
        said.append(line)
    return outcomes, printed


def _names_of_the_dead(last: str, outcomes: dict[str, str], printed: dict[str, list[str]]) -> list[str]:
    """The failed tests of a binary that gave no result. If it crashed, the test that was running is one."""
    names = [name for name, word in outcomes.items() if word == "FAILED"]
    if "process didn't exit successfully" in last:
        for name in printed.keys() - outcomes.keys() - {"<unnamed>", "<unknown>"}:
            printed[name].append("error: " + last.rpartition("` ")[2].strip("()"))
            names.append(name)
    return names


def _names_of_the_headless(lines: Sequence[str], outcomes: dict[str, str]) -> list[str]:
    """As much of the closing list as is left, or else the tests that are marked as failed."""
    closing = takewhile(lambda line: line.startswith("    "), reversed([line for line in lines[:-1] if line]))
    names = [line[4:] for line in closing][::-1] if lines[-2:-1] == [""] else []
    return names or [name for name, word in outcomes.items() if word == "FAILED"]


def _panic_of_one(lines: Sequence[str], names: Sequence[str]) -> dict[str, list[str]]:
    """The first report may have lost its heading, and its panic still names its test."""
    for index, line in enumerate(lines):
        if (thread := thread_of(line)) and thread in names:
            return (
                {thread: list(takewhile(lambda text: not _CAPTURED.match(text), lines[index:]))} if "" in lines else {}
            )
    return {}


def _listed(lines: Sequence[str], count: int) -> list[str]:
    """The closing list of failed tests, which no test can print into."""
    start = next((at for at in range(len(lines) - 1, 0, -1) if lines[at] == "failures:"), len(lines))
    return [line[4:] for line in lines[start + 1 : start + 1 + count] if line.startswith("    ")]


def _captured(lines: Sequence[str], names: set[str]) -> dict[str, list[str]]:
    captured: dict[str, list[str]] = {}
    said: list[str] = []
    for line in lines:
        if line.startswith("---- ") and (heading := _CAPTURED.match(line)) and heading[1] in names:
            said = captured.setdefault(heading[1], [])
        else:
            said.append(line)
    return captured
