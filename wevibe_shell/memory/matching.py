"""The one matcher for every source."""

import re
from collections.abc import Iterable

from wevibe_shell.memory.model import Match, Memory, Query


def rank(query: Query, candidates: Iterable[Memory]) -> list[Match]:
    """The good matches, best first."""
    matches = []
    asked = set(re.findall(r"\w+", query.text.lower()))
    for memory in candidates:
        if memory.origin.private and memory.origin.fingerprint != query.origin.fingerprint:
            continue
        stored = memory.signature
        for signature in query.signatures:
            if stored and stored.digest == signature.digest and (not signature.bare or stored.key == signature.key):
                matches.append(Match(memory, 1.0, f"Same error: {signature.summary}", signature))
                break
        if asked and not query.signatures and asked <= set(re.findall(r"\w+", memory.text.lower())):
            matches.append(Match(memory, 0.8, "Has every word"))
    return matches
