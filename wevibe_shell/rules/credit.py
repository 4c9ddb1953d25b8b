"""Decides what gets the credit for an error's end: edits, packages, variables, the line, or commands."""

import re
from collections.abc import Collection
from typing import NamedTuple, TypeVar

from wevibe_shell.memory.fix import Delta, Fix
from wevibe_shell.rules.diff import Piece, joined
from wevibe_shell.rules.errors import is_assertion, is_transient
from wevibe_shell.rules.history import History
from wevibe_shell.rules.lines import correction_of, is_install, only_installs, typed
from wevibe_shell.rules.relevance import Candidates, Subject
from wevibe_shell.rules.surroundings import steers, surroundings_since
from wevibe_shell.rules.ties import MIN_NAME, Tie, dashed
from wevibe_shell.runners.options import selection

MAX_PACKAGES = 5
MAX_VARIABLES = 3
MAX_COMMANDS = 2
ENVIRONMENT_SWITCH = ("VIRTUAL_ENV", "CONDA_PREFIX")
NO_FILE = r"(?i)no such file|ENOENT"
VERSION_MARK = r"(?<=.)[=<>~@]"  # as in numpy<2 and jest@29

T = TypeVar("T")


class Cure(NamedTuple):
    """The core of a fix, without what it needs."""

    edits: list[Piece]
    deltas: list[Delta]
    commands: list[str]


class Credit:
    """What differs since the error's last red can be its cure. What came before counts only as a part of that."""

    def __init__(self, subject: Subject, candidates: Candidates, history: History) -> None:
        self.subject = subject
        self.candidates = candidates
        self.red, self.now = history.runs[subject.last_run], history.now
        self.late = surroundings_since(history, subject.last_run)
        self.net = surroundings_since(history, subject.first_run)
        self.clues = subject.latest[0]
        self.correction = None
        if not subject.failure.test:
            self.correction = correction_of(self.clues.failure, self.red.invocation, self.now.invocation)
        if only_installs(self.now.invocation) and not self._corrects_a_word():
            self.late = self.late._replace(packages=list(filter(self._came_before_install, self.late.packages)))
            self.net = self.net._replace(packages=list(filter(self._came_before_install, self.net.packages)))

    def fix(self, loaded: Collection[str] | None, doubtful: bool) -> Fix:
        """`loaded` are the files that the failing code loads, if known. If `doubtful`, only a named cure counts."""
        edits, deltas, commands = self._named_cure() or self._likeliest_cure(loaded, doubtful)
        pieces = self.candidates.completed(edits, [delta.name for delta in _of_kind("package", deltas)])
        used = [delta for delta in self.net.packages if delta not in deltas and _is_used_by(delta.name, pieces)]
        deltas = _without_indirect(deltas + used[:MAX_PACKAGES])
        commands = commands + self._installs_of(deltas, commands)
        deltas = self._without_unasked(deltas, commands)
        changes_line = self._corrects_a_word() or any(delta in self.late.line for delta in deltas)
        line = typed(self.now.invocation) if changes_line else ""
        return Fix(hunks=joined(pieces), commands=tuple(commands), deltas=tuple(deltas), line=line)

    def names_cure(self) -> bool:
        """Whether the error names a package, variable, option or command that differs."""
        return bool(self._named_deltas() or self._named_commands() or self.correction)

    def anything_differs(self) -> bool:
        late = self.late
        line = _of_kind("option", late.line) + _of_kind("variable", late.line)
        return bool(late.packages or late.interpreters or late.commands or line or self._variables())

    def _came_before_install(self, package: Delta) -> bool:
        """What an install brings once it works is its result, and no cure."""
        missing = self.clues.missing if self.clues.misses_module else None
        return dashed(package.name) in dashed(" ".join([*self.net.commands, missing or ""]))

    def _named_cure(self) -> Cure | None:
        """What the error names outside the files. Beside that, an edit counts only if it is named too."""
        deltas = self._named_deltas()
        commands = self._named_commands()
        if _of_kind("package", deltas):  # An install that was undone again left no package.
            commands = [it for it in commands if not is_install(it) or _names_any(it, self.net.packages)]
        if not (deltas or commands or self._corrects_a_word()):
            return None
        return Cure(self.candidates.tied(Tie.NAME), deltas, commands)

    def _likeliest_cure(self, loaded: Collection[str] | None, doubtful: bool) -> Cure:
        edits = self.candidates.tied(Tie.FILE)
        comes_and_goes = is_transient(self.subject.failure)
        if doubtful and comes_and_goes:
            return Cure(edits, [], [])
        if self.candidates.has_late_edit and not self.candidates.late:
            return Cure([], self._line(), [])  # It probably went with the edit for another error.
        deltas = self._unnamed_deltas(self.candidates.best if edits else Tie.NONE)
        if edits or deltas or doubtful:
            return Cure(edits, deltas, [])
        edits = [] if comes_and_goes else self.candidates.only_difference(loaded)
        return Cure(edits, [], []) if edits else self._last_resort()

    def _corrects_a_word(self) -> bool:
        return self.correction is not None and bool(self.correction.new)

    def _named_deltas(self) -> list[Delta]:
        packages = self._named_packages()
        variables = self.late.variables + _of_kind("variable", self.late.line)
        options = [delta for delta in _of_kind("option", self._line()) if delta.new is not None]
        words = set(re.findall(r"[\w-]+", self.clues.error)) | self.clues.used
        named = [delta for delta in variables + options if re.split("[ =]", delta.name)[0] in words]
        if packages and self._is_switch():  # It was not installed: it is found in the other environment.
            named += self._other_installation()
        return packages[:MAX_PACKAGES] + named

    def _named_packages(self) -> list[Delta]:
        changed = self.late.packages
        if self._is_switch() and not self.clues.misses_module and self.candidates.best >= Tie.NAME:
            return []  # Two environments differ in much, and the edit is the likelier cure.
        named = [delta for delta in changed if self.clues.names_package(delta.name)]
        only_went = bool(named) and all(delta.new is None for delta in named)
        if only_went and len(changed) <= MAX_PACKAGES:
            return changed  # It made room for one that the error does not name.
        return named

    def _named_commands(self) -> list[str]:
        return [command for command in self.late.commands if self._names_command(command)][-MAX_COMMANDS:]

    def _names_command(self, command: str) -> bool:
        if command in self.clues.error:
            return True
        words = re.findall(r"[\w@/.:-]+", self.clues.error)
        shown = self.clues.names | {word for word in words if not word.isalpha()}
        arguments = [re.split(VERSION_MARK, word)[0] for word in command.split()[2:]]
        return any(word in shown and len(word) >= MIN_NAME for word in arguments)

    def _unnamed_deltas(self, best: Tie) -> list[Delta]:
        """`best` is the tie of the edits that are kept. The closer it is, the less else can be the cure."""
        if best > Tie.CONFIGURATION and not self.clues.misses_module:
            return []
        if self.late.interpreters and best < Tie.LINE:
            return self._other_installation()
        variables = []
        if best <= Tie.FILE:
            if self._line():
                return self._line()
            variables = [delta for delta in self._variables() if delta.name != "PATH"]
        if self._is_switch():
            return [delta for delta in variables if delta.name in ENVIRONMENT_SWITCH]
        if self.candidates.late:  # Beside an edit, it is not enough that a variable is new.
            variables = [delta for delta in variables if steers(delta._replace(old="", new=""))]
        return self._unnamed_packages(best) + _if_at_most(MAX_VARIABLES, variables)

    def _unnamed_packages(self, best: Tie) -> list[Delta]:
        may_be_library = self.clues.misses_module or best == Tie.CONFIGURATION or bool(self.clues.libraries)
        if self.candidates.late and not may_be_library:  # Other work installs into a shared environment too.
            return []
        return _if_at_most(MAX_PACKAGES, self.late.packages)

    def _other_installation(self) -> list[Delta]:
        return self.late.interpreters + _of_kind("launcher", self.late.line)

    def _last_resort(self) -> Cure:
        """What is left when no edit is tied to the error."""
        deltas = self.late.packages or self._variables()
        commands = self.late.commands
        if not (deltas or commands) and re.search(NO_FILE, self.clues.error):
            commands = _if_at_most(1, self.late.tasks)
        return Cure([], _if_at_most(MAX_VARIABLES, deltas), _if_at_most(MAX_COMMANDS, commands))

    def _line(self) -> list[Delta]:
        """The differences of the line that can explain a pass."""
        return [delta for delta in self.late.line if self._can_explain(delta)]

    def _can_explain(self, delta: Delta) -> bool:
        failure = self.subject.failure
        if delta.kind == "launcher" and (is_assertion(failure) or is_transient(failure)):
            return False
        if self.correction is not None:
            return True
        if delta.kind == "launcher":
            return bool(self.clues.missing) or not self.candidates.late
        if self.clues.misses_module:
            return True
        if delta.kind == "folder":
            return "such file" in self.clues.error
        return selection(self.red.invocation.argv) == selection(self.now.invocation.argv)

    def _variables(self) -> list[Delta]:
        """The shells of two sessions differ in much."""
        return list(filter(steers, self.late.variables)) if self.red.session == self.now.session else []

    def _is_switch(self) -> bool:
        """Whether the run used another installation, in which any number of packages differ."""
        if self.late.interpreters or any(delta.name in ENVIRONMENT_SWITCH for delta in self.late.variables):
            return True
        return len(self.late.packages) > MAX_PACKAGES and any(delta.kind == "launcher" for delta in self.late.line)

    def _without_unasked(self, deltas: list[Delta], commands: list[str]) -> list[Delta]:
        """Where an install names a package, the new ones that neither it nor the error names only came along."""
        asked = dashed(" ".join(filter(is_install, commands)))
        new = [delta for delta in _of_kind("package", deltas) if delta.old is None]
        unasked = [delta for delta in new if dashed(delta.name) not in asked]
        if len(unasked) == len(new):
            return deltas
        return [delta for delta in deltas if delta not in unasked or self.clues.names_package(delta.name)]

    def _installs_of(self, deltas: list[Delta], kept: list[str]) -> list[str]:
        """The commands that brought the packages which are kept."""
        packages = _of_kind("package", deltas)
        if not packages:
            return []
        # An earlier install that names them did not bring what came only after the last red.
        since = self.late if all(delta in self.late.packages for delta in packages) else self.net
        installs = [command for command in since.commands if is_install(command) and command not in kept]
        naming = [command for command in installs if _names_any(command, packages)]
        recent = [command for command in installs if command in self.late.commands]
        return (naming or recent)[-1:]


def _of_kind(kind: str, deltas: list[Delta]) -> list[Delta]:
    return [delta for delta in deltas if delta.kind == kind]


def _names_any(command: str, packages: list[Delta]) -> bool:
    return any(dashed(package.name) in dashed(command) for package in packages)


def _if_at_most(limit: int, suspects: list[T]) -> list[T]:
    """Among more, the cure cannot be told."""
    return suspects if len(suspects) <= limit else []


def _without_indirect(deltas: list[Delta]) -> list[Delta]:
    """jsdom only came with jest-environment-jsdom."""
    installed = [dashed(delta.name) for delta in deltas if delta.kind == "package" and delta.old is None]
    parts = {name for name in installed if any(name in other and name != other for other in installed)}
    return [delta for delta in deltas if delta.kind != "package" or dashed(delta.name) not in parts]


def _is_used_by(package: str, pieces: list[Piece]) -> bool:
    """Whether the edits start to use it, as `asyncio_mode` does pytest-asyncio."""
    came = dashed(" ".join(name for piece in pieces for name in piece.came))
    own_part = re.sub(r"^(pytest|jest|eslint-plugin|babel-plugin)-", "", package)
    return dashed(own_part) in came and package not in ("pytest", "jest", "test", "types")
