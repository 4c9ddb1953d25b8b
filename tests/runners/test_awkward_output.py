"""Real runs whose output is easy to misread."""

import pytest

from tests.runners.js_project import JsProject
from tests.runners.real import Project
from tests.tools import need
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

MANIFEST = '[package]\nname = "ledger"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'


def messages(run):
    return {failure.name: failure.message for failure in run.report.failures}


def crate(folder, source):
    need("cargo")
    return Project(folder, {"Cargo.toml": MANIFEST, "src/lib.rs": source})


def test_a_bracket_at_the_end_of_a_summary_line_is_not_the_end_of_the_id(tmp_path):
    source = 'import pytest\n@pytest.mark.parametrize("n", [1])\ndef test_a(n): assert [n] == [2]\n'
    run = Project(tmp_path, {"test_a.py": source}).run("pytest --tb=no")
    assert run.identities == {"test_a.py::test_a[1]"}


@pytest.mark.parametrize("option", ["-s", "-o log_cli=true"])
def test_output_may_come_between_a_name_and_its_outcome(tmp_path, option):
    source = """
import logging
def say(word): print(word); logging.warning(word)
def test_red(): say("PASSED"); assert 0
def test_green(): say("FAILED")
"""
    run = Project(tmp_path, {"test_a.py": source}).run(f"pytest -v --tb=no -rN {option}")
    assert run.identities == {"test_a.py::test_red"}


def test_vitest_with_printed_jest_output_and_a_title_of_two_lines(tmp_path):
    source = r"""
import { it } from "vitest";
it("prints", () => { console.log("FAIL ghost.test.js\n  ● ghost › haunts\n\n    boo") });
it("first\nsecond", () => { throw new Error("broken") });
"""
    run = JsProject(tmp_path, {"a.test.mjs": source}).run("vitest run")
    assert messages(run) == {"first": "Error: broken"}


def test_a_label_may_be_padded():
    output = (
        b"[types] src/b.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.\n"
        b"[lint ] /shop/src/a.js\n"
        b"[lint ]   1:1  error  'foo' is not defined  no-undef\n"
        b"[lint ] \n"
        b"[lint ] \xe2\x9c\x96 1 problem (1 error, 0 warnings)\n"
    )
    report = read_output(output, Invocation(("run-p", "-l", "lint", "types"), 1, "/shop"))
    assert {failure.file for failure in report.failures} == {"src/a.js", "src/b.ts"}


@pytest.mark.parametrize("options", ["", "-- --nocapture --test-threads=1"])
def test_a_printed_list_of_failures_and_a_joined_thread(tmp_path, options):
    source = r"""
#[test] fn a_prints() { println!("\nfailures:\n    ghost"); panic!("real") }
#[test] fn b_joins() { std::thread::spawn(|| panic!("in the worker")).join().unwrap() }
"""
    run = crate(tmp_path, source).run(f"cargo test {options}")
    assert messages(run) == {"a_prints": "real", "b_joins": "in the worker"}


def test_a_stress_run_of_nextest_has_the_keys_of_a_plain_one(tmp_path):
    need("cargo-nextest")
    project = crate(tmp_path, '#[test] fn a() { panic!("no") }')
    assert project.run("cargo nextest run --stress-count 2").identities == project.run("cargo nextest run").identities


def test_a_lint_about_the_whole_crate_has_no_file(tmp_path):
    need("cargo-clippy")
    run = crate(tmp_path, "").run("cargo clippy -- -D clippy::cargo_common_metadata")
    assert (run.failure("package.description").runner, run.failure("package.description").file) == ("rustc", None)


def test_a_file_that_cannot_be_included_has_one_key_in_the_short_format(tmp_path):
    project = crate(tmp_path, 'pub const TEXT: &str = include_str!("none.txt");')
    assert project.run("cargo check --message-format=short").identities == project.run("cargo check").identities


@pytest.mark.parametrize("form", ["json", "json-diagnostic-rendered-ansi"])
def test_cargo_json_gives_the_failures_of_the_usual_format(tmp_path, form):
    project = crate(tmp_path, 'pub const SIZE: u8 = "large";')
    run = project.run(f"cargo check --message-format={form}")
    assert run.report.failures == project.run("cargo check").report.failures
    project.write({"src/lib.rs": ""})
    assert project.run(f"cargo check --message-format={form}").on(run) == "passed"


def test_a_panic_that_cuts_into_the_line_of_another_test():
    output = b"""
running 2 tests
test tests::clones ... \nthread 'tests::dedups' (1330) panicked at src/lib.rs:9:5:
assertion failed: list.is_empty()
ok
test tests::dedups ... FAILED

failures:

failures:
    tests::dedups

test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s
"""
    (failure,) = read_output(output, Invocation(("cargo", "test", "--", "--nocapture"), 101, "/ledger")).failures
    assert failure.message == "assertion failed: list.is_empty()"


def test_clippy_and_rustc_give_one_key_to_an_error_that_names_a_type(tmp_path):
    need("cargo-clippy")
    project = Project(tmp_path, {"Cargo.toml": MANIFEST, "src/lib.rs": "pub fn f() -> u8 { Some(1u8)? }\n"})
    assert project.run("cargo clippy").failure("E0277").identity == project.run("cargo check").failure("E0277").identity


def messages_in(text, *argv):
    failures = read_output(text.encode(), Invocation(argv, 1, "/ledger")).failures
    return [failure.message if failure.has_cause else None for failure in failures]


# A capital is a test's error and a small letter its result, in the order of the output.
ORDERS = [("AaBbCc", "ABC"), ("ABabCc", "--C"), ("BAaCbc", "---"), ("aAbBcC", "---")]


@pytest.mark.parametrize(("order", "own"), ORDERS)
def test_no_rust_test_gets_the_error_that_another_returned(order, own):
    lines = [f"Error: {it}\n" if it.isupper() else f"test {it} ... FAILED\n" for it in order]
    result = "test result: FAILED. 0 passed; 3 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n"
    output = f"\nrunning 3 tests\n{''.join(lines)}\nfailures:\n\nfailures:\n    a\n    b\n    c\n\n{result}"
    expected = [None if it == "-" else f"Error: {it}" for it in own]
    assert messages_in(output, "cargo", "test", "--", "--nocapture") == expected


@pytest.mark.parametrize(("order", "own"), ORDERS)
def test_no_parallel_bun_test_gets_the_error_of_another(order, own):
    lines = "".join(f"error: {it}\n" if it.isupper() else f"(fail) {it} [1.00ms]\n" for it in order)
    totals = " 0 pass\n 3 fail\nRan 3 tests across 1 file. [78.00ms]\n"
    output = f"bun test v1.5.0 (9749a871a) 3x PARALLEL\n\na.test.js:\n{lines}\n{totals}"
    expected = [None if it == "-" else f"error: {it}" for it in own]
    assert messages_in(output, "bun", "test", "--parallel") == expected


@pytest.mark.parametrize("tool", ["jest", "vitest"])
def test_no_test_gets_a_further_error_of_its_twin(tmp_path, tool):
    source = """
let first = true;
afterEach(() => { if (first) { first = false; throw new Error("of the first's hook") } });
test("twin", () => { throw new Error("of the first") });
test("twin", () => { throw new Error("of the second") });
"""
    run = JsProject(tmp_path, {"a.test.js": source}).run("jest" if tool == "jest" else "vitest run --globals")
    first, second = run.report.failures
    assert first.message.endswith("of the first") and not second.has_cause
