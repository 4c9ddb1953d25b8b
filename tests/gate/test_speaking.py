"""Hints, `wv why`, returns, and what keeps wv from nagging."""

from tests import story
from tests.gate import scene
from tests.gate.scene import JOB, agent, meets_error, step
from tests.world import PROMPT


def test_a_first_red_gives_an_agent_ids_and_a_person_the_way_to_the_gate(world):
    memory = scene.learn(world)
    project = scene.broken(world, "shipping")
    in_agent = {"CLAUDECODE": "1"}
    assert "wv:" not in project.terminal(*JOB, env=in_agent).finish()
    (match,) = project.json("status")["last_red"]["matches"]
    assert match.keys() == {"id", "score"} and match["id"] == memory["id"]
    why = project.json("why")
    (cause,) = why["causes"]
    assert why["command"].endswith("job.py") and story.ERROR in cause["error"] and cause["matches"] == [match]
    assert [failure["key"] for failure in cause["failures"]] == [project.json("status")["episodes"][0]["key"]]
    screen = project.terminal("why", env=in_agent).finish()
    assert memory["id"] in screen and story.FIX not in screen

    project.terminal("why").expect(PROMPT).type("\x1b").finish()
    assert project.pending() == 0
    project.terminal("why").answer("deny").finish()
    project.terminal("why").answer("accept").finish()
    assert memory["text"] in project.context()

    project.replace("job.py", ", tzinfo=timezone.utc", "")  # Green, by other means.
    project.green(*JOB)
    record = project.json("memory", "show", memory["id"])
    assert (record["worked"], record["unobserved"]) == (0, 1)
    project.green("memory", "forget", memory["id"])
    assert project.json("why")["causes"] == []  # The mended red went with it.


def test_a_later_error_of_the_episode_gets_a_hint_unless_hints_are_off(world):
    scene.learn(world)
    project = world.project("shipping", {"job.py": "import os\nos.environ['ZONE']\n" + scene.SOURCE})
    project.red(*JOB)
    # Another session's variables are no attempt, so this is no repeat.
    project.red(*JOB, env=agent("one"))
    assert "wv: seen before: + print(datetime.now(timezone.utc)" in project.terminal(*JOB, env={"ZONE": "x"}).finish()
    world.configure("hints = false")
    quiet = scene.broken(world, "quiet")
    assert "wv:" not in quiet.terminal(*JOB).finish() and quiet.json("status")["last_red"]["matches"]


def test_an_error_whose_fix_was_no_edit_asks_when_it_returns(world):
    files = {"job.py": "import os\nos.environ['LEDGER_URL']\n"}
    home, other = world.project("billing", files), world.project("shipping", files)
    for project in (home, other):
        project.red(*JOB)
        assert project.pending() == 0
        project.green(*JOB, env={"LEDGER_URL": "x"})
        project.red(*JOB)
        assert project.pending() == 1


def test_a_fix_that_is_already_there_is_not_offered(world):
    scene.learn(world)
    project = scene.broken(world, "shipping")
    project.replace("job.py", ", tzinfo=timezone.utc", "")
    scene.fix(project)
    project.red(*JOB)
    scene.fiddle(project)
    project.red(*JOB)
    status = project.json("status")
    assert (status["pending"], status["last_red"]["matches"]) == (0, [])


def repeat_in(project, session):
    scene.fiddle(project)
    project.red(*JOB, env=agent(session))


def test_sessions_share_one_question_and_two_denials_end_it(world):
    scene.learn(world)
    project = scene.broken(world, "shipping")
    project.red(*JOB)
    for sessions in (("one", "two"), ("three",)):
        for session in sessions:
            repeat_in(project, session)
        assert project.pending() == 1
        assert project.review("deny").count("this may help") == 1
    repeat_in(project, "four")
    assert project.pending() == 0 and project.json("status")["last_red"]["matches"]


def test_what_a_finished_session_left_is_told_once_and_goes_to_the_next_that_meets_the_error(world):
    scene.learn(world)
    project = scene.broken(world, "shipping")
    project.red(*JOB)
    repeat_in(project, "finished")
    elsewhere = scene.broken(world, "other")
    assert elsewhere.terminal("true").finish() == "wv: 1 memory from an unattended run can be reviewed (wv review)\n"
    assert project.terminal("true").finish() == ""
    project.review("accept")
    assert meets_error(elsewhere, "elsewhere") == step(project, "next") == ""
    assert story.FIX in meets_error(project, "next")
    assert meets_error(project, "after that") == ""

    repeat_in(project, "live")
    project.review("accept")
    assert story.FIX in step(project, "live")
    assert meets_error(project, "beside it") == ""
