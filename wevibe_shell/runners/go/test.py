"""go test"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wevibe_shell.runners import commands, on_disk
from wevibe_shell.runners.go.packages import Package, from_json, read_packages
from wevibe_shell.runners.go.skips import may_skip_unseen
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.option_tables import GO
from wevibe_shell.runners.options import parse_arguments
from wevibe_shell.runners.protocol import Finding, Reading, Section, detail_of

KEPT_LINES = 100  # from each end of a test's output

_EVENT = re.compile(r'\{"(?:Time|ImportPath)":"[^"]*","Action":')
_LOGGED = re.compile(r" +([^\s:]+\.go):(\d{1,9}): ?(.*)")
_FRAME = re.compile(r"\t(/\S+\.go):(\d{1,9})")
_TESTIFY = re.compile(r"\s+Error: +\t(.*)")
_COMPLAINT = re.compile(r"(?i)want|got\b|expect|error|fail|mismatch|should")
_NARROWING = ("-short", "-skip", "-tags", "-list", "-exec")


def read(section: Section) -> list[Reading]:
    if not any(_EVENT.match(line) for line in section.lines[:50]):
        return [_reading(section, package) for package in read_packages(section.lines)]
    # The other lines are left to the compiler's reader.
    spans = [range(index, index + 1) for index, line in enumerate(section.lines) if '","Test":"' in line]
    packages = read_packages(from_json(section.lines))
    return [Reading(spans=spans), *(_reading(section, package)._replace(spans=()) for package in packages)]


def _reading(section: Section, package: Package) -> Reading:
    results = package.results
    if package.started:  # with -v, a result for a test that never started is only printed text
        results = {name: result for name, result in results.items() if name in package.started}
    failed = [] if package.ok else [name for name, result in results.items() if result == "FAIL"]
    # A test's errors cannot be told from its log, so one with a failed subtest is taken to have none of its own.
    parents = {parent for name in failed for parent in _parents(name)}
    leaves = dict.fromkeys(name for name in failed if name not in parents)
    failures = [_failure(section, package, name, package.output[name]) for name in leaves]
    if package.crash and not any(package.output[name][:1] == package.crash[:1] for name in leaves):
        failures.append(_failure(section, package, "", package.crash))
    root = section.invocation.root
    return Reading(
        [failure._replace(unit=on_disk.go_build_constraint(root, failure)) for failure in failures],
        [package.span] if package.span else [],
        passed={f"{package.name}\t{name}" for name, result in results.items() if result == "PASS"},
        skipped={f"{package.name}\t{name}" for name, result in results.items() if result == "SKIP"},
        unlisted=_Judge(section, package, frozenset(leaves), frozenset(parents)).verdict,
        red=not package.ok,
        tests_ran=package.ran_tests,
        ran_nothing=not package.ran_tests,
    )


def _parents(name: str) -> Iterator[str]:
    parts = name.split("/", 20)
    return ("/".join(parts[:depth]) for depth in range(1, len(parts)))


def _failure(section: Section, package: Package, name: str, lines: Sequence[str]) -> Failure:
    lines = lines if len(lines) <= 2 * KEPT_LINES else [*lines[:KEPT_LINES], *lines[-KEPT_LINES:]]
    folder = _folder_of(package.name, section)
    logged = [found for found in map(_LOGGED.match, lines) if found]
    places = [(posixpath.join(folder, found[1]), int(found[2])) for found in logged]
    places += [(found[1], int(found[2])) for found in map(_FRAME.match, lines) if found]
    at_root = section._replace(folder="")
    file, line = next(((at_root.path(path), at) for path, at in places if path.endswith("_test.go")), (None, None))
    return Failure(
        "go",
        f"{package.name}\t{name}",
        _message(lines, [found[3] for found in logged if found[3]]),
        detail_of(line.removeprefix("    ") for line in lines),
        test=f"{package.name} {name}" if name else None,
        name=name.partition("/")[0] or None,
        file=file,
        line=line,
        files=at_root.project_files(path for path, _ in places),
    )


def _message(lines: Sequence[str], logged: list[str]) -> str:
    """t.Log and t.Error print alike, so the first line that complains is taken, or else the last."""
    asserted = (found[1] for found in map(_TESTIFY.match, lines) if found)
    printed = (line.strip().partition(" [recovered")[0] for line in lines if line)
    return (
        next(asserted, None)
        or next(filter(_COMPLAINT.search, logged), None)
        or "".join(logged[-1:])
        or next(printed, "failed")
    )


def _folder_of(package: str, section: Section) -> str:
    """A package's folder under the root. Go prints only its import path, so the module's name is inferred."""
    parts = package.split("/")
    here = posixpath.join(section.invocation.root, section.folder).rstrip("/").split("/")
    for up in range(len(section.folder.split("/")) + 1 if section.folder else 1):
        if up < len(here) and here[-1 - up] in parts:
            base, rest = "/".join(here[: len(here) - up]) or "/", parts[parts.index(here[-1 - up]) + 1 :]
            break
    else:
        base, rest = ".", parts[3 if parts[0] in ("github.com", "gitlab.com") else 2 if "." in parts[0] else 1 :]
    if rest and re.fullmatch(r"v\d+", rest[0]):
        rest = rest[1:]
    return section.path(posixpath.join(base, *rest))


class _Judge(NamedTuple):
    section: Section
    package: Package
    leaves: frozenset[str]
    parents: frozenset[str]

    def verdict(self, failure: Failure, earlier: Invocation) -> Finding:
        package, _, name = failure.identity.partition("\t")
        if package != self.package.name or not (self.package.finished and self.package.ran_tests):
            return "unknown"
        if name in self.parents or not self.leaves.isdisjoint(_parents(name)):
            return "unknown"
        options = _options(self.section.arguments("go"))
        typed, before = _typed(self.section.invocation), _typed(earlier)
        same_tests = all(typed.get(option) == before.get(option) for option in ("-run", *_NARROWING))
        repeated = same_tests and self.section.repeats(failure, earlier)
        if (options or {}).get("-count") == "0":
            return "unknown"
        if not self.package.ok and (options is None or "-failfast" in options or self.section.may_be_cut):
            return "unknown"
        if name and (self.package.started or typed.get("-v") == "" or "-json" in typed):  # every test that ran is named
            return "skipped" if repeated else "unknown"
        constraint = on_disk.go_build_constraint(self.section.invocation.root, failure)
        if constraint and failure.unit is not None and constraint != failure.unit:
            return "skipped"
        # Without -v, go test neither names nor counts what it skips, or what GOFLAGS leaves out.
        if may_skip_unseen(on_disk.source_of(self.section.invocation.root, failure), failure.name or ""):
            return "unknown"
        if repeated:
            return "presumed"
        if options is None or any(options.get(option) not in (None, before.get(option)) for option in _NARROWING):
            return "unknown"
        if options.get("-tags") != before.get("-tags"):
            return "unknown"
        return "presumed" if _selects(options.get("-run", ""), name) else "unknown"


def _typed(run: Invocation) -> dict[str, str]:
    return _options(commands.typed_arguments(run.argv, "go")) or {}


def _options(words: Sequence[str] | None) -> dict[str, str] | None:
    if words is None:
        return None
    single = [re.sub(r"^--?(?:test\.)?", "-", word) for word in words]  # -run, --run and -test.run are one
    return {option: value or "" for option, value in parse_arguments(single, GO)}


def _selects(pattern: str, name: str) -> bool:
    """Whether -run is sure to run the whole test. Only names, anchors and alternatives are understood."""
    levels, names = pattern.split("/") if pattern else [], name.split("/") if name else []
    plain = all(
        re.fullmatch(r"\^?\(?[\w|^$]*\)?\$?", level) and level.count("(") == level.count(")") for level in levels
    )
    return plain and len(levels) <= len(names) and all(map(re.search, levels, names))
