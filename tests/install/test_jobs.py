"""The functions that stand in for the tools leave `&`, subshells and the user's own definitions as they are."""

import re
import shlex
import subprocess

import pytest

from tests.install.helpers import in_shell, path_of, program, set_up
from tests.install.test_shells import SYSTEM, write_rc
from tests.tools import CHECKOUT, need

# Each prints the tool's own process id, and then what the shell holds for the job.
JOBS = [
    "npm start & wait; echo job=$!",
    "python app.py & wait; echo job=$!",
    'PORT=1 make run "$HOME" >log 2>&1 & wait; cat log; echo job=$!',
    "(cd . && npm run dev) & wait; echo job=$!",
]
# In each, the subshell has more to do after the tool.
NO_JOBS = [
    "(npm run serve; echo went=on) & wait",
    "{ python -c 'a & b'; echo went=on; } & wait",
    "npm run console && echo went=on & wait",
    'echo "$(make serve; echo went=on)"',
]


@pytest.fixture
def shell(request, world, project):
    for name in ("npm", "make", "python"):
        tool = program(world.folder / "tools" / name, "#!/bin/sh\necho tool=$$\n")
    world.env |= path_of(tool.parent, *SYSTEM)
    (world.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    write_rc(world, request.param, "")
    set_up(project)
    return request.param


def assert_unchanged(output):
    assert len(re.findall(r"(?ms)^tool=(\d+)$(?:(?!^tool=).)*^job=\1$", output)) == len(JOBS), output
    assert len(re.findall("(?m)^went=on$", output)) == len(NO_JOBS), output


@pytest.mark.parametrize("shell", ["bash", "zsh"], indirect=True)
@pytest.mark.parametrize("script", ["{code}", "eval {quoted}", "set -u; . ./jobs.sh", "up() {{\n{code}\n}}; up"])
def test_a_background_job_is_the_tool_itself(project, shell, script):
    code = "\n".join(JOBS + NO_JOBS)
    project.write({"jobs.sh": code})
    assert_unchanged(in_shell(project, shell, script.format(code=code, quoted=shlex.quote(code))).stdout)


@pytest.mark.parametrize("shell", ["bash", "zsh"], indirect=True)
def test_a_typed_background_job_is_the_tool_itself(project, shell):
    terminal = project.spawn(need(shell), "-i").type("\n".join([*JOBS, *NO_JOBS, "exit\n"]))
    assert_unchanged(terminal.finish())


@pytest.mark.parametrize("shell", ["bash", "zsh"], indirect=True)
def test_a_function_may_take_a_tools_name_after_the_block(project, shell):
    lazy = 'python() { unset -f python; echo loaded; python "$@"; }\nfunction npm { echo mine; }\n'
    project.write({"mine.sh": lazy})
    done = in_shell(project, shell, ". ./mine.sh\npython\nnpm")
    assert re.fullmatch(r"loaded\ntool=\d+\nmine\n", done.stdout), done.stderr


@pytest.mark.parametrize("shell", ["fish"], indirect=True)
def test_fish_sends_a_tool_to_the_background(world, project, shell):
    job = "npm start >log 2>&1 &; set job $last_pid; wait; cat log; echo job=$job"
    (world.home / "job.fish").write_text(job)
    lines = [job, f"function up; {job}; end", "up", "source ~/job.fish", "echo is=(type -t npm) 2>&1 && npm help"]
    lines = ["function make; echo is=mine; end", *lines, "make"]
    typed = project.spawn(need(shell), "-i", env={"TERM": "dumb"}).type("\n".join([*lines, "exit\n"])).finish()
    scripted = project.run(need(shell), "-c", job).stdout
    assert len(re.findall(r"tool=(\d+)\njob=\1\n", typed + scripted)) == 4, typed
    assert re.findall(r"(?m)^is=(\w+)$", typed) == ["function", "mine"]


@pytest.mark.parametrize(
    ("code", "words", "is_job"),
    [
        ("npm start&", "npm start", True),
        ("npm start &>log <&0 &", "npm start", True),
        ("npm run build; npm run dev &", "npm run dev", True),
        ("npm run build; npm run dev &", "npm run build", False),
        ("npm run $task &", "npm run dev", True),
        ("(npm start; x); npm start &", "npm start", False),
        ("($NPM test; x); npm start &", "npm test", False),
        ("(npm start 2>&1; x)", "npm start", False),
        ("(npm start &>log; x)", "npm start", False),
        ("(npm start |& tee log; x)", "npm start", False),
        ("(npm start # this & that\nx)", "npm start", False),
        ("(npm start $(a & b); x)", "npm start", False),
        ("(npm start 'a&b'; x)", "npm start a&b", False),
        ("(npm start) && x", "npm start", False),
        ("(trap x EXIT; npm start) &", "npm start", False),
        ("time npm start &", "npm start", False),
        ("serve &", "npm start", False),
    ],
)
def test_only_what_surely_ends_in_an_ampersand_is_a_job(code, words, is_job):
    done = subprocess.run(["sh", CHECKOUT / "shims/is_job.sh", code, *words.split()], capture_output=True)
    assert (done.returncode, done.stderr) == (0 if is_job else 1, b"")
