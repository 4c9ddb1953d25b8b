"""Recognises routine work, from which nobody learns anything. Pure."""

import re

from wevibe_shell.episodes.change import Change
from wevibe_shell.episodes.diff import FileDiff
from wevibe_shell.runners.model import Failure

# Complaints that state their own cure.
TIDYING = (
    r"never (used|read)\b|but unused|unused (import|variable)|and not used"
    r"|[wW]ould (be )?reformat|Code style issues|^Diff in |un-sorted|incorrectly sorted"
)
UPDATES_SNAPSHOTS = r"Ran with (-u|--update(Snapshot|-snapshots)?|--snapshot-update|--force-regen)(=.*)?"
SNAPSHOT_FILE = r"(^|/)__snapshots__/|\.(snap|ambr)$"
LITERAL = r"""(["'`]).*?\1|\b\d[\d._]*|\b(?:[tT]rue|[fF]alse)\b"""


def why_routine(failure: Failure, change: Change, bare: bool) -> str | None:
    if not failure.test:
        return "it only tidied the code" if re.search(TIDYING, failure.message) else None
    updated = any(re.fullmatch(UPDATES_SNAPSHOTS, step) for step in change.options)
    expected = bare and change.diffs and all(_only_expects_otherwise(diff, failure) for diff in change.diffs)
    upgraded = change.packages_named(f"{failure.message} {failure.detail}")
    return "the test was made to expect the new result" if updated or (expected and not upgraded) else None


def _only_expects_otherwise(diff: FileDiff, failure: Failure) -> bool:
    """A snapshot file, or assertions that differ in nothing but their literals."""
    if re.search(SNAPSHOT_FILE, diff.path):
        return True
    before, after = ([re.sub(LITERAL, "0", line) for line in lines] for lines in (diff.removed, diff.added))
    asserts = all(re.search(r"assert|expect", line) for line in after)
    return diff.path == failure.file and bool(after) and before == after and asserts
