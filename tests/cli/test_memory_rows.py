"""What is left of an error and its fix in a narrow column."""

import pytest
from rich.cells import cell_len

from wevibe_shell.cli.fitting import fitted_error, short_gist
from wevibe_shell.cli.memory_rows import table_lines
from wevibe_shell.memory.fix import Fix, Hunk
from wevibe_shell.memory.gist import gist_of
from wevibe_shell.memory.model import Memory
from wevibe_shell.sources.shared import Listed

NAIVE = "TypeError: can't subtract offset-naive and offset-aware datetimes"


def row_of(memory, width=80):
    return table_lines([Listed(memory, "local")], [""], width)[1]


def captured(error, removed, added):
    return Memory("80405a263144", "text", details=Fix((error,), (Hunk("app.py", removed, added),)))


def test_the_missing_name_outlasts_the_path_of_its_module():
    error = "ImportError: cannot import name 'Mapping' from 'collections' (/usr/lib/python3/collections/__init__.py)"
    row = row_of(captured(error, (), ("from collections.abc import Mapping",)), 120)
    assert "'Mapping'" in row and "__init__" not in row


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (NAIVE, "can't subtract offset-naive and…"),
        ("KeyError: 'region'", "KeyError: 'region'"),
        ("TypeError: read_csv() got an unexpected keyword argument 'squeeze'", "…keyword argument 'squeeze'"),
        ("AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'", "module 'PIL.Image' … 'ANTIALIAS'"),
        ("E0599: no method named `lines` found for struct `File` in this scope", "no method named `lines` found…"),
        ("x" * 50, "x" * 31 + "…"),
        ("設定がない" * 9, "設定がない" * 3 + "…"),
    ],
)
def test_an_error_loses_whole_words_and_keeps_its_names(error, shown):
    assert fitted_error(error, 32) == shown


def test_of_a_long_line_the_part_that_changed_is_shown():
    old = "settings = yaml.load(path.read_text(encoding='utf-8'))"
    row = row_of(captured(NAIVE, (old,), (old[:-1] + ", Loader=yaml.SafeLoader)",)))
    assert "Loader=yaml.SafeLoader)" in row and "can't subtract offset-naive" in row


def test_an_error_keeps_its_share_beside_a_state_and_a_long_fix():
    memory = captured(NAIVE, (), ("return (datetime.now(UTC) - due).days",))
    _, row = table_lines([Listed(memory, "local")], ["trusted"], 80)
    assert "can't subtract offset-naive" in row and "now(UTC)" in row


def test_a_cell_takes_the_room_that_the_other_leaves():
    assert NAIVE.removeprefix("TypeError: ") in row_of(captured(NAIVE, (), ("tz = UTC",)))
    line = "connection = connect(host, port, sslmode='require')"
    assert line in row_of(captured("OSError: 5", (), (line,)))


def test_a_row_fits_any_width():
    memories = [captured(NAIVE, (), ("直す " * 40,)), captured("e\u0301" * 90, (), ("x" * 400,)), Memory("a", "#")]
    for width in range(1, 130, 3):
        lines = table_lines([Listed(it, "local") for it in memories], ["", "blocked", ""], width)
        assert max(map(cell_len, lines)) <= width


@pytest.mark.parametrize(
    ("text", "error", "fix"),
    [
        ("## Yaml\nRun `pip install pyyaml`.\nMore.", "Yaml", "Run `pip install pyyaml`."),
        ("## Docker\n### No space\n- Prune the images.", "Docker: No space", "Prune the images."),
        ("## Dates\n`TypeError: naive`\n\nUse aware times.", "Dates", "Use aware times."),
        ("## Db\nIf you see:\n```\nTraceback (most\n  x\n```\nRun:\n```sh\n$ make db\n```", "Db", "Run: make db"),
        ("## Db\n<!-- keep\nsorted -->\n1. Start it.", "Db", "Start it."),
        ("## Db\nOSError: refused", "Db", "OSError: refused"),
        ("Error: KeyError: 'a'\nFix:\nRan `make`", "KeyError: 'a'", "Ran `make`"),
        ("#412 needs a rebuild.", "", "#412 needs a rebuild."),
    ],
)
def test_a_section_has_its_heading_for_an_error_and_its_advice_for_a_fix(text, error, fix):
    assert gist_of(Memory("id", text))[:2] == (error, fix)


def test_a_short_gist_keeps_the_command_rather_than_the_quoted_error():
    memory = Memory("id", "## Yaml\n`ModuleNotFoundError: No module named 'yaml'` means run `pip install pyyaml`.")
    assert short_gist(memory, 50) == "… means run `pip install pyyaml`."
    assert row_of(memory).split()[1] == "Yaml" and row_of(memory).endswith("`pip install pyyaml`.")
