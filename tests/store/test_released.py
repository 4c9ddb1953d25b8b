"""A store written by any release opens, whole. Each in released/ has its export beside it; never rewrite one."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests import story
from tests.store import mid_work
from wevibe_shell.store.connection import MIGRATIONS, migration_names

STORES = sorted((Path(__file__).parent / "released").glob("*.db"))
MID_WORK = Path(__file__).parent / "released/mid_work"


@pytest.fixture(params=STORES, ids=lambda path: path.stem)
def exported(request, world):
    world.state.mkdir(parents=True)
    shutil.copy(request.param, world.state / "wv.db")
    return [json.loads(line) for line in request.param.with_suffix(".jsonl").read_text().splitlines()]


def lasting(memory):
    """A signature is derived anew from its excerpt as matching improves."""
    return memory | {"signature": memory.get("signature", {}).get("excerpt")}


def test_memories_decisions_and_outcomes_are_all_there(world, project, exported):
    assert len(exported) == 3 and list(map(lasting, project.memories())) == list(map(lasting, exported))
    listed = {memory["id"]: memory for memory in project.json("memory", "list")["memories"]}
    records = [(listed[memory["id"]]["worked"], listed[memory["id"]]["blocked"]) for memory in exported]
    assert records == [(1, False), (0, False), (0, True)]
    assert project.json("stats")["decisions"] == {"deny": 0, "accept": 1, "block": 1, "report": 0, "trust": 0}


def test_its_memories_are_still_found(world, exported):
    project = story.stuck(world)
    project.red("pytest")
    assert project.pending() == 1
    assert project.json("search", "zanzibar index")["matches"][0]["id"] == exported[1]["id"]


def resumed(world, commit):
    """The project, with the store that this commit left in the middle of its work."""
    project = mid_work.ledger(world)
    mid_work.first_edits(project)
    world.state.mkdir(parents=True)
    shutil.copy(MID_WORK / f"{commit}.db", world.state / "wv.db")
    with closing(sqlite3.connect(world.state / "wv.db")) as db, db:
        mid_work.move(db, mid_work.ROOT, str(project.root))
        mid_work.make_recent(db)
    return project


@pytest.mark.parametrize("commit", sorted(path.stem for path in MID_WORK.glob("*.db")))
def test_work_that_was_under_way_goes_on(world, commit):
    project = resumed(world, commit)
    exported = [json.loads(line) for line in (MID_WORK / f"{commit}.jsonl").read_text().splitlines()]
    assert list(map(lasting, project.memories())) == list(map(lasting, exported))
    assert project.episodes() == ["test_ledger.py::test_ledger_age", "test_tags.py::test_dump"]
    assert story.FIX in project.context()
    assert sorted(memory["blocked"] for memory in project.json("memory", "list")["memories"]) == [False, True]

    story.fix(project)
    project.green("pytest")
    *old, new = project.memories()
    seen = {memory["text"]: memory.get("seen", 1) for memory in old}
    assert seen == {memory["text"]: 2 if story.FIX in memory["text"] else 1 for memory in exported}
    assert "+    return tags.items()" in new["text"] and new["files"] == ["tags.py"]
    assert project.episodes() == [] and project.json("stats")["outcomes"]["worked"] == 1


def test_a_trust_and_a_fixs_details_still_hold(world):
    project = resumed(world, "98b881a")
    assert project.memories()[0]["details"]["hunks"][0]["added"] == [f"    return ({story.FIX} - born).days"]
    project.green("context", "--clear")
    assert project.context("--session", "later") == ""
    project.red("pytest", env={"WV_SESSION_ID": "later"})
    assert story.FIX in project.context("--session", "later") and project.pending() == 0


def test_no_released_migration_is_edited():
    """A store that has had one never runs it again. Add a line to migrations.sha256 for each that a release brings."""
    released = (Path(__file__).parent / "released/migrations.sha256").read_text().splitlines()
    today = [f"{hashlib.sha256(Path(MIGRATIONS, name).read_bytes()).hexdigest()}  {name}" for name in migration_names()]
    assert len(released) >= 13 and today[: len(released)] == released
