"""What a runner module is given and what it returns. Its one function is `read(section) -> list[Reading]`."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Literal, NamedTuple

from wevibe_shell.runners import commands, paths, pipes
from wevibe_shell.runners.model import Failure, Invocation, Verdict
from wevibe_shell.runners.options import scope_of

DETAIL_LIMIT = 4000
MESSAGE_LIMIT = 1000
FILES_LIMIT = 20

# presumed: the test did not fail, and has passed unless it was skipped, which the output leaves open.
Finding = Verdict | Literal["presumed"]


class Section(NamedTuple):
    """The output of one package or container: no colour, redraws, line prefixes or trailing spaces."""

    lines: Sequence[str]
    invocation: Invocation
    folder: str  # what the printed paths are relative to, itself relative to the root
    commands: tuple[tuple[str, ...], ...]  # the commands known to have run, echoed scripts first
    package: str | None = None

    @property
    def may_be_cut(self) -> bool:
        """For output that shows a failure: whether a pipe or a signal may have taken some of it."""
        return self.invocation.exit_code not in range(1, 128) or bool(pipes.filters_of(self.invocation.argv))

    @property
    def last_line(self) -> str:
        return next((line for line in reversed(self.lines) if line), "")

    def without(self, spans: Iterable[range]) -> "Section":
        """With these lines blanked, so that the others keep their places."""
        lines = list(self.lines)
        for span in spans:
            lines[span.start : span.stop] = [""] * len(lines[span.start : span.stop])
        return self._replace(lines=lines)

    def path(self, printed: str) -> str:
        """A printed path, relative to the root. One that lies outside stays absolute."""
        return paths.from_root(printed, self.invocation.root, self.folder)

    def project_files(self, printed: Iterable[str]) -> tuple[str, ...]:
        """The project's own files among printed paths, each once, relative to the root."""
        found = dict.fromkeys(map(self.path, printed))
        return tuple(filter(paths.is_project_file, found))[:FILES_LIMIT]

    def arguments(self, *programs: str) -> tuple[str, ...] | None:
        """The words after the first of these programs, or None when a script hides the tool's command."""
        return commands.arguments_of(self.commands, programs)

    def repeats(self, failure: Failure, earlier: Invocation) -> bool:
        """Whether this is the command that showed the failure, in the same place, choosing the same tests."""
        return failure.folder == self.folder and scope_of(earlier) == scope_of(self.invocation)


class Cause(NamedTuple):
    """Why a command failed as a whole."""

    message: str
    detail: str
    files: tuple[str, ...] = ()


def shows_nothing(failure: Failure, earlier: Invocation) -> Verdict:
    return "unknown"


def no_retry(failure: Failure) -> bool:
    return False


class Reading(NamedTuple):
    """One run of one tool. Failures may repeat: the first under an identity is kept."""

    failures: Sequence[Failure] = ()
    spans: Sequence[range] = ()  # the lines that are this run's; what other tools find there is only printed text
    passed: Container[str] = ()  # identities that the output names as passed
    skipped: Container[str] = ()  # identities that it names as skipped, ignored or expected to fail
    # The verdict on an earlier failure that the output names nowhere. Leave it unset if the run did not finish.
    unlisted: Callable[[Failure, Invocation], Finding] = shows_nothing
    red: bool = False  # the tool says that it failed, even if it names no failure
    tests_ran: bool = False
    ran_nothing: bool = False  # it found no test to run, and nothing else is wrong
    interrupted: bool = False
    retried: Callable[[Failure], bool] = no_retry  # whether this test, or one that it does not name, needed a retry
    complete: bool = False  # the tool's own count shows that no diagnostic was cut off
    is_fragment: bool = False  # it has neither the first nor the last line of a run, as after `| grep`
    is_framed: bool = False  # it has both, so that no other tool need be looked for between them
    cause: Cause | None = None
    succeeded: bool = False  # the output ends with the tool's word that all went well


def detail_of(lines: Iterable[str], keep_end: bool = False) -> str:
    """Lines as a failure's detail: their start, or their end for a traceback whose error comes last."""
    text = "\n".join(lines).strip("\n")
    if len(text) <= DETAIL_LIMIT:
        return text
    if keep_end:
        return text[-DETAIL_LIMIT:].split("\n", 1)[-1]
    return text[:DETAIL_LIMIT].rsplit("\n", 1)[0]
