import signal

import pytest

from tests.world import World

# A shell starts a background job with these ignored, and every child would inherit that. A handler is not inherited.
for key_signal in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(key_signal) == signal.SIG_IGN:
        signal.signal(key_signal, lambda *_: None)

# These start outside hosts, runners, shells or servers, or very many processes. `make test` leaves them out.
SLOW = (
    "tests/hosts/",
    "tests/install/",
    "tests/sources/",
    "tests/faults/",
    "tests/process/",
    "tests/findings/test_jev.py",
    "tests/gate/test_review.py",
    "tests/loop/test_closing.py",
    "tests/loop/test_git.py",
    "tests/loop/test_loop.py",
    "tests/loop/test_watching.py",
    "tests/runners/test_false_passes.py",
    "tests/test_package.py",
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW) or item.path.name.endswith("_verdicts.py"):
        item.add_marker(pytest.mark.slow)


@pytest.fixture
def world(tmp_path):
    """A fresh home, in which projects can be made and `wv` run."""
    world = World(tmp_path.resolve())
    yield world
    world.close()


@pytest.fixture
def project(world):
    """An empty git project with one commit."""
    return world.project("app")
