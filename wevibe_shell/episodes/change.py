"""All that differs between a red run and a later run."""

import re
from functools import cached_property
from typing import NamedTuple

from wevibe_shell.episodes.diff import FileDiff, diff_of
from wevibe_shell.episodes.model import Episode, Scene
from wevibe_shell.episodes.silencing import Silencing
from wevibe_shell.episodes.undoing import undoings_of
from wevibe_shell.project.edits import Edits
from wevibe_shell.runners.options import behaviour_options, launcher_of, selection
from wevibe_shell.text import one_line

ATTEMPT_WIDTH = 110
UNINSTALLED = "Uninstalled the package"


class Change:
    """`edits` is None where they cannot be seen. Only runs of one session have surroundings that compare."""

    def __init__(self, red: Scene, later: Scene, edits: Edits | None) -> None:
        self.red = red
        self.later = later
        self.edits = edits
        self.same_session = red.session == later.session

    @property
    def swapped(self) -> bool:
        return self.edits is not None and self.edits.swapped

    @cached_property
    def diffs(self) -> list[FileDiff]:
        return [diff_of(edit) for edit in self.edits.files] if self.edits else []

    @cached_property
    def silencing(self) -> Silencing:
        return Silencing(self.diffs)

    @cached_property
    def packages(self) -> dict[str, str]:
        """Each package that differs, with a sentence about it."""
        old, new = self.red.surroundings.packages, self.later.surroundings.packages
        names = _differing(old, new) if self.same_session else []
        # Among many packages, the versions of indirect ones are not read. That is no change of version.
        names = [name for name in names if not (name in old and name in new and "" in (old[name], new[name]))]
        return {name: _package_step(name, old.get(name), new.get(name)) for name in names}

    def packages_named(self, error: str) -> list[str]:
        """The sentences about those that the error names, as whole words: `co` is not in "could"."""
        words = "-{}-".format(re.sub(r"[\W_]+", "-", error.lower()))
        return [step for name, step in self.packages.items() if re.sub(r"[\W_]+", "-", f"-{name}-").lower() in words]

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each variable that differs, with what happened to it."""
        old, new = self.red.surroundings.variables, self.later.surroundings.variables
        if old is None or new is None or not self.same_session:
            return {}
        return {
            name: "Set" if name not in old else "Changed" if name in new else "Unset" for name in _differing(old, new)
        }

    @cached_property
    def launcher(self) -> str:
        """How the tool was started, if that differs, as `python -m pytest` does from `pytest`."""
        old, new = (launcher_of(scene.invocation.argv) for scene in (self.red, self.later))
        return f"Ran it as `{new}`, not `{old}`" if old != new and self.same_session else ""

    @cached_property
    def options(self) -> list[str]:
        old, new = (behaviour_options(scene.invocation.argv) for scene in (self.red, self.later))
        steps = [f"Ran with {option}" for option in new if option not in old]
        steps += [f"Ran without {option}" for option in old if option not in new]
        return steps if self.same_session else []

    @cached_property
    def same_selection(self) -> bool:
        return selection(self.red.invocation.argv) == selection(self.later.invocation.argv)

    @cached_property
    def undoings(self) -> list[str]:
        return undoings_of(self.diffs)

    @cached_property
    def attempt(self) -> str:
        """The edit in one line, for the list of those that did not help."""
        largest = max(self.diffs, key=lambda diff: diff.size)
        others = f" and {len(self.diffs) - 1} more" if len(self.diffs) > 1 else ""
        steps = [f"added `{line.strip()}`" for line in largest.added if line.strip()]
        steps += [f"removed `{line.strip()}`" for line in largest.removed if line.strip()]
        return one_line(f"{largest.path}{others}: {steps[0] if steps else 'changed'}", ATTEMPT_WIDTH)


class Stage(Change):
    """A part of a change. Another command on the way has other packages, variables and options, which do not count."""

    def __init__(self, red: Scene, later: Scene, edits: Edits | None, whole: Change) -> None:
        super().__init__(red, later, edits)
        self.packages = {name: step for name, step in whole.packages.items() if name in self.packages}
        self.variables = {name: verb for name, verb in whole.variables.items() if name in self.variables}
        self.options = [step for step in whole.options if step in self.options]
        self.launcher = whole.launcher


class Closed(NamedTuple):
    """An episode that turned green, and all that changed since its last red."""

    episode: Episode
    change: Change
    stages: list[Stage]  # the parts of that change, if other runs came between


def _differing(old: dict[str, str] | dict[str, int], new: dict[str, str] | dict[str, int]) -> list[str]:
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


def _package_step(name: str, old: str | None, new: str | None) -> str:
    if new is None:
        return f"{UNINSTALLED} {name}"
    if old is None:
        return f"Installed the package {name} {new}".rstrip()
    return f"Changed the package {name} from {old} to {new}"
