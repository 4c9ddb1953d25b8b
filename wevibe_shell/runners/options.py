"""Sorts the words of a command line: those that choose tests, and those that can change a result."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

from wevibe_shell.runners import commands
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.option_tables import OPTION_TABLES, SCRIPT_DIALECTS, OptionTable
from wevibe_shell.runners.registry import RUNNERS

# Commands that only set the scene for a tool, or show its output.
_SCENERY = frozenset({"echo", "tail", "head", "grep", "tee", "cat", "true", "set"})
_REPORTER = r"--[\w-]*(reporter|format|json)|-R |-p no:terminal"
_INTERPRETER = OptionTable(displays="-m= -u -B", behaves="-X= -W= -r= --require= --import= --loader=")


class Argument(NamedTuple):
    option: str  # "" for a path, a filter or another bare word
    value: str | None = None

    def __str__(self) -> str:
        if not self.option or self.value is None:
            return self.option or self.value or ""
        return self.option + ("=" if len(self.option) > 2 else " ") + self.value


def behaviour_options(argv: Sequence[str]) -> tuple[str, ...]:
    """The options that can change a result, each with its value."""
    return tuple(str(argument) for argument, role in _sorted_words(tuple(argv)) if role == "behaves")


def reporters(argv: Sequence[str]) -> set[str]:
    """The options that choose the form of the output, each with its value."""
    return {str(argument) for argument, _ in _sorted_words(tuple(argv)) if re.match(_REPORTER, str(argument))}


def scope_of(run: Invocation) -> object:
    """Equal for runs of the same tool and selection in the same folder, whatever their other options and pipes."""
    return run.folder, _workers(run.argv), selection(run.argv)


def runs_one_tool(argv: tuple[str, ...]) -> bool:
    """Whether the line starts a known tool by name and nothing else. A script may have any number of steps."""
    workers = _workers(argv)
    return len(workers) == 1 and any(workers[0] in runner.programs for runner in RUNNERS)


def _workers(argv: tuple[str, ...]) -> tuple[str, ...]:
    programs = commands.target(argv)
    return tuple(name for name in programs if name not in _SCENERY) or programs


def selection(argv: Sequence[str]) -> tuple[str, ...]:
    """The arguments that choose what is run: subcommands, scripts, paths, filters."""
    return _selection(tuple(argv))


@lru_cache(maxsize=256)
def drops_environment(argv: tuple[str, ...], earlier: tuple[str, ...]) -> bool:
    """Whether tox is asked for fewer environments than before. A test may fail in just one of them."""

    def environments(command: tuple[str, ...]) -> set[str]:
        return {name for word in _selection(command) if word.startswith("-e ") for name in word[3:].split(",")}

    if not commands.target(argv) == commands.target(earlier) == ("tox",):
        return False
    now, before = environments(argv), environments(earlier)
    return bool(now) and not (before and before <= now)


def parse_arguments(words: Sequence[str], dialect: OptionTable) -> list[Argument]:
    """A tool's words as options with their values, and bare words. `-xvk a` gives three options."""
    known = _options(dialect)
    found = []
    rest = list(reversed(words))
    while rest:
        word = rest.pop()
        if word == "--":
            continue
        if not word.startswith("-") or word == "-":
            found.append(Argument("", word))
            continue
        name, equals, value = word.partition("=")
        if name not in known and word[:2] in known:
            name, value = word[:2], word[2:]
            if not known[name].takes_value and not all("-" + letter in known for letter in value[:1]):
                found.append(Argument(word))
            elif known[name].takes_value:
                found.append(Argument(name, value))
            else:
                found.append(Argument(name))
                rest.append("-" + value)
        elif not equals and name in known and known[name].takes_value and rest and not rest[-1].startswith("-"):
            found.append(Argument(name, rest.pop()))
        else:
            found.append(Argument(name, value if equals else None))
    return found


def role_of(argument: Argument, dialect: OptionTable) -> str:
    """The field of OptionTable that the argument falls under."""
    if not argument.option or argument.option in ("--help", "-h", "--version"):
        return "selects"
    option = _options(dialect).get(argument.option)
    return option.role if option else "behaves"


class _Option(NamedTuple):
    role: str
    takes_value: bool


@lru_cache
def _options(dialect: OptionTable) -> dict[str, _Option]:
    return {
        name.rstrip("="): _Option(role, name.endswith("="))
        for role, names in dialect._asdict().items()
        for name in names.split()
    }


@lru_cache(maxsize=256)
def _selection(argv: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(str(argument) for argument, role in _sorted_words(argv) if role == "selects")


def _interpreter_options(launcher: Sequence[str]) -> list[Argument]:
    """The options of the python or node that runs a tool, such as --experimental-vm-modules."""
    starts = [index for index, word in enumerate(launcher) if commands.program(word) in ("python", "node")]
    arguments = parse_arguments(launcher[starts[-1] + 1 :], _INTERPRETER) if starts else []
    return [one for one in arguments if role_of(one, _INTERPRETER) == "behaves"]


def _table_of(program: str) -> OptionTable:
    """A table that several runners share, or the one in the module of the program's runner."""
    shared = OPTION_TABLES.get(program) or SCRIPT_DIALECTS.get(program)
    if shared:
        return shared
    for runner in RUNNERS:
        if program in runner.programs:
            return getattr(import_module(f"wevibe_shell.runners.{runner.module}"), "OPTIONS", OptionTable())
    return OptionTable()


def _sorted_words(argv: tuple[str, ...]) -> Iterator[tuple[Argument, str]]:
    for command in commands.bare_commands(argv):
        name, words = commands.tool_of(command) or (commands.program(command[0]), command[1:])
        if name in _SCENERY:
            continue
        yield from ((option, "behaves") for option in _interpreter_options(command[: len(command) - len(words) - 1]))
        dialect = _table_of(name)
        for argument in parse_arguments(words, dialect):
            if argument == Argument("", "run") and (name == "vitest" or name in commands.PACKAGE_MANAGERS):
                continue
            yield argument, role_of(argument, dialect)
