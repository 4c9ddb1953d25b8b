"""Cuts a log into sections, one for each package or container, and finds the folder that each ran in."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wevibe_shell.runners import commands, paths, prefixes, screen
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.protocol import Section

# npm and pnpm announce a script as "> name@1.0.0 test [folder]", yarn 1 a workspace as "> name"; its command follows.
_HEADER = re.compile(r"> (?:(?P<package>@?[\w./-]+)@\S* \S+(?: (?P<folder>/.*))?|(?P<word>[@\w./:-]+))$")
_FOLDER = re.compile(
    r"(?:npm (?:error|ERR!) path|Directory:|ERROR: command finished with error: command"
    r'|.{0,8}"pnpm recursive \w+" failed in) \(?(/[^)]*)'
)
_PNPM_FOLDER = re.compile(r"(/[^:]*):\n\s*ERR_PNPM")
_BOX = re.compile(r"(\S+) [\w:-]+(\$ .*)")
_MAKE_FOLDER = re.compile(r"g?make(?:\[\d+\])?: Entering directory [`'](/.*)'$")
_ECHO = re.compile(r"(?:[>$]|\S+: commands\[\d+\]>|nox >|\+) (\S.*)")
ECHO_LINES = 12  # a script's command is echoed within so many lines of its start
_ELSEWHERE = frozenset({"-w", "--workspace", "--workspaces", "-ws", "workspace", "workspaces", "--filter"})


class Part(NamedTuple):
    lines: Sequence[str]
    package: str | None
    folder: str | None  # as printed


def split_sections(output: bytes, invocation: Invocation) -> list[Section]:
    """The sections in order. A package whose folder is not printed has its name as its folder."""
    parts: list[Part] = []
    named = commands.named_workspace(invocation.argv)
    for stream in prefixes.split_streams(screen.decode(output)):
        package = stream.package or (None if stream.folder else named)
        whole = Part(screen.replay(stream.text), package, stream.folder)
        for box in _split_boxes(whole) if "└" in stream.text else [whole]:
            parts += _split_scripts(box, invocation) if ">" in stream.text else [_located(box)]
    start = paths.from_root(commands.changed_folder(invocation.argv), invocation.root, invocation.folder)
    printed = {part.package: part.folder for part in parts if part.package and part.folder}
    own = None if named else _own_package(parts, invocation)
    sections = []
    for lines, package, folder in parts:
        folder = paths.from_root(folder or printed.get(package or "", ""), invocation.root, start)
        if folder.startswith("/"):  # a log from another machine, or from a container
            folder = start
        if package and package != own and folder == start and package not in printed:
            folder = package
        known = (*_echoed(lines, invocation), *commands.simple_commands(invocation.argv))
        sections.append(Section(lines, invocation, folder, known, package))
    return sections


def _split_boxes(stream: Part) -> Iterator[Part]:
    """At a terminal, pnpm draws each package's output in a box under "folder script$ command"."""
    lines, start = stream.lines, 0
    for end in [index for index, line in enumerate(lines) if line.startswith("└─ ")]:
        top = next((at for at in range(end - 1, -1, -1) if not lines[at].startswith(("│", "["))), end)
        if head := _BOX.match(lines[top]):
            yield stream._replace(lines=lines[start:top])
            yield Part([head[2], *(line[2:] for line in lines[top + 1 : end])], None, head[1])
            start = end + 1
    yield stream._replace(lines=lines[start:]) if start else stream


def _split_scripts(stream: Part, invocation: Invocation) -> Iterator[Part]:
    lines = stream.lines
    if commands.tool_of(invocation.argv):  # the tool was run directly, so any header is text that a test printed
        yield _located(stream)
        return
    start, package, folder = 0, stream.package, stream.folder
    for index in [index for index, line in enumerate(lines) if ">" in line and line.startswith("> ")]:
        header = _HEADER.match(lines[index])
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if header and following.startswith(("> ", "yarn run ", "$ ")):
            # What precedes a stream's first header is the task runner's, whose name for the package may differ.
            yield _located(Part(lines[start:index], package if start else None, folder))
            named = header["package"] or (None if following.startswith("> ") else header["word"])
            start, package, folder = index, named or stream.package, header["folder"] or stream.folder
    yield _located(Part(lines[start:], package, folder))


def _located(part: Part) -> Part:
    """Package managers name the folder after a script has failed, and make names it first."""
    if part.folder is None:
        ending = pairwise([*part.lines[-60:], ""] if part.package else [])
        closing = (_FOLDER.match(line) or _PNPM_FOLDER.match(f"{line}\n{after}") for line, after in ending)
        if found := next(filter(None, closing), None) or _MAKE_FOLDER.match(part.lines[0] if part.lines else ""):
            return part._replace(folder=found[1])
    return part


def _own_package(parts: list[Part], invocation: Invocation) -> str | None:
    """The package in whose folder the command was typed: the first, unless a command points elsewhere."""
    for index, part in enumerate(parts):
        if part.package:
            before = [command for earlier in parts[:index] for command in _echoed(earlier.lines, invocation)]
            words = {word.partition("=")[0] for command in (invocation.argv, *before) for word in command}
            alone = all(other.package in (None, part.package) for other in parts)
            hands_over = any(commands.runs_scripts(command) for command in _echoed(part.lines, invocation))
            points_elsewhere = not _ELSEWHERE.isdisjoint(words) and not commands.tool_of(invocation.argv)
            return part.package if (alone or hands_over) and not points_elsewhere else None
    return None


def _echoed(lines: Sequence[str], invocation: Invocation) -> list[tuple[str, ...]]:
    """The commands that a script runner printed before it ran them. make prints them bare."""
    if commands.tool_of(invocation.argv):
        return []
    by_make = commands.target(invocation.argv)[:1] in (("make",), ("just",))
    found: list[tuple[str, ...]] = []
    for line in lines[:ECHO_LINES]:
        if (echo := _ECHO.match(line)) and not (_HEADER.match(line) and "@" in line):
            found += commands.split_script(echo[1])
        elif by_make:
            found += filter(commands.tool_of, commands.split_script(line))
    return found[::-1]  # a script's name comes before its command, and may be the name of a tool
