"""A file that loads again proves little. Its tests may show that the edit was only half of the fix."""

from wevibe_shell.memory.fix import Fix, Hunk
from wevibe_shell.rules.diff import Piece
from wevibe_shell.rules.errors import stack_of
from wevibe_shell.rules.ties import MIN_QUOTED
from wevibe_shell.runners.model import Failure


def only_lets_it_load(failure: Failure, fix: Fix) -> bool:
    """Whether the fix is an edit for a file that failed as a whole, before any of its tests ran."""
    return bool(fix.hunks) and bool(failure.file) and not (failure.test or failure.code)


def was_half(failure: Failure, fix: Fix, later: Fix) -> bool:
    """`later` mended a failure that came to light when `fix` let the file load."""
    return any(_mends_failing_line(hunk, failure, fix) or _does_over(hunk, fix) for hunk in later.hunks)


def _mends_failing_line(hunk: Hunk, failure: Failure, fix: Fix) -> bool:
    """The line at which loading had failed, and which the fix left alone, needed a change after all."""
    if hunk.path not in [place.path for place in stack_of(failure)[:1]]:
        return False
    quoted = {line.strip() for line in failure.detail.split("\n")}
    quoted -= {line.strip() for earlier in fix.hunks for line in earlier.removed}
    return any(len(line) >= MIN_QUOTED and line in quoted for line in map(str.strip, hunk.removed))


def _does_over(hunk: Hunk, fix: Fix) -> bool:
    """A word that the fix wrote had to go from its line again. To add to that line is other work."""
    for earlier in fix.hunks:
        is_same_line = earlier.path == hunk.path and not set(earlier.added).isdisjoint(hunk.removed)
        if is_same_line and Piece(earlier).came & Piece(hunk).went:
            return True
    return False
