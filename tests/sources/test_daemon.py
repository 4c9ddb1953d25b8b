"""Starting wevibe-mcp, and what `wv doctor` says of it. A small script plays the daemon."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.sources.postgres_server import free_port
from tests.sources.servers import TOKEN, network_memory
from tests.sources.team import LESSON, PATIENT, WORDS, bind
from tests.tools import need

SERVER = f"""
    const fs = require("fs"), env = process.env;
    fs.appendFileSync("starts", JSON.stringify({{pid: process.pid, env}}) + "\\n");
    console.log("booting");
    const server = require("http").createServer((request, response) => {{
        response.statusCode = request.headers.authorization === "Bearer {TOKEN}" ? 200 : 401;
        response.end(JSON.stringify({{status: "ok", memories: [{json.dumps(network_memory(1, LESSON))}]}}));
    }});
    const writeToken = () => fs.writeFileSync(env.HOME + "/.wevibe/mcp-session-token", "{TOKEN}");
    setTimeout(() => server.listen(Number(env.WEVIBE_MCP_HTTP_PORT), "127.0.0.1", writeToken), 500);
    setTimeout(process.exit, 200000);
    """
ADMIN = """
    require("assert").deepEqual(process.argv.slice(2), ["identity-status", "--json"]);
    console.log("loading\\n" + JSON.stringify({hasIdentity: require("fs").existsSync("identity")}));
    """


@pytest.fixture
def daemon(world, project):
    need("node")
    daemon = world.project("wevibe-mcp", {"dist/server.js": SERVER, "dist/admin.js": ADMIN, "starts": ""}, git=False)
    world.configure(f"{PATIENT}[wevibe]\ndaemon = '{daemon.root}'\nport = {free_port()}")
    bind(project)
    (world.home / ".wevibe/mcp-session-token").unlink()
    yield daemon
    for start in starts(daemon):
        os.kill(start["pid"], signal.SIGTERM)


def starts(daemon):
    return [json.loads(line) for line in (daemon.root / "starts").read_text().splitlines()]


def test_racing_callers_start_one_daemon_and_the_project_has_no_say_in_it(world, project, daemon):
    project.write({"bin/node": "#!/bin/sh\nexit 1\n"})
    (project.root / "bin/node").chmod(0o755)
    env = {"PATH": f"bin:{project.root}/bin:{world.env['PATH']}", "NODE_OPTIONS": "--require ./missing.js"}
    with ThreadPoolExecutor(5) as pool:
        found = list(pool.map(lambda _: project.json("search", WORDS, env=env)["matches"], range(5)))
    assert [len(matches) for matches in found] == [1] * 5
    [start] = starts(daemon)
    assert start["env"]["WEVIBE_MCP_HTTP_ONLY"] == "1"
    assert start["env"]["WEVIBE_GUARD_BIN"] == f"{world.folder}/wevibe-guard/target/release/wevibe-guard"
    assert (world.state / "wevibe-mcp.log").read_text() == "booting\n"


def test_with_a_url_in_the_environment_it_starts_nothing(daemon, wv, monkeypatch):
    monkeypatch.setenv("WEVIBE_MCP_HTTP_URL", f"http://127.0.0.1:{free_port()}")
    assert wv.search() == [] and "start wevibe-mcp" in wv.warning and starts(daemon) == []


def test_the_doctor_tells_of_identity_and_of_a_second_spawner(world, project, daemon):
    def said():
        checks = json.loads(project.wv("doctor", "--json").stdout)["checks"]
        return [f"{it['status']} {it['found']} {it['cure']}" for it in checks if it["name"] == "wevibe"]

    settings = world.home / ".config/opencode/opencode.jsonc"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"mcp": {"wevibe": {"type": "local"}}, // mine\n"plugin": ["/x/plugins/wevibe-plugin.ts"],}')
    identity, plugin, entry = said()
    assert identity.startswith("broken") and "setup-identity" in identity and "export-pairing" in identity
    assert "own plugin" in plugin and "mcp.wevibe" in entry

    settings.write_text('{"mcp": {"wevibe": {"enabled": false}}}')
    daemon.write({"identity": ""})
    [identity] = said()
    assert identity.startswith("ok org org-1") and "has an identity, not paired yet" in identity
