"""A suite that does its best to confuse a parser gives the same failures however pytest reports it."""

import pytest

from tests.runners.real import Project
from wevibe_shell.memory.signature import signature_of
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

IDS = ["a - b", "x]", "a] - c", "a::b", "_ _ _", "a PASSED", "z" * 90]
SUITE = f"""
import pytest
pytest_plugins = ["pytester"]
def test_same(): assert "a" == "A"
@pytest.mark.parametrize("value", {IDS!r})
def test_id(value): assert value is None, "bad - [thing]"
@pytest.mark.parametrize("option", ["-v", "-qq"])
def test_nested(pytester, option):
    pytester.makepyfile("def test_same(): assert 0\\ndef test_inner(): assert 0")
    assert pytester.runpytest(option).ret == 0
def test_fake_end():
    print(" short test summary info ".center(80, "="))
    print("FAILED tests/ghost.py::test_ghost - assert 1 == 2")
    print(" 1 failed in 0.12s ".center(80, "="))
    raise ExceptionGroup("several", [ValueError("one")])
"""
OTHER = """
import pytest
@pytest.fixture
def late():
    yield
    raise KeyError("late")
def test_same(late): assert "b" == "B"
"""
NAMES = ["test_same", "test_fake_end", "test_nested[-v]", "test_nested[-qq]", *(f"test_id[{one}]" for one in IDS)]


@pytest.mark.parametrize("options", ["-qq --tb=native", "-v -s", "-q -rN", "--tb=no"])
def test_every_report_style_gives_the_same_failures(tmp_path, options):
    run = Project(tmp_path, {"test_a.py": SUITE, "sub dir/test_b.py": OTHER}).run(f"pytest {options}")
    assert run.identities == {"sub dir/test_b.py::test_same", *(f"test_a.py::{name}" for name in NAMES)}
    saved = read_output(run.output, Invocation((), None, run.invocation.root))
    assert {failure.identity for failure in saved.failures} == run.identities
    if "no" not in options:
        assert run.failure("test_b.py").message == "AssertionError: assert 'b' == 'B'"
        assert run.failure("fake_end").message.startswith("ExceptionGroup: several")


GROUPS = """
def fail(error):
    raise error
def test_nested():
    try:
        fail({})
    except Exception as error:
        raise ExceptionGroup("tasks", [ExceptionGroup("inner", [error]), OSError("second")]) from None
if __name__ == "__main__":
    test_nested()
"""


@pytest.mark.parametrize("command", ["pytest", "pytest --tb=short", "python test_a.py"])
def test_a_group_of_exceptions_is_known_by_its_first_member(tmp_path, command):
    def failure_of(error):
        return Project(tmp_path, {"test_a.py": GROUPS.format(error)}).run(command).failure()

    locked, closed = failure_of("OSError('the pool is locked')"), failure_of("OSError('the pool is closed')")
    assert locked.message == "ExceptionGroup: tasks (2 sub-exceptions): OSError: the pool is locked"
    assert signature_of(locked, "").summary == "OSError: the pool is locked"
    assert signature_of(locked, "").digest != signature_of(closed, "").digest


def test_a_failure_whose_file_is_not_shown_does_not_pass_under_another_key(tmp_path):
    files = {
        "conftest.py": "import pytest\n@pytest.fixture\ndef client():\n    raise OSError('down')\n",
        "test_a.py": "def test_one(client): pass\n",
        "test_b.py": "def test_two(): pass\n",
    }
    project = Project(tmp_path, files)
    unnamed, named = project.run("pytest -q -rN"), project.run("pytest -q")
    assert (unnamed.identities, named.identities) == ({"::test_one"}, {"test_a.py::test_one"})
    assert named.on(unnamed) == unnamed.on(named) == "unknown"


def test_one_line_a_failure_still_shows_where_it_was_raised(tmp_path):
    files = {"test_a.py": "import app\ndef test_a(): app.load()\n", "app.py": "def load(): return {}.iteritems()\n"}
    short, full = (Project(tmp_path, files).run(f"pytest {option}").failure() for option in ("--tb=line", ""))
    assert signature_of(short, "") == signature_of(full, "")
