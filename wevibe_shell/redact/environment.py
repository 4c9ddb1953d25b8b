"""Secrets that are known by their value: those of this process's secret-named variables, and added ones."""

import os
from collections.abc import Iterable

from wevibe_shell.redact.assignments import PLAIN_WORDS
from wevibe_shell.redact.names import names_secret
from wevibe_shell.redact.patterns import REDACTED

_DEFAULT_VALUES = PLAIN_WORDS | {"password", "secret", "postgres", "default", "enabled", "disabled", "testing"}
_scanned: tuple[dict[bytes, bytes], list[str]] = ({}, [])
_added: set[str] = set()


def add_secrets(values: Iterable[str]) -> None:
    """From now on, this process redacts these wherever they appear."""
    global _scanned
    _added.update(values)
    _scanned = ({b"": b""}, [])


def environment_secrets() -> list[str]:
    """The secret values of this process's variables, line by line and longest first."""
    global _scanned
    # Decoding os.environ costs more than redacting a short string does; comparing its raw bytes costs next to nothing.
    raw = vars(os.environ)["_data"]
    if raw != _scanned[0]:
        values = [value for name, value in os.environ.items() if names_secret(name)]
        lines = {line.strip() for value in (*values, *_added) for line in value.splitlines()}
        _scanned = (dict(raw), sorted((line for line in lines if not _is_trivial(line)), key=len, reverse=True))
    return _scanned[1]


def _is_trivial(value: str) -> bool:
    if len(value) < 6 or value.lower() in _DEFAULT_VALUES or value in REDACTED or value.startswith("-----"):
        return True
    return value.startswith(("~/", "./")) or (value[0] == "/" and os.path.exists("/" + value.split("/")[1]))
