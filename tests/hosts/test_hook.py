"""The JSON commands of `wv hook`, driven as another host would."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests import story
from tests.hosts.hooks import Host, wait_until
from tests.probe import PROBE
from tests.world import WV

AGENT = {"WV_SESSION_ID": "s1"}
TASK = "Find out why the invoice exporter drops the currency rounding for Swiss francs, see #412."
SUMMARY = """The invoice exporter dropped the currency rounding because Swiss francs round to 0.05, which was not known.

## Approach
- Traced one invoice through shipping.py and fixed the rounding table.
"""


def marked(project):
    project.green("init")
    return project


def runs(world):
    return world.sql("SELECT count(*) FROM runs")[0][0]


def test_without_a_marker_every_command_is_dormant_and_writes_nothing(world, project):
    host = Host(project)
    for word in ("start", "run", "step", "task-start", "task-done", "end"):
        assert host.call(word, command="pytest", task=TASK) == {"active": False}
    assert not world.state.exists()


def test_a_hook_closes_the_store(world, project):
    """Until then its log holds deleted text."""
    assert Host(marked(project)).call("step")["active"]
    assert [path.name for path in world.state.glob("wv.db*")] == ["wv.db"]


def test_reported_runs_go_round_the_loop(world):
    story.learn(world)
    project = marked(story.broken(world, "shipping"))
    host = Host(project)

    assert host.shell("PYTHONHASHSEED=1 timeout 60 python -m pytest 2>&1 | tail -n 200")
    [reported] = project.json("status")["episodes"]
    project.red("pytest")
    assert [(it["key"], it["reds"]) for it in project.json("status")["episodes"]] == [(reported["key"], 2)]

    assert host.shell("echo '# maybe' >> shipping.py && sleep 1.1 && pytest")  # the edit is no output of the run
    assert host.call("step") == {"active": True, "block": "", "notes": [], "waiting": 1, "facts": ""}
    project.review("accept")
    step = host.call("step")
    assert story.FIX in step["notes"][0]
    assert step["block"] == project.context("--session", "s1") == Path(host.call("start")["files"]["block"]).read_text()
    assert Host(project, "other").call("step")["block"] == ""

    story.fix(project)
    assert host.shell("pytest -v | tail -2")
    assert project.episodes() == []
    assert world.sql("SELECT worked FROM evidence") == [(1,)]
    host.call("end")
    assert project.context("--session", "s1") == ""


def test_a_missing_command_behind_a_pipe_is_a_failure(project):
    Host(marked(project)).shell("PATH=/usr/bin/none pytest 2>&1 | tail -40")
    assert project.episodes() == ["pytest"]


def test_hidden_results_and_old_logs_show_nothing(world):
    project = marked(story.broken(world, "shipping"))
    project.write({"test_other.py": "def test_other(): pass\n", "Makefile": "check:\n\t@echo 'no licence'; exit 1\n"})
    host = Host(project)
    project.run("bash", "-c", "pytest > failing.log")
    for line in ("cat failing.log", "grep -r pytest .", "cat failing.log; pytest test_other.py", "pytest | tail -1"):
        assert not host.shell(line), line
    assert project.episodes() == []

    assert host.shell("pytest") and host.shell("make check")
    before = project.episodes()
    assert len(before) == 2
    story.fiddle(project)
    for line in (
        "pytest | tail -1",
        "pytest | head -3",
        "pytest -v | grep -v -i 'fail\\|shipping'",
        "pytest > /dev/null || true",
        "true || pytest",
        "make check | cat",
        "make check; echo done",
        "true || make check",
    ):
        host.shell(line)
        assert project.episodes() == before, line
    host.call("run", command="make check", output="")
    assert project.episodes() == before


@pytest.mark.parametrize("start", [{}, {"started": None}], ids=["start known", "start unknown"])
def test_a_run_that_the_wrapper_saw_counts_once(world, start):
    project = marked(story.broken(world, "shipping"))
    host = Host(project)
    assert not host.shell("wv pytest | tail -n 100", env=AGENT, **start)
    assert not host.shell("wv pytest", env={"GEMINI_CLI": "1"}, **start)  # a shell that carries no session id
    assert runs(world) == 2

    # Neither a person's run, nor another agent's, nor another tool's stands in for this one.
    began = time.time()
    project.red("pytest")
    project.red("pytest", env={"WV_SESSION_ID": "s2"})
    project.green("true", env=AGENT)
    assert host.shell("pytest", **{"started": began, **start})
    assert runs(world) == 6


def test_the_root_stays_where_the_session_started(world):
    project, other = marked(story.broken(world, "shipping")), marked(story.broken(world, "billing"))
    host = Host(project)
    assert host.call("start")["root"] == str(project.root)
    assert host.call("start", directory=str(other.root))["root"] == str(project.root)
    assert Host(other, "child", parent="s1").call("start")["root"] == str(project.root)
    assert not host.shell("cd ../billing && pytest")
    assert project.episodes() == other.episodes() == []


def test_a_step_holds_until_the_reviewer_decides(world):
    project = marked(story.queued(world, env=AGENT))
    watcher = project.terminal("review", "--watch").expect("Watching")
    wait_until(lambda: project.json("status")["reviewer"])
    assert Host(project).call("step", hold=False)["waiting"] == 1
    with subprocess.Popen([WV, "hook", "step"], env=world.env, stdin=-1, stdout=-1, text=True) as step:
        step.stdin.write(json.dumps(Host(project, "child", parent="s1").identity))
        step.stdin.close()
        wait_until(lambda: world.sql("SELECT 1 FROM sessions WHERE id = 'child'"))
        with pytest.raises(subprocess.TimeoutExpired):
            step.wait(1)
        watcher.answer("accept")
        assert story.FIX in json.load(step.stdout)["block"]


def test_a_task_is_remembered_and_offered_to_the_next_subagent_only(world):
    project = marked(story.broken(world, "shipping"))
    secret = "ghp_" + "aB3dE5fG7h" * 3 + "J9kL1m"

    def work(session, summary, **fields):
        child = Host(project, session, parent="s1")
        child.call("task-start", task=f"{TASK} Use {secret}.")
        project.write({f"{session}.py": "x = 1\n"})
        return child.call("task-done", summary=summary, agent="explore", **fields)["memory"]

    assert work("crashed", SUMMARY, failed=True) is work("empty", "Done.") is None
    assert work("first", SUMMARY)
    [memory] = project.memories()
    assert [line.split(":")[0] for line in memory["text"].split("\n")] == ["Task", "Outcome", "Approach"]
    assert (memory["type"], memory["issue"], memory["agent"]) == ("fix", "412", "test/explore")
    assert memory["files"] == ["shipping.py", "first.py"] and memory["date"]
    assert world.files_holding(secret) == []

    child = Host(project, "next", parent="s1")
    assert child.call("task-start", task=TASK) == {"active": True, "queued": 1}
    assert "0.05" not in json.dumps(child.call("step"))
    project.review("accept")
    block = child.call("step")["block"]
    assert memory["text"] in block and Host(project).call("step")["block"] == ""
    assert child.call("task-done", summary=f"As my notes say:\n{memory['text']}\n{block}")["memory"] is None
    assert len(project.memories()) == 1


def test_a_repeated_task_is_not_stored_again(project):
    marked(project)
    for session, summary in (("a", SUMMARY), ("b", SUMMARY.replace("Traced one", "Traced an"))):
        Host(project, session).call("task-start", task=TASK)
        Host(project, session).call("task-done", summary=summary)
    assert [memory.get("seen", 1) for memory in project.memories()] == [1]


@pytest.mark.parametrize(
    ("words", "text", "cause"),
    [
        ([], "", "takes one word"),
        (["step", "--force"], "", "takes one word"),
        (["step"], "{", "not JSON"),
        (["step"], "[]", "not a JSON object"),
        (["step"], '{"directory": "."}', "session must be given"),
        (["step"], '{"directory": ".", "session": 1}', "session must be text"),
        (["step"], '{"directory": ".", "session": "terminal:/x"}', "printable"),
    ],
)
def test_bad_input_is_one_line_and_never_exit_code_2(project, words, text, cause):
    done = project.wv("hook", *words, input=text)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_hook_with_nothing_to_do_loads_little(project):
    marked(project).green("status")  # which makes the store
    event = json.dumps({**Host(project).identity, "command": "cat log | grep 'a pytest'"})
    for word, too_slow in (("run", "_sqlite3"), ("step", "wevibe_shell.loop")):
        loaded = project.run(sys.executable, "-c", PROBE, "hook", word, input=event).stderr.split()
        assert "wevibe_shell.hosts.agent" in loaded
        assert not {too_slow, "re", "json", "argparse", "subprocess", "dataclasses", "rich"} & set(loaded)
