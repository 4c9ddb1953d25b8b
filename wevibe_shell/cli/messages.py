"""The little that wv says after a wrapped command."""

import os
from collections.abc import Sequence

from wevibe_shell.loop.observation import Observation
from wevibe_shell.memory.model import Memory
from wevibe_shell.process.run import FinishedCommand
from wevibe_shell.project.session import HOST_TELLS, can_ask_inline, person_on
from wevibe_shell.settings import Settings
from wevibe_shell.store import candidates
from wevibe_shell.store.connection import Database
from wevibe_shell.store.counters import count
from wevibe_shell.text import count_of

USUAL_WIDTH = 80


def say(run: FinishedCommand, message: str) -> None:
    start = "\n" if run.stderr_mid_line else ""
    run.stderr_mid_line = False
    os.write(2, f"{start}wv: {message}\n".encode(errors="replace"))


def tell(db: Database, settings: Settings, run: FinishedCommand, observation: Observation, warning: str) -> None:
    queued = observation.queued
    if person_on(2):
        _tell_person(db, settings, run, observation)
    asks = bool(queued) and can_ask_inline()
    untold = bool(queued) and not asks and HOST_TELLS not in os.environ
    line = "; ".join(filter(None, (awaiting(len(queued)) if untold else "", warning)))
    if line:
        say(run, line)
    if asks:
        from wevibe_shell.gate.reviewer import review

        review(db, settings.inject_char_budget, lambda candidate: candidate.id in queued)
    tell_of_waiting(db, run, queued)


def tell_of_waiting(db: Database, run: FinishedCommand, just_queued: Sequence[int] = ()) -> None:
    """Once, of what runs with no person at them have left."""
    if not person_on(2):
        return
    left = candidates.announce(db, just_queued)
    if left:
        say(run, f"{count_of(left, 'memory', 'memories')} from an unattended run can be reviewed (wv review)")


def awaiting(number: int) -> str:
    return f"{count_of(number, 'memory awaits', 'memories await')} review by a person (wv review)"


def _tell_person(db: Database, settings: Settings, run: FinishedCommand, observation: Observation) -> None:
    kept = [memory for memory in observation.kept if memory.seen == 1]  # A known fix is no news.
    fixes = {memory.fix for memory in kept}  # One fix is filed under each name that it supplied.
    if len(fixes) == 1:
        say(run, f"kept this fix (wv memory show {kept[0].id})")
    elif kept:
        say(run, f"kept {len(fixes)} fixes (wv memory list)")
    if observation.handed_over:
        say(run, _hint("trusted fix", observation.handed_over, "wv context"))
    elif observation.hints and settings.hints and not observation.queued:
        say(run, _hint("seen before", observation.hints, "wv why"))
        count(db, "hints")


def _hint(label: str, memories: Sequence[Memory], command: str) -> str:
    """It fits one line of the terminal."""
    from wevibe_shell.cli.fitting import short_gist

    others = len({memory.id for memory in memories}) - 1
    ending = f", and {others} more ({command})" if others else f" ({command})"
    room = (os.get_terminal_size(2).columns or USUAL_WIDTH) - len(f"wv: {label}: {ending}")
    return f"{label}: {short_gist(memories[0], room)}{ending}"
