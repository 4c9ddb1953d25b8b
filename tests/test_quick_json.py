import json
import subprocess
import sys

import pytest

from wevibe_shell import quick_json

VALUES = [{"a": [1, -2.5e30, None, True], "é\n\ud800": {}}, [], "\x00 😀", 10**30]
BROKEN = ["", "{", '{"a": }', '{"a": 1} x', '"\n"', "[1,]", "\xa0{}"]


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_it_reads_and_writes_as_json_does(value):
    assert quick_json.dumps(value) == json.dumps(value)
    assert quick_json.loads(f" {json.dumps(value, ensure_ascii=False, indent=1)}\r\n") == value


@pytest.mark.parametrize("text", BROKEN)
def test_broken_text_gets_the_error_of_json_before_that_is_loaded(text):
    script = "import sys; from wevibe_shell import quick_json; quick_json.loads(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", script, text], capture_output=True, text=True)
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    assert done.stderr.endswith(f"JSONDecodeError: {expected.value}\n")


def test_this_python_needs_no_json_for_it():
    script = "import sys; from wevibe_shell.quick_json import *; dumps(loads('[{}]')); print('json' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_python_whose_c_half_differs_gives_the_same(monkeypatch):
    monkeypatch.setattr(quick_json, "_json", object())
    assert quick_json.dumps(quick_json.loads('{"a":[1]}')) == '{"a": [1]}'
