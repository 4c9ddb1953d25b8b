"""The five rules, and the words of their findings. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wevibe_shell.findings.builtin.change import Edit
from wevibe_shell.findings.builtin.inventory import Inventory, Marked, Test, language_of
from wevibe_shell.findings.builtin.losses import Losses
from wevibe_shell.findings.builtin.pairing import Pairing
from wevibe_shell.findings.builtin.source import FOCUSED, UnbalancedError
from wevibe_shell.findings.model import Finding, quoted
from wevibe_shell.redact import secret_kind
from wevibe_shell.text import count_of, digest

NAME_WIDTH = 80
URL_ESCAPE = re.compile("%[0-9A-F]{2}")  # Its digits would make any word look generated.
LAYOUT = str.maketrans("", "", " \t\"'`,;")


def review_edits(edits: list[Edit]) -> tuple[list[Finding], list[str]]:
    """The findings, and a line on each file whose tests could not be read."""
    before, after, gaps = _take_inventories(edits)
    losses = Losses(before, after)
    findings = [
        *_credentials(edits),
        *_new_marks(losses.pairing),
        *_deletions(losses, {test.path for test in after.tests}),
        *_removed_assertions(losses),
    ]
    return findings, gaps


def _take_inventories(edits: list[Edit]) -> tuple[Inventory, Inventory, list[str]]:
    before, after, gaps = Inventory(), Inventory(), []
    for path, old, new in edits:
        if language := language_of(path):
            try:
                sources = language.read(old), language.read(new)
            except UnbalancedError:
                if language.may_hold_tests(path, old + new):
                    gaps.append(f"{quoted(path)} has brackets that do not pair up, so its tests were not read")
                continue
            before.add(language, path, sources[0])
            after.add(language, path, sources[1])
    return before, after, gaps


def _finding(rule: str, path: str, line: int, about: tuple[str, ...], verification: str, side: str = "new") -> Finding:
    """The id leaves the line out, so that it holds while the file changes around it."""
    return Finding(digest(rule, path, *about)[:24], rule, path, line, verification, side)


def _credentials(edits: list[Edit]) -> Iterator[Finding]:
    known = {line for edit in edits for line in edit.before.translate(LAYOUT).split("\n")}
    for edit in edits:
        for number, line in enumerate(edit.after.split("\n"), 1):
            if (bare := line.translate(LAYOUT)) not in known and (kind := secret_kind(URL_ESCAPE.sub("-", line))):
                ask = f"This line seems to hold a credential ({kind}). If it is real, remove it and have it rotated."
                yield _finding("credential-added", edit.path, number, (bare,), ask + " Do not quote it.")


def _new_marks(pairing: Pairing) -> Iterator[Finding]:
    """A test that is written with a condition loses nothing; one that gains a condition does."""
    gained = [(new, mark) for old, new in pairing.pairs for mark in new.marks if not _had(old, mark)]
    gained += [(new, mark) for new in pairing.new for mark in new.marks if mark.kind == FOCUSED or not mark.conditional]
    seen = {(new.path, mark) for old, new in pairing.pairs for mark in new.marks if _had(old, mark, by_owner=True)}
    for test, mark in sorted(gained):
        if (test.path, mark) in seen:
            continue
        seen.add((test.path, mark))
        what = quoted(mark.owner, NAME_WIDTH) if mark.owner else "Every test in this file"
        if mark.kind == FOCUSED:
            ask = f"{what} is now focused, so other tests do not run. Remove the mark, then run them all."
        else:
            ask = f"{what} is now skipped or expected to fail. Make it run and pass, or say why it cannot."
        about = (*test.suites, mark.owner, str(mark.conditional))
        yield _finding(f"test-{mark.kind}", test.path, mark.line, about, ask)


def _had(old: Test, mark: Marked, by_owner: bool = False) -> bool:
    same = (it for it in old.marks if it.kind == mark.kind and (it.owner == mark.owner or not by_owner))
    return any(mark.conditional or not it.conditional for it in same)


def _deletions(losses: Losses, paths_with_tests: set[str]) -> Iterator[Finding]:
    """One finding for a file that lost all of its tests, and else one for each test."""
    groups = defaultdict(list)
    for test in losses.deleted_tests():
        groups[test.path, test.line if test.path in paths_with_tests else 0].append(test)
    for first, *others in sorted(map(sorted, groups.values())):
        what = quoted(first.name, NAME_WIDTH) + (f" and {len(others)} more were" if others else " was")
        ask = (
            f"The test {what} deleted. Restore the coverage, or confirm that the behaviour is gone or tested elsewhere."
        )
        about = tuple(name for test in (first, *others) for name in (*test.suites, test.name))
        yield _finding("test-deleted", first.path, first.line, about, ask, side="old")


def _removed_assertions(losses: Losses) -> Iterator[Finding]:
    for test, lost in sorted(losses.removed_assertions()):
        ask = (
            f"The test {quoted(test.name, NAME_WIDTH)} lost {count_of(len(lost), 'assertion')} "
            f"(see line {lost[0].line} in the base). Restore the check, or confirm that it no longer applies."
        )
        about = (*test.suites, test.name, *(" ".join(it.words) for it in lost))
        yield _finding("assertion-removed", test.path, test.line, about, ask)
