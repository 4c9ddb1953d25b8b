"""What wv adds to a command, in units of P, the time of `python -c pass`. Run it with `make bench`."""

import itertools
import json
import os
import shlex
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.logs import alike_lines, passing_tests, pytest_log, varied_lines
from benchmarks.search import memories
from benchmarks.timing import Bench, Command, Row, report
from wevibe_shell.memory.records import to_record

GREEN = ["sh", "-c", "sleep 0.3; echo '12 passed in 0.30s'"]
MEMORIES = 1000
CHANGED_FILES = 300
LINES_IN_A_FILE = 100
RED = ["sh", "-c", 'sleep 0.3; printf %s "$0"; exit 1', pytest_log(1)]


def green(bench: Bench, rounds: int) -> Iterator[Row]:
    root = bench.project("green", 20)
    script = ["script", "-qefc", shlex.join(GREEN), "/dev/null"]
    if sys.platform == "darwin":
        script = ["script", "-q", "/dev/null", *GREEN]
    p, bare, wrapped, scripted = bench.medians(root, rounds, *map(Command, (GREEN, [bench.wv, *GREEN], script)))
    beside = f"script adds {(scripted - bare) / p:.1f} P; P is {p * 1000:.1f} ms"
    yield Row("A green run of 0.3 s", (wrapped - bare) / p, 1.3, beside=beside)

    bench.call(root, bench.wv, *RED)
    yield Row("The same, while an episode is open", _added(bench, root, rounds, GREEN), None)


def red(bench: Bench, rounds: int) -> Iterator[Row]:
    root = bench.project("red", 20)
    file = bench.scratch / "memories.jsonl"
    file.write_text("".join(json.dumps(to_record(memory)) + "\n" for memory in memories(MEMORIES)))
    bench.call(root, bench.wv, "memory", "import", str(file))
    yield Row("A first red of 0.3 s", _added(bench, root, rounds, RED, _way_back(bench)), None)

    bench.call(root, bench.wv, "remember", "Compare aware datetimes only.")
    turns = itertools.count()

    def edit_in_a_new_session() -> None:
        bench.env["WV_SESSION_ID"] = f"session-{next(turns)}"
        (root / "app.py").write_text(f"# {bench.env['WV_SESSION_ID']}\n")

    added = _added(bench, root, rounds, RED, edit_in_a_new_session)
    assert _status(bench, root)["last_red"]["recall"].startswith("recalled")
    del bench.env["WV_SESSION_ID"]
    yield Row("A red run of 0.3 s after an edit, with its lookup", added, 5)


def true(bench: Bench, rounds: int) -> Iterator[Row]:
    yield Row("wv true", _added(bench, bench.project("true", 20), rounds * 2, ["true"]), 3)


def hooks(bench: Bench, rounds: int) -> Iterator[Row]:
    root = bench.project("hooks", 20)
    of_a_host = {"session_id": "s", "cwd": str(root), "tool_input": {"command": "ls"}}
    of_any_agent = {"session": "s", "directory": str(root)}
    events = {
        "claude": of_a_host | {"hook_event_name": "PostToolBatch", "tool_calls": []},
        "codex": of_a_host | {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": "app.py"},
        "gemini": of_a_host | {"hook_event_name": "BeforeModel", "llm_request": {"messages": [{"content": "Hello"}]}},
        "run": of_any_agent | {"command": "python app.py", "exit_code": 0},
        "step": of_any_agent,
    }
    commands = [Command([bench.wv, "hook", name], stdin=json.dumps(event).encode()) for name, event in events.items()]
    p, *times = bench.medians(root, rounds, *commands)
    assert not (bench.scratch / "home/.wevibe/shell/wv.log").exists(), "a hook or a run has failed"
    each = ", ".join(f"{name} {time / p:.1f}" for name, time in zip(events, times, strict=True))
    yield Row("An idle hook, in all (the slowest)", max(times) / p, 2, beside=each)


def changed_files(bench: Bench, rounds: int) -> Iterator[Row]:
    """Each file holds code of the standard library, and is edited again before each run."""
    root = bench.project("changed", CHANGED_FILES)
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    heads = ["".join(source.read_text().splitlines(keepends=True)[:LINES_IN_A_FILE]) for source in sources]
    turns = itertools.count()

    def edit_all() -> None:
        turn = next(turns)
        for file, head in zip(root.glob("package*/*.py"), itertools.cycle(heads)):
            file.write_text(f"{head}# {file.name}, edit {turn}\n")

    yield Row(f"A red run with {CHANGED_FILES} changed files", _added(bench, root, rounds // 3, RED, edit_all), 15)


def many_failures(bench: Bench, rounds: int) -> Iterator[Row]:
    log = pytest_log(5000)
    yield Row("5,000 failures", _added_by_log(bench, rounds, log, failures=5000), 25)
    yield Row("The same, as a first red", _added_by_log(bench, rounds, log, failures=5000, is_first=True), None)


def large_output(bench: Bench, rounds: int) -> Iterator[Row]:
    logs = {"alike": alike_lines(), "varied": varied_lines(), "pytest -v": pytest_log(1, passed=passing_tests())}
    added = {name: _added_by_log(bench, rounds, text, failures=1) for name, text in logs.items()}
    each = ", ".join(f"{name} {cost:.0f}" for name, cost in added.items())
    yield Row("20 MB of output (the slowest kind)", max(added.values()), 25, beside=each)


def _added_by_log(bench: Bench, rounds: int, text: str, failures: int, is_first: bool = False) -> float:
    root = bench.project(f"output{len(text)}{is_first}", 20)
    log = bench.scratch / "log"
    log.write_text(text)
    argv = ["sh", "-c", 'sleep 0.3; cat "$0"; exit 1', str(log)]
    added = _added(bench, root, rounds // 3, argv, _way_back(bench) if is_first else lambda: None)
    assert len(_status(bench, root)["episodes"]) == failures
    return added


def _way_back(bench: Bench) -> Callable[[], None]:
    """What puts wv's state back as it is now."""
    state, saved = bench.scratch / "home/.wevibe", tempfile.mkdtemp(dir=bench.scratch)
    shutil.copytree(state, saved, dirs_exist_ok=True)

    def go_back() -> None:
        shutil.rmtree(state)
        shutil.copytree(saved, state)
        os.sync()

    return go_back


def _added(bench: Bench, root: Path, rounds: int, argv: list[str], before: Callable[[], None] = lambda: None) -> float:
    p, bare, wrapped = bench.medians(root, rounds, Command(argv), Command([bench.wv, *argv], before))
    return (wrapped - bare) / p


def _status(bench: Bench, root: Path) -> dict:
    return json.loads(bench.call(root, bench.wv, "status", "--json"))


CASES = [green, red, true, hooks, changed_files, many_failures, large_output]

if __name__ == "__main__":
    report(__doc__, CASES, rounds=15)
