"""Splits a sentence of an error into the words that its author wrote and the values that were put into it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wevibe_shell.memory.vocabulary import Vocabulary
from wevibe_shell.memory.words import GRAMMAR

WORD = "word"  # part of the fixed wording
TYPE = "type"  # something that the language names, so it means the same in every project
NAME = "name"  # any other identifier
DATA = "data"  # a path, a number or a string; its text here is only its form

TOKEN = r"""(?x)
    (?<!\w)b?(?P<quoted>'(?:[^']|(?<=\w)'(?=\w))*'|"[^"]*"|`[^`]*`)
  | <(?!class\ )(?P<repr>[A-Za-z_][\w.]*)[^<>]*>
  | (?P<path>(?:[\w.@~+:-]*[/\\])+[\w.@~+%?=&#:-]*[\w/])
  | (?P<flag>(?<![\w-])--?[a-z][\w-]*)
  | (?P<plain>[\w$]+(?:(?:[-.']|::)[\w$]+|\(\.*\))*)
  | (?<=\ )(?P<operator>[-+*/%&|^@]{1,2}=?)(?=:)
"""
# The word after one of these is a name, although nothing quotes it.
NAMING_WORDS = frozenset(["field", "column", "table", "variable", "named", "constructor", "property", "relation"])
NUMBERING_WORDS = frozenset(["status", "code", "http"])


class Token(NamedTuple):
    kind: str
    text: str
    quoted: bool = False


def tokens(sentence: str, names: Vocabulary) -> Iterator[Token]:
    previous = ""
    for found in re.finditer(TOKEN, sentence):
        text = found[found.lastgroup or 0]
        if found.lastgroup == "quoted":
            yield _value(text[1:-1], names)
        elif found.lastgroup == "repr":
            yield _value(text, names)
        elif found.lastgroup == "path":
            yield Token(WORD, text.lower()) if re.fullmatch(r"[A-Z]/[A-Z]", text) else Token(DATA, _form(text))
        elif found.lastgroup != "plain":
            yield Token(WORD, text)
        elif text[0].isdigit() or re.fullmatch(r"(?=.*\d)[0-9a-f-]{7,}|v\d[\d.]*", text):
            if previous in NUMBERING_WORDS:
                yield Token(WORD, text)
        else:
            yield _unquoted(text, previous, sentence[: found.start()], sentence[found.end() :], names)
        previous = text.lower()


def types_in(expression: str, names: Vocabulary) -> list[str]:
    """The language's own types in a type expression, without their parameters: `Vec<Order>` gives Vec."""
    if names.is_type(expression):
        return [expression]
    for _ in range(4):
        expression = re.sub(r"<[^<>]*>|\{[^{}]*\}|\([^()]*\)", "", expression)
    expression = re.sub(r"\b(?:mut|dyn|impl|typeof|readonly) ", "", expression)
    if re.search(r"\w \w|[/\\]", expression):
        return []
    if re.search(r"\| (?:undefined|null)\b", expression):
        return ["optional"]
    if expression.endswith("[]"):
        return ["Array"]
    types = [name for name in re.findall(r"(?<![\w-])\w+(?![\w.-]|::)", expression) if names.is_type(name)]
    return [*types, "&"] if expression.startswith("&") else types


def _value(text: str, names: Vocabulary) -> Token:
    if types := types_in(text, names):
        return Token(TYPE, " ".join(types), quoted=True)
    if re.fullmatch(r"[^\w\s]{1,3}", text):
        return Token(TYPE, text, quoted=True)
    form = _form(text)
    return Token(DATA, form, quoted=True) if form else Token(NAME, text, quoted=True)


def _form(value: str) -> str:
    """What a value looks like, or "" for an identifier."""
    if not value.strip():
        return "empty"
    if re.match(r"-?\d", value):
        return "number"
    if " " in value:
        return "text"
    if "/" in value or re.search(r"\.(?:json|ya?ml|toml|txt|csv|html|ini|cfg|xml|db|py|[cm]?[jt]sx?|rs)$", value):
        return "absolute path" if value.startswith("/") else "path"
    return "" if re.match(r"[*&@-]*[A-Za-z_$]", value) else "text"


def _unquoted(text: str, previous: str, before: str, after: str, names: Vocabulary) -> Token:
    bare = text.removesuffix("()")
    last = re.split(r"\.|::", bare)[-1]
    is_subject = not before and re.match(r" is not (?:a |an |async )?(?:iterable|function|constructor)", after)
    if names.is_type(last) and not (is_subject and last != bare):
        return Token(TYPE, last)
    if bare != text and (bare in names.globals or bare in names.members or bare.partition(".")[0] in names.modules):
        return Token(TYPE, bare)
    is_code = re.search(r"[a-z][A-Z]|[._$(]|::|[a-z]\d", text) and not text.isupper()
    is_proper = text.istitle() and before.rstrip()[-1:].isalpha() and before[-12:].split()[-1].islower()
    is_named = previous in NAMING_WORDS and before.endswith(f"{previous} ") and text.lower() not in GRAMMAR
    is_value = before.endswith(": ") and not after.strip(". ")
    if is_code or is_proper or is_named or is_value or is_subject:
        return Token(NAME, text)
    return Token(WORD, text.lower())
