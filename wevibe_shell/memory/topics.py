"""Matches a few words, or a task of several paragraphs, to a memory."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.memory.model import Memory
from wevibe_shell.memory.pasted import ERROR_LINE, MAX_QUERY
from wevibe_shell.memory.words import stems, weight

KEYWORDS = 3  # a query of this many words or fewer asks for all of them
SHORT_TEXT = 25  # words; a longer text holds a given word by chance that much more often
MIN_SHARE = 0.35  # of a sentence's weight that the memory must hold
MIN_SHARE_OF_TWO = 0.6  # if it holds no more than two of the words
MIN_EVIDENCE = 8.5  # nats
# How people say that something is wrong, or ask for work. It tells nothing about what.
COMPLAINTS = frozenset(
    stems(
        """actually blow break broke broken bug choke claim clearly complain correctly crash die error explode fail
        failure fall fine fix get go goes got happen help investigate issue keep let look make need odd please problem
        properly really refuse right said say seem soon start stop strange suddenly thing throw trouble try want weird
        went work wrong"""
    )
)


class Topic(NamedTuple):
    sentences: tuple[dict[str, float], ...]  # the weight of each stem
    spellings: dict[str, str]  # a word of the query for each stem
    is_keywords: bool


@lru_cache(maxsize=8)
def topic_of(text: str) -> Topic:
    text = text[:MAX_QUERY]
    words = re.findall(r"\w+", text)
    spellings = {stem: word for word in reversed(words) for stem in stems(word)}
    # An error shares nearly every word with its look-alikes. Alone it asks for all of them; in a task it is left out.
    prose = re.sub(ERROR_LINE, "", text)
    if len(re.findall(r"\w+", prose)) <= KEYWORDS:
        return Topic(({stem: weight(stem) for stem in spellings},), spellings, is_keywords=True)
    parts = re.split(r"(?<=[.?!])\s+|\n\s*(?:\n|[-*] )", prose)
    sentences = ({stem: weight(stem) for stem in stems(part) if stem not in COMPLAINTS} for part in parts)
    return Topic(tuple(filter(None, sentences)), spellings, is_keywords=False)


def memory_stems(memory: Memory) -> set[str]:
    error = f"{memory.signature.summary} {memory.signature.language}" if memory.signature else ""
    return set(stems(f"{memory.text} {error}"))


def on_topic(topic: Topic, memory: Memory) -> tuple[float, list[str]] | None:
    """A score, and the query's words that the memory has, weightiest first."""
    held = memory_stems(memory)
    scores = (_score(topic, sentence, held) for sentence in topic.sentences)
    score, shared = max(scores, default=(0.0, []))
    return (score, list(dict.fromkeys(topic.spellings[stem] for stem in shared))) if score else None


def _score(topic: Topic, sentence: dict[str, float], held: set[str]) -> tuple[float, list[str]]:
    shared = sorted((stem for stem in sentence if stem in held), key=lambda stem: -sentence[stem])
    if not shared:
        return 0.0, []
    chance = math.log(max(1, len(held) / SHORT_TEXT))
    share = sum(sentence[stem] for stem in shared) / sum(sentence.values())
    evidence = sum(max(0, sentence[stem] - chance) for stem in shared)
    if topic.is_keywords:
        is_match = len(shared) == len(sentence)
    else:
        # Each further sentence is another chance of a coincidence.
        floor = MIN_EVIDENCE + 2 * math.log(len(topic.sentences))
        count = len({topic.spellings[stem] for stem in shared})
        is_match = count > 1 and evidence >= floor and share >= (MIN_SHARE if count > 2 else MIN_SHARE_OF_TWO)
    return (round(0.5 * share + 0.4 * evidence / (evidence + MIN_EVIDENCE), 2) if is_match else 0.0), shared
