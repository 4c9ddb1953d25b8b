"""Literals that are assigned to secret names, told from variables, types and messages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wevibe_shell.redact.names import NAME_HINTS, is_secret_noun, is_unambiguous, may_name_secret, names_secret
from wevibe_shell.redact.patterns import PLACEHOLDER, REDACTED, hinted_matches, looks_generated, regex

_ASSIGNMENT = r"""(?x) (?<![\w-]) (?P<name>[\w-]{3,80}+) (?:
    (?: \\?["'] \]? )? (?: :[ ]?(?:str|string|String|&str|&'static[ ]str|bytes|Final) (?=[ ]?=) )?
    (?P<sign> [ \t]{0,40}+ (?: [=!]==? | => | [:?]?= | :(?!:) ) [ \t]{0,40}+ )
  | (?P<space> [ ] | ["'],[ ]?(?=["']) ) )"""
_QUOTED = r"""(?x) [bru]? (?: \\"(.{1,4096}?)\\" | "{3}(.{1,4096}?)"{3}
  | "((?:[^"\\\n]|\\.){1,4096}+)" | '((?:[^'\\\n]|\\.){1,4096}+)' | `([^`\n]{1,4096}+)` )"""
_BARE = r"""["']?((?:[^\s"'`,;&)\\\x1b]|[&,;)](?=\w[^\s"'`)\\=]{0,64}+(?:\s|$)))++)"""
_WRAPPED = r"""\(?\r?\n[-+]?[ \t]{1,40}+(?=[bru]?["'`])"""  # A formatter puts a long value on the next line.
_CODE = r"[&*!@]?[A-Za-z_$][\w$]*+(?:[(\[<]|::|!\(|->|(?:\??\.[A-Za-z_]\w{0,30}+)+(?:[(\[!]|$))|[-(\[{<|>/~]|\.\.?/"
PLAIN_WORDS = frozenset(
    """true false none null nil undefined yes no on off str string bytes int bool boolean number any object unknown
    required optional missing invalid expired include omit same-origin read write inherit await new
    option options flag argument must needs requires""".split()  # noqa: SIM905
)


class _Assignment(NamedTuple):
    name: str
    span: tuple[int, int]


def find_assignments(text: str, lowered: str) -> Iterator[_Assignment]:
    done = 0
    for match in hinted_matches(regex(_ASSIGNMENT), NAME_HINTS, text, lowered):
        if match.start() >= done and names_secret(match["name"]) and (span := _literal_after(match)):
            done = span[1]
            yield _Assignment(match["name"], span)


def _literal_after(assignment: re.Match[str]) -> tuple[int, int] | None:
    text, name, start = assignment.string, assignment["name"], assignment.end()
    if assignment["space"] == " " and not (name.startswith("--") and is_secret_noun(name)):
        return None
    if assignment["space"] and not name.startswith("--"):  # A list of names, unless it is setenv("NAME", "value").
        before = text[max(0, assignment.start() - 16) : assignment.start()].lower()
        if not before[:-1].endswith(("setenv(", "putenv(", "set_var(", "setdefault(", "getenv(", "environ.get(")):
            return None
    if "=" in (assignment["sign"] or "") and (wrapped := regex(_WRAPPED).match(text, start)):
        start = wrapped.end()
    if quoted := regex(_QUOTED).match(text, start):
        group = quoted.lastindex or 0
        return quoted.span(group) if _is_quoted_secret(name, quoted[group]) else None
    # The bounded look decides, so that a long run that is no secret is not read again for each name in it.
    bare = regex(_BARE).match(text, start, start + 256)
    if bare and _is_bare_secret(assignment, bare):
        return (regex(_BARE).match(text, start) or bare).span(1)
    return None


def _is_quoted_secret(name: str, value: str) -> bool:
    # The quote that ends a prompt, as in input("Password: "), opens no value.
    if value[0] in " ,)+;" or value.lower() in PLAIN_WORDS or regex(PLACEHOLDER).match(value):
        return False
    if value.startswith("-----BEGIN") or (" " in value and may_name_secret(value.lower()) and value[0].isupper()):
        return False  # A private key has had its own pass, and "Password is required" is a message.
    return any(map(str.isalnum, value)) if is_unambiguous(name) else _looks_like_token(value)


def _looks_like_token(value: str) -> bool:
    """Under a name that may mean something else, the value has to speak for itself."""
    if not regex(r"[\w+/=.:~-]{6,}").fullmatch(value):
        return False
    return looks_generated(value) or (len(value) >= 16 and value.count("-") >= 2)


def _is_bare_secret(assignment: re.Match[str], bare: re.Match[str]) -> bool:
    """Without quotes, only the syntax around a word tells a literal from a variable or a type."""
    text, name, sign, value = assignment.string, assignment["name"], assignment["sign"], bare[1]
    if value.lower() in PLAIN_WORDS or len(value) < 3 or regex(PLACEHOLDER).match(value) or REDACTED in value:
        return False
    if (sign is None and value.rstrip("]").isalpha() and value.isupper()) or "==" in (sign or ""):
        return False  # A usage line, as in `--token TOKEN`, or a comparison.
    following = text[bare.end() : bare.end() + 1]
    in_shell = sign is None or (
        sign == "=" and (name.isupper() or name.startswith("--")) and following not in (",", ")")
    )
    if in_shell and is_unambiguous(name):
        return not regex(r"-|[~.]?/[a-z]+/|[\w.]+[(\[]['\"]?$|(?:os|process|self|settings)\.").match(value)
    if regex(_CODE).match(value) and not (value[0] == "/" and len(value) >= 40):
        return False
    if value.isidentifier() and regex(
        r"(?i)(?:pass(?:word)?|token|secret|key)(?:$|_|\d$)|_\d?[a-z]{3,}\d{0,3}$"
    ).search(value):
        return False  # Another variable, such as old_password or token2.
    if not is_unambiguous(name):
        return _looks_like_token(value)
    if looks_generated(value):
        return True
    if following in (",", ")") or sign is None:
        return False
    if sign == "=":
        return True  # As in a query, a connection string or a properties file.
    before = text[max(0, assignment.start() - 80) : assignment.start()].rpartition("\n")[2]
    is_yaml = sign.strip() == ":" and not before.strip(" \t+-E>") and following in ("", "\r", "\n")
    return not regex(r"[A-Za-z_]*$").match(value) or (is_yaml and value.islower() and len(value) >= 6)
