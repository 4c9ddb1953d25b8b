"""pytest. A test's identity is its node id, from the root; a file that does not load has its path."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from wevibe_shell.runners import commands, paths
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.options import runs_one_tool
from wevibe_shell.runners.protocol import Reading, Section
from wevibe_shell.runners.python.pytest_cut import with_headless_block, without_guesses
from wevibe_shell.runners.python.pytest_errors import read_error
from wevibe_shell.runners.python.pytest_failures import Found, name_failures
from wevibe_shell.runners.python.pytest_report import Parts, is_summary_line, read_outcomes, split_run
from wevibe_shell.runners.python.pytest_retries import read_retries
from wevibe_shell.runners.python.pytest_runs import Run, find_runs
from wevibe_shell.runners.python.pytest_selection import Selection, read_selection
from wevibe_shell.runners.python.pytest_verdicts import FileCount, Finished, unquoted
from wevibe_shell.runners.python.tracebacks import Traceback

_CONFTEST = re.compile(r"\w+ while loading conftest '(.+)'\.$")
_ONLY_SUBTESTS = re.compile(r"contains \d+ failed sub|contains [\d .a-z]*\.\.\.$")
_MISTYPED = ("ERROR: file or directory not found", "ERROR: not found: ")
_LETTERS = {"PASSED": ".", "FAILED": "F", "ERROR": "E", "SKIPPED": "s", "XFAIL": "x", "XPASS": "X"}


class _Nodes:
    """The tests whose outcome is one of these words. Most runs are never asked, so they are listed at first use."""

    def __init__(self, parts: Parts, words: tuple[str, ...], base: Section, but: Sequence[Found] = ()):
        self._parts = parts
        self._words = words
        self._base = base
        self._but = but

    def __contains__(self, node: object) -> bool:
        return node in self._nodes

    @cached_property
    def _nodes(self) -> set[str]:
        outcomes = self._parts.progress + self._parts.summary
        if "PASSED" in self._words:
            outcomes += read_outcomes([line for stretch in self._parts.passes for line in stretch.text.split("\n")])
        named = {_rooted(one.split()[0], self._base) for one in outcomes if one.word in self._words}
        return named - {_rooted(item.node, self._base) for item in self._but}


def read(section: Section) -> list[Reading]:
    argv = section.invocation.argv
    runs = find_runs(section.lines, only_one=runs_one_tool(argv) and "pytest" in commands.target(argv))
    runs = runs or _picked_out(section)
    words = section.arguments("pytest")
    # With several runs in one log, there is no telling which of them the arguments belong to.
    chosen = None if words is None or len(runs) > 1 else read_selection(words, section.invocation.root, section.folder)
    readings = [reading for at, run in enumerate(runs) if (reading := _read_run(run, str(at), section, chosen))]
    return readings or list(_conftest_errors(section))


def _picked_out(section: Section) -> list[Run]:
    """What `| grep FAILED` leaves of a run."""
    places = [index for index, line in enumerate(section.lines) if is_summary_line(line)]
    if not places:
        return []
    return [Run(range(places[0], places[-1] + 1), list(section.lines[: places[-1] + 1]), None)]


def _read_run(run: Run, position: str, section: Section, chosen: Selection | None) -> Reading | None:
    parts = split_run(run.lines)
    totals = run.totals if run.totals is not None else _totals_from_marks(run, parts)
    if totals is None and not (any(parts) or any("est session starts" in line for line in run.lines[:5])):
        return None
    base = _where_it_ran(run, parts, section)
    found = name_failures(parts, totals, lambda: _only_file(chosen, section))
    if position == "0":
        found = with_headless_block(found, section.lines)
    if run.totals is None and not parts.summary and (totals is None or section.may_be_cut):
        found = without_guesses(found, parts.blocks)
    counts = totals or {}
    ran = counts.get("passed", 0) + counts.get("xpassed", 0)
    ran += len({item.node for item in found if item.phase in ("call", "setup") and not item.subtest})
    failures = [_failure(item, base, position) for item in found if not _only_has_failed_subtests(item)]
    red = counts.get("failed", 0) + counts.get("error", 0)
    complaints = _complaints(run, section)
    broken = any(not line.startswith(_MISTYPED) for line in complaints)
    reading = Reading(
        failures,
        [run.span],
        passed=_Nodes(parts, ("PASSED", "XPASS"), base, but=found),
        skipped=_Nodes(parts, ("SKIPPED", "XFAIL"), base),
        red=red > 0 or (totals is None and bool(parts.blocks)),
        is_fragment=totals is None and not parts.blocks and not parts.marks,
        is_framed=run.has_first_line and run.totals is not None,
        tests_ran=ran > 0,
        ran_nothing=totals is not None and not totals.keys() - {"deselected", "warning", "warnings"} and not broken,
        interrupted=any("KeyboardInterrupt" in stop or "Quitting debugger" in stop for stop in parts.stops),
        retried=read_retries(run.lines, parts.marks, counts, base).hold,
    )
    stopped = any("during collection" not in stop for stop in parts.stops)
    if totals is None or stopped or len(found) < red or (complaints and section.invocation.exit_code in (3, 4)):
        return reading
    nodes = [_rooted(item.node, base) for item in found]
    finished = Finished(
        section,
        position,
        chosen,
        totals,
        ran,
        _file_counts(parts, found, totals, base),
        failing=frozenset(
            unquoted(f"{node}\t{item.subtest}") if item.subtest else node
            for node, item in zip(nodes, found, strict=True)
        ),
        failing_names=frozenset(item.node.partition("::")[2] for item in found if not item.subtest),
        unplaced=frozenset(item.node.partition("::")[2] for item in found if item.guessed),
        unloaded=frozenset(failure.identity for failure in failures if failure.name is None),
        functions=frozenset(node.partition("[")[0] for node in nodes),
    )
    return reading._replace(failures=[_counted(one, finished) for one in failures], unlisted=finished.verdict)


def _complaints(run: Run, section: Section) -> list[str]:
    """A usage error goes to stderr, so it may come before the run's first line or after its last."""
    around = (*section.lines[:3], *section.lines[max(run.span.stop - 40, 0) : run.span.stop + 3])
    return [line for line in around if line.startswith(("INTERNALERROR>", "ERROR: "))]


def _totals_from_marks(run: Run, parts: Parts) -> dict[str, int] | None:
    """With -qq there is no last line, but the progress still gets to 100%."""
    if parts.marks.keys() != {""} or not any(line.endswith("[100%]") for line in run.lines):
        return None
    letters = Counter(parts.marks[""])
    names = {".": "passed", "F": "failed", "u": "failed", "E": "error", "s": "skipped", "x": "xfailed", "X": "xpassed"}
    totals: Counter[str] = Counter()
    for letter, name in names.items():
        totals[name] += letters[letter]
    return dict(+totals)


def _where_it_ran(run: Run, parts: Parts, section: Section) -> Section:
    """A script may change folder unseen. It did if the printed paths would otherwise lie outside the rootdir."""
    header = next((line for line in run.lines[:12] if line.startswith("rootdir: /")), None)
    texts = (one.text for one in chain(parts.progress, parts.summary))
    printed = next(chain(parts.marks, texts), "")
    if header and printed and not commands.tool_of(section.invocation.argv):
        rootdir = section.path(header.removeprefix("rootdir: ").partition(", ")[0])
        if not rootdir.startswith("/") and not paths.is_within(section.path(printed.partition("::")[0]), rootdir):
            return section._replace(folder=rootdir)
    return section


def _only_file(chosen: Selection | None, section: Section) -> str:
    files = {target.partition("::")[0] for target in chosen.targets} if chosen else set()
    return f"{section.invocation.root}/{files.pop()}" if len(files) == 1 and min(files).endswith(".py") else ""


def _rooted(node: str, section: Section) -> str:
    file, colons, names = node.partition("::")
    return (section.path(file) if file else "") + colons + names


def _only_has_failed_subtests(item: Found) -> bool:
    return _ONLY_SUBTESTS.match(item.block.lines[-1] if item.block and item.block.lines else item.message) is not None


def _failure(item: Found, section: Section, position: str) -> Failure:
    error = read_error(item.block.lines) if item.block else Traceback(item.message, [], item.place + item.message)
    files = section.project_files(frame.path for frame in error.frames[::-1])
    node = _rooted(item.node, section)
    if item.node in ("", "test session"):  # before pytest 8, the name for a conftest.py that fails in a subfolder
        node = next((path for path in files if path.endswith("conftest.py")), section.folder)
    file, _, names = node.partition("::")
    is_test = item.phase != "collecting"
    return Failure(
        "pytest",
        f"{node}\t{item.subtest}" if item.subtest else node,
        error.message or item.message or "failed",
        error.detail,
        test=f"{node} {item.subtest}".rstrip() if is_test else None,
        name=_leaf(names, file) if is_test else None,
        file=file or None,
        line=next((frame.line for frame in error.frames if section.path(frame.path) == file), None),
        files=tuple(dict.fromkeys([file, *files])) if paths.is_project_file(file) else files,
        unit=position,
    )


def _leaf(names: str, file: str) -> str:
    """A doctest is named by its dotted path, or by its text file."""
    leaf = names.partition("[")[0].rpartition("::")[2]
    return leaf.rpartition(".")[2] if file.endswith(".py") else leaf


def _file_counts(
    parts: Parts, found: list[Found], totals: dict[str, int], base: Section
) -> dict[str, FileCount] | None:
    """How many tests of each file ran, if the progress names files and agrees with the totals."""
    letters = {base.path(file): Counter(marks) for file, marks in parts.marks.items() if file}
    outcomes = Counter((outcome.text.partition("::")[0], outcome.word) for outcome in parts.progress)
    for stretch in parts.passes:
        outcomes[stretch.file, "PASSED"] += stretch.total
    for (file, word), count in outcomes.items():
        letters.setdefault(base.path(file), Counter())[_LETTERS[word]] += count
    if not letters or sum(seen["."] for seen in letters.values()) != totals.get("passed", 0):
        return None
    not_set_up = Counter(base.path(item.node.partition("::")[0]) for item in found if item.phase == "setup")
    return {
        file: FileCount(seen["."] + seen["F"] + seen["X"] + not_set_up[file], seen["s"] + seen["x"])
        for file, seen in letters.items()
    }


def _counted(failure: Failure, run: Finished) -> Failure:
    """The failure with the counts that a later run is compared with."""
    if run.selection and run.selection.last_failed:
        return failure
    count = (run.files or {}).get(failure.file or "")
    whole = count is not None and run.runs_whole(failure.file or "")
    return failure._replace(ran=run.ran, not_run=run.skipped, ran_in_file=count.ran if count and whole else None)


def _conftest_errors(section: Section) -> Iterator[Reading]:
    """A conftest.py that does not load stops pytest before its first line."""
    lines = section.lines
    for index, line in enumerate(lines):
        if line.endswith("'.") and (conftest := _CONFTEST.match(line)):
            marked = [at for at in range(index, min(index + 500, len(lines))) if lines[at].startswith("E ")]
            span = range(index, marked[-1] + 1 if marked else index + 1)
            error = read_error(lines[span.start : span.stop])
            file = section.path(conftest[1])
            files = section.project_files([conftest[1], *(frame.path for frame in error.frames[::-1])])
            yield Reading([Failure("pytest", file, error.message, error.detail, file=file, files=files)], [span])
            return
