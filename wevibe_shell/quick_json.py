"""JSON for hooks, through the C half of `json`. Loading its other half would take a third of their time."""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WHITE_SPACE = " \t\r\n"


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(text: str) -> "Any":
    """As `json.loads`, which is left to say what is wrong."""
    bare = text.strip(_WHITE_SPACE)
    try:
        value, end = _json.make_scanner(_Defaults)(bare, 0)  # type: ignore[arg-type]
    except (StopIteration, ValueError, SystemError):  # Without `json`, Python 3.11 cannot make its error.
        value, end = None, -1
    if end == len(bare):
        return value
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    """As `json.dumps`."""
    encode = _json.make_encoder(None, _refuse, _json.encode_basestring_ascii, None, ": ", ", ", False, False, True)
    return "".join(encode(value, 0))


def _refuse(value: object) -> "Any":
    raise TypeError(f"a {type(value).__name__} is not JSON")
