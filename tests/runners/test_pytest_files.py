"""pytest's failures keep their files and messages when the summary does not give them."""

import pytest

from tests.runners.real import Project

CONFTEST = """
import pytest
@pytest.fixture
def late():
    yield
    raise OSError("left open")
@pytest.fixture
def early(): raise OSError("no seed")
"""
FIRST = "def test_first(): assert 0\n"


def both(folder, files, options):
    project = Project(folder, files)
    return project.run(f"pytest {options}").identities, project.run("pytest").identities


def test_errors_in_fixtures_belong_to_the_file_of_their_test(tmp_path):
    source = "def test_a(late): assert 0\ndef test_b(early): pass\ndef test_c(): assert 0\ndef test_d(absent): pass\n"
    unlisted, listed = both(tmp_path, {"conftest.py": CONFTEST, "test_a.py": FIRST, "test_b.py": source}, "-q -rxXs")
    assert unlisted == listed and len(listed) == 5


def test_an_inherited_test_belongs_to_the_file_of_its_class(tmp_path):
    files = {
        "tests/__init__.py": "",
        "tests/base.py": "class Contract:\n    def test_saves(self): assert 0\n",
        "tests/test_a.py": FIRST,
        "tests/test_b.py": "from tests.base import Contract\nclass TestStore(Contract): pass\n",
    }
    unlisted, listed = both(tmp_path, files, "-q -rxXs")
    assert unlisted == listed and len(listed) == 2


@pytest.mark.parametrize("style", ["long", "short"])
def test_a_file_need_not_be_named_like_a_test(tmp_path, style):
    files = {"pytest.ini": "[pytest]\npython_files = *.py\n", "test_a.py": FIRST, "view.py": "def test_b(): assert 0\n"}
    unlisted, listed = both(tmp_path, files, f"-q -rxXs --tb={style}")
    assert unlisted == listed and len(listed) == 2


def test_printing_may_hide_the_letters_of_a_file(tmp_path):
    files = {"test_a.py": FIRST, "test_b.py": "def test_b(): print('hello'); assert 0\n"}
    unlisted, listed = both(tmp_path, files, "-s -rxXs")
    assert unlisted == listed and len(listed) == 2


def test_a_whole_message_in_the_summary_may_hold_a_rule(tmp_path):
    source = "def test_a(): raise ValueError('one\\n____ two ____\\nthree')\n"
    run = Project(tmp_path, {"test_a.py": source}).run("pytest --tb=no", CI="true")
    assert run.identities == {"test_a.py::test_a"}


def test_a_strict_xfail_has_a_line_of_its_own(tmp_path):
    source = (
        "import pytest\n@pytest.mark.xfail(strict=True)\ndef test_a(): pass\ndef test_b(): raise KeyError('k' * 99)\n"
    )
    run = Project(tmp_path, {"test_a.py": source}).run("pytest --tb=line")
    assert "k" * 99 in run.failure("test_b").message
