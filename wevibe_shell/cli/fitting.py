"""Fits an error or a fix into a few columns, by leaving out the words that tell least."""

import re
from collections.abc import Iterable

from wevibe_shell.cli.columns import cut, width_of
from wevibe_shell.memory.gist import ERROR_START, Gist, gist_of
from wevibe_shell.memory.model import Memory
from wevibe_shell.redact import redact
from wevibe_shell.text import one_line

LONGEST = 300
NARROWEST = 12
SHORT_WORD = 6
CUT = "…"
# The class or code at the start of an error, and a path in brackets at its end.
LEAST_TELLING = r"^(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?|error|[A-Z]+\d+): | \(/[^()]*\)$"
KEYWORDS = ("return", "const", "let", "var", "await", "self", "this")
QUOTED = r"""(?<!\w)(?:'[^']+'|"[^"]+"|`[^`]+`)"""
# A word with the space after it. Code and paths also break at their signs.
WORD = r"\S+?(?:(?<=[/(,=])|(?<=\))(?=\.\w)|(?!\S)) ?|\s"


def short_gist(memory: Memory, width: int) -> str:
    gist = gist_of(memory._replace(text=redact(memory.text)))
    return fitted_fix(gist._replace(fix=one_line(gist.fix, LONGEST)), max(width, NARROWEST))


def fitted_error(error: str, width: int) -> str:
    """The name that it ends on tells most, and then the first that it quotes."""
    if width_of(error) > width:
        error = re.sub(LEAST_TELLING, "", error)
    names = [found.span() for found in re.finditer(QUOTED, error)]
    ending = [(start, end) for start, end in names if end >= len(error.rstrip(".?"))]
    return _fitted(error, width, ending + names[:1])


def fitted_fix(gist: Gist, width: int) -> str:
    """Of a changed line, what is new tells most. Of a sentence, the command or name that it quotes."""
    fix = gist.fix
    if fix.startswith(("+ ", "- ")):
        old_names = {*re.findall(r"\w+", gist.replaced), *KEYWORDS}
        new_names = [found.span() for found in re.finditer(r"\w+", fix) if found[0] not in old_names]
        return _fitted(fix, width, [(0, 1), *new_names])
    if gist.error and width_of(fix) > width:
        fix = re.sub(f"`{ERROR_START}[^`]*`", CUT, fix)
    quoted = [found.span() for found in re.finditer("`[^`]+`", fix)]
    return _fitted(fix, width, quoted[:1])


def _fitted(text: str, width: int, telling: list[tuple[int, int]]) -> str:
    """Keeps the words in the `telling` spans while they fit, and then those that lead up to them or follow."""
    if width_of(text) <= width:
        return text
    words = list(re.finditer(WORD, text))
    kept: set[int] = set()

    def keep(indexes: Iterable[int]) -> None:
        for index in indexes:
            if width_of(_joined(words, kept | {index})) > width:
                return
            kept.add(index)

    keep(index for span in telling for index in _words_in(span, words))
    keep(range(max(kept, default=0), -1, -1))
    keep(range(len(words)))
    shown = _joined(words, kept)
    if width_of(shown) < width // 3:  # One word is most of it, as in a language that is written without spaces.
        return cut(text, width)
    return shown


def _words_in(span: tuple[int, int], words: list[re.Match[str]]) -> list[int]:
    start, end = span
    if start < SHORT_WORD:  # Leaving it out would save next to nothing.
        start = 0
    return [index for index, word in enumerate(words) if word.start() < end and start < word.end()]


def _joined(words: list[re.Match[str]], kept: set[int]) -> str:
    text = ""
    for index, word in enumerate(words):
        if index in kept:
            text += word[0]
        elif index == 0 or index - 1 in kept:  # The first of those that are left out.
            text += CUT + (" " if text.endswith(" ") else "")
    return re.sub(f" ?{CUT} ?$", CUT, text).rstrip()
