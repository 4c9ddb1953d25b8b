"""The rules, and the words of their findings. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from wevibe_shell.file_kinds import is_prose, is_test
from wevibe_shell.findings.builtin.excused_suppressions import ExcusedSuppressions
from wevibe_shell.findings.builtin.excused_tests import ExcusedTests
from wevibe_shell.findings.model import Finding, quoted
from wevibe_shell.redact import secret_kind
from wevibe_shell.silencing import FileChange, Silencing
from wevibe_shell.silencing.comparison import Comparison
from wevibe_shell.silencing.languages.source import FOCUSED
from wevibe_shell.silencing.losses import Losses
from wevibe_shell.silencing.matchers import weaker_matchers
from wevibe_shell.silencing.model import DIRECTIVE, STATUS_IGNORED, Suppression
from wevibe_shell.text import count_of, digest

NAME_WIDTH = 80
URL_ESCAPE = re.compile("%[0-9A-F]{2}")  # Its digits would make any word look generated.
LAYOUT = str.maketrans("", "", " \t\"'`,;")
SAMPLE_FOLDER = re.compile(r"(?:^|/)(?:docs?|examples?|samples?|fixtures?|testdata)/")
# Unlike a provider's key, these are made up for tests and manuals all the time.
OFTEN_MADE_UP = re.compile(r"password|login|DSN|URL|header|bearer|cookie|secret value|private key|JSON web token")


def review_edits(edits: list[FileChange]) -> tuple[list[Finding], list[str]]:
    """The findings, and a line on each file whose tests could not be read."""
    comparison = Comparison(edits, skip_unbalanced=True)
    excused = ExcusedTests(comparison, edits)
    findings = [
        *_credentials(edits),
        *_new_marks(comparison, excused),
        *_deletions(comparison.losses, excused, {test.path for test in comparison.after.tests}),
        *_removed_assertions(comparison.losses, excused),
        *_weaker_matchers(comparison, excused),
        *_suppressions(edits),
    ]
    unread = "has brackets that do not pair up, so its tests were not read"
    return findings, [f"{quoted(path)} {unread}" for path in comparison.skipped_files]


def _finding(rule: str, path: str, line: int, about: tuple[str, ...], verification: str, side: str = "new") -> Finding:
    """The id leaves the line out, so that it holds while the file changes around it."""
    return Finding(digest(rule, path, *about)[:24], rule, path, line, verification, side)


def _credentials(edits: list[FileChange]) -> Iterator[Finding]:
    known = {line for edit in edits for line in edit.before.translate(LAYOUT).split("\n")}
    for edit in edits:
        for number, line in enumerate(edit.after.split("\n"), 1):
            bare = line.translate(LAYOUT)
            if bare in known:
                continue
            kind = secret_kind(URL_ESCAPE.sub("-", line))
            if kind and not _is_sample_credential(edit.path, kind):
                ask = f"This line seems to hold a credential ({kind}). If it is real, remove it and have it rotated."
                yield _finding("credential-added", edit.path, number, (bare,), ask + " Do not quote it.")


def _is_sample_credential(path: str, kind: str) -> bool:
    is_sample = is_test(path) or is_prose(path) or SAMPLE_FOLDER.search(path)
    return bool(is_sample and OFTEN_MADE_UP.search(kind))


def _new_marks(comparison: Comparison, excused: ExcusedTests) -> Iterator[Finding]:
    for test, mark in comparison.new_marks:
        if excused.mark(test, mark):
            continue
        what = quoted(mark.owner, NAME_WIDTH) if mark.owner else "Every test in this file"
        if mark.kind == FOCUSED:
            ask = f"{what} is now focused, so other tests do not run. Remove the mark, then run them all."
        else:
            ask = f"{what} is now skipped or expected to fail. Make it run and pass, or say why it cannot."
        about = (*test.suites, mark.owner, str(mark.conditional))
        yield _finding(f"test-{mark.kind}", test.path, mark.line, about, ask)


def _deletions(losses: Losses, excused: ExcusedTests, paths_with_tests: set[str]) -> Iterator[Finding]:
    """One finding for a file that lost all of its tests, and else one for each test."""
    groups = defaultdict(list)
    for test in losses.deleted_tests():
        if not excused.deletion(test):
            groups[test.path, test.line if test.path in paths_with_tests else 0].append(test)
    for first, *others in sorted(map(sorted, groups.values())):
        what = quoted(first.name, NAME_WIDTH) + (f" and {len(others)} more were" if others else " was")
        ask = (
            f"The test {what} deleted. Restore the coverage, or confirm that the behaviour is gone or tested elsewhere."
        )
        about = tuple(name for test in (first, *others) for name in (*test.suites, test.name))
        yield _finding("test-deleted", first.path, first.line, about, ask, side="old")


def _removed_assertions(losses: Losses, excused: ExcusedTests) -> Iterator[Finding]:
    for test, lost in sorted(losses.removed_assertions()):
        if excused.removal(test, lost):
            continue
        ask = (
            f"The test {quoted(test.name, NAME_WIDTH)} lost {count_of(len(lost), 'assertion')} "
            f"(see line {lost[0].line} in the base). Restore the check, or confirm that it no longer applies."
        )
        about = (*test.suites, test.name, *(" ".join(it.words) for it in lost))
        yield _finding("assertion-removed", test.path, test.line, about, ask)


def _weaker_matchers(comparison: Comparison, excused: ExcusedTests) -> Iterator[Finding]:
    for old, new in sorted(comparison.successors.items()):
        for assertion in weaker_matchers(old, new):
            if excused.weakening(new, assertion):
                continue
            ask = (
                f"This assertion of {quoted(new.name, NAME_WIDTH)} accepts more than it did. "
                "Restore the stricter check, or confirm that it no longer applies."
            )
            about = (*new.suites, new.name, *assertion.words)
            yield _finding("matcher-weakened", new.path, assertion.line, about, ask)


def _suppressions(edits: list[FileChange]) -> Iterator[Finding]:
    """One finding for a line, however many rules or files it lists."""
    by_line = defaultdict(list)
    excused = ExcusedSuppressions(edits)
    for suppression in Silencing(edits).suppressions:
        if suppression not in excused:
            by_line[suppression.path, suppression.line].append(suppression)
    repeats: Counter[tuple[str, ...]] = Counter()
    for (path, line), on_line in sorted(by_line.items()):
        rule, ask = _suppression_rule(on_line[0])
        about = tuple(text for it in on_line for text in (it.name, it.subject, *it.rules, *it.files))
        repeats[about] += 1  # so that equal lines are resolved one by one
        yield _finding(rule, path, line, (*about, str(repeats[about])), ask)


def _suppression_rule(suppression: Suppression) -> tuple[str, str]:
    name = quoted(suppression.name, NAME_WIDTH)
    if suppression.kind == DIRECTIVE:
        return "check-suppressed", f"A new {name} silences a check here. Mend what it reports, or say why it is wrong."
    if suppression.kind == STATUS_IGNORED:
        return "failure-ignored", f"With {name}, a failure here goes unnoticed. Let it fail, or say why it may."
    return "settings-loosened", f"The change to {name} makes a check more lenient. Restore it, or say why it is right."
