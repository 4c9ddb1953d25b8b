"""The one matcher for every source."""

from collections.abc import Iterable

from wevibe_shell.matching.pasted import signatures_in
from wevibe_shell.matching.quotes import quotes
from wevibe_shell.matching.score import Score, score
from wevibe_shell.matching.terms import have_common_term
from wevibe_shell.matching.topics import on_topic, topic_of
from wevibe_shell.matching.word_search import word_scores
from wevibe_shell.memory.model import Match, Memory, Origin, Query
from wevibe_shell.memory.signature import Signature

QUOTED = Score(0.7, "Quotes this error")
MAX_REASON_WORDS = 6


def rank(query: Query, candidates: Iterable[Memory], among: int = 0) -> list[Match]:
    """The good matches, best first.

    `among` is roughly how many memories the candidates were drawn from. It only raises the floor of a search by words.
    """
    by_id = {memory.id: memory for memory in candidates}
    visible = [it for it in by_id.values() if not it.origin.private or query.origin.is_same_project(it.origin)]
    if query.signatures:
        found = [_by_failure(query.signatures, memory, query) for memory in visible]
    else:
        found = _by_text(query, visible, among)
    matches = [match._replace(affinity=_affinity(query.origin, match.memory.origin)) for match in found if match]
    matches.sort(key=lambda match: (match.score, match.affinity, match.memory.seen, match.memory.date), reverse=True)
    return matches


def closeness(match: Match) -> int:
    """Orders scores that are as good as equal: the fix for the very same error, or class, is the easiest to copy."""
    asked, stored = match.signature, match.memory.signature
    if not (asked and stored):
        return 0
    return 2 * (asked.parsed.kind == stored.parsed.kind) + (asked.digest == stored.digest)


def _by_failure(signatures: tuple[Signature, ...], memory: Memory, query: Query) -> Match | None:
    best = None
    for asked in signatures:
        if not memory.signature:
            found = QUOTED if not asked.generic and quotes(memory.text, asked) else None
        else:
            found = score(query, asked, memory) if have_common_term(asked, memory.signature) else None
        if found and (best is None or found.value > best.score):
            best = Match(memory, found.value, f"{found.reason}: {asked.summary}", asked)
    return best


def _by_text(query: Query, memories: list[Memory], among: int) -> list[Match | None]:
    pasted = signatures_in(query.text)
    # Words that were typed may equal a stored error, but only with an error's class can a lesson be quoting them.
    quotable = tuple(signature for signature in pasted if signature.parsed.kind)
    topic = topic_of(query.text)
    ranked = word_scores(topic, memories) if query.generous else {}
    matches: list[Match | None] = []
    for memory in memories:
        by_error = _by_failure(pasted if memory.signature else quotable, memory, query)
        by_words = ranked.get(memory.id) if query.generous else on_topic(topic, memory, among)
        if by_error:
            matches.append(by_error._replace(signature=None))
        elif by_words:
            value, words = by_words
            matches.append(Match(memory, value, f"Has the words: {', '.join(words[:MAX_REASON_WORDS])}"))
    return matches


def _affinity(one: Origin, other: Origin) -> float:
    ours, theirs = set(one.dependencies), set(other.dependencies)
    shared = len(ours & theirs) / max(1, len(ours | theirs))
    same_language = bool(one.language) and one.language == other.language
    return round(0.5 * one.is_same_project(other) + 0.3 * same_language + 0.2 * shared, 2)
