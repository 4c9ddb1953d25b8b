"""A reader for each language, imported only when one of its files is met."""

import os
import re
from importlib import import_module
from typing import Protocol, cast

from wevibe_shell.silencing.languages.source import Outline, Source, Span

SUFFIXES = {
    "python": ".py .pyi",
    "javascript": ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte",
    "rust": ".rs",
    "ruby": ".rb",
    "braces": ".go .java .kt .scala .cs .php .swift .c .h .cc .cpp .hpp",
}


class Language(Protocol):
    DEFINITION: re.Pattern[str]

    def read(self, text: str) -> Source: ...
    def may_hold_tests(self, path: str, text: str) -> bool: ...
    def product_code(self, path: str, source: Source) -> Span: ...
    def outline(self, source: Source) -> Outline: ...


def language_name(path: str) -> str | None:
    suffix = os.path.splitext(path)[1]
    for name, suffixes in SUFFIXES.items():
        if suffix in suffixes.split():
            return name
    return None


def language_of(path: str) -> Language | None:
    name = language_name(path)
    if name is None:
        return None
    module = import_module(f"{__name__}.{name}")
    return cast(Language, getattr(module, "LANGUAGE", module))  # A reader is its module, or given by patterns.
