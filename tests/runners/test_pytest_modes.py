"""A suite that does its best to confuse a parser gives the same failures however pytest reports it."""

import pytest

from tests.runners.real import Project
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
