"""Says by the table what kind of command a list of words is."""

from wevibe_shell.shell import table
from wevibe_shell.shell.words import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_PROGRAMS = table.names_in(table.PROGRAMS)
_PATTERNS = sorted(name for name in _PROGRAMS if "*" in name or "]" in name)


def kind_of(argv: "Sequence[str]") -> str:
    kind = _read(argv)[0]
    if kind in table.OBSERVED and any(_matches(word, table.ASKING.split()) for word in argv if word[:1] == "-"):
        return table.LOOK
    return kind


def programs_of(argv: "Sequence[str]") -> list[str]:
    """The programs that start one another, as the table names them: uv, python and pytest."""
    return _read(argv)[1]


def only_looks(line: str) -> bool:
    """A first look, which spares most of an agent's commands the loading of everything else."""
    return all(kind_of(command.argv) in (table.LOOK, table.SET_UP) for command in split_line(line))


def may_be_observed(line: str) -> bool:
    """False for a line of scripts, servers and edits. What a shell is given to run is not looked into."""
    for command in split_line(line):
        kind, programs = _read(command.argv)
        if kind in table.OBSERVED or set(programs) & set(table.SHELLS.split()):
            return True
    return False


def _read(argv: "Sequence[str]") -> tuple[str, list[str]]:
    entry = table.ENTRIES["any-command"]
    programs = []
    words = iter(argv)
    for word in words:
        target = next(target for patterns, target in entry.rows if _matches(word, patterns))
        if target == table.PROGRAM:
            program = _program_named(word)
            if program:
                programs.append(program)
            target = program or entry.unknown
        if target in table.KINDS:
            return target, programs
        if target == table.VALUE:
            next(words, None)
        elif target != table.SKIP:
            entry = table.ENTRIES[target]
    return entry.alone, programs


def _program_named(word: str) -> str | None:
    name = word.rpartition("/")[2].partition("@")[0]
    if name in _PROGRAMS:
        return name
    return next((pattern for pattern in _PATTERNS if _fits(name, pattern)), None)


def _matches(word: str, patterns: "Iterable[str]") -> bool:
    first = word[:1]
    return any(_fits(word, pattern) for pattern in patterns if pattern[0] in (first, "*", "["))


def _fits(word: str, pattern: str) -> bool:
    """The plain parts of a pattern decide most cases, which spares a hook the loading of `fnmatch`."""
    if "*" not in pattern and "]" not in pattern:
        return word == pattern
    parts = [part.rpartition("]")[2] for part in pattern.replace("[", "*").replace("?", "*").split("*")]
    if not (word.startswith(parts[0]) and word.endswith(parts[-1]) and all(part in word for part in parts)):
        return False
    if pattern == f"{parts[0]}*":
        return True
    from fnmatch import fnmatchcase

    return fnmatchcase(word, pattern)
