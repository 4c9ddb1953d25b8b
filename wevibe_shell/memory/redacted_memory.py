"""Redacts memories by today's rules, which may know more secrets than those that they were stored under."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from wevibe_shell.memory.model import Memory
from wevibe_shell.memory.redacted_fix import redacted_fix
from wevibe_shell.redact import redact, redactions

BATCH = 50


def redacted_memory(memory: Memory, clean: Callable[[str], str] = redact) -> Memory:
    memory = _with_redacted_fix(memory)
    if any(clean(text) != text for text in _texts_in(memory)):
        memory = _redacted(memory)._replace(id=memory.id)
    return memory


def redacted_memories(memories: Iterable[Memory]) -> Iterator[tuple[Memory, Memory]]:
    """Each as it is stored and as `redacted_memory` gives it. For many, this is much quicker."""
    remaining = iter(memories)
    while stored := list(islice(remaining, BATCH)):
        batch = list(map(_with_redacted_fix, stored))
        texts = [set(_texts_in(memory)) for memory in batch]
        with_secrets = redactions(set().union(*texts)).keys()
        for before, memory, own_texts in zip(stored, batch, texts, strict=True):
            yield before, memory if with_secrets.isdisjoint(own_texts) else redacted_memory(before)


def _with_redacted_fix(memory: Memory) -> Memory:
    return memory._replace(details=redacted_fix(memory.details)) if memory.details else memory


def _texts_in(fields: tuple[Any, ...]) -> Iterator[str]:
    for value in fields:
        if isinstance(value, tuple):
            yield from _texts_in(value)
        elif value and isinstance(value, str):
            yield value


def _redacted(value: Any) -> Any:
    if hasattr(value, "_make"):  # a NamedTuple
        return value._make(map(_redacted, value))
    if isinstance(value, tuple):
        return tuple(map(_redacted, value))
    return redact(value) if isinstance(value, str) else value
