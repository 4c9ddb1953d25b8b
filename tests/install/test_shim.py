"""The shim's rule, under each shell that may run it. Here wv and the tools only say that they were started."""

import re
import shlex

import pytest

from tests.install.helpers import path_of, program
from tests.tools import CHECKOUT, need
from wevibe_shell.install.shims import TOOLS
from wevibe_shell.project.marker import has_marker
from wevibe_shell.project.root import find_worktree

OBSERVED = """
pytest; pytest -k watch -x; make all; go test ./...; go -C x build; go vet
npm test; npm t; npm run test:unit; npm --prefix x test; npm --prefix=x run -s build; npm -w app run lint
npm test -- --watchAll=false; npm exec -- jest; npm run unit-test; npm run typecheck
yarn jest; yarn test; yarn workspace app test; yarn --cwd x run build:prod; yarn workspaces foreach -p run test
pnpm -r test; pnpm -w test; pnpm --filter app exec vitest run; pnpm tsc --noEmit
npx vitest; npx -y jest@29; npx -p typescript tsc; npx playwright test; npx cross-env A=1 mocha; npx turbo run build
cargo test; cargo +nightly test; cargo --color always build; cargo nextest run; cargo clippy; cargo t
"""
PASSED = """
pytest --version; pytest --co; pytest -f; make --help; go run .; go mod tidy; go
npm; npm install; npm ci; npm install jest; npm run dev; npm run; npm --prefix test install; npm --prefix; npm start
npm test -- --watch; npm run test:watch; npm run latest; npm help test; npm run attest
yarn; yarn add jest; yarn jest --watchAll; yarn workspace test add x; pnpm --filter test dev; pnpm install
npx vitest watch; npx tsc -w; npx vite; npx create-vite test; npx playwright install; npx vitest --ui --watch
cargo run; cargo run -- test; cargo +nightly fmt; cargo watch -x test; cargo test --help; cargo new test
"""


@pytest.fixture(params=["dash", "bash"])
def shims(request, world):
    """The shim folder, for a wv that prints `wv` and tools that print `tool`."""
    wv = program(world.folder / "wv", "#!/bin/sh\necho wv\n")
    script = (CHECKOUT / "shims/shim.sh").read_text().replace("/bin/sh", need(request.param) + " -u", 1)
    script = re.sub("@WV@|@PYTHON@", str(wv), script).replace("@PACKAGE@", shlex.quote(str(CHECKOUT / "wevibe_shell")))
    folder = program(world.folder / "the shims/.wv-shim", script).parent
    for tool in (*TOOLS, "make"):
        (folder / tool).symlink_to(".wv-shim")
        program(world.folder / "tools" / tool, "#!/bin/sh\necho tool\n")
    return folder


def started(project, shims, command, cwd="."):
    done = project.run(*command.split(), env=path_of(shims, shims.parent / "tools"), cwd=cwd)
    assert done.stderr == ""
    return done.stdout.strip()


def test_only_builds_and_tests_start_wv(project, shims):
    project.write({".wevibe/project.toml": ""})
    for commands, expected in ((OBSERVED, "wv"), (PASSED, "tool")):
        assert [it for it in re.split("; |\n", commands.strip()) if started(project, shims, it) != expected] == []


def test_the_marker_is_found_where_python_finds_it(world, shims):
    marked = world.project("the marked", {"src/a": "", "inner/a": ""})
    marked.git("worktree", "add", "-q", "../linked")
    marked.git("init", "-q", "inner")
    marked.write({".wevibe/org.local.json": "{}", "module/.git": "gitdir: ../inner/.git\r\n", "odd/.git/x": ""})
    bare = world.project("bare", {"src/.wevibe/project.toml": ""})
    bare.git("worktree", "add", "-q", "../own")
    world.project("plain", {".wevibe/org.json": "{}", "src/a": ""}, git=False)
    world.project("relative", {".git": "gitdir: ../the marked/.git/worktrees/linked\r\n"}, git=False)
    (world.folder / "own/.wevibe").mkdir()
    (world.folder / "own/.wevibe/project.toml").touch()
    (bare.root / "link").symlink_to(marked.root / "src")
    (marked.root / "link").symlink_to(bare.root / "src")
    on = ["the marked", "the marked/src", "the marked/odd", "linked/src", "relative", "plain", "bare/link", "own/src"]
    off = ["the marked/inner", "the marked/module", "the marked/link", "bare", "bare/src", "plain/src", "."]
    for place in on + off:
        assert has_marker(find_worktree(str(world.folder / place))) == (place in on), place
        assert started(marked, shims, "pytest", world.folder / place) == ("wv" if place in on else "tool"), place


def test_the_real_tool_is_found_past_every_shim(world, project, shims):
    tools, link, single = world.folder / "tools", world.folder / "link", world.folder / "single"
    link.symlink_to(shims)
    single.mkdir()
    (single / "npm").symlink_to(shims / "npm")
    skips_itself = 'IFS=:; for d in $PATH; do [ "$d/npm" != "$0" ] && [ -x "$d/npm" ] && exec "$d/npm"; done'
    wrapper = program(world.folder / "wrapper/npm", f"#!/bin/sh\n{skips_itself}\n").parent
    for folders in ([shims, f"{shims}/", link, "", single], [single, link], [shims, wrapper, link]):
        assert project.run("npm", "test", env=path_of(*folders, tools)).stdout == "tool\n"
    done = project.run("npm", "test", env=path_of(shims, link, single))
    assert (done.returncode, done.stderr) == (127, "npm: command not found\n")
