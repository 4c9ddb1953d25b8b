"""A memory's error and fix in one line each, for a person."""

import re
from typing import NamedTuple

from wevibe_shell.memory.markdown import split_section
from wevibe_shell.memory.model import Memory

# How a captured memory's text begins. A person who has just seen the error wants what follows.
LABELS = ("Error:", "In:", "Fix:", "--- ", "@@", "```")
FENCES = ("```", "~~~")
ERROR_START = r"(?:E +)?(?:Traceback\b|[\w.]*(?:Error|Exception)\b[^:\s]*:|(?i:error|fatal|panic)\b[^:]{0,12}:)"
QUOTED_NAME = r"""['"`](\w+)['"`]"""
# A bullet, a number, a quote's mark or a prompt.
LINE_MARK = r"^(?:[-*+>$]|\d+[.)]) +"


class Gist(NamedTuple):
    error: str  # A lesson that somebody wrote may name none.
    fix: str
    replaced: str = ""  # the lines that a fix removed


def gist_of(memory: Memory) -> Gist:
    error = memory.signature.summary if memory.signature else ""
    reads_as_captured = memory.text.startswith("Error: ") and "\nFix:\n" in memory.text
    if reads_as_captured and not error:
        error = memory.text.partition("\n")[0].removeprefix("Error: ")
    if memory.fix or memory.details or reads_as_captured:
        return gist_of_diff(error, memory.text)
    headings, body = split_section(memory.text)
    title = ": ".join(heading.strip("# ") for heading in headings)
    return Gist(error or title, _advice(body) or title)


def gist_of_diff(error: str, text: str) -> Gist:
    """A sentence if it has one, or else the last line that it adds, of those about the error if any are."""
    lines = [line for line in text.split("\n") if line.strip()]
    telling = [line for line in lines if not line.startswith(LABELS)] or lines or [""]
    if not telling[0].startswith(("+", "-", " ")):
        return Gist(error, telling[0].strip())
    added = [line for line in telling if line.startswith("+")]
    removed = [line for line in telling if line.startswith("-")]
    likeliest_last = added + _added_for(error, lines)
    line = max(likeliest_last[::-1] or telling, key=_says_something)
    return Gist(error, f"{line[0]} {line[1:].strip()}", "\n".join(removed) if added else "")


def _says_something(line: str) -> bool:
    return "import" not in line and re.search(r"\w", line) is not None


def _added_for(error: str, lines: list[str]) -> list[str]:
    """The added lines that hold a name which the error quotes, or directly follow removed lines that did."""
    quoted = set(re.findall(QUOTED_NAME, error))
    found = []
    replaced: list[str] = []
    for line in lines:
        if line.startswith("-") and not line.startswith(LABELS):
            replaced.append(line)
            continue
        if line.startswith("+") and quoted.intersection(re.findall(r"\w+", " ".join([*replaced, line]))):
            found.append(line)
        replaced = []
    return found


def _advice(body: str) -> str:
    """The first line that does more than quote the error. One that ends in a colon brings the next."""
    lines = _lines_of_advice(body)
    if not lines:
        return body.strip().partition("\n")[0]
    return " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]


def _lines_of_advice(body: str) -> list[str]:
    lines: list[str] = []
    in_fence = in_log = False
    for line in re.sub(r"(?s)<!--.*?-->", "", body).split("\n"):
        line = re.sub(LINE_MARK, "", line.strip())
        if line.startswith(FENCES):
            in_fence, in_log = not in_fence, False
        elif in_log or _is_only_an_error(line):
            in_log = in_fence
            if lines and lines[-1].endswith(":"):  # It only led up to the error.
                lines.pop()
        elif line:
            lines.append(line.removeprefix("Fix: "))
    return lines


def _is_only_an_error(line: str) -> bool:
    return bool(re.match(ERROR_START, line) or re.fullmatch(f"`{ERROR_START}[^`]*`", line))
