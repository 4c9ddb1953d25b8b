from wevibe_shell.cli.wrap import MANY_FAILURES


def test_later_commands_see_a_run_whose_checkpoint_was_put_off(project):
    count = MANY_FAILURES + 1
    project.write({"errors.txt": "".join(f"a.c:{n}:1: error: 'v{n}' undeclared\n" for n in range(1, count + 1))})
    for _ in range(2):
        assert project.wv("sh", "-c", "cat errors.txt; exit 1").returncode == 1
    assert [episode["reds"] for episode in project.json("status")["episodes"]] == [2] * count
