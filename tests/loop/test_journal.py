"""The journal through the installed wv: chains of errors, commands as fixes, and its size."""

import shutil
import sys
import venv

from tests import story
from tests.install.helpers import program
from wevibe_shell.store.journal import KEPT_STEPS

CHAIN = {
    "app.py": "import json\n\ndef pairs():\n    return {}.iteritems()\n\ndef dump():\n    return json.dumps({1})\n",
    "test_app.py": "import app\n\ndef test_it():\n    app.pairs()\n    app.dump()\n",
}


def fixes(project):
    return [memory["text"].partition("Fix:\n")[2] for memory in project.memories()]


def proofs(project):
    return [memory["details"].get("proof", "passed") for memory in project.memories()]


def test_each_error_of_a_chain_is_kept_and_proven_once_the_test_passes(world):
    project = world.project("app", CHAIN)
    project.red("pytest")
    project.replace("app.py", "iteritems", "items")
    project.red("pytest")
    assert proofs(project) == ["next_error"]
    other = world.project("other", CHAIN)
    other.red("pytest")
    other.append("app.py", "X = 1\n")
    assert "still red on another" in other.terminal("pytest").answer("deny").finish()
    project.replace("app.py", "{1}", "[1]")
    project.green("pytest")
    assert proofs(project) == ["passed", "passed"]
    assert world.sql("SELECT count(*) FROM copies WHERE root = ?", str(project.root)) == [(0,)]


def test_a_crash_that_gives_way_to_one_in_another_file_keeps_its_own_fix(world):
    files = {"main.py": "import one, two\n", "one.py": "{}.iteritems()\n", "two.py": "'a'.decode()\n"}
    project = world.project("app", files)
    project.red("python", "main.py")
    project.replace("one.py", "iteritems", "items")
    project.red("python", "main.py")
    assert [memory["files"] for memory in project.memories()] == [["one.py"]]
    project.replace("two.py", ".decode()", ".encode('ascii').hex()")
    project.green("python", "main.py")
    assert sorted(memory["files"] for memory in project.memories()) == [["one.py"], ["two.py"]]
    assert project.episodes() == []


def test_an_unproven_fix_is_withdrawn_when_its_error_returns(world):
    project = world.project("app", CHAIN)
    project.red("pytest")
    project.replace("test_app.py", "    app.pairs()\n    app.dump()", "    app.dump()\n    app.pairs()")
    project.red("pytest")
    project.write(CHAIN)
    project.red("pytest")
    assert project.memories() == []


def test_an_edit_that_only_let_a_file_load_is_withdrawn_when_it_proves_half(world):
    files = {
        "app.py": "import re\nWORD = 'a(?i)b'\nFOUND = re.compile(WORD).match('AB')\n",
        "test_app.py": "import app\n\ndef test_it():\n    assert app.FOUND\n",
    }
    project = world.project("app", files)
    project.red("pytest")
    project.replace("app.py", "(?i)", "")
    project.red("pytest")
    assert len(fixes(project)) == 1
    project.replace("app.py", "(WORD)", "(WORD, re.I)")
    project.green("pytest")
    (fix,) = fixes(project)
    assert "re.I" in fix


def test_the_fix_that_a_run_kept_does_not_hide_one_like_it(world):
    old = "from collections import {}\n"
    first = world.project("first", {"main.py": old.format("Sized")})
    first.red("python", "main.py")
    first.replace("main.py", "collections", "collections.abc")
    first.green("python", "main.py")
    (earlier,) = first.memories()
    files = {"main.py": "import one, two\n", "one.py": old.format("Mapping"), "two.py": old.format("Set")}
    second = world.project("second", files)
    second.red("python", "main.py")
    second.replace("one.py", "collections", "collections.abc")
    second.red("python", "main.py")
    assert [match["id"] for match in second.json("status")["last_red"]["matches"]] == [earlier["id"]]


def test_one_fix_for_several_missing_names_is_announced_once(world):
    tests = "import app\n\ndef test_a():\n    app.a()\n\ndef test_b():\n    app.b()\n"
    code = "\ndef a():\n    return floor(1)\n\ndef b():\n    return ceil(1)\n"
    project = world.project("app", {"app.py": code, "test_app.py": tests})
    project.red("pytest")
    project.write({"app.py": f"from math import ceil, floor\n{code}"})
    assert "kept this fix" in project.terminal("pytest").finish()
    assert len(project.memories()) == 2


def test_a_migration_is_the_fix_and_the_test_is_not_flaky(world):
    files = {
        ".gitignore": "*.db\n",
        "migrate.py": "import sqlite3\nsqlite3.connect('app.db').execute('CREATE TABLE users (id)')\n",
        "test_app.py": "import sqlite3\ndef test_it(): sqlite3.connect('app.db').execute('SELECT * FROM users')\n",
    }
    project = world.project("app", files)
    project.red("pytest")
    project.green("ls")
    project.green("python", "migrate.py")
    project.green("pytest")
    assert fixes(project) == ["Ran `python migrate.py`"]
    assert project.json("stats")["flakiest"] == []


def test_a_command_that_is_not_found_is_mended_by_its_launcher(world):
    project = world.project("app", {"checker.py": ""})
    assert project.red("checker").stderr.count("\n") == 1
    project.green("python", "-m", "checker")
    (memory,) = project.memories()
    assert memory["text"].startswith("Error: checker: command not found")
    assert memory["text"].endswith("Ran it as `python -m checker`")


def test_the_right_folder_is_a_fix(world):
    project = world.project("app", {"api/Makefile": "check:\n\ttrue\n"})
    project.red("make", "check")
    project.green("make", "check", cwd="api")
    assert fixes(project) == ["Ran it as `cd api && make check`"]


def test_another_interpreter_is_named_by_its_version(world):
    project = world.project("app")
    for version, status in (("3.12", 1), ("3.11", 0)):
        folder = world.folder / version
        venv.create(folder)
        (folder / "pyvenv.cfg").write_text(f"version = {version}.4\n")
        program(folder / "bin/check", f"#!/bin/sh\necho \"ImportError: No module named 'imp'\"; exit {status}\n")
        project.wv("check", env={"VIRTUAL_ENV": str(folder), "PATH": f"{folder}/bin:{world.env['PATH']}"})
    assert fixes(project) == ["Used Python 3.11, not 3.12"]


def test_a_variable_in_an_ignored_dotenv_gets_the_credit_and_not_an_edit_beside_it(world):
    test = "def test_it():\n    dict(line.split('=') for line in open('.env'))['REDIS_HOST']\n"
    project = world.project(
        "app", {".gitignore": ".env\n", ".env": "A=1\n", "test_app.py": test, "banner.py": "A = 1\n"}
    )
    project.red("pytest")
    project.write({".env": "A=1\nREDIS_HOST=aubergine\n", "banner.py": "A = 2\n"})
    project.green("pytest")
    assert fixes(project) == ["Set the environment variable REDIS_HOST"]
    assert world.files_holding("aubergine") == []


def test_a_slow_red_does_not_reopen_what_a_later_run_saw_pass(world):
    project = story.broken(world, "billing")
    project.red("pytest")
    slow = project.terminal("sh", "-c", "pytest; status=$?; echo waiting; read line; exit $status").expect("waiting")
    story.fix(project)
    project.green("pytest")
    slow.type("\r").finish()
    assert project.episodes() == [] and len(project.memories()) == 1


def test_old_steps_are_merged_and_the_net_change_survives(world):
    check = ("sh", "-c", "grep -q right app.py && grep -q right lib.py || { echo 'Error: app.py:1 lib.py:1'; exit 1; }")
    project = world.project("app", {"app.py": "a = wrong\n", "lib.py": "a = wrong\n"})
    project.red(*check)
    project.replace("lib.py", "wrong", "right")
    project.red(*check)
    copy = "SELECT root, session, started, invocation, '[{}, true]', checkout, environment FROM runs WHERE id = 2"
    for _ in range(KEPT_STEPS):
        world.sql(f"INSERT INTO runs (root, session, started, invocation, step, checkout, environment) {copy}")
    project.red(*check)
    assert world.sql("SELECT count(step) FROM runs")[0][0] < KEPT_STEPS // 2
    project.replace("app.py", "wrong", "right")
    project.green(*check)
    assert [memory["files"] for memory in project.memories()] == [["app.py", "lib.py"]]
    assert world.sql("SELECT count(step), count(invocation) FROM runs") == [(0, 0)]
    assert world.sql("SELECT * FROM environments") == world.sql("SELECT * FROM snapshots") == []


def test_no_git_call_runs_under_the_write_lock(world):
    project = story.stuck(world)
    story.learn(world)
    calls = world.folder / "calls"
    # The `git status` beside the command may meet the run's own count, and nothing waits for it.
    probe = f"""#!{sys.executable} -IS
import os, sqlite3, sys
if "status" not in sys.argv:
    try:
        sqlite3.connect({str(world.state / "wv.db")!r}, timeout=0).executescript("BEGIN IMMEDIATE; ROLLBACK")
        print("free", file=open({str(calls)!r}, "a"), flush=True)
    except sqlite3.OperationalError:
        print("locked", file=open({str(calls)!r}, "a"), flush=True)
os.execv({shutil.which("git")!r}, sys.argv)
"""
    program(world.folder / "bin/git", probe)
    env = {"PATH": f"{world.folder}/bin:{world.env['PATH']}"}
    project.terminal("pytest", env=env).answer("trust").finish()
    story.fix(project)
    project.green("pytest", env=env)
    assert set(calls.read_text().split()) == {"free"}
