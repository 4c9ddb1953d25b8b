import sys
import threading

import pytest

from wevibe_shell.cli.warm_up import warm_up
from wevibe_shell.loop.reading_ahead import read_ahead
from wevibe_shell.process.spare_time import SpareTime
from wevibe_shell.project.root import find_worktree


@pytest.fixture(autouse=True)
def _keep_switch_interval():
    interval = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval)


def test_the_end_waits_for_no_step_and_lets_no_other_begin():
    began, may_finish, taken = threading.Event(), threading.Event(), []

    def steps():
        began.set()
        may_finish.wait()
        yield taken.append("first")
        yield taken.append("second")

    spare_time = SpareTime()
    spare_time.start(steps, delay=0)
    began.wait()
    spare_time.end()
    assert taken == []
    may_finish.set()
    spare_time.wait()
    assert taken == ["first"]


def test_a_step_that_fails_says_nothing(capfd):
    began = threading.Event()

    def steps():
        began.set()
        yield 1 / 0

    spare_time = SpareTime()
    spare_time.start(steps, delay=0)
    began.wait()
    spare_time.end()
    spare_time.wait()
    assert capfd.readouterr().err == ""


def test_the_warm_up_gets_to_its_end_and_loads_the_likely_runners(tmp_path, monkeypatch):
    """In a run its faults are silent."""
    monkeypatch.setenv("WEVIBE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    steps = list(warm_up(["npx", "eslint"], find_worktree(), "rspec", None))
    loaded = {getattr(step, "__name__", "").removeprefix("wevibe_shell.runners.") for step in steps}
    assert {"javascript.eslint", "other.rspec"} <= loaded
    assert "python.pytest" not in loaded


def test_the_warm_up_redacts_the_changed_source_files(project, monkeypatch):
    project.write({"app.py": "LIMIT = 7\n", "data.csv": "1,2\n"})
    monkeypatch.setenv("WEVIBE_HOME", str(project.root.parent / "state"))
    monkeypatch.chdir(project.root)
    steps = list(read_ahead(find_worktree(), ["pytest"], "? app.py\0? data.csv\0? cut_sho"))
    assert [step for step in steps if isinstance(step, str)] == ["app.py"]
