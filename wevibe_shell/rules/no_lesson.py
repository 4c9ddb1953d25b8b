"""Recognises fixes from which nobody learns anything."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wevibe_shell.file_kinds import is_configuration, is_test
from wevibe_shell.memory.fix import Fix, Hunk
from wevibe_shell.memory.signature import missing_name
from wevibe_shell.rules.code import defined_by, identifiers_in
from wevibe_shell.rules.diff import Piece, lines_of
from wevibe_shell.rules.errors import is_assertion, is_syntax_error, mentions_file
from wevibe_shell.rules.history import Change
from wevibe_shell.rules.lines import Correction, is_typo
from wevibe_shell.rules.model import files_of
from wevibe_shell.rules.refusal import Refusal
from wevibe_shell.rules.sources import Sources
from wevibe_shell.runners.model import Failure
from wevibe_shell.silencing import case_words, count_tests_named

# Complaints that state their own cure.
TIDYING = (
    r"never (used|read)\b|but unused|unused (import|variable)|and not used|[lL]ine too long|[tT]railing (white)?space"
    r"|[wW]ould (be )?reformat|Code style issues|^Diff in |un-sorted|incorrectly sorted|[Ff]ormatter would"
    r"|not (properly )?formatted|(import|variable|parameter)s? (is|are) unused|blank lines?\b|[nN]ewline at end"
    r"|^Unused .{1,40} (comment|directive)|^Redundant cast"
)
LINTERS = ("ruff", "eslint", "oxlint", "biome")
# A linter's also do where they say what to write or to drop. A compiler that says so means a changed interface.
STYLE = (
    r"(?i)^(use|prefer|replace|remove|rewrite|simplify|combine|missing (semicolon|trailing))\b"
    r"|\b(instead|should be|must use|unnecessar\w+|useless|redundant|unused|extra)\b"
)
FIXES_ITSELF = r"\[\*\] |\bFIXABLE\b"
UPDATES_SNAPSHOTS = r"(-u|--update(Snapshot|-snapshots)?|--snapshot-update|--force-regen)(=.*)?"
SILENCING_OPTION = (
    r"-W ?ignore.*|-p ?no:warnings|--(exit-zero|no-cov|passWithNoTests|no-verify|no-check|skipLibCheck|transpile-only)"
    r"|--(cov-fail-under|max-warnings|reruns|retry|retries|ignore-missing-imports|extend-ignore|disable-error-code)\b.*"
)
LOW_COVERAGE = r"(?i)coverage.*(threshold|fail.under|not reached|not met)"
BROKEN_DATA = r"JSON(Parse|Decode)Error|in JSON at position|TOMLDecodeError"
SWALLOWS = r"except( (Base)?Exception)?:\s*pass\b|catch\s*(\(\w+\)\s*)?\{\s*\}"
SNAPSHOT_FILE = r"(^|/)__snapshots__/|\.(snap|ambr|golden)$"
LITERAL = r"""(["'`]).*?\1|-?\b\d[\d._]*|\b(?:[tT]rue|[fF]alse)\b"""
EXPECTS = r"(?i)assert|expect|should|\bwant\b|\bt\.\w+\("
UNWRITTEN = r"NotImplementedError|not (yet )?implemented"
MEMBER = r"\s*(pub )?{name}\??\s*[:,(]|.*export.*\b{name}\b"
# A definition that only fetches what the platform has.
POLYFILL = r"import\.meta|require\(|global"


class Lesson(NamedTuple):
    """A fix that might be kept, and what it is judged by."""

    failure: Failure
    fix: Fix
    change: Change
    sources: Sources
    correction: Correction | None = None

    @property
    def only_edits(self) -> bool:
        return bool(self.fix.hunks) and not (self.fix.deltas or self.fix.commands)

    @property
    def options(self) -> list[str]:
        return [delta.name for delta in self.fix.deltas if delta.kind == "option" and delta.new is not None]


def why_no_lesson(lesson: Lesson) -> Refusal | None:
    for refusal, applies in RULES:
        if applies(lesson):
            return refusal
    return None


def is_tidying(failure: Failure) -> bool:
    if failure.test:
        return False
    return re.search(TIDYING, failure.message) is not None or _is_style(failure)


def _is_style(failure: Failure) -> bool:
    if "clippy::" in failure.detail:  # It explains each complaint, and mostly shows the rewrite.
        return True
    if failure.runner not in LINTERS or not failure.code or is_syntax_error(failure):
        return False
    return bool(re.search(STYLE, failure.message) or re.search(FIXES_ITSELF, failure.detail))


def _silences(lesson: Lesson) -> bool:
    if any(re.fullmatch(SILENCING_OPTION, option) for option in lesson.options):
        return True
    if _lets_a_warning_pass(lesson):
        return True
    if not lesson.change.edits:
        return False
    if any(map(_swallows_errors, lesson.fix.hunks)):
        return True
    silencing, failure = lesson.change.silencing, lesson.failure
    if silencing.drops_tests and not failure.name:
        return True
    return silencing.weakened(failure) or silencing.suppressed(failure)


def _lets_a_warning_pass(lesson: Lesson) -> bool:
    """The code that warns is as it was, and only an option or a variable differs."""
    kinds = {delta.kind for delta in lesson.fix.deltas}
    only_switches = bool(kinds) and kinds <= {"option", "variable"} and not (lesson.fix.hunks or lesson.fix.commands)
    return only_switches and re.match(r"[\w.]*Warning: ", lesson.failure.message) is not None


def _raises_coverage(lesson: Lesson) -> bool:
    """By more tests or less code. A setting that makes the count right is a lesson."""
    in_code = lesson.only_edits and not any(is_configuration(hunk.path) for hunk in lesson.fix.hunks)
    return in_code and not lesson.failure.test and re.search(LOW_COVERAGE, lesson.failure.message) is not None


def _swallows_errors(hunk: Hunk) -> bool:
    return re.search(SWALLOWS, "\n".join(hunk.added)) is not None


def _discards(lesson: Lesson) -> bool:
    """Each file is as it was before the work that failed."""
    current, committed, _ = lesson.sources
    for hunk in lesson.fix.hunks:
        failed = lesson.change.texts.get(lesson.change.edits[hunk.path].before)
        now = current.get(hunk.path, "")
        if now != committed.get(hunk.path) or now == failed:
            return False
    return lesson.only_edits


def _expects_otherwise(lesson: Lesson) -> bool:
    if any(re.fullmatch(UPDATES_SNAPSHOTS, option) for option in lesson.options):
        return True
    return lesson.only_edits and all(_is_new_expectation(hunk, lesson.failure) for hunk in lesson.fix.hunks)


def _is_new_expectation(hunk: Hunk, failure: Failure) -> bool:
    """A snapshot file, or lines of a test that differ in nothing but their literals."""
    if re.search(SNAPSHOT_FILE, hunk.path):
        return True
    before = [re.sub(LITERAL, "0", line) for line in hunk.removed]
    after = [re.sub(LITERAL, "0", line) for line in hunk.added]
    if not after or before != after or is_configuration(hunk.path):
        return False
    if all(re.search(EXPECTS, line) for line in after):
        return True
    is_data = not any("(" in re.sub(r"^\W+", "", line) for line in after)
    return is_assertion(failure) and is_test(hunk.path) and is_data


def _is_test_first(lesson: Lesson) -> bool:
    """New code asked for a name or a result, and the change then wrote it."""
    failure = lesson.failure
    missing = missing_name(failure)
    if missing and any(_writes(hunk, missing, lesson.change) for hunk in lesson.fix.hunks):
        return any(_newly_uses(path, missing, lesson.sources) for path in _files_of(lesson))
    lacks_result = is_assertion(failure) or re.search(UNWRITTEN, failure.message) is not None
    changes_product = not all(is_test(hunk.path) for hunk in lesson.fix.hunks)
    return lacks_result and changes_product and lesson.only_edits and _is_new_test(lesson)


def _writes(hunk: Hunk, name: str, change: Change) -> bool:
    if is_configuration(hunk.path):
        return False
    is_new_file = change.edits[hunk.path].before == ""
    if is_new_file and name in re.split(r"[./]", hunk.path) and hunk.added:
        return True
    added = [line for line in hunk.added if not re.search(POLYFILL, line)]
    return _defines("\n".join(added), name) and name not in identifiers_in(hunk.removed)


def _files_of(lesson: Lesson) -> list[str]:
    """A runner that names no file leaves every file in doubt."""
    return files_of(lesson.failure) or list(lesson.sources.current)


def _newly_uses(path: str, name: str, sources: Sources) -> bool:
    return name in sources.current.get(path, "") and name not in identifiers_in([sources.committed.get(path, "")])


def _is_new_test(lesson: Lesson) -> bool:
    name = lesson.failure.name
    if not name:
        return False
    for path in _files_of(lesson):
        now = lesson.sources.current.get(path, "")
        before = lesson.sources.committed.get(path)
        if before is None or name not in now:
            continue
        if name not in before or count_tests_named(now, name) > count_tests_named(before, name):
            return True
        new_words = set(re.findall(r"\w+", now)) - set(re.findall(r"\w+", before))
        if not new_words.isdisjoint(case_words(lesson.failure)):
            return True
    return False


def _mends_typo(lesson: Lesson) -> bool:
    if lesson.correction and is_typo(*lesson.correction):
        return True
    if not lesson.fix.hunks:
        return _drops_refused_option(lesson)
    if _mends_broken_data(lesson):
        return True
    if not lesson.only_edits or not all(_is_fresh(hunk, lesson.sources) for hunk in lesson.fix.hunks):
        return False
    pieces = [Piece(hunk) for hunk in lesson.fix.hunks]
    if is_syntax_error(lesson.failure):
        return all(len(piece.came | piece.went) <= 2 for piece in pieces)
    return all(_respells_one_name(piece) and not _guessed_a_name(piece, lesson.sources) for piece in pieces)


def _mends_broken_data(lesson: Lesson) -> bool:
    message = lesson.failure.message
    in_that_file = all(mentions_file(message, hunk.path) for hunk in lesson.fix.hunks)
    return in_that_file and re.search(BROKEN_DATA, message) is not None


def _drops_refused_option(lesson: Lesson) -> bool:
    dropped = [delta.name for delta in lesson.fix.deltas if delta.kind == "option" and delta.new is None]
    return any(option in lesson.failure.detail.split() for option in dropped)


def _respells_one_name(piece: Piece) -> bool:
    return len(piece.went) == len(piece.came) == 1 and is_typo(*piece.went, *piece.came)


def _guessed_a_name(piece: Piece, sources: Sources) -> bool:
    """`assertEquals` for a library's `assertEqual` is no slip of the hand: the next writer guesses the same."""
    (wrong,), (right,) = piece.went, piece.came
    differs_in_number = wrong.removesuffix("s") == right.removesuffix("s")
    is_member = any(f".{right}" in line for line in piece.hunk.added)
    return differs_in_number and is_member and not any(_defines(text, right) for text in sources.current.values())


def _is_fresh(hunk: Hunk, sources: Sources) -> bool:
    """Whether it changes lines that were only just written."""
    if hunk.path not in sources.committed or not hunk.removed:
        return False
    return not set(hunk.removed) <= set(lines_of(sources.committed[hunk.path]))


def _finishes_rename(lesson: Lesson) -> bool:
    """The work in hand took the missing name away, and the fix puts one other name in its place."""
    missing = missing_name(lesson.failure)
    if not missing or not lesson.only_edits:
        return False
    pieces = [Piece(hunk) for hunk in lesson.fix.hunks]
    came = {name for piece in pieces for name in piece.came}
    went = {name for piece in pieces for name in piece.went}
    if went != {missing} or len(came) != 1:
        return False
    current, committed, _ = lesson.sources
    for path, text in committed.items():
        was_module = bool(text) and path not in current and missing in re.split(r"[./]", path)
        if was_module or (_defines(text, missing) and not _defines(current.get(path, ""), missing)):
            return True
    return False


def _defines(text: str, name: str) -> bool:
    lines = [line for line in lines_of(text) if name in line]
    member = MEMBER.format(name=re.escape(name))
    return name in defined_by(lines) or any(re.match(member, line) for line in lines)


RULES: tuple[tuple[Refusal, Callable[[Lesson], bool]], ...] = (
    (Refusal.SILENCED, _silences),
    (Refusal.TIDYING, _raises_coverage),
    (Refusal.DISCARDED, _discards),
    (Refusal.NEW_EXPECTATION, _expects_otherwise),
    (Refusal.TYPO, _mends_typo),
    (Refusal.RENAME, _finishes_rename),
    (Refusal.TEST_FIRST, _is_test_first),
)
