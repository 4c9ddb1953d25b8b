"""Many runs at once."""

import pytest

from tests.faults.scale import BUILD, sized, start

RUNS = sized(12, 32)


def all_at_once(projects, *argv):
    """Returns what wv said."""
    running = [start(project, *argv) for project in projects]
    return [line for process in running for line in process.communicate()[1].splitlines()]


@pytest.mark.parametrize("count", [1, RUNS], ids=["one project", "many projects"])
def test_no_episode_is_lost_and_no_prompt_doubled(world, count):
    projects = [world.project(f"app{n}", {"app.c": "broken\n"}) for n in range(count)]
    runs = projects * (RUNS // count)
    assert all_at_once(runs, *BUILD) == []
    assert world.sql("SELECT count(*), sum(reds) FROM episodes") == [(count, RUNS)]

    projects[0].green("remember", "Install libquux-dev.")
    for project in projects:
        project.write({"app.c": "still broken\n"})
    assert all_at_once(runs, *BUILD) == ["wv: 1 memory awaits review by a person (wv review)"] * count
    assert world.sql("SELECT count(*) FROM candidates") == [(count,)]

    for project in projects:
        project.write({"app.c": "fixed\n"})
    assert all_at_once(runs, *BUILD) == []
    assert world.sql("SELECT count(*) FROM episodes") == [(0,)]
    assert [memory.get("seen", 1) for memory in projects[0].memories()] == [1, count]
