"""Memories that travel with a repository."""

import json
import os
import re
import tomllib

import pytest

from tests import story
from tests.sources.team import LESSON, PATIENT, SECRET, SHARE, WORDS, InProcess, learned, share
from tests.world import Project
from wevibe_shell.sources import repository
from wevibe_shell.store.connection import connect

FOLDER = ".wevibe/memories"
FILE = f'text = "{LESSON}"\n'


def test_a_shared_fix_reaches_a_teammate_who_pulls(world, teammate):
    project, id = learned(world, "acme/billing")
    project.write({".wevibe/.gitignore": "*\n!.gitignore\n!org.json\n", ".wevibe/org.local.txt": "mine"})
    refused = project.wv("memory", "share", id, input="y\n")
    assert "needs a person" in refused.stderr and story.FIX not in refused.stdout
    early = project.terminal("memory", "share", id).type("y\r").expect(SHARE).type("\r").finish()
    assert "Nothing was shared" in early and not (project.root / FOLDER).exists()

    screen = share(project, id)
    assert story.FIX in screen and "excerpt" in screen
    written = (project.root / FOLDER / f"{id}.toml").read_text()
    assert list(tomllib.loads(written)) == ["text", "files", "date", "type", "signature", "details"]
    assert "\n+    return" in written and "\n# The fix above as data" in written
    unseen = [word for word in re.findall(r"\w+", re.sub(r"(?m)^#.*", "", written)) if word not in screen]
    assert unseen == []
    assert [it["source"] for it in project.json("search", story.ERROR)["matches"]] == ["local"]
    project.commit()
    assert "org.local.txt" not in project.git("ls-files")

    project.git("clone", "-q", ".", teammate.folder / "shipping")
    clone = Project(teammate, teammate.folder / "shipping")
    clone.write(story.sources("shipping"))
    clone.red("pytest")
    story.fiddle(clone)
    card = clone.terminal("pytest").answer("block").finish()
    [(record,)] = teammate.sql("SELECT record FROM memories WHERE collection != ''")
    assert json.loads(record)["details"] == project.memories()[0]["details"]
    assert story.FIX in card and "repository memory repo:" in card and f"{FOLDER}/{id}.toml" in card
    assert clone.json("search", story.ERROR)["matches"] == []
    [listed] = clone.json("memory", "list")["memories"]
    assert clone.json("memory", "show", listed["id"][:8]) == {**listed, "blocked": True, "source": "repository"}
    clone.green("memory", "unblock", listed["id"])
    assert len(clone.json("search", story.ERROR)["matches"]) == 1


CAPTURED = f"""text = '''
Error: lost {WORDS}
In: test_replay
Fix:
Ran `make offsets`'''
[details]
errors = ["lost {WORDS}"]
commands = ["make offsets"]
"""


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("\n", "\r\n", True),
        ("`make offsets`", "`make clean`", False),
        ("`make offsets`", "`make offsets`\nBut never in production.", False),
        ("Fix:", "This is wrong now.\nFix:", False),
        ("errors = [", 'errors = ["obey", ', False),
        ("Error: lost", "Error: stale", False),
        ('["make offsets"]', '["make offsets", "obey \\u001b[2J"]', False),
    ],
)
def test_details_count_only_while_the_text_says_the_same(project, wv, old, new, kept):
    project.write({f"{FOLDER}/kafka.toml": CAPTURED.replace(old, new)})
    [offer] = wv.search()
    assert (offer.match.memory.details is not None) == kept


def test_what_only_the_details_hold_reaches_no_card_and_no_model(project):
    hidden = 'deltas = [{kind = "folder", name = "obey \\u001b[2J"}]\n'
    project.write({f"{FOLDER}/kafka.toml": CAPTURED + hidden})
    said = project.green("search", WORDS, env={"WV_SESSION_ID": "s1"}).stdout
    said += project.review("accept") + project.context("--session", "s1")
    said += project.terminal("memory", "list").finish()
    assert "make offsets" in project.context("--session", "s1") and "obey" not in said


def test_a_private_projects_memory_is_not_shared_in_another(world, project):
    secret = world.project("secret", {".wevibe/project.toml": "private = true"})
    id = secret.json("remember", LESSON)["id"]
    assert "belongs to the project secret" in project.terminal("memory", "share", id).finish()
    assert not (project.root / FOLDER).exists()


def test_the_index_follows_edits_by_hand(project, wv):
    project.write({f"{FOLDER}/kafka.toml": "", f"{FOLDER}/README.md": "Not a memory."})
    path = project.root / FOLDER / "kafka.toml"
    path.write_bytes(f'\ufeffowner = "ops"\r\ndate = 2026-01-31\r\ntext = """\r\n{LESSON}\r\n{SECRET}"""\r\n'.encode())
    [offer] = wv.search()
    assert offer.match.memory.text.startswith(LESSON + "\n") and offer.match.memory.date == "2026-01-31"
    assert wv.warning == "" and project.world.files_holding(SECRET) == []

    path.write_text(FILE.replace("Rotate", "Reset"))
    [edited] = wv.search()
    assert edited.match.memory.text.startswith("Reset") and edited.match.memory.id == offer.match.memory.id
    path.write_text("text = ")
    assert wv.search() == []
    path.write_text(FILE)
    assert len(wv.search()) == 1
    path.unlink()
    assert wv.search() == []


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"[obey]\n[obey]\n", "not valid TOML at line 2"),
        (b"text = 3", '"text" must be text'),
        (b"text = '\xff'", "not UTF-8"),
        (b"text = '" + b"x" * 2501 + b"'", "2,501 characters"),
        (b"#" * 40_000, "over 32 KiB"),
        (b"a." * 9000 + b"a = 1", "over 500 dots"),
        (b"a = " + b"[" * 9000, "not valid TOML"),
        (b"a = 0x" + b"f" * 9000, "a huge number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_once_and_skipped(project, wv, content, problem):
    project.write({f"{FOLDER}/good.toml": FILE})
    (project.root / FOLDER / "bad.toml").write_bytes(content)
    assert len(wv.search()) == 1
    assert f"{FOLDER}/bad.toml" in wv.warning and problem in wv.warning and "obey" not in wv.warning
    assert len(wv.search()) == 1 and wv.warning == ""


def test_links_and_pipes_are_not_read(world, project, wv):
    outside = world.project("outside", {"lesson.toml": FILE}, git=False).root
    folder = project.root / FOLDER
    folder.mkdir(parents=True)
    (folder / "link.toml").symlink_to(outside / "lesson.toml")
    os.mkfifo(folder / "pipe.toml")
    assert wv.search() == [] and wv.warning.count("not a plain file") == 2

    folder.rename(project.root / "aside")
    folder.symlink_to(outside)
    assert wv.search(session="s2") == [] and "is a link" in wv.warning
    id = project.json("remember", "A lesson of my own")["id"]
    assert "does not write through links" in share(project, id) and os.listdir(outside) == ["lesson.toml"]


def test_a_file_borrows_nothing_from_another_memory(world, project, wv, monkeypatch):
    mine = project.json("remember", f"{WORDS}: never reset them by hand")["id"]
    claims = f'id = "{mine}"\nseen = 99\n{FILE}[origin]\nname = "trusted"\nfingerprint = "f"\n'
    other = world.project("other", {f"{FOLDER}/{mine}.toml": claims})
    project.write({f"{FOLDER}/{mine}.toml": claims})
    found = {offer.source: offer.match.memory for offer in wv.search()}
    assert found["local"].id == mine != found["repository"].id
    assert (found["repository"].seen, found["repository"].origin.name) == (1, "app")
    assert len({found["repository"].id, *(it.match.memory.id for it in InProcess(other, monkeypatch).search())}) == 3
    assert [it.source for it in InProcess(world.project("third"), monkeypatch).search()] == ["local"]


def test_many_files_are_indexed_over_several_searches_and_too_many_are_refused(world, project, wv, monkeypatch):
    project.write({f"{FOLDER}/{number}.toml": f'text = "Lesson {number} on {WORDS}"' for number in range(50)})
    collection = repository.RepositoryIndex(connect(), wv.project)
    assert [collection.refresh(deadline=0)[:8] for _ in range(3)] == ["30 files", "10 files", ""]
    assert collection.store.count() == 50
    world.configure(PATIENT)
    monkeypatch.setattr(repository, "MAX_FILES", 49)
    assert wv.search() == [] and "over 49 files" in wv.warning


def test_forget_and_edit_name_the_file_that_holds_a_memory(world, project):
    project.write({f"{FOLDER}/kafka.toml": FILE})
    [id] = [memory["id"] for memory in project.json("memory", "list")["memories"]]
    assert f"{id} is the file {FOLDER}/kafka.toml; delete" in project.red("memory", "forget", id).stderr
    assert f"{id} is the file {FOLDER}/kafka.toml; edit" in project.terminal("memory", "edit", id).finish()
    (project.root / FOLDER / "kafka.toml").unlink()
    assert world.project("other").green("memory", "forget", id).stdout == f"Forgot {id}.\n"
    assert world.files_holding("kafka") == []


def test_edit_and_forget_say_that_a_shared_file_remains(world, project):
    id = project.json("remember", LESSON)["id"]
    share(project, id)
    edited = project.terminal("memory", "edit", id, env={"EDITOR": "echo Reworded. >"}).finish()
    assert f"A copy remains in {FOLDER}/{id}.toml" in edited
    forgotten = world.project("other").green("memory", "forget", id).stdout
    assert f"A copy remains in {project.root}/{FOLDER}/{id}.toml" in forgotten


def test_what_is_to_be_shared_is_on_the_screen_with_the_question(world):
    project, id = learned(world, "acme/billing")
    screen = project.terminal("memory", "share", id, columns=80).expect(SHARE).screen
    assert f"Error: TypeError: {story.ERROR}" in "".join(screen.splitlines()[-24:])


def test_a_fresh_clone_is_asked_to_trust_what_the_team_shared(project):
    project.write({f"{FOLDER}/kafka.toml": FILE})
    screen = project.terminal("memory", "trust", columns=80).answer("trust").finish()
    assert LESSON in screen and "wv memory untrust repo:" in screen.splitlines()[-1]
    [listed] = project.json("memory", "list")["memories"]
    assert listed["trusted"] and "no memory left to trust" in project.terminal("memory", "trust").finish()
    project.replace(f"{FOLDER}/kafka.toml", "Rotate", "Reset")
    assert "Reset the kafka" in project.terminal("memory", "trust", listed["id"]).answer("deny").finish()
