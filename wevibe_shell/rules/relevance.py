"""Picks the pieces of a change that belong to one error."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from wevibe_shell.file_kinds import is_configuration, is_manifest, is_prose
from wevibe_shell.rules.code import defined_by, identifiers_in, imported_by, is_comment, is_debugging, is_import
from wevibe_shell.rules.diff import Piece
from wevibe_shell.rules.errors import COMMON_NAMES, mentions_file
from wevibe_shell.rules.history import History
from wevibe_shell.rules.spans import Span
from wevibe_shell.rules.ties import Clues, Tie, dashed, stem_of
from wevibe_shell.runners.model import Failure

MAX_PIECES = 400  # among more, only those in the error's own files are looked at
MAX_REDS = 10  # of the tests that show one error
MAX_ALIKE = 3  # places that show the same change
MAX_UNTIED_BLOCKS = 3
CHECKERS = ("mypy", "pyright", "ruff", "pylint", "eslint", "biome", "golangci", "rubocop", "prettier", "stylelint")
# What a manifest says about its own project changes no result.
METADATA = r"""\s*["']?(version|description|authors?|keywords|license|homepage|readme)["']?\s*[:=]"""


class Subject:
    """One error, as all the spans that ended with it showed it."""

    def __init__(self, spans: Sequence[Span], history: History) -> None:
        self.spans = spans
        self.first_run = min(span.first_run for span in spans)
        self.last_run = max(span.last_run for span in spans)
        self.failure = spans[0].first
        self.first = [Clues(span.first, span.first_run, history) for span in spans[:MAX_REDS]]
        self.latest = [Clues(span.latest, span.last_run, history) for span in spans[:MAX_REDS]]
        self._ties: dict[Piece, Tie] = {}
        self._history = history

    def tie(self, piece: Piece) -> Tie:
        if piece not in self._ties:
            self._ties[piece] = max(clues.tie(piece) for clues in (*self.first, *self.latest))
        return self._ties[piece]

    def names_file(self, path: str) -> bool:
        return any(clues.names_file(path) for clues in (*self.first, *self.latest))

    def ended_before(self, piece: Piece) -> bool:
        ended = self.spans[0].ended
        if ended is None or ended not in self._history.runs:
            return False
        return any(piece.hunk == later.hunk for later in self._history.since(ended).pieces)

    def still_failed_on(self, piece: Piece) -> bool:
        """Whether the last red pointed at a line that the piece had added by then."""
        added = {line.strip() for line in piece.hunk.added}
        return any(frame.text in added for clues in self.latest for frame in clues.frames[:1])


class Candidates:
    """The pieces of the net change since an error's first red, less noise and less the fixes of its rivals.

    A piece is late if it was made since the last red. An early one was there while the error still showed.
    """

    def __init__(self, subject: Subject, rivals: Sequence[Subject], history: History) -> None:
        self.subject = subject
        pieces = history.since(subject.first_run).pieces
        if len(pieces) > MAX_PIECES:
            pieces = [it for it in pieces if subject.names_file(it.path) or is_configuration(it.path)][:MAX_PIECES]
        pieces = [piece for piece in pieces if not self._is_noise(piece)]
        self.claimed = [piece for piece in pieces if _is_claimed(piece, subject, rivals)]
        recent = {mark for piece in history.since(subject.last_run).pieces for mark in _marks(piece)}
        self.has_late_edit = any(not recent.isdisjoint(_marks(piece)) for piece in pieces)  # claimed or not
        own = [piece for piece in pieces if piece not in self.claimed]
        self.late = [piece for piece in own if not recent.isdisjoint(_marks(piece))]
        self.early = [piece for piece in own if piece not in self.late]
        self.best = max(map(subject.tie, self.late), default=Tie.NONE)

    def tied(self, least: Tie) -> list[Piece]:
        """The late pieces with the closest ties, if those are close enough."""
        if self.best < least:
            return []
        # Beside the line that fails, a piece that only lies near it is as likely to be other work.
        floor = min(self.best, Tie.NAME) if self.best > Tie.SCOPE else min(self.best, Tie.CONFIGURATION)
        seeds = [piece for piece in self.late if self.subject.tie(piece) >= floor]
        return seeds if self.best > Tie.FILE else _if_one_thing(seeds)

    def only_difference(self, loaded: Collection[str] | None) -> list[Piece]:
        """An edit that the error does not name, if it is the one thing that differs in what the test loads."""
        return _if_one_thing([piece for piece in self.late if loaded is None or piece.path in loaded])

    def completed(self, seeds: list[Piece], packages: Collection[str]) -> list[Piece]:
        """The seeds with all that they need: their other places, imports, definitions and manifest lines."""
        kept = sorted(seeds, key=lambda piece: not self.subject.names_file(piece.path))
        if seeds:
            kept += [piece for piece in self.early if self._mended_another_place(piece)]
        kept += [piece for piece in (*self.late, *self.early) if piece not in kept and _declares(piece, packages)]
        while True:
            more = [piece for piece in self.late if piece not in kept and _any_link(piece, kept, late=True)]
            more += [piece for piece in self.early if piece not in kept and _any_link(piece, kept, late=False)]
            if not more:
                return _without_repeats(kept)
            kept += more

    def _mended_another_place(self, piece: Piece) -> bool:
        mends = self.subject.tie(piece) == Tie.LINE and bool(piece.hunk.removed)
        return mends and not self.subject.still_failed_on(piece) and self.best == Tie.LINE

    def _is_noise(self, piece: Piece) -> bool:
        if _is_for_another_tool(piece.path, self.subject.failure):
            return True
        if self.subject.tie(piece) == Tie.LINE and piece.hunk.removed:
            return False
        if is_prose(piece.path):
            return self.subject.tie(piece) == Tie.NONE
        if not piece.lines:
            return False
        if _without_commas(piece.hunk.removed) == _without_commas(piece.hunk.added):
            return True
        if is_manifest(piece.path) and all(re.match(METADATA, line) for line in piece.lines):
            return self.subject.tie(piece) < Tie.NAME
        return all(is_debugging(line) or is_comment(line) for line in piece.lines)


def _is_for_another_tool(path: str, failure: Failure) -> bool:
    """A checker's own settings mean nothing to a test run, or to another checker."""
    is_of_known_tool = bool(failure.test or failure.code) and failure.runner != "diagnostic"
    if not is_of_known_tool or not is_configuration(path) or mentions_file(failure.detail, path):
        return False
    from wevibe_shell.silencing.tools import is_from, tool_of_setting

    tool = tool_of_setting(path, ())
    return tool in CHECKERS and not is_from(failure, tool)


def _without_commas(lines: Sequence[str]) -> list[str]:
    """A new last item gives the one before it a comma."""
    return [line.rstrip(", ") for line in lines]


def _is_claimed(piece: Piece, subject: Subject, rivals: Sequence[Subject]) -> bool:
    """Whether it belongs more closely to another error that was there when it was made."""
    own = subject.tie(piece)
    if own == Tie.LINE:
        return False
    closer = [rival for rival in rivals if rival.tie(piece) > max(own, Tie.CONFIGURATION)]
    return not all(rival.ended_before(piece) for rival in closer)


def _marks(piece: Piece) -> set[tuple[str, str, str]]:
    hunk = piece.hunk
    removed = {(hunk.path, "-", line) for line in hunk.removed}
    added = {(hunk.path, "+", line) for line in hunk.added}
    return removed | added or {(hunk.path, "", "")}


def _if_one_thing(pieces: list[Piece]) -> list[Piece]:
    blocks = {(piece.path, piece.block) for piece in pieces}
    in_one_file = len({path for path, _ in blocks}) == 1
    return pieces if in_one_file and len(blocks) <= MAX_UNTIED_BLOCKS else []


def _declares(piece: Piece, packages: Collection[str]) -> bool:
    if piece.dependency or not is_configuration(piece.path):
        return piece.dependency in packages
    words = re.findall(r"[@\w][\w./-]*", "\n".join(piece.lines).lower().replace("_", "-"))
    return any(word in packages for word in words) and bool(piece.came or piece.went or piece.hunk.removed)


def _any_link(piece: Piece, kept: list[Piece], late: bool) -> bool:
    kept = [other for other in kept if not other.dependency]
    if piece.dependency:
        return any(dashed(piece.dependency) in dashed(" ".join(other.came | other.went)) for other in kept)
    return any(_is_needed_by(piece, other) or (late and _goes_with(piece, other)) for other in kept)


def _is_needed_by(piece: Piece, kept: Piece) -> bool:
    """Links that hold even for a piece that did not help by itself."""
    if piece.hunk.event == "renamed":
        return stem_of(piece.path) in kept.came
    if not piece.lines or not kept.lines:
        return False
    if all(map(is_import, piece.lines)) and not all(map(is_import, kept.lines)):
        came = imported_by(piece.hunk.added) - imported_by(piece.hunk.removed)
        went = imported_by(piece.hunk.removed) - imported_by(piece.hunk.added)
        return piece.path == kept.path and bool(came & identifiers_in(kept.hunk.added) or went & kept.went)
    if defined_by(piece.hunk.added) & kept.came or defined_by(kept.hunk.added) & piece.came:
        return True
    return _is_alike(piece, kept)


def _goes_with(piece: Piece, kept: Piece) -> bool:
    """Links between pieces that were made together."""
    same_file = piece.path == kept.path
    if same_file and piece.block == kept.block:
        return not all(map(is_import, piece.lines)) or not identifiers_in(piece.lines).isdisjoint(
            identifiers_in(kept.lines)
        )
    if same_file and piece.hunk.context and piece.hunk.context == kept.hunk.context:
        return True
    if same_file and piece.hunk.context in defined_by(kept.lines):  # The body follows its function's heading.
        return True
    if kept.hunk.context in piece.came or piece.hunk.context in kept.came:
        return True
    return bool(piece.came & kept.came or piece.went & kept.went)


def _is_alike(piece: Piece, other: Piece) -> bool:
    """The same change in another place."""
    if not (piece.hunk.removed and other.hunk.removed):
        return False
    if (piece.came, piece.went) == (other.came, other.went):
        return bool((piece.came | piece.went) - COMMON_NAMES)
    same_line = [line.strip() for line in piece.hunk.removed] == [line.strip() for line in other.hunk.removed]
    return same_line and bool(piece.came & other.came)


def _without_repeats(pieces: list[Piece]) -> list[Piece]:
    """A few places teach as much as all. The first are the closest to the error."""
    seen: Counter[object] = Counter()
    kept = []
    for piece in pieces:
        change = (piece.came, piece.went) if piece.came or piece.went else piece
        seen[change] += 1
        if seen[change] <= MAX_ALIKE:
            kept.append(piece)
    return kept
