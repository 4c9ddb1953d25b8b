"""Line prefixes that CI systems and task runners add, and the interleaved streams that they tell apart."""

import re
from typing import NamedTuple

SAMPLE = 20_000  # characters from each end of the log that decide whether it has prefixes

_START = r"(?:[^\r]{1,300}\r)??(?:\r|\x1b\[\d?[KG])*"  # a prefix may overwrite a progress line
# Every line meets these, and `(?:x|)` is quicker than `(?:x)?`.
_TIME = r"(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} \d\d |)\d\d:\d\d:\d\d(?:\.\d+|)(?:Z|[+-]\d\d:?\d\d|)"
_GITLAB = r" \d\d[OE](?:\+|(?= |$))"  # the stream, which follows the time
# GitHub Actions (also as `gh run view --log` prints it), GitLab, Jenkins, `ts` and `docker build`.
_JOB_AND_STEP = r"(?:[^\t\n]{1,200}+\t[^\t\n]{1,200}+\t)?"
_STAMP = rf"\ufeff?+(?:{_TIME}(?:{_GITLAB} ?|\]?+(?: |$))|(?:\[{_TIME}\]?+|#\d+ \d+\.\d+)(?: |$))(?:##\[\w+\]|)"
_PNPM_PIPED = r"(?ms)\A(?!.*└─ ).*^\S+ [\w:-]+\$ "  # at a terminal it draws boxes instead


class Style(NamedTuple):
    """One way to label lines. The pattern's groups `package` and `folder` say whose line it is."""

    hint: str  # the style is not tried without this text
    pattern: str
    proof: str | None = None  # shows that the style is in use; without it, most lines must have the prefix
    needs_proof: bool = False  # ordinary lines look like this prefix


STYLES = (
    Style(
        " |", r"(?P<label>[A-Za-z][\w.-]{0,80}) +\|(?: \d{4}-[\d-]{5}T[\d:.]{8,20}Z)?", r"(?m)^Attaching to \w"
    ),  # docker compose
    Style(":", r"(?P<label>(?P<package>[@\w/][\w./-]{0,80}):[A-Za-z][\w:-]{0,60}):", r": cache (?:miss|hit|bypass)"),
    Style("$ ", r"(?P<label>(?P<folder>[\w.@/-]{1,200}) [\w:-]{1,60})(?::|(?=\$ ))", _PNPM_PIPED, True),
    Style("]:", r"\[(?P<label>(?P<package>[@\w][\w./-]{0,80}))\]:"),  # yarn workspaces foreach
    Style("] ", r"\[(?P<label>(?!gw\d|[A-Z]+\])[\w:-]{1,40}) {0,40}\]"),  # concurrently, npm-run-all
)


class Stream(NamedTuple):
    text: str
    package: str | None = None
    folder: str | None = None


def split_streams(text: str) -> list[Stream]:
    """The text without its prefixes: first the lines that have none, then one stream a label."""
    text = _without_stamps(text)
    # A container or a task may itself run several packages.
    return [
        Stream(inner.text, inner.package or (None if inner.folder else outer.package), inner.folder or outer.folder)
        for outer in _split_once(text)
        for inner in (_split_once(outer.text) if outer.text is not text else [outer])
    ]


def _without_stamps(text: str) -> str:
    stamp = _JOB_AND_STEP + _STAMP if "\t" in text else _STAMP
    if not _on_most_lines(stamp, _sample(text)):
        return text
    # A pattern that starts with a newline is found much sooner than one that starts with ^.
    return re.sub(f"\n{stamp}", "\n", f"\n{text}", flags=re.MULTILINE | re.ASCII)[1:]


def _split_once(text: str) -> list[Stream]:
    sample = _sample(text)
    for style in STYLES:
        if style.hint not in sample:
            continue
        pattern = rf"^{_START}{style.pattern}(?: |\r?$|(?=\$ ))"
        proven = style.proof is not None and re.search(style.proof, sample) is not None
        if proven or (not style.needs_proof and _on_most_lines(pattern, sample)):
            return _by_label(text, re.compile(pattern))
    return [Stream(text)]


def _sample(text: str) -> str:
    return text if len(text) <= 2 * SAMPLE else text[:SAMPLE] + text[-SAMPLE:]


def _on_most_lines(pattern: str, sample: str) -> bool:
    lines = [line for line in sample.split("\n") if line]
    match = re.compile(pattern).match
    return 2 * sum(1 for line in lines if match(line)) > len(lines)


def _by_label(text: str, prefix: re.Pattern[str]) -> list[Stream]:
    unlabelled: list[str] = []
    labelled: dict[str, tuple[re.Match[str], list[str]]] = {}
    for line in text.split("\n"):
        if match := prefix.match(line):
            # turbo labels the line again after each carriage return
            rest = line[match.end() :].replace(f"\r{match['label']}: ", "\r")
            labelled.setdefault(match["label"], (match, []))[1].append(rest)
        else:
            unlabelled.append(line)
    streams = [Stream("\n".join(unlabelled))]
    for match, lines in labelled.values():
        owner = match.groupdict()
        streams.append(Stream("\n".join(lines), owner.get("package"), owner.get("folder")))
    return streams
