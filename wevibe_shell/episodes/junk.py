"""Passes that are no fix. Pure."""

import os
import re
from itertools import takewhile

from wevibe_shell.episodes.diff import FileDiff
from wevibe_shell.project.files import is_manifest
from wevibe_shell.runners.model import Failure

SKIP_MARK = (
    r"mark\.(skip|xfail)|pytest\.(skip|xfail|importorskip)\(|unittest\.(skip|expectedFailure)|[sS]kipTest\b"
    r"|\b(it|test|describe|suite|this|t|ctx)(\.\w+)?\.([sS]kip\w*|todo|only|fails|failing)\b"
    r"|\bx(it|test|describe)\b\s*[('\"]"
    r"|\bf(it|describe)\(['\"`]|\b(skip|todo): *(true|['\"])|#\[ignore|#\[cfg_attr\(.*ignore|markTestSkipped|@Disabled"
)
# A mark that reaches further than the test that it stands by.
WIDE_MARK = r"pytestmark|importorskip|allow_module_level|add_marker|describe|suite|\.only\b|\bfit\("
SELECTION_SETTING = (
    r"testpaths|python_(files|classes|functions)|norecursedirs|collect_ignore|--deselect|--ignore\b|-[km] *['\"]?not "
    r"|testMatch|testRegex|testPathIgnorePatterns|testNamePattern|--grep|--exclude"
    r"|\bexclude\b['\"]? *[:=]|test *= *false"
)
MARK_REACH = 4
TEST_START = r"\bdef test|(?<![.\w])(it|test)\(\s*['\"`]|#\[(\w+::)?test\b|\bfunc Test"
DEFINES = (
    r"\b(def|class|function\*?|fn|struct|enum|trait|type|interface|mod|const|static|let|var|func)\s+(mut\s+)?{name}\b"
    r"|^\s*((self|this|exports|module\.exports)\.)?{name}\s*(:|=[^=])|^\s*(pub|async|static|get)\s+{name}\b"
    r"|^\s*{name}\(.*\{{|export.*\b{name}\b"
)
UNWRITTEN = r"NotImplementedError|not (yet )?implemented"


def was_deleted(failure: Failure, diffs: list[FileDiff]) -> bool:
    """Whether the failing test, its case, or the failing file left the source."""
    for diff in diffs:
        before, after = diff.edit.before, diff.edit.after
        if not _same_file(diff.path, failure.file) or not before or after is None:
            continue
        if not after.strip() and (failure.file or not failure.name):
            return True
        if failure.name and _definitions(after, failure.name) < _definitions(before, failure.name):
            return True
        if _case_removed(failure, diff):
            return True
    return False


def was_silenced(failure: Failure, diffs: list[FileDiff]) -> bool:
    """Whether the edit skips this test, or takes it out of the selection."""
    for diff in diffs:
        added = "\n".join(diff.added)
        configures = is_manifest(diff.path) or os.path.basename(diff.path).startswith(("conftest.py", ".mocharc"))
        if configures and failure.test and re.search(SELECTION_SETTING, "\n".join([added, *diff.removed])):
            return True
        if not (configures or _same_file(diff.path, failure.file)):
            continue
        marks = {line for line in diff.added if re.search(SKIP_MARK, line)}
        if marks and (not failure.name or configures or re.search(WIDE_MARK, "\n".join(marks))):
            return True
        if marks and _marked_count(diff.edit.after, failure, marks) > _marked_count(diff.edit.before, failure, marks):
            return True
    return False


def drops_tests(diffs: list[FileDiff]) -> bool:
    """Whether the edit skips or deletes any test."""
    added = "\n".join(line for diff in diffs for line in diff.added)
    removed = "\n".join(line for diff in diffs for line in diff.removed)
    more_skips = len(re.findall(SKIP_MARK, added)) > len(re.findall(SKIP_MARK, removed))
    return more_skips or len(re.findall(TEST_START, removed)) > len(re.findall(TEST_START, added))


def names_unwritten_code(failure: Failure, missing: str | None, diffs: list[FileDiff]) -> bool:
    """Whether the error is about a name of the project's own that the change then wrote."""
    if re.search(UNWRITTEN, failure.message):
        return True
    if not missing:
        return False
    name = re.split(r"[./:]+", re.sub(r"\.([cm]?[jt]sx?|py)$", "", missing))[-1]
    defines = re.compile(DEFINES.format(name=re.escape(name)))
    return any(
        (diff.edit.before == "" and name in re.split(r"[./]", diff.path))
        or (not is_manifest(diff.path) and any(map(defines.search, diff.added)))
        for diff in diffs
    )


def _same_file(path: str, named: str | None) -> bool:
    """A runner that names no file leaves every file in doubt."""
    return named is None or path == named


def mentions(text: str, name: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", _without_comments(text))) if name in text else 0


def _definitions(text: str, name: str) -> int:
    """How often the name stands as a function's, or as the title that a call starts with."""
    pattern = rf"\b(?:def|fn|func|function) +{re.escape(name)}\b|(?:\(\s*|\bit )['\"`]{re.escape(name)}['\"`]"
    return len(re.findall(pattern, _without_comments(text))) if name in text else 0


def _without_comments(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(#(?!\[)|//).*$", "", re.sub(r"(?ms)^[ \t]*/\*.*?(\*/|\Z)", "", text))


def _case_removed(failure: Failure, diff: FileDiff) -> bool:
    """A parameter of the failing case, as in test_x[utf8-3], is in the removed lines and not in the added ones."""
    case = re.search(r"\[(.+)\]$", failure.test or "")
    if not case or failure.file is None:
        return False
    removed, added = "\n".join(diff.removed), "\n".join(diff.added)
    return any(mentions(removed, word) > mentions(added, word) for word in re.findall(r"\w+", case[1]))


def _marked_count(text: str | None, failure: Failure, marks: set[str]) -> int:
    """How many of the marks stand just above the test's name or in the first lines under it."""
    lines = (text or "").splitlines()
    named = [at for at, line in enumerate(lines) if mentions(line, failure.name or "")]
    return sum(line in marks for at in named for line in _around(lines, at))


def _around(lines: list[str], at: int) -> list[str]:
    above = takewhile(lambda line: line.lstrip().startswith(("@", "#[")), reversed(lines[:at]))
    below = takewhile(str.strip, lines[at + 1 : at + 1 + MARK_REACH])
    return [*above, lines[at], *(line for line in below if not re.match(r"\s*(@|#\[|x?(it|test)\b)", line))]
