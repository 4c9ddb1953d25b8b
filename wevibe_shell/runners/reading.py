"""Reads a command's output: what failed, and which earlier failures it shows to pass."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from wevibe_shell.runners import pipes
from wevibe_shell.runners.changing_ids import PLACEHOLDER, changing_values, steady_identity, with_value
from wevibe_shell.runners.commands import bare_commands, tool_of
from wevibe_shell.runners.dispatch import Readings, read_section, sieve_of
from wevibe_shell.runners.listing import error_of, list_failures
from wevibe_shell.runners.model import WHOLE_COMMAND, Failure, Invocation, Verdict
from wevibe_shell.runners.options import behaviour_options, drops_environment, reporters, runs_one_tool, scope_of
from wevibe_shell.runners.protocol import Finding, Reading, Section
from wevibe_shell.runners.registry import CRASH_RUNNERS, RUNNERS
from wevibe_shell.runners.sections import split_sections
from wevibe_shell.runners.watching import last_cycle, may_watch
from wevibe_shell.runners.whole_command import ends_giving_up, says_failed, whole_command_failure
from wevibe_shell.sieve import Sieve

# A tool of these kinds may succeed without printing anything.
_SILENT = frozenset(runner.name for runner in RUNNERS if runner.kind != "tests")


def read_output(output: bytes, invocation: Invocation, truncated: bool = False) -> "Report":
    invocation = pipes.with_own_status(invocation)
    if invocation.exit_code is None and pipes.only_trims(invocation.argv):
        invocation = _silence_as_success(output, invocation)
    sections, sieves, watch = [], [], False
    for section in split_sections(output, invocation):
        sieve = sieve_of(section)
        cycle = last_cycle(section.lines, sieve) if may_watch(invocation.argv) else None
        watch = watch or cycle is not None or "--watch" in (section.arguments("node", "bun") or ())
        if cycle is not None:
            section = section._replace(lines=cycle)
            sieve = sieve_of(section)
        sections.append(section)
        sieves.append(sieve)
    return Report(sections, sieves, invocation, watch, truncated)


def _silence_as_success(output: bytes, invocation: Invocation) -> Invocation:
    """`tsc | head` prints nothing only if tsc did, and a compiler or linter that says nothing has passed."""
    if len(output) > 1000:
        return invocation
    section = split_sections(output, invocation)[-1]
    echoed = [line for line in section.lines if line.startswith(("> ", "$ "))]
    silent = len(echoed) == len([line for line in section.lines if line]) if echoed else not output
    checkers = [program for runner in RUNNERS if runner.kind == "diagnostics" for program in runner.programs]
    return invocation._replace(exit_code=0) if silent and section.arguments(*checkers) is not None else invocation


class Report:
    """What one run showed."""

    def __init__(
        self, sections: list[Section], sieves: list[Sieve], invocation: Invocation, watch: bool, truncated: bool
    ) -> None:
        self._invocation = invocation
        self._truncated = truncated
        self._sieves = sieves
        self._read = [(section, read_section(section, sieve)) for section, sieve in zip(sections, sieves, strict=True)]
        self._read_elsewhere: dict[tuple[int, str], Readings] = {}
        self._listed_elsewhere: set[tuple[str, str]] = set()
        readings = [reading for _, found in self._read for _, reading in found]
        self._listed = list_failures(self._read)
        self._tests_ran = any(reading.tests_ran for reading in readings)
        self._says_green = any(reading.succeeded for reading in readings)

        self.watch = watch
        self.interrupted = _shows_ctrl_c(sections, invocation) or any(reading.interrupted for reading in readings)
        said_red = bool(self._listed) or any(reading.red for reading in readings)
        self.ran_nothing = any(reading.ran_nothing for reading in readings) and not (said_red or self._tests_ran)
        self.failures = tuple(self._listed.values())
        # A watch mode is ended by hand, so its exit status says nothing about its last cycle.
        if not self.failures and (said_red or (not watch and self._ended_red(sections))):
            # If tests ran and the command still failed, running them again is no progress.
            self.failures = (
                whole_command_failure(self._read, invocation)._replace(ran=1 if self._tests_ran else None),
            )

    @property
    def green(self) -> bool:
        """Whether the run is known to have gone well. One that is cut or unread is neither green nor red."""
        if self.failures:
            return False
        return self._invocation.exit_code == 0 or (self._invocation.exit_code is None and self._says_green)

    def verdict(self, failure: Failure, earlier: Invocation) -> Verdict:
        """Whether this run shows that a failure, last seen in the run `earlier`, ran and passed."""
        finding = self._finding(failure, earlier)
        return "passed" if finding == "presumed" else finding

    def may_have_skipped(self, failure: Failure, earlier: Invocation) -> bool:
        """Whether a skip would look just like this pass. If a variable changed, it may have turned one on."""
        return self._finding(failure, earlier) == "presumed"

    def names(self, failure: Failure) -> bool:
        """Whether the verdict rests on the test's name, and not on counts or on its absence."""
        identity = failure.identity
        return any(identity in one.passed or identity in one.skipped for one in self._readings_for(failure))

    def passed_on_retry(self, failure: Failure) -> bool:
        """Whether the run shows, by name or by count, that the test failed before it passed."""
        if self._lists(failure):
            return False
        return any(reading.retried(failure) for reading in self._readings_for(failure))

    def _finding(self, failure: Failure, earlier: Invocation) -> Finding:
        if self._truncated or self.interrupted:
            return "unknown"
        if self.ran_nothing and failure.runner not in _SILENT:  # It may still have compiled the code.
            return "unknown"
        if drops_environment(self._invocation.argv, earlier.argv):
            return "unknown"
        if failure.runner == WHOLE_COMMAND:
            return "passed" if self._command_got_past(failure, earlier) else "unknown"
        readings = list(self._readings_for(failure))
        if self._lists(failure) or (self._fails_under_another_name(failure) and not self.names(failure)):
            return "unknown"
        if failure.runner in _SILENT and self._may_be_cut(readings):
            return "unknown"
        findings = {_finding_of(reading, failure, earlier) for reading in readings}
        if "skipped" in findings and PLACEHOLDER in failure.identity:  # The run names it, with today's value.
            spellings = [with_value(failure, value) for value in self._changing_values]
            findings |= {_finding_of(reading, one, earlier) for reading in readings for one in spellings}
        for finding in ("passed", "presumed", "skipped"):
            if finding in findings:
                return finding
        if failure.runner in _SILENT and self._repeats(earlier) and (self.green or self._starts_now(failure)):
            return "passed"
        return "unknown"

    def _ended_red(self, sections: list[Section]) -> bool:
        if self._invocation.exit_code or ends_giving_up(sections):
            return True
        return (
            self._invocation.exit_code is None and not (self._tests_ran or self._says_green) and says_failed(sections)
        )

    def _may_be_cut(self, readings: list[Reading]) -> bool:
        """Whether a list of diagnostics may have lost some to a pipe."""
        piped = self._read[0][0].may_be_cut and not self.watch
        return piped and any(reading.failures and not reading.complete for reading in readings)

    def _lists(self, failure: Failure) -> bool:
        """An id that was stored with its changing value still counts."""
        keys = [(failure.runner, failure.identity), (failure.runner, steady_identity(failure, self._invocation.root))]
        return any(key in self._listed or key in self._listed_elsewhere for key in keys)

    def _fails_under_another_name(self, failure: Failure) -> bool:
        """As many tests of its file have this error as before, so it may only have been renamed."""
        return bool(failure.test) and failure.has_cause and self._errors[error_of(failure)] >= failure.alike

    @cached_property
    def _errors(self) -> Counter[tuple[str, str | None, str]]:
        return Counter(map(error_of, self._listed.values()))

    @cached_property
    def _changing_values(self) -> list[str]:
        return changing_values(self._text)

    @cached_property
    def _text(self) -> str:
        return "\n".join(line for section, _ in self._read for line in section.lines)

    def _command_got_past(self, failure: Failure, earlier: Invocation) -> bool:
        if not self._repeats(earlier):
            return False
        if self.green:
            return True
        started = self._tests_ran or (bool(self._listed) and runs_one_tool(self._invocation.argv))
        gets_to_work = started and failure.ran is None and (bool(self._listed) or not self.failures)
        if not gets_to_work or failure.message in self._text:
            return False
        if not self.failures:
            return True
        return not _shown_otherwise(earlier.argv, self._invocation.argv)

    def _starts_now(self, failure: Failure) -> bool:
        """Whether a test runner that died as it started now gets through to its tests."""
        if failure.runner not in CRASH_RUNNERS or not self._tests_ran or tool_of(self._invocation.argv) is None:
            return False
        return not any(runner in CRASH_RUNNERS for runner, _ in self._listed)

    def _repeats(self, earlier: Invocation) -> bool:
        return scope_of(earlier) == scope_of(self._invocation)

    def _readings_for(self, failure: Failure) -> Iterator[Reading]:
        for index, (section, found) in enumerate(self._read):
            if section.package and failure.package and section.package != failure.package:
                continue
            if section.folder == section.package and section.folder != failure.folder:
                # npm prints a package's folder only when it fails, so a green one is read where it was red.
                if not (failure.package or _same_leaf(section.folder, failure.folder)):
                    continue
                found = self._read_in(index, failure.folder)
            yield from (reading for runner, reading in found if runner.name == failure.runner)

    def _read_in(self, index: int, folder: str) -> Readings:
        if (index, folder) not in self._read_elsewhere:
            section = self._read[index][0]._replace(folder=folder)
            found = self._read_elsewhere[index, folder] = read_section(section, self._sieves[index])
            self._listed_elsewhere.update(list_failures([(section, found)]))
        return self._read_elsewhere[index, folder]


def _shown_otherwise(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Under another reporter, the same failures may only have become readable."""
    if bare_commands(one) == bare_commands(other)[:1]:  # A pipe makes nothing readable.
        return False
    return reporters(one) != reporters(other) or (one != other and behaviour_options(one) == behaviour_options(other))


def _shows_ctrl_c(sections: list[Section], invocation: Invocation) -> bool:
    echoed = any(line.startswith("^C") or line.endswith("^C") for line in sections[-1].lines[-5:])
    return invocation.exit_code in (130, -2) or (echoed and invocation.exit_code != 0)


def _finding_of(reading: Reading, failure: Failure, earlier: Invocation) -> Finding:
    if failure.identity in reading.passed:
        return "passed"
    return "skipped" if failure.identity in reading.skipped else reading.unlisted(failure, earlier)


def _same_leaf(package: str, folder: str) -> bool:
    return package.rpartition("/")[2] == folder.rpartition("/")[2]
