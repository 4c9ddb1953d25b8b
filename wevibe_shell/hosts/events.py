"""Reads what a host sends: one JSON object, whose fields are checked as they are used."""

import sys

from wevibe_shell import quick_json
from wevibe_shell.errors import WvError
from wevibe_shell.settings import Table

MAX_EVENT_BYTES = 64 << 20


def read_event() -> Table:
    if sys.stdin.isatty():
        raise WvError("wv hook is for agent hosts; send it one JSON object on stdin")
    return parse_event(sys.stdin.buffer.read(MAX_EVENT_BYTES + 1))


def parse_event(data: bytes) -> Table:
    """A field that is null counts as left out."""
    if len(data) > MAX_EVENT_BYTES:
        raise WvError(f"the hook's input is over {MAX_EVENT_BYTES >> 20} MiB; send the end of a long output")
    try:
        values = quick_json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError) as error:
        raise WvError(f"the hook's input is not JSON ({error}); send one object") from None
    if not isinstance(values, dict):
        raise WvError("the hook's input is not a JSON object; send one")
    return Table("the hook's input", {name: value for name, value in values.items() if value is not None})


def required(event: Table, name: str) -> str:
    if value := event.get(name, ""):
        return value
    raise event.refuse(name, "given")
