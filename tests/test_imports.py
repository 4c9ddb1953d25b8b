"""Every import costs each run, so what the fast paths load is pinned."""

import sys

import pytest

from tests import story
from tests.probe import PROBE

MAX_OWN_MODULES = 21
SLOW = {"argparse", "dataclasses", "enum", "json", "logging", "pathlib", "re", "subprocess", "tomllib", "typing"}


def loaded_by(project, *command):
    return set(project.run(sys.executable, "-c", PROBE, *command).stderr.split())


def test_a_green_run_loads_few_modules_and_no_slow_one(project):
    project.green("init")
    project.green("true")
    loaded = loaded_by(project, "echo", "12 passed")
    own = {name.removeprefix("wevibe_shell.") for name in loaded if name.startswith("wevibe_shell.")}
    assert 0 < len([name for name in own if not name.startswith("process")]) <= MAX_OWN_MODULES
    assert not loaded & SLOW


@pytest.mark.parametrize("recalls", [False, True])
def test_a_run_that_asks_nobody_loads_only_the_standard_library(world, recalls):
    story.learn(world)
    project = story.stuck(world) if recalls else story.broken(world, "shipping")
    packages = {name.partition(".")[0] for name in loaded_by(project, "pytest") if name.replace(".", "").isidentifier()}
    assert project.pending() == recalls
    installed = {
        "httpx",
        "pathspec",
        "pexpect",
        "prompt_toolkit",
        "psutil",
        "psycopg",
        "questionary",
        "rich",
        "tomlkit",
    }
    assert "wevibe_shell" in packages and not packages & installed


@pytest.mark.parametrize("command", ["status", "why", "stats", "search naive", "memory list", "memory export out"])
def test_a_subcommand_that_prints_plain_text_loads_no_layout_and_no_parser(project, command):
    project.green("remember", "Avoid naive datetimes.")
    project.red("sh", "-c", "echo 'Error: no such table: users'; exit 1")
    loaded = loaded_by(project, *command.split())
    assert "wevibe_shell.store.memories" in loaded
    assert not loaded & {"rich", "questionary", "wevibe_shell.runners.reading"}
