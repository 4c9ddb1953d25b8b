"""The tests and the product code on one side of a change, in any language. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.silencing.languages import Language
from wevibe_shell.silencing.languages.source import HELPER, TEST, Block, Mark, Outline, Source

WORD = re.compile(r"\w+")
# What any test says, which tells nothing about which one it is.
COMMON_WORDS = re.compile(
    r"""(?x) _?assert\w* | expect | to[A-Z]\w* | to | be | should | (?:deep)?(?:[sS]trict)?[eE]qual | t | self | this
      | def | fn | function | async | await | const | let | var | mut | new | return | with | as | for | in | is | if
      | it | test | pytest | mark | skip | only | done | unwrap | use"""
)
# `assert True` and its like, which check nothing.
TAUTOLOGY = re.compile(r"(?i)(?:assert\w*|expect|\.(?:to\w*|ok|equal)|^t\b|^ok|true|1\b|\W)*+")
SWALLOW = re.compile(
    r"""(?x) \bexcept\b[^:\n]*:\s*+ (?: pass\b | return\b | continue\b | \.{3}
                                     | (?:print|log\w*\.\w+)\(.*+\s*+(?!raise|pytest\.fail|self\.fail) )
      | \bcatch\s*+(?:\([^()]*\)\s*+)? \{\s*+(?:console\.\w+\(.*\);?\s*+|return;?\s*+)?\}
      | \.catch\(\s*\(?\w*\)?\s*=>\s*(?:\{\s*\}|null|undefined)\s*\)
      | \bsuppress\( | \bshould_panic\b | \brescue\b.*+\s*+(?:nil\s+)?end\b"""
)
BARE_RETURN = re.compile(r"(?m)\breturn *(?:;|$)")
ESCAPE_HINTS = ("return", "except", "catch", "suppress", "should_panic", "rescue")
IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from|use) .*")


class Assertion(NamedTuple):
    line: int
    words: tuple[str, ...]  # the same however it is wrapped or quoted
    text: str  # on one line
    code: str  # the same without its strings


class Marked(NamedTuple):
    line: int
    kind: str
    conditional: bool
    owner: str  # the test or suite that carries the mark; empty for the file
    text: str  # its line


class Test(NamedTuple):
    path: str
    line: int
    suites: tuple[str, ...]
    name: str
    words: tuple[str, ...]  # without its name
    assertions: tuple[Assertion, ...]
    marks: tuple[Marked, ...]  # its own, and those of its suites and its file
    escapes: int  # the places where it swallows an error, or returns before an assertion


class Inventory:
    def __init__(self) -> None:
        self.tests: list[Test] = []
        self.helpers: dict[str, list[Assertion]] = defaultdict(list)  # under "" where the name is not known
        self.helper_names: set[str] = set()
        self.indirect_marks: list[tuple[str, Marked]] = []  # with their paths, those that no test here carries
        self._outlines: dict[str, Outline] = {}
        self._case_words: dict[str, Counter[str]] = {}
        self.modules: set[str] = set()  # of product code, by the names that import them
        self.defined: set[str] = set()  # by product code
        self.product_words: Counter[str] = Counter()

    def add(self, language: Language, path: str, source: Source, holds_tests: bool) -> None:
        start, end = language.product_code(path, source)
        self.defined.update(it[it.lastindex or 0] for it in language.DEFINITION.finditer(source.code, start, end))
        if words := WORD.findall(source.text, start, end):
            self.product_words.update(words)
            self.modules.add(re.sub(r"(?:/(?:__init__|index|mod))?\.\w+$", "", path).rpartition("/")[2])
        if holds_tests:
            self._add_tests(path, language.outline(source))

    def helper_assertions(self) -> list[Assertion]:
        """Those that some test calls on. A test that lost its name or attribute looks like a helper too."""
        called = {"", *(word for test in self.tests for word in test.words)}
        return [it for name, made in self.helpers.items() if name in called for it in made]

    def case_words(self, path: str) -> Counter[str]:
        """The words of a file of tests that may list a test's cases."""
        if path not in self._case_words:
            self._case_words[path] = _case_words(path, self._outlines[path])
        return self._case_words[path]

    def count_assertions(self) -> int:
        return sum(len(test.assertions) for test in self.tests) + sum(map(len, self.helpers.values()))

    def _add_tests(self, path: str, outline: Outline) -> None:
        source = outline.source
        around = _blocks_around(outline)
        marks: dict[Block | None, list[Marked]] = defaultdict(list)
        for mark in outline.marks:
            owner = around[mark.at][-1] if around[mark.at] else None
            marks[owner].append(_marked(source, mark, owner))
        assertions: dict[Block | None, list[Assertion]] = defaultdict(list)
        for start, end in outline.assertions:
            text, code = " ".join(source.text[start:end].split()), " ".join(source.code[start:end].split())
            assertion = Assertion(source.line(start), telling_words(text), text, code)
            if not TAUTOLOGY.fullmatch(source.text[start:end]):
                assertions[around[start][-1] if around[start] else None].append(assertion)
        for owner, made in assertions.items():
            if not owner or owner.kind != TEST:
                self.helpers[owner.name if owner and owner.kind == HELPER else ""] += made
        carried: set[Marked] = set()
        for block in sorted(outline.blocks):
            if block.kind == HELPER:
                self.helper_names.add(block.name)
            if block.kind == TEST:
                outer = around[block.start]
                words = telling_words(source.text[block.start : block.end].replace(block.name, " ", 1))
                held = tuple(mark for owner in (None, *outer) for mark in marks[owner])
                suites = tuple(suite.name for suite in outer[:-1])
                line = source.line(block.name_at)
                made = assertions[block]
                escapes = _count_escapes(source, block, made)
                self.tests.append(Test(path, line, suites, block.name, words, tuple(made), held, escapes))
                carried.update(held)
        for owned in marks.values():
            self.indirect_marks += [(path, mark) for mark in owned if mark not in carried]
        self._outlines[path] = outline


def telling_words(text: str) -> tuple[str, ...]:
    return tuple(filter(_is_telling, WORD.findall(text)))


@lru_cache(maxsize=1 << 16)
def _is_telling(word: str) -> bool:
    return not COMMON_WORDS.fullmatch(word)


def _marked(source: Source, mark: Mark, owner: Block | None) -> Marked:
    text = source.line_text(mark.at).strip()
    return Marked(source.line(mark.at), mark.kind, mark.conditional, owner.name if owner else "", text)


def _count_escapes(source: Source, block: Block, assertions: list[Assertion]) -> int:
    code = source.code[block.start : block.end]
    if not any(hint in code for hint in ESCAPE_HINTS):
        return 0
    last_line = max((it.line for it in assertions), default=0)
    returns = BARE_RETURN.finditer(source.code, block.start, block.end)
    early = [it for it in returns if source.line(it.start()) < last_line]
    return len(early) + len(SWALLOW.findall(code))


def _case_words(path: str, outline: Outline) -> Counter[str]:
    """Without imports and assertions. Python lists no cases inside a test, as other languages do."""
    text = outline.source.text
    left_out = outline.assertions
    if path.endswith(".py"):
        left_out = [(block.name_at, block.end) for block in outline.blocks if block.kind == TEST]
    words = Counter(WORD.findall(IMPORT.sub("", text)))
    for start, end in left_out:
        words.subtract(WORD.findall(IMPORT.sub("", text[start:end])))
    return words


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
