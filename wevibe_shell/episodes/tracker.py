"""Moves a worktree's episodes on by one run."""

from itertools import pairwise

from wevibe_shell.episodes.change import Change
from wevibe_shell.episodes.model import Episode, Scene
from wevibe_shell.episodes.runs import previous_start
from wevibe_shell.episodes.sighting import Sighting
from wevibe_shell.episodes.stages import is_other_work
from wevibe_shell.episodes.table import EpisodeTable
from wevibe_shell.memory.signature import signature_of
from wevibe_shell.project.edits import Edits
from wevibe_shell.runners.model import Failure

KEPT_ATTEMPTS = 3


class Tracker:
    """Looks at the project when it is made. `advance` belongs in a transaction, and fills the lists."""

    def __init__(self, table: EpisodeTable, sighting: Sighting, number: int, session: str) -> None:
        self.table = table
        self.sighting = sighting
        self.failures = sighting.failures
        self.scene, self.copies = sighting.survey(table, number, session)
        self.changes: dict[int, Change] = {}
        self.retried = False  # some failure came back with no edit
        self.repeated: list[Episode] = []  # red again after an edit
        self.closed: list[tuple[Episode, Change]] = []
        self.dropped: list[Episode] = []  # ended with nothing to learn

    def advance(self) -> None:
        table, new = self.table, dict(self.failures)
        if new:
            table.keep_red(self.scene, self.copies)
        again = []
        episodes = table.open_episodes()
        for episode in episodes:
            change = self._change_since(episode.last_red)
            if change.swapped:
                self.dropped.append(episode)
            elif episode.key in new:
                again.append((episode, new.pop(episode.key), change))
            elif episode.last_red < self.scene.number:  # A run that started before that red cannot undo it.
                self._look_for_pass(episode, change)
        # An edit that mended or moved another failure was meant for that one.
        progress = bool(self.closed) or not all(_same_error(episode, failure) for episode, failure, _ in again)
        for episode, failure, change in again:
            self._red_again(episode, failure, change, progress)
        tests_ran = {episode.last_red for episode in episodes if episode.failure.name}
        for change in {change for _, change in self.closed}:
            change.stages = self._stages_of(change, tests_ran)
        some_stay_open = len(episodes) > len(self.closed) + len(self.dropped)
        if self.closed and some_stay_open and not self.failures:  # The scene sets this fix apart from theirs.
            table.keep_red(self.scene, self.copies)
        table.delete([episode.id for episode in self.dropped] + [episode.id for episode, _ in self.closed])
        quiet_since = previous_start(table.db, table.root, self.scene.number)
        for key, failure in new.items():
            table.open(key, failure, self.scene, quiet_since)
        table.drop_unused()

    def why_no_recall(self) -> str | None:
        if self.sighting.interrupted:
            return "the run was interrupted"
        if self.repeated:
            return None
        if self.scene.snapshot is None:
            return "edits cannot be seen here: this is the home folder, or it has too many files outside git"
        return "there was no edit since the previous red" if self.retried else "it was the first red"

    def _red_again(self, episode: Episode, failure: Failure, change: Change, progress: bool) -> None:
        attempts = episode.attempts
        if not change.edits and _is_terser(failure, episode.failure):
            failure = failure._replace(message=episode.failure.message, detail=episode.failure.detail)
        if not _same_error(episode, failure):
            attempts = ()
        elif change.edits and not progress:
            attempts = (*attempts, change.attempt)[-KEPT_ATTEMPTS:]
        episode = episode._replace(
            failure=failure, last_red=self.scene.number, reds=episode.reds + 1, attempts=attempts
        )
        self.table.update(episode)
        if change.edits:
            self.repeated.append(episode)
        else:
            self.retried = True

    def _look_for_pass(self, episode: Episode, change: Change) -> None:
        report, failure = self.sighting.report, episode.failure
        verdict = report.verdict(failure, change.red.invocation)
        if verdict == "unknown":
            return
        silencing, named = change.silencing, report.names(failure)
        if named and verdict == "passed":
            self.closed.append((episode, change))
        elif silencing.deleted(failure) or (verdict == "passed" and silencing.silenced(failure)):
            self.dropped.append(episode)
        # Some runners only count their skips. The diff may then show that it was another test that went.
        elif verdict == "passed" or (silencing.drops_tests and not named and not silencing.silenced(failure)):
            self.closed.append((episode, change))

    def _change_since(self, number: int) -> Change:
        if number not in self.changes:
            red = self.table.red(number)
            assert red is not None, "a foreign key keeps it"
            self.changes[number] = self._change(red, self.scene)
        return self.changes[number]

    def _stages_of(self, whole: Change, tests_ran: set[int]) -> list[Change]:
        """Reading their diffs now matters: the copies go with the episodes."""
        between = self.table.scenes_between(whole.red.number, self.scene.number)
        between = [scene for scene in between if scene.number in tests_ran or is_other_work(scene, whole)]
        scenes = [whole.red, *between, self.scene] if between else []
        stages = [self._change(old, new).within(whole) for old, new in pairwise(scenes)]
        return [stage for stage in stages if stage.diffs or stage.packages]

    def _change(self, old: Scene, new: Scene) -> Change:
        if old.snapshot is None or new.snapshot is None:
            return Change(old, new, None)
        return Change(old, new, Edits(self.sighting.project.worktree, old.snapshot, new.snapshot, self._copy))

    def _copy(self, content_id: str) -> str | None:
        return self.copies[content_id] if content_id in self.copies else self.table.copy(content_id)


def _same_error(episode: Episode, failure: Failure) -> bool:
    before = episode.failure
    return before.message == failure.message or signature_of(before, "").digest == signature_of(failure, "").digest


def _is_terser(now: Failure, before: Failure) -> bool:
    """Whether a reporter such as --tb=no gives the same error cut short, or only says that the test failed."""
    same = now.message == "failed" or before.message.startswith(now.message.removesuffix("..."))
    return same and "\n" not in now.detail and "\n" in before.detail
