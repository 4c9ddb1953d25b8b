"""A Markdown page that is imported again."""

import pytest

from wevibe_shell.memory.importing import read_markdown
from wevibe_shell.memory.model import Memory, Origin
from wevibe_shell.memory.revisions import revised

YAML = "## Yaml\n\n`ModuleNotFoundError: No module named 'yaml'` means run `pip install pyyaml`.\n\n"
OTHER = "## Other\n\nUnrelated.\n"
JOB = ("sh", "-c", "echo \"ModuleNotFoundError: No module named 'yaml'\"; exit 1")


def imported(page, stored=()):
    return revised(list(read_markdown(page, Origin())), "page.md", stored)


@pytest.mark.parametrize(
    ("before", "after", "same", "gone"),
    [
        ("## A\na\n## B\nb", "## C\na\n## B\nb", [0, 1], []),
        ("## A\na\n## B\nb", "## B\nnew\n## A\na", [1, 0], []),
        ("## A\na\n## B\nb", "## B\nb", [1], [0]),
        ("## A\na\n## B\nb", "## C\nc\n## B\nb", [None, 1], [0]),
        ("## A\nx\n## B\nx", "## C\nx", [None], [0, 1]),
        ("## A\n### Fix\na\n### Why\nb", "## Z\n### Fix\na\n### Why\nb", [0, 1], []),
        ("Intro.\n## A\na", "Other intro.\n## A\na", [None, 1], [0]),
        ("## A\na", "", [], [0]),
    ],
)
def test_a_section_is_known_by_its_text_its_headings_or_its_body(before, after, same, gone):
    stored = imported(before).sections
    place = {memory.id: at for at, memory in enumerate(stored)}
    revision = imported(after, stored)
    assert [place.get(section.id) for section in revision.sections] == same
    assert sorted(map(place.get, revision.gone)) == gone


def test_a_section_that_comes_back_beside_its_successor_gets_its_own_id():
    renamed = imported("## B\na", imported("## A\na").sections).sections
    both = imported("## B\na\n## A\na", renamed).sections
    assert both[0].id == renamed[0].id != both[1].id
    assert imported("## B\na\n## A\na", both) == (both, [])


def test_a_memory_that_is_only_about_the_page_is_left_alone():
    assert imported(OTHER, [Memory("task", "Task: tidy it", files=("page.md",), date="2026-01-01")]).gone == []


@pytest.mark.parametrize("page", ["page.md", "../outside.md"])
def test_a_removed_section_is_retired_and_returns_with_its_section(world, project, page):
    def import_page(text):
        project.write({page: text})
        return project.green("memory", "import", page).stdout

    def found():
        return [match["id"] for match in project.json("search", "No module named 'yaml'")["matches"]]

    import_page(YAML + OTHER)
    [id] = found()
    assert f"Retired 1 memory whose section is gone: {id}" in import_page(OTHER)
    kept = project.memories()
    assert found() == [] and len(kept) == 2 and str(world.folder) not in str(kept)
    assert "retired" in project.green("memory", "list").stdout
    import_page(YAML + OTHER)
    assert found() == [id]
    import_page(OTHER)
    project.green("memory", "unblock", id)
    assert "Retired" not in import_page(OTHER) and found() == [id]


def test_a_retired_section_leaves_the_block_and_a_persons_block_outlasts_an_import(project):
    project.write({"page.md": YAML})
    project.green("memory", "import", "page.md")
    hint = project.terminal(*JOB, columns=80).finish().splitlines()[-1]
    assert hint == "wv: seen before: … means run `pip install pyyaml`. (wv why)"
    project.terminal("memory", "trust").answer("trust").finish()
    project.red(*JOB, env={"WV_SESSION_ID": "agent"})
    assert "pyyaml" in project.context("--session", "agent")
    project.write({"page.md": ""})
    assert len(project.json("memory", "import", "page.md")["retired"]) == 1
    assert project.context("--session", "agent") == ""

    project.write({"page.md": YAML})
    project.green("memory", "import", "page.md")
    project.terminal("memory", "trust").answer("block").finish()
    project.green("memory", "import", "page.md")
    assert "blocked" in project.green("memory", "list").stdout
