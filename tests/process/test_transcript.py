import random

import pytest

from wevibe_shell.process import transcript
from wevibe_shell.process.transcript import Transcript


@pytest.fixture
def small(monkeypatch):
    for name, size in (("HEAD_BYTES", 100), ("TAIL_BYTES", 300), ("LONGEST_LINE", 30)):
        monkeypatch.setattr(transcript, name, size)


def test_a_stream_is_not_spliced_into_the_line_of_another():
    kept = Transcript()
    for stream, data in [(1, b"a\ntest one ... "), (2, b"warning\nhalf"), (1, b"ok\nend")]:
        kept.add(stream, data)
    assert kept.finish() == b"a\nwarning\ntest one ... ok\nend\nhalf"


@pytest.mark.parametrize("seed", range(40))
def test_the_cut_falls_between_lines_however_the_output_arrives(small, seed):
    chance = random.Random(seed)
    lines = [b"line %d\n" % number for number in range(chance.randrange(300))]
    rest, kept = b"".join(lines), Transcript()
    while rest:
        size = chance.choice([1, 7, 90, 700])
        kept.add(1, rest[:size])
        rest = rest[size:]
    found = kept.finish().splitlines(keepends=True)
    assert kept.truncated is (len(b"".join(lines)) > 400)
    if kept.truncated:
        assert found == lines[:13] + lines[13 - len(found) :]
        assert 380 <= len(b"".join(found)) <= 400
    else:
        assert found == lines


def test_an_endless_line_is_bounded(small):
    kept = Transcript()
    for data in [b"start", *[b"."] * 1000, b"end"]:
        kept.add(1, data)
    assert kept.finish() == b"start".ljust(100, b".") + b"\n" + b"end".rjust(300, b".")
