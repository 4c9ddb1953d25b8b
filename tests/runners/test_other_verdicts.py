"""When real runs of unittest, a script, mypy, ruff, gcc and javac show that an earlier failure passes."""

from tests.runners.real import Project
from tests.tools import need

SUITE = """
import unittest
class Cart(unittest.TestCase):
    def test_tax(self): self.assertEqual("tax", "wrong")
    def test_total(self):
        "Adds up."
        self.assertEqual("total", "broken")
if __name__ == "__main__": unittest.main()
"""


def test_unittest_keys_and_passes_hold_through_every_way_to_start_it(tmp_path):
    project = Project(tmp_path, {"tests/__init__.py": "", "tests/test_cart.py": SUITE})
    red = project.run("python -m unittest")
    project.replace("tests/test_cart.py", '"broken"', '"total"')
    for command, folder in [
        ("python -m unittest", ""),
        ("python -m unittest discover -v -s tests", ""),
        ("python -m unittest tests.test_cart.Cart", ""),
        ("python -m unittest test_cart.py", "tests"),
        ("python tests/test_cart.py", ""),
    ]:
        run = project.run(command, folder)
        assert run.identities == {"tests/test_cart.py::Cart.test_tax"}, command
        assert run.on(red, "total") == "passed", command
    for narrower in ("-f", "-k tax", "tests.test_cart.Cart.test_tax"):
        assert project.run(f"python -m unittest {narrower}").on(red, "total") == "unknown", narrower


def test_unittest_skips_and_load_errors_are_no_pass(tmp_path):
    project = Project(tmp_path, {"test_cart.py": SUITE})
    red = project.run("python -m unittest")
    project.write({"test_cart.py": "import absent\n" + SUITE})
    broken = project.run("python -m unittest")
    assert (broken.failure().file, broken.failure().name) == ("test_cart.py", None)
    assert broken.failure().message == "ModuleNotFoundError: No module named 'absent'"
    assert broken.on(red, "total") == "unknown"
    project.write({"test_cart.py": SUITE.replace("    def test_total", "    @unittest.skip('no')\n    def test_total")})
    for command in ("python -m unittest", "python -m unittest -v"):
        run = project.run(command)
        assert (run.on(red, "total"), run.on(broken)) == ("skipped", "passed")


def test_a_crash_passes_when_the_same_command_succeeds(tmp_path):
    logs = "import logging\ntry: 1 / 0\nexcept Exception: logging.exception('handled')\n"
    project = Project(tmp_path, {"run.py": "def (:\n", "other.py": logs})
    red = project.run("python run.py")
    assert (red.failure().file, red.failure().message) == ("run.py", "SyntaxError: invalid syntax")
    other = project.run("python other.py")
    assert not other.report.failures
    assert other.on(red) == "unknown"
    project.write({"run.py": ""})
    assert project.run("python run.py").on(red) == "passed"


def test_a_syntax_error_hides_what_ruff_found(tmp_path):
    project = Project(tmp_path, {"a.py": "import os\nimport sys\n", "b.py": ""})
    red = project.run("ruff check --select F")
    for style in ("concise", "grouped"):
        assert project.run(f"ruff check --select F --output-format {style}").identities == red.identities
    project.write({"a.py": "\n\ndef (:\n"})
    assert project.run("ruff check --select F").on(red, "`os`") == "unknown"
    project.write({"a.py": "\nimport sys\n"})
    assert project.run("ruff check --select F a.py").on(red, "`os`") == "passed"
    assert project.run("ruff check --select F b.py").on(red, "`os`") == "unknown"
    assert project.run("ruff check --select E").on(red, "`sys`") == "unknown"


def test_a_syntax_error_hides_what_mypy_found(tmp_path):
    source = "a_rather_long_name: dict[str, int] = 'text'\ny: int = absent\n"
    project = Project(tmp_path, {"a.py": source})
    red = project.run("mypy a.py")
    assert project.run("mypy --pretty a.py").identities == red.identities
    project.write({"a.py": source + "def (:\n"})
    assert project.run("mypy a.py").on(red, "assignment") == "unknown"
    project.write({"a.py": source.replace("'text'", "{}")})
    run = project.run("mypy .")
    assert (run.on(red, "assignment"), run.on(red, "name-defined")) == ("passed", "unknown")


def test_gcc_under_make_passes_when_it_compiles_the_file(tmp_path):
    need("gcc")
    need("make")
    source = "int one(void) { return alpha; }\nint two(void) { return second; }\n"
    project = Project(tmp_path, {"Makefile": "all:\n\tmake -C lib\n", "lib/Makefile": "a.o:\n", "lib/a.c": source})
    red = project.run("make")
    assert red.failure("alpha").file == "lib/a.c"
    assert project.run("gcc -c lib/a.c", LANG="C").identities == red.identities
    project.write({"lib/a.c": '\n\n#include "absent.h"\n' + source})
    assert project.run("make").on(red, "alpha") == "unknown"
    project.write({"lib/a.c": source.replace("alpha", "1")})
    assert project.run("make").on(red, "alpha") == "passed"
    project.write({"lib/a.c": "int one;\n"})
    assert project.run("make -s").on(red, "second") == "passed"


def test_javac_passes_by_printing_nothing(tmp_path):
    need("javac")
    project = Project(tmp_path, {"A.java": "class A { Absent field; }\n"})
    red = project.run("javac A.java")
    assert "symbol:   class Absent" in red.failure().detail
    project.write({"A.java": "class A {}\n"})
    assert project.run("javac -d out A.java").on(red) == "passed"
