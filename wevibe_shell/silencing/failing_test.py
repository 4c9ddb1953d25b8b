"""What a change did to the test of one failure."""

import os
import re

from wevibe_shell.runners.model import Failure
from wevibe_shell.silencing.comparison import Comparison
from wevibe_shell.silencing.inventory import Marked, Test
from wevibe_shell.silencing.languages.source import FOCUSED, SKIPPED
from wevibe_shell.silencing.marks import gained_marks
from wevibe_shell.silencing.matchers import weaker_matchers
from wevibe_shell.silencing.names import case_words, filled_in

COLLECTED_FILE = re.compile(r"(?:^|/)test[^/]*\.py$|_test\.py$")


class FailingTest:
    def __init__(self, failure: Failure, comparison: Comparison) -> None:
        self.failure = failure
        self.comparison = comparison
        # As it was. A failure with no name stands for every test in its file.
        self.versions = _find(failure, comparison.before.tests)
        self.pairs = [(old, comparison.successors[old]) for old in self.versions if old in comparison.successors]

    def is_deleted(self) -> bool:
        lost = [test for test in self.versions if self._is_lost(test)]
        if not self.failure.name:
            return len(lost) == len(self.versions)
        return bool(lost) or any(self._lost_its_case(old, new) for old, new in self.pairs)

    def has_moved(self) -> bool:
        if not self.failure.name:
            return all(old.path != new.path for old, new in self.pairs)
        return all((old.path, old.suites, old.name) != (new.path, new.suites, new.name) for old, new in self.pairs)

    def is_skipped(self) -> bool:
        for old, new in self.pairs:
            if any(mark.kind == SKIPPED for mark in gained_marks(old, new)):
                return True
        if any(self._is_reached_by(test.path, mark) for test, mark in self.comparison.new_marks):
            return True
        return any(self._depends_on(path, mark) for path, mark in self.comparison.new_indirect_marks)

    def is_weakened(self) -> bool:
        # RSpec's failures have no name. Another failure without one is of a file that did not load.
        if not self.failure.name and self.failure.runner != "rspec":
            return False
        for old, new in self.pairs:
            if new in self.comparison.asserting_less or new.escapes > old.escapes:
                return True
            if any(weaker_matchers(old, new)) or self._now_expects_its_error(old, new):
                return True
        return False

    def _is_lost(self, test: Test) -> bool:
        now = self.comparison.successors.get(test)
        if now and COLLECTED_FILE.search(test.path) and not COLLECTED_FILE.search(now.path):
            return True
        return test in self.comparison.lost_tests

    def _lost_its_case(self, old: Test, new: Test) -> bool:
        words = case_words(self.failure) or filled_in(old.name, self.failure.name or "") or []
        if self.failure.runner == "go":
            subtest = (self.failure.test or "").partition(f"{old.name}/")[2]
            words = re.findall(r"[^\W_]+", subtest)
        before = self.comparison.before.case_words(old.path)
        after = self.comparison.after.case_words(new.path)
        return any(after[word] < before[word] for word in words)

    def _is_reached_by(self, path: str, mark: Marked) -> bool:
        """By a new mark that is not its own."""
        if mark.kind == FOCUSED:
            is_focused = any(it.kind == FOCUSED for _, new in self.pairs for it in new.marks)
            return not is_focused and (self.failure.file in (path, None) or self.failure.runner == "mocha")
        if self.versions:
            return False
        if self.failure.file is None:
            return not self.failure.name
        return path == self.failure.file and mark.owner in (self.failure.test or "")

    def _depends_on(self, path: str, mark: Marked) -> bool:
        file = self.failure.file or ""
        if os.path.basename(path) == "conftest.py":
            return file.startswith(path.removesuffix("conftest.py"))
        if any(mark.owner in new.words for _, new in self.pairs):
            return True
        return path == file and mark.owner in (self.failure.test or "")

    def _now_expects_its_error(self, old: Test, new: Test) -> bool:
        error = self.failure.message.partition(":")[0].rpartition(".")[2]
        if not error or error in old.words:
            return False
        return any(error in it.words and re.search(r"[rR]aises|[tT]hrow", it.code) for it in new.assertions)


def _find(failure: Failure, tests: list[Test]) -> list[Test]:
    if failure.file:
        tests = [test for test in tests if test.path == failure.file]
    elif not failure.name:
        tests = [test for test in tests if test.path in failure.files]
    if not failure.name:
        return tests
    named = [test for test in tests if test.name == failure.name]
    if not named:
        named = [test for test in tests if filled_in(test.name, failure.name) is not None]
    in_its_suite = [test for test in named if _is_in_suites(failure, test)]
    deepest = max((len(test.suites) for test in in_its_suite), default=0)
    return [test for test in in_its_suite if len(test.suites) == deepest] or named


def _is_in_suites(failure: Failure, test: Test) -> bool:
    return all(re.search(rf"(?<!\w){re.escape(suite)}(?!\w)", failure.test or "") for suite in test.suites)
