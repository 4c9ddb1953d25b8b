import signal

import pytest

from tests.world import World

# A shell starts a background job with these ignored, and every child would inherit that. A handler is not inherited.
for key_signal in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(key_signal) == signal.SIG_IGN:
        signal.signal(key_signal, lambda *_: None)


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
