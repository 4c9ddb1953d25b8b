"""When a command that could not start has got past its error, and which variables may have done it."""

import shlex

import pytest

from wevibe_shell.project.environment import read_environment
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

NO_MOCHA = "sh: 1: mocha: not found\n"
MOCHA = "  a\n    ✔ adds\n\n\n  1 passing (8ms)\n"
NO_CONFIG = "ESLint couldn't find an eslint.config.(js|mjs|cjs) file.\n"
GENERICS = "# example.com/errors\n./multi.go:4:12: type parameter requires go1.18 or later\n"
LINT = "/app/a.js\n  9:49  error  'x' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)\n"


@pytest.mark.parametrize(
    ("red", "error", "line", "status", "output", "verdict"),
    [
        ("npm test", NO_MOCHA, "sh -c 'npm test 2>&1 | tail -8'", 0, MOCHA, "passed"),
        ("sh -c 'npm test | tail'", NO_MOCHA, "npm test", 0, MOCHA, "passed"),
        ("npm test", NO_MOCHA, "sh -c 'npm test 2>&1 | grep -c x'", 0, "1\n", "unknown"),
        ("npx eslint .", NO_CONFIG, "npx eslint .", 1, LINT, "passed"),
        ("npx eslint .", NO_CONFIG, "sh -c 'npx eslint . | tail'", 0, LINT, "passed"),
        ("go build ./...", GENERICS, "go test ./...", 0, "ok  \texample.com/errors\t0.1s\n", "passed"),
        ("go build ./...", GENERICS, "go test ./sub", 0, "ok  \texample.com/errors/sub\t0.1s\n", "unknown"),
        ("npm test", NO_MOCHA, "npm test", 1, LINT, "unknown"),  # The script stopped before it came to mocha.
    ],
)
def test_a_command_gets_past_its_error(red, error, line, status, output, verdict):
    earlier = Invocation(tuple(shlex.split(red)), 2, "/app")
    (failure,) = read_output(error.encode(), earlier).failures
    report = read_output(output.encode(), Invocation(tuple(shlex.split(line)), status, "/app"))
    assert report.verdict(failure, earlier) == verdict


def test_a_list_of_failing_tests_names_no_cause():
    piped = Invocation(("sh", "-c", "go test | grep FAIL:"), 0, "/app")
    (failure,) = read_output(b"--- FAIL: TestNew (0.00s)\n", piped).failures
    assert not failure.has_cause


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("", "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1"),
        (
            'Traceback (most recent call last):\n  File "/v/lib/python3.13/a.py", line 1, in load\n    fail(SECTION)\n',
            "Failed: [pytest] section in setup.cfg files is no longer supported",
        ),
    ],
)
def test_the_cause_of_a_tool_that_did_not_start(before, cause):
    (failure,) = read_output(f"{before}{cause}\n".encode(), Invocation(("tool",), 1, "/app")).failures
    assert failure.message == cause


def test_a_whole_block_is_read_where_tail_took_the_banner():
    output = (
        "________________________ ERROR collecting test_b.py ________________________\n"
        "test_b.py:1: in <module>\n    import six\nE   ModuleNotFoundError: No module named 'six'\n"
        "========================= short test summary info ==========================\n"
        "ERROR test_a.py\nERROR test_b.py\n2 errors in 0.12s\n"
    )
    failures = read_output(output.encode(), Invocation(("sh", "-c", "pytest -q | tail -8"), 0, "/app")).failures
    assert [failure.message for failure in failures] == ["failed", "ModuleNotFoundError: No module named 'six'"]


@pytest.mark.parametrize(("beside", "seen"), [({}, ["npm_config_mode"]), ({"npm_execpath": "npm-cli.js"}, [])])
def test_npms_settings_count_unless_npm_exported_them(tmp_path, beside, seen):
    environment = read_environment(str(tmp_path), str(tmp_path), ["npm", "test"], {"npm_config_mode": "a", **beside})
    assert list(environment.variables) == seen


@pytest.mark.parametrize("line", ["venv/bin/pytest", "sh -c 'venv/bin/pytest 2>&1 | tail'", "make test", "sh check.sh"])
def test_the_python_of_a_run_is_not_the_one_beside_its_shell(tmp_path, line):
    files = {"venv/pyvenv.cfg": "version = 3.13.0\n", "venv/bin/pytest": "#!python\n", "os/lib/python3.9/os.py": ""}
    for name, text in {**files, "os/bin/sh": "ELF", "os/bin/make": "ELF"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    environment = read_environment(str(tmp_path), str(tmp_path), shlex.split(line), {"PATH": f"{tmp_path}/os/bin"})
    assert environment.interpreters == {"Python": "3.13"}
