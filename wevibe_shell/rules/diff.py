"""Cuts a changed file into pieces: hunks as small as can stand alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.memory.fix import Hunk
from wevibe_shell.rules.code import (
    SECTION,
    dependency_in,
    identifiers_in,
    indent_of,
    is_comment,
    is_debugging,
    is_import,
    scope_at,
    uncommented,
)

# Past this, the differing part of a file is called rewritten: no fix is that long, and comparing is quadratic.
MAX_COMPARED_LINES = 3000
# What the rules read of a line. A longer one is minified, and patterns would crawl over it.
MAX_LINE = 500


class Piece(NamedTuple):
    """A hunk, and the run of changed lines that it was cut from."""

    hunk: Hunk
    block: int = 0  # where that run starts in the old text
    order: int = 0  # its place in the block

    @property
    def path(self) -> str:
        return self.hunk.path

    @property
    def lines(self) -> tuple[str, ...]:
        return self.hunk.removed + self.hunk.added

    @property
    def dependency(self) -> str:
        """The package, if it does nothing but ask for one."""
        names = {dependency_in(self.path, line) for line in self.lines}
        return names.pop() if len(names) == 1 else ""

    @property
    def came(self) -> frozenset[str]:
        """The identifiers that it adds."""
        return _surplus(self.hunk.added, self.hunk.removed)

    @property
    def went(self) -> frozenset[str]:
        return _surplus(self.hunk.removed, self.hunk.added)


@lru_cache(maxsize=1024)
def _surplus(lines: tuple[str, ...], others: tuple[str, ...]) -> frozenset[str]:
    more, fewer = (Counter(re.findall(r"[\w$]+", "\n".join(side))) for side in (lines, others))
    return frozenset(identifiers_in(more - fewer))


def lines_of(text: str) -> list[str]:
    return [line[:MAX_LINE] for line in re.split(r"\r?\n", text.rstrip("\r\n"))] if text.strip() else []


def pieces_of(path: str, before: str, after: str) -> list[Piece]:
    old, new = lines_of(before), lines_of(after)
    pieces = []
    for at, removed, added in _blocks(old, new):
        first = next((line for line in (*removed, *added) if line.strip()), "")
        context = "" if re.match(SECTION, first) else scope_at(path, old, at, indent_of(first))
        for order, (gone, come) in enumerate(_cut(path, removed, added)):
            pieces.append(Piece(Hunk(path, tuple(gone), tuple(come), context), at, order))
    return pieces


def joined(pieces: Sequence[Piece]) -> tuple[Hunk, ...]:
    """The hunks, with those of one block as one again."""
    hunks: dict[tuple[str, int], Hunk] = {}
    for piece in sorted(pieces, key=lambda piece: (piece.path, piece.block, piece.order)):
        hunk = piece.hunk
        if earlier := hunks.get((piece.path, piece.block)):
            hunk = hunk._replace(removed=earlier.removed + hunk.removed, added=earlier.added + hunk.added)
        hunks[piece.path, piece.block] = hunk
    return tuple(hunks.values())


def _blocks(old: list[str], new: list[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each run of changed lines: where it starts, what went and what came."""
    start = _equal_start(old, new)
    end = _equal_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > MAX_COMPARED_LINES:
        yield start, old, new
        return
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield start + old_from, old[old_from:old_to], new[new_from:new_to]


def _equal_start(left: list[str], right: list[str]) -> int:
    for at, (one, other) in enumerate(zip(left, right, strict=False)):
        if one != other:
            return at
    return min(len(left), len(right))


def _cut(path: str, removed: list[str], added: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Neighbouring lines may belong to different fixes, so each rewritten line, import and dependency stands alone."""
    removed = [line for line in removed if line.strip()]
    added = [line for line in added if line.strip() and not _is_commented_out(line, removed)]
    added = _with_prints_on_one_line(added) if not any(map(_opens_print, removed)) else added
    if not (any(map(is_debugging, removed)) and any(is_debugging(line) or _opens_print(line) for line in added)):
        yield from (([line], []) for line in removed if is_debugging(line))
        yield from (([], [line]) for line in added if is_debugging(line))
        removed = [line for line in removed if not is_debugging(line)]
        added = [line for line in added if not is_debugging(line)]
    names = dict.fromkeys(dependency_in(path, line) for line in (*removed, *added))
    if "" not in names:
        for name in names:
            yield _asking_for(name, path, removed), _asking_for(name, path, added)
        return
    while removed and added and _is_rewrite(removed[0], added[0]):
        yield [removed.pop(0)], [added.pop(0)]
    tail = []
    while removed and added and _is_rewrite(removed[-1], added[-1]):
        tail.append(([removed.pop()], [added.pop()]))
    while added and _is_whole_import(added[0]) and not removed:
        yield [], [added.pop(0)]
    if removed or added:
        yield removed, added
    yield from reversed(tail)


def _is_commented_out(line: str, removed: list[str]) -> bool:
    return is_comment(line) and uncommented(line) in map(str.strip, removed)


def _with_prints_on_one_line(lines: list[str]) -> list[str]:
    """A formatter spreads a long debug print over several."""
    whole: list[str] = []
    for line in lines:
        if whole and _opens_print(whole[-1]):
            whole[-1] += line.strip()
        else:
            whole.append(line)
    return lines if whole and _opens_print(whole[-1]) else whole


def _opens_print(line: str) -> bool:
    return line.count("(") > line.count(")") and len(line) < MAX_LINE and is_debugging(f"{line})")


def _asking_for(package: str, path: str, lines: list[str]) -> list[str]:
    return [line for line in lines if dependency_in(path, line) == package]


def _is_rewrite(old: str, new: str) -> bool:
    before, after = identifiers_in([old]), identifiers_in([new])
    return 2 * len(before & after) >= max(len(before), len(after))


def _is_whole_import(line: str) -> bool:
    return is_import(line) and not line.rstrip().endswith(("(", "{", ",", "\\"))
