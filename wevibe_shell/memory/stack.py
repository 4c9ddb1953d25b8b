"""What a failure's stack frames say: the language, where it was raised, and which names are the project's."""

import re
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.runners.model import Failure

FRAME = r"""(?<![^\s"'(])([^\s"'()]{1,300}\.(?:py|[cm]?[jt]sx?|rs)|<frozen [\w.]+>)(?:", line \d|:\d|\(\d|'\.$)"""
LIBRARY = r".*(?:(?:site|dist)-packages|node_modules)/((?:@[^/]+/)?[^/.]+)|.*/python\d[\d.]*/(\w+)|<frozen (\w+)"
RUNNER = r"_?pytest|pluggy|importlib|runpy|unittest|mock|@?(?:jest|vitest|babel)|vite|mocha|chai|expect"
TEST_FILE = r"(?:^|/)(?:(?:__)?tests?(?:__)?/|test_[^/]*$|conftest\.py$)|[._](?:test|spec)\.\w+$"
LANGUAGE_OF = {
    "python": r"py(?:test|thon)?|unittest|mypy|ruff",
    "javascript": r"[cm]?[jt]sx?|jest|vitest|mocha|node.*|tsc|eslint",
    "rust": r"rs|rustc|cargo.*",
}


class Stack(NamedTuple):
    language: str
    site: str  # where it was raised: "test", "project", "library", or "" when no code ran or none is shown
    library: str  # the one in which it was raised
    files: frozenset[str]  # the names of the project's files, in lower case and without "test"
    folders: frozenset[str]  # the names of the folders that hold them


def read_stack(failure: Failure) -> Stack:
    paths = [
        found[1]
        for line in failure.detail.splitlines()
        if not line.lstrip().startswith(("location:", "test at "))
        for found in re.finditer(FRAME, line[:500])
    ]
    paths = [path for path in paths if not re.match(RUNNER, _library(path))]
    ran = bool(failure.test or paths) and not _is_diagnostic(failure)
    paths = paths or ([failure.file] if failure.file else [])
    language = _language(failure.runner) or (_language(paths[0].rpartition(".")[2]) if paths else "")
    own = {path for path in [*paths, *failure.files] if not _library(path)}
    files = frozenset(re.sub(r"^test_|_test$", "", path.rpartition("/")[2].partition(".")[0]).lower() for path in own)
    folders = frozenset(folder for path in own for folder in path.split("/")[:-1])
    if not (paths and ran):
        return Stack(language, "", "", files, folders)
    innermost = paths[-1] if language == "python" else paths[0]
    library = _library(innermost)
    site = "library" if library else "test" if re.search(TEST_FILE, innermost) else "project"
    return Stack(language, site, library, files, folders)


def _is_diagnostic(failure: Failure) -> bool:
    """Whether a compiler or a linter reports it. Node's ERR_ codes come from a running program."""
    has_code = bool(failure.code) and not (failure.code or "").startswith("ERR_")
    return has_code or bool(re.search(r"(?m)^ *--> \S+\.rs:", failure.detail))


@lru_cache(maxsize=1000)
def _library(path: str) -> str:
    if path.startswith("/rustc/") or "/.cargo/registry/" in path:
        return "std"
    found = re.match(LIBRARY, path)
    return (found[1] or found[2] or found[3]) if found else ""


@lru_cache(maxsize=100)
def _language(runner_or_extension: str) -> str:
    return next((name for name, pattern in LANGUAGE_OF.items() if re.fullmatch(pattern, runner_or_extension)), "")
