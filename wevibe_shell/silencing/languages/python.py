"""Tests in Python: pytest and unittest. Not read with `ast`, which knows only the syntax of wv's own Python."""

import re
from collections.abc import Iterator

from wevibe_shell.silencing.languages.source import (
    COMMENT,
    HELPER,
    SKIPPED,
    STRING,
    SUITE,
    TEST,
    Block,
    Mark,
    Outline,
    Source,
    Span,
)

TEST_PATH = re.compile(r"(?:^|/)(?:(?:tests?|testing)/.*|test[^/]*|[^/]*_tests?\.py|conftest\.py)$")
DEFINITION = re.compile(r"(?m)\b(?:def|class) +(\w+)|^(\w+) *(?::[^=\n]+)?=(?!=)")

LITERAL = re.compile(
    r"""(?sx) (?=[\#"']) (?: \#[^\n]* | (?P<long>"{3}|'{3}) (?:\\.|(?!(?P=long))[^\\])*+ (?P=long)?
      | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? )"""
)
HEADER = re.compile(r"(?:async +)?(def|class) +(\w+)")
SKIP = re.compile(
    r"""(?x) \bmark\.(?:skip|skipif|xfail)\b | @(?:\w+\.)?(?:skip|skip[iI]f|skipUnless|xfail|expectedFailure)\b
      | (?:\bpytest\.|(?<![\w.]))(?:skip|xfail|importorskip)\( | \.skipTest\( | \braise\ +(?:\w+\.)*SkipTest\b
      | \b__test__\ *=\ *False"""
)
SKIP_HINTS = ("skip", "Skip", "xfail", "expectedFailure", "__test__")
ASSERTION = re.compile(
    r"""(?x) \b(?: assert\b | _?assert\w+\ *\( | (?:pytest|self)\.fail\( | (?:eq_|ok_|fail(?:Unless|If)\w*)\(
      | (?:pytest\.|(?<!\.))(?:raises|warns|deprecated_call)\( )"""
)
CASES = re.compile(r"\bparam(?:etrize)?\(|^(?!pytestmark)\w+ *= *\[")
SET_UP = ("setUp", "setUpClass", "asyncSetUp", "setUpModule", "setup_method", "setup_class", "setup_module")


def read(text: str) -> Source:
    return Source(text, ((_kind(match), *match.span()) for match in LITERAL.finditer(text)))


def _kind(literal: re.Match[str]) -> str:
    before = literal.string[max(0, literal.start() - 80) : literal.start()]
    is_docstring = literal["long"] and before.rstrip("r").rstrip(" \t").endswith(":\n")
    return COMMENT if literal[0][0] == "#" or is_docstring else STRING


def product_code(path: str, source: Source) -> Span:
    return 0, 0 if TEST_PATH.search(path) else len(source.code)


def may_hold_tests(path: str, text: str) -> bool:
    return bool(TEST_PATH.search(path))


def outline(source: Source) -> Outline:
    statements = list(_statements(source))
    may_skip = any(hint in source.code for hint in SKIP_HINTS)
    marks = list(_marks(source.code, statements)) if may_skip else []
    assertions = [span for _, start, end in statements for span in _assertions(source, start, end)]
    return Outline(source, list(_blocks(source.code, statements)), marks, assertions)


def _statements(source: Source) -> Iterator[tuple[int, int, int]]:
    """The indentation, start and end of each logical line."""
    code, end = source.code.replace("\\\n", "  "), 0
    while (start := source.skip_space(end)) < len(code):
        end = source.find_outside_brackets("\n", start, len(code))
        while code[end : end + 1] == " ":  # after a backslash
            end = source.find_outside_brackets("\n", end + 1, len(code))
        yield start - code.rfind("\n", 0, start) - 1, start, end


def _blocks(code: str, statements: list[tuple[int, int, int]]) -> Iterator[Block]:
    opened: list[tuple[int, Block]] = []
    decorated, last_end = None, 0
    for indent, start, end in [*statements, (0, len(code), len(code))]:
        while opened and indent <= opened[-1][0]:
            block = opened.pop()[1]
            if block.name not in SET_UP:  # A skip in there is one of the whole class or file.
                yield block._replace(end=last_end)
        first = start if decorated is None else decorated
        decorated, last_end = first if code.startswith("@", start) else None, end
        header = HEADER.match(code, start)
        if header and (not opened or opened[-1][1].kind == SUITE):
            is_test = header[2].startswith("test") and not re.search(r"@[\w.]*fixture\b", code[first:start])
            kind = SUITE if header[1] == "class" else TEST if is_test else HELPER
            opened.append((indent, Block(first, end, kind, header[2], header.start(2))))


def _marks(code: str, statements: list[tuple[int, int, int]]) -> Iterator[Mark]:
    aliases: dict[str, bool] = {}  # as in `slow = pytest.mark.skipif(...)`
    headers: list[tuple[int, str]] = []
    for indent, start, end in statements:
        while headers and indent <= headers[-1][0]:
            headers.pop()
        statement = code[start:end]
        headers.append((indent, statement))
        used = re.match(r"(?:@|pytestmark *= *\[?|\w+\.add_marker\()(\w+)", statement)
        if used and used[1] in aliases:
            yield Mark(start, SKIPPED, aliases[used[1]])
        for match in SKIP.finditer(statement):
            guarded = any(re.match(r"(?:if|elif|else|except|case)\b", header) for _, header in headers)
            of_one_case = bool(CASES.search(statement, 0, match.start()))
            conditional = guarded or of_one_case or _has_condition(statement, match)
            alias = re.match(r"(?!pytestmark)(\w+) *=", statement) if match[0].startswith("mark.") else None
            if alias and not of_one_case:
                aliases[alias[1]] = conditional
            else:
                yield Mark(start + match.start(), SKIPPED, conditional)


def _has_condition(statement: str, mark: re.Match[str]) -> bool:
    rest = statement[mark.end() :]
    if mark[0].endswith("xfail"):
        return bool(re.match(r"\(\s*(?!True\b|(?:reason|strict|raises|run) *=)[^\s)]", rest))
    return mark[0].endswith(("if", "If", "Unless", "importorskip(")) and not re.match(r"\(\s*True\b", rest)


def _assertions(source: Source, start: int, end: int) -> Iterator[Span]:
    for match in ASSERTION.finditer(source.code, start, end):
        if match[0] == "assert":  # without its message
            yield match.start(), source.find_outside_brackets(",;", match.end(), end)
        else:
            yield match.start(), source.after[match.end() - 1]
