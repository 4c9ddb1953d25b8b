"""How closely a piece of a change is tied to an error."""

import re
from enum import IntEnum

from wevibe_shell.file_kinds import is_configuration, is_prose
from wevibe_shell.memory.excerpt import excerpt_of
from wevibe_shell.memory.signature import misses_module, missing_name
from wevibe_shell.rules.code import defined_by, identifiers_in, is_comment, is_import, is_pragma
from wevibe_shell.rules.diff import Piece
from wevibe_shell.rules.errors import FOLDERS, is_syntax_error, mentions_file, missing_program, names_in, was_waiting_in
from wevibe_shell.rules.history import Frame, History
from wevibe_shell.rules.model import files_of
from wevibe_shell.runners.model import Failure

# A shorter line, such as `});`, is found in any traceback.
MIN_QUOTED = 8
MIN_NAME = 4  # a shorter word is part of too many names
LIBRARY_FRAME = r"(?:-packages|node_modules)/(?!_?pytest|pluggy|@?jest|@?vitest|mocha)((?:@[\w.-]+/)?[\w.-]+)"
# How pytest, jest, vitest and rustc mark the source line that fails.
MARKED_LINE = r"(?m)^(?:>\s{2,}| *> *\d+ \|)(.*)$|^(?: *\d+ ?\|)?(.*)\n[ |E]*[~^]{1,}"


class Tie(IntEnum):
    NONE = 0
    FILE = 1  # the error names its file
    CONFIGURATION = 2  # it configures a tool
    SCOPE = 3  # it lies in a function of the stack, or defines a name that a failing line uses
    NAME = 4  # it changes a name that the error shows, or an outer line of the stack
    LINE = 5  # it changes the line that fails, or the name that is missing


class Clues:
    """All that one red shows of its error."""

    def __init__(self, failure: Failure, run: int, history: History) -> None:
        self.failure = failure
        self.frames = history.frames(failure, run)
        self.missing = missing_name(failure)
        self.misses_module = misses_module(failure)
        self.error = re.sub(FOLDERS, "", excerpt_of(failure))
        self.libraries = re.findall(LIBRARY_FRAME, failure.detail)
        self.names = names_in(failure)
        self.files = set(files_of(failure))
        self.arguments = history.runs[run].invocation.argv[1:] if run in history.runs else ()
        marked = [one or other for one, other in re.findall(MARKED_LINE, failure.detail)]
        self.used = identifiers_in([*marked, *(frame.text for frame in self.frames)])

    def tie(self, piece: Piece) -> Tie:
        if self._is_named_file(piece):
            return Tie.LINE if piece.hunk.event or piece.block == 0 else Tie.NAME
        if piece.dependency:
            return Tie.NAME if self.names_package(piece.dependency) else Tie.CONFIGURATION
        if is_prose(piece.path) and not self.names_file(piece.path):
            return Tie.NONE
        if self._changes_missing_name(piece) or self._changes(piece, self.frames[:1]):
            return Tie.LINE
        if self._changes_shown_name(piece) or self._changes(piece, self.frames) or self._changes_shown_line(piece):
            return Tie.NAME
        if self._is_in_reach(piece):
            return Tie.SCOPE
        if _configures(piece):
            return Tie.CONFIGURATION
        return Tie.FILE if self.names_file(piece.path) else Tie.NONE

    def names_file(self, path: str) -> bool:
        if path in self.files or any(file.startswith(f"{path}/") for file in self.files):  # A submodule is one path.
            return True
        if not self.failure.test and mentions_file(" ".join(self.arguments), path):
            return True
        return mentions_file(self.failure.message if self.files else self.failure.detail, path)

    def names_package(self, name: str) -> bool:
        missing = (self.missing or "").lower().replace("_", "-")
        provides_missing = self.misses_module and len(missing) >= MIN_NAME and missing in name
        return provides_missing or dashed(name) in dashed(" ".join([self.error, *self.libraries]))

    def passes_through(self, package: str) -> bool:
        """Whether the stack has a line of that package."""
        return dashed(package) in dashed(" ".join(self.libraries))

    def was_brought_by(self, piece: Piece) -> bool:
        """Whether the error is on a line that the piece added, and was not waiting there before."""
        if was_waiting_in(self.failure, piece.hunk.removed):
            return False
        # A module can be asked for from anywhere, and another name only in a file of the stack.
        may_ask = self.misses_module or piece.path in self.files or not self.files
        if self.missing in piece.went or (may_ask and self.missing in piece.came):
            return True
        if is_syntax_error(self.failure) and self.frames and self.frames[0].path == piece.path:
            return abs(self.frames[0].line - piece.block) <= len(piece.lines) + 1
        return any(
            frame.path == piece.path and frame.text in map(str.strip, piece.hunk.added) for frame in self.frames[:1]
        )

    def _is_named_file(self, piece: Piece) -> bool:
        """A file outside the stack that the error's own words are about, as a missing template or module."""
        if piece.path in self.files or is_configuration(piece.path):
            return False
        for path in filter(None, (piece.path, piece.hunk.old_path)):
            if mentions_file(self.failure.message, path):
                return True
            if piece.hunk.event in ("renamed", "deleted") and stem_of(path) in self.names:
                return True  # It stood in the way of a module of that name.
            is_new = not piece.hunk.removed and piece.block == 0
            if is_new and self.misses_module and self.missing in re.split(r"[./]", path):
                return True
        return False

    def _changes_missing_name(self, piece: Piece) -> bool:
        missing = self.missing or missing_program(self.failure)
        if not missing:
            return False
        name = re.compile(rf"(?<![\w$]){re.escape(missing)}(?![\w$])")
        if self.misses_module and not is_configuration(piece.path):
            return any(is_import(line) and name.search(line) for line in piece.hunk.removed)
        if any(name.search(line) and not is_comment(line) for line in piece.hunk.removed):
            return True
        if is_configuration(piece.path):
            return any(map(name.search, piece.hunk.added))
        return missing in defined_by(piece.hunk.added) or any(
            is_import(line) and name.search(line) for line in piece.hunk.added
        )

    def _changes(self, piece: Piece, frames: list[Frame]) -> bool:
        removed = {line.strip() for line in piece.hunk.removed}
        return any(frame.path == piece.path and frame.text in removed for frame in frames)

    def _changes_shown_name(self, piece: Piece) -> bool:
        if is_configuration(piece.path):
            shown = {name.lower() for name in self.names}
            return any(name.lower() in shown for name in identifiers_in(piece.lines))
        if self.misses_module:  # One more use of it does not make it appear.
            return not self.names.isdisjoint(piece.went)
        return not self.names.isdisjoint(piece.came | piece.went)

    def _changes_shown_line(self, piece: Piece) -> bool:
        """Where no frame is known, the error may still quote the line."""
        if any(frame.text for frame in self.frames):
            return False
        removed = [line.strip() for line in piece.hunk.removed]
        return any(len(line) >= MIN_QUOTED and line in self.failure.detail for line in removed)

    def _is_in_reach(self, piece: Piece) -> bool:
        scope = piece.hunk.context
        defined = defined_by(piece.lines)
        if scope and any(frame.path == piece.path and frame.scope == scope for frame in self.frames):
            return True
        if any(frame.path == piece.path and frame.scope in defined for frame in self.frames):
            return True
        if scope in self.used or scope in self.names:
            return True
        if any(map(is_import, piece.lines)):
            return piece.path in self.files and not self.used.isdisjoint(identifiers_in(piece.lines))
        is_local = bool(scope) and not scope[0].isupper()  # A class's members are used from afar.
        return not is_local and not self.used.isdisjoint(defined)


def dashed(text: str) -> str:
    """So that one name is found in another as whole words: `co` is not in "could"."""
    return "-" + re.sub(r"[\W_]+", "-", text.lower()).strip("-") + "-"


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _configures(piece: Piece) -> bool:
    marks_package = piece.hunk.event in ("created", "deleted") and piece.path.endswith("__init__.py")
    return is_configuration(piece.path) or marks_package or any(map(is_pragma, piece.lines))
