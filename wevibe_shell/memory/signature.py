"""How a failure fails, with what belongs to one project and one run taken out."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.memory.error_text import ErrorText, error_text_of
from wevibe_shell.memory.excerpt import MAX_LINE
from wevibe_shell.memory.missing_names import MODULE, Missing, find_missing
from wevibe_shell.memory.parsed_error import ParsedError, parse_error
from wevibe_shell.memory.sentences import split_label
from wevibe_shell.runners.model import Failure

# Raise this when a change gives some failure another digest or some memory other index terms. Stored signatures are
# then derived again from their error text, and indexes are rebuilt.
VERSION = 9
MAX_SUMMARY = 160


class Signature(NamedTuple):
    digest: str  # equal for the same way of failing
    summary: str  # one readable line
    generic: bool = False  # names no cause, so it matches only the same key
    key: str = ""
    # The fields of ErrorText:
    excerpt: str = ""
    language: str = ""
    site: str = ""
    library: str = ""
    packages: str = ""
    files: str = ""
    rule: str = ""

    @property
    def parsed(self) -> ParsedError:
        return _parsed(self)


@lru_cache(maxsize=512)
def _parsed(signature: Signature) -> ParsedError:
    return parse_error(ErrorText._make(signature[-len(ErrorText._fields) :]))


@lru_cache(maxsize=500)  # so that the warm-up can derive them
def signature_of(failure: Failure, key: str, own_names: frozenset[str] = frozenset()) -> Signature:
    """`failure` is already redacted. `own_names` are the project's top-level modules, packages and crates."""
    return derive(error_text_of(failure, own_names), key)


def derive(error: ErrorText, key: str = "") -> Signature:
    parsed = parse_error(error)
    if parsed.missing:
        cause: tuple[object, ...] = tuple(parsed.missing)
    else:
        cause = (parsed.kind, parsed.words, parsed.types, sorted(parsed.forms), parsed.causes)
    line = " ".join(error.text.partition("\n")[0].split())
    summary = line if len(line) <= MAX_SUMMARY else line[: MAX_SUMMARY - 3] + "..."
    return Signature(fingerprint(parsed.generic, *cause), summary, parsed.generic, key, *error)


def missing_name(failure: Failure) -> str | None:
    """The name that the error says does not exist. Of a module or a path, its last part without an extension."""
    missing = missing_in(failure)
    if missing is None:
        return None
    if missing.kind == MODULE and "/" in missing.name:
        return missing.name.rstrip("/").rpartition("/")[2].partition(".")[0] or None
    return missing.name.replace("::", ".").rpartition(".")[2] or None


def misses_module(failure: Failure) -> bool:
    missing = missing_in(failure)
    return missing is not None and missing.kind == MODULE


def missing_in(failure: Failure) -> Missing | None:
    return find_missing(split_label(failure.message[:MAX_LINE])[1])


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()
