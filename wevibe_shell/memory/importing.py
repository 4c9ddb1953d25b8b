"""Memories from JSON Lines and from Markdown pages: checked, redacted, and the same every time."""

import hashlib
import json
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from wevibe_shell.errors import WvError
from wevibe_shell.memory.markdown import sections
from wevibe_shell.memory.model import MAX_TEXT, Memory, Origin
from wevibe_shell.memory.records import from_record, to_record
from wevibe_shell.memory.redacted_memory import redacted_memory
from wevibe_shell.memory.signature import Signature, signature_of
from wevibe_shell.redact import redact
from wevibe_shell.runners.model import Invocation

MAX_LINE = 2_000_000  # characters; a line may carry a whole log


def read_jsonl(lines: Iterable[str], origin: Origin) -> Iterator[Memory]:
    """One memory a line. `origin` is given to those that state none. Raises WvError naming the wrong line."""
    clean = lru_cache(maxsize=10_000)(redact)  # most fields repeat from line to line
    for number, line in enumerate(lines, start=1):
        line = line.removeprefix("\ufeff")
        if len(line) <= MAX_LINE and not line.strip():
            continue
        try:
            yield _memory(_parse(line), origin, clean)
        except WvError as error:
            raise WvError(f"line {number}: {error}") from None


def read_markdown(text: str, origin: Origin) -> Iterator[Memory]:
    """One memory for each section that has a body."""
    for line, section in sections(text):
        if len(section) > MAX_TEXT:
            raise WvError(
                f"line {line}: this section has {len(section):,} characters and a memory holds {MAX_TEXT:,}:"
                " shorten it, or divide it with headings"
            )
        try:
            yield _memory({"text": section}, origin, redact)
        except WvError as error:
            raise WvError(f"line {line}: {error}") from None


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise WvError(f"longer than {MAX_LINE:,} characters: keep only the part of the output that shows the failure")
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise WvError(f"not JSON ({error.msg}, column {error.colno}): write one object a line") from None
    except (RecursionError, ValueError):
        raise WvError("nested too deeply, or holds a huge number: write one plain object a line") from None
    if not isinstance(record, dict):
        raise WvError('not an object: write {"text": "..."}')
    return record


def _memory(record: dict[str, Any], origin: Origin, clean: Callable[[str], str]) -> Memory:
    given_id = record.get("id")
    memory = from_record({**record, "id": "new" if given_id is None else given_id})
    if record.get("origin") is None:
        memory = memory._replace(origin=origin)
    if record.get("failure") is not None:
        memory = memory._replace(signature=_signature(record["failure"]))
    if clean(memory.id) != memory.id:
        raise WvError('"id" looks like a secret: give another, or none')
    redacted = redacted_memory(memory, clean)
    if redacted != memory:  # It may have grown past a limit.
        memory = from_record(to_record(redacted))
    return memory._replace(id=_derived_id(memory)) if given_id is None else memory


def _derived_id(memory: Memory) -> str:
    owner = memory.origin.fingerprint if memory.origin.private else ""
    content = [memory.text, memory.signature.summary if memory.signature else "", owner]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def _signature(failure: Any) -> Signature | None:
    """That of the first failure in the output that names a cause."""
    from wevibe_shell.runners.reading import read_output  # Late, as few records hold a log.

    if not isinstance(failure, dict) or not isinstance(failure.get("output"), str):
        raise WvError('"failure" must be an object with the text "output", and may have "command" and "exit_code"')
    exit_code = failure.get("exit_code")
    if exit_code is not None and type(exit_code) is not int:
        raise WvError('"exit_code" must be a whole number')
    invocation = Invocation(_argv(failure.get("command") or []), exit_code, root="")
    first = None
    for found in read_output(failure["output"].encode(errors="replace"), invocation).failures:
        signature = signature_of(found._replace(message=redact(found.message), detail=redact(found.detail)), key="")
        if not signature.generic:
            return signature
        first = first or signature
    return first


def _argv(command: Any) -> tuple[str, ...]:
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        return tuple(command)
    if not isinstance(command, str):
        raise WvError('"command" must be text or a list of words')
    try:
        return tuple(shlex.split(command))
    except ValueError:
        raise WvError('"command" has an unclosed quote: write it as a shell would take it') from None
