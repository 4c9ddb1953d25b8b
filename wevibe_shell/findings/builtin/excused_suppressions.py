"""Suppressions that in real history mostly take nothing away. Pure. Capture takes none of these excuses."""

import re
from difflib import get_close_matches
from functools import cached_property

from wevibe_shell.file_kinds import is_test
from wevibe_shell.silencing import FileChange, Silencing
from wevibe_shell.silencing.languages import language_name, python
from wevibe_shell.silencing.loosening import EXCLUSIONS, SELECTED_RULES, STRICT_WHEN_TRUE, items_of, plain_key
from wevibe_shell.silencing.model import DIRECTIVE, EXCLUDED, STATUS_IGNORED, Suppression
from wevibe_shell.silencing.settings import Setting, read_settings
from wevibe_shell.silencing.settings_files import format_of
from wevibe_shell.silencing.tools import TOOLS, tool_of_setting

KEYS_OF_A_WHOLE_SETUP = 4
SAME_CODE_LIKENESS = 0.7
MAX_COMPARED = 100
DEFAULT_RULES = {"E", "F"}
STRICT_VALUES = ("error", "warn", "deny", "2")
NOT_OWN_CODE = re.compile(r"(?:^|/)(?:_*fixtures?_*|testdata|_?vendor|third_party)/")
NEVER_RUN = re.compile(r"\.\.\.$|TYPE_CHECKING|^raiseNotImplementedError|^@.*overload$")  # a subject has no spaces
TYPE_TEST = re.compile(r"[.-]test-d\.|\.tst\.|(?:^|/)(?:test-d|types?-?tests?|tests?/typ(?:es|ing))/")
# What follows a tool's name where a manifest, a lock file or pre-commit pins it.
PINNED_AT = r"(?:-pre-commit)?\W{1,20}(?:(?:rev|version)\W{1,5})?v?(\d+\.[\d.]+)"


class ExcusedSuppressions:
    def __init__(self, edits: list[FileChange]) -> None:
        self.edits = {edit.path: edit for edit in edits}
        self._setups: dict[str, Setup] = {}

    def __contains__(self, suppression: Suppression) -> bool:
        if suppression.widened or NOT_OWN_CODE.search(suppression.path):
            return True
        if suppression.kind == DIRECTIVE:
            return self._excuses_directive(suppression)
        return suppression.kind != STATUS_IGNORED and self._excuses_setting(suppression)

    def _excuses_directive(self, directive: Suppression) -> bool:
        edit = self.edits[directive.path]
        if _guards_nothing(directive, edit) or self._followed_its_code(directive):
            return True
        setup = self._setup(directive.tool)
        if directive.tool == "ruff" and directive.rules and all(map(setup.newly_selects, directive.rules)):
            return True
        return not _is_on_new_code(directive, edit) and self._asks_more(setup)

    def _excuses_setting(self, suppression: Suppression) -> bool:
        """An exception takes nothing away where the same change brings the check, or lifts other exceptions."""
        setup = self._setup("pytest" if suppression.tool == "warnings" else suppression.tool)
        if _is_conftest_code(suppression, self.edits[suppression.path]):
            return True
        if suppression.name == "filterwarnings" and "error" not in setup.words_before:
            return True  # No warning failed a test.
        if suppression.subject == "removed" and setup.is_strict_about(suppression.name):
            return True  # It moved from one section to another.
        if suppression.tool == "retries" or setup.was_strict_about(suppression.name):
            return False
        if suppression.kind == EXCLUDED and self._came_from_another_file(suppression):
            return True
        return self._asks_more(setup) or self._lifts_settings(suppression.tool)

    def _asks_more(self, setup: "Setup") -> bool:
        """Whether the same change sets the tool up, upgrades it or tightens it."""
        return setup.is_new or setup.is_upgraded or setup.turns_checks_on or self._lifts_settings(setup.tool)

    def _lifts_settings(self, tool: str) -> bool:
        return any(it.kind != DIRECTIVE for it in self._lifted.get(tool, ()))

    def _followed_its_code(self, directive: Suppression) -> bool:
        """Much the same code had one before it was moved, or wrapped anew."""
        lifted = self._lifted.get(directive.tool, [])
        subjects = [old.subject for old in lifted if not old.rules or set(directive.rules) <= set(old.rules)]
        if directive.subject and any(directive.subject in subject for subject in subjects):
            return True
        return bool(get_close_matches(directive.subject[:200], subjects[:MAX_COMPARED], 1, SAME_CODE_LIKENESS))

    def _came_from_another_file(self, exclusion: Suppression) -> bool:
        """As when a project changes its linter, and takes the list of excluded files along."""
        for path, before, after in self.edits.values():
            if format_of(path) and exclusion.subject not in after:
                for setting in read_settings(path, before):
                    if setting.value == exclusion.subject and EXCLUSIONS.fullmatch(plain_key(setting)):
                        return True
        return False

    @cached_property
    def _lifted(self) -> dict[str, list[Suppression]]:
        """For each tool, what an undoing of the change would suppress."""
        undoing = [FileChange(path, after, before) for path, before, after in self.edits.values()]
        lifted: dict[str, list[Suppression]] = {}
        for suppression in Silencing(undoing).suppressions:
            lifted.setdefault(suppression.tool, []).append(suppression)
        return lifted

    def _setup(self, tool: str) -> "Setup":
        if tool not in self._setups:
            self._setups[tool] = Setup(tool, list(self.edits.values()))
        return self._setups[tool]


class Setup:
    """One tool's settings, in the files that changed."""

    def __init__(self, tool: str, edits: list[FileChange]) -> None:
        self.tool = tool
        self.edits = [edit for edit in edits if not language_name(edit.path)]
        self.before = [it for path, before, _ in edits for it in _settings_of(tool, path, before)]
        self.after = [it for path, _, after in edits for it in _settings_of(tool, path, after)]
        self.turns_checks_on = bool(_checks(self.after) - _checks(self.before))
        self.words_before = {word for it in self.before for word in re.split(r"\W+|(?<=-W)", it.value)}
        keys = {it.keys[-1] for it in self.after if "rules" not in it.keys}
        self.is_new = not self.before and len(keys) >= KEYS_OF_A_WHOLE_SETUP

    @cached_property
    def is_upgraded(self) -> bool:
        """A new version brings new rules."""
        names = dict(TOOLS).get(self.tool)
        if not names:
            return False
        pin = re.compile(rf"\b(?:{names}){PINNED_AT}")
        return any(set(pin.findall(after)) - set(pin.findall(before)) for _, before, after in self.edits)

    def was_strict_about(self, name: str) -> bool:
        earlier = [it for it in self.before if it.keys[-1] == name]
        return name == "coverage floor" or any(it.value in STRICT_VALUES or _is_strict_switch(it) for it in earlier)

    def is_strict_about(self, name: str) -> bool:
        return any(it.keys[-1] == name and _is_strict_switch(it) for it in self.after)

    def newly_selects(self, rule: str) -> bool:
        had = _selected_rules(self.before) or DEFAULT_RULES
        return _selects(_selected_rules(self.after), rule) and not _selects(had, rule)


def _guards_nothing(directive: Suppression, edit: FileChange) -> bool:
    """A test may assert that a call does not compile, only in a test is a warning a check, and a stub never runs."""
    if directive.name == "@ts-expect-error":
        return (is_test(edit.path) and _is_on_new_code(directive, edit)) or bool(TYPE_TEST.search(edit.path))
    if directive.tool == "warnings":
        return not python.TEST_PATH.search(edit.path)
    if directive.tool == "coverage":
        return is_test(edit.path) or bool(NEVER_RUN.search(directive.subject))
    return directive.rules == ("format",)


def _is_conftest_code(suppression: Suppression, edit: FileChange) -> bool:
    """Only a file that is left out whatever happens is a setting there. The rest is code, or a conditional skip."""
    if not edit.path.endswith("conftest.py"):
        return False
    line = edit.after.split("\n")[suppression.line - 1]
    is_conditional = line[:1].isspace() and "collect_ignore" in line
    return suppression.kind != EXCLUDED or is_conditional or not re.search(r"[./*]", suppression.subject)


def _is_on_new_code(directive: Suppression, edit: FileChange) -> bool:
    return directive.old_lines == frozenset() or directive.subject not in "".join(edit.before.split())


def _settings_of(tool: str, path: str, text: str) -> list[Setting]:
    if not format_of(path):
        return []
    return [it for it in read_settings(path, text) if it.keys and tool_of_setting(path, it.keys) == tool]


def _checks(settings: list[Setting]) -> set[tuple[str, str]]:
    """The settings that turn a check on, each as its key and value."""
    checks = {("select", rule) for rule in _selected_rules(settings)}
    for setting in settings:
        if plain_key(setting) in ("extends", "targetversion") or setting.value == "error" or _is_strict_switch(setting):
            checks.add((plain_key(setting), setting.value.lower()))
    return checks


def _is_strict_switch(setting: Setting) -> bool:
    key = plain_key(setting)
    return setting.value.lower() == "true" and (key in ("preview", "branch") or bool(STRICT_WHEN_TRUE.fullmatch(key)))


def _selected_rules(settings: list[Setting]) -> set[str]:
    selections = [it for it in settings if SELECTED_RULES.fullmatch(plain_key(it))]
    return {rule for it in selections for rule in items_of(it.value)}


def _selects(selection: set[str], rule: str) -> bool:
    """In whole or in part. `E` selects E501 and not EM101, though `PL` selects PLR2004."""
    for selected in selection:
        shorter, longer = sorted((selected, rule), key=len)
        rest = longer.removeprefix(shorter)
        if selected == "ALL" or (rest != longer and (shorter == "PL" or not rest[:1].isalpha())):
            return True
    return False
