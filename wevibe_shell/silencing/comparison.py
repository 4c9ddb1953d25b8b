"""The tests on both sides of a change, paired."""

from functools import cached_property

from wevibe_shell.silencing.inventory import Inventory, Marked, Test
from wevibe_shell.silencing.languages import language_of
from wevibe_shell.silencing.losses import Losses
from wevibe_shell.silencing.marks import new_indirect_marks, new_marks
from wevibe_shell.silencing.model import FileChange


class Comparison:
    def __init__(self, changes: list[FileChange], test_file: str = "", skip_unbalanced: bool = False) -> None:
        """`test_file` is read for tests whatever its name."""
        self.before = Inventory()
        self.after = Inventory()
        self.skipped_files: list[str] = []
        for path, old_text, new_text in changes:
            language = language_of(path)
            if language is None:
                continue
            old, new = language.read(old_text), language.read(new_text)
            holds_tests = path == test_file or language.may_hold_tests(path, old_text + new_text)
            if skip_unbalanced and holds_tests and not (old.is_balanced() and new.is_balanced()):
                self.skipped_files.append(path)
                continue
            self.before.add(language, path, old, holds_tests)
            self.after.add(language, path, new, holds_tests)
        self.losses = Losses(self.before, self.after)
        self.successors: dict[Test, Test] = dict(self.losses.pairing.pairs)

    @cached_property
    def lost_tests(self) -> set[Test]:
        return {test for test in self.losses.pairing.gone if not self.losses.lives_on(test)}

    @cached_property
    def new_marks(self) -> list[tuple[Test, Marked]]:
        return list(new_marks(self.losses.pairing))

    @cached_property
    def new_indirect_marks(self) -> list[tuple[str, Marked]]:
        return new_indirect_marks(self.before, self.after)

    @cached_property
    def asserting_less(self) -> set[Test]:
        """As they are now: the tests that lost an assertion, or call a helper that did."""
        tests = {test for test, _ in self.losses.removed_assertions()}
        helpers = set()
        for name, had in self.before.helpers.items():
            if name in self.after.helper_names and len(self.after.helpers.get(name, [])) < len(had):
                helpers.add(name)
        if self.after.count_assertions() < self.before.count_assertions():
            tests.update(test for test in self.after.tests if not helpers.isdisjoint(test.words))
        return tests
