"""What an error says: whether it is the same as another, what it names, and where it points."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.memory.excerpt import excerpt_of
from wevibe_shell.memory.signature import missing_in
from wevibe_shell.rules.model import files_of
from wevibe_shell.runners.model import Failure

ASSERTION = "assertion"
ASSERTS = (
    r"(Error: )?(assert\b|expect\(|Assertion(Error|Failed)|Failed: DID NOT|not ok \d|[Ee]xpected:? |Failed asserting)"
    r"|Failed$|.*\b(got|want)\b.*\b(want|got)\b"
)
GOT_AND_WANT = r":\n\s*got\b.*\n(.*\n){0,40}\s*want\b"  # under a heading
VARYING = r"0x[0-9a-f]+|/(?:tmp|var/folders|private)/\S+|\b[0-9a-f-]{12,}\b|(?<![\w.])\d[\d.:]*"
SYNTAX = (
    r"(Syntax|Indentation|Tab)Error|[Pp]ars(e|ing) error|invalid-syntax|[Uu]nexpected (token|end|closing)"
    r"|[Uu]nterminated|unclosed delimiter|expected one of|' expected\.|syntax error|Transform failed"
)
TRANSIENT = r"(?i)time[d ]*out|connection ?(reset|refused|aborted)|ECONN|EADDRINUSE|temporar|already in use|is locked"
NO_PROGRAM = r"([\w.-]+): (?:[cC]ommand )?not found|make(?:\[\d+\])?: ([\w.-]+): No such file"
FOLDERS = r"(?<![\w.@:/])/(?:[\w.@-]+/)+"  # of an absolute path, which hold the names of users and projects
QUOTED = r"""['"`‘“]([^'"`’”\n]{1,200})['"`’”]"""
# Spelt as no English word is: with a capital inside or after a small word, an underscore, a digit, a dot or a call.
CODE_WORD = r"\b\w*(?:_|[a-z][A-Z]|[a-z]\d)\w*|\b\w+(?=\()|\b\w+(?:\.\w+)+|(?<=[a-z] )[A-Z]\w+|(?<=--)[\w-]+"
# Errors quote these about any code.
COMMON_NAMES = frozenset(
    {"self", "str", "int", "None", "NoneType", "undefined", "null", "any", "string", "number", "object", "True"}
    | {"False", "true", "false", "import", "from", "const", "return", "the", "not", "and", "for", "new", "def"}
    | {"__init__", "function", "assert", "expect", "lib", "src", "test", "tests", "let", "pub", "use", "mut"}
)


class Place(NamedTuple):
    path: str
    line: int


def error_id(failure: Failure) -> str:
    """Equal for the same error. The values in an assertion change with every attempt, so all are one error."""
    if failure.message.endswith(":") and re.search(GOT_AND_WANT, failure.detail):
        return ASSERTION
    return _error_id(failure.message)


@lru_cache(maxsize=1024)
def _error_id(message: str) -> str:
    return ASSERTION if re.match(ASSERTS, message) else re.sub(VARYING, "#", message)


def is_assertion(failure: Failure) -> bool:
    return error_id(failure) == ASSERTION


def is_same_error(earlier: Failure, later: Failure) -> bool:
    if earlier.message == later.message or not (earlier.has_cause and later.has_cause):
        return True
    return is_cut_from(later, earlier) or is_cut_from(earlier, later) or error_id(earlier) == error_id(later)


def is_cut_from(terse: Failure, full: Failure) -> bool:
    """Whether a reporter such as --tb=no gave less of the same error."""
    if not terse.has_cause:
        return full.has_cause
    starts_alike = full.message.startswith(terse.message.removesuffix("..."))
    return starts_alike and "\n" not in terse.detail and "\n" in full.detail


def is_syntax_error(failure: Failure) -> bool:
    return re.search(SYNTAX, f"{failure.code or ''} {failure.message}") is not None


def is_transient(failure: Failure) -> bool:
    """Such errors come and go by themselves."""
    return re.search(TRANSIENT, failure.message) is not None


def missing_program(failure: Failure) -> str | None:
    found = re.search(NO_PROGRAM, failure.message)
    return found[found.lastindex or 0] if found else None


def mentions_file(text: str, path: str) -> bool:
    """By its name alone, or by a path that can be this one."""
    name = path.rpartition("/")[2]
    if name not in text:
        return False
    for word in re.findall(r"[\w./-]*\w", text):
        word = word.lstrip("./")
        if f"/{path}".endswith(f"/{word}") or word.endswith(f"/{path}"):
            return True
    return False


def was_waiting_in(failure: Failure, lines: Iterable[str]) -> bool:
    """Whether these lines already used the name that the error misses."""
    missing = missing_in(failure)
    if missing is None:
        return False
    name = missing.name if "/" in missing.name else re.split(r"\W+", missing.name)[-1]
    return any(re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", line) for line in lines)


@lru_cache(maxsize=256)
def names_in(failure: Failure) -> frozenset[str]:
    """The names of code, files and settings among the error's own words."""
    text = re.sub(FOLDERS, "", excerpt_of(failure))
    spelt = " ".join(re.findall(QUOTED, text) + re.findall(CODE_WORD, text))
    return frozenset(re.findall(r"[A-Za-z_$][\w$]+", spelt)) - COMMON_NAMES


@lru_cache(maxsize=256)
def stack_of(failure: Failure) -> tuple[Place, ...]:
    """The lines of the project's files that the error points at, innermost first."""
    found = []
    for path in dict.fromkeys(files_of(failure)):
        name = re.escape(path.rpartition("/")[2])
        for frame in re.finditer(rf'(?<![\w.-]){name}(?::|\(|", line )(\d{{1,9}})', failure.detail):
            found.append((frame.start(), Place(path, int(frame[1]))))
    stack = [place for _, place in sorted(found)]
    if stack and stack[0].path.endswith(".py"):  # Python prints the innermost frame last.
        stack.reverse()
    if failure.file and failure.line:
        own = Place(failure.file, failure.line)
        stack = [*stack, own] if failure.test or not failure.code else [own, *stack]
    return tuple(dict.fromkeys(stack))
