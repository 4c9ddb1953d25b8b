"""How a failure fails, with what belongs to one project and one run taken out."""

import hashlib
import re
from typing import NamedTuple

from wevibe_shell.runners.model import Failure


class Signature(NamedTuple):
    digest: str  # equal for the same way of failing
    summary: str  # one readable line
    bare: bool = False  # names no cause, so it matches only the same key
    key: str = ""
    excerpt: str = ""  # the error's own lines, from which all else is derived


def signature_of(failure: Failure, key: str, own_names: frozenset[str] = frozenset()) -> Signature:
    excerpt = failure.message[:300]
    shape = re.sub(r"\S*/\S*|\d+", "", excerpt)
    bare = bool(re.match(r"assert|expect\(|Error: expect\(", excerpt, re.IGNORECASE))
    return Signature(hashlib.sha256(shape.encode()).hexdigest()[:16], excerpt, bare, key, excerpt)


def missing_name(failure: Failure) -> str | None:
    found = re.search(r"(?:name|attribute) '(\w+)'|(\w+) is not (?:defined|a function)", failure.message)
    return (found[1] or found[2]) if found else None
