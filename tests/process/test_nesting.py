import os
import subprocess
import sys

import pytest

from wevibe_shell.process import nesting


@pytest.fixture
def folder(tmp_path):
    yield str(tmp_path / "running")
    nesting.release(str(tmp_path / "running"))


@pytest.fixture(params=["/proc", "/no/such/folder"], ids=["proc", "ps"])
def claimant(request, folder):
    """A process, two shells down, that prints its claim and holds it until its stdin ends."""
    code = f"""if True:
        import sys
        from wevibe_shell.process import nesting
        nesting.PROCESSES = {request.param!r}
        print(nesting.claim({folder!r}), flush=True)
        sys.stdin.read()
    """
    return ["sh", "-c", '"$@"; :', "sh"] * 2 + [sys.executable, "-c", code]


def claims(argv):
    return subprocess.check_output(argv, input=b"") == b"True\n"


def test_a_descendant_is_refused_until_the_release(folder, claimant):
    assert nesting.claim(folder)
    assert not claims(claimant)
    assert os.listdir(folder) == [str(os.getpid())]
    nesting.release(folder)
    assert os.listdir(folder) == []
    assert claims(claimant)


def test_a_neighbour_is_no_ancestor(claimant):
    with subprocess.Popen(claimant, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as neighbour:
        assert neighbour.stdout.readline() == b"True\n"
        assert claims(claimant)


def test_a_dead_entry_is_swept_even_if_an_ancestor_has_its_pid(folder, claimant):
    os.mkdir(folder)
    stale = os.path.join(folder, str(os.getpid()))
    open(stale, "w").close()
    assert claims(claimant)
    assert not os.path.exists(stale)


def test_the_folder_is_private(folder):
    nesting.claim(folder)
    assert os.stat(folder).st_mode & 0o777 == 0o700
