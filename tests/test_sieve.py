import pytest

from wevibe_shell import sieve
from wevibe_shell.runners.registry import RUNNERS
from wevibe_shell.sieve import DIGITS, LOWER_CASE, Sieve


@pytest.mark.parametrize("ignored", [DIGITS, DIGITS + LOWER_CASE])
@pytest.mark.parametrize("piece", [1, sieve.PIECE])
def test_no_marker_that_a_log_holds_is_ruled_out(ignored, piece, monkeypatch):
    monkeypatch.setattr(sieve, "PIECE", piece)
    for marker in (marker for runner in RUNNERS for marker in runner.markers):
        for text in (marker, f"step 1\nStep 2\n12{marker}34\nstep 3"):
            assert Sieve(text, ignored).holds(marker), marker


@pytest.mark.parametrize("marker", ["error TS", "-\nRan ", "0 issues.", "\n- done"])
def test_one_that_it_lacks_is(marker):
    assert not Sieve("step 1 - done\nstep 2 - done", DIGITS + LOWER_CASE).may_hold(marker)


def test_a_marker_of_ignored_characters_is_looked_for_in_the_text():
    assert not Sieve("step one", LOWER_CASE).holds("step two")
