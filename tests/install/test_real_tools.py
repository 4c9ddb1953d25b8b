"""The real pnpm, yarn, npx and go through the shims and aliases."""

import json
import re

import pytest

from tests.install.helpers import in_shell, path_of, program, runs, set_up
from tests.runners.other_projects import Go
from tests.tools import need

OFFLINE = {
    "npm_config_update_notifier": "false",
    "npm_config_offline": "true",
    "YARN_DISABLE_SELF_UPDATE_CHECK": "true",
}
MANIFEST = {"name": "app", "version": "1.0.0", "license": "MIT", "scripts": {"test": "mocha", "dev": "echo served"}}


def seen(done):
    """What a caller gets, without the durations."""
    return done.returncode, re.sub(r"[\d.]+m?s\b", "", done.stdout), done.stderr


@pytest.mark.parametrize(
    ("tool", "testing", "other"),
    [
        ("pnpm", "test", "run dev"),
        ("yarn", "test", "dev"),
        ("npx", "mocha", "serve"),
        ("go", "test ./cart", "list ./..."),
    ],
)
def test_a_test_run_is_observed_once_and_is_the_tools_own(world, tool, testing, other):
    real = need(tool)
    project = world.project("app", Go.files if tool == "go" else {"package.json": json.dumps(MANIFEST)})
    program(project.root / "node_modules/.bin/mocha", "#!/bin/sh\necho out; echo err >&2; exit 3\n")
    program(project.root / "node_modules/.bin/serve", "#!/bin/sh\necho served\n")
    world.env |= OFFLINE | Go.variables | {"TMPDIR": str(world.home)}
    shims = set_up(project)
    assert project.run(real, *other.split()).returncode == 0  # a first run may say more than later ones
    direct = seen(project.run(real, *testing.split()))
    assert direct[0] != 0 and ("tax is wrong" if tool == "go" else "out\n") in direct[1]

    aliased = in_shell(project, "bash", f"PATH='{world.env['PATH']}'; {tool} {testing} 2>~/errors")
    aliased.stderr = (world.home / "errors").read_text()  # bash has its own to say without a terminal
    assert seen(aliased) == direct and runs(world) == 1
    world.env |= path_of(shims, world.env["PATH"])
    assert seen(project.run(tool, *testing.split())) == direct and runs(world) == 2
    assert project.run(tool, *other.split()).returncode == 0 and runs(world) == 2
    assert {episode["reds"] for episode in project.json("status")["episodes"]} == {2}
