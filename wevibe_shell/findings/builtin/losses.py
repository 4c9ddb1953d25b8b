"""Tells coverage that was lost from coverage that moved, or that went with the code. Pure."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from wevibe_shell.findings.builtin.inventory import Assertion, Inventory, Test
from wevibe_shell.findings.builtin.pairing import pair_tests, weight

ABSORBED_SHARE = 0.85
CHECKER_NAME = re.compile(r"_?(?:check|verify)")
# Unlike `result` or `round`, such a word is the project's own.
COMPOUND_WORD = re.compile(r"[a-zA-Z]_[a-zA-Z]|[a-z][A-Z]")


class Losses:
    def __init__(self, before: Inventory, after: Inventory, removed_modules: set[str]) -> None:
        self.pairing = pair_tests(before.tests, after.tests)
        self.checkers = after.checkers
        self.removed_modules = removed_modules
        vanished = before.product_words - after.product_words
        self.removed_names = (before.defined - after.defined) | set(filter(COMPOUND_WORD.search, vanished))
        self.bodies = {test.words for test in after.tests}
        self.gained_words: dict[str, set[str]] = defaultdict(set)
        self.gained_assertions = Counter(it.words for it in after.assertions)
        self.gained_assertions.subtract(it.words for it in before.assertions)
        for old, new in self.pairing.pairs:
            self.gained_words[new.path].update(_gained(old, new))
        for new in self.pairing.new:
            self.gained_words[new.path].update(new.words)

    def deleted_tests(self) -> Iterator[Test]:
        for test in self.pairing.gone:
            if not (self._went_with_its_code(test) or self._lives_on(test)):
                yield test

    def removed_assertions(self) -> Iterator[tuple[Test, list[Assertion]]]:
        """Each test, as it is now, that asserts less than it did. One assertion in place of another is a rewrite."""
        for old, new in self.pairing.pairs:
            if len(new.assertions) >= len(old.assertions) or any(map(self._is_checker, _gained(old, new))):
                continue
            missing, written = _without(old.assertions, new.assertions), _without(new.assertions, old.assertions)
            rewritten = {word for it in written for word in it.words} | _gained(old, new)
            lost = [it for it in missing if not self._is_accounted_for(it, rewritten)]
            if len(lost) > len(written) or (lost and len(lost) < len(missing) and not written):
                yield new, lost

    def _went_with_its_code(self, test: Test) -> bool:
        subject = re.sub(r"^test_|(?:_test|\.test|\.spec)?\.\w+$", "", os.path.basename(test.path))
        named = {*test.words, *test.suites, test.name.removeprefix("test_")}
        return subject in self.removed_modules or not named.isdisjoint(self.removed_names)

    def _lives_on(self, test: Test) -> bool:
        """As a duplicate, as a case of a table, or split among other tests."""
        if test.words in self.bodies or _is_within(test.words, self.gained_words[test.path]):
            return True
        return bool(test.assertions) and all(self._moved(it) for it in test.assertions) and self._elsewhere(test)

    def _elsewhere(self, test: Test) -> bool:
        return any(_is_within(test.words, words) for words in self.gained_words.values())

    def _is_accounted_for(self, assertion: Assertion, rewritten: set[str]) -> bool:
        about_removed_code = not self.removed_names.isdisjoint(assertion.words)
        return about_removed_code or self._moved(assertion) or _is_within(assertion.words, rewritten)

    def _moved(self, assertion: Assertion) -> bool:
        return self.gained_assertions[assertion.words] >= 0

    def _is_checker(self, word: str) -> bool:
        return word in self.checkers or bool(CHECKER_NAME.match(word))


def _gained(old: Test, new: Test) -> set[str]:
    return set() if old.words == new.words else set(Counter(new.words) - Counter(old.words))


def _without(these: tuple[Assertion, ...], those: tuple[Assertion, ...]) -> list[Assertion]:
    spare = Counter(it.words for it in those)
    left = []
    for assertion in these:
        spare[assertion.words] -= 1
        if spare[assertion.words] < 0:
            left.append(assertion)
    return left


def _is_within(words: tuple[str, ...], others: set[str]) -> bool:
    return bool(words) and weight(set(words) & others) >= ABSORBED_SHARE * weight(set(words))
