"""Through two pipes, a tool's stderr can arrive earlier or later than it was written. Keys and passes stay the same."""

import pytest

from tests.tools import need, need_npm
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

LIBRARY = "/// ```\n/// assert!(false);\n/// ```\npub fn f() {}\n#[test]\nfn fails() { assert!(false) }\n"
CARGO = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n', "src/lib.rs": LIBRARY, "tests/api.rs": LIBRARY}
VITEST = {
    "package.json": "{}",
    "a.test.js": "test('fails', () => { expect(false).toBeTruthy() })\ntest('ok', () => {})\n",
}


def readings(project, command):
    """With stderr at each line of stdout from the fourth on, by which the tool has said that it started."""
    done = project.run(*command.split())
    lines = done.stdout.splitlines(keepends=True)
    invocation = Invocation(tuple(command.split()), done.returncode, str(project.root))
    places = (at for at in range(3, len(lines) + 1) if lines[at - 1] != "failures:\n")  # That list is one write.
    outputs = ("".join([*lines[:at], done.stderr, *lines[at:]]) for at in places)
    return invocation, [read_output(output.encode(), invocation) for output in outputs]


@pytest.mark.parametrize(
    ("files", "command", "count"),
    [(CARGO, "cargo test --no-fail-fast", 3), (VITEST, "node_modules/.bin/vitest run --globals", 1)],
    ids=["cargo", "vitest"],
)
def test_order_changes_no_key_and_no_pass(world, files, command, count):
    project = world.project("app", files)
    if files is VITEST:
        (project.root / "node_modules").symlink_to(need_npm("runners"))
    else:
        need("cargo")
    earlier, reds = readings(project, command)
    (identities,) = {frozenset(failure.identity for failure in report.failures) for report in reds}
    assert len(identities) == count
    project.write({name: text.replace("false", "true") for name, text in files.items()})
    _, greens = readings(project, command)
    assert {report.verdict(failure, earlier) for report in greens for failure in reds[0].failures} == {"passed"}
