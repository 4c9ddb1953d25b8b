"""What the tests of the three hosts start from."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.hosts.isolation import loopback_only
from tests.hosts.rigs.claude import Claude
from tests.hosts.rigs.codex import Codex
from tests.hosts.rigs.gemini import Gemini
from tests.world import PROMPT

RIGS = {"claude": Claude, "codex": Codex, "gemini": Gemini}


@contextmanager
def installed(name, project):
    """The real host with wv installed in it, and no network but loopback."""
    with loopback_only():
        host = RIGS[name](project)
        try:
            project.green("init")
            project.green("install", name)
            yield host
        finally:
            host.model.close()


@contextmanager
def watching(project, *choices):
    """A person who runs `wv review --watch`, and gives these answers as the cards come."""
    terminal = project.terminal("review", "--watch").expect("Watching")
    terminal.child.timeout = 200
    with ThreadPoolExecutor() as pool:
        answers = pool.submit(lambda: [terminal.answer(choice) for choice in choices])
        try:
            yield
            answers.result(timeout=5)
        finally:
            terminal.child.terminate(force=True)


def remember(project, *texts):
    path = project.world.folder / "lessons.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    project.green("memory", "import", path)


def review(project, choices):
    """Answer each waiting card by the word in `choices` that it shows. Returns the screen."""
    terminal = project.terminal("review")
    for _ in range(project.pending()):
        seen = len(terminal.raw)
        card = terminal.expect(PROMPT).raw[seen:]
        terminal.type(next(choice for word, choice in choices.items() if word in card)[0] + "\r")
    return terminal.finish()


def session_of(project):
    return project.world.sql("SELECT id FROM sessions WHERE parent IS NULL")[0][0]


def block_of(project):
    return project.context("--session", session_of(project))
