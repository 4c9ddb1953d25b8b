"""Keys, options, the screen, watch modes and whole commands."""

import shlex
import subprocess
import sys

import pytest

from tests.runners.labelled_logs import BY_NAME, keys_of
from wevibe_shell.runners.keys import failure_key
from wevibe_shell.runners.model import WHOLE_COMMAND, Failure, Invocation
from wevibe_shell.runners.options import behaviour_options, drops_environment, selection
from wevibe_shell.runners.reading import read_output
from wevibe_shell.runners.screen import decode, replay

FINGERPRINT = "5c9e200b0a4d2ae6eee716bb9b4e7002ab141194425316bd9c302cdb99817107"


def run(command, exit_code, folder=""):
    return Invocation(tuple(shlex.split(command)), exit_code, "/home/dev/shop", folder)


def test_keys_are_hashed_as_wevibe_does_it():
    (whole,) = read_output(b"", run("pytest -q", 4)).failures
    test = Failure("pytest", "tests/test_a.py::test_x", "")
    assert failure_key(FINGERPRINT, whole) == "fb6e690022783393fa1d7b830ef4cb7c77f5943e960694f6dea714cfdff921c0"
    assert failure_key(FINGERPRINT, test) == "94531f9ef079c45fedff4493b74e18de281e1afd4b4d264ead8eb31a7eadfd77"


@pytest.mark.parametrize(
    ("command", "behaviour", "chosen"),
    [
        ("pytest -xvq --tb short --lf -rA tests", (), ("--lf", "tests")),
        (
            "uv run --with pytest pytest --import-mode importlib -k 'a or b'",
            ("--import-mode=importlib",),
            ("-k a or b",),
        ),
        (".venv/bin/python3.12 -m pytest -p no:randomly -n2 -xktotal", ("-p no:randomly", "-n 2"), ("-k total",)),
        ("sh -c 'pytest -W error a.py 2>&1 | tail -5'", ("-W error",), ("a.py",)),
        ("cargo test -q --features x -p app adds -- --nocapture", ("--features=x",), ("test", "-p app", "adds")),
        ("cargo clippy -- -D warnings", ("-D warnings",), ("clippy",)),
        ("npm run test -- --env=jsdom --verbose cart", ("--env=jsdom",), ("test", "cart")),
        ("npx vitest run --reporter dot --pool forks -t adds", ("--pool=forks",), ("-t adds",)),
        ("node --experimental-vm-modules node_modules/.bin/jest cart", ("--experimental-vm-modules",), ("cart",)),
        ("python -X utf8 -m pytest", ("-X utf8",), ()),
        ("gcc -o app main.c -lm -std=c11", ("-l m", "-std=c11"), ("main.c",)),
        ("pytest --version", (), ("--version",)),
    ],
)
def test_options_are_sorted_by_what_they_change(command, behaviour, chosen):
    argv = shlex.split(command)
    assert (behaviour_options(argv), selection(argv)) == (behaviour, chosen)


def test_fewer_tox_environments_are_a_narrower_selection():
    assert drops_environment(("tox", "-e", "py312"), ("tox",))
    assert not drops_environment(("tox", "-e", "py311,py312"), ("tox", "-e", "py312"))
    assert not drops_environment(("tox",), ("tox", "-e", "py312"))


def test_only_the_last_state_of_a_redraw_is_read():
    output = b"kept\n\x1b[31mFAIL\x1b[0m a\nFAIL b\n\x1b[2A\x1b[J10%\r100%  \r\n\x1b]8;;file:///a\x07link\x1b]8;;\x07"
    assert replay(decode(output)) == ["kept", "100%", "link"]


def test_a_whole_command_failure_gives_the_cause_and_passes_only_for_the_same_command():
    output = b"cc main.o\nmain.c:(.text+0x5): undefined reference to `f'\nmake: *** [Makefile:2: app] Error 1\n"
    red = run("make app", 2, "src")
    (failure,) = read_output(output, red).failures
    assert (failure.runner, failure.message) == (WHOLE_COMMAND, "undefined reference to `f'")
    assert failure.identity != read_output(output, red._replace(folder="")).failures[0].identity
    later = [run("make -s app", 0, "src"), run("make app", 0), run("make clean", 0, "src"), run("make app", 130, "src")]
    assert [read_output(b"", one).verdict(failure, red) for one in later] == ["passed", *["unknown"] * 3]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("# throws an error\nok 1 no error\nnot ok 2 should be equal\n# fail  1\n", "not ok 2 should be equal"),
        ("  ✔ cannot be empty\nthe port is missing\n", "the port is missing"),
        ("F\nE   TypeError: no app\n", "TypeError: no app"),
    ],
)
def test_a_whole_command_failure_is_not_named_after_a_test_that_passes(output, message):
    assert [failure.message for failure in read_output(output.encode(), run("./check", 1)).failures] == [message]


def test_several_tools_in_one_run_are_all_read():
    cases = [BY_NAME[name] for name in ("ruff-default", "mypy-default", "pytest-noisy-s", "unittest-default")]
    together = read_output(b"".join(case.output for case in cases), Invocation(("make",), 2, "/home/dev/billing"))
    assert keys_of(together) == set().union(*(keys_of(case.read()) for case in cases))


def test_a_run_that_a_test_printed_is_not_read():
    outer, inner = BY_NAME["pytest-noisy-rA"], BY_NAME["cargo-test-quiet"].output + BY_NAME["pytest-cart-q"].output
    heading = next(line for line in outer.output.split(b"\n") if b"Captured stderr call" in line) + b"\n"
    assert keys_of(outer.read(outer.output.replace(heading, heading + inner), argv=())) == keys_of(outer.read())


def test_only_the_last_cycle_of_a_watch_mode_counts():
    red, green = (b"[Running 'cargo test']\n" + BY_NAME[f"cargo-test-{name}"].output for name in ("quiet", "green"))
    fixed, broken = (read_output(output, run("cargo watch -x test", 130)) for output in (red + green, green + red))
    assert (fixed.watch, fixed.failures, len(broken.failures)) == (True, (), 7)


def test_a_red_run_imports_only_the_runners_that_it_needs():
    script = (
        "import sys; from wevibe_shell.runners.reading import Invocation, read_output\n"
        "read_output(sys.stdin.buffer.read(), Invocation(('pytest',), 1, '/')); print(*sys.modules)"
    )
    output = BY_NAME["pytest-cart-q"].output
    loaded = subprocess.run([sys.executable, "-c", script], input=output, capture_output=True).stdout.decode()
    assert "runners.python.pytest" in loaded
    assert [name for name in ("rust", "javascript", "python.ruff", "gcc") if f"runners.{name}" in loaded] == []


TOY = """
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.option_tables import OptionTable
from wevibe_shell.runners.protocol import Reading
OPTIONS = OptionTable(selects="--only=")
def read(section): return [Reading([Failure("toy", line, line) for line in section.lines if line.startswith("OOPS")])]
"""
WITH_TOY = """
from wevibe_shell import runners
from wevibe_shell.runners import registry
runners.__path__.append(".")
registry.RUNNERS += (registry.Runner("toy", "toy", "diagnostics", ("OOPS",), ("toy",), ("OOPS",)),)
from wevibe_shell.runners import hints, options, reading
argv = ("npx", "toy", "--only", "a")
report = reading.read_output(b"OOPS", reading.Invocation(argv, 0, "/"))
print(hints.may_be_red(b"OOPS"), report.failures[0].runner, *options.selection(argv))
"""


def test_a_new_runner_is_one_file_and_one_line(tmp_path):
    (tmp_path / "toy.py").write_text(TOY)
    done = subprocess.run([sys.executable, "-c", WITH_TOY], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "True toy --only=a\n", done.stderr
