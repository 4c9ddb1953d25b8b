"""Turns the spans that a run ended into fixes, or says why there are none."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wevibe_shell.memory.fix import Fix
from wevibe_shell.memory.missing_names import MEMBER
from wevibe_shell.memory.model import MAX_TEXT
from wevibe_shell.memory.signature import misses_module, missing_in, missing_name
from wevibe_shell.redact import is_secret_file
from wevibe_shell.rules.credit import Credit
from wevibe_shell.rules.diff import joined
from wevibe_shell.rules.errors import error_id, is_assertion
from wevibe_shell.rules.history import History
from wevibe_shell.rules.no_lesson import Lesson, is_tidying, why_no_lesson
from wevibe_shell.rules.progress import Ending
from wevibe_shell.rules.refusal import Refusal
from wevibe_shell.rules.relevance import Candidates, Subject
from wevibe_shell.rules.render import error_line, render
from wevibe_shell.rules.sources import Sources
from wevibe_shell.rules.spans import Span
from wevibe_shell.rules.ties import Clues, Tie
from wevibe_shell.runners.options import selection

MAX_ERRORS = 20  # that one run keeps a fix for
MAX_RIVALS = 50
MAX_EARLIER = 3  # runs whose cures a later test's is held against
MAX_FILES = 5
MAX_LINES = 40
MAX_COMMAND = 600


class Capture(NamedTuple):
    """What came of one error. The first of its spans speaks for them all."""

    spans: tuple[Span, ...]
    fix: Fix | None = None
    refusal: Refusal | None = None


def capture(
    history: History, endings: Sequence[Ending], others: Sequence[Span], sources: Sources, flaky: Collection[str]
) -> list[Capture]:
    """`others` are the spans that are open or ended lately, and `flaky` the keys that have passed by chance before."""
    captures = [Capture((ending.span,), refusal=ending.refusal) for ending in endings if ending.refusal]
    groups = _by_error([ending for ending in endings if not ending.refusal])
    subjects = [Subject([ending.span for ending in group], history) for group in groups[:MAX_ERRORS]]
    ended = {error_id(ending.span.first) for ending in endings}
    bystanders = [Subject([span], history) for span in others[:MAX_RIVALS] if error_id(span.first) not in ended]
    for subject, group in zip(subjects, groups, strict=False):
        rivals = [other for other in (*subjects, *bystanders) if _is_rival(other, subject)]
        outcome = _outcome(history, subject, rivals, sources, subject.spans[0].key in flaky)
        if isinstance(outcome, Fix) and _ended_it_elsewhere(outcome, subject, others, history):
            outcome = Refusal.SIDE_EFFECT
        if isinstance(outcome, Refusal):
            captures.append(Capture(tuple(subject.spans), refusal=outcome))
        elif any(ending.proof == "passed" for ending in group):
            captures.append(Capture(tuple(subject.spans), outcome))
        else:
            captures.append(Capture(tuple(subject.spans), outcome._replace(proof="next_error")))
    return _one_for_each_lesson(captures, history)


def _by_error(endings: list[Ending]) -> list[list[Ending]]:
    """Errors that name a cause come first, as only so many are kept. Each assertion is about its own test."""
    groups: dict[str, list[Ending]] = {}
    for ending in sorted(endings, key=lambda it: (is_assertion(it.span.first), it.span.brought, it.span.first_run)):
        failure = ending.span.first
        is_own = is_assertion(failure) or not failure.has_cause
        groups.setdefault(ending.span.key if is_own else error_id(failure), []).append(ending)
    return list(groups.values())


def _is_rival(other: Subject, subject: Subject) -> bool:
    """Another error that was there to be mended while this one was."""
    return other is not subject and not other.spans[0].brought and other.last_run >= subject.first_run


def _outcome(
    history: History, subject: Subject, rivals: list[Subject], sources: Sources, was_flaky: bool
) -> Fix | Refusal:
    failure, span = subject.failure, subject.spans[0]
    change, late = history.since(subject.first_run), history.since(subject.last_run)
    candidates = Candidates(subject, rivals, history)
    credit = Credit(subject, candidates, history)
    if any(map(subject.names_file, late.supplied)) and candidates.best < Tie.LINE:
        return Refusal.GIT
    fix = credit.fix(sources.loaded.get(span.key), doubtful=was_flaky or bool(late.supplied) or not late.complete)
    if not (fix.hunks or fix.deltas or fix.commands or fix.line):
        return _why_nothing(history, subject, candidates, credit)
    if not late.complete and (fix.hunks or fix.line) and candidates.best < Tie.NAME and not credit.names_cure():
        return Refusal.UNSEEN  # An edit that nobody saw is as likely a cure.
    if span.brought:
        return Refusal.SLIP
    if not failure.has_cause:
        return Refusal.NO_CAUSE
    if is_tidying(failure):
        return Refusal.TIDYING
    if refusal := why_no_lesson(Lesson(failure, fix, change, sources, credit.correction)):
        return refusal
    if not _shows_something(fix):
        return Refusal.UNSEEN
    return fix._replace(errors=(error_line(failure),)) if _fits(fix, subject) else Refusal.TOO_LARGE


def _ended_it_elsewhere(fix: Fix, subject: Subject, others: Sequence[Span], history: History) -> bool:
    """Whether part of the fix was there when another test got past the same error, and was judged then."""
    if is_assertion(subject.failure):
        return _was_credited_before(fix, subject, others, history)
    same = [span for span in others if error_id(span.first) == error_id(subject.failure)]
    ends = [span.ended for span in same if span.ended and subject.first_run < span.ended < history.now.number]
    if not ends or max(ends) not in history.runs:
        return False
    made_since = {line for piece in history.since(max(ends)).pieces for line in piece.lines}
    return not all(made_since.issuperset(hunk.added or hunk.removed) for hunk in fix.hunks)


def _was_credited_before(fix: Fix, subject: Subject, others: Sequence[Span], history: History) -> bool:
    """An assertion is its own test's, so the edits must also be the cure of the test that was run first."""
    ends = {span.ended: span for span in others if span.ended and subject.last_run < span.ended < history.now.number}
    for ended, span in list(ends.items())[:MAX_EARLIER]:
        if not fix.hunks or ended not in history.runs or span.last_run not in history.runs:
            continue
        earlier = Subject([span._replace(first=span.latest, first_run=span.last_run)], history)
        candidates = Candidates(earlier, [], history)
        cure = candidates.tied(Tie.FILE) or candidates.only_difference(None)
        was_there = [piece for piece in candidates.completed(cure, ()) if not earlier.ended_before(piece)]
        if set(fix.hunks) <= set(joined(was_there)):
            return True
    return False


def _why_nothing(history: History, subject: Subject, candidates: Candidates, credit: Credit) -> Refusal:
    late = history.since(subject.last_run)
    if late.supplied:
        return Refusal.GIT
    if not late.complete:
        return Refusal.UNSEEN
    if is_tidying(subject.failure):
        return Refusal.TIDYING
    if candidates.claimed and not candidates.late:
        return Refusal.SIDE_EFFECT
    if late.edits or credit.anything_differs():
        return Refusal.UNRELATED
    same_tests = selection(history.runs[subject.last_run].invocation.argv) == selection(history.now.invocation.argv)
    return Refusal.FLAKY if same_tests else Refusal.NO_CHANGE


def _shows_something(fix: Fix) -> bool:
    hidden = [hunk for hunk in fix.hunks if hunk.event == "changed" and not is_secret_file(hunk.path)]
    return bool(fix.deltas or fix.commands or fix.line or len(hidden) < len(fix.hunks))


def _fits(fix: Fix, subject: Subject) -> bool:
    files = {hunk.path for hunk in fix.hunks}
    lines = sum(len(hunk.removed) + len(hunk.added) for hunk in fix.hunks)
    if any(len(command) > MAX_COMMAND for command in (*fix.commands, fix.line)):
        return False
    return len(files) <= MAX_FILES and lines <= MAX_LINES and len(render(subject.failure, fix)) <= MAX_TEXT


def _one_for_each_lesson(captures: list[Capture], history: History) -> list[Capture]:
    """The assertions that fell with a named error add nothing. Nor does the same missing name or rule again."""
    naming = [one for one in captures if _names_its_package(one, history)]
    kept: list[Capture] = []
    for one in captures:
        fell_with_package = one not in naming and any(_has_same_change(one, other) for other in naming)
        if fell_with_package or any(_repeats(one, earlier) for earlier in kept):
            one = Capture(one.spans, refusal=Refusal.SIDE_EFFECT)
        kept.append(one)
    return kept


def _names_its_package(one: Capture, history: History) -> bool:
    packages = [delta.name for delta in one.fix.deltas if delta.kind == "package"] if one.fix else []
    span = one.spans[0]
    return bool(packages) and any(map(Clues(span.first, span.first_run, history).names_package, packages))


def _has_same_change(one: Capture, other: Capture) -> bool:
    """A missing module may come with a package of another name, so it keeps its own memory."""
    if not (one.fix and other.fix) or misses_module(one.spans[0].first):
        return False
    return (one.fix.hunks, one.fix.deltas) == (other.fix.hunks, other.fix.deltas)


def _repeats(one: Capture, earlier: Capture) -> bool:
    if not (one.fix and earlier.fix):
        return False
    failure, other = one.spans[0].first, earlier.spans[0].first
    is_part = set(one.fix.hunks) <= set(earlier.fix.hunks) and set(one.fix.deltas) <= set(earlier.fix.deltas)
    if is_assertion(failure):
        return is_part
    missing = missing_in(failure)
    if missing and missing_name(failure) == missing_name(other):
        return is_part
    # A missing module or global is looked up by its name, so each needs a memory.
    is_same_rule = bool(failure.code) and failure.code == other.code
    return is_part and is_same_rule and (missing is None or missing.kind == MEMBER)
