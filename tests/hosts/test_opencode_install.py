"""`wv install opencode`, without the host."""

import json
import shutil

import pytest

USERS = '\ufeff{\r\n  // mine\r\n  "plugin": ["./mine.js",],\r\n}\r\n'.encode()


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def problems(project):
    checks = json.loads(project.wv("doctor", "--json").stdout)["checks"]
    return [check["found"] for check in checks if check["status"] == "broken"]


@pytest.mark.parametrize("theirs", [(), ("tui.json",), ("tui.jsonc",), ("tui.json", "tui.jsonc")], ids=str)
def test_it_is_repeatable_and_reversible(world, project, theirs):
    config = world.home / ".config" / "opencode"
    config.mkdir(parents=True)
    for name in ("opencode.jsonc", *theirs):
        (config / name).write_bytes(USERS)
    before = files_in(config)

    project.green("install", "opencode")
    installed = files_in(config)
    assert sum(installed.get(name, b"").count(b"wv-shell/tui.js") for name in ("tui.json", "tui.jsonc")) == 1
    assert sum(installed[name] != before[name] for name in before) == (len(theirs) == 2)
    assert project.json("install", "opencode")["changes"] == []
    project.green("uninstall", "opencode")
    assert files_in(config) == before and not (config / "plugins").exists()


def test_uninstall_removes_the_entry_that_opencode_2_copied(world, project):
    project.green("install", "opencode")
    copied = world.home / ".config" / "opencode" / "cli.json"
    copied.write_text('{"plugins": ["./mine.js", "./plugins/wv-shell/tui.js"]}')
    project.green("uninstall", "opencode")
    assert copied.read_text() == '{"plugins": ["./mine.js"]}'


def test_the_doctor_finds_a_doubled_plugin_and_a_stale_path(world, project):
    project.green("init")
    project.green("install", "opencode")
    assert problems(project) == []
    plugins = world.home / ".config" / "opencode" / "plugins"
    shutil.copytree(plugins, project.root / ".opencode" / "plugins")
    assert problems(project) == [f"the plugin is doubled by {project.root}/.opencode/plugins/wv.js"]
    shutil.rmtree(project.root / ".opencode")

    moved = world.folder / "bin" / "wv"
    moved.parent.mkdir()
    shutil.copy(shutil.which("wv", path=world.env["PATH"]), moved)
    project.run(moved, "install", "opencode")
    moved.unlink()
    assert any("paths.js" in found and "stale path" in found for found in problems(project))
    project.green("install", "opencode")
    assert problems(project) == []
