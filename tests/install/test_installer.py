"""The installer's rules, with a made-up target."""

import errno
import json
import os
import random
import shutil
from types import SimpleNamespace

import pytest

from tests.install.helpers import tree
from wevibe_shell.errors import WvError
from wevibe_shell.install import files, installer, jsonc
from wevibe_shell.install.edits import Block, WholeFile
from wevibe_shell.install.entries import Entries, Item, Value, read_settings

KEY = "sk-" + "ant-" + "a1B2c3D4" * 5
JSONS = [
    "",
    "{}",
    "{\n}\n",
    "// only a comment",
    "{ /* nothing */ }",
    f'{{"env":{{"KEY":"{KEY}"}},"hooks":{{"Stop":[]}},"features":{{ }}}}',
    f'\ufeff{{\r\n\t// "hooks": 1,\r\n\t"url": "http://x/*,]", // why\r\n\t"key": "{KEY}",\r\n}}\r\n',
    '{\n    "hooks": {\n        "Stop": [\n            {"hooks": [{"command": "mine"}]} // mine\n        ]\n    }\n}',
    '{\r\n "é": "\\u00e9",\n "features": {"hooks": true}, "n": 1.50e3\r\n}',
]
TOMLS = [
    "",
    f'# mine\nkey = "{KEY}"  # secret\n\n[features]\nother = 1\n\n# last\n[z]\nb = 2',
    "\ufefffeatures.other = 1\r\nhooks = { Stop = [] }\r\n",
    "features = { other = 1 }\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = 'mine'\n[x]\n[[hooks.Start]]\na = 1\n",
    'hooks.x = 1\nfeatures.y.z = 2\nmodel = "mine"\n[last]\n',
    f'[[hooks.Stop]]\na = 1\n\n\n# about z\n[z]\nkey = "{KEY}"\n[features]\nb = [\n  [1],\n]\n',
    "[features.a]\nb = 1\n[hooks.state.x]\ny = 1\n[other]\n[features.c]\n[hooks.state.z]\n",
]
SETTINGS = [("s.json", text) for text in JSONS] + [("s.toml", text) for text in TOMLS]


def hook(wv="/bin/wv"):
    return {"hooks": [{"command": f"{wv} hook acme"}]}


def entries(path, wv="/bin/wv"):
    return Entries(str(path), [Item(["hooks", "Stop"], hook(wv), " hook acme"), Value(["features", "hooks"], True)])


def act(action, *edits, name="acme", **options):
    target = SimpleNamespace(USES_SHIMS=False, wants=lambda _: list(edits))
    return [file.action for file in getattr(installer, action)(name, target, os.environ["HOME"], **options)]


@pytest.fixture
def home(world, monkeypatch):
    monkeypatch.setenv("HOME", str(world.home))
    monkeypatch.delenv("WEVIBE_HOME", raising=False)
    return world.home


@pytest.mark.parametrize(("name", "text"), SETTINGS)
def test_install_is_repeatable_and_uninstall_restores_the_bytes(world, home, name, text):
    path = home / name
    path.write_bytes(text.encode())
    path.chmod(0o640)
    before, expected = tree(home), read_settings(str(path))
    expected.setdefault("hooks", {}).setdefault("Stop", []).append(hook())
    expected.setdefault("features", {})["hooks"] = True
    assert act("install", entries(path), dry_run=True) == ["change"] and tree(home) == before
    act("install", entries(path, "/old/wv"))
    act("install", entries(path))
    installed = tree(home)
    assert act("install", entries(path)) == ["keep"] and tree(home) == installed
    assert read_settings(str(path)) == expected
    rest = iter(path.read_bytes())
    assert all(byte in rest for byte in text.replace(" ", "").encode()), "only additions"
    assert installed[name][0] == before[name][0] and world.files_holding(KEY[-12:]) == []
    assert [receipt.stat().st_mode & 0o777 for receipt in world.state.glob("installed/*")] == [0o600]
    act("uninstall")
    assert tree(home) == before


def test_the_users_layout_is_followed(home):
    path = home / "s.json"
    path.write_bytes(b'{\r\n\t"a": 1 // one\r\n}\r\n')
    act("install", Entries(str(path), [Value(["b"], [2])]))
    assert path.read_bytes() == b'{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}\r\n'


def test_json_edits_agree_with_python_whatever_the_layout():
    chance = random.Random(1)

    def spell(items):
        gaps = ["", " ", "\n", "/*,]*/", " // ,]\n"]
        parts = [f"{chance.choice(gaps)}{item}{chance.choice(gaps)}" for item in items]
        return "[" + ",".join(parts) + chance.choice([",", ""] if items else [""]) + chance.choice(gaps) + "]"

    for _ in range(500):
        items = list(range(chance.randrange(4)))
        text = spell(items)
        longer = jsonc.insert(text, [], None, {"a": "//"})
        at = chance.randrange(len(items) + 1)
        items.append({"a": "//"})
        assert jsonc.parse(longer) == items, text
        shorter = jsonc.delete(longer, [at])
        assert jsonc.parse(shorter) == items[:at] + items[at + 1 :], text
        assert shorter.count(",]") >= text.count(",]*") + text.count("// ,]"), "comments stay"


def test_after_the_users_changes_only_wvs_part_goes(home):
    settings, toml, rc = home / "new/s.json", home / "s.toml", home / "rc"
    rc.write_bytes(b"caf\xe9")
    edits = entries(settings), entries(toml), Block(str(rc), "ours")
    act("install", *edits)
    data = json.loads(settings.read_text())
    data["hooks"]["Stop"][0]["hooks"].append({"command": "beside"})
    data["hooks"]["Stop"].append({"hooks": [{"command": "after"}]})
    settings.write_text(json.dumps(data))
    toml.write_text("# top\n" + toml.read_text() + "\n# mine\n[trusted]\nx = 1\n")
    rc.write_bytes(rc.read_bytes() + b"later\n")
    act("install", *edits)
    assert settings.read_text().count("hook acme") == 1
    act("uninstall")
    theirs = [{"hooks": [{"command": "beside"}]}, {"hooks": [{"command": "after"}]}]
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": theirs}}
    assert " ".join(toml.read_text().split()) == "# top # mine [trusted] x = 1"
    assert rc.read_bytes() == b"caf\xe9\nlater\n"


def test_links_stay_and_what_was_made_goes_with_its_last_user(home):
    (home / "dotfiles").mkdir()
    (home / "dotfiles/rc").write_text("mine")
    (home / "rc").symlink_to("dotfiles/rc")
    (home / "same").symlink_to("dotfiles/rc")
    before = tree(home)
    act("install", Block(str(home / "rc"), "x"), Block(str(home / "same"), "x"), WholeFile(str(home / "a/b/c"), "x"))
    act("install", entries(home / "a/d/s.json"), name="other")
    assert (home / "rc").is_symlink() and (home / "dotfiles/rc").read_text().count(">>> wv") == 1
    act("uninstall")
    act("uninstall", name="other")
    assert tree(home) == before


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("s.json", b'{"a": 1\n"b": 2}', "line 2"),
        ("s.json", b"[]", "JSON object"),
        ("s.json", b"{,}", "cannot parse"),
        ("s.json", b"[" * 100_000, "cannot parse"),
        ("s.json", b"/* " * 100_000, "not closed"),
        ("s.json", b'"\\' * 100_000, "cannot parse"),
        ("s.json", b" " * (5 << 20), "over 4 MiB"),
        ("s.json", "{}".encode("utf-16"), "not UTF-8"),
        ("s.json", b'{"hooks": []}', "hooks must be a table"),
        ("s.json", b'{"hooks": {"Stop": 1}}', "hooks.Stop must be a list"),
        ("s.json", b'{"features": {"hooks": false}}', "--force"),
        ("s.toml", b"a = ", "cannot parse"),
        ("rc", b"# >>> wv >>>\nmine\n", "only one"),
        ("plugin.js", b"mine", "--force"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.timeout(60)
def test_a_refusal_changes_nothing(home, name, data, said):
    (home / name).write_bytes(data)
    before = tree(home)
    edits = Block(str(home / "rc"), "x"), WholeFile(str(home / "plugin.js"), "x")
    with pytest.raises(WvError, match=said):
        act("install", *edits, entries(home / "s.json"), entries(home / "s.toml"))
    assert tree(home) == before


def test_what_force_replaced_comes_back(home):
    (home / "s.toml").write_text("[features]\nhooks   = false # off\n")
    (home / "plugin.js").write_text("mine")
    before = tree(home)
    act("install", entries(home / "s.toml"), WholeFile(str(home / "plugin.js"), "ours"), force=True)
    assert read_settings(str(home / "s.toml"))["features"]["hooks"] and (home / "plugin.js").read_text() == "ours"
    (home / "plugin.js").write_text("edited")
    with pytest.raises(WvError, match="was changed"):
        act("uninstall")
    act("uninstall", force=True)
    assert tree(home) == before


def test_with_the_state_deleted_nothing_doubles_and_the_marked_parts_still_go(world, home):
    path, rc = home / "s.json", home / "rc"
    act("install", entries(path, "/old/wv"), Block(str(rc), "old"))
    for action, count in (("install", 1), ("uninstall", 0)):
        shutil.rmtree(world.state)
        act(action, entries(path), Block(str(rc), "new"))
        assert path.read_text().count("hook acme") == count and rc.exists() == count
    assert "old" not in path.read_text()


def test_a_write_that_fails_undoes_the_others(home, monkeypatch):
    def write(path, data):
        if path.endswith("second"):
            raise OSError(errno.ENOSPC, "full")
        real(path, data)

    real = files.write_atomically
    monkeypatch.setattr(files, "write_atomically", write)
    (home / "first").write_text("mine")
    with pytest.raises(OSError, match="full"):
        act("install", Block(str(home / "first"), "x"), Block(str(home / "second"), "x"))
    assert (home / "first").read_text() == "mine"
