import pytest

from tests.world import World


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
