"""`wv why`, and the facts for agents, on real runs of pytest."""

import os
import re
import time

import pytest

from tests.hosts.hooks import Host
from tests.hosts.test_hook import marked
from wevibe_shell.cli.why_screen import Cause, Screen
from wevibe_shell.memory.model import Memory
from wevibe_shell.rules.facts import Failing
from wevibe_shell.rules.model import Moment
from wevibe_shell.rules.series import Sighting
from wevibe_shell.runners.model import Failure
from wevibe_shell.store import runs
from wevibe_shell.store.notes import LastRed, RedMatch

APP = "def rate(n):\n    return 1\n"
BROKEN = "def rate(n):\n    raise KeyError(f'no rate {n}')\n"
TESTS = """\
    import os
    import pytest
    from app import rate

    @pytest.mark.parametrize("n", range(40))
    def test_rate(n):
        rate(n)

    def test_total():
        assert not os.path.exists(os.path.expanduser("~/busy"))
    """
PYTEST = ("pytest", "-q", "--tb=short")
LINE = " ".join(PYTEST)


def shop(world, app):
    project = marked(world.project("shop", {"app.py": app, "test_app.py": TESTS, ".gitignore": "__pycache__\n"}))
    project.commit()
    return project


def head(project):
    return project.git("rev-parse", "HEAD").strip()


def since(project, **options):
    causes = project.json("why", **options)["causes"]
    return [cause["failures"][0]["red_since"] for cause in causes]


def test_why_groups_dates_and_prints_in_full(world):
    project = shop(world, APP)
    assert project.json("why") == {"command": None, "last_green": None, "causes": []}
    project.green(*PYTEST)
    project.write({"app.py": BROKEN})
    project.red(*PYTEST)
    assert since(project) == [None]
    (world.home / "busy").touch()
    project.red(*PYTEST)

    why = project.json("why")
    assert why["last_green"].keys() == {"date", "commit"} and why["last_green"]["commit"] == head(project)
    assert [len(cause["failures"]) for cause in why["causes"]] == [40, 1]
    old, new = since(project)
    assert (old["commit"], old["uncommitted_changes"], new) == (head(project), True, None)
    screen = project.green("why").stdout
    assert len(screen.splitlines()) < 24 and max(map(len, screen.splitlines())) <= 80
    assert "with uncommitted changes:\n    test_app.py::test_rate[0]" in screen
    assert "New in this run:\n    test_app.py::test_total" in screen

    assert "in rate\n    raise KeyError" in project.green("why", "RATE[17]").stdout
    assert "no rate 17" in project.json("why", "rate[17]")["causes"][0]["failures"][0]["detail"]
    assert "fits 40 failures" in project.red("why", "test_rate").stderr
    assert "no failure of the last red run" in project.red("why", "test_none").stderr

    project.git("worktree", "add", "-q", "../linked")
    project.write({"../linked/app.py": BROKEN})
    project.red(*PYTEST, cwd="../linked")
    assert since(project, cwd="../linked")[0] == old
    assert project.json("why", cwd="../linked")["last_green"] == why["last_green"]


@pytest.mark.parametrize(("causes", "tests"), [(1, 1), (1, 500), (2, 9), (6, 1), (300, 3)])
def test_any_run_fits_a_screen(causes, tests):
    failure = Failure("pytest", "t", "Error:\x1b[2J " + "word " * 99, test="long\n" * 99)
    dates = [Sighting("there", Moment(day * 86400, "a" * 40), 0, failure) for day in range(tests)]
    cause = Cause(failure.message, [RedMatch("id", 0.9, [])] * 5, [Failing("k", failure, date) for date in dates])
    red = LastRed(0, "k", failure, "", "", None, "pytest " * 99, [], [], 1, "")
    lines = Screen("here", red, Moment(0, "a" * 40), {"id": Memory("id", "gist " * 99)}).overview([cause] * causes)
    assert len(lines) < 24 and all(len(line) <= 80 and line.isprintable() for line in lines)
    shown = sum(line.startswith("Error:") for line in lines)
    assert shown == causes or lines[-3].startswith(f"And {causes - shown} more error")


def test_a_green_says_if_its_tree_was_clean_and_never_waits_for_git(world, project):
    job = ("sh", "-c", 'sleep 0.3; test ! -e "$HOME/busy"')

    def last_green(**options):
        project.green(*job, **options)
        (world.home / "busy").touch()
        project.red(*job)
        (world.home / "busy").unlink()
        return project.json("why")["last_green"]

    stalled = world.folder / "bin" / "git"
    stalled.parent.mkdir()
    stalled.write_text("#!/bin/sh\nsleep 1000\n")
    stalled.chmod(0o755)
    assert last_green(env={"PATH": f"{stalled.parent}{os.pathsep}{world.env['PATH']}"})["commit"] is None
    project.write({"new.py": ""})
    assert last_green()["uncommitted_changes"]


def test_the_last_greens_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("WEVIBE_HOME", str(tmp_path))
    monkeypatch.setattr(runs, "KEPT_GREENS", 4)
    for number in range(5):
        runs.note_green(str(number), number, "", False)
    assert [number for number in range(5) if runs.last_green(str(number))] == [2, 3, 4]


def test_facts_come_once_and_hold_no_stored_text(world):
    project = shop(world, BROKEN)
    (world.home / "busy").touch()
    project.red(*PYTEST, "-k", "total")
    (world.home / "busy").unlink()
    project.green(*PYTEST, "-k", "total")  # flaky
    (world.home / "busy").touch()
    project.red(*PYTEST)
    project.green("remember", "KeyError: no rate. STORED")
    poisoned = "json_set({0}, '$.test', 'STORED', '$.name', 'STORED', '$.file', 'STORED', '$.detail', 'STORED')"
    world.sql(f"UPDATE results SET first = {poisoned.format('first')}, latest = {poisoned.format('latest')}")
    world.sql("UPDATE results SET first_commit = 'STORED'")
    world.sql("UPDATE flaky SET test = 'STORED', project = 'STORED'")

    host, shell = Host(project), {"WV_SESSION_ID": "s1"}
    assert host.call("step")["facts"] == ""
    host.shell(f"wv {LINE} | tail -3", env=shell)
    facts = host.call("step")["facts"]
    assert "40 failures were red before this session's first edit" in facts and "STORED" not in facts
    assert '1 failure is known to be flaky:\n- "test_app.py::test_total"' in facts
    assert "A pipe hid 39 failures" in facts
    assert re.findall(r'"(.*)"', facts) == ["test_app.py::test_rate[39]", "test_app.py::test_total"]

    project.red(*PYTEST, "-k", "total")  # Somebody else's run does not take the place of the agent's.
    assert sum(len(cause["failures"]) for cause in project.json("why", env=shell)["causes"]) == 41
    host.shell(f"wv {LINE} | tail -3", env=shell)
    assert host.call("step")["facts"] == ""

    unshimmed = Host(project, "s2")
    unshimmed.shell(f"{LINE} | tail -3")
    assert "pipe" not in unshimmed.call("step")["facts"]  # wv saw no more than the agent did.
    world.configure("facts = false")
    silent = Host(project, "s3")
    silent.shell(LINE)
    assert silent.call("step")["facts"] == ""


def test_what_a_session_broke_was_not_red_before_it(world):
    project = shop(world, APP)
    (world.home / "busy").touch()
    time.sleep(0.02)  # a tick of the clock that stamps files
    host = Host(project)
    host.call("step")
    host.shell(LINE)
    assert host.call("step")["facts"] == ""
    project.write({"app.py": BROKEN})
    project.red(*PYTEST)  # A person sees it first.
    host.shell(LINE)
    facts = host.call("step")["facts"]
    assert "1 failure was red before" in facts and "test_total" in facts and "test_rate" not in facts
    child = Host(project, "child", parent="s1")
    child.shell(LINE)
    assert child.call("step")["facts"] == facts
