"""Turns what a JavaScript test runner printed about a test into a Failure."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wevibe_shell.runners.javascript import stacks
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.protocol import Section

UNTITLED = "(untitled)"  # stands for an empty title, as "" means the whole file


class Case(NamedTuple):
    """One error of one test, suite or file."""

    place: str  # the file, after its project's name if it has one
    title: str  # with the titles of its suites; "" for the whole file
    name: str | None  # None for what is no test or suite
    file: str | None
    lines: Sequence[str]  # the error, from its first line
    shown: str = ""  # the title for people, where it says more

    @property
    def identity(self) -> str:
        return identity_of(self.place, self.title)


def identity_of(place: str, title: str) -> str:
    return place + "\t" + title.replace("\t", " ")


def parts_of(failure: Failure) -> tuple[str, str]:
    """A failure's place and title."""
    place, title, *_ = *failure.identity.split("\t"), ""
    return place, title


def place_of(project: str, file: str) -> str:
    return f"{project} {file}" if project else file


def failures_of(runner: str, cases: Iterable[Case], section: Section) -> list[Failure]:
    """One failure a case. Tests with the same title are numbered from the second on."""
    seen: Counter[str] = Counter()
    failures = []
    for case in cases:
        identity = case.identity
        seen[identity] += 1
        error = stacks.read_error(case.lines, section, case.file)
        title = case.shown or case.title
        failures.append(
            Failure(
                runner,
                identity if seen[identity] == 1 else f"{identity}\t{seen[identity]}",
                error.message or "failed",
                error.detail,
                test=(f"{case.file} > {title}" if case.file else title) if title else None,
                name=case.name,
                file=case.file,
                line=error.line,
                files=error.files,
            )
        )
    return failures


def one_a_test(cases: Sequence[Case], failed: int, marked: Mapping[tuple[str, str], int]) -> list[Case]:
    """Tells a test's further errors, which are dropped, from other tests with the same title.

    Reporters print the two alike. `failed` is how many tests failed in all; `marked` is how often a
    place and name stand in the list of tests as failed, which not every reporter shows.
    """
    seen: Counter[str] = Counter()
    repeats = []
    for index, case in enumerate(cases):
        if earlier := seen[case.identity]:
            before = cases[index - 1]
            listed_twice = marked.get((case.place, case.name or ""), 0) > earlier
            doubt = (not listed_twice, before.identity == case.identity, _kind(before) != _kind(case))
            repeats.append((doubt, earlier, index))
        seen[case.identity] += 1
    dropped = {index for *_, index in sorted(repeats)[max(failed - len(seen), 0) :]}
    # Where some repeats are tests and some are further errors, which is which is a guess.
    mixed = {cases[index].identity for index in dropped}
    guessed = {index for (unlisted, *_), _, index in repeats if cases[index].identity in mixed or (unlisted and mixed)}
    kept = [(index, case) for index, case in enumerate(cases) if index not in dropped]
    return [case._replace(lines=()) if index in guessed else case for index, case in kept]


def _kind(case: Case) -> str:
    return re.split(r"[:(]", next((line for line in case.lines if line), ""), maxsplit=1)[0]
