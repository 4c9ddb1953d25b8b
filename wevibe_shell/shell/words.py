"""Splits a line of shell into simple commands. Every hook loads this file, so it imports little."""

from wevibe_shell.shell.tokens import OpenQuote, line_end, next_token

ASSIGNMENT = r"[A-Za-z_]\w*="
MAX_LINE = 200_000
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
    if len(word) > 1 and word[0] == word[-1] != "\\" and word[0] in _QUOTING and _QUOTING.isdisjoint(word[1:-1]):
        return word[1:-1]
    import shlex  # It loads `re`.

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
        try:
            kind, end = next_token(line, at)
        except OpenQuote:
            return []
        at, text = end, line[at:end]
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
            at = _document_end(line, at, documents.pop(0))
    return tokens


def _document_end(text: str, at: int, delimiter: str) -> int:
    while at < len(text):
        end = line_end(text, at)
        if text[at:end].lstrip("\t") == delimiter:
            return end
        at = end + 1
    return len(text)
