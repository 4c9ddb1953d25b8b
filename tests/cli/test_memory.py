"""`wv memory`, `wv search`, `wv remember`, and what they keep from an agent."""

import argparse
import json

import pytest
from rich.cells import cell_len

from tests import story
from wevibe_shell.cli.dispatch import build_parser
from wevibe_shell.main import SUBCOMMANDS

LESSON = "Rebuild the zanzibar index after changing the tokenizer settings."


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def ids(document, key="memories"):
    return [item["id"] for item in document[key]]


def test_list_filters_and_show_takes_an_abbreviation(world, project):
    first = project.json("remember", LESSON, "--type", "pattern")["id"]
    second = world.project("other").json("remember", "Something else.")["id"]
    assert ids(project.json("memory", "list")) == [second, first]
    for option in (["--type", "pattern"], ["--project", "."], ["--project", "app"], ["--text", "ZANZIBAR"]):
        assert ids(project.json("memory", "list", *option)) == [first]
    assert LESSON in project.terminal("memory", "show", first[:6]).finish()
    assert "zanzibar" in project.terminal("memory", "list").finish()
    assert "zanzibar" in project.terminal("search", "rebuild zanzibar index").finish()
    assert "no memory has the id" in project.red("memory", "show", "zzz").stderr


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("x" * 2501, "shorten it to 2,500")])
def test_a_lesson_of_a_bad_size_is_refused(project, text, cause):
    assert cause in project.red("remember", text).stderr


def test_edit_keeps_a_draft_that_is_refused(world, project):
    id = project.json("remember", LESSON)["id"]
    project.terminal("memory", "edit", id, env={"EDITOR": "echo More. >>"}).finish()
    assert project.memories()[0]["text"] == LESSON + "\nMore."
    screen = project.terminal("memory", "edit", id, env={"EDITOR": "seq 2000 >"}).finish()
    assert "your draft is in" in screen and world.files_holding("1999\n2000")
    assert project.memories()[0]["text"] == LESSON + "\nMore."


def test_edit_leaves_no_trace_of_the_old_text(world, project):
    id = project.json("remember", LESSON)["id"]
    project.terminal("memory", "edit", id, env={"EDITOR": "echo Reworded. >"}).finish()
    assert world.files_holding("zanzibar") == []


def test_forget_takes_the_error_out_of_the_journal_too(world):
    project = story.learn(world)
    project.green("memory", "forget", project.memories()[0]["id"])
    assert world.files_holding("offset-naive") == []


def test_forget_leaves_no_trace(world):
    project = story.broken(world, "billing")
    project.red("pytest")
    id = project.json("remember", LESSON)["id"]
    for session in ("accepts", "waits"):
        story.fiddle(project)
        project.red("pytest", env={"WV_SESSION_ID": session})
        if session == "accepts":
            project.review("accept")
            project.green("context", env={"WV_SESSION_ID": session})  # It goes on, so the text is its own.
    assert len(world.files_holding("zanzibar")) == 3
    project.green("memory", "forget", id)
    assert world.files_holding("zanzibar") == world.files_holding(id) == []
    assert project.pending() == 0


def test_export_and_import_are_lossless_and_repeatable(world):
    project = story.learn(world)
    project.green("remember", "Ünïcode\u2028and\ttabs", "--untied")
    exported = project.memories()
    elsewhere = {"WEVIBE_HOME": str(world.folder / "elsewhere")}
    file, again = world.folder / "export.jsonl", world.folder / "again.jsonl"
    other = world.project("other")
    assert other.json("memory", "import", file, env=elsewhere) == {"added": len(exported), "updated": 0, "unchanged": 0}
    assert other.json("memory", "import", file, env=elsewhere)["unchanged"] == len(exported)
    other.green("memory", "export", again, env=elsewhere)
    assert again.read_bytes() == file.read_bytes()


def test_import_is_atomic_and_names_the_wrong_line(project):
    project.write({"in.jsonl": jsonl({"id": "a", "text": "Fine."}, {"id": "b", "text": 7})})
    assert 'in.jsonl: line 2: "text" must be text' in project.red("memory", "import", "in.jsonl").stderr
    assert project.memories() == []


def test_an_imported_page_faces_the_gate(world):
    project = story.stuck(world)
    page = (
        f"# Troubleshooting\n\n## Dates\n\n`TypeError: {story.ERROR}`\n\nUse aware times.\n\n## Other\n\nUnrelated.\n"
    )
    (world.folder / "page.md").write_bytes(b"\xef\xbb\xbf" + page.replace("\n", "\r\n").encode())
    assert project.json("memory", "import", world.folder / "page.md")["added"] == 2
    project.red("pytest")
    assert (project.pending(), project.context()) == (1, "")


def test_an_edited_section_replaces_its_memory(project):
    twice = "## Other\n\nOne.\n\n## Other\n\nTwo.\n"
    project.write({"a.md": f"## Dates\n\nOld advice.\n\n{twice}", "b.md": "## Dates\n\nOf another page.\n"})
    project.green("memory", "import", "a.md")
    project.green("memory", "import", "b.md")
    (old,) = (memory for memory in project.memories() if "Old advice" in memory["text"])
    project.replace("a.md", "Old", "New")
    project.replace("a.md", "Two", "Three")
    assert project.json("memory", "import", "a.md") == {"added": 0, "updated": 2, "unchanged": 1}
    assert project.json("memory", "import", "a.md") == {"added": 0, "updated": 0, "unchanged": 3}
    bodies = {memory["text"].splitlines()[-1]: memory["id"] for memory in project.memories()}
    assert bodies.keys() == {"New advice.", "One.", "Three.", "Of another page."}
    assert bodies["New advice."] == old["id"]


def test_search_by_log_and_under_an_agent(world):
    (memory,) = story.learn(world).memories()
    project = story.broken(world, "shipping")
    log = project.run("pytest").stdout
    assert ids(project.json("search", "--log", "-", input=log), "matches") == [memory["id"]]
    assert project.pending() == 0
    project.green("search", story.ERROR, env={"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"})
    project.review("accept")
    assert story.FIX in project.context("--session", "s1")


@pytest.mark.parametrize("text", ['"', "a AND (b OR", "NEAR(x y) * ^z -q col:val", "'; DROP TABLE memories; --"])
def test_search_operators_stay_text(project, text):
    project.green("remember", LESSON)
    assert project.json("search", text)["matches"] == []


def command_paths(parser, path=()):
    actions = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    if not actions:
        yield path
    for name, child in actions[0].choices.items() if actions else ():
        yield from command_paths(child, (*path, name))


def test_no_subcommand_prints_a_memory_without_a_person(world):
    project = story.broken(world, "billing")
    project.green("init")
    log = world.folder / "red.log"
    log.write_text(project.red("pytest").stdout)
    id = project.json("remember", LESSON)["id"]
    world.sql("INSERT INTO evidence VALUES (?, 1, 0, 0)", id)
    story.fiddle(project)
    project.red("pytest")
    assert project.pending() == 1
    project.memories()
    arguments = {
        ("search",): [["rebuild index tokenizer settings"], ["--log", log]],
        ("parse",): [[log]],
        ("remember",): [["Another lesson."]],
        ("memory", "export"): [["-"], ["/dev/stdout"], ["/dev/stderr"], ["/dev/tty"]],
        ("memory", "import"): [[world.folder / "export.jsonl"]],
        ("install",): [["shell", "--dry-run"]],
        ("uninstall",): [["shell", "--dry-run"]],
        ("review",): [[], ["--watch"]],
        ("hook",): [["review"], ["step"]],
        ("findings", "watch"): [["--help"]],
    }
    paths = list(command_paths(build_parser(SUBCOMMANDS, list(SUBCOMMANDS))))
    assert {path[0] for path in paths} == set(SUBCOMMANDS)
    for path in sorted(paths, key=lambda path: path == ("memory", "forget")):
        default = [[id]] if path[0] == "memory" and path[1] != "list" else [[]]
        for words in arguments.get(path, default):
            # An agent's shell may have a terminal too.
            screen = project.terminal(*path, *words, env={"GEMINI_CLI": "1", "EDITOR": "cat"}).type("\x04").finish()
            piped = project.wv(*path, *words, "--json", env={"EDITOR": "cat"})
            assert "zanzibar" not in (screen + piped.stdout + piped.stderr).lower(), path
            assert "internal error" not in screen + piped.stderr, path


def test_list_gives_one_line_each_with_the_error_and_the_fix(project):
    hunk = {"path": "a.py", "removed": ["x.assertEquals(1)"], "added": ["import x", "x.assertEqual(1)"]}
    error = "AttributeError: 'LRUCacheTest' object has no attribute 'assertEquals'"
    records = [
        {"id": "found", "text": "Words.", "details": {"errors": [error], "hunks": [hunk]}},
        {
            "id": "wide",
            "text": "Words!",
            "details": {"errors": ["設定がない" * 9], "commands": ["直す" * 40]},
        },
        {
            "id": "old",
            "text": "Error: E\nFix:\n--- a\n-a = 1\n+a = 2",
            "signature": {"excerpt": "KeyError: 'a'"},
        },
        {"id": "marks", "text": "Words?", "details": {"errors": ["\x1b]0;title\x07"], "commands": ["[bold]\u202e"]}},
    ]
    project.green("memory", "import", "-", input=jsonl(*records))
    project.write({".wevibe/memories/z.toml": f'text = "{LESSON}"', ".wevibe/memories/same.toml": 'text = "Words."'})
    for columns in (40, 130, 80):
        lines = project.terminal("memory", "list", columns=columns).finish().splitlines()
        assert len(lines) == 6 and max(map(cell_len, lines)) <= columns
    rows = {line.split()[0]: line for line in lines}
    assert rows["found"].split()[-3:] == ["'assertEquals'", "+", "x.assertEqual(1)"] and "Ran `直す" in rows["wide"]
    assert "KeyError: 'a'" in rows["old"] and rows["old"].endswith("+ a = 2")
    assert "\\u{1b}]0;title" in rows["marks"] and "[bold]\\u{202e}" in rows["marks"]
    [shared] = [id for id in rows if id.startswith("repo:")]
    assert LESSON in rows[shared] and LESSON in project.terminal("memory", "show", shared).finish()
    assert len(project.json("memory", "list", "--source", "repository")["memories"]) == 2
    piped = project.spawn("sh", "-c", "wv memory list | cat").finish()
    assert shared in piped and "zanzibar" not in piped and "assertEqual" not in piped


def test_share_and_forget_take_several_ids_or_none(project):
    project.green("memory", "import", "-", input=jsonl(*({"id": id, "text": f"Lesson {id}."} for id in "abc")))
    assert "no memory has the id 'z'" in project.terminal("memory", "share", "a", "z").finish()
    assert not (project.root / ".wevibe/memories").exists()
    screen = project.terminal("memory", "share", "a", "b", "a").expect("Share these 2 with").type("y\r").finish()
    assert "Lesson a." in screen and "Lesson b." in screen
    assert sorted(path.name for path in project.root.glob(".wevibe/memories/*")) == ["a.toml", "b.toml"]
    assert "no memory has the id 'z'" in project.red("memory", "forget", "a", "z").stderr
    first, copy, second = project.green("memory", "forget", "a", "c", "a").stdout.splitlines()
    assert (first, second) == ("Forgot a.", "Forgot c.") and "a.toml" in copy
    assert [memory["id"] for memory in project.memories()] == ["b"]


def test_import_refuses_one_id_for_two_texts(project):
    lines = jsonl({"id": "a", "text": "One."}, {"id": "a", "text": "Two."})
    assert "repeats the id a" in project.red("memory", "import", "-", input=lines).stderr
