"""Failures that are mended one by one each keep their own fix."""

import pytest

from tests import story

SOURCE = """\
import json


def ratio(a, b):
    return a / b


def dump(tags):
    return json.dumps(tags)


LIMIT = 1
"""
TESTS = """\
import app

def test_ratio(): app.ratio(1, 0)
def test_dump(): app.dump({1})
def test_limit(): assert app.LIMIT == 22
"""
FIXES = {
    "ratio": ("a / b", "a / b if b else 0"),
    "dump": ("dumps(tags)", "dumps(sorted(tags))"),
    "limit": ("LIMIT = 1", "LIMIT = 22"),
}


@pytest.fixture
def app(world):
    project = world.project("app", {"app.py": SOURCE, "test_app.py": TESTS})
    project.red("pytest")
    return project


def mend(project, name):
    project.replace("app.py", *FIXES[name])


def fixes_kept(project):
    """For each memory's test, the fixes that its text shows."""
    texts = [memory["text"] for memory in project.memories()]
    return {
        next(name for name in FIXES if f"::test_{name}" in text): [name for name in FIXES if FIXES[name][1] in text]
        for text in texts
    }


def test_each_test_that_is_run_alone_keeps_only_its_own_fix(app):
    for name in FIXES:
        mend(app, name)
        app.green("pytest", "-k", name)
    assert fixes_kept(app) == {name: [name] for name in FIXES}
    assert app.world.sql("SELECT * FROM reds") == app.world.sql("SELECT * FROM copies") == []


def test_a_full_run_credits_the_edit_that_the_error_points_at_and_guesses_no_other(app):
    mend(app, "ratio")
    mend(app, "dump")
    app.green("pytest", "-k", "ratio")
    mend(app, "limit")
    app.green("pytest")
    assert fixes_kept(app) == {"ratio": ["ratio", "dump"], "dump": ["ratio", "dump"]}


def test_an_attempt_that_was_replaced_is_not_credited(app):
    app.replace("app.py", "dumps(tags)", "dumps(set(tags))")
    app.red("pytest", "-k", "ratio")
    app.replace("app.py", "set(tags)", "sorted(tags)")
    app.red("pytest")
    assert not any("set(tags)" in memory["text"] for memory in app.memories())


def test_the_fix_of_one_failure_is_no_failed_attempt_at_another(app):
    for name in ("ratio", "limit"):
        mend(app, name)
        app.red("pytest")
    mend(app, "dump")
    app.green("pytest")
    assert fixes_kept(app) == {name: [name] for name in FIXES}
    assert not any("Still red after" in memory["text"] for memory in app.memories())


def test_the_latest_red_speaks_for_those_that_fail_alike(world):
    project = story.broken(world, "billing")
    project.append("test_billing.py", "\n\ndef test_again():\n    test_billing_age()\n")
    project.commit()
    project.red("pytest")
    project.replace("billing.py", story.BROKEN, "datetime.today()")
    project.red("pytest", "-k", "again")
    project.replace("billing.py", "datetime.today()", story.FIX)
    project.green("pytest")
    (memory,) = project.memories()
    assert story.FIX in memory["text"]


def test_few_scenes_are_kept_for_an_episode_that_is_never_run_again(app):
    for _ in range(11):
        app.red("sh", "-c", "exit 1")
    assert len(app.world.sql("SELECT id FROM reds")) == 9


def test_a_missing_name_finds_its_edit_where_no_source_is_shown(app):
    app.replace("app.py", "json.dumps(tags)", "json.encode(list(tags))")
    app.red("pytest", "--tb=line")
    mend(app, "ratio")
    app.green("pytest", "-k", "ratio")
    app.replace("app.py", "json.encode", "json.dumps")
    app.red("pytest")
    assert ["json.dumps(list" in memory["text"] for memory in app.memories()] == [False, True]
    assert "a / b" not in app.memories()[1]["text"]


def test_a_typo_on_the_way_does_not_divide_a_fix(app):
    app.replace("app.py", "LIMIT = 1", "LIMIT = 22 +")
    app.red("pytest")
    app.replace("app.py", "22 +", "22")
    app.red("pytest")
    assert any("-LIMIT = 1\n+LIMIT = 22" in memory["text"] for memory in app.memories())


def test_a_fix_that_was_touched_up_after_another_command_is_kept_as_it_stands(app):
    app.replace("app.py", "a / b", "a / b if b else  0")
    app.red("sh", "-c", "exit 1")
    app.replace("app.py", "else  0", "else 0")
    app.green("pytest", "-k", "ratio")
    assert fixes_kept(app) == {"ratio": ["ratio"]}


def test_status_does_not_say_that_a_failure_which_is_still_red_was_fixed(app):
    mend(app, "dump")
    app.green("pytest", "-k", "dump")
    assert "Then      for another failure, the fix was kept" in app.wv("status").stdout


def test_a_test_that_an_early_stop_hid_does_not_get_the_fix_of_the_other(app):
    mend(app, "dump")
    mend(app, "limit")
    app.red("pytest", "-x")
    mend(app, "ratio")
    app.green("pytest", "-x")
    assert fixes_kept(app)["dump"] == ["dump", "limit"]


def test_a_diagnostic_finds_its_edit_by_its_line_though_that_has_moved(world):
    project = world.project("app", {"app.py": "A = 1\nprint(A == None)\n"})
    check = ("ruff", "check", "--no-cache", "--select", "E711", "--output-format", "concise")
    project.red(*check)
    project.replace("app.py", "A = 1\n", "B = 2\nA = 1\n")
    project.red("sh", "-c", "exit 1")
    project.replace("app.py", "== None", "is None")
    project.green(*check)
    (memory,) = project.memories()
    assert "+print(A is None)" in memory["text"] and "+B = 2" not in memory["text"]
