"""Whether a change has to do with a failure. Pure."""

import os
import re
from collections.abc import Iterable

from wevibe_shell.episodes.diff import FileDiff
from wevibe_shell.memory.signature import missing_name
from wevibe_shell.runners.model import Failure

# A shorter line, such as `});`, is found in any traceback.
MIN_QUOTED = 8


def failing_line(failure: Failure, diffs: list[FileDiff]) -> str | None:
    """The line that the failure points at, as it was before these diffs."""
    lines = next(((diff.edit.before or "").splitlines() for diff in diffs if diff.path == failure.file), [])
    return lines[failure.line - 1] if failure.line and failure.line <= len(lines) else None


def touches(failure: Failure, diffs: list[FileDiff], pointed_at: str | None = None) -> bool:
    """Whether they change a line that the error shows or points at, or the name or file that it misses."""
    missing = missing_name(failure)
    for diff in diffs:
        if missing and missing in re.findall(r"\w+", "\n".join(diff.added + diff.removed)):
            return True
        if diff.edit.before == "" and is_mentioned(diff.path, failure):
            return True
        if diff.path == failure.file and pointed_at in diff.removed:
            return True
        if any(len(line) >= MIN_QUOTED and line in failure.detail for line in map(str.strip, diff.removed)):
            return True
    return False


def is_mentioned(path: str, failure: Failure) -> bool:
    """Whether the error's own words hold the file's name, as of a template or a fixture."""
    return os.path.basename(path) in re.findall(r"[\w.-]*\w", failure.message)


def breaks(diff: FileDiff, failures: Iterable[Failure]) -> bool:
    """Whether the stack of one of these failures runs through a line that the diff added."""
    lines, added = (diff.edit.after or "").splitlines(), set(diff.added)
    frame = re.compile(rf'(?<![\w.-]){re.escape(os.path.basename(diff.path))}(?::|", line )(\d{{1,9}})')
    numbers = {int(number) for one in failures if diff.path in one.files for number in frame.findall(one.detail)}
    return any(0 < number <= len(lines) and lines[number - 1] in added for number in numbers)
