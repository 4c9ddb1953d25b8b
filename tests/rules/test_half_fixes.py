"""Whether a later fix shows that the edit which let a file load was only half."""

import pytest

from wevibe_shell.memory.fix import Fix, Hunk
from wevibe_shell.rules.half_fixes import only_lets_it_load, was_half
from wevibe_shell.runners.model import Failure

FAILING = "RULES = load(TEXT)"
DETAIL = f"test_a.py:1: in <module>\n    import rules as r\nrules.py:3: in <module>\n    {FAILING}\nE   ValueError: bad"
NO_LOAD = Failure("pytest", "test_a.py", "ValueError: bad", DETAIL, file="test_a.py", files=("test_a.py", "rules.py"))


def edit(old, new, path="rules.py"):
    return Fix(hunks=(Hunk(path, (old,), (new,)),))


OF_TEXT = edit("TEXT = 'a'", "TEXT = 'b'")
OF_LINE = edit(FAILING, "RULES = parse(TEXT)")


@pytest.mark.parametrize(
    ("fix", "later", "expected"),
    [
        (OF_TEXT, edit(FAILING, "RULES = load(TEXT, strict)"), True),
        (OF_LINE, edit("RULES = parse(TEXT)", "RULES = parse_all(TEXT)"), True),
        (OF_LINE, edit("RULES = parse(TEXT)", "RULES = parse(TEXT) + MORE"), False),
        (OF_LINE, OF_LINE, False),  # the same line in a second place
        (OF_TEXT, edit("LIMIT = 1", "LIMIT = 2"), False),
        (OF_TEXT, edit(FAILING, "RULES = []", "other.py"), False),
        (OF_TEXT, edit("import rules as r", "import rules as r, os", "test_a.py"), False),
    ],
)
def test_a_half_fix(fix, later, expected):
    assert was_half(NO_LOAD, fix, later) == expected


@pytest.mark.parametrize(
    ("failure", "fix", "expected"),
    [
        (NO_LOAD, OF_TEXT, True),
        (NO_LOAD, Fix(commands=("make rules",)), False),
        (NO_LOAD._replace(test="test_a.py::test_it"), OF_TEXT, False),
        (NO_LOAD._replace(code="TS2322"), OF_TEXT, False),
    ],
)
def test_an_edit_that_only_lets_a_file_load(failure, fix, expected):
    assert only_lets_it_load(failure, fix) == expected
