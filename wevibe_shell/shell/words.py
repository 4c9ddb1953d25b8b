"""Splits a line of shell into simple commands. Every hook loads this file, so it imports little."""

import re

ASSIGNMENT = r"[A-Za-z_]\w*="
MAX_LINE = 200_000
_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\n)+ | \#[^\n]*
    | (?P<redirect>\d?<<-?(?!<) | [\d&]?(?:>>|>&|>\||>|<<<|<&|<))
    | (?P<operator>&&|\|\||\|&|[|;&\n()])
    | (?P<word>(?:\$\([^()]*+\) | `[^`]*+` | '[^']*+' | "(?:\\.|[^"\\])*+" | \\. | [^\s'"`\\|;&()<>])++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING = frozenset("'\"\\")
_KEYWORDS = frozenset({"if", "for", "while", "until", "case", "function", "{", "!", "eval"})


class Simple:
    """
    words: as written, quotes and all.
    before: the operator before it: ";", "&&", "||", "|" or "&". A parenthesis is a command of its own.
    diverted: the files that its output goes to.
    """

    def __init__(self, words: tuple[str, ...], before: str, diverted: tuple[str, ...]) -> None:
        self.words = words
        self.before = before
        self.diverted = diverted
        self.argv = tuple(map(unquote, words))
        self.name = self.argv[0]


def unquote(word: str) -> str:
    if _QUOTING.isdisjoint(word):
        return word
    import shlex

    try:
        return "".join(shlex.split(word.replace("\\\n", "")))
    except ValueError:
        return word


def split_line(line: str) -> list[Simple]:
    """Empty for a line with an open quote."""
    tokens = _tokens(line) if len(line) <= MAX_LINE else []
    found: list[Simple] = []
    words: list[str] = []
    diverted: list[str] = []
    before = ";"
    for kind, text in [*tokens, ("operator", ";")]:
        if kind == "word":
            words.append(text)
        elif kind == "file":
            diverted.append(unquote(text))
        else:
            if words or diverted:
                found.append(Simple(tuple(words) or (":",), before, tuple(diverted)))
                words, diverted, before = [], [], ";"
            if text in "()":
                found.append(Simple((text,), before, ()))
                before = ";"
            elif text not in ";\n":
                before = "|" if text == "|&" else text
    if before == "&":
        found.append(Simple((":",), before, ()))
    return found


def can_follow(commands: list[Simple]) -> bool:
    """False for loops, conditions and jobs in the background."""
    return not any(command.words[0] in _KEYWORDS or command.before == "&" for command in commands)


def _tokens(line: str) -> list[tuple[str, str]]:
    """Words, operators and the files that output is sent to. Input and here-documents are left out."""
    tokens: list[tuple[str, str]] = []
    documents: list[str] = []
    at, redirect = 0, ""
    while at < len(line):
        token = _TOKEN.match(line, at)
        if token is None:
            return []
        at, kind, text = token.end(), token.lastgroup, token[0]
        if kind == "redirect":
            redirect = text
        elif kind == "word" and redirect:
            if redirect.lstrip("0123456789") in ("<<", "<<-"):
                documents.append(unquote(text))
            elif ">" in redirect and not (redirect.endswith("&") and text.isdigit()):
                tokens.append(("file", text))
            redirect = ""
        elif kind:
            tokens.append((kind, text))
        while text == "\n" and documents:
            end = re.compile(rf"^\t*{re.escape(documents.pop(0))}$", re.MULTILINE).search(line, at)
            at = end.end() if end else len(line)
    return tokens
