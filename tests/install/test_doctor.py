"""`wv doctor` on set-ups that are broken in each way, and its cures."""

import json
import re

import pytest

from tests.install.helpers import path_of, program, set_up, tree

SECRET = "ghp" + "_" + "a1B2c3D4e5F6" * 3
LESSONS = 60
PAGE = 4096


def troubles(project, **options):
    """The checks that are not ok, by name."""
    done = project.wv("doctor", "--json", **options)
    report = json.loads(done.stdout)
    found = {check["name"]: check for check in report["checks"] if check["status"] != "ok"}
    assert done.returncode == (not report["ok"]) == any(check["status"] == "broken" for check in found.values())
    assert all(check["cure"] for check in found.values()) and done.stderr == ""
    assert SECRET not in done.stdout and "lesson" not in done.stdout
    return found


def follow(project, check):
    done = project.run("sh", "-c", re.search("`(.*)`", check["cure"])[1])
    assert done.returncode == 0, done.stderr


def fill(project):
    """Some of the memories are too long for one page."""
    lessons = [{"text": f"lesson {number} " + "größer " * (number % 3 * 170)} for number in range(LESSONS)]
    project.green("memory", "import", "-", input="\n".join(map(json.dumps, lessons)))
    return project.memories()


def test_a_new_home_is_told_what_to_do_and_left_alone(world, project):
    before = tree(world.home)
    assert set(troubles(project)) == {"marker", "installs"} and tree(world.home) == before
    world.env |= path_of(set_up(project), world.env["PATH"])
    assert troubles(project) == {}
    other = program(world.folder / "other/wv", "#!/bin/sh\n")
    assert "shadows" in troubles(project, env=path_of(other.parent, world.env["PATH"]))["wv"]["found"]
    (world.home / ".bashrc").write_text("alias wv=wvWare\n")
    found = troubles(project)
    assert set(found) == {"shell", "wv"} and ".bashrc shadows wv" in found["wv"]["found"]
    (world.home / ".bashrc").write_text("")
    follow(project, found["shell"])
    project.green("status")
    world.state.chmod(0o755)
    assert troubles(project)["permissions"]["status"] == "warning"
    (world.state / "wv.db").chmod(0o644)
    assert troubles(project)["permissions"]["status"] == "broken"
    follow(project, troubles(project)["permissions"])
    assert troubles(project) == {}


def test_the_cure_for_no_install_can_be_pasted(project):
    follow(project, troubles(project)["installs"])
    assert "installs" not in troubles(project)


def test_a_private_folder_guards_its_files_but_not_what_it_links_to(world, project):
    project.green("status")
    world.configure("")
    (world.state / "config.toml").chmod(0o644)
    assert "permissions" not in troubles(project)
    (world.state / "config.toml").rename(world.home / "wv.toml")
    (world.state / "config.toml").symlink_to(world.home / "wv.toml")
    follow(project, troubles(project)["permissions"])
    assert "permissions" not in troubles(project)


def test_it_works_when_everything_is_broken(world, project):
    set_up(project)
    world.configure(f'inject_char_buget = 1\n"{SECRET}" = 1\n[shell]\ntool = []')
    assert re.search("inject_char_buget, .*shell.tool$", troubles(project)["settings"]["found"])
    world.configure(f"key = {SECRET}")
    project.write({".wevibe/project.toml": "private = 3"})
    (world.state / "wv.db").write_text("no database" * 100)
    next(world.state.glob("installed/*")).write_text("{")
    broken = {name for name, check in troubles(project).items() if check["status"] == "broken"}
    assert broken == {"settings", "marker", "store", "installs"}
    assert project.red("doctor").stdout.count("cannot parse") == 1


def test_a_newer_store_is_named_and_untouched(world, project):
    project.green("status")
    world.sql("PRAGMA user_version = 999")
    before = (world.state / "wv.db").read_bytes()
    assert "newer wv" in troubles(project)["store"]["found"] and (world.state / "wv.db").read_bytes() == before


@pytest.mark.parametrize("damage", ["header", "schema", "memories"])
def test_the_advice_recovers_a_corrupt_store(world, project, damage):
    memories = fill(project)
    path = world.state / "wv.db"
    data = bytearray(path.read_bytes())
    start = {"header": 0, "schema": 100, "memories": data.index(b"lesson 30") // PAGE * PAGE}[damage]
    data[start : start + 200] = b"\xff" * 200
    path.write_bytes(data)
    check = troubles(project)["store"]
    assert "corrupt" in check["found"] and path.read_bytes() == data
    follow(project, check)
    assert "store" not in troubles(project) and next(world.state.glob("corrupt-*/wv.db")).read_bytes() == data
    assert project.memories() == memories


def test_a_store_that_was_damaged_before_it_had_a_backup_gives_what_can_be_read(world, project):
    memories = fill(project)
    (world.state / "backup.jsonl").unlink()
    path = world.state / "wv.db"
    data = bytearray(path.read_bytes())
    start = data.index(b"lesson 30") // PAGE * PAGE
    data[start : start + 200] = b"\xff" * 200
    path.write_bytes(data)
    follow(project, troubles(project)["store"])
    kept = project.memories()
    assert all(memory in memories for memory in kept) and LESSONS - 5 <= len(kept) < LESSONS


def test_lines_are_wrapped_at_the_terminals_width_and_each_fault_has_its_cure(project):
    project.write({".wevibe/memories/bad.toml": "text = "})
    lines = project.terminal("doctor", columns=60).finish().splitlines()
    assert [line for line in lines if len(line) > 60 and " " in line and "`" not in line] == []
    assert sum(line.startswith(("warning", "broken")) for line in lines) == sum("cure:" in line for line in lines) > 1
    assert "mend or delete what is named" in " ".join(" ".join(lines).split())


def test_forget_deletes_a_damaged_store_that_holds_the_memory(world, project):
    memories = fill(project)
    with (world.state / "wv.db").open("r+b") as store:
        store.write(b"\xff" * 200)
    follow(project, troubles(project)["store"])
    project.green("memory", "import", "-", input='{"id": "kept-since", "text": "Another."}')
    assert "damaged" not in project.green("memory", "forget", "kept-since").stdout
    assert any(path.startswith("shell/corrupt-") for path in world.files_holding("lesson 30 "))
    assert "Deleted the damaged store" in project.green("memory", "forget", memories[30]["id"]).stdout
    assert world.files_holding("lesson 30 ") == [] and len(project.memories()) == LESSONS - 1


def test_a_secret_that_an_older_release_missed_is_named_and_never_shown(world, project):
    record = {"id": "old", "text": "Log in with MISSED first.", "issue": "MISSED", "files": ["MISSED.txt"]}
    project.green("memory", "import", "-", input=json.dumps(record) + '\n{"id": "clean", "text": "Another."}')
    world.sql("UPDATE memories SET record = replace(record, 'MISSED', ?)", SECRET)
    commands = (["list"], ["list", "--json"], ["show", "old"], ["show", "old", "--json"], ["export", "-"])
    for command in commands:
        screen = project.terminal("memory", *command, columns=200).finish()
        assert "[REDACTED]" in screen and SECRET[:12] not in screen, command
    assert world.files_holding(SECRET)
    follow(project, troubles(project)["secrets"])
    assert "secrets" not in troubles(project) and world.files_holding(SECRET) == []
    assert [memory["id"] for memory in project.memories()] == ["clean"]
