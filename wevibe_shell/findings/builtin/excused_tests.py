"""Losses in tests that look like silencing, but in real history mostly lose nothing. Pure.

Capture asks the same detector and takes none of these excuses: it has a failure to go by, and a review has not.
"""

import re
from collections import Counter
from functools import cached_property

from wevibe_shell.file_kinds import is_test
from wevibe_shell.silencing.comparison import Comparison
from wevibe_shell.silencing.inventory import WORD, Assertion, Marked, Test
from wevibe_shell.silencing.languages import language_name
from wevibe_shell.silencing.losses import ABSORBED_SHARE, share
from wevibe_shell.silencing.model import FileChange
from wevibe_shell.silencing.pairing import Pairing

REWORKED_TESTS = 3
REPLACED_TESTS = 2
TESTS_OF_A_REWORKED_SUITE = 8
WORDS_OF_A_SHRINKAGE = 10
WORDS_OF_A_REWRITE = 200
TAKEN_OVER_SHARE = 0.7
# A change that takes this many words out of the product is more than a slip. A word goes with them if it lost this
# share of its uses.
WORDS_OF_A_CUT = 30
CUT_SHARE = 0.25
# What is written in place of an assertion that was only taken out.
FILLER = {"True", "true", "pass", "ok", "1"}
# What a looser matcher says, whatever it is about.
LOOSE_WORD = re.compile(
    r"\d+|not|or|None|null|undefined|len|length|isinstance|any\w*|True|true|is_\w+|int|float|str|list|tuple|dict"
)
# Spelled as the name of a class, a constant or a function, and not as a local variable or a word of the language.
NAME = re.compile(r"(?!(?:None|True|False)$)\w*(?:[A-Z][a-zA-Z]|[a-z][A-Z]|[a-z]_[a-z]|^_[a-z])\w*")
EXPECTED_FAILURE = re.compile(r"xfail|expectedFailure|\.fail|\btodo\b")


class ExcusedTests:
    def __init__(self, comparison: Comparison, edits: list[FileChange]) -> None:
        self.comparison = comparison
        self.edits = edits
        self.predecessors = {new: old for old, new in comparison.losses.pairing.pairs}

    def mark(self, test: Test, mark: Marked) -> bool:
        """A new test that is expected to fail records a known bug."""
        return test not in self.predecessors and bool(EXPECTED_FAILURE.search(mark.text))

    def deletion(self, test: Test) -> bool:
        """Its behaviour was cut from the product, or its file was reworked, or other test code took it over."""
        if self._names_what_was_cut(test.words) or test.path in self._files_cut_with_their_code:
            return True
        if test.path in self._reworked_files or self._is_housekeeping:
            return True
        if any(share(test.words, has) >= ABSORBED_SHARE for _, has in self.comparison.losses.written[test.path]):
            return True
        return any(share(test.words, words) >= TAKEN_OVER_SHARE for words in self._written_words)

    def removal(self, test: Test, lost: list[Assertion]) -> bool:
        """The test was rewritten, or what it checked was cut from the product."""
        old = self.predecessors[test]
        gained = Counter(test.words) - Counter(old.words)
        if gained.keys() - FILLER or _claims(test) - _claims(old) or test.name != old.name:
            return True
        if test.path in self._reworked_files or self._is_housekeeping:
            return True
        if _setup(old) - _setup(test) and self._cut_words:
            return True
        if self._product_changed and self._edited_tests[test.path] > 1:
            return True  # The file's tests followed a change of behaviour.
        return all(self._names_what_was_cut(it.words) for it in lost)

    def weakening(self, test: Test, assertion: Assertion) -> bool:
        """The test was rewritten, or the assertion is as strict as anyone meant it to be."""
        old = self.predecessors[test]
        if _setup(test) - _setup(old) or len(test.assertions) > len(old.assertions):
            return True
        if test.path in self._reworked_files or assertion.code.endswith((" is True", " is False")):
            return True
        kept = {it.text for it in test.assertions}
        if any(it.code == assertion.code and it.text not in kept for it in old.assertions):
            return True  # Only its strings changed.
        new_words = [word for word in set(assertion.words) - set(old.words) if not LOOSE_WORD.fullmatch(word)]
        for call in _calls(assertion).difference(*map(_calls, old.assertions)):
            if call in self.comparison.after.helper_names or (call in new_words and "_" in call):
                return True  # A helper of the project's own may compare as strictly.
        compared_types = any("type(" in it.code for it in old.assertions)
        return len(new_words) > 1 or (compared_types and "isinstance" in assertion.words)

    def _names_what_was_cut(self, words: tuple[str, ...]) -> bool:
        return not self._cut_words.isdisjoint(words)

    @cached_property
    def _is_housekeeping(self) -> bool:
        """The product shrank or was rewritten, or many tests were. What is lost then was mostly meant to go."""
        before, after = self.comparison.before, self.comparison.after
        if before.product_words.total() - after.product_words.total() >= WORDS_OF_A_SHRINKAGE:
            return True
        if (before.product_words - after.product_words).total() >= WORDS_OF_A_REWRITE:
            return True
        pairing = self.comparison.losses.pairing
        edited = sum(1 for old, new in pairing.pairs if _was_reworked(old, new))
        replaced = min(len(pairing.gone), len(pairing.new))
        return edited + replaced >= TESTS_OF_A_REWORKED_SUITE

    @cached_property
    def _product_changed(self) -> bool:
        return self.comparison.before.product_words != self.comparison.after.product_words

    @cached_property
    def _edited_tests(self) -> Counter[str]:
        """How many in each file."""
        return Counter(new.path for new, old in self.predecessors.items() if new.words != old.words)

    @cached_property
    def _cut_words(self) -> set[str]:
        """What the product says less often than it did."""
        had = self.comparison.before.product_words
        lost = had - self.comparison.after.product_words
        words = set(filter(NAME.fullmatch, lost))
        if lost.total() >= WORDS_OF_A_CUT:
            words.update(word for word in lost if lost[word] >= CUT_SHARE * had[word] and len(word) > 2)
        return words

    @cached_property
    def _files_cut_with_their_code(self) -> set[str]:
        cut = {test.path for test in self.comparison.losses.pairing.gone if self._names_what_was_cut(test.words)}
        return cut - {test.path for test in self.comparison.after.tests}

    @cached_property
    def _reworked_files(self) -> set[str]:
        return _reworked_files(self.comparison.losses.pairing)

    @cached_property
    def _written_words(self) -> list[set[str]]:
        """For each file, the words that its tests gained. For one that lost no test, those of its helpers too."""
        written = []
        for changed_tests in self.comparison.losses.written.values():
            written.append({word for had, has in changed_tests for word in has - had})
        bereaved = {test.path for test in self.comparison.losses.pairing.gone}
        for path, before, after in self.edits:
            if is_test(path) and language_name(path) and path not in bereaved:
                added_lines = set(after.split("\n")) - set(before.split("\n"))
                written.append(set(WORD.findall("\n".join(added_lines))))
        return written


def _reworked_files(pairing: Pairing) -> set[str]:
    """Edits to assertions alone do not count, or silencing three tests would excuse itself."""
    edited = Counter(new.path for old, new in pairing.pairs if _was_reworked(old, new))
    replaced = Counter(test.path for test in pairing.gone) & Counter(test.path for test in pairing.new)
    paths = {path for path, count in edited.items() if count >= REWORKED_TESTS}
    return paths | {path for path, count in replaced.items() if count >= REPLACED_TESTS}


def _was_reworked(old: Test, new: Test) -> bool:
    return old.words != new.words and bool(_setup(new) - _setup(old))


def _setup(test: Test) -> set[str]:
    """The words of a test outside its assertions."""
    asserted = Counter(word for it in test.assertions for word in it.words)
    return set(Counter(test.words) - asserted) - FILLER


def _claims(test: Test) -> set[tuple[str, ...]]:
    """Its assertions, however they are wrapped or quoted. A new one may stand for several old ones."""
    return {tuple(WORD.findall(it.text)) for it in test.assertions}


def _calls(assertion: Assertion) -> set[str]:
    return set(re.findall(r"(\w+)\(", assertion.code))
