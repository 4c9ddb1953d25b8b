"""`wv init`, help, and bad input."""

import argparse

import pytest

from wevibe_shell import __version__
from wevibe_shell.cli.dispatch import build_parser
from wevibe_shell.gate.decide import RESULTS
from wevibe_shell.main import SUBCOMMANDS


def test_help_and_version(project):
    assert project.green("--version").stdout == f"wv {__version__}\n"
    assert "review" in project.green("--help").stdout == project.green().stdout


@pytest.mark.parametrize("words", [["--help"], ["remember", "--help"], ["status"]])
def test_it_fits_80_columns(project, words):
    project.red("sh", "-c", "echo 'Error: no such table: users'; exit 1 # " + "and so on " * 9)
    lines = project.terminal(*words, columns=80).finish().splitlines()
    assert lines and [line for line in lines if len(line) > 80 and str(project.root) not in line] == []


@pytest.mark.parametrize("words", [["--nope"], ["--"], ["--pty"], ["memory"], ["status", "extra"], ["search"]])
def test_misuse_is_one_line(project, words):
    error = project.red(*words).stderr
    assert error.startswith("wv: ") and error.count("\n") == 1


def test_a_double_dash_runs_a_program_named_like_a_subcommand(world, project):
    project.write({"bin/status": "#!/bin/sh\necho mine\n"})
    (project.root / "bin/status").chmod(0o755)
    assert project.green("--", "status", env={"PATH": f"{project.root}/bin:{world.env['PATH']}"}).stdout == "mine\n"


@pytest.mark.parametrize(
    "ignores",
    [
        {},
        {".wevibe/.gitignore": "*\n!.gitignore\n!org.json"},
        {".gitignore": ".wevibe/\r\n"},
        {".gitignore": "*.toml\n"},
    ],
)
def test_init_writes_a_marker_that_git_sees(project, ignores):
    project.write({"sub/file": "", ".wevibe/state/private.json": "{}"} | ignores)
    before = project.git("status", "--porcelain", "-uall")
    for _ in range(2):
        project.green("init", cwd="sub")
    after = project.git("status", "--porcelain", "-uall")
    assert "?? .wevibe/project.toml" in after
    assert ("private.json" in after) == ("private.json" in before)
    assert project.json("status")["marker"]


def test_only_the_roots_marker_counts_and_a_linked_worktree_inherits_it(world, project):
    project.write({"sub/.wevibe/project.toml": "", "../.wevibe/project.toml": ""})
    assert not project.json("status", cwd="sub")["marker"]
    project.git("worktree", "add", "-q", "../linked")
    project.green("init")
    assert project.json("status", cwd="../linked")["marker"]


def test_init_does_not_write_through_a_link(world, project):
    (project.root / ".wevibe").symlink_to(world.home)
    assert "link" in project.red("init").stderr
    assert not (world.home / "project.toml").exists()


def test_settings_saved_on_windows_are_read(world, project):
    world.configure("")
    (world.state / "config.toml").write_bytes(b"\xef\xbb\xbf# mine\r\ninject_char_budget = 4000\r\n")
    project.green("true")
    world.configure("inject_char_budget = 'lots'")
    assert "config.toml: inject_char_budget must be a whole number" in project.red("status").stderr


def test_every_action_describes_itself():
    parsers = [build_parser(SUBCOMMANDS, list(SUBCOMMANDS))]
    for parser in parsers:
        assert parser.description, parser.prog
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                parsers += action.choices.values()
    assert "wv memory forget" in [parser.prog for parser in parsers]


@pytest.mark.parametrize("result", RESULTS)
def test_the_line_after_a_decision_fits_80_columns(result):
    assert len("wv: " + RESULTS[result].format(memory="repo:0123456789abcdef", budget=100_000)) <= 80


def test_a_table_is_folded_only_on_a_terminal_that_is_too_narrow(project):
    project.write({"red.log": "OSError: " + "no such table " * 9})
    assert len(project.green("parse", "red.log", "--exit-code", "1").stdout.splitlines()) == 2
    lines = project.terminal("parse", "red.log", "--exit-code", "1", columns=80).finish().splitlines()
    assert len(lines) > 2 and max(map(len, lines)) <= 80
