"""bun test"""

import re
from collections import Counter
from collections.abc import Sequence

from wevibe_shell.runners.bounds import Run, counts_of, split_runs
from wevibe_shell.runners.javascript import stacks
from wevibe_shell.runners.javascript.cases import Case, failures_of, identity_of
from wevibe_shell.runners.javascript.selection import selection_of
from wevibe_shell.runners.javascript.verdicts import Count, Outcome
from wevibe_shell.runners.protocol import Reading, Section

SEPARATOR = " > "

_FILE = re.compile(r"(?:::group::)?(\S.*\.[cm]?[jt]sx?):(?: \(run #\d+\))?$")
_RESULT = re.compile(r"(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.*)")
_TIME = re.compile(r" \[[\d.]+m?s\]$")
_ATTEMPT = re.compile(r" \(attempt \d+\)$")
_RECAP = re.compile(r"\d+ tests? (?:skipped|todo|failed):$")
_TOTAL = re.compile(r" *\d+ (?:pass|fail|skip|todo|errors?)$")
_ERROR = re.compile(r"(?:error|\w*Error): ")
_TIMEOUT = "  ^ "
_UNHANDLED = "# Unhandled error between tests"


def read(section: Section) -> list[Reading]:
    runs = split_runs(section.lines, r"bun test v\d", r"Ran \d+ tests? across \d+ files?\.")
    watching = "--watch" in (section.arguments("bun") or ())
    return [_reading(section, run) for run in runs[-1 if watching else 0 :]]


def _reading(section: Section, run: Run) -> Reading:
    lines = run.lines
    cases: list[Case] = []
    places: dict[str, Count | None] = {}
    passed: set[str] = set()
    skipped: set[str] = set()
    retried: set[str] = set()
    file, after = "", 0
    known: Counter[str] = Counter()  # the failures of the file's earlier rounds under --rerun-each
    # Under --parallel a file's errors can run ahead of its results, or behind them.
    parallel = lines[0].endswith(" PARALLEL") or any("--parallel" in word for word in section.arguments("bun") or ())
    waiting: Counter[str] = Counter()
    for index, line in enumerate(lines):
        if _RECAP.match(line):
            break
        if parallel and _ERROR.match(line):
            waiting[file] += 1
        if line.endswith((":", ")")) and (header := _FILE.match(line)):
            file, after = section.path(header[1]), index + 1
            known = Counter(case.title for case in cases if case.place == file) if "(run #" in line else Counter()
            places[file] = None
        elif line.startswith("-----") and index > after + 1 and _UNHANDLED in lines[after:index]:
            if lines[index - 1] != _UNHANDLED:
                cases.append(Case(file, "", None, file or None, _error(lines[after:index])))
                after = index + 1
                waiting[file] -= 1
        elif line.startswith("-----"):
            after = index - 1 if lines[index - 1] == _UNHANDLED else index + 1
        elif result := _RESULT.match(line):
            title = _without_notes(result[2])
            if " (attempt " in result[2][len(title) :]:
                retried.add(title)
            if result[1] in ("(fail)", "✗"):
                known[title] -= 1
                following = "".join(lines[index + 1 : index + 2])
                before = lines[after:index] if not parallel or waiting[file] == 1 else []
                if not following.startswith(_TIMEOUT):
                    waiting[file] -= 1
                if known[title] < 0:
                    cases.append(_case(file, title, before, following))
            else:
                (passed if result[1] in ("(pass)", "✓") else skipped).add(identity_of(file, title))
            after = index + 1
    totals = counts_of(" ".join(filter(_TOTAL.match, lines[-12:])))
    first_of_file = {case.place: case for case in reversed(cases) if not case.title}
    cases = [case for case in cases if case.title or first_of_file[case.place] is case]
    all_shown = len(cases) >= totals.get("fail", 0) or not section.may_be_cut
    placed = [_with_file(case, section) for case in cases]
    cases = [case for case in placed if case.file]
    outcome = Outcome(
        section,
        selection_of("bun", section),
        Count(totals.get("pass", 0) + totals.get("fail", 0), totals.get("skip", 0) + totals.get("todo", 0)),
        finished=run.ended
        and "pass" in totals
        and all_shown
        and len(cases) == len(placed),  # --bail leaves the totals out
        places=places,
        passed=frozenset(passed),
        skipped=frozenset(skipped),
        retried=frozenset(retried),
        all_names=frozenset(map(_name, passed)) if passed and len(passed) == totals.get("pass") else None,
        broken=frozenset(
            identity_of(case.place, case.title.rpartition(SEPARATOR)[0]) for case in cases if not case.name
        ),
    )
    return outcome.reading(failures_of("bun", cases, section), run.span, red=bool(placed or totals.get("fail")))


def _with_file(case: Case, section: Section) -> Case:
    """Where `| tail` took the file's line, the stack may show it."""
    frames = [frame.path for frame in stacks.frames_of(case.lines) if stacks.is_test_file(frame.path)]
    if case.file or not frames:
        return case
    return case._replace(place=section.path(frames[-1]), file=section.path(frames[-1]))


def _without_notes(text: str) -> str:
    return _ATTEMPT.sub("", _TIME.sub("", text))


def _name(title: str) -> str:
    return title.rpartition("\t")[2].rpartition(SEPARATOR)[2]


def _case(file: str, title: str, before: Sequence[str], following: str) -> Case:
    """An error is printed before its test's result, and a timeout after it. A hook is "(unnamed)"."""
    error = [following[4:]] if following.startswith(_TIMEOUT) else _error(before)
    return Case(file, title, None if _name(title) == "(unnamed)" else _name(title), file or None, error)


def _error(lines: Sequence[str]) -> Sequence[str]:
    """What follows the excerpt of the source, or else the last line that reads as an error."""
    caret = next((at for at, line in enumerate(lines) if line.strip() == "^"), None)
    if caret is not None:
        return lines[caret + 1 :]
    return lines[max((at for at, line in enumerate(lines) if _ERROR.match(line)), default=0) :]
