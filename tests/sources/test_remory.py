"""The Remory client, against a stand-in that enforces the documented protocol."""

import json

import pytest

from tests.hosts.hooks import Host
from tests.sources.team import LESSON, PATIENT, all_sent, eventually

TASK = "Find out why the invoice exporter drops the currency rounding for Swiss francs, see #412."
SUMMARY = "The invoice exporter dropped the currency rounding because Swiss francs round to 0.05, which was not known."


def finish_task(project):
    project.green("init")
    child = Host(project, "child", parent="parent")
    child.call("task-start", task=TASK)
    return child.call("task-done", summary=SUMMARY, agent="explore")["memory"]


def test_a_summary_is_stored_once_with_its_metadata_and_found_again(world, project, remory, wv):
    remory.mischief["add"] = ["lose the reply"]
    id = finish_task(project)
    all_sent(world)
    [added] = remory.bodies("add")
    text, _, metadata = added["text"].partition("\n\nMetadata: ")
    assert text == project.memories()[0]["text"] and added["user_id"] == project.git("rev-parse", "HEAD").strip()
    assert json.loads(metadata).items() >= {"agent": "test/explore", "issue": "412"}.items()
    assert [(offer.source, offer.notes) for offer in wv.search(TASK)] == [("local", ("also in remory",))]
    assert "Remory" in project.green("memory", "forget", id).stdout
    assert [(offer.source, offer.match.memory.text) for offer in wv.search(TASK)] == [("remory", text)]


def test_forget_leaves_no_trace_in_the_outbox(world, project, remory):
    remory.mischief["add"] = ["stay silent"]
    id = finish_task(project)
    eventually(lambda: remory.bodies("add"))
    project.green("memory", "forget", id)
    assert world.sql("SELECT * FROM outbox") == world.files_holding("round to 0.05") == []


@pytest.mark.parametrize("why", ["private", "disabled"])
def test_it_hears_nothing_when_it_is_off(world, project, remory, why):
    if why == "private":
        project.write({".wevibe/project.toml": "private = true"})
    else:
        world.configure(remory.settings.replace("true", "false"))
    assert finish_task(project)
    assert remory.requests == world.sql("SELECT * FROM outbox") == []


def test_its_score_counts_only_when_the_settings_say_which_way_it_points(world, remory, wv):
    scores = {LESSON: 0.5, "Near by distance.": 0.1, "Near by similarity.": 0.9, "Unscored.": None}
    remory.memories = [{"memory_id": text, "text": text, "score": score} for text, score in scores.items()]
    for reading, text in (("ignore", LESSON), ("distance", "Near by distance."), ("similarity", "Near by similarity.")):
        world.configure(f"{PATIENT}{remory.settings}score = '{reading}'")
        [offer] = wv.search()
        assert offer.match.memory.text == text and "Near" not in offer.match.memory.id
