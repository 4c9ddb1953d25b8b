"""The operations of jsonc.py, for TOML."""

import tomllib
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
    return document.as_string()


def _find(node: Any, keys: Keys) -> Any:
    for key in keys:
        node = node[key]
    return node
