"""The parts of an error message: its class, its first sentence, its advice and its other notes."""

import re
from typing import NamedTuple

LABEL = (
    r"(?:Uncaught |Exception during run: |Caused by: |thrown: |npm (?:error|ERR!) |\S+:\d+(?::\d+)?:? (?:- )?)*"
    r"(?:(?:fatal )?error(?::|(?=\[| TS)) ?)?"
    r"(?:\[?(?P<code>(?:TS|E)\d{4,5})\]?: ?(?:error: )?"
    r"|\(?(?:\w+\.)*(?P<class>(?:[A-Z]\w*)?(?:Error|Exception|Warning)|(?<=\.)[A-Z]\w+|Failed)"
    r"(?: \[\w+\])?(?::|\)|$) ?)?"
)
ADVICE = (
    r"(?:[Uu]se|[Tt]ry|[Cc]onsider|[Pp]lease|[Mm]ake sure|Add|Install|Remove|Did you forget|Do you need|[Pp]erhaps"
    r"|[Yy]ou (?:can|could|should|need|must|may|might)|If (?:it|you)) "
)
TALLY = r"\d+ (?:\w+ )?errors?\b"
NOISE = r"Did you mean|See |For (?:further|more) information|\(Background on|\[(?:SQL|parameters):|Read more"


class Sentences(NamedTuple):
    kind: str  # the error's class or code, or "" if it says nothing
    line: str  # the first line, without the kind
    head: str  # its first sentence
    advice: list[str]
    notes: list[str]


def split_message(text: str, language: str) -> Sentences:
    first, *rest = text.replace("‘", "'").replace("’", "'").split("\n")
    kind, line = split_label(first)
    if not kind and re.fullmatch(r'"[^"]* [^"]*"', line):  # a string that was thrown
        line = line[1:-1]
    elif "Assertion" not in kind:
        line = _unwrapped(line)
    if kind and re.match(TALLY, line):  # the errors follow, each perhaps under the name of its field
        line, *rest = [re.sub(r" \[\w+=.*", "", other) for other in rest if " " in other][:1] or [""]
    elif rest and (not line or re.fullmatch(r"\W*(?:\w+ ?){1,2}:", line)):  # no more than a heading
        line, *rest = rest
    if language == "rust" and (value := _error_value(line)):
        kind, line = "Err", value
    ends = r"(?<=[\w'\"`)\]][.?!]) +(?=[A-Z`(])|[:;,] (?=" + ADVICE + ")"
    is_rustc = language == "rust" and is_compiler_code(kind)
    if is_rustc:  # its short format has the labels on the first line
        ends = r"(?<!help)(?<!note): (?=[a-z]|`[^`]*` [a-z])|, (?=help: |move occurs)"
    head, *others = (part.strip() for sentence in [line, *rest] for part in re.split(ends, sentence))
    others = [other for other in others if other and not re.match(NOISE, other)]
    mismatch = next((other for other in others if re.match(r"expected .*, found ", other)), "")
    advice = [other.removeprefix("help: ") for other in others if re.match("help: " if is_rustc else ADVICE, other)]
    notes = [other for other in others if other.removeprefix("help: ") not in advice]
    return Sentences(kind, line, f"{head} {mismatch}".strip(), advice, notes)


def split_label(line: str) -> tuple[str, str]:
    """The innermost error class or code that begins the line, and the rest of the line."""
    kind = ""
    line = line.strip()
    while (found := re.match(LABEL, line)) and found[0]:
        kind = found["code"] or found["class"] or kind
        line = line[found.end() :]
    return "" if kind in ("Error", "Exception") else kind, re.sub(r"^(?:\[Errno -?\d+\]|/\S+:) ", "", line)


def is_compiler_code(kind: str) -> bool:
    return kind.startswith(("E", "TS")) and kind[-4:].isdigit()


def _unwrapped(line: str) -> str:
    """A message may be shown as a value: a KeyError's argument, or the first of a list or map of errors."""
    is_value = re.fullmatch(r"""[\[{]+["'].*[\]}]|"[^"]*"|'[^']*'""", line)
    strings = (found[2] for found in re.finditer(r"""(["'])(.*?)\1""", line)) if is_value else ()
    return next((string for string in strings if re.search(r"\w .* |\w .*\.$", string)), line)


def _error_value(line: str) -> str:
    """Rust's unwrap and expect print a caller's words and then the error value, all of whose names are fixed."""
    found = re.search(r"(?:`Err` value: |: (?=[A-Z]\w+ \{ |[A-Z][a-z]+[A-Z]\w+(?:$|\()))([A-Z].*)", line)
    if not found or line.startswith("assertion"):
        return ""
    return " ".join(re.findall(r"\b[A-Za-z]\w+", re.sub(r'"[^"]*"', "", found[1]))).lower()
