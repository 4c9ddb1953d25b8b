"""The lines that give pytest's output its structure."""

import re
from collections.abc import Sequence

_BANNER = re.compile(r"=+ (.+) =+$")
_HEADING = re.compile(r"(?:_+|―+) (.+) (?:_+|―+)$")
_TIME = re.compile(r" in \d+(?:\.\d+)?(?:s| seconds)(?: \([^()]{1,30}\))?$")
_TOTALS = re.compile(r"(?:no tests (?:ran|collected)|[\d/]+ (?:passed|failed|error|skipped|x|desel|(?:sub)?test|warn))")
_QUIET_PROGRESS = re.compile(r"[.FEsxXRu,y-]+ +\[ *\d+(?:%|/\d+)\]$")
_SUGAR_END = re.compile(r"Results \([\d.]+s(?: \(.*\))?\):$")
_AFTER_START = ("platform ", "collect", "created: ", "gw0 ", "rootdir: ")

# The banners, by the kind of part that they open.
PARTS = {
    "ERRORS": "failures",
    "FAILURES": "failures",
    "PASSES": "passes",
    "XFAILURES": "passes",
    "XPASSES": "passes",
    "short test summary info": "summary",
}


def banner_title(line: str) -> str | None:
    banner = _BANNER.match(line) if line.startswith("=") and line.endswith("=") else None
    return banner[1] if banner else None


def heading_title(line: str) -> str | None:
    """The title of a block about one test. pytest-sugar draws it with dashes."""
    heading = _HEADING.match(line) if line.endswith(("_", "―")) else None
    return heading[1] if heading and heading[1].strip("_ ") else None


def starts_captured(line: str) -> bool:
    return line.startswith("-") and line.endswith("-") and " Captured " in line


def totals_in(line: str) -> str | None:
    """The counts in a run's last line."""
    text = banner_title(line) or line
    time = _TIME.search(text) if len(text) < 300 and _TOTALS.match(text) else None
    return text[: time.start()] if time else None


def events_in(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The index and kind of each line that has one. Most are ruled out by their last character, with no call."""
    likely = [
        index
        for index, line in enumerate(lines)
        if line and line[-1] in "=_―-]s):" and (line[-1] != "]" or ":" not in line)
    ]
    return [(index, kind) for index in likely if (kind := kind_of(lines, index))]


def kind_of(lines: Sequence[str], index: int) -> str | None:
    """start, progress, heading, captured, end, a kind of part, or None for any other line."""
    line = lines[index]
    last = line[-1]
    if last == "=":
        if " test session starts =" in line:  # with -s, a nested run starts in the middle of a line
            return "start" if any(one.startswith(_AFTER_START) for one in lines[index + 1 : index + 6]) else None
        return PARTS.get(banner_title(line) or "") or ("end" if totals_in(line) else None)
    if last in "_―":
        return "heading" if heading_title(line) else None
    if last == "-":
        return "captured" if starts_captured(line) else None
    if last == "]":
        return "progress" if _QUIET_PROGRESS.match(line) else None
    if last in "s)" and line[0] in "123456789nT":
        return "start" if line.startswith("Test session starts (platform") else "end" if totals_in(line) else None
    return "end" if last == ":" and _SUGAR_END.match(line) else None
