"""What is done with a match, whether it earns the credit, and how it is put in a line."""

import pytest

from wevibe_shell.memory.fix import Delta, Fix, Hunk
from wevibe_shell.memory.gist import gist_of
from wevibe_shell.memory.model import Memory
from wevibe_shell.rules.resemblance import resembles
from wevibe_shell.rules.response import Response, Situation, is_no_edit, response_to


@pytest.mark.parametrize(
    ("situation", "response"),
    [
        (Situation(new_error=True), Response.HINT),
        (Situation(new_error=True, denials=1), Response.HINT),
        (Situation(new_error=True, returned=True), Response.ASK),
        (Situation(repeat=True), Response.ASK),
        (Situation(repeat=True, new_error=True), Response.ASK),
        (Situation(repeat=True, denials=1), Response.ASK),
        (Situation(), Response.LIST),
        (Situation(returned=True), Response.LIST),
        (Situation(repeat=True, denials=2), Response.LIST),
        (Situation(new_error=True, returned=True, denials=2), Response.LIST),
        (Situation(accepted=True), Response.HAND_OVER),
        (Situation(accepted=True, repeat=True, denials=2), Response.HAND_OVER),
    ],
)
def test_the_response(situation, response):
    assert response_to(situation) is response


def edit(old, new, path="a.py"):
    return Fix(hunks=(Hunk(path, tuple(old.splitlines()), tuple(new.splitlines())),))


def package(name, old, new):
    return Fix(deltas=(Delta("package", name, old, new),))


def captured(fix):
    return Memory("id", "text", fix="digest", details=fix)


AWARE = edit("x = now()", "x = now(timezone.utc)")
YAML = package("pyyaml", None, "6.0")


@pytest.mark.parametrize(
    ("memory", "expected"),
    [
        (captured(YAML), True),
        (captured(AWARE), False),
        (Memory("older", "text", fix="digest"), True),
        (Memory("older", "text", fix="digest", files=("a.py",)), False),
        (Memory("written", "text"), False),
    ],
)
def test_a_fix_that_is_no_edit(memory, expected):
    assert is_no_edit(memory) == expected


WITH_IMPORT = Fix(hunks=edit("", "from datetime import timezone").hunks + AWARE.hunks)


@pytest.mark.parametrize(
    ("memory", "change", "expected"),
    [
        (captured(AWARE), edit("return now() - t", "return now(timezone.utc) - t", "b.py"), True),
        (captured(AWARE), edit("y = now()", "y = now(UTC)"), True),
        (captured(AWARE), edit("t = at(tzinfo=timezone.utc)", "t = at()"), False),
        (captured(AWARE), edit("", "# try timezone.utc\nprint(timezone.utc)"), False),
        (captured(AWARE), Fix(), False),
        (captured(WITH_IMPORT), AWARE, True),
        (captured(WITH_IMPORT), edit("", "from datetime import timezone"), False),
        (captured(edit("a = cell.get()", "a = *cell.get()")), edit("b = c.get()", "b = *c.get()"), True),
        (captured(edit("f(x, loop=loop)", "f(x)")), edit("g(loop=self.loop)", "g()"), True),
        (captured(YAML), package("pyyaml", None, "5.4"), True),
        (captured(YAML), package("pyyaml", "6.0", None), False),
        (captured(YAML), edit("import yaml", "import json"), False),
        (captured(Fix(commands=("make migrate",))), Fix(commands=("make migrate",)), True),
        (Memory("written", "Pass timezone.utc to now()."), AWARE, True),
        (Memory("written", "Install PyYAML."), YAML, True),
        (Memory("written", "Restart the database now."), AWARE, False),
    ],
)
def test_a_change_that_resembles_the_fix(memory, change, expected):
    assert resembles(change, memory) == expected


@pytest.mark.parametrize(
    ("fix", "gist"),
    [
        ("Ran `make migrate`\nInstalled the package x 1", "Ran `make migrate`"),
        ("--- a.py\n+import os\n@@ f\n-    x = 1\n+    x = os.sep", "+ x = os.sep"),
        ("--- a.py\n+import os", "+ import os"),
        ("--- a.py\n-    loop=loop,", "- loop=loop,"),
        ("--- a.py\n-s = argspec(f)\n-g(s.kw)\n+s = fullspec(f)\n+g(s.varkw)\n@@ h\n+x = 1", "+ s = fullspec(f)"),
        ("--- a.ini\n+strict = no\n+argspec = yes\n+target = new", "+ argspec = yes"),
        ("--- a.py\n-from a import argspec\n+from b import argspec\n@@ f\n+x = 1", "+ x = 1"),
    ],
)
def test_the_gist_is_of_the_fix(fix, gist):
    assert gist_of(Memory("id", f"Error: no 'argspec'\nIn: test\nFix:\n{fix}", fix="digest")).fix == gist
