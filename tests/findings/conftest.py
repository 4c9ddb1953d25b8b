import os

import pytest


@pytest.fixture(autouse=True)
def inside_the_world(world, monkeypatch):
    """Calls in this process see the same home and environment as `wv` does."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
