"""Real logs give the failures that their tools reported."""

import json

import pytest

from tests.runners.labelled_logs import BY_NAME, CASES, keys_of
from wevibe_shell.runners.hints import may_be_red
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.reading import read_output

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
ITEMISED = [case for case in CASES if case.itemised]


def fits(expected, failure):
    name, file, message = expected["name"], expected["file"], expected["message"]
    return (
        (name is None or name == failure.code or name in (failure.test or ""))
        and (file is None or failure.file is None or failure.file.endswith(file))
        and (message is None or message in failure.message)
    )


@every_case
def test_the_failures_are_the_expected_ones(case):
    failures = case.read().failures
    assert len(failures) == len(case.expected)
    assert [one for one in case.expected if not any(fits(one, failure) for failure in failures)] == []
    assert [failure for failure in failures if not any(fits(one, failure) for one in case.expected)] == []


def test_the_same_failures_have_the_same_keys():
    first = {}
    for case in CASES:
        if case.group:
            assert keys_of(case.read()) == first.setdefault(case.group, keys_of(case.read())), case.name


def test_the_output_decides_when_the_exit_status_is_hidden_or_unknown():
    for case in ITEMISED:
        assert may_be_red(case.output), case.name
        assert keys_of(case.read(argv=(), exit_code=None)) == keys_of(case.read()), case.name
        if not case.name.startswith("python"):  # a program that goes on after a traceback has handled it
            assert keys_of(case.read(exit_code=0)) == keys_of(case.read()), case.name


def test_a_log_that_was_copied_from_a_web_page():
    case = BY_NAME["pytest-cart-q"]
    copied = case.output.replace(b"  ", "\xa0 ".encode())
    assert read_output(copied, case.invocation).failures == case.read().failures


def test_ordinary_green_output_needs_no_parsing():
    for name in ("pytest-green-tty", "cargo-test-green", "nextest-green"):
        assert not may_be_red(BY_NAME[name].output), name
    for name in ("jest-green", "vitest-green-tty"):  # their tests print errors on purpose, above the totals
        assert not may_be_red(b"".join(BY_NAME[name].output.splitlines(keepends=True)[-6:])), name


def test_a_saved_log_is_red_or_green_without_its_exit_status():
    for case in CASES:
        assert len(case.read(argv=(), exit_code=None).failures) == len(case.expected), case.name


def test_no_run_shows_its_own_failures_passing_even_after_storage():
    for case in CASES:
        report = case.read()
        for failure in report.failures:
            stored = Failure(**json.loads(json.dumps(failure._asdict())))
            assert report.verdict(stored, case.invocation) == "unknown", case.name


def test_a_detail_has_the_frames_and_the_error_but_no_captured_output():
    (noisy,) = BY_NAME["pytest-noisy-rA"].read().failures
    assert "E       AssertionError: assert 3 == 2" in noisy.detail
    assert "shop.jobs:test_noisy.py" not in noisy.detail
    split = next(one for one in BY_NAME["pytest-cart-q"].read().failures if one.name == "test_split")
    assert (split.file, split.line) == ("tests/test_cart.py", 18)
    assert split.files == ("tests/test_cart.py", "shop/pricing.py")
    moved = next(one for one in BY_NAME["cargo-build-errors"].read().failures if one.code == "E0382")
    assert "help: consider cloning the value" in moved.detail
