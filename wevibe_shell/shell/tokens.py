"""Cuts a line of shell into words and operators. Every hook loads this, and `re` would take a sixth of its time."""

# The longest first.
REDIRECTS = ("<<<", "<<-", "<<", ">>", ">&", ">|", ">", "<&", "<")
OPERATORS = ("&&", "||", "|&", "|", ";", "&", "\n", "(", ")")
_WORD_ENDS = frozenset(" \t\r\n|;&()<>")


class OpenQuote(Exception):
    pass


def next_token(line: str, at: int) -> tuple[str, int]:
    """The kind of what starts here, and its end. The kinds are word, operator, redirect, and "" for what is skipped."""
    if line[at] in " \t\r":
        return "", at + 1
    if line.startswith("\\\n", at):
        return "", at + 2
    if line[at] == "#":
        return "", line_end(line, at)
    after_stream = at + 1 if line[at] in "0123456789&" else at
    if redirect := _starting(line, after_stream, REDIRECTS):
        return "redirect", after_stream + len(redirect)
    if operator := _starting(line, at, OPERATORS):
        return "operator", at + len(operator)
    while at < len(line) and line[at] not in _WORD_ENDS:
        at = _part_end(line, at)
    return "word", at


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _starting(line: str, at: int, choices: tuple[str, ...]) -> str:
    if not line.startswith(choices, at):
        return ""
    return next(choice for choice in choices if line.startswith(choice, at))


def _part_end(line: str, at: int) -> int:
    """Of a character, an escape, a quotation or a substitution."""
    first = line[at]
    if first in "'`":
        return _after(first, line, at + 1)
    if first == '"':
        return _after_double_quotes(line, at + 1)
    if first == "\\":
        if at + 1 == len(line):
            raise OpenQuote
        return at + 2
    if line.startswith("$(", at):
        nested = line.find("(", at + 2)
        close = line.find(")", at + 2, len(line) if nested < 0 else nested)
        if close >= 0:
            return close + 1
    return at + 1


def _after_double_quotes(line: str, at: int) -> int:
    while True:
        end = _after('"', line, at)
        inside = line[at : end - 1]
        backslashes = len(inside) - len(inside.rstrip("\\"))
        if backslashes % 2 == 0:
            return end
        at = end


def _after(quote: str, line: str, at: int) -> int:
    end = line.find(quote, at)
    if end < 0:
        raise OpenQuote
    return end + 1
