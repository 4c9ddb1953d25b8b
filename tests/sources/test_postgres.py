"""A team's PostgreSQL, on a real server."""

import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from tests import story
from tests.sources.postgres_server import PASSWORD, PostgresServer, find_pgbouncer, find_programs, free_port, pooled
from tests.sources.team import LESSON, PATIENT, SECRET, WORDS, all_sent, eventually, learned, share, with_origin
from tests.tools import missing
from wevibe_shell.errors import WvError
from wevibe_shell.matching import terms
from wevibe_shell.memory.model import Memory
from wevibe_shell.settings import Settings
from wevibe_shell.sources.postgres import index
from wevibe_shell.sources.postgres.source import Postgres
from wevibe_shell.sources.source import Refused
from wevibe_shell.store import outbox
from wevibe_shell.store.connection import connect


@pytest.fixture(scope="module")
def server():
    if not find_programs():
        missing("PostgreSQL's server is not installed")
    with PostgresServer() as server:
        yield server


@pytest.fixture
def url(server, world, project):
    url = server.new_database()
    use(world, url)
    with_origin(project, "acme/app")
    return url


def use(world, url):
    world.configure(f"{PATIENT}[postgres]\nurl = '{url}'\norigins = ['example.com/acme/*']")


def rows(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchall()


def send(event):
    Postgres(None, Settings()).send(event, time.monotonic() + 60)


def store(project, id, text):
    event = Postgres(None, Settings()).store_event(project, Memory(id, text))
    send(event)
    return event


def test_a_fix_crosses_repositories_and_its_outcome_counts_for_the_team(world, teammate, url):
    project, id = learned(world, "acme/billing")
    assert "Nothing was shared" in share(project, id, "--to", "postgres", answer="n")
    assert rows(url, "SELECT to_regclass('wv_memories')") == [(None,)]
    assert f"Shared {id}" in share(project, id, "--to", "postgres")

    use(teammate, url)
    stuck = with_origin(story.broken(teammate, "shipping"), "acme/shipping")
    stuck.red("pytest")
    story.fiddle(stuck)
    card = stuck.terminal("pytest").answer("trust").finish()
    stuck.red("pytest", env={"WV_SESSION_ID": "later"})  # This is no repeat, so the database is not asked.
    assert story.FIX in stuck.context("--session", "later")
    assert "ANOTHER PROJECT (billing), postgres memory pg:" in card and story.FIX in stuck.context()
    story.fix(stuck)
    stuck.green("pytest")
    all_sent(teammate)

    project.green("search", story.ERROR, env={"WV_SESSION_ID": "s1"})
    card = project.review("deny")
    assert "local memory" in card and "for the team it worked 1, didn't work 0" in card
    checks = {check["name"]: check for check in project.json("doctor")["checks"]}
    assert checks["postgres"]["found"] == "1 memory" and checks["settings"]["status"] == "ok"
    assert world.files_holding(PASSWORD) == teammate.files_holding(PASSWORD) == ["shell/config.toml"]


def take_back(project, *ids, answer="y"):
    return project.terminal("memory", "unshare", *ids).expect("back from the whole team").type(answer + "\r").finish()


def test_a_team_lists_what_is_shared_and_takes_it_back(world, teammate, project, url):
    project.git("config", "user.name", "First \x1b[2J")
    ids = [project.json("remember", text)["id"] for text in (LESSON, "Pin the zanzibar index.")]
    screen = project.terminal("memory", "share", *ids, "--to", "postgres").expect("these 2").type("y\r").finish()
    assert screen.count("shared_by") == 2
    # As the first release wrote them, and still does. It refuses a schema that has changed.
    adding = "INSERT INTO wv_memories (id, shared_as, record) VALUES ('{}', '', '{}') RETURNING 1"
    rows(url, adding.format("abc", '{"text": "An older lesson."}'))
    rows(url, adding.format("bad", "[]"))
    assert rows(url, "SELECT name FROM wv_migrations") == [("001_memories.sql",)]

    use(teammate, url)
    other = with_origin(teammate.project("shipping"), "acme/shipping")
    listing = ("memory", "list", "--source", "postgres")
    _, older, pinned, lesson = other.terminal(*listing, columns=80).finish().splitlines()
    assert "unknown" in older and "First \\u{1b}" in pinned and "Rotate the kafka" in lesson
    piped = other.green(*listing).stdout + other.green(*listing, "--json").stdout
    assert "pg:abc" in piped and "First" not in piped and "kafka" not in piped
    assert len(other.json(*listing, "--text", "ZANZIBAR")["memories"]) == 1

    assert "needs a person" in other.red("memory", "unshare", "pg:abc").stderr
    assert "no shared memory has the id" in other.terminal("memory", "unshare", "pg:abc", "pg:z").finish()
    assert "Nothing was taken back" in take_back(other, "pg:abc", answer="n")
    assert rows(url, "SELECT count(*) FROM wv_memories") == [(4,)]
    assert "Took back 2" in take_back(other, "pg:abc", pinned.split()[0])
    project.terminal("memory", "edit", ids[0], env={"EDITOR": "echo Reworded. >"}).finish()
    assert LESSON in take_back(project, ids[0])
    assert rows(url, "SELECT id FROM wv_memories") == [("bad",)] and other.json("search", WORDS)["matches"] == []


def test_forget_says_how_to_take_the_shared_copy_back(world, project, url):
    shared, unshared, last = (project.json("remember", text)["id"] for text in (LESSON, "Mine.", "Last."))
    share(project, shared, "--to", "postgres")
    said = world.project("other").green("memory", "forget", unshared, shared).stdout
    [copy] = re.findall(r"`wv memory unshare (\S+)`", said)
    assert LESSON in take_back(project, copy) and rows(url, "SELECT 1 FROM wv_memories") == []
    use(world, f"postgresql://wv@127.0.0.1:{free_port()}/down")
    assert "could not look" in project.green("memory", "forget", last).stdout and project.memories() == []


def test_a_refusal_to_use_postgres_names_its_cure(world, project):
    listing = ("memory", "list", "--source", "postgres")
    assert f"under [postgres] in {world.state}/config.toml" in project.red(*listing).stderr
    use(world, "postgresql://127.0.0.1/unused")
    assert f"add it in {world.state}/config.toml" in project.red(*listing).stderr


def test_a_share_that_waits_in_the_outbox_is_taken_back(world, project, url, wv):
    id = project.json("remember", LESSON)["id"]
    event = Postgres(None, Settings()).store_event(wv.project, Memory(id, LESSON))
    with closing(connect()) as db:
        outbox.add(db, "postgres", "", id, json.dumps(event), time.time())
        outbox.postpone(db, 1, time.time() + 500, maybe_arrived=False)
    assert "still waits in the outbox" in take_back(project, id)
    assert world.sql("SELECT 1 FROM outbox") == rows(url, "SELECT 1 FROM wv_memories") == []


def test_a_share_that_an_older_release_left_waiting_is_redacted_anew(world, project, url, wv):
    event = Postgres(None, Settings()).store_event(wv.project, Memory("m", "Log in with MISSED first."))
    with closing(connect()) as db:
        outbox.add(db, "postgres", "", "m", json.dumps(event).replace("MISSED", SECRET), time.time())
    project.green("true")
    all_sent(world)
    [(record,)] = rows(url, "SELECT record::text FROM wv_memories")
    assert (json.loads(record)["text"], json.loads(record)["shared_by"]) == ("Log in with [REDACTED] first.", "test")


def test_twenty_writers_lose_nothing_and_a_repeated_event_counts_once(url, wv):
    project = wv.project

    def write(number):
        store(project, f"own{number}", f"Lesson{number} about topic{number}")
        common = store(project, f"common{number}", LESSON)
        for _ in range(2):
            send(common._replace(kind="outcome", details={"outcome": "worked"}))

    with ThreadPoolExecutor(20) as pool:  # They also race to create the schema.
        list(pool.map(write, range(20)))
    assert rows(url, "SELECT count(*) FROM wv_memories NATURAL JOIN wv_terms") == [(21,)]
    [offer] = wv.search()
    assert offer.standing == 20 and "worked 20," in offer.notes[0]


def test_reports_show_on_teammates_cards_and_a_new_wording_replaces_the_old(world, url, wv):
    store(wv.project, "m", LESSON)
    wv.decide(f"report outdated we'; DROP TABLE wv_events; \0 {SECRET}")
    all_sent(world)
    world.sql("DELETE FROM blocked")
    [offer] = wv.search()
    assert offer.warnings[0].startswith("Reported 1 time as outdated: we'; DROP") and offer.standing == -1
    assert SECRET not in str(rows(url, "SELECT * FROM wv_events"))

    store(wv.project, "m", LESSON + " Stop the consumers first.")
    [offer] = wv.search()
    assert offer.match.memory.text.endswith("first.") and offer.warnings == ()


def test_a_crash_in_mid_run_loses_nothing(world, project, server, url, wv):
    store(wv.project, "m", LESSON)
    wv.decide("accept", episodes=(1,))
    id = project.json("remember", "Vacuum the audit table weekly.")["id"]
    with psycopg.connect(url) as holder:
        holder.execute("LOCK wv_events")
        wv.end(1, green=True)
        eventually(lambda: rows(url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
        server.crash()
        holder.close()
    try:
        assert "It waits in the outbox" in share(project, id, "--to", "postgres")
        assert wv.search() == [] and "cannot reach the server" in wv.warning
    finally:
        server.start()
    world.sql("UPDATE outbox SET due = 0")  # as time passing would
    project.green("true")
    all_sent(world)
    assert rows(url, "SELECT verdict FROM wv_events") == [("worked",)]
    assert rows(url, "SELECT count(*) FROM wv_memories") == [(2,)]


def test_other_origins_and_private_projects_never_reach_it(world, project, url, wv):
    id = project.json("remember", LESSON)["id"]
    project.write({".wevibe/project.toml": "private = true"})
    assert len(wv.search()) == 1
    assert "this project is private" in project.terminal("memory", "share", id, "--to", "postgres").finish()
    (project.root / ".wevibe/project.toml").unlink()
    project.git("remote", "set-url", "origin", "https://example.com/acme-rival/app")
    wv.search()
    assert "belongs to the project" in project.terminal("memory", "share", id, "--to", "postgres").finish()
    assert wv.warning == "" and rows(url, "SELECT to_regclass('wv_migrations')") == [(None,)]


def test_the_newest_of_a_crowd_is_found_and_another_release_indexes_for_itself(url, wv, monkeypatch):
    monkeypatch.setattr(index, "ERA", 4)
    monkeypatch.setattr(index, "ROWS_READ", 1)
    with psycopg.connect(url, autocommit=True) as connection:
        store(wv.project, "first", LESSON)
        adding = "INSERT INTO wv_memories (id, shared_as, record) SELECT n, n, format(%s, n) FROM generate_series(%s) n"
        connection.execute(adding % ("'not a memory %s'", "1, 2"))
        connection.execute(adding % (f"""'{{"text": "{WORDS} %s {SECRET}"}}'""", "3, 60"))
    for version in (terms.VERSION, terms.VERSION + 1):
        monkeypatch.setattr(terms, "VERSION", version)
        offers = wv.search()
        assert max(int(offer.match.memory.text.split()[3]) for offer in offers) > 45
        assert SECRET not in str(offers) and wv.warning == ""
    assert rows(url, "SELECT count(*) FROM wv_terms GROUP BY version") == [(59,), (59,)]

    rows(url, "INSERT INTO wv_migrations VALUES ('from the future') RETURNING 1")
    assert wv.search() == [] and "upgrade wv" in wv.warning


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("team:hush1@127.0.0.1:{port}/postgres", "refused the password"),
        ("team:hush1%zz@127.0.0.1:{port}/postgres", "no valid URL"),
        ("127.0.0.1:hush1/x@127.0.0.1:{port}/postgres", "mend postgres.url"),
        ("127.0.0.1:{closed}/postgres?password=hush1", "cannot reach"),
        (f"team:{PASSWORD}@127.0.0.1:{{port}}/hush1", "no such database"),
    ],
    ids=["wrong", "unescaped percent", "unescaped slash", "as a parameter", "no database"],
)
def test_no_fault_quotes_the_url(world, project, server, wv, rest, cause):
    use(world, "postgresql://" + rest.format(port=server.port, closed=free_port()))
    with_origin(project, "acme/app")
    assert wv.search() == [] and cause in wv.warning and "hush1" not in wv.warning
    assert world.files_holding("hush1") == ["shell/config.toml"]


def test_without_the_driver_the_cure_is_named(url, wv, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "wevibe_shell.sources.postgres.connection")
    assert wv.search() == [] and "`pipx install --force '.[postgres]'`" in wv.warning


@pytest.fixture
def pgbouncer():
    if not find_pgbouncer():
        missing("PgBouncer is not installed")


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_it_works_behind_pgbouncer(pgbouncer, server, world, url, wv, mode):
    with pooled(server, url, mode) as through_pool:
        use(world, through_pool)
        store(wv.project, "one", LESSON)
        assert [offer.match.memory.text for offer in wv.search()] == [LESSON] and wv.warning == ""
        use(world, through_pool.replace(PASSWORD, "wrong"))
        assert wv.search() == [] and "refused the password" in wv.warning


def test_pgbouncers_statement_mode_is_named_and_a_share_is_kept(pgbouncer, server, world, url, wv):
    with pooled(server, url, "statement") as through_pool:
        use(world, through_pool)
        assert wv.search() == [] and "pool_mode" in wv.warning
        with pytest.raises(WvError, match="pool_mode") as raised:
            store(wv.project, "one", LESSON)
    assert not isinstance(raised.value, Refused)
    assert rows(url, "SELECT to_regclass('wv_memories')") == [(None,)]
