"""The Test Anything Protocol: result lines, each with the indented text under it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_POINT = re.compile(r"( *)(not )?ok \d+(?: -)? ?(.*)")
_DIRECTIVE = re.compile(r"(?<!\\)# ")
_FIELD = re.compile(r"(\w+): ?(.*)")


class Point(NamedTuple):
    position: int
    depth: int
    ok: bool
    title: str
    directive: str
    body: Sequence[str]

    @property
    def excused(self) -> bool:
        """A test that was expected to fail is `not ok` if it passed."""
        return self.directive.upper().startswith(("SKIP", "TODO", "EXPECTED") if self.ok else ("SKIP", "TODO"))


def read_points(lines: Sequence[str]) -> Iterator[Point]:
    """The results, each with its YAML block if it has one."""
    index = 0
    while index < len(lines):
        position, point = index, _POINT.match(lines[index])
        index += 1
        if not point:
            continue
        if index < len(lines) and lines[index].strip() == "---":
            margin = lines[index][:-3]
            end = margin + "..."
            while index < len(lines) and lines[index] != end and (not lines[index] or lines[index].startswith(margin)):
                index += 1
        title, *directive = _DIRECTIVE.split(point[3], maxsplit=1)
        title = re.sub(r"\\([\\#])", r"\1", title.rstrip()) if "\\" in title else title.rstrip()
        yield Point(position, len(point[1]) // 4, not point[2], title, "".join(directive), lines[position + 2 : index])


def fields_of(body: Sequence[str]) -> dict[str, list[str]]:
    """The first value of each key at the top of a YAML block, as lines."""
    fields: dict[str, list[str]] = {}
    margin = len(body[0]) - len(body[0].lstrip()) if body else 0
    value: list[str] = []
    for line in body:
        if field := _FIELD.match(line, margin):
            value = [] if field[2] in ("", "|-", "|") else [unquoted(field[2])]
            fields.setdefault(field[1], value)
        else:
            value.append(line[margin + 2 :])
    return fields


def unquoted(text: str) -> str:
    """A string as JavaScript's inspect prints it, without its quotes."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`":
        return re.sub(r"""\\([\\'"`])""", r"\1", text[1:-1])
    return text
