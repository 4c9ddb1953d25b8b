"""Comments and attributes that tell a checker to look away, and which of them a change added."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.silencing.languages import language_name, language_of
from wevibe_shell.silencing.languages.source import Source
from wevibe_shell.silencing.model import DIRECTIVE, FileChange, Suppression

# What a directive covers. ONWARD is its line if it follows code, and else the rest of the file.
LINE, NEXT_LINE, ONWARD, ITEM, FILE = "line", "next line", "onward", "item", "file"
RULES = r"(?P<rules>[\w@/.-]*\w(?: *, *[\w@/.-]*\w)*)"
CODES = r"(?P<rules>[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*)"
# The name, tool and reach of each, and its pattern from the start of a comment. The first that matches counts.
IN_COMMENTS = (
    ("noqa", "ruff", FILE, rf"(?:ruff|flake8): *noqa\b(?:: *{CODES})?"),
    ("noqa", "ruff", LINE, rf"(?i:noqa)\b(?:: *{CODES})?"),
    ("type: ignore", "mypy", ONWARD, rf"type: *ignore\b(?:\[{RULES})?"),
    ("mypy: ignore-errors", "mypy", FILE, r"mypy: *(?:ignore-errors|allow-|no-)"),
    ("mypy: disable-error-code", "mypy", FILE, rf"mypy: *disable-error-code *= *\"?{RULES}"),
    ("pyright: ignore", "pyright", LINE, rf"(?:pyright|ty|pyrefly): *ignore\b(?:\[{RULES})?"),
    ("pyright: off", "pyright", FILE, r"pyright: *(?P<rules>report\w+) *= *(?:false|none)"),
    ("pylint: disable-next", "pylint", NEXT_LINE, rf"pylint: *disable-next *= *{RULES}"),
    ("pylint: disable", "pylint", ONWARD, rf"pylint: *(?:disable *= *{RULES}|skip-file)"),
    ("nosec", "bandit", LINE, rf"nosec\b(?::? *{CODES})?"),
    ("pragma: no cover", "coverage", LINE, r"pragma: *no (?:cover|branch)\b"),
    ("@ts-ignore", "tsc", NEXT_LINE, r"@ts-ignore\b"),
    ("@ts-expect-error", "tsc", NEXT_LINE, r"@ts-expect-error\b"),
    ("@ts-nocheck", "tsc", FILE, r"@ts-nocheck\b"),
    ("eslint-disable-next-line", "eslint", NEXT_LINE, rf"(?:es|ox)lint-disable-next-line\b(?: +(?!--){RULES})?"),
    ("eslint-disable-line", "eslint", LINE, rf"(?:es|ox)lint-disable-line\b(?: +(?!--){RULES})?"),
    ("eslint-disable", "eslint", ONWARD, rf"(?:es|ox)lint-disable\b(?: +(?!--){RULES})?"),
    ("eslint: off", "eslint", FILE, r"eslint +\"?(?P<rules>[\w@/-]+)\"?: *[\"']?(?:off|0)\b"),
    ("biome-ignore-all", "biome", FILE, rf"biome-ignore-(?:all|start) +{RULES}"),
    ("biome-ignore", "biome", NEXT_LINE, rf"biome-ignore +{RULES}"),
    ("deno-lint-ignore", "deno", NEXT_LINE, rf"deno-lint-ignore\b(?: +{RULES})?"),
    ("coverage ignore", "coverage", NEXT_LINE, r"(?:istanbul|c8|v8) ignore (?!stop|end)"),
    ("nolint", "golangci", ITEM, rf"nolint\b(?::{RULES})?"),
    ("lint:ignore", "staticcheck", NEXT_LINE, rf"lint:ignore +{RULES}"),
    ("NOLINTNEXTLINE", "clang-tidy", NEXT_LINE, rf"NOLINTNEXTLINE\b(?:\({RULES})?"),
    ("NOLINT", "clang-tidy", ONWARD, rf"NOLINT(?:BEGIN)?\b(?:\({RULES})?"),
    ("rubocop:disable", "rubocop", ONWARD, rf"rubocop: *(?:disable|todo) +{RULES}"),
    ("@phpstan-ignore", "phpstan", ITEM, r"@phpstan-ignore|@psalm-suppress|phpcs:(?:ignore|disable)"),
)
IN_CODE = (
    ("#![allow]", "rustc", FILE, r"#!\[(?:cfg_attr\([^\]]*?)?(?:allow|expect)\((?P<rules>[\w:,\s]+)"),
    ("#[allow]", "rustc", ITEM, r"#\[(?:cfg_attr\([^\]]*?)?(?:allow|expect)\((?P<rules>[\w:,\s]+)"),
    ("@SuppressWarnings", "javac", ITEM, r"@Suppress(?:Warnings)?\("),
    ("#pragma ignored", "gcc", ONWARD, r"#pragma +(?:(?:GCC|clang) diagnostic ignored|warning[ (]+disable)"),
    ("filterwarnings", "warnings", ONWARD, r"\b(?:filterwarnings|simplefilter)\(\s*[\"']ignore"),
    ("retries", "retries", ONWARD, r"\bmark\.flaky\b|@flaky\b|\b(?:jest\.retryTimes|this\.retries)\( *[1-9]"),
)
# A file without one of these is not read at all.
HINTS = (
    *("noqa", "NOQA", "ignore", "mypy:", "pyright:", "disable", "skip-file", "nosec", "pragma", "@ts-", "eslint"),
    *("nolint", "NOLINT", "rubocop:", "uppress", "allow(", "[expect(", "flaky", "retryTimes", "retries("),
)
COMMENT_OPENING = r"^/[/*]+\s*|(?<!\S)#+ *|(?<=\s)// *"
MODULE_ROOTS = ("lib.rs", "main.rs", "mod.rs")


class Directive(NamedTuple):
    name: str
    tool: str
    rules: tuple[str, ...]
    line: int
    lines: range | None  # those that it covers; None for the file
    subject: str  # the first of them

    @property
    def identity(self) -> tuple[object, ...]:
        return self.tool, self.rules, self.subject


def new_directives(changes: list[FileChange]) -> list[Suppression]:
    """One that moved with its code, within a file or between files, is not new."""
    sides = []
    departed: Counter[tuple[object, ...]] = Counter()
    for change in changes:
        if not language_name(change.path) or _hinted_lines(change.before) == _hinted_lines(change.after):
            continue
        old, new = _directives(change.path, change.before), _directives(change.path, change.after)
        if old and Counter(it.identity for it in new) - Counter(it.identity for it in old):
            old, new = _without_those_in_place(change, old, new)
        removed = _without(old, Counter(it.identity for it in new))
        added = _without(new, Counter(it.identity for it in old))
        departed.update(it.identity for it in removed)
        sides.append((change, removed, added))
    found: list[Suppression] = []
    for change, removed, added in sides:
        added = _without(added, departed)
        if added:
            found += _suppressions(change, removed, added)
    return found


def _hinted_lines(text: str) -> list[str]:
    """Each line that may hold a directive, with the one below it. Far cheaper than reading the file."""
    found = []
    for hint in HINTS:
        if hint in text:
            found += re.findall(rf"(?m)^(?=(.*{re.escape(hint)}.*\s*.*))", text)
    return found


def _without_those_in_place(
    change: FileChange, old: list[Directive], new: list[Directive]
) -> tuple[list[Directive], list[Directive]]:
    """Equal lines are common, so only their places tell which of them is the new one."""
    origins = _origins(change)
    old_left, new_left = list(old), []
    for directive in new:
        came_from = origins[directive.lines[0]] if directive.lines else range(0)
        there = [it for it in old_left if it.lines and it.lines[0] in came_from]
        same = [it for it in there if it.identity == directive.identity]
        if not same and len(came_from) == 1:
            same = [it for it in there if (it.tool, it.rules) == (directive.tool, directive.rules)]
        if same:
            old_left.remove(same[0])
        else:
            new_left.append(directive)
    return old_left, new_left


def _without(directives: list[Directive], spare: Counter[tuple[object, ...]]) -> list[Directive]:
    """Uses up `spare`."""
    left = []
    for directive in directives:
        if spare[directive.identity] > 0:
            spare[directive.identity] -= 1
        else:
            left.append(directive)
    return left


def _suppressions(change: FileChange, removed: list[Directive], added: list[Directive]) -> Iterator[Suppression]:
    origins = _origins(change)
    for new in added:
        old_lines = None
        if new.lines is not None:
            old_lines = frozenset(line for span in {origins[at] for at in new.lines} for line in span)
        old = _predecessor(new, removed, old_lines)
        rules = new.rules
        if old:
            removed.remove(old)
            rules = tuple(rule for rule in new.rules if rule not in old.rules)
            if not old.rules or (new.rules and not rules):
                continue
        files = (change.path,)
        if new.lines is None and os.path.basename(change.path) in MODULE_ROOTS:
            files = (os.path.dirname(change.path) or "*",)
        yield Suppression(
            change.path, new.line, DIRECTIVE, new.name, new.subject, new.tool, rules, files, old_lines, bool(old)
        )


def _predecessor(new: Directive, removed: list[Directive], old_lines: frozenset[int] | None) -> Directive | None:
    """The directive that stood on the same code before that was edited."""
    for old in removed:
        if old.tool != new.tool:
            continue
        if old.lines is None or (old_lines is not None and not old_lines.isdisjoint(old.lines)):
            return old
    return None


@lru_cache(maxsize=32)
def _origins(change: FileChange) -> dict[int, range]:
    """For each line of now, the lines that it came from."""
    from difflib import SequenceMatcher

    origins = {}
    old_lines = _code_lines(change.path, change.before)
    new_lines = _code_lines(change.path, change.after)
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        for offset in range(end - start):
            if end - start == old_end - old_start:
                origins[start + offset + 1] = range(old_start + offset + 1, old_start + offset + 2)
            else:
                origins[start + offset + 1] = range(old_start + 1, old_end + 1)
    return origins


def _code_lines(path: str, text: str) -> list[str]:
    """Without comments, so that a line is still itself once it has gained a directive."""
    return [line.strip() for line in _read(path, text).text_lines()]


@lru_cache(maxsize=32)
def _read(path: str, text: str) -> Source:
    language = language_of(path)
    return language.read(text) if language else Source(text, ())


def _directives(path: str, text: str) -> list[Directive]:
    if not any(hint in text for hint in HINTS):
        return []
    source = _read(path, text)
    lines = source.text_lines()
    found = []
    for name, tool, reach, match in [*_in_comments(text, source), *_in_code(source)]:
        rules = tuple(re.findall(r"[^\s,]+", match.groupdict().get("rules") or ""))
        covered = _covered(source, lines, reach, match)
        subject = "".join(lines[covered[0] - 1].split()) if covered else ""
        found.append(Directive(name, tool, rules, source.line(match.start()), covered, subject))
    return sorted(dict.fromkeys(found), key=lambda it: it.line)


def _in_comments(text: str, source: Source) -> Iterator[tuple[str, str, str, re.Match[str]]]:
    for start, end in source.comments:
        comment = text[start:end]
        if comment[0] not in "#/" or not any(hint in comment for hint in HINTS):  # A docstring is no directive.
            continue
        for opening in re.finditer(COMMENT_OPENING, comment):
            for name, tool, reach, pattern in IN_COMMENTS:
                match = re.compile(pattern).match(text, start + opening.end(), end)
                if match:
                    yield name, tool, reach, match
                    break


def _in_code(source: Source) -> Iterator[tuple[str, str, str, re.Match[str]]]:
    for name, tool, reach, pattern in IN_CODE:
        for match in re.finditer(pattern, source.text):
            if source.code[match.start()] == match[0][0]:  # and so not in a string
                yield name, tool, reach, match


def _covered(source: Source, lines: list[str], reach: str, match: re.Match[str]) -> range | None:
    line = source.line(match.start())
    is_comment = source.text[match.start()] == " "
    follows_code = is_comment and bool(lines[line - 1].strip())
    if reach == FILE:
        return None
    if reach == LINE or (follows_code and reach != NEXT_LINE):
        return range(line, line + 1)
    if reach == ONWARD:
        return range(line, len(lines) + 1)
    if reach == ITEM:
        return range(line, source.line(_end_of_item(source, match.start())) + 1)
    below = min(line + 1, len(lines))
    while below < len(lines) and not lines[below - 1].strip():
        below += 1
    return range(below, below + 1)


def _end_of_item(source: Source, start: int) -> int:
    end = source.find_outside_brackets("{;}", start, len(source.code))
    return source.after.get(end, end)
