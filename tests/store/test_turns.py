"""Long work leaves the write lock to others, and goes on after it was cut short."""

from contextlib import closing

import pytest

from tests.store.test_backup import lose_database
from tests.store.test_privacy import TEXT, found, mark, origin, visit
from wevibe_shell.memory.model import Memory, Origin, Query
from wevibe_shell.store import decisions, turns
from wevibe_shell.store.connection import connect, transaction
from wevibe_shell.store.memories import LocalStore

IDS = ["a", "b", "c", "d", "e"]


@pytest.fixture
def between_batches(db, project, monkeypatch):
    """Five memories, in batches of two. What it is given runs once, after the first batch."""
    visit(db, project)
    for id in IDS:
        LocalStore(db).put(Memory(id, f"{TEXT} {id}", origin=origin(project)))
    monkeypatch.setattr(turns, "BATCH_ROWS", 2)

    def arrange(action):
        steps = [lambda: None, action]
        monkeypatch.setattr(turns, "sleep", lambda _: steps and steps.pop(0)())

    return arrange


def interrupt():
    raise KeyboardInterrupt


def test_others_write_during_a_restore_and_blocks_come_back_first(world, db, between_batches):
    def write():
        with closing(connect(patience=0)) as other:
            assert LocalStore(other).count() == 2 and decisions.blocked_ids(other) == {"e"}
            LocalStore(other).put(Memory("c", "Newer."))

    with transaction(db):
        decisions.block(db, "e", "digest", "[]")
    db.close()
    lose_database(world)
    between_batches(write)
    with closing(connect()) as new:
        assert LocalStore(new).count() == 5 and LocalStore(new).get("c").text == "Newer."
    assert (world.state / "backup.jsonl").read_text().count('"memories"') == 6


def test_others_write_while_an_older_index_is_made_anew(world, db, between_batches):
    def write():
        with closing(connect(patience=0)) as other:
            LocalStore(other).put(Memory("c", "Rotate the walrus keys."))
            LocalStore(other).forget("d")

    world.sql("UPDATE memory_collections SET terms_version = -1")
    world.sql("DELETE FROM memory_terms")
    between_batches(write)
    for words, ids in ((TEXT, ["a", "b", "e"]), ("walrus keys", ["c"])):
        assert sorted(match.memory.id for match in LocalStore(db).search(Query(Origin(), text=words))) == ids


def test_a_restore_that_was_cut_short_goes_on(world, db, between_batches):
    db.close()
    lose_database(world)
    between_batches(interrupt)
    with pytest.raises(KeyboardInterrupt):
        connect()
    assert world.sql("SELECT count(*) FROM memories") == [(2,)]
    with closing(connect()) as new:
        assert LocalStore(new).count() == 5


def test_what_others_write_while_a_project_becomes_private_holds(db, project, between_batches):
    public = origin(project)

    def write():
        with closing(connect(patience=0)) as other:
            LocalStore(other).forget("c")
            LocalStore(other).put(Memory("d", "Edited.", origin=public))
            LocalStore(other).put(Memory("f", "New.", origin=public))

    mark(project)
    between_batches(write)
    visit(db, project)
    private = {memory.id: memory.text for memory in LocalStore(db).list() if memory.origin.private}
    assert sorted(private) == ["a", "b", "d", "e", "f"] and private["d"] == "Edited."


def test_a_project_that_is_half_private_gives_nothing_away(db, project, between_batches):
    mark(project)
    between_batches(interrupt)
    with pytest.raises(KeyboardInterrupt):
        visit(db, project)
    assert not found(db) and found(db, project)
