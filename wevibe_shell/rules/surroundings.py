"""What changed outside the files between two runs: packages, interpreters, variables, the line, and commands."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wevibe_shell.memory.fix import Delta
from wevibe_shell.redact import is_secret_name
from wevibe_shell.rules.history import History
from wevibe_shell.rules.lines import is_install, line_deltas, typed
from wevibe_shell.rules.model import Run
from wevibe_shell.runners.commands import PACKAGE_MANAGERS, program, simple_commands
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.options import scope_of
from wevibe_shell.shell import table
from wevibe_shell.shell.kinds import kind_of

# Two terminals differ in many variables, so a new value counts only for these, or where the error names it.
BEHAVIOUR_VARIABLES = (
    r"TZ|LANG|LC_\w+|CC|CXX|(PYTHON|NODE|RUST|CARGO|C?GO|DJANGO|(?i:npm_config))\w+"
    r"|\w*(PATH|FLAGS|OPTS|_ENV|_URL|_HOME|_HOST|_PORT)"
)
TASK_RUNNERS = table.names_in(table.TASK_RUNNERS) | PACKAGE_MANAGERS


class Surroundings(NamedTuple):
    packages: list[Delta]
    interpreters: list[Delta]
    variables: list[Delta]  # the inherited ones
    line: list[Delta]
    commands: list[str]
    tasks: list[str]  # the project's own that sound like checks, as `make test/keys` does


def surroundings_since(history: History, number: int) -> Surroundings:
    red, now = history.runs[number], history.now
    old, new = red.environment, now.environment
    interpreters = [
        Delta("interpreter", name, version, new.interpreters[name])
        for name, version in old.interpreters.items()
        if new.interpreters.get(name, version) != version
    ]
    variables = _variables(old.dotenv, new.dotenv)
    if old.variables is not None and new.variables is not None:
        variables += _variables(old.variables, new.variables)
    line = line_deltas(red.invocation, now.invocation)
    between = _succeeded_between(history, red)
    commands = [typed(it) for it in between if _may_cure(it)]
    tasks = [typed(it) for it in between if _is_task(it) and not _may_cure(it)]
    return Surroundings(_packages(old.packages, new.packages), interpreters, variables, line, commands, tasks)


def is_attempt(history: History, number: int) -> bool:
    """Whether anything was tried since that run: an edit, an install, a command, another variable or option."""
    if history.since(number).edits:
        return True
    around = surroundings_since(history, number)
    variables = [delta for delta in around.variables if steers(delta)]
    options = [delta for delta in around.line if delta.kind != "folder"]
    if history.runs[number].session != history.now.session:  # Another shell differs without anyone trying.
        return bool(around.commands)
    return bool(around.packages or around.interpreters or around.commands or variables or options)


def steers(variable: Delta) -> bool:
    is_new = variable.old is None or variable.new is None
    return is_new or is_secret_name(variable.name) or re.fullmatch(BEHAVIOUR_VARIABLES, variable.name) is not None


def _packages(old: Mapping[str, str], new: Mapping[str, str]) -> list[Delta]:
    deltas = [Delta("package", name, old.get(name), new.get(name)) for name in sorted({*old, *new})]
    # Among many packages, the versions of indirect ones are not read. That is no change of version.
    return [it for it in deltas if it.old != it.new and (None in (it.old, it.new) or "" not in (it.old, it.new))]


def _variables(old: Mapping[str, int], new: Mapping[str, int]) -> list[Delta]:
    names = [name for name in sorted({*old, *new}) if old.get(name) != new.get(name)]
    return [Delta("variable", name, "" if name in old else None, "" if name in new else None) for name in names]


def _succeeded_between(history: History, red: Run) -> list[Invocation]:
    """The other jobs, each once."""
    same_job = (scope_of(red.invocation), scope_of(history.now.invocation))
    found: dict[str, Invocation] = {}
    for run in history.runs.values():
        is_between = red.number < run.number < history.now.number
        if not is_between or run.invocation.exit_code or scope_of(run.invocation) in same_job:
            continue
        if not run.is_check or is_install(typed(run.invocation)):
            found[typed(run.invocation)] = run.invocation
    return list(found.values())


def _may_cure(invocation: Invocation) -> bool:
    kinds = {kind_of(command) for command in simple_commands(invocation.argv)}
    return not kinds <= {table.CHECK, table.LOOK, table.SET_UP}


def _is_task(invocation: Invocation) -> bool:
    checks = [command for command in simple_commands(invocation.argv) if kind_of(command) == table.CHECK]
    return any(program(command[0]) in TASK_RUNNERS for command in checks)
