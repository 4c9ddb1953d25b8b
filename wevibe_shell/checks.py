"""One line of `wv doctor`. A module offers `checks() -> Iterable[Check]` and is named in cli/doctor.py."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """`found` says what is so, and never quotes a memory or a secret. Only `broken` makes the doctor exit with 1."""

    name: str
    status: Literal["ok", "warning", "broken"]
    found: str
    cure: str = ""


def ok(name: str, found: str) -> Check:
    return Check(name, "ok", found)


def warning(name: str, found: str, cure: str) -> Check:
    return Check(name, "warning", found, cure)


def broken(name: str, found: str, cure: str) -> Check:
    return Check(name, "broken", found, cure)
