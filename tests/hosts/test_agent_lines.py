"""Fixes that are commands or corrected lines, as agents write them, through the hook alone."""

import sys
import time
import zipfile

import pytest

from tests.hosts.hooks import Host
from tests.hosts.test_hook import marked
from tests.install.test_shells import virtualenv
from tests.probe import PROBE
from tests.tools import TOOLS, missing
from wevibe_shell.hosts.line_run import HostReport, run_of
from wevibe_shell.hosts.shell_line import find_build

NEEDS_VARIABLE = "import os\n\ndef test_url():\n    assert os.environ['SHOP_MODE']\n"
NEEDS_PACKAGE = "import leftpad\n\ndef test_pad():\n    assert leftpad\n"
NEEDS_TABLE = """\
import sqlite3

def test_rows():
    sqlite3.connect("file:../shop.db", uri=True).execute("SELECT * FROM orders")
"""
MIGRATES = (
    """migrate:\n\t@python -c "import sqlite3; sqlite3.connect('../shop.db').execute('CREATE TABLE orders (a)')"\n"""
)


def lesson(project, *lines):
    host = Host(marked(project))
    assert host.shell(lines[0]) and project.episodes()
    for line in lines[1:]:
        assert host.shell(line), line
    assert project.episodes() == []
    memories = project.memories()
    assert len(memories) == 1, project.wv("status").stdout
    return memories[0]["text"]


@pytest.mark.parametrize("line", ["SHOP_MODE=test pytest -q", "export SHOP_MODE=test && pytest -q"])
def test_a_variable(world, line):
    project = world.project("app", {"test_a.py": NEEDS_VARIABLE})
    assert line in lesson(project, "pytest -q 2>&1 | tail -30", f"{line} 2>&1 | tail -30")


def test_a_variable_leaves_the_key_alone_and_its_secret_is_not_stored(world):
    project = marked(world.project("app", {"Makefile": "check:\n\t@echo 'error: no licence'; exit 1\n"}))
    Host(project).shell("API_TOKEN=hunter2hunter2 make check")
    assert project.episodes() == ["make check"] and world.files_holding("hunter2hunter2") == []


def test_a_folder(world):
    project = world.project("app", {"api/Makefile": "test:\n\t@echo fine\n"})
    assert "cd api && make test" in lesson(project, "make test", "cd api && make test")


def test_a_virtualenv(world):
    project = world.project("app", {"test_a.py": NEEDS_PACKAGE, ".gitignore": "env\n"})
    virtualenv(project.root / "env")
    (next(project.root.glob("env/lib/*/site-packages")) / "leftpad.py").touch()
    line = "source env/bin/activate && python -m pytest"
    assert line in lesson(project, "python -m pytest", line)


@pytest.mark.parametrize("lines", [["make migrate", "pytest"], ["make migrate && pytest 2>&1 | tail -30"]])
def test_a_migration(world, lines):
    project = world.project("app", {"test_a.py": NEEDS_TABLE, "Makefile": MIGRATES})
    assert "make migrate" in lesson(project, "pytest", *lines)


@pytest.mark.parametrize("joint", [" && ", " 2>&1 | tail -1; "])
def test_an_install_on_the_line_of_the_tests(world, joint):
    uv = TOOLS / "conda/uv/bin/uv"
    if not uv.exists():
        missing("uv is not installed: run .ci/install-tools")
    project = world.project("app", {"test_a.py": NEEDS_PACKAGE, ".gitignore": ".venv\n"})
    virtualenv(project.root / ".venv")
    with zipfile.ZipFile(world.folder / "leftpad-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("leftpad.py", "")
        wheel.writestr("leftpad-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: leftpad\nVersion: 1.0\n")
        wheel.writestr("leftpad-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("leftpad-1.0.dist-info/RECORD", "")
    world.env |= {"PATH": f"{world.env['PATH']}:{uv.parent}", "UV_OFFLINE": "1", "UV_FIND_LINKS": str(world.folder)}
    text = lesson(project, ".venv/bin/pytest", f"uv pip install --no-index leftpad{joint}.venv/bin/pytest")
    assert "uv pip install --no-index leftpad" in text


def test_a_program_that_is_not_found(world):
    project = world.project("app", {"app.py": "print('done')\n"})
    host = Host(marked(project))
    assert not host.shell("python app.py") and not host.shell("python missing.py")
    assert host.shell("python2.9 app.py") and project.episodes() == ["python2.9 app.py"]
    assert not host.shell("python -c pass") and not host.shell("python missing.py 2>&1 | tail -50")
    assert host.shell("python app.py") and project.episodes() == []


def test_an_answer_is_no_failure(project):
    host = Host(marked(project))
    for line in ("grep -q x /dev/null", "test -f absent", "diff /dev/null /etc/hosts", "make -q absent", "npm ls x"):
        assert not host.shell(line), line
    assert project.episodes() == []


def test_a_green_install_with_no_open_episode_does_not_load_the_loop(project):
    event = (
        f'{{"session": "s", "directory": "{marked(project).root}", "command": "npm ci", "output": "", "exit_code": 0}}'
    )
    done = project.run(sys.executable, "-c", PROBE, "hook", "run", input=event)
    assert '"observed": true' in done.stdout and "wevibe_shell.loop" not in done.stderr.split()


@pytest.mark.parametrize(
    ("line", "output", "exit_seen", "truncated"),
    [
        ("npx tsc | head -20", "", True, False),
        ("npx tsc | grep error", "", False, True),
        ("true || npx tsc | head -20", "", False, False),
        ("make check | head -20", "", False, False),
        ("pytest | tail -1", "3 passed in 0.10s\n", False, False),
        ("pytest | head -1", "3 passed in 0.10s\n", False, True),
        ("cargo test | tail -1", "test result: ok. 0 passed; 0 failed; 0 ignored\n", False, True),
        ("make | tail -2", "error: no licence\nmake: *** [Makefile:2: all] Error 1\n", False, True),
    ],
)
def test_a_line_becomes_a_run_without_a_project_or_a_store(line, output, exit_seen, truncated):
    seen = run_of(find_build(line, "/gone"), HostReport(line, "/gone", output, 0, time.time()))
    assert (seen.exit_seen, seen.run.truncated) == (exit_seen, truncated)
