import tempfile

import pytest

from tests.sources.servers import RemoryServer, WeVibeServer
from tests.sources.team import PATIENT, InProcess
from tests.world import World


@pytest.fixture
def teammate(tmp_path):
    """Another person's machine."""
    (tmp_path / "teammate").mkdir()
    world = World((tmp_path / "teammate").resolve())
    yield world
    world.close()


@pytest.fixture
def wv(project, monkeypatch):
    return InProcess(project, monkeypatch)


@pytest.fixture
def network(world, monkeypatch):
    server = WeVibeServer()
    world.env["WEVIBE_MCP_HTTP_URL"] = server.url
    monkeypatch.setenv("WEVIBE_MCP_HTTP_URL", server.url)
    world.configure(PATIENT)
    yield server
    server.close()
    assert server.breaches == []


@pytest.fixture
def remory(world):
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        server = RemoryServer(f"{folder}/socket")
        server.settings = f"[remory]\nenabled = true\nsocket = '{server.path}'\n"
        world.configure(PATIENT + server.settings)
        yield server
        server.close()
    assert server.breaches == []
