"""When a real cargo run shows that an earlier failure passes."""

import pytest

from tests.runners.real import Project
from tests.tools import need

LIBRARY = """
pub fn size() -> u32 { 1 }
#[cfg(test)]
mod tests {
    #[test] fn it_works() { assert_eq!(super::size(), 2); }
    #[test] fn other() {}
}
"""
API = '#[test] fn opens() -> Result<(), String> { Err("closed".into()) }\n'


def crate(name, folder):
    manifest = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'
    return {f"{folder}Cargo.toml": manifest, f"{folder}src/lib.rs": LIBRARY, f"{folder}tests/api.rs": API}


@pytest.fixture
def single(tmp_path):
    need("cargo")
    return Project(tmp_path, crate("ledger", ""))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Two crates with equal test names in a subfolder, their red run, and then only my-queue fixed."""
    need("cargo")
    files = {"rust/Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n'}
    files |= crate("my-queue", "rust/crates/my-queue/") | crate("store", "rust/crates/store/")
    project = Project(tmp_path_factory.mktemp("engine"), files)
    red = project.run("cargo test --no-fail-fast", "rust")
    project.replace("rust/crates/my-queue/src/lib.rs", "{ 1 }", "{ 2 }")
    project.replace("rust/crates/my-queue/tests/api.rs", 'Err("closed".into())', "Ok(())")
    return project, red


@pytest.mark.parametrize(
    ("command", "folder", "unit", "integration"),
    [
        ("cargo test --no-fail-fast", "rust", "passed", "passed"),
        ("cargo test -q --no-fail-fast", "rust", "passed", "passed"),
        ("cargo test", "rust", "passed", "passed"),
        ("cargo test -p my-queue", "rust", "passed", "passed"),
        ("cargo test -q -p my-queue", "rust", "passed", "passed"),
        ("cargo test", "rust/crates/my-queue", "passed", "passed"),
        ("cargo test -q", "rust/crates/my-queue/src", "passed", "passed"),
        ("cargo test --manifest-path rust/Cargo.toml -p my-queue --test api", "", "unknown", "passed"),
        ("cargo test -q -p my-queue it_works", "rust", "passed", "unknown"),
        ("cargo test -q -p my-queue --lib -- --skip works", "rust", "unknown", "unknown"),
        ("cargo test other", "rust", "unknown", "unknown"),
        ("cargo test nothing", "rust", "unknown", "unknown"),
        ("cargo test --no-run", "rust", "unknown", "unknown"),
        ("cargo test -p store --no-fail-fast", "rust", "unknown", "unknown"),
    ],
)
def test_a_pass_in_one_crate_says_nothing_of_the_other(workspace, command, folder, unit, integration):
    project, red = workspace
    run = project.run(command, folder)
    assert (run.on(red, "my_queue\tlib"), run.on(red, "my_queue\ttest api")) == (unit, integration)
    assert (run.on(red, "store\tlib"), run.on(red, "store\ttest api")) == ("unknown", "unknown")


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cargo test -q --no-fail-fast -p store", "rust"),
        ("cargo test --no-fail-fast -- --nocapture", "rust/crates/store"),
        ("cargo test -q --no-fail-fast", "rust/crates/store/src"),
    ],
)
def test_keys_do_not_depend_on_how_the_crate_was_chosen(workspace, command, folder):
    project, red = workspace
    assert project.run(command, folder).identities == {one for one in red.identities if "store" in one}


def test_an_early_stop_or_an_ignored_test_is_no_pass(single):
    red = single.run("cargo test --no-fail-fast")
    single.replace("tests/api.rs", 'Err("closed".into())', "Ok(())")
    assert single.run("cargo test").on(red, "opens") == "unknown"
    single.replace("src/lib.rs", "fn it_works", "#[ignore] fn it_works")
    for command in ("cargo test", "cargo test -q"):
        run = single.run(command)
        assert (run.on(red, "it_works"), run.on(red, "opens")) == ("skipped", "passed")


def test_a_compile_error_passes_only_when_the_compiler_gets_past_it(single):
    tests = single.run("cargo test --lib")
    single.replace("src/lib.rs", "{ 1 }", '{ "one" }\npub fn name() -> u32 { absent() }')
    red = single.run("cargo check")
    assert red.on(tests) == "unknown"
    single.replace("src/lib.rs", "#[cfg(test)]", "fn broken( {\n#[cfg(test)]")
    assert single.run("cargo check").on(red, "E0308") == "unknown"
    single.write({"src/lib.rs": LIBRARY + "pub fn name() -> u32 { absent() }"})
    partly = single.run("cargo check --message-format short", "src")
    assert (partly.on(red, "E0308"), partly.on(red, "E0425")) == ("passed", "unknown")
    single.write({"src/lib.rs": LIBRARY})
    assert single.run("cargo check -q").on(red, "E0425") == "passed"
    assert single.run("cargo test -q").on(red, "E0425") == "passed"


def test_a_build_does_not_compile_tests_and_a_check_does_not_lint(single):
    need("cargo-clippy")
    single.replace("src/lib.rs", "fn other() {}", "fn other() { absent() }")
    single.replace("src/lib.rs", "{ 1 }", "{ return 1; }")
    in_tests, linted = single.run("cargo test --lib"), single.run("cargo clippy -- -D warnings")
    checked = single.run("cargo check")
    assert (checked.on(in_tests), checked.on(linted)) == ("unknown", "unknown")
    single.replace("src/lib.rs", "return 1;", "1")
    assert single.run("cargo clippy -- -D warnings").on(linted) == "passed"


def test_nextest_names_its_passes(workspace):
    need("cargo-nextest")
    project, _ = workspace
    red = project.run("cargo nextest run --no-fail-fast", "rust")
    assert red.identities == {"rust\tstore\ttests::it_works", "rust\tstore::api\topens"}
    assert project.run("cargo nextest run -p my-queue", "rust").on(red, "opens") == "unknown"
    project.replace("rust/crates/store/tests/api.rs", 'Err("closed".into())', "Ok(())")
    run = project.run("cargo nextest run opens", "rust/crates/store")
    project.write({"rust/crates/store/tests/api.rs": API})
    assert (run.on(red, "opens"), run.on(red, "it_works")) == ("passed", "unknown")
