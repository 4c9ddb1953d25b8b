"""The shim, and what wv adds at great sizes. Run it with `python -m benchmarks.scale`."""

import itertools
import json
from collections.abc import Iterator

from benchmarks.overhead import RED
from benchmarks.search import memories
from benchmarks.timing import Bench, Command, Row, report
from wevibe_shell.memory.records import to_record

FILES = MEMORIES = 100_000
MEGABYTES = 200


def shell(bench: Bench, rounds: int) -> Iterator[Row]:
    root = bench.project("shell", 20)
    (tool := bench.bin / "npm").symlink_to("/usr/bin/true")
    bench.call(root, bench.wv, "install", "shell")
    shim = f"{bench.env['HOME']}/.wevibe/shell/shims/npm"
    p, bare, shimmed = bench.medians(root, rounds * 3, Command([str(tool), "start"]), Command([shim, "start"]))
    yield Row("Shim with nothing to observe", (shimmed - bare) / p, 0.3)


def large_project(bench: Bench, rounds: int) -> Iterator[Row]:
    for files in (FILES, FILES // 10):
        root = bench.project(f"large{files}", files)
        (root / "package0/module0.py").write_text("VALUE = -1\n")
        commands = map(Command, (RED, [bench.wv, *RED], ["git", "status"]))
        p, bare, wrapped, status = bench.medians(root, rounds // 2, *commands)
        yield Row(
            f"Red run, {files:,} files",
            (wrapped - bare) / p,
            6 + 2 * status / p,
            beside=f"git status {status / p:.1f} P",
        )


def second_red(bench: Bench, rounds: int) -> Iterator[Row]:
    root, turns = bench.project("stuck", 20), itertools.count()
    bench.call(root, bench.wv, *RED)
    bench.call(root, bench.wv, "remember", "Compare aware datetimes only.")

    def edit_in_a_new_session() -> None:
        bench.env["WV_SESSION_ID"] = f"session-{next(turns)}"
        (root / "app.py").write_text(f"# {bench.env['WV_SESSION_ID']}\n")

    for count in (MEMORIES // 10, MEMORIES):
        file = bench.scratch / "memories.jsonl"
        file.write_text("".join(json.dumps(to_record(memory)) + "\n" for memory in memories(count)))
        bench.call(root, bench.wv, "memory", "import", str(file))
        commands = Command(RED), Command([bench.wv, *RED], edit_in_a_new_session)
        p, bare, wrapped = bench.medians(root, rounds // 2, *commands)
        assert json.loads(bench.call(root, bench.wv, "status", "--json"))["last_red"]["recall"].startswith("recalled")
        yield Row(f"Second red, {count:,} memories", (wrapped - bare) / p, 10)
    del bench.env["WV_SESSION_ID"]


def relay(bench: Bench, _: int) -> Iterator[Row]:
    root, file = bench.project("relay", 20), bench.scratch / "output"
    for megabytes, terminal in itertools.product((MEGABYTES, MEGABYTES // 10), (False, True)):
        with open(file, "wb") as output:
            output.writelines([(b"tests/test_api.py::test_case PASSED".ljust(99) + b"\n") * 10_000] * megabytes)
        cat, wrapped = (Command([*prefix, "cat", str(file)], terminal=terminal) for prefix in ([], [bench.wv]))
        p, bare, relayed = bench.medians(root, 7, cat, wrapped)
        case = f"{megabytes} MB to a {'terminal' if terminal else 'pipe'}"
        target = (2 if terminal else 3) if megabytes == MEGABYTES else None
        yield Row(case, relayed / bare, target, "× cat", f"{(relayed - bare) / p:.1f} P added")
        yield Row("  its peak memory", wrapped.peak_megabytes, 80, "MB")


if __name__ == "__main__":
    report(__doc__, [shell, relay, large_project, second_red], rounds=40)
