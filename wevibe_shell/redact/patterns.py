"""What the passes share: lazy patterns, and the look of a real credential."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

REDACTED = "[REDACTED]"
regex = cache(re.compile)
# What stands in for a secret: a variable, a template's field, a mask, or the name of a variable.
PLACEHOLDER = r"\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|#?\{|%[s(]|%\w+%$|<.*>$|\[REDACTED|[*.x…]+$|[A-Z]+(?:_[A-Z]+)+$"


def lower_in_place(text: str) -> str:
    """Lower case with every offset kept, which `lower` alone does not promise."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()


def hinted_matches(pattern: re.Pattern[str], hints: Sequence[str], text: str, lowered: str) -> Iterator[re.Match[str]]:
    """The matches in those lines that hold a hint."""
    lines = set()
    for hint in hints:
        end = 0
        while (found := lowered.find(hint, end)) >= 0:
            end = lowered.find("\n", found) + 1 or len(text)
            lines.add((lowered.rfind("\n", 0, found) + 1, end))
    for start, end in sorted(lines):
        yield from pattern.finditer(text, start, end)


def blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return REDACTED.join([*kept, text[position:]])


def looks_generated(value: str) -> bool:
    """Whether a value has the letters and digits of a credential, which words and most identifiers lack."""
    if len(value) < 6 or " " in value:
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return len(value) >= 16 and value.isalpha() and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.7


def looks_real(value: str) -> bool:
    invented = r"(?i)example|sample|dummy|fake|changeme|placeholder|your|xxxx|0000|(?<!k_)test|passw|secret(?!-KEY|_)"
    return len(value) >= 8 and looks_generated(value) and not regex(invented).search(value)
