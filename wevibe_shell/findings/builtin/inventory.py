"""The tests and the product code on one side of a change, in any language. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from wevibe_shell.findings.builtin import javascript, python, rust
from wevibe_shell.findings.builtin.source import HELPER, TEST, Block, Mark, Outline, Source, Span

WORD = re.compile(r"\w+")
# What any test says, which tells nothing about which one it is.
COMMON_WORDS = re.compile(
    r"""(?x) _?assert\w* | expect | to[A-Z]\w* | to | be | should | (?:deep)?(?:[sS]trict)?[eE]qual | t | self | this
      | def | fn | function | async | await | const | let | var | mut | new | return | with | as | for | in | is | if
      | it | test | pytest | mark | skip | only | done | unwrap | use"""
)
# `assert True` and its like, which check nothing.
TAUTOLOGY = re.compile(r"(?i)(?:assert\w*|expect|\.(?:to\w*|ok|equal)|^t\b|^ok|true|1\b|\W)*+")


class Language(Protocol):
    DEFINITION: re.Pattern[str]

    @property
    def SUFFIXES(self) -> tuple[str, ...]: ...
    def read(self, text: str) -> Source: ...
    def may_hold_tests(self, path: str, text: str) -> bool: ...
    def product_code(self, path: str, source: Source) -> Span: ...
    def outline(self, source: Source) -> Outline: ...


LANGUAGES: tuple[Language, ...] = (python, javascript, rust)


class Assertion(NamedTuple):
    line: int
    words: tuple[str, ...]  # the same however it is wrapped or quoted


class Marked(NamedTuple):
    line: int
    kind: str
    conditional: bool
    owner: str  # the test or suite that carries the mark; empty for the file


class Test(NamedTuple):
    path: str
    line: int
    suites: tuple[str, ...]
    name: str
    words: tuple[str, ...]  # without its name
    assertions: tuple[Assertion, ...]
    marks: tuple[Marked, ...]  # its own, and those of its suites and its file


class Inventory:
    def __init__(self) -> None:
        self.tests: list[Test] = []
        self.helpers: dict[str, list[Assertion]] = defaultdict(list)  # under "" where the name is not known
        self.modules: set[str] = set()  # of product code, by the names that import them
        self.defined: set[str] = set()  # by product code
        self.product_words: set[str] = set()

    def add(self, language: Language, path: str, source: Source) -> None:
        start, end = language.product_code(path, source)
        self.defined.update(it[it.lastindex or 0] for it in language.DEFINITION.finditer(source.code, start, end))
        if words := WORD.findall(source.text, start, end):
            self.product_words.update(words)
            self.modules.add(re.sub(r"(?:/(?:__init__|index|mod))?\.\w+$", "", path).rpartition("/")[2])
        if language.may_hold_tests(path, source.text):
            self._add_tests(path, language.outline(source))

    def helper_assertions(self) -> list[Assertion]:
        """Those that some test calls on. A test that lost its name or attribute looks like a helper too."""
        called = {"", *(word for test in self.tests for word in test.words)}
        return [it for name, made in self.helpers.items() if name in called for it in made]

    def _add_tests(self, path: str, outline: Outline) -> None:
        source = outline.source
        around = _blocks_around(outline)
        marks: dict[Block | None, list[Marked]] = defaultdict(list)
        for mark in outline.marks:
            owner = around[mark.at][-1] if around[mark.at] else None
            marks[owner].append(_marked(source, mark, owner))
        assertions: dict[Block | None, list[Assertion]] = defaultdict(list)
        for start, end in outline.assertions:
            assertion = Assertion(source.line(start), telling_words(source.text[start:end]))
            if not TAUTOLOGY.fullmatch(source.text[start:end]):
                assertions[around[start][-1] if around[start] else None].append(assertion)
        for owner, made in assertions.items():
            if not owner or owner.kind != TEST:
                self.helpers[owner.name if owner and owner.kind == HELPER else ""] += made
        for block in sorted(outline.blocks):
            if block.kind == TEST:
                outer = around[block.start]
                words = telling_words(source.text[block.start : block.end].replace(block.name, " ", 1))
                held = tuple(mark for owner in (None, *outer) for mark in marks[owner])
                suites = tuple(suite.name for suite in outer[:-1])
                line = source.line(block.name_at)
                self.tests.append(Test(path, line, suites, block.name, words, tuple(assertions[block]), held))


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.SUFFIXES)), None)


def telling_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in WORD.findall(text) if not COMMON_WORDS.fullmatch(word))


def _marked(source: Source, mark: Mark, owner: Block | None) -> Marked:
    return Marked(source.line(mark.at), mark.kind, mark.conditional, owner.name if owner else "")


def _blocks_around(outline: Outline) -> dict[int, tuple[Block, ...]]:
    """For the start of each block, mark and assertion, the blocks that hold it, outermost first."""
    starting = {block.start: block for block in outline.blocks}
    places: Iterable[int] = (*starting, *(it.at for it in outline.marks), *(start for start, _ in outline.assertions))
    around: dict[int, tuple[Block, ...]] = {}
    held: tuple[Block, ...] = ()
    for at in sorted(set(places)):
        held = tuple(block for block in held if at < block.end) + ((starting[at],) if at in starting else ())
        around[at] = held
    return around
