"""An episode, and the scene of a run."""

from typing import NamedTuple

from wevibe_shell.project.snapshot import Snapshot
from wevibe_shell.project.surroundings import Surroundings
from wevibe_shell.runners.model import Failure, Invocation


class Scene(NamedTuple):
    """A run and the project as it saw it."""

    number: int
    session: str
    at: float
    invocation: Invocation
    snapshot: Snapshot | None  # None where edits cannot be seen
    surroundings: Surroundings


class Episode(NamedTuple):
    id: int
    key: str
    failure: Failure  # as last seen
    last_red: int  # the number of that run
    reds: int = 1
    quiet_since: float | None = None  # when the run before its first red started
    first_head: str = ""  # the commit under its first red
    attempts: tuple[str, ...] = ()  # the edits that left this same error
    undoings: tuple[str, ...] = ()  # digests of the changes that would take them back


def title_of(failure: Failure) -> str:
    """What a person would call the thing that fails."""
    return failure.test or " ".join(filter(None, (failure.file, failure.code))) or failure.identity
