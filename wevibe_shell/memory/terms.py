"""Index terms, with which any inverted index finds a bounded number of candidates for `rank`."""

import re

from wevibe_shell.memory.model import Memory, Query

VERSION = 0  # an index built with other terms must be rebuilt
PER_PROBE = 20


def memory_terms(memory: Memory) -> list[str]:
    words = re.findall(r"[a-z0-9]+", memory.text.lower())
    return sorted({*words, *([memory.signature.digest] if memory.signature else [])})


def probes(query: Query) -> list[tuple[str, ...]]:
    """For each probe, an index gives the newest PER_PROBE memories that have all of its terms."""
    if query.signatures:
        return [(signature.digest,) for signature in query.signatures]
    words = tuple(re.findall(r"[a-z0-9]+", query.text.lower()))
    return [words] if words else []
