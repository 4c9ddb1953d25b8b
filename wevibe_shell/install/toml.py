"""The operations of jsonc.py, for TOML.

Among dotted keys, tomlkit can put a table where it swallows the keys after it. So each result is read back.
"""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import tomlkit

from wevibe_shell.install.jsonc import Keys

Change = Callable[[Any], object]


def parse(text: str) -> Any:
    return tomllib.loads(text)


def insert(text: str, keys: Keys, key: str | None, value: Any) -> str:
    """At the end of the file if it can stand there, which parts no comment from its table."""

    def change(node: Any) -> object:
        return node.append(value) if key is None else node.update({key: value})

    ending: Any = [value] if key is None else {key: value}
    for outer in reversed(keys):
        ending = {outer: ending}
    appended = text + "\n" * bool(text) + tomlkit.dumps(ending)
    return appended if _is_right(appended, text, keys, change) else _in_place(text, keys, change)


def replace(text: str, keys: Keys, value: Any) -> str:
    return _in_place(text, keys[:-1], lambda node: node.__setitem__(keys[-1], value))


def delete(text: str, keys: Keys) -> str:
    def change(node: Any) -> None:
        del node[keys[-1]]

    cuts = _without_tables(text, [key for key in keys if isinstance(key, str)])
    right = (cut for cut in cuts if _is_right(cut, text, keys[:-1], change))
    return cut if (cut := next(right, None)) is not None else _in_place(text, keys[:-1], change)


def _without_tables(text: str, names: list[str]) -> Iterator[str]:
    """The text without each run of tables under these names. Comments stay, as they may be about the next table."""
    parts = re.split(r"(?m)^(?<!\n\n)(?=\s*\[)", text)
    for first in range(len(parts)):
        for last in range(first, len(parts)):
            if not _is_under(parts[last], names):
                break
            comments = re.findall(r"(?m)^\n?[ \t]*#.*\n?", "".join(parts[first : last + 1]))
            yield "".join([*parts[:first], *comments, *parts[last + 1 :]])


def _is_under(table: str, names: list[str]) -> bool:
    header = re.match(r"\s*\[+([^]]*)", table)
    return header is not None and [name.strip(" \"'") for name in header[1].split(".")][: len(names)] == names


def _in_place(text: str, keys: Keys, change: Change) -> str:
    document = tomlkit.parse(text)
    change(_find(document, keys))
    if not _is_right(document.as_string(), text, keys, change):
        raise ValueError(f"{'.'.join(map(str, keys))} is not written as a [table] of its own")
    return document.as_string()


def _is_right(new: str, old: str, keys: Keys, change: Change) -> bool:
    expected = parse(old)
    change(_find(expected, keys))
    with suppress(ValueError):
        return _leaves(parse(new)) == _leaves(expected)
    return False


def _leaves(node: Any, keys: Keys = ()) -> set[str]:
    """Empty tables do not count, as one that was only implied goes with its last key."""
    if not isinstance(node, dict | list):
        return {json.dumps([keys, node], default=str)}
    children = node.items() if isinstance(node, dict) else enumerate(node)
    return {leaf for key, child in children for leaf in _leaves(child, [*keys, key])}


def _find(node: Any, keys: Keys) -> Any:
    for key in keys:
        node = node[key]
    return node
