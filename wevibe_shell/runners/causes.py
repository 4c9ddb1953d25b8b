"""Tells the line that says what went wrong from those that only say that something did."""

import re
from collections.abc import Sequence

from wevibe_shell.runners.model import Failure

FEWEST_WORDS = 4  # of a message that was cut short, besides the error's type and the word that was cut

# What a reporter prints for a test when it has no error to show.
_BARE = frozenset({"", "failed", "test failed", "fail", "error", "subtest failed"})

# make's own lines, in any language. Of those with stars, only one that names no recipe says more.
_MAKE = r"g?make(?:\[\d+\])? ?: (?:\*\*\* (?:\[|.*\.\.\.\.$)|(?!\*\*\*)[^:]*$|[^:*]*: ?[`'\"„«“‘]? ?/)"
_TRAILERS = (
    _MAKE,
    r"npm (?:error|ERR!)(?:$| (?:code|path|command|Lifecycle|A complete log|workspace|location|errno|syscall)\b)",
    r"\W*ELIFECYCLE|.{0,12}ERR_PNPM_RECURSIVE_\w+_FIRST_FAIL|.{0,8}\"pnpm recursive |info Visit |Done in ",
    r"(?:\w+:? )?(?:Command failed(?: with exit|\.?$|: )|command finished with error|run failed: command)",
    r"error: (?:could not compile|(?:doc)?test (?:run )?failed|[Rr]ecipe `|aborting due to|subprocess-exited-with)",
    r"collect2: |.*linker command failed|ninja: build stopped|FAILED: |compilation terminated|Node\.js v\d",
    r"(?!.*, exiting).{0,160}\b(?:exit(?:ed|ing)?(?: with)?(?: a)?(?: non-zero)?(?: exit)? (?:code|status)|exit)"
    r":? \(?-?\d+\)?(?:\W*$| \()",
    r".*returned non-zero exit status|.{0,60}(?:ERROR task failed|evaluation failed :\(|: FAIL code \d)",
    r"nox > (?:Session|Command) |- (?:hook id|exit code): |.*\.{5}(?:Failed|Passed)$|.*Waiting for unfinished jobs",
    r".{0,12}(?:[Ff]or (?:more (?:info|details|help)|help|a full report)|"
    r"See (?:above|https?:)|Re-?run |To see the full)",
)
_HEADINGS = (
    r"[\s=!_*#─━⎯-]*$|[=_⎯─━-]{3,} (?!no tests).* [=_⎯─━-]{3,}$|(?:ERROR: )?[Uu]sage: |Traceback \(most|[>$+] \S",
    r"\s*--- FAIL: \S+ \(",
    r"(?i:\W*(?:(?:error|fatal)\W+)?(?:(?:the )?(?:build|compilation|tests?|checks?|lint\w*|validation|task|run|job) )?"
    r"(?:failed|failures?|errors?|fail|aborted|aborting)(?: to compile| with (?:an exception|errors))?\W*$)",
)
_COUNTED = r"(?:errors?|warnings?|problems?|issues?|tests?|specs?|examples?|fail\w*|pass\w*|skipped|files?|violations?)"
_FILLER = (
    r"(?:found|with|and|of|in|ran|run|total|summary|results?|finished|completed?|done|build|time|took|after|generated)"
)
# Nothing but numbers, durations and the words that go with them.
_COUNTS = (
    rf"(?i:(?=.*\d)(?:[\W\d_]|\b{_COUNTED}\b|\b{_FILLER}\b|(?<=[\d ])(?:ms|s|m|sec|seconds?)\b)*$)",
    r"\W*\d+ (?:errors?|warnings?|problems?)\b[^:]*$",
)
_ASIDES = (
    r"\s+at \S|\s*File \"|\s*>? *\d+ *[|│]|\s*[|│^~]",  # a stack, or an excerpt of the source
    r"(?i:\W*(?:npm )?(?:warn(?:ing)?|notice|note|hint|help|info|debug)\b)|.{0,200}(?:Warning|: warning): ",
    r"# (?!Fatal)",  # TAP prints a title as a comment
)
_PASS_MARK = r"ok \d|\s*(?:[✓✔√]|PASS(?:ED)?\b)|.* (?:\.\.\. ok|PASSED)$"
_FAIL_MARK = r"not ok \d|\s*(?:[✗✘✖×]|FAIL(?:ED)?\b)|Failures:"
_NO_CAUSE = "|".join((*_HEADINGS, *_COUNTS, *_ASIDES, _PASS_MARK))

# From the most telling to the least.
_CAUSES = (
    r"^(?:INTERNALERROR> |E? +)?[\w.]{0,80}(?:Error|Exception)(?: \[\w+\])?: \S|"
    r"undefined (?:reference|symbol)|panicked at|\(signal: \d|^not ok \d|: fatal error: ",
    r"command not found|^\S*sh: (?:(?:line )?\d+: )?\S+: not found$",
    r"(?i)\b(?:error|fatal)\b(?:\[\w+\])?[:!\]]|^npm (?:error|ERR!) |\bERR_[A-Z]|\*\*\* ",
    r"(?i)not found|no such|cannot|can't|could not|couldn't|unable to|denied|refused|no tests?\b|segmentation fault",
    r"(?i)\b(?:error|fail|invalid|missing|unknown|too many|abort|requires\b)",
)
# With no word of failure, these are the step that was under way, or a recipe that make echoed.
_PROGRESS = r"\W*[A-Za-z]+ing\b|.*(?:\.\.\.|…)$|\.{0,2}/\S+(?: |$)|.* --?[a-zA-Z]|\S+(?: \S+)?$"


def names_cause(failure: Failure) -> bool:
    """For a test or a diagnostic, whose message is what its tool gives as the error."""
    if failure.message.lower() in _BARE:
        return False
    if failure.message.endswith("...") and "\n" not in failure.detail:
        said = re.sub(r"^[\w.]+: ", "", failure.message)
        return len(said.split()) > FEWEST_WORDS
    return True


def is_trailer(line: str) -> bool:
    """Whether a launcher only relays that its child failed."""
    return re.match("|".join(_TRAILERS), line) is not None


def find_cause(lines: Sequence[str], or_last: bool) -> int | None:
    """The line of a failed command's output that says why. `or_last` takes its last sentence, if none sounds so."""
    says_nothing = re.compile(_NO_CAUSE).match
    rest = range(_after_passes(lines), len(lines))
    own = [index for index in rest if not (is_trailer(lines[index]) or says_nothing(lines[index]))]
    for cause in _CAUSES:
        search = re.compile(cause).search
        for position, index in enumerate(own):
            if search(lines[index]):
                return _under_heading(lines, own[position:])
    if or_last and own and not re.match(_PROGRESS, lines[own[-1]]):
        return _under_heading(lines, own[-1:])
    return None


def _after_passes(lines: Sequence[str]) -> int:
    """What comes before the mark of a test that passed was logged by it, unless another had failed by then."""
    passed, failed = re.compile(_PASS_MARK).match, re.compile(_FAIL_MARK).match
    start = 0
    for index, line in enumerate(lines):
        if failed(line):
            return index if start else 0
        if passed(line):
            start = index + 1
    return start


def _under_heading(lines: Sequence[str], indexes: Sequence[int]) -> int | None:
    """A line that ends in a colon only announces the reason."""
    return next((index for index in indexes if not lines[index].endswith(":")), None)
