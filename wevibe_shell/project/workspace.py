"""What the matcher may ask about the project in which something fails. Nothing is read before it asks."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property

from wevibe_shell.memory.model import Place
from wevibe_shell.project.files import read_text
from wevibe_shell.rules.errors import stack_of
from wevibe_shell.runners.model import Failure

NEARBY = 3  # lines
MAX_FRAMES = 6


class LiveWorkspace:
    def __init__(self, root: str, failures: Mapping[str, Failure], command: str) -> None:
        self.root = root
        self.failures = failures
        self.command = command
        self._files: dict[str, tuple[str, ...]] = {}
        self._places: dict[str, Place] = {}

    def lines_of(self, path: str) -> tuple[str, ...]:
        if path not in self._files:
            text = None if "\0" in path else read_text(self.root, path)
            self._files[path] = tuple(text.split("\n")) if text else ()
        return self._files[path]

    def place(self, key: str) -> Place:
        if key not in self._places:
            self._places[key] = self._read_place(self.failures[key])
        return self._places[key]

    @cached_property
    def packages(self) -> Mapping[str, str]:
        from wevibe_shell.project.packages import installed_packages, python_prefixes

        folders = [os.path.join(self.root, failure.folder) for failure in self.failures.values() if failure.folder]
        folders = [*folders[:1], self.root]
        return installed_packages(folders, python_prefixes(folders, _program(self.command), os.environ), os.environ)

    @property
    def variables(self) -> Collection[str]:
        return os.environ.keys()

    def can_run(self, command: str) -> bool:
        """Whether its program is on PATH or, given as a path, in the project."""
        import shutil

        program = _program(command)
        return bool(shutil.which(os.path.join(self.root, program) if "/" in program else program))

    def _read_place(self, failure: Failure) -> Place:
        frames = stack_of(failure)[:MAX_FRAMES]
        lines: list[str] = []
        nearby: list[str] = []
        for path, number in frames:
            lines += self.lines_of(path)[number - 1 : number]
            nearby += self.lines_of(path)[max(0, number - 1 - NEARBY) : number + NEARBY]
        return Place(frames[0].path if frames else failure.file or "", tuple(lines), tuple(nearby))


def _program(command: str) -> str:
    return next((word for word in command.split() if word != "env" and "=" not in word), "")
