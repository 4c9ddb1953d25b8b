"""Compares command lines: whether two do the same job, and how they differ."""

import re
import shlex
from functools import lru_cache
from typing import NamedTuple

from wevibe_shell.memory.fix import Delta
from wevibe_shell.runners.commands import (
    LAUNCHERS,
    PACKAGE_MANAGERS,
    SHELLS,
    program,
    simple_commands,
    split_script,
    tool_of,
)
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.options import behaviour_options
from wevibe_shell.shell import table
from wevibe_shell.shell.kinds import kind_of
from wevibe_shell.text import encodable

ASSIGNMENT = r"([A-Za-z_]\w*)=(.*)"
STARTERS = LAUNCHERS | PACKAGE_MANAGERS | SHELLS | {"tsx", "ts-node", "nvm", "fnm", "asdf"}
STARTING_VERBS = frozenset({"run", "exec", "x", "dlx"})
# What a tool says when it is started in the wrong folder.
LOST = (
    r"(?i)no such file|ENOENT|not? (be )?found|(could not|cannot|can't|couldn't) (find|open|read)|missing script"
    r"|no rule to make|no targets|no tests? (ran|files)|no module named|no configuration|does not (contain|exist)"
)
REFUSED = rf"{LOST}|unknown|unrecogni[sz]ed|invalid|no match|cannot|can't|could not"


class Correction(NamedTuple):
    """The word of a job that was replaced, if one was."""

    old: str = ""
    new: str = ""


def typed(invocation: Invocation) -> str:
    """The command as it can be typed in the project's root."""
    argv = invocation.argv
    if len(argv) == 3 and program(argv[0]) in SHELLS and argv[1] == "-c":
        line = argv[2]
    else:
        variables, words = split_variables(argv)
        line = " ".join([*(f"{name}={shlex.quote(value)}" for name, value in variables.items()), shlex.join(words)])
    if invocation.folder:
        line = f"cd {shlex.quote(invocation.folder)} && {line}"
    return encodable(line)


def correction_of(failure: Failure, failed: Invocation, later: Invocation) -> Correction | None:
    """None unless the later line does the job that failed, but started in another way or with one word mended."""
    old, new = _job(failed.argv), _job(later.argv)
    error = f"{failure.message}\n{failure.detail}"
    if not old or not new or (failed.folder != later.folder and not re.search(LOST, error)):
        return None
    if old == new or (_is_started(later.argv) and new[-len(old) :] == old and not new[-len(old) - 1].isalpha()):
        return Correction()
    if len(old) != len(new) or failed.folder != later.folder:
        return None
    differing = [Correction(one, other) for one, other in zip(old, new, strict=True) if one != other]
    if len(differing) != 1:
        return None
    word = differing[0]
    is_akin = _stem(word.old) in word.new or _stem(word.new) in word.old or is_typo(*word)
    # Unless the error objects to the word, another one only asks for other work.
    is_refused = word.old in failure.message and re.search(REFUSED, failure.message)
    return word if is_akin and (is_refused or is_install(typed(later)) or word.new.startswith(f"{word.old}-")) else None


def is_install(command: str) -> bool:
    return any(kind_of(words) == table.INSTALL for words in split_script(command))


def only_installs(invocation: Invocation) -> bool:
    kinds = {kind_of(command) for command in simple_commands(invocation.argv)}
    return kinds - {table.LOOK, table.SET_UP} == {table.INSTALL}


def line_deltas(failed: Invocation, later: Invocation) -> list[Delta]:
    deltas = []
    if failed.folder != later.folder:
        deltas.append(Delta("folder", later.folder or ".", failed.folder, later.folder))
    old_launcher, new_launcher = _launcher(failed.argv), _launcher(later.argv)
    if old_launcher != new_launcher:
        deltas.append(Delta("launcher", new_launcher, old_launcher, new_launcher))
    old_variables, new_variables = _variables(failed.argv), _variables(later.argv)
    for name in sorted({*old_variables, *new_variables}):
        if old_variables.get(name) != new_variables.get(name):
            deltas.append(Delta("variable", name, old_variables.get(name), new_variables.get(name)))
    old_options, new_options = behaviour_options(failed.argv), behaviour_options(later.argv)
    deltas += [Delta("option", option, None, "") for option in new_options if option not in old_options]
    deltas += [Delta("option", option, "", None) for option in old_options if option not in new_options]
    return deltas


def is_typo(old: str, new: str) -> bool:
    """One letter more, less or other, or two that changed places. A digit more is a version."""
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    if re.search(r"\d", old + new) or not (old or new):
        return False
    return max(len(old), len(new)) == 1 or (len(old) == 2 and old == new[::-1])


@lru_cache(maxsize=64)
def main_command(argv: tuple[str, ...]) -> tuple[str, ...]:
    commands = [command for command in simple_commands(argv) if kind_of(command) != table.SET_UP]
    return next(filter(tool_of, commands), commands[0] if commands else argv)


def split_variables(command: tuple[str, ...]) -> tuple[dict[str, str], tuple[str, ...]]:
    variables = {}
    words = command[1:] if command[:1] == ("env",) and "=" in "".join(command[1:2]) else command
    while words and (found := re.fullmatch(ASSIGNMENT, words[0], re.S)):
        variables[found[1]] = found[2]
        words = words[1:]
    return variables, words


def _variables(argv: tuple[str, ...]) -> dict[str, str]:
    exports = [command[1:] for command in simple_commands(argv) if command[0] == "export"]
    variables: dict[str, str] = {}
    for command in (*exports, main_command(argv)):
        variables |= split_variables(command)[0]
    return variables


def _launcher(argv: tuple[str, ...]) -> str:
    """The words up to the tool's name, and what was sourced before: `uv run --python 3.11 pytest`."""
    words = split_variables(main_command(argv))[1]
    if tool := tool_of(words):
        length = len(words) - len(tool[1])
    else:
        length = 1
        while length < len(words) and _starts(words[length - 1]) and _starts(words[length]):
            length += 1
    sourced = [shlex.join(command) for command in simple_commands(argv) if command[0] in ("source", ".")]
    return " && ".join([*sourced, shlex.join(words[:length])])


def _starts(word: str) -> bool:
    return program(word) in STARTERS or word in STARTING_VERBS or word == "-m"


def _is_started(argv: tuple[str, ...]) -> bool:
    words = split_variables(main_command(argv))[1]
    return bool(words) and _starts(words[0])


def _job(argv: tuple[str, ...]) -> tuple[str, ...]:
    """What a line asks for, without what starts it and without options: ("pytest", "tests")."""
    words = list(split_variables(main_command(argv))[1])
    in_python = any(program(word) == "python" for word in words)
    words = [word for word in words if not word.startswith("-") and not _starts(word)]
    if not words:
        return ()
    if in_python:  # `python -m shop.cli` is `python shop/cli.py`
        words = [word.removesuffix(".py").replace("/", ".") if word.endswith(".py") else word for word in words]
    return (words[0].rpartition("/")[2], *words[1:])


def _stem(word: str) -> str:
    """A package without its version, a script without its variant."""
    return re.split(r"(?<=.)[=<>~@:]", word)[0]
