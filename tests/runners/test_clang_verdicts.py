"""When real runs of clang show that an earlier error is gone."""

import pytest

from tests.runners.other_projects import shown
from tests.runners.real import Project
from tests.tools import need

SOURCE = "int one(void) { return alpha; }\nint two(void) { return second; }\n"
NOTHING = ["unknown", "unknown"]


@pytest.fixture
def project(tmp_path):
    need("clang"), need("make")
    return Project(tmp_path, {"Makefile": "CC = clang\nlib/a.o:\n", "lib/a.c": SOURCE, "b.c": "int b;\n"})


def test_modes_agree_and_end_nothing_while_the_code_stays(project):
    red = project.run("clang -c lib/a.c")
    assert red.identities == {f"lib/a.c\t\tuse of undeclared identifier '{name}'" for name in ("alpha", "second")}
    for mode in ("-fcolor-diagnostics", "-fno-caret-diagnostics -fno-show-column", "-fdiagnostics-absolute-paths"):
        assert project.run(f"clang -c {mode} a.c", "lib").identities == red.identities, mode
    assert project.run("make").identities == red.identities
    for mode in ("-ferror-limit=1", "-Wfatal-errors", "-E", "-MM", "-###", "--version"):
        assert shown(project.run(f"clang -c {mode} lib/a.c"), red) == NOTHING, mode
    for command in ("clang -c b.c", "make -n"):
        assert shown(project.run(command), red) == NOTHING, command


def test_an_error_passes_when_the_whole_file_is_compiled(project):
    red = project.run("make")
    for derailing in ('#include "absent.h"', "/*"):
        project.write({"lib/a.c": f"\n\n{derailing}\n{SOURCE}"})
        assert shown(project.run("make"), red) == NOTHING, derailing
    project.write({"lib/a.c": SOURCE.replace("alpha", "1")})
    assert shown(project.run("make"), red) == ["passed", "unknown"]
    project.replace("lib/a.c", "second", "2")
    assert shown(project.run("clang -MD -c lib/a.c"), red) == ["passed", "passed"]
