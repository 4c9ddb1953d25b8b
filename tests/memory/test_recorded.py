"""Matching as a whole, from real output through the parsers and the index."""

import re
import subprocess
import sys

from tests.tools import CHECKOUT


def test_the_recorded_causes_are_found_and_their_look_alikes_are_not(tmp_path):
    benchmark = [sys.executable, str(CHECKOUT / "benchmarks" / "recall.py"), "--among", "300"]
    report = subprocess.run(benchmark, env={"HOME": str(tmp_path)}, capture_output=True, text=True, check=True).stdout
    rates = re.findall(r"(failure|task) queries: (\d+)% hit, ([\d.]+)% false", report)
    assert len(rates) == 6
    for kind, hit, false in rates:
        assert int(hit) >= {"failure": 80, "task": 10}[kind], report
        assert float(false) <= {"failure": 2, "task": 10}[kind], report
