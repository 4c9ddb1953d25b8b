"""Reads what changed between the scenes that are kept and the present one."""

from itertools import pairwise

from wevibe_shell.episodes.change import Change, Stage
from wevibe_shell.episodes.model import Scene
from wevibe_shell.episodes.stages import is_other_work
from wevibe_shell.episodes.table import EpisodeTable
from wevibe_shell.project.edits import Edits
from wevibe_shell.project.root import Worktree


class Timeline:
    """`copies` are those of the present scene, which the table may never get."""

    def __init__(self, table: EpisodeTable, worktree: Worktree, now: Scene, copies: dict[str, str]) -> None:
        self.table = table
        self.worktree = worktree
        self.now = now
        self.copies = copies
        self._changes: dict[int, Change] = {}

    def since(self, number: int) -> Change:
        """Episodes with the same last red share one Change, so that its diffs are read once."""
        if number not in self._changes:
            red = self.table.red(number)
            assert red is not None, "a foreign key keeps it"
            self._changes[number] = Change(red, self.now, self._edits(red, self.now))
        return self._changes[number]

    def stages_of(self, whole: Change, tests_ran: set[int]) -> list[Stage]:
        """The parts of a change, if other runs came between. Their diffs are read now, as the copies will go."""
        between = self.table.scenes_between(whole.red.number, self.now.number)
        between = [scene for scene in between if scene.number in tests_ran or is_other_work(scene, whole)]
        scenes = [whole.red, *between, self.now] if between else []
        stages = [Stage(old, new, self._edits(old, new), whole) for old, new in pairwise(scenes)]
        return [stage for stage in stages if stage.diffs or stage.packages]

    def _edits(self, old: Scene, new: Scene) -> Edits | None:
        if old.snapshot is None or new.snapshot is None:
            return None
        return Edits(self.worktree, old.snapshot, new.snapshot, self._copy)

    def _copy(self, content_id: str) -> str | None:
        return self.copies[content_id] if content_id in self.copies else self.table.copy(content_id)
