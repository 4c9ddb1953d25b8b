"""The short cuts through a long log give what the long way would."""

import pytest

from wevibe_shell.runners.model import Failure, Invocation
from wevibe_shell.runners.reading import read_output

RUN = Invocation(("pytest", "-v"), 1, "/work")
START = "==== test session starts ====\nplatform linux\n\n"
RSPEC = """Failures:

  1) Cart adds
     Failure/Error: expect(1).to eq(2)

Finished in 0.01 seconds (files took 0.1 seconds to load)
1 example, 1 failure

Failed examples:

rspec ./spec/cart_spec.rb:2 # Cart adds
"""


def verbose(file, names, word="PASSED"):
    return "".join(f"{file}::{name} {word}   [ 50%]\n" for name in names)


def ending(passed):
    summary = "==== short test summary info ====\nFAILED test_a.py::test_red - KeyError: 1\n"
    return f"{summary}==== 1 failed, {passed} passed in 0.10s ====\n"


@pytest.mark.parametrize("count", [1, 2, 3, 4, 50])
def test_passes_in_a_stretch_are_counted_and_named(count):
    names = [f"test_{number}" for number in range(count)]
    progress = verbose("test_a.py", names) + verbose("test_a.py", ["test_red"], "FAILED") + verbose("test_b.py", names)
    report = read_output((START + progress + ending(2 * count)).encode(), RUN)
    assert [(it.identity, it.ran_in_file) for it in report.failures] == [("test_a.py::test_red", count + 1)]
    for node in (f"{file}::{name}" for file in ("test_a.py", "test_b.py") for name in names):
        earlier = Failure("pytest", node, "OSError", test=node, name="test")
        assert report.names(earlier) and report.verdict(earlier, RUN) == "passed", node


def test_the_last_pass_of_a_stretch_may_be_printed_text():
    progress = verbose("test_a.py", ["test_1", "test_2", "test_3", "test_4", "test_red"]) + "FAILED   [100%]\n"
    report = read_output((START + progress + "==== 1 failed, 4 passed in 0.10s ====\n").encode(), RUN)
    assert [it.identity for it in report.failures] == ["test_a.py::test_red"]


@pytest.mark.parametrize(
    ("log", "runners"),
    [
        (START + RSPEC + ending(0), ["pytest"]),
        (START + ending(0) + RSPEC, ["pytest", "rspec"]),
    ],
    ids=["within", "after"],
)
def test_another_tool_is_read_only_outside_a_whole_run_of_pytest(log, runners):
    report = read_output(log.encode(), Invocation(("./ci.sh",), 1, "/work"))
    assert [failure.runner for failure in report.failures] == runners
