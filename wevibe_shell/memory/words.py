"""Words, and how much each one tells. Weights are fixed, so that a match does not depend on what else is stored."""

import math
import re
from functools import cache, lru_cache

from wevibe_shell.memory.vocabulary import read_list

COMMON_RANK = 800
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
# One ending of each group is cut off, if at least so many letters are left.
ENDINGS = ({"ation": 4, "ment": 5, "ion": 4, "ing": 3, "ed": 3, "er": 4, "ly": 4}, {"ate": 4, "at": 4, "e": 3})
NOT_ENDINGS = ("ply", "nner", "eed", "string", "format")


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def stems(text: str) -> list[str]:
    """The text's words in order, without grammar and numbers. A compound name gives its parts and then itself."""
    return [found for word in re.findall(r"\w+", text) for found in _stems_of(word)]


@lru_cache(maxsize=100_000)
def _stems_of(word: str) -> tuple[str, ...]:
    parts = name_parts(word[:60])
    found = [_stem(part) for part in parts if part not in GRAMMAR and not part.isdigit()]
    return (*found, "".join(parts)) if len(parts) > 1 else tuple(found)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = SYNONYMS.get(word, word)
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 3:
        word = word[:-1]
    for endings in ENDINGS:
        if word.endswith(tuple(endings)) and not word.endswith(NOT_ENDINGS):
            cuts = (word.removesuffix(ending) for ending, least in endings.items() if len(word) >= least + len(ending))
            word = next((cut for cut in cuts if cut != word), word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1] in "bdglmnprt" else word


def weight(stem: str) -> float:
    """The surprise, in nats, of meeting the word in a short text about programming. Frequency falls with rank."""
    return math.log(1 + _ranks().get(stem, RARE_RANK) / 4)


def is_common(word: str) -> bool:
    return all(_ranks().get(stem, RARE_RANK) <= COMMON_RANK for stem in stems(word))


@cache
def _ranks() -> dict[str, int]:
    return {stem: rank for rank, stem in enumerate(read_list("words").split(), start=1)}


def name_parts(name: str) -> list[str]:
    """`toBeNull` gives to, be, null."""
    if not name.islower():
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return name.replace("_", " ").lower().split()
