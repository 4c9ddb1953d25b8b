"""The manual's links lead somewhere, and it names every command and setting."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from wevibe_shell.main import SUBCOMMANDS
from wevibe_shell.settings import KNOWN_KEYS, KNOWN_TABLES

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def links_and_anchors(page):
    tokens = MarkdownIt().enable("table").parse(page.read_text())
    links, anchors = [], []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            anchors.append(re.sub(r"[^\w -]", "", tokens[at + 1].content.lower()).replace(" ", "-"))
        links += [child.attrs["href"] for child in token.children or () if child.type == "link_open"]
    return links, anchors


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_its_heading(page):
    for link in links_and_anchors(page)[0]:
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in links_and_anchors(target)[1], link


def test_every_command_and_setting_is_in_the_reference():
    commands = (ROOT / "docs/reference/commands.md").read_text()
    settings = (ROOT / "docs/reference/settings.md").read_text()
    assert [name for name in SUBCOMMANDS if f"`wv {name}" not in commands] == []
    assert [name for name in (*KNOWN_KEYS, *KNOWN_TABLES) if not re.search(rf"`\[?{name}\]?`", settings)] == []
