"""Memories as a table with one line each."""

import re

from wevibe_shell.cli.columns import GAP, aligned, cut, padded, width_of
from wevibe_shell.cli.fitting import LONGEST, fitted_error, fitted_fix
from wevibe_shell.memory.gist import Gist, gist_of, gist_of_diff
from wevibe_shell.memory.model import Memory
from wevibe_shell.rules.render import fix_lines
from wevibe_shell.sources.shared import Listed
from wevibe_shell.sources.source import LOCAL
from wevibe_shell.text import one_line

ID_WIDTH = 12
NAME_WIDTH = 14
OVERHANG = 4
ROOMY = 110  # a terminal with room for the date and the project


def table_lines(found: list[Listed], standings: list[str], width: int | None) -> list[str]:
    """With no width, there is no person to read it: ids are whole, and no text is given."""
    if width is None:
        kinds = [standing or it.memory.type for it, standing in zip(found, standings, strict=True)]
        return _aligned({"ID": [it.memory.id for it in found], "DATE": list(map(_date, found)), "TYPE": kinds})
    columns = {"ID": list(map(_short_id, found))}
    if any(standings):
        columns["STATE"] = standings
    if any(it.shared_on for it in found):
        columns["SHARED BY"] = [cut(it.shared_by or "unknown", NAME_WIDTH) for it in found]
    if width >= ROOMY:
        columns["DATE"] = list(map(_date, found))
        columns["PROJECT"] = [cut(one_line(it.memory.origin.name), NAME_WIDTH) for it in found]
    starts = _aligned(columns)
    room = width - width_of(starts[0]) - len(GAP)
    gists = [Gist("ERROR", "FIX"), *(_gist(it.memory) for it in found)]
    column = min(max(width_of(gist.error) for gist in gists), (room - len(GAP)) // 2)
    lines = [start + GAP + _error_and_fix(gist, column, room) for start, gist in zip(starts, gists, strict=True)]
    return [cut(line.rstrip(), width) for line in lines]


def _gist(memory: Memory) -> Gist:
    gist = gist_of(memory)
    if memory.details:
        error = memory.details.errors[0] if memory.details.errors else ""
        gist = gist_of_diff(error, "\n".join(fix_lines(memory.details)) or memory.text)
    return gist._replace(error=one_line(gist.error, LONGEST), fix=one_line(gist.fix, LONGEST))


def _error_and_fix(gist: Gist, column: int, room: int) -> str:
    """The fix starts after the error's column. But before either is cut, it takes what the other leaves."""
    if not gist.error:
        return fitted_fix(gist, room)
    room -= len(GAP)
    error = fitted_error(gist.error, max(column, room - width_of(gist.fix)))
    if error != gist.error:
        if width_of(error) < column * 2 // 3:  # A long word just missed, and too little is left without it.
            error = fitted_error(gist.error, column + OVERHANG)
        error = padded(error, column)
    fix = fitted_fix(gist, room - width_of(error))
    return padded(error, min(column, room - width_of(fix))) + GAP + fix


def _aligned(columns: dict[str, list[str]]) -> list[str]:
    return aligned([list(columns), *zip(*columns.values(), strict=True)])


def _short_id(listed: Listed) -> str:
    """A shared memory's id is a hash, so its start will do."""
    is_hash = listed.source != LOCAL and re.fullmatch(r"\w+:[0-9a-f]{16}", listed.memory.id)
    return listed.memory.id[:ID_WIDTH] if is_hash else listed.memory.id


def _date(listed: Listed) -> str:
    return one_line(listed.shared_on or listed.memory.date[:10])
