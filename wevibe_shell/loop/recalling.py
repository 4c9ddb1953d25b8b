"""Looks a red run's errors up, and carries out what `rules/response.py` says of each match."""

from typing import NamedTuple

from wevibe_shell.gate.queue import Wanted, enqueue, hand_over, shown_text
from wevibe_shell.gate.recall import for_episodes
from wevibe_shell.gate.trust import home_of, is_trusted
from wevibe_shell.loop.observation import Observation
from wevibe_shell.loop.parsed_run import ParsedRun
from wevibe_shell.memory.model import Match, Memory
from wevibe_shell.project.session import Session
from wevibe_shell.rules.model import Episode
from wevibe_shell.rules.progress import Progress
from wevibe_shell.rules.response import Response, Situation, is_no_edit, response_to
from wevibe_shell.store import candidates, decisions, episodes, notes
from wevibe_shell.store.connection import Database, transaction
from wevibe_shell.store.counters import count
from wevibe_shell.text import count_of, digest

MAX_QUESTIONS = 3


class Found(NamedTuple):
    wanted: Wanted
    response: Response
    keys: list[str]

    @property
    def match(self) -> Match:
        return self.wanted.offer.match


def recall(db: Database, session: Session, parsed: ParsedRun, progress: Progress, kept: list[Memory]) -> Observation:
    """`kept` are this run's own fixes, which are no news."""
    project = parsed.project
    just_kept = {memory.id for memory in kept}
    matched = Lookup(db, session, parsed, progress, just_kept).matches()
    found = [it for it in matched if it.match.memory.id not in just_kept]
    found.sort(key=lambda it: it.match.score, reverse=True)
    to_hand_over = [it.wanted for it in found if it.response is Response.HAND_OVER]
    to_ask = _one_for_each_fix([it.wanted for it in found if it.response is Response.ASK])[:MAX_QUESTIONS]
    hints = [it.match.memory for it in found if it.response is Response.HINT]
    with transaction(db):
        candidates.claim(db, session.id)
        handed_over = hand_over(db, project, session.id, to_hand_over)
        queued = enqueue(db, project, session.id, to_ask)
        count(db, "recalls", bool(queued or handed_over))
        notes.note_matches(db, project.root, _as_noted(found))
        if queued or handed_over:
            recalled = count_of(len(queued) + len(handed_over), "memory", "memories")
            notes.note_recall(db, project.root, f"recalled {recalled}")
        elif progress.repeated:
            why_not = "its matches were offered already" if found else "no memory matched"
            if matched and not found:
                why_not = "its only match is the fix that this run kept"
            notes.note_recall(db, project.root, f"searched, but {why_not}")
    return Observation(kept, queued, handed_over, hints)


class Lookup:
    """Reads the store, the sources and the disk, so it comes before the write lock."""

    def __init__(
        self, db: Database, session: Session, parsed: ParsedRun, progress: Progress, just_kept: set[str]
    ) -> None:
        self.db = db
        self.just_kept = just_kept
        self.session = session
        self.project = parsed.project
        self.now = progress.history.now
        self.repeated = {episode.key for episode in progress.repeated}
        ids = episodes.open_ids(db, self.project.root)
        still_open = [it._replace(id=ids[it.key]) for it in progress.red if it.key in ids]
        self.red = {episode.id: episode for episode in still_open if episode.failure.has_cause}

    def matches(self) -> list[Found]:
        """An old error is looked up too: this may be the first time that this session meets it."""
        repeats = [it for it in self.red.values() if it.key in self.repeated]
        others = [it for it in self.red.values() if it.key not in self.repeated]
        wanted = self._search(repeats, local_only=False)
        wanted += self._search([it for it in others if self._has_new_error(it)], local_only=True)
        wanted += self._search([it for it in others if not self._has_new_error(it)], local_only=True)
        found = []
        for item in wanted:
            red = [self.red[id] for id in item.episodes]
            response = response_to(self._situation(item.offer.match, red))
            found.append(Found(item, response, [episode.key for episode in red]))
        return found

    def _search(self, red: list[Episode], local_only: bool) -> list[Wanted]:
        if not red:
            return []
        command = " ".join(self.now.invocation.argv)
        return for_episodes(self.db, self.project, self.session.id, red, command, local_only, self.just_kept)

    def _situation(self, match: Match, red: list[Episode]) -> Situation:
        memory, text = match.memory, shown_text(match.memory)
        home = home_of(self.project.worktree)
        left_over = bool(self.session.agent) and candidates.is_unclaimed(self.db, home, text)
        return Situation(
            accepted=left_over or is_trusted(self.db, self.project, memory.id, text),
            denials=decisions.count_denials(self.db, home, digest(text)),
            repeat=red[0].key in self.repeated,
            new_error=self._has_new_error(red[0]),
            returned=is_no_edit(memory) and self._had_before(match, red[0]),
        )

    def _has_new_error(self, episode: Episode) -> bool:
        return episode.results[-1].first_run == self.now.number

    def _had_before(self, match: Match, episode: Episode) -> bool:
        """A fix that was found here again only adds to the count of another project's memory."""
        stored = match.memory.signature
        is_same = stored is not None and match.signature is not None and stored.digest == match.signature.digest
        if is_same and match.memory.origin.fingerprint == self.project.fingerprint:
            return True
        return episodes.had_error(self.db, self.project.root, episode.failure.message)


def _one_for_each_fix(wanted: list[Wanted]) -> list[Wanted]:
    first: dict[str, Wanted] = {}
    for item in wanted:
        memory = item.offer.match.memory
        first.setdefault(memory.fix or memory.id, item)
    return list(first.values())


def _as_noted(found: list[Found]) -> list[notes.RedMatch]:
    """A memory that matches several errors is listed once, with its best score."""
    noted: dict[str, notes.RedMatch] = {}
    for it in found:
        id = it.match.memory.id
        noted.setdefault(id, notes.RedMatch(id, round(it.match.score, 3), [])).keys.extend(it.keys)
    return list(noted.values())
