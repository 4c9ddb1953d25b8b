"""A store written by any release opens, whole. Each in released/ has its export beside it; never rewrite one."""

import json
import shutil
from pathlib import Path

import pytest

from tests import story

STORES = sorted((Path(__file__).parent / "released").glob("*.db"))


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
    assert project.json("stats")["decisions"] == {"deny": 0, "accept": 1, "block": 1, "report": 0}


def test_its_memories_are_still_found(world, exported):
    project = story.stuck(world)
    project.red("pytest")
    assert project.pending() == 1
    assert project.json("search", "zanzibar index")["matches"][0]["id"] == exported[1]["id"]
