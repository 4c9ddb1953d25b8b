"""Edits JSON, with or without comments and trailing commas, leaving every other character where it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]

STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # One that is not closed matches too, or the search would take quadratic time.
COMMENT = r"//[^\r\n]*|/\*.*?\*/"
GAP = rf"(?:\s|{COMMENT})*+"
TOKEN = re.compile(rf"{GAP}({STRING}|[\w.+-]+|.)", re.DOTALL)


@dataclass
class Node:
    """Where a value is. `head` is where its key starts, if it has one, and `comma` where the one after it stands."""

    start: int
    end: int
    head: int
    key: str | int = 0
    comma: int | None = None
    children: list["Node"] = field(default_factory=list)


def parse(text: str) -> Any:
    """Comments and trailing commas become spaces, so that an error names the right line and column."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0])

    if "/*" in re.sub(rf"{STRING}|{COMMENT}|(/\*).*", r"\1", text, flags=re.DOTALL):
        raise ValueError("a comment is not closed")
    plain = re.sub(rf"{STRING}|{COMMENT}", blank, text, flags=re.DOTALL)
    plain = re.sub(rf"{STRING}|,(?=\s*+[\]}}])", blank, plain)
    return json.loads(plain) if plain.strip() else {}


def insert(text: str, keys: Keys, key: str | None, value: Any) -> str:
    """Add a last member to the object at `keys`, or with no key, a last item to the list there."""
    if not TOKEN.match(text):
        text += ("\n" if text and not text.endswith("\n") else "") + "{}\n"
    parent = _find(text, keys)
    last = parent.children[-1] if parent.children else None
    label = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    inside = text[parent.start + 1 : parent.end - 1]
    if last and "\n" not in inside:
        return f"{text[: last.end]}, {label}{json.dumps(value, ensure_ascii=False)}{text[last.end :]}"
    outer = _indent_at(text, parent.start)
    indent = _indent_at(text, last.head) if last else outer + _indent_unit(text)
    member = f"\n{indent}{label}{_spell(value, text, indent)}"
    if last and last.comma:
        member += ","
    if "\n" not in inside:
        member += f"\n{outer}"
    at = parent.start + 1 + len(inside.rstrip())
    text = text[:at] + member + text[at:]
    return f"{text[: last.end]},{text[last.end :]}" if last and not last.comma else text


def replace(text: str, keys: Keys, value: Any) -> str:
    node = _find(text, keys)
    return text[: node.start] + _spell(value, text, _indent_at(text, node.head)) + text[node.end :]


def delete(text: str, keys: Keys) -> str:
    parent, node = _find(text, keys[:-1]), _find(text, keys)
    if node.comma:
        text = text[: node.comma] + text[node.comma + 1 :]
    start = len(text[: node.head].rstrip())
    if "//" in text[text.rfind("\n", 0, start) + 1 : start] and not re.match(r"[ \t]*\r?\n", text[node.end :]):
        start = node.head  # What follows would join a comment.
    text = text[:start] + text[node.end :]
    if not node.comma and len(parent.children) > 1 and (comma := parent.children[-2].comma):
        text = text[:comma] + text[comma + 1 :]
    return text


def _find(text: str, keys: Keys) -> Node:
    node = _read(text, 0)
    for key in keys:
        node = next(child for child in reversed(node.children) if child.key == key)
    return node


def _read(text: str, at: int) -> Node:
    """The value that comes next, in text that `parse` has accepted."""
    first = _token(text, at)
    node = Node(first.start(1), first.end(), first.start(1))
    if first[1] not in ("{", "["):
        return node
    while (token := _token(text, node.end))[1] not in ("}", "]"):
        if token[1] == ",":
            for child in node.children[-1:]:
                child.comma = token.start(1)
            node.end = token.end()
            continue
        named = first[1] == "{"
        child = _read(text, _token(text, token.end()).end() if named else node.end)
        child.head, child.key = token.start(1), json.loads(token[1]) if named else len(node.children)
        node.children.append(child)
        node.end = child.end
    node.end = token.end()
    return node


def _token(text: str, at: int) -> re.Match[str]:
    token = TOKEN.match(text, at)
    assert token
    return token


def _spell(value: Any, text: str, indent: str) -> str:
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace("\n", "\n" + indent)


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "
