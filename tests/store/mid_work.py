"""The project whose unfinished work is in each store of released/mid_work/.

The commit that a store is named after wrote it, in these steps: it kept the fix of `story`, and a note that was then
blocked. In this project, pytest failed on two errors, `dump` was mended, and the fix was accepted for `age` at a red of
that test alone. So two episodes are open, with different last reds, and one has a serve. In 98b881a the answer was
Trust, and `move` then put the projects under /srv.
"""

import time

from tests import story

ROOT = "/srv/ledger"
DATE = {"GIT_AUTHOR_DATE": "2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE": "2026-01-01T00:00:00Z"}
FILES = {
    **story.sources("ledger"),
    "tags.py": "def dump(tags):\n    return tags.iteritems()\n",
    "test_tags.py": "import tags\n\n\ndef test_dump():\n    tags.dump({})\n",
}


def ledger(world):
    """Its commit and its keys are the same each time."""
    world.env |= DATE
    project = world.project("ledger", FILES)
    project.git("remote", "add", "origin", "https://example.com/acme/ledger.git")
    return project


def first_edits(project):
    project.replace("tags.py", "iteritems", "items")
    story.fiddle(project)


def move(db, old, new):
    """Puts another folder wherever a store's tables name one."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'memory%'"
    for (table,) in db.execute(query).fetchall():
        for (column,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,)).fetchall():
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)", (old, new))


def make_recent(db):
    """Or its episodes would have expired."""
    query = "SELECT it.name FROM sqlite_master AS it, pragma_table_info(it.name) AS has WHERE has.name = 'at'"
    for (table,) in db.execute(query).fetchall():
        db.execute(f"UPDATE {table} SET at = ?", (time.time(),))
