"""The operations of jsonc.py, for TOML."""

import tomllib
from difflib import SequenceMatcher
from typing import Any

import tomlkit

from wevibe_shell.install.jsonc import Keys


def parse(text: str) -> Any:
    return tomllib.loads(text)


def insert(text: str, keys: Keys, key: str | None, value: Any) -> str:
    document = tomlkit.parse(text)
    if key is None:
        _find(document, keys).append(value)
    else:
        _find(document, keys)[key] = value
    return document.as_string()


def replace(text: str, keys: Keys, value: Any) -> str:
    document = tomlkit.parse(text)
    _find(document, keys[:-1])[keys[-1]] = value
    return document.as_string()


def delete(text: str, keys: Keys) -> str:
    document = tomlkit.parse(text)
    del _find(document, keys[:-1])[keys[-1]]
    return _with_comments(text, document.as_string())


def _with_comments(old: str, new: str) -> str:
    """To tomlkit, the comments above a table belong to the one before it, and go when that does."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for change, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        lines += after[first:last]
        if change != "equal":
            lines += [
                line for line in before[start:end] if line.lstrip().startswith("#") and line not in after[first:last]
            ]
    return "".join(lines)


def _find(node: Any, keys: Keys) -> Any:
    for key in keys:
        node = node[key]
    return node
