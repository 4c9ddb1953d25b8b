"""Output as progress displays, task runners, CI systems and older versions leave it."""

import pytest

from tests.runners.js_project import JsProject
from tests.runners.real import Project
from tests.tools import need
from wevibe_shell.runners import screen
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

TSC = "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.\n"
NEXTEST_END = """\
     Summary [   0.048s] 2 tests run: 1 passed, 1 failed, 0 skipped
        FAIL [   0.008s] shop tests::adds
error: test run failed
"""


def read(text, *argv):
    return read_output(text.encode(), Invocation(argv, 1, "/home/dev/shop"))


def identities(text, *argv):
    return [failure.identity for failure in read(text, *argv).failures]


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-03-04T10:11:12.123456Z 01O ",
        "2026-03-04T10:11:12.123456Z 01E+",
        "2026-03-04 10:11:12+01:00 ",
        "[10:11:12] ",
        "Mar 04 10:11:12 ",
        "\x1b_bk;t=1772619072000\x07",
    ],
)
def test_time_stamps_change_no_key(stamp):
    assert identities(stamp + TSC, "tsc") == identities(TSC, "tsc")


@pytest.mark.parametrize("name", ["adds", "adds_up_all_lines"])  # the longer fills the row, and needs no padding
def test_a_display_that_wraps_erases_only_itself(name):
    display = "     Running [ 00:00:00]  0/8: 2 running, 0 passed\n" + f" shop tests::{name}".ljust(30)
    erase = "\x1b[2A\r\x1b[2K\x1b[1B\r\x1b[2K\x1b[1B\r\x1b[2K\x1b[2A"
    assert list(filter(None, screen.replay(f"first\n{display}{erase}last\n"))) == ["first", "last"]


def test_a_display_of_one_line_may_wrap():
    display = "     Running [ 00:00:00]  0/8: 2 running, 0 passed".ljust(60) + "\x1b[1A\r\x1b[2K\x1b[1B\r\x1b[2K\x1b[1A"
    assert list(filter(None, screen.replay(f"first\n\x1b[2K{display}{display}last\n"))) == ["first", "last"]


def test_the_end_of_a_nextest_log_lists_failures_and_shows_no_pass():
    report = read(NEXTEST_END, "cargo", "nextest", "run")
    assert [failure.test for failure in report.failures] == ["shop tests::adds"]
    other = report.failures[0]._replace(identity="\tshop\ttests::other")
    assert report.verdict(other, Invocation(("cargo", "nextest", "run"), 100, "/home/dev/shop")) == "unknown"


def test_turbo_repeats_its_label_after_a_carriage_return():
    lines = ["cache miss", "FAIL ./a.test.js", "  ● adds", "\rweb:test: \x1b[K", "    boom"]
    assert identities("".join(f"web:test: {line}\n" for line in lines), "turbo", "test") == ["a.test.js\tadds"]


def test_vitest_2_puts_one_space_before_a_project():
    log = """ RUN  v2.1.9 /home/dev/shop
⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

 FAIL |unit|  a.test.ts > adds
Error: boom

 Test Files  1 failed (1)
      Tests  1 failed (1)
   Duration  1.14s
"""
    assert identities(log, "vitest") == ["unit a.test.ts\tadds"]


@pytest.mark.parametrize("command", ["jest", "vitest run --globals"])
def test_a_test_may_have_an_empty_title(tmp_path, command):
    run = JsProject(tmp_path, {"a.test.js": 'it("", () => { throw new Error("nameless") })'}).run(command)
    assert run.identities == {"a.test.js\t(untitled)"}


def test_jests_header_may_follow_output_with_no_line_end(tmp_path):
    source = 'it("adds", () => { process.stdout.write("working"); throw new Error("boom") })'
    assert JsProject(tmp_path, {"a.test.js": source}).run("jest").identities == {"a.test.js\tadds"}


def test_vitests_line_for_a_file_may_follow_output_with_no_line_end():
    log = " RUN  v4.1.0 /home/dev/shop\n ❯ a.test.ts (1 test) 1ms\nworking ✓ b.test.ts (1 test) 1ms\n   ✓ adds 1ms\n"
    log += " Test Files  1 failed | 1 passed (2)\n      Tests  1 failed | 1 passed (2)\n   Duration  1s\n"
    failure = read(TSC, "tsc").failures[0]._replace(runner="vitest")
    report, earlier = read(log, "vitest"), Invocation(("vitest",), 1, "/home/dev/shop")
    verdicts = [report.verdict(failure._replace(identity=f"{file}.test.ts\tadds"), earlier) for file in "ab"]
    assert verdicts == ["unknown", "passed"]


@pytest.mark.parametrize(
    "log",
    [
        "/home/dev/shop/a.js:3:19: Do not.\n- Try this (or that). [Error/ban]\n\n1 problem\n",
        "/home/dev/shop/a.js: line 3, col 19, Error - Do not.\n- Try this (or that). (ban)\n\n1 problem\n",
    ],
)
def test_an_eslint_message_may_have_several_lines(log):
    assert [(one.file, one.code, one.message) for one in read(log, "eslint").failures] == [("a.js", "ban", "Do not")]


def test_a_rust_test_is_not_in_the_helper_that_panicked(tmp_path):
    need("cargo")
    files = {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
        "src/lib.rs": "pub fn add() { panic!() }",
        "src/main.rs": "fn main() {}\n#[test] fn in_bin() { shop::add() }",
        "tests/common/mod.rs": "pub fn check() { panic!() }",
        "tests/the-api.rs": "mod common;\n#[test] fn helped() { common::check() }\n#[test] fn own() { panic!() }",
    }
    run = Project(tmp_path, files).run("cargo test --no-fail-fast")
    found = {failure.name: failure.file for failure in run.report.failures}
    assert found == {"in_bin": None, "helped": None, "own": "tests/the-api.rs"}
