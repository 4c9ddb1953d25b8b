"""While the code stays the same, no way of running it shows that a failure of another run has passed."""

from itertools import permutations

from tests.runners.js_project import JsProject
from tests.runners.real import Project

PYTHON = {
    "conftest.py": "import pytest\n@pytest.fixture\ndef broken(): raise OSError('down')\n",
    "base.py": "class Base:\n    def test_inherited(self): assert 0\n",
    "test_a.py": """
import unittest
def test_same(): assert 0
def test_fixture(broken): pass
class Cases(unittest.TestCase):
    def test_each(self):
        for i in range(2):
            with self.subTest(i=i): self.assertEqual(i, 0)
""",
    "test_b.py": "from base import Base\ndef test_same(): pass\nclass TestB(Base): pass\n",
}
MOCHA = 'describe("#cart", () => { it("fine", () => {}); it("  two  spaces ", () => { throw new Error("no") }) })'


def false_passes(project, program, modes):
    runs = {mode: project.run(f"{program} {mode}") for mode in modes}
    assert any(failure.test for run in runs.values() for failure in run.report.failures)
    return [
        (first, failure.identity, second)
        for (first, red), (second, later) in permutations(runs.items(), 2)
        for failure in red.report.failures
        if later.report.verdict(failure, red.invocation) == "passed"
    ]


def test_pytest(tmp_path):
    modes = ["", "-v", "-rN", "-q -rN", "-q --lf", "-q --ignore test_a.py", "-q -p xdist -n 1"]
    modes += ["-q -x", "-q -o python_functions=test_none", "-p no:terminal"]
    assert false_passes(Project(tmp_path, PYTHON), "pytest", modes) == []


def test_pytest_with_another_rootdir(tmp_path):
    files = {"pytest.ini": "[pytest]\ntestpaths = tests\n", "other/test_c.py": "def test_c(): assert 0\n"}
    project = Project(tmp_path, {**files, "tests/test_a.py": "def test_a(): pass\n"})
    assert false_passes(project, "pytest -q", ["--rootdir tests", "-k test", ""]) == []


def test_mocha(tmp_path):
    modes = ["", "-R tap", "-R json", "-R xunit", "-g fine", "--dry-run", "--ignore test/a.js", "--exit"]
    twin = MOCHA.replace('throw new Error("no")', "")
    assert false_passes(JsProject(tmp_path, {"test/a.js": MOCHA, "test/b.js": twin}), "mocha", modes) == []
