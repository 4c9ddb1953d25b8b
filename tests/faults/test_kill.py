"""SIGKILL at random moments: the store opens, nothing acknowledged is lost, and no block is torn."""

import json
import os
import random
import shutil
import signal
import time

import pytest

from tests.faults.scale import BUILD, sized, start
from wevibe_shell.gate.frame import CLOSING, OPENING

KILLS = sized(4, 40)


@pytest.fixture
def project(world):
    return world.project("app", {"app.c": "broken\n"})


def timed(action):
    started = time.monotonic()
    action()
    return time.monotonic() - started


def moments(seconds):
    """Mostly late, as the start goes to imports and writes nothing."""
    dice = random.Random(9)
    return [seconds * dice.uniform(0.4, 1.1) for _ in range(KILLS)]


def killed(project, delay, *argv):
    """Returns what it had printed."""
    process = start(project, *argv)
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGKILL)
    return process.communicate()[0]


def assert_sound(project):
    project.json("status")
    assert project.world.sql("PRAGMA integrity_check") == [("ok",)]
    assert project.world.sql("PRAGMA foreign_key_check") == []


def test_while_recording(world, project):
    project.green("remember", "Acknowledged.")
    for number, delay in enumerate(moments(timed(lambda: project.red(*BUILD)))):
        project.write({"app.c": f"broken {number}\n"})
        killed(project, delay, *BUILD)
        assert_sound(project)
        assert len(project.episodes()) == 1
    assert len(project.memories()) == 1


def test_while_capturing(world, project):
    def break_and_fix(number):
        project.write({"app.c": "broken\n"})
        project.red(*BUILD)
        project.write({"app.c": f"fixed {number}\n"})

    break_and_fix("first")
    for number, delay in enumerate(moments(timed(lambda: project.green(*BUILD)))):
        break_and_fix(number)
        killed(project, delay, *BUILD)
        assert_sound(project)
        # Either the episode closed with its memory, or it is still open for this run to close.
        project.green(*BUILD)
        assert len(project.memories()) == number + 2


def test_while_reviewing(world, project):
    project.green("remember", "Install the quux development headers.")
    dice = random.Random(9)
    for number in range(KILLS):
        session = f"session-{number}"
        project.green("search", "quux development headers", env={"WV_SESSION_ID": session})
        terminal = project.terminal("review").answer("accept")
        time.sleep(dice.uniform(0, 0.03))
        terminal.child.kill(signal.SIGKILL)
        acknowledged = "accepted:" in terminal.finish()
        for block in world.state.glob("blocks/*.md"):
            assert block.read_text().startswith(OPENING) and block.read_text().endswith(CLOSING)
        assert_sound(project)
        if project.pending():
            assert not acknowledged
            project.review("accept")
        assert "quux" in project.context("--session", session)
    assert world.sql("SELECT count(*) FROM decisions") == [(KILLS,)]


def test_while_importing(world, project):
    def batch(name):
        lines = (json.dumps({"id": f"{name}-{n}", "text": f"Lesson {n} of {name}."}) + "\n" for n in range(500))
        project.write({"batch.jsonl": "".join(lines)})
        return "memory", "import", "batch.jsonl"

    for number, delay in enumerate(moments(timed(lambda: project.green(*batch("first"))))):
        acknowledged = "added" in killed(project, delay, *batch(f"batch{number}"))
        assert_sound(project)
        ((stored,),) = world.sql("SELECT count(*) FROM memories WHERE id GLOB ?", f"batch{number}-*")
        assert stored == 500 or (stored == 0 and not acknowledged)


def test_while_migrating(world, project):
    for delay in moments(timed(lambda: project.green("true"))):
        shutil.rmtree(world.state)
        killed(project, delay, "true")
        assert_sound(project)
        project.green("remember", "It works.")
