"""JSON for hooks, through the C half of `json`. Loading its other half would take a third of their time.

The C half is private and changes with Python, so `json` itself has the last word on whatever goes wrong there.
"""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WHITE_SPACE = " \t\r\n"


class _Defaults:
    strict = True
    array_hook = object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(text: str) -> "Any":
    bare = text.strip(_WHITE_SPACE)
    try:
        value, end = _json.make_scanner(_Defaults)(bare, 0)  # type: ignore[arg-type]
    except Exception:
        value, end = None, -1
    if end == len(bare):
        return value
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    try:
        encode = _json.make_encoder(None, _refuse, _json.encode_basestring_ascii, None, ": ", ", ", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value)


def _refuse(value: object) -> "Any":
    raise TypeError
