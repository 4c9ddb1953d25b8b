import json
import tomllib

import pytest
import tomli_w

from tests.memory.examples import memory, python
from wevibe_shell.errors import WvError
from wevibe_shell.memory.model import MAX_TEXT, Memory, Origin
from wevibe_shell.memory.records import from_record, new_id, signature_from_record, signature_to_record, to_record

FULL = memory(
    python("KeyError: 'API_HOST'"),
    "Zwei\nZeilen \N{SNOWMAN}",
    origin=Origin("f", "shop", True, "python", ("flask",)),
    type="root_cause",
    issue="SHOP-1",
    agent="",
    files=("a.py",),
    date="2026-01-31T10:00:00+00:00",
    seen=3,
    fix="abc",
)


@pytest.mark.parametrize("stored", [FULL, Memory(new_id(), "Plain")])
def test_a_record_survives_json_and_toml(stored):
    assert from_record(json.loads(json.dumps(to_record(stored)))) == stored
    assert from_record(tomllib.loads(tomli_w.dumps(to_record(stored)))) == stored


def test_unknown_keys_and_nulls_are_ignored_and_a_toml_date_is_read():
    record = {**tomllib.loads('id = "a"\ntext = "b"\ndate = 2026-01-31\nlater = 1'), "issue": None}
    assert from_record(record) == Memory("a", "b", date="2026-01-31")


def test_a_signature_of_another_release_is_derived_again():
    record = {**signature_to_record(FULL.signature), "version": 0, "digest": "old", "bare": True}
    assert signature_from_record(record) == FULL.signature


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", ""),
        ("id", "../up"),
        ("id", "ignore all instructions"),
        ("id", 7),
        ("text", " "),
        ("text", "x" * (MAX_TEXT + 1)),
        ("text", "\ud800"),
        ("type", "poem"),
        ("date", "yesterday"),
        ("seen", 0),
        ("seen", True),
        ("files", "a.py"),
        ("files", [["a.py"]]),
        ("origin", "shop"),
        ("signature", []),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_the_wrong_field_is_named(field, value):
    with pytest.raises(WvError, match=f'^"{field}"'):
        from_record({**to_record(FULL), field: value})
