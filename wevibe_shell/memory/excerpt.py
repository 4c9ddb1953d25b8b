"""Cuts the error's own lines out of a tool's text, leaving source code, frames and diffs behind."""

import re
from collections.abc import Iterator

from wevibe_shell.memory.sentences import is_compiler_code
from wevibe_shell.runners.model import GROUP_PREFIX, Failure

MAX_LINE = 400
MAX_EXCERPT = 900
MAX_LINES = 10

END_OF_MESSAGE = (
    r"at .*(?:\)|:\d+)$|❯ |>? *\d+ ?\||Require stack|stack backtrace|note: run with|File \"|\S+:\d+:|"
    r"(?:code|name|stack): |[-_=⎯]{5}|During handling|The above exception|Allowed objects|[{}\[\]]$"
)
JSON_MESSAGE = r'(?m)^ *"message": "(.*)",?$'


def excerpt_of(failure: Failure) -> str:
    first = re.sub(GROUP_PREFIX, "", failure.message.strip().partition("\n")[0])[:MAX_LINE]
    lines = failure.detail.splitlines()
    is_rustc = any(line.lstrip().startswith("--> ") and ".rs:" in line for line in lines[:4])
    rest = list(_compiler_notes(lines) if is_rustc else _continuation(first, lines))
    if first.endswith(("[", "{")) and (found := re.search(JSON_MESSAGE, failure.detail)):
        first, rest = (first[:-1] + found[1].replace('\\"', '"'))[:MAX_LINE], []
    # A tool may introduce the error with a hint, as Jest does with "The error below may be caused by ...".
    if " below " in first and (errors := [line for line in rest if re.match(r"\w*Error: ", line)]):
        first, rest = errors[0][:MAX_LINE], [first, *(line for line in rest if line != errors[0])]
    if failure.code and is_compiler_code(failure.code) and failure.code not in first:
        first = f"{failure.code}: {first}"
    return "\n".join([first, *(line[:MAX_LINE] for line in dict.fromkeys(rest))][:MAX_LINES])[:MAX_EXCERPT]


def _continuation(first: str, lines: list[str]) -> Iterator[str]:
    """The lines of a message after its first. Where errors are chained, the message is that of the last."""
    start = first[:60].removesuffix("...")
    places = [number for number, line in enumerate(lines) if start and start in line]
    if not places:
        return
    marked = [number for number in places if lines[number].startswith("E ")]  # as pytest marks an error's lines
    for line in lines[(marked or places)[-1] + 1 :][: 2 * MAX_LINES]:
        if marked and not line.startswith("E "):
            return
        text = (line[1:] if marked else line).strip()
        if re.match(END_OF_MESSAGE, text):
            return
        if text:
            yield text


def _compiler_notes(lines: list[str]) -> Iterator[str]:
    """The labels under rustc's source lines, and its help and note lines."""
    for line in lines[1:]:
        found = re.match(r" *(?:\|[ |^_/+~-]*|(?:= )?(?=help: |note: ))([a-z`].*)", line)
        if found:
            yield found[1]
