"""Words, and how much each one tells. Weights are fixed, so that a match does not depend on what else is stored."""

import math
import re
from functools import cache, lru_cache

from wevibe_shell.memory.vocabulary import read_list

RARE_RANK = 4000  # stands for every word that the list of common ones lacks

GRAMMAR = frozenset(
    """a about after again all already also although am an and another any anymore are aren as at be because been
    before being both but by can cannot could couldn d did didn do does doesn don each either even ever every for
    from had has have here how i if in instead into is isn it its itself just ll longer m may me might more most must
    my no nor not now of off on once one only onto or other our out over own rather re s same shall should since so
    some something still such t than that the their them then there these they this those though through to too under
    until up us ve use used uses using very via was wasn way we were what when where whether which while who why will
    with within without won would yet you your""".split()  # noqa: SIM905
)

# Abbreviations, irregular forms, and words that programmers use for one another.
SYNONYMS = {
    "arg": "argument", "args": "argument", "attr": "attribute", "auth": "authentication", "bool": "boolean",
    "char": "character", "config": "configuration", "db": "database", "dep": "dependency", "deps": "dependency",
    "dict": "dictionary", "dir": "directory", "folder": "directory", "env": "environment", "err": "error",
    "fn": "function", "func": "function", "int": "integer", "js": "javascript", "lib": "library", "mut": "mutable",
    "param": "parameter", "params": "parameter", "postgres": "postgresql", "repo": "repository", "req": "request",
    "str": "string", "ts": "typescript", "var": "variable", "vec": "vector", "venv": "virtualenv",
    "bump": "upgrade", "bumped": "upgrade", "bumping": "upgrade", "newer": "upgrade", "caught": "catch",
    "dropped": "remove", "gone": "remove", "vanished": "remove", "modify": "change", "mutate": "change",
    "setting": "configuration", "settings": "configuration", "stub": "mock", "fake": "mock", "older": "old",
    "legacy": "old", "deprecated": "old", "numeric": "number", "written": "write", "built": "build",
}  # fmt: skip


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def stems(text: str) -> list[str]:
    """The text's words in order, without grammar and numbers. A compound name gives its parts and then itself."""
    return [found for word in re.findall(r"\w+", text) for found in _stems_of(word)]


@lru_cache(maxsize=100_000)
def _stems_of(word: str) -> tuple[str, ...]:
    parts = name_parts(word[:60])
    whole = ["".join(parts)] if len(parts) > 1 else []
    return tuple(_stem(part) for part in parts + whole if part not in GRAMMAR and not part.isdigit())


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = re.sub(r"(?<=..)i(?:es|ed)$", "y", SYNONYMS.get(word, word))
    word = re.sub(r"(?<=..[^su])s$", "", word)
    word = re.sub(
        r"(?<=.{4})(?:(?<!p)ly|(?<=.{5})ment|ation|ion|(?<!nn)er)$|(?<=.{3})(?<!^str)(?:ing|(?<!e)ed)$", "", word
    )
    word = re.sub(r"(?<=.{4})ate?$|(?<=.{3})e$", "", word)
    return re.sub(r"(?<=..)([bdglmnprt])\1$", r"\1", word)


def weight(stem: str) -> float:
    """The surprise, in nats, of meeting the word in a short text about programming. Frequency falls with rank."""
    return math.log(1 + _ranks().get(stem, RARE_RANK) / 4)


def is_common(word: str) -> bool:
    return all(stem in _ranks() for stem in stems(word))


@cache
def _ranks() -> dict[str, int]:
    return {stem: rank for rank, stem in enumerate(read_list("words").split(), start=1)}


def name_parts(name: str) -> list[str]:
    """`toBeNull` gives to, be, null."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", name).lower().split()
