import json
import time

from wevibe_shell.findings import hooks
from wevibe_shell.findings.monitor import Monitor
from wevibe_shell.findings.options import read_options

TOKEN = "ghp_" + "q7Rk2Vm9" * 4 + "Zx81"
TESTS = """\
def test_total():
    assert total([1, 2]) == 3
    assert total([]) == 0

def test_discount():
    assert discount(100, "SPRING") == 90
"""
WITHOUT_DISCOUNT = TESTS.partition("\ndef test_discount")[0]


def configure(world, **settings):
    world.configure("[findings]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))


def monitor(project):
    return Monitor(str(project.root), read_options())


def check(project):
    return monitor(project).check()


def located(outcome):
    return [(finding.rule, finding.path, finding.line) for finding in outcome.findings]


def deliver(project, session="s1"):
    with hooks.Delivery(str(project.root), session) as text:
        return text


def ledger(project):
    path = project.root / ".jev-gate/ledger.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
