import pytest

from wevibe_shell import sieve
from wevibe_shell.runners.registry import RUNNERS
from wevibe_shell.sieve import DIGITS, LOWER_CASE, Sieve


@pytest.mark.parametrize("ignored", [DIGITS, DIGITS + LOWER_CASE])
@pytest.mark.parametrize("piece_lines", [1, 2, 3, sieve.PIECE_LINES])
def test_every_marker_is_found_wherever_the_pieces_end(ignored, piece_lines, monkeypatch):
    monkeypatch.setattr(sieve, "PIECE_LINES", piece_lines)
    for marker in (marker for runner in RUNNERS for marker in runner.markers):
        for text in (marker.strip("\n"), f"step 1\nStep 2\n12{marker}34\nstep 3"):
            assert Sieve(text.split("\n"), ignored).holds(marker), marker


@pytest.mark.parametrize("marker", ["error TS", "-\nRan ", "\n- done", "step two", "step 3"])
def test_one_that_the_lines_lack_is_not(marker):
    assert not Sieve(["step 1 - done", "step 2 - done"], DIGITS + LOWER_CASE).holds(marker)


def test_a_changed_line_is_looked_at_anew(monkeypatch):
    monkeypatch.setattr(sieve, "PIECE_LINES", 2)
    changed = Sieve(["A", "B", "C", "D", "E"], DIGITS).changed_to(["A", "B", "X", "D", "E"])
    assert [letter for letter in "ABCDEX" if changed.holds(letter)] == list("ABDEX")
