"""Whether a cargo run got past an earlier compile error, and did not merely stop before it."""

import re

from wevibe_shell.runners import paths
from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.protocol import Section
from wevibe_shell.runners.rust.cargo import Request, built_packages, crate_folder, earlier_request

# An error in one of rustc's phases hides those of the later ones.
SYNTAX, IMPORTS, TYPES, BORROWS, LINTS = range(5)
_IMPORTS = {"E0432", "E0433", "E0463", "E0583"}
_BORROWS = re.compile(r"E0(?:00[45]|373|38[1-4]|499|50\d|51[05]|521|59[467]|71[36])")
_LINT_NOTE = re.compile(
    r"implied by `|#\[(?:deny|forbid)\(|lint level is defined|rust-clippy/|requested on the command"
)
_BUILT = ("    Finished ", "    Starting ", "     Running ")
_COMPILES = ("build", "check", "clippy", "test", "run", "bench")
_WITH_TESTS = {"tests", "all-targets"}


class Compiled:
    def __init__(self, section: Section, request: Request | None, top: str, errors: list[Failure]) -> None:
        self.section = section
        self.request = request
        self.top = top
        self.packages = built_packages(section)
        self.phases: dict[tuple[str, str], int] = {}
        for error in errors:
            self.phases[_unit(error)] = min(_phase(error), self.phases.get(_unit(error), LINTS))
        self.broken = any(line.startswith("error: could not compile") for line in section.lines)
        ended = section.invocation.exit_code == 0 or any(
            line.startswith(_BUILT) or line.startswith("error: test failed") for line in section.lines
        )
        self.finished = ended and not errors and not self.broken

    def got_past(self, failure: Failure, earlier: Invocation) -> bool:
        if not self._compiles_the_same(failure, earlier):
            return False
        if self.finished:  # a script that fails may have stopped before its call of clippy
            return self.request is not None or self.section.invocation.exit_code == 0 or _phase(failure) != LINTS
        crate, part = _unit(failure)
        if (failure.file or "").endswith(".toml"):
            return any(other != "Cargo.toml" for _, other in self.phases) and bool(self.packages)
        if (crate, part) in self.phases:
            reached = self.phases[crate, part]
            return reached > _phase(failure) or reached == _phase(failure) > IMPORTS
        return False

    def _compiles_the_same(self, failure: Failure, earlier: Invocation) -> bool:
        now, before = self.request, earlier_request(earlier)
        if now is None or before is None:
            return self.section.repeats(failure, earlier)
        if now.subcommand not in (before.subcommand, *_COMPILES) or not now.options.isdisjoint({"--help", "-h"}):
            return False
        if not now.has_features_of(before) or (_phase(failure) == LINTS and not _same_lints(now, before)):
            return False
        file = failure.file or ""
        same_workspace = paths.is_within(file, self.top) or not file or now.folder == before.folder
        built = crate_folder(file) in self.packages
        if not (built or (same_workspace and now.has_packages_of(before))):
            return False
        return _has_targets_of(now, before, _unit(failure)[1])


def _has_targets_of(now: Request, before: Request, part: str) -> bool:
    if "all-targets" in now.targets:
        return True
    if _builds_tests(before):
        # The error may be in test code, which only the same kind of run compiles.
        if not _builds_tests(now):
            return False
        if not now.targets or now.targets >= (before.targets or {"every"}):
            return True
        return {"lib": "lib"}.get(part, f"test {part.removeprefix('tests/').removesuffix('.rs')}") in now.targets
    return part == "lib" or now.targets == before.targets or (not now.targets and part.startswith("src/"))


def _builds_tests(request: Request) -> bool:
    targets = {target.partition(" ")[0] for target in request.targets}
    return request.subcommand in ("test", "bench") or not targets.isdisjoint({"test", *_WITH_TESTS})


def _same_lints(now: Request, before: Request) -> bool:
    denied = {option for option in before.options if option.startswith("-D ")}
    return denied <= now.options and (before.subcommand != "clippy" or now.subcommand == "clippy")


def _unit(error: Failure) -> tuple[str, str]:
    """The crate's folder, and the part of it that is compiled as one: "lib", or the path of a program or test."""
    crate = crate_folder((error.file or "").removesuffix("Cargo.toml"))
    inside = (error.file or "")[len(crate) :].strip("/")
    is_library = inside.startswith("src/") and not inside.startswith(("src/main.rs", "src/bin/"))
    return crate, "lib" if is_library else inside


def _phase(error: Failure) -> int:
    if error.code is None:
        return LINTS if _LINT_NOTE.search(error.detail) else SYNTAX
    return IMPORTS if error.code in _IMPORTS else BORROWS if _BORROWS.match(error.code) else TYPES
