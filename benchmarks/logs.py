"""Made-up output of pytest, short and long."""

import random
import re
import sysconfig
from collections.abc import Sequence
from functools import cache
from pathlib import Path

ERROR = "TypeError: can't subtract offset-naive and offset-aware datetimes"
FAILURE = """\
___________________________________ test_age{number} ___________________________________
test_app.py:7: in test_age{number}
    assert age(BORN[{number}]) > 0
app.py:5: in age
    return (datetime.now() - born).days
E   {error}
"""


def pytest_log(failures: int, passed: Sequence[str] = ()) -> str:
    numbers = range(failures)
    lines = [
        "============================= test session starts ==============================\n",
        f"collected {failures + len(passed)} items\n\n",
        *(f"{node} PASSED".ljust(72) + " [ 50%]\n" for node in passed),
        *(f"test_app.py::test_age{number} FAILED".ljust(72) + " [100%]\n" for number in numbers),
        "\n=================================== FAILURES ===================================\n",
        *(FAILURE.format(number=number, error=ERROR) for number in numbers),
        "=========================== short test summary info ============================\n",
        *(f"FAILED test_app.py::test_age{number} - {ERROR[:40]}...\n" for number in numbers),
        f"========================= {failures} failed, {len(passed)} passed in 0.30s =========================\n",
    ]
    return "".join(lines)


def alike_lines() -> str:
    """20 MB of logged lines that differ in a number, behind a time such as CI systems add."""
    lines = [f"12:00:00 INFO app.worker: request {number} is done ".ljust(99, "~") for number in range(200_000)]
    return "\n".join([*lines, pytest_log(1)])


def varied_lines() -> str:
    """20 MB of logged lines, no two alike."""
    chance = random.Random(0)
    lines = []
    for _ in range(200_000):
        time = f"2027-01-02 12:{chance.randrange(60):02}:{chance.randrange(60):02},{chance.randrange(1000):03}"
        level = chance.choice(["DEBUG", "INFO", "WARNING"])
        logger, message = ".".join(chance.choices(_words(), k=2)), " ".join(chance.choices(_words(), k=5))
        lines.append(f"{time} {level} [{logger}] {message} id={chance.getrandbits(48):x}")
    return "\n".join([*lines, pytest_log(1)])


def passing_tests() -> list[str]:
    """250,000 node ids, 40 to a file."""
    chance = random.Random(0)
    files = ["tests/{}/test_{}.py".format(*chance.choices(_words(), k=2)) for _ in range(6250)]
    return [f"{file}::test_{'_'.join(chance.choices(_words(), k=4))}" for file in files for _ in range(40)]


@cache
def _words() -> list[str]:
    sources = Path(sysconfig.get_path("stdlib")).glob("*.py")
    return sorted({word for source in sources for word in re.findall(r"\b[a-z]{3,9}\b", source.read_text())})
