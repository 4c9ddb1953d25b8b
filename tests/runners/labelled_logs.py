"""The logs in labelled/, with what they should give."""

import json
from pathlib import Path
from typing import NamedTuple

from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import read_output

FOLDER = Path(__file__).parent / "labelled"


class Case(NamedTuple):
    name: str
    output: bytes
    invocation: Invocation
    group: str | None
    expected: list[dict]

    @property
    def itemised(self):
        return any(failure["name"] or failure["file"] for failure in self.expected)

    def read(self, output=None, **changes):
        return read_output(self.output if output is None else output, self.invocation._replace(**changes))


def keys_of(report):
    return {(failure.runner, failure.identity) for failure in report.failures}


CASES = [
    Case(
        row["log"].removesuffix(".log"),
        (FOLDER / row["log"]).read_bytes(),
        Invocation(tuple(row["command"]), row["exit_code"], row["cwd"]),
        row["group"],
        row["failures"],
    )
    for row in map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines())
]
BY_NAME = {case.name: case for case in CASES}
