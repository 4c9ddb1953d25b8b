"""Logs recorded from real tools, for versions and reporters that the tests do not install.

Only the folders in them were renamed. recorded/commands.json has each one's command and exit status.
"""

import json
import random
import shlex
from pathlib import Path

import pytest

from tests.runners.real import Run
from wevibe_shell.runners.hints import may_be_red
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

FOLDER = Path(__file__).parent / "recorded"
COMMANDS = json.loads((FOLDER / "commands.json").read_text())


def recorded(name):
    command, exit_code = COMMANDS[name]
    output = (FOLDER / f"{name}.log").read_bytes()
    invocation = Invocation(tuple(shlex.split(command)), exit_code, "/home/dev/shop")
    return Run(output, invocation, read_output(output, invocation))


def under(place, *titles):
    return {f"{place}\t{title}" for title in titles}


A, B, C, E = (f"test/{letter}.test.js" for letter in "abce")
CART = ("twin", "twin\t2", "row 2", "snap", "node assert")
VITEST_B = under(B, "always", "same", "same\t2", "eq", "eq\t2") | under(C, "")
API, WEB = (under(f"packages/{name}/i.test.js", "v") for name in ("api", "web"))
GO_A = under("example.com/shop/a", "TestOwn/kid_one", "TestLogs/k", "TestPar/x", "TestPar/y", "Example")
GO_C = under("example.com/shop/c", "TestSlow")
PYTEST = ("test_x", "test_f", "test_p[a - b]", "test_p[c d]", "TestK::test_x")
EXPECTED = {
    "pytest-sugar pytest-emoji": {"tests/test_b.py::test_y", *(f"tests/test_a.py::{name}" for name in PYTEST)},
    "jest-30 jest-27": under(A, *(f"cart › {title}" for title in (*CART, "hooks › both", "multi\nline")))
    | under(B, "always", "")
    | under(C, "")
    | under(E, ""),
    "jest-projects": under(f"e2e {B}", "always", "") | under(f"unit one {B}", "always", ""),
    "jest-github-actions": under(B, "always", ""),
    "vitest-4 vitest-1-verbose": under(A, *(f"cart > {title}" for title in (*CART, "hooks > both", "multi")))
    | VITEST_B
    | under(B, "x")
    | under(E, ""),
    "vitest-5": under(A, *(f"cart > {title}" for title in ("adds", "row 2", "for x", "should fail", "slow", "cause")))
    | under(A, *(f"cart > {title}" for title in ("retry", "repeat", "is called (2 times)", "twice", "soft", "snap")))
    | under(A, "cart > hooks > one", "cart > hooks > two")
    | under(B, "")
    | under(C, "adds"),
    "node-26-spec node-26-tap": under(A, "cart > adds", "cart > slow", "cart > hooks > one", "parent > child", "xp")
    | under(B, "")
    | under(C, "adds"),
    "vitest-tap vitest-tap-flat": VITEST_B,
    "vitest-projects": under(f"unit one {C}", ""),
    "mocha-spec mocha-tap mocha-json": under(".", "root level", "cart twin", "cart twin\t2", "cart twice", "cart late")
    | under(".", "cart hooks: both", 'cart hooks: "after each" hook: clean', 'cart each "before each" hook'),
    "node-20-tap node-18-spec node-24-spec": under(A, "cart > twin", "cart > twin\t2", "cart > slow", "after")
    | under(A, "hooked", "hooked > one", "parent", "parent > child")
    | under(B, "")
    | under(C, ""),
    "eslint-unix eslint-compact": under("src/x.js", "no-undef\t'foo' is not defined"),
    "pnpm-terminal turbo": API | WEB,
    "yarn-workspace pnpm-exec npm-prefix": API,
    "bun": under("a.test.ts", "twin", "twin\t2", "slow", "h > (unnamed)") | under("b.test.ts", ""),
    "go-verbose": GO_A | GO_C,
    "ctest": under("build", "two words", "gone", "slow"),
    "rspec": under("spec/a_spec.rb", *(f"Cart {title}" for title in ("twin", "twin\t2", "agg", "fixed", "multi")))
    | under("spec/a_spec.rb", "Cart row 1", "Cart row 2", "Cart is expected to be nil", "Cart behaves like sh shared"),
    "phpunit": {f"App\\Tests\\ATest::testRow with data set #{number}" for number in (0, 1)},
}


@pytest.mark.parametrize(
    ("name", "identities"), [(name, found) for names, found in EXPECTED.items() for name in names.split()]
)
def test_each_failing_test_is_found_once(name, identities):
    run = recorded(name)
    assert run.identities == identities
    assert may_be_red(run.output)


@pytest.mark.parametrize(
    ("name", "identity", "message", "file"),
    [
        ("jest-30", "both", "body broke", A),
        ("jest-30", C, "Unexpected token", C),
        ("vitest-4", "row 2", "AssertionError: expected 2 to be 1", A),
        ("mocha-spec", "before each", "Error: setup broke", "test/a.js"),
        ("node-20-tap", B, "Error: Cannot find module './nope'", B),
        ("node-24-spec", B, "Error: Cannot find module './nope'", B),
        ("node-20-dot", "after", "Error: after broke", A),
        ("bun", "slow", "this test timed out after 10ms.", "a.test.ts"),
        ("go", "kid_one", "kid broke", "a/a_test.go"),
        ("go", "TestP/sub", "panic: assignment to entry in nil map", "e/e_test.go"),
        ("go", "undefined", "undefined: x", "b/b.go"),
        ("rspec", "multi", "expected: 5 got: 1", "spec/a_spec.rb"),
        ("phpunit", "#0", "custom", "tests/ATest.php"),
    ],
)
def test_a_failure_has_its_own_error_and_file(name, identity, message, file):
    failure = recorded(name).failure(identity)
    assert message in failure.message
    assert failure.file == file


@pytest.mark.parametrize("tool", ["go", "rspec", "phpunit", "bun", "ctest"])
def test_only_a_run_of_the_fixed_test_shows_its_pass(tool):
    """Two tests fail, and the second is then fixed. Another package or file has a passing test of the same name."""
    red = recorded(f"{tool}-red")
    shown = {}
    for name in (name for name in COMMANDS if name.startswith(f"{tool}-") and name != "go-verbose"):
        verdicts = [recorded(name).report.verdict(failure, red.invocation) for failure in red.report.failures]
        if verdicts != ["unknown", "unknown"]:
            shown[name] = verdicts
    assert shown == {f"{tool}-half": ["unknown", "passed"], f"{tool}-one": ["unknown", "passed"]}


@pytest.mark.parametrize("tool", ["go", "rspec", "phpunit", "bun"])
def test_a_load_error_has_passed_once_the_tests_run(tool):
    assert recorded(f"{tool}-half").on(recorded(f"{tool}-broken")) == "passed"


@pytest.mark.parametrize("name", ["jest-watch", "vitest-watch", "tsc-4-watch"])
def test_a_watch_mode_is_recognised(name):
    assert recorded(name).report.watch


def test_a_file_that_a_watch_mode_did_not_run_again_has_not_passed():
    assert recorded("vitest-watch").on(recorded("vitest-4"), C) == "unknown"


def test_a_cut_or_spliced_log_makes_no_parser_raise_and_a_cut_one_shows_no_pass():
    chance = random.Random(1)
    runs = [recorded(name) for name in COMMANDS]
    for run in runs * 20:
        lines, other = run.output.splitlines(True), chance.choice(runs).output.splitlines(True)
        cut = chance.randrange(len(lines))
        read_output(b"".join([*lines[:cut], *other[chance.randrange(len(other)) :]]), run.invocation)
        report = read_output(b"".join(lines[:cut]), run.invocation._replace(exit_code=137))
        # A test that is both passed and failed, or a cycle of a watch mode, may rightly pass in the first part.
        failures = [one for one in run.report.failures if "twice" not in one.identity and not run.report.watch]
        assert "passed" not in {report.verdict(failure, run.invocation) for failure in failures}, run.invocation
