"""The CPU time of each subcommand, in units of P, that of `python -c pass`: `python -m benchmarks.subcommands`."""

import json
import resource
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.overhead import RED, pytest_log
from benchmarks.search import memories
from benchmarks.timing import Bench, Row, report
from wevibe_shell.memory.records import to_record

# Those that read every memory take seconds in the largest store.
SECONDS_FOR_ONE = 10


def empty(bench: Bench, rounds: int) -> Iterator[Row]:
    return _rows(bench, rounds, 0)


def thousand(bench: Bench, rounds: int) -> Iterator[Row]:
    return _rows(bench, rounds, 1000)


def hundred_thousand(bench: Bench, rounds: int) -> Iterator[Row]:
    return _rows(bench, rounds, 100_000)


def _rows(bench: Bench, rounds: int, count: int) -> Iterator[Row]:
    bench.env["WEVIBE_HOME"] = str(bench.scratch / f"state{count}")
    root, file, log = bench.project(f"project{count}", 20), bench.scratch / "memories.jsonl", bench.scratch / "red.log"
    file.write_text("".join(json.dumps(to_record(memory)) + "\n" for memory in memories(count)))
    log.write_text(pytest_log(1))
    assert json.loads(bench.call(root, bench.wv, "memory", "import", str(file), "--json"))["added"] == count
    bench.call(root, bench.wv, *RED)

    cases = {
        "status": [],
        "why": [],
        "context": [],
        "stats": [],
        "parse": [str(log)],
        "search": ["naive", "datetimes"],
        "memory list": [],
        "memory export": [str(file)],
        "doctor": [],
    }
    for name, arguments in cases.items():
        yield _row(bench, root, rounds, f"{name}, {count:,} memories", [*name.split(), *arguments])
    # Last, as they need the store to hold something.
    lesson = ["remember", "Compare aware datetimes only."]
    yield _row(bench, root, rounds, f"remember, {count:,} memories", lesson)
    id = json.loads(bench.call(root, bench.wv, *lesson, "--json"))["id"]
    yield _row(bench, root, rounds, f"memory show, {count:,} memories", ["memory", "show", id])


def _row(bench: Bench, root: Path, rounds: int, case: str, words: list[str]) -> Row:
    bare: list[float] = []
    own: list[float] = []
    while len(own) < rounds and sum(own) < SECONDS_FOR_ONE:
        own.append(_cpu_seconds(bench, root, [bench.wv, *words]))
        bare += [_cpu_seconds(bench, root, [str(bench.bin / "python"), "-c", "pass"]) for _ in range(3)]
    seconds = statistics.median(own)
    return Row(case, seconds / statistics.median(bare), None, beside=f"{seconds * 1000:,.0f} ms")


def _cpu_seconds(bench: Bench, root: Path, argv: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(argv, cwd=root, env=bench.env, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    report(__doc__, [empty, thousand, hundred_thousand], rounds=9)
