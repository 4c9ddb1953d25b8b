"""Takes credentials out of text before it is stored, logged or sent, and leaves ordinary code and errors alone.

Five passes: values from the environment, private keys, tokens known by their shape, what follows a secret name, and
the arguments of calls that sign in. Each pattern waits behind a substring test and is compiled at first use, as most
text holds no secret.
"""

import re
from collections.abc import Collection, Sequence

from wevibe_shell.redact.assignments import find_assignments
from wevibe_shell.redact.calls import CALL_HINTS, positional_secrets
from wevibe_shell.redact.environment import (
    add_secrets,
    forget_added_secrets,
    known_secrets,
    without_known_secrets,
    without_known_words,
)
from wevibe_shell.redact.names import (
    NAME_HINTS,
    is_secret_file,
    is_secret_name,
    is_secret_noun,
    may_name_secret,
    takes_secret,
)
from wevibe_shell.redact.patterns import REDACTED, blank_spans, lower_in_place, regex
from wevibe_shell.redact.private_keys import KEY_START_IN_SOURCE, without_private_keys
from wevibe_shell.redact.shapes import SHAPE_HINTS, SHAPES, shape_spans, shapes_hinted
from wevibe_shell.redact.values import looks_real
from wevibe_shell.sieve import DIGITS, Sieve

__all__ = [
    "REDACTED",
    "SHAPES",
    "add_secrets",
    "forget_added_secrets",
    "is_secret_file",
    "is_secret_name",
    "redact",
    "redact_ahead",
    "redact_argv",
    "redactions",
    "secret_kind",
]

# How pytest and others shorten a long value.
_ABBREVIATED = r"(?<![\w+/=-])([\w+/=-]{8,80}+)\.\.\.([\w+/=-]{0,80}+)"
# What the passes wait for, in lower case. Text with none of these and no known secret stays as it is.
_HINTS = frozenset(("...", "private key", *SHAPE_HINTS, *CALL_HINTS, *NAME_HINTS))
# By text: the secrets that were known, and the result.
_done_ahead: dict[str, tuple[list[str], str]] = {}


def redact(text: str) -> str:
    """The text with each secret replaced. Lines are neither added nor removed."""
    secrets, result = _done_ahead.get(text, (None, ""))
    if secrets == known_secrets():
        return result
    return without_known_words(_redact(text))


def redact_ahead(text: str) -> None:
    """Does the work now, for a later `redact` of this text."""
    _done_ahead[text] = known_secrets(), redact(text)


def redactions(texts: Collection[str]) -> dict[str, str]:
    """What `redact` makes of those texts that it changes. For many that are alike, this is much quicker."""
    sieve = Sieve(list(map(lower_in_place, texts)), ignored=DIGITS)
    hints = [hint for hint in (*_HINTS, *map(lower_in_place, known_secrets())) if sieve.holds(hint)]
    suspects = [text for text in texts if any(map(lower_in_place(text).__contains__, hints))] if hints else []
    redacted = {text: redact(text) for text in suspects}
    return {text: new for text, new in redacted.items() if new != text}


def _redact(text: str) -> str:
    text = without_known_secrets(text)
    if "..." in text:
        text = regex(_ABBREVIATED).sub(_unless_harmless, text)
    if "PRIVATE KEY" in text:
        text = without_private_keys(text)
    lowered = lower_in_place(text)
    for shape in shapes_hinted(lowered):
        if spans := list(shape_spans(shape, text, lowered)):
            text = blank_spans(text, spans)
            lowered = lower_in_place(text)
    spans = list(positional_secrets(text, lowered))
    if may_name_secret(lowered):
        spans += [found.span for found in find_assignments(text, lowered)]
    return blank_spans(text, spans)


def redact_argv(argv: Sequence[str]) -> tuple[str, ...]:
    """A command line without its secrets, including those that only the word before gives away.

    A password that is a plain word goes only where a password stands. Keys come from this line, and must not change
    with what a `.env` holds.
    """
    words = [_redact_word(word) for word in argv]
    for index in range(1, len(words)):
        option, value = argv[index - 1], argv[index]
        if option.startswith("-") and takes_secret(option) and _is_literal(value) and not value.startswith("-"):
            words[index] = REDACTED
        elif option in ("-c", "-lc", "-ec"):  # A script, in which NAME=VALUE ends at a space.
            words[index] = _redact(value)
    # Some options hold a secret for one program only, as in `curl -u` and `mysql -p`.
    line = _redact(" ".join(word if word.split() == [word] else "_" for word in words)).split(" ")
    if len(line) == len(words):
        words = [new if REDACTED in new else old for old, new in zip(words, line, strict=True)]
    return tuple(words)


def secret_kind(line: str) -> str | None:
    """The kind of literal credential in a line of source. Stricter than `redact`: placeholders do not count."""
    if "PRIVATE KEY" in line and regex(KEY_START_IN_SOURCE).search(line):
        return "private key"
    lowered = lower_in_place(line)
    for shape in shapes_hinted(lowered):
        if any(looks_real(line[start:end]) for start, end in shape_spans(shape, line, lowered)):
            return shape.name
    if may_name_secret(lowered):
        for name, (start, end) in find_assignments(line, lowered):
            if is_secret_noun(name) and looks_real(line[start:end]):
                return "password" if "pass" in name.lower() else "secret value"
    return None


def _unless_harmless(abbreviated: re.Match[str]) -> str:
    head, tail = abbreviated.groups()
    known = any(value.startswith(head) or (len(tail) >= 8 and value.endswith(tail)) for value in known_secrets())
    # Filled up again, a token has its shape back.
    whole = head + "A1" * 24
    shaped = looks_real(head) and any(
        any(shape_spans(shape, whole, whole.lower())) for shape in shapes_hinted(head.lower())
    )
    return REDACTED if known or shaped else abbreviated[0]


def _redact_word(word: str) -> str:
    """One argument. Its end is known, so the value of NAME=VALUE may hold spaces and quotes."""
    name, _, value = word.partition("=")
    if takes_secret(name) and _is_literal(value):
        return f"{name}={REDACTED}"
    return _redact(word)


def _is_literal(value: str) -> bool:
    """A line that a host reports has its variables unexpanded, and they are worth showing."""
    return bool(value) and not regex(r"\$[A-Z_][A-Z_\d]*|\$\{\w+\}").fullmatch(value)
