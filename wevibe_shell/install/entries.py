"""wv's entries in another program's JSON, JSONC or TOML settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wevibe_shell.errors import WvError
from wevibe_shell.install import jsonc, toml
from wevibe_shell.install.files import read_text
from wevibe_shell.install.jsonc import Keys


class Value(NamedTuple):
    """A key's value. Another value there is the user's, and only --force replaces it, unless it holds the mark."""

    keys: Sequence[str]
    value: Any
    mark: str = ""
    listed: bool = False


def Item(keys: Sequence[str], value: Any, mark: str = "") -> Value:
    """An item at the end of a list. Any item that holds the mark in one of its strings is wv's, however old."""
    return Value(keys, value, mark, listed=True)


def read_settings(path: str) -> dict[str, Any]:
    """A JSON, JSONC or TOML file. One that is missing is empty."""
    return Document(path, read_text(path)).data


@dataclass
class Entries:
    """An unmarked entry that the user has already stays theirs, and uninstalling leaves it."""

    path: str
    entries: list[Value]

    def __post_init__(self) -> None:
        self.entries = [Value(*entry) for entry in self.entries]  # A receipt gives them back as lists.

    def is_in(self, text: str) -> bool:
        document = Document(self.path, text)
        return all(document.has(entry) for entry in self.entries)

    def add(self, text: str, force: bool) -> tuple[str, Any]:
        """The note has, for each entry, the depth of the first key that was made or else the value it displaced."""
        document = Document(self.path, text)
        notes = [{} if document.has(entry) else _add(document, entry, force) for entry in self.entries]
        return document.text, notes

    def remove(self, text: str, note: Any, force: bool) -> str:
        document = Document(self.path, text)
        for entry, done in reversed(list(zip(self.entries, note or [{}] * len(self.entries), strict=True))):
            if done or entry.mark:
                _remove(document, entry, done)
        return document.text


class Document:
    """Parsed anew after each change, so that wv cannot write what does not parse."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.syntax = toml if path.endswith(".toml") else jsonc
        self._load(text)

    def _load(self, text: str) -> None:
        self.text = text
        try:
            self.data: dict[str, Any] = self.syntax.parse(text)
        except (ValueError, RecursionError) as error:
            raise WvError(f"cannot parse {self.path}: {error}; mend it first") from None
        if not isinstance(self.data, dict):
            raise WvError(f"{self.path} must hold a JSON object; mend it first")

    def get(self, keys: Keys) -> Any:
        node: Any = self.data
        for key in keys:
            node = node.get(key, MISSING) if isinstance(node, dict) else node[key] if isinstance(key, int) else MISSING
        return node

    def has(self, entry: Value) -> bool:
        found = self.get(entry.keys)
        return isinstance(found, list) and entry.value in found if entry.listed else bool(found == entry.value)

    def insert(self, keys: Keys, key: str | None, value: Any) -> None:
        if not isinstance(self.get(keys), list if key is None else dict):
            wanted = "a list" if key is None else "a table"
            raise WvError(f"{self.path}: {'.'.join(map(str, keys))} must be {wanted}; mend it first")
        self._change(self.syntax.insert, keys, key, value)

    def replace(self, keys: Keys, value: Any) -> None:
        self._change(self.syntax.replace, keys, value)

    def delete(self, keys: Keys) -> None:
        self._change(self.syntax.delete, keys)

    def _change(self, operation: Callable[..., str], *arguments: Any) -> None:
        try:
            self._load(operation(self.text, *arguments))
        except ValueError as error:
            raise WvError(f"cannot change {self.path} safely: {error}; mend that first") from None


MISSING = object()


def _add(document: Document, entry: Value, force: bool) -> dict[str, Any]:
    keys = entry.keys
    depth = next((at for at in range(len(keys)) if document.get(keys[: at + 1]) is MISSING), len(keys))
    if depth < len(keys):
        value = [entry.value] if entry.listed else entry.value
        for key in reversed(keys[depth + 1 :]):
            value = {key: value}
        document.insert(keys[:depth], keys[depth], value)
    elif entry.listed:
        document.insert(keys, None, entry.value)
    elif force:
        displaced = document.get(keys)
        document.replace(keys, entry.value)
        return {"displaced": displaced}
    else:
        raise WvError(f"{document.path} has its own {'.'.join(keys)}; remove that, or use --force")
    return {"made": depth}


def _remove(document: Document, entry: Value, done: dict[str, Any]) -> None:
    keys = entry.keys
    if entry.listed:
        _remove_items(document, entry)
    elif document.has(entry) or _holds(document.get(keys), entry.mark):
        if "displaced" in done:
            document.replace(keys, done["displaced"])
        else:
            document.delete(keys)
    for depth in range(len(keys), done.get("made", len(keys)), -1):
        if document.get(keys[:depth]) in ({}, []):
            document.delete(keys[:depth])


def _remove_items(document: Document, entry: Value) -> None:
    items = document.get(entry.keys)
    for at, item in reversed(list(enumerate(items if isinstance(items, list) else []))):
        if item != entry.value and (parts := _shared_parts(item, entry.mark)):
            for part in reversed(parts):
                document.delete([*entry.keys, at, *part])
        elif item == entry.value or _holds(item, entry.mark):
            document.delete([*entry.keys, at])


def _shared_parts(item: Any, mark: str) -> list[Keys]:
    """Where wv's hooks are in a group into which the user has put hooks of their own."""
    return [
        (key, at)
        for key, members in (item.items() if isinstance(item, dict) else ())
        if isinstance(members, list) and any(isinstance(it, dict) and not _holds(it, mark) for it in members)
        for at, member in enumerate(members)
        if _holds(member, mark)
    ]


def _holds(value: Any, mark: str) -> bool:
    if isinstance(value, dict | list):
        return any(_holds(part, mark) for part in (value.values() if isinstance(value, dict) else value))
    return bool(mark) and isinstance(value, str) and mark in value
