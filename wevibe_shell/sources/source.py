"""What every source offers."""

from typing import NamedTuple

from wevibe_shell.memory.model import Match

LOCAL = "local"


class Offer(NamedTuple):
    match: Match
    source: str
    warnings: tuple[str, ...] = ()  # shown on the card
