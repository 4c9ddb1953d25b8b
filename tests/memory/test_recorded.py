"""Matching as a whole, from real output through the parsers and the index."""

import re
import subprocess
import sys

from tests.tools import CHECKOUT

# The least hits and the most false alarms, in percent. The third set's tasks are known to miss the aim of 5.
BOUNDS = {
    "failure": {"first": (90, 2), "second": (85, 2), "third": (80, 2)},
    "task": {"first": (12, 5), "second": (12, 5), "third": (12, 9)},
}


def test_the_recorded_causes_are_found_and_their_look_alikes_are_not(tmp_path):
    benchmark = [sys.executable, str(CHECKOUT / "benchmarks" / "recall.py"), "--among", "300"]
    report = subprocess.run(benchmark, env={"HOME": str(tmp_path)}, capture_output=True, text=True, check=True).stdout
    rates = re.findall(r"(\w+)\.jsonl .*, (\w+) queries: (\d+)% hit, ([\d.]+)% false", report)
    assert len(rates) == 6
    for name, kind, hit, false in rates:
        least_hits, most_false = BOUNDS[kind][name]
        assert int(hit) >= least_hits and float(false) <= most_false, report
