"""Each real launcher is observed exactly once: at a terminal, and under an agent's hook with the shims."""

import json
import sys

import pytest

from tests.hosts.hooks import Host
from tests.install.helpers import FAILING, in_shell, path_of, runs, set_up
from tests.install.test_real_tools import OFFLINE
from tests.install.test_shells import SHELLS, virtualenv, write_rc
from tests.tools import TOOLS, missing, need

AGENT = {"WV_SESSION_ID": "s1"}
FILES = {
    **FAILING,
    "Makefile": "test:\n\tpytest -q\n",
    "justfile": "ci:\n    pytest -q\n",
    "mise.toml": '[tasks.ci]\nrun = "pytest -q"\n',
    "package.json": json.dumps({"name": "app", "license": "MIT", "scripts": {"anything": "pytest -q"}}),
    "pyproject.toml": '[project]\nname = "app"\nversion = "1"\n[tool.poetry]\npackage-mode = false\n',
}
FOLDERS = {"uv": "conda/uv/bin", "just": "conda/just/bin", "mise": "conda/mise/bin", "poetry": "poetry/bin"}
REPORT = "import json, os, sys; print(json.dumps([sys.executable, sys.orig_argv, dict(os.environ)]))"


@pytest.fixture
def app(world):
    """A project with a red test, and a virtualenv that no shell has activated yet."""
    virtualenv(world.folder / "env")
    (world.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    world.env |= OFFLINE | {"UV_OFFLINE": "1", "MISE_OFFLINE": "1", "MISE_TRUSTED_CONFIG_PATHS": str(world.folder)}
    return world.project("app", FILES)


def put_on_path(world, tool):
    if tool in FOLDERS:
        real = TOOLS / FOLDERS[tool] / tool
        if not real.exists():
            missing(f"{tool} is not installed: run .ci/install-tools")
        (world.folder / "bin").mkdir()
        (world.folder / "bin" / tool).symlink_to(real)
        world.env |= path_of(world.folder / "bin", world.env["PATH"])
    else:
        need(tool)


@pytest.mark.parametrize(
    "line",
    [
        "python -m pytest",
        "python3 -m pytest 2>&1 | tail -15",
        "make test",
        "uv run --no-project pytest",
        "poetry run pytest",
        "just ci",
        "mise run ci",
        "npm run anything",
        "pnpm anything",
        "yarn anything",
        "bun run anything",
    ],
)
def test_a_launcher_counts_once(world, app, line):
    put_on_path(world, line.split()[0])
    shims = set_up(app)
    activate = f"source {world.folder}/env/bin/activate"
    done = in_shell(app, "bash", f"{activate}\n{line}")
    assert (runs(world), app.episodes()) == (1, ["test_a.py::test_sum"]), done.stdout + done.stderr
    Host(app).shell(f"{activate} && {line}", env=AGENT | path_of(shims, world.env["PATH"]))
    assert (runs(world), [episode["reds"] for episode in app.json("status")["episodes"]]) == (2, [2])


def test_a_hook_adds_only_what_the_shims_did_not_see(world, app):
    app.write({"Makefile": "test:\n\tpytest -q\nboth:\n\tpytest -q test_b.py\n\tpython -m pytest -q test_a.py\n"})
    app.write({"test_b.py": "def test_fine(): pass\n"})
    env = AGENT | path_of(set_up(app), world.env["PATH"])
    host = Host(app)
    assert host.shell("pytest test_b.py && python -m pytest test_a.py", env=env)
    assert host.shell("make both", env=env)
    assert not host.shell("make test", env=env)
    assert [episode["reds"] for episode in app.json("status")["episodes"]] == [3]


@pytest.mark.parametrize("shell", SHELLS)
def test_python_is_its_own_self_unless_it_checks(world, app, shell):
    write_rc(world, shell, "")
    set_up(app)
    app.write({"report.py": REPORT})
    activate = f"source {world.folder}/env/bin/activate" + ".fish" * (shell == "fish")
    lines = [f"{start} {words}" for words in ("report.py", "-m report") for start in ("command python", "python")]
    done = in_shell(app, shell, "\n".join([activate, *lines, "python -m pytest"]))
    reports = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('["')]
    for _, _, variables in reports:
        for name in ("_", "SHLVL"):
            variables.pop(name, None)
    assert reports[0][2].items() ^ reports[1][2].items() == set()
    assert reports[0] == reports[1] and reports[2] == reports[3]
    assert reports[0][:2] == [f"{world.folder}/env/bin/python", ["python", "report.py"]]
    assert runs(world) == 1 and not (world.state / "shims/python").exists()


def test_a_tool_that_is_not_found_is_a_failure(world, app):
    shims = set_up(app)
    done = app.run(shims / "pytest", env=path_of(shims, world.folder / "nothing"))
    assert done.returncode == 127 and app.episodes() == ["pytest"]
    assert in_shell(app, "bash", "command -v just", env=path_of("/nowhere", sys.prefix)).stdout == ""
