"""Stretches of work, and what the rules keep of each."""

import pytest

from tests.rules.journal import command, edit, export, install, move, play, run, write
from wevibe_shell.memory.fix import Delta, Fix
from wevibe_shell.rules.render import digest_of

APP = """\
import json
from datetime import datetime

LIMIT = 1


def age(born):
    start = born.date()
    return datetime.now() - born


def span(born):
    return datetime.now() - born.replace(day=1)


def dump(tags):
    return json.dumps(tags)
"""
TESTS = "import app\n\n\ndef test_a():\n    assert app.age(BORN) == 3\n\n\ndef test_b():\n    assert app.LIMIT == 2\n"
FILES = {
    "app.py": APP,
    "test_app.py": TESTS,
    "other.py": "TITLE = 'a'\n",
    "README.md": "Hello\n",
    "pytest.ini": "[pytest]\n",
}

NAIVE = ("TypeError: can't subtract offset-naive and offset-aware datetimes", "app.py:datetime.now() - born")
NO_SET = ("TypeError: Object of type set is not JSON serializable", "app.py:json.dumps(tags")
NO_YAML = ("ModuleNotFoundError: No module named 'yaml'", "app.py:import json")
NO_TABLE = ("OperationalError: no such table: users", "app.py:json.dumps(tags")
TIMEOUT = ("TimeoutError: the worker timed out", "test_app.py:app.age")
WRONG_LIMIT = ("assert 1 == 2", "test_app.py:assert app.LIMIT == 2")

AWARE = edit("app.py", "now() - born\n", "now(UTC) - born\n")
AWARE_FIX = "--- app.py\n@@ age\n-    return datetime.now() - born\n+    return datetime.now(UTC) - born"
SORTED = edit("app.py", "dumps(tags)", "dumps(sorted(tags))")
SORTED_FIX = "--- app.py\n@@ dump\n-    return json.dumps(tags)\n+    return json.dumps(sorted(tags))"
LIMIT = edit("app.py", "LIMIT = 1", "LIMIT = 2")
LIMIT_FIX = "--- app.py\n-LIMIT = 1\n+LIMIT = 2"
RETITLE = edit("other.py", "'a'", "'b'")
NO_AGE = ("ValueError: no age", "test_app.py:LIMIT")
NO_NOSE = ("ModuleNotFoundError: No module named 'nose'", "test_app.py:import app")
NO_IMP = ("ModuleNotFoundError: No module named 'imp'", "test_app.py:import app", "site-packages/nose/a.py:import imp")
NO_KEY = ("FileNotFoundError: No such file or directory: 'rsa.pem'", "test_app.py:app.age")
LOW_COVERAGE = ("ERROR: Coverage for lines (96%) does not meet global threshold (100%)", "app.py:LIMIT")
IN_SEMVER = ("app.py:json.dumps(tags", "node_modules/semver/a.js:throw")
RED, GREEN = run(test_a=NAIVE), run()

KEPT = {
    "one edit": ([RED, AWARE, GREEN], [AWARE_FIX]),
    "a chain": ([RED, AWARE, run(test_a=NO_SET), SORTED, GREEN], [AWARE_FIX, SORTED_FIX]),
    "a slip": (
        [
            RED,
            edit("app.py", "now() - born\n", "now(UTX) - born\n"),
            run(test_a=("NameError: name 'UTX' is not defined", "app.py:now(UTX)")),
            edit("app.py", "UTX", "UTC"),
            GREEN,
        ],
        [AWARE_FIX],
    ),
    "a slip that stops the test from loading": (
        [
            RED,
            edit("app.py", "now() - born\n", "now(UTC - born\n"),
            run(unlisted=[], test_file=("SyntaxError: '(' was never closed", "app.py:now(UTC")),
            edit("app.py", "UTC -", "UTC) -"),
            GREEN,
        ],
        [AWARE_FIX],
    ),
    "an attempt elsewhere that is done over": (
        [
            RED,
            edit("app.py", "start = born.date()", "born = born.date()"),
            run(test_a=("TypeError: unsupported operand type(s)", "app.py:datetime.now() - born")),
            edit("app.py", "born = born.date()", "start = born.date()"),
            AWARE,
            GREEN,
        ],
        [AWARE_FIX],
    ),
    "an error that comes back": (
        [RED, edit("app.py", "born.date()", "dump({born})"), run(test_a=NO_SET), write("app.py", APP), RED],
        [],
    ),
    "two places": (
        [
            RED,
            AWARE,
            run(test_a=(NAIVE[0], "app.py:born.replace")),
            edit("app.py", "now() - born.", "now(UTC) - born."),
            GREEN,
        ],
        [
            f"{AWARE_FIX}\n@@ span\n-    return datetime.now() - born.replace(day=1)"
            "\n+    return datetime.now(UTC) - born.replace(day=1)"
        ],
    ),
    "an import that was added first": (
        [RED, edit("app.py", "import datetime", "import UTC, datetime"), RED, AWARE, GREEN],
        [
            "--- app.py\n-from datetime import datetime\n+from datetime import UTC, datetime\n"
            + AWARE_FIX.removeprefix("--- app.py\n")
        ],
    ),
    "an attempt that stays": ([RED, edit("app.py", "born.date()", "born.time()"), RED, AWARE, GREEN], [AWARE_FIX]),
    "a debug print and a comment": (
        [RED, edit("app.py", "    return datetime", "    print(born)\n    # hm\n    return datetime"), AWARE, GREEN],
        [AWARE_FIX],
    ),
    "other ways to print": (
        [
            RED,
            edit(
                "app.py",
                "    return datetime",
                "    println(born)\n    print(\n        born,\n    )\n    return datetime",
            ),
            AWARE,
            GREEN,
        ],
        [AWARE_FIX],
    ),
    "the old line, commented out": (
        [RED, AWARE, edit("app.py", "    return date", "    # return datetime.now() - born\n    return date"), GREEN],
        [AWARE_FIX],
    ),
    "a package that needs a shim": (
        [run(test_a=NO_NOSE), install(nose="1.3"), run(test_a=NO_IMP), write("conftest.py", "shim('imp')\n"), GREEN],
        ["Installed the package nose 1.3", "--- conftest.py\n+shim('imp')"],
    ),
    "a package that has to go again": (
        [run(test_a=NO_NOSE), install(nose="1.3"), run(test_a=NO_IMP), install(nose=None, pynose="1.5"), GREEN],
        ["Installed the package pynose 1.5"],
    ),
    "an upgrade that only rewords the error": (
        [
            install(semver="6"),
            run(test_a=("TypeError: Invalid Version", *IN_SEMVER)),
            install(semver="7"),
            run(test_a=("TypeError: Must be a string", *IN_SEMVER)),
        ],
        [],
    ),
    "an edit that an error which had ended would claim": (
        [
            run(test_a=NO_AGE, test_b=("KeyError: 'SHOP_URL'", "app.py:LIMIT")),
            export("SHOP_URL"),
            run(unlisted=["test_b"]),
            write("pytest.ini", "[pytest]\nenv = SHOP_URL=x\n"),
            GREEN,
        ],
        ["Set the environment variable SHOP_URL", "--- pytest.ini\n@@ pytest\n+env = SHOP_URL=x"],
    ),
    "other work beside it": ([RED, AWARE, RETITLE, LIMIT, write("README.md", "Hi\n"), GREEN], [AWARE_FIX]),
    "a flag, package and variable beside it": (
        [RED, AWARE, install(rich="13"), export("SHOP"), command("make docs"), run("pytest -W error")],
        [AWARE_FIX],
    ),
    "two fixes at once": ([run(test_a=NAIVE, test_b=NO_SET), AWARE, SORTED, GREEN], [AWARE_FIX, SORTED_FIX]),
    "one by one": (
        [
            run(test_a=NAIVE, test_b=WRONG_LIMIT, test_c=NO_SET),
            AWARE,
            run("pytest -k a", unlisted=["test_a"]),
            LIMIT,
            run("pytest -k b", unlisted=["test_b"]),
            SORTED,
            GREEN,
        ],
        [AWARE_FIX, LIMIT_FIX, SORTED_FIX],
    ),
    "one edit for two assertions that are run one by one": (
        [run(test_a=WRONG_LIMIT, test_b=WRONG_LIMIT), LIMIT, run("pytest -k a", unlisted=["test_a"]), RETITLE, GREEN],
        [LIMIT_FIX],
    ),
    "two edits at once, for tests that are run one by one": (
        [run(test_a=NAIVE, test_b=WRONG_LIMIT), AWARE, LIMIT, run("pytest -k a", unlisted=["test_a"]), GREEN],
        [AWARE_FIX, LIMIT_FIX],
    ),
    "a terser rerun": ([RED, run(test_a=("failed",)), AWARE, GREEN], [AWARE_FIX]),
    "the one thing that differs": ([RED, RETITLE, GREEN], ["--- other.py\n-TITLE = 'a'\n+TITLE = 'b'"]),
    "a setting": (
        [RED, write("pytest.ini", "[pytest]\nenv = TZ=UTC\n"), GREEN],
        ["--- pytest.ini\n@@ pytest\n+env = TZ=UTC"],
    ),
    "a package, and its command": (
        [run(test_a=NO_YAML), command("pip install pyyaml"), install(pyyaml="6.0"), RETITLE, GREEN],
        ["Ran `pip install pyyaml`\nInstalled the package pyyaml 6.0"],
    ),
    "an install that brought nothing": (
        [
            run(test_a=NO_YAML),
            command("pip install --dry pyyaml"),
            run(test_a=NO_YAML),
            command("pip install -e ."),
            install(pyyaml="6.0"),
            GREEN,
        ],
        ["Ran `pip install -e .`\nInstalled the package pyyaml 6.0"],
    ),
    "the same error in a second place, after the first was kept": (
        [
            run(test_a=NAIVE, test_b=NAIVE),
            AWARE,
            run(test_b=(NAIVE[0], "app.py:born.replace")),
            edit("app.py", "now() - born.", "now(UTC) - born."),
            GREEN,
        ],
        [AWARE_FIX],
    ),
    "a package whose dependency needs a pin": (
        [
            run(test_a=NO_YAML),
            install(pyyaml="6.0", markupsafe="3"),
            run(test_a=("ImportError: cannot import name 'x' from 'markupsafe'", "site-packages/markupsafe/a.py:x")),
            install(markupsafe="2"),
            GREEN,
        ],
        ["Installed the package pyyaml 6.0", "Changed the package markupsafe from 3 to 2"],
    ),
    "new code that uses the missing package": (
        [run(test_a=NO_YAML), install(pyyaml="6.0"), write("new.py", "import yaml\nA = yaml.load(B)\n"), GREEN],
        ["Installed the package pyyaml 6.0"],
    ),
    "a package that came along": (
        [run(test_a=NO_YAML), command("pip install loader"), install(loader="1", helper="2"), GREEN],
        ["Ran `pip install loader`\nInstalled the package loader 1"],
    ),
    "one edit for two complaints of one rule": (
        [
            run("tsc", TS2322=("Type 'true' is wrong", NAIVE[1]), TS2322_=("Type 'null' is wrong", NAIVE[1])),
            AWARE,
            run("tsc"),
        ],
        [AWARE_FIX],
    ),
    "a setting that makes coverage right": (
        [run("nyc", low=LOW_COVERAGE), write(".nycrc", '{"cache": false}\n'), run("nyc")],
        ['--- .nycrc\n+{"cache": false}'],
    ),
    "what an install needed, and not what it brought": (
        [
            run("pip install -e .", test_a=("ModuleNotFoundError: No module named 'Cython'",)),
            install(cython="3", app="1", six="1"),
            run("pip install -e ."),
        ],
        ["Installed the package cython 3"],
    ),
    "an install that ended an error of its own too": (
        [run(test_a=NO_YAML), install(pyyaml="6.0"), run("pip install -r a.txt", unlisted=[]), GREEN],
        ["Ran `pip install -r a.txt`\nInstalled the package pyyaml 6.0"],
    ),
    "a comment that spells the missing name": (
        [
            edit("app.py", "LIMIT = 1", "# now is local\nLIMIT = 1"),
            run(test_a=("AttributeError: type object 'datetime' has no attribute 'now'", NAIVE[1])),
            edit("app.py", "# now", "# today"),
            edit("app.py", "now() - born\n", "today() - born\n"),
            GREEN,
        ],
        [AWARE_FIX.replace("now(UTC)", "today()")],
    ),
    "an install on the line of the tests": (
        [run(test_a=NAIVE), install(tzdata="1"), run("sh -c 'pip install -e . && pytest'")],
        ["Installed the package tzdata 1"],
    ),
    "a wrong package that says so": (
        [
            run(test_a=NO_YAML),
            install(old_loader="9"),
            run(test_a=("ImportError: `old-loader` has another name now", "site-packages/yaml/a.py:raise")),
            install(old_loader=None, pyyaml="6"),
            GREEN,
        ],
        ["Installed the package pyyaml 6"],
    ),
    "one edit for two missing members": (
        [
            run(
                "tsc",
                TS2339=("Property 'a' does not exist on type 'T'.", NAIVE[1]),
                TS2339_=("Property 'b' does not exist on type 'T'.", NAIVE[1]),
            ),
            AWARE,
            run("tsc"),
        ],
        [AWARE_FIX],
    ),
    "an earlier edit that shares only a common word": (
        [RED, edit("app.py", "LIMIT =", "LIMIT: any ="), RED, edit("app.py", "- born\n", "- any(born)\n"), GREEN],
        [AWARE_FIX.replace("(UTC) - born", "() - any(born)")],
    ),
    "an install and its undoing": (
        [
            run(test_a=NO_NOSE),
            *map(command, ["pip install nose", "pip uninstall nose", "pip install pynose"]),
            install(pynose="1.5"),
            GREEN,
        ],
        ["Ran `pip install pynose`\nInstalled the package pynose 1.5"],
    ),
    "a variable whose first value was wrong": (
        [run(test_a=NO_YAML), run("env PYTHONPATH=lib pytest", test_a=NO_NOSE), run("env PYTHONPATH=lib3 pytest")],
        ["Set the environment variable PYTHONPATH\nRan it as `PYTHONPATH=lib3 pytest`"],
    ),
    "a pin that ends the project's own errors too": (
        [
            install(sqlalchemy="2"),
            run(test_a=NO_AGE, test_b=("sqlalchemy.Error: mapper() is removed", "app.py:LIMIT")),
            install(sqlalchemy="1"),
            GREEN,
        ],
        ["Changed the package sqlalchemy from 2 to 1"],
    ),
    "a wrong package first": (
        [run(test_a=NO_YAML), install(yamlx="1"), run(test_a=NO_YAML), install(pyyaml="6.0"), GREEN],
        ["Installed the package pyyaml 6.0"],
    ),
    "a plugin and its setting": (
        [RED, install(pytest_asyncio="1"), RED, write("pytest.ini", "[pytest]\nasyncio_mode = auto\n"), GREEN],
        ["Installed the package pytest-asyncio 1\n--- pytest.ini\n@@ pytest\n+asyncio_mode = auto"],
    ),
    "a command": (
        [run(test_a=NO_TABLE), command("git status"), command("alembic upgrade head"), command("mypy ."), GREEN],
        ["Ran `alembic upgrade head`"],
    ),
    "a variable": (
        [run(test_a=("KeyError: 'SHOP_URL'", "app.py:LIMIT")), export("SHOP_URL"), RETITLE, GREEN],
        ["Set the environment variable SHOP_URL"],
    ),
    "a variable on the line": (
        [RED, RETITLE, run("env TZ=UTC pytest")],
        ["Set the environment variable TZ\nRan it as `TZ=UTC pytest`"],
    ),
    "a task that sounds like a check, for a missing file": (
        [run(test_a=NO_KEY), command("make test/keys"), command("mypy ."), GREEN],
        ["Ran `make test/keys`"],
    ),
    "a guess at a library's name in new code": (
        [
            edit("app.py", "json.dumps(tags)", "os.path.exist(tags)"),
            run(test_a=("AttributeError: module 'posixpath' has no attribute 'exist'", "app.py:exist")),
            edit("app.py", "exist", "exists"),
            GREEN,
        ],
        ["--- app.py\n@@ dump\n-    return os.path.exist(tags)\n+    return os.path.exists(tags)"],
    ),
    "a test that is run again only later": (
        [run(test_a=NAIVE, test_b=NAIVE), AWARE, run("pytest -k a", unlisted=["test_a"]), LIMIT, GREEN],
        [AWARE_FIX],
    ),
    "a section's new name": (
        [
            write("pytest.ini", "[wheel]\n[tool]\n"),
            RED,
            edit("pytest.ini", "[tool]", "[pytest]"),
            GREEN,
        ],
        ["--- pytest.ini\n-[tool]\n+[pytest]"],
    ),
    "a linter's complaint that does not say what to write": (
        [run("ruff", DTZ005=("`now()` called without a `tz` argument", NAIVE[1])), AWARE, run("ruff")],
        [AWARE_FIX],
    ),
    "a compiler's advice": (
        [run("tsc", TS6387=("'now' is deprecated. Use UTC instead", NAIVE[1])), AWARE, run("tsc")],
        [AWARE_FIX],
    ),
    "a checker's own setting": (
        [run("mypy", misc=NO_AGE), write("mypy.ini", "plugins = x\n"), run("mypy")],
        ["--- mypy.ini\n+plugins = x"],
    ),
    "a launcher with an option": (
        [run("uv run pytest", test_a=NO_YAML), run("uv run --python 3.11 pytest")],
        ["Ran it as `uv run --python 3.11 pytest`"],
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_what_is_kept(name):
    steps, fixes = KEPT[name]
    assert play(FILES, steps)[0] == fixes


NEW_TEST = edit("test_app.py", "def test_b", "def test_c():\n    assert app.triple(1) == 3\n\n\ndef test_b")
REFUSED = {
    "FLAKY": [
        [RED, GREEN],
        [RED, RETITLE, run(unlisted="passed_on_retry")],
        [RED, command("make lint"), GREEN],
        [run("npm install", test_a=("npm error network",)), install(six="1"), run("npm install")],
    ],
    "NO_CHANGE": [[RED, run("pytest -k a")]],
    "NO_CAUSE": [[run(test_a=("failed",)), AWARE, GREEN]],
    "TEST_GONE": [[RED, edit("test_app.py", "def test_a():\n    assert app.age(BORN) == 3\n", ""), GREEN]],
    "SILENCED": [
        [run(test_b=WRONG_LIMIT), edit("test_app.py", "assert app.LIMIT == 2", "app.LIMIT"), GREEN],
        [run(test_a=("DeprecationWarning: old", "app.py:LIMIT")), run("pytest -W ignore")],
        [run("env NODE_OPTIONS=--throw-deprecation node a.js", test_a=("DeprecationWarning: old",)), run("node a.js")],
        [
            RED,
            edit("app.py", "return datetime.now() - born\n", "try: age()\n    except Exception:\n        pass\n"),
            GREEN,
        ],
    ],
    "TEST_FIRST": [
        [
            NEW_TEST,
            run(test_c=("AttributeError: module 'app' has no attribute 'triple'", "test_app.py:triple")),
            edit("app.py", "def dump", "def triple(n):\n    return 3 * n\n\n\ndef dump"),
            GREEN,
        ]
    ],
    "NEW_EXPECTATION": [
        [run(test_b=WRONG_LIMIT), edit("test_app.py", "== 2", "== 1"), GREEN],
        [
            edit("test_app.py", "import app", 'import app\nROWS = ["a"]'),
            run(test_a=("case 3: Format(err):\n got: b\n want: a", "test_app.py:ROWS")),
            edit("test_app.py", '"a"', '"b"'),
            GREEN,
        ],
    ],
    "TIDYING": [
        [run(F401=("`json` imported but unused", "app.py:import json")), edit("app.py", "import json\n", ""), GREEN],
        [run("eslint", eqeqeq=("Expected '===' and instead saw '=='", NAIVE[1])), AWARE, run("eslint")],
        [run("cargo clippy", lint=("length comparison\n`-D clippy::len-zero`", NAIVE[1])), AWARE, GREEN],
        [run("nyc", low=LOW_COVERAGE), NEW_TEST, run("nyc")],
        [run("mypy", unused=('Unused "type: ignore" comment', NAIVE[1])), AWARE, run("mypy")],
        [run("ruff", UP004=("[*] Class `A` inherits from `object`", NAIVE[1])), AWARE, run("ruff")],
    ],
    "RENAME": [
        [
            edit("app.py", "def age", "def years"),
            run(test_a=("AttributeError: module 'app' has no attribute 'age'", "test_app.py:app.age")),
            edit("test_app.py", "app.age", "app.years"),
            GREEN,
        ]
    ],
    "TYPO": [
        [run(test_a=("JSONParseError: Invalid package.json",)), write("package.json", '{"a": 1}\n'), GREEN],
        [
            edit("app.py", "dumps(tags)", "dumps(sortd(tags))"),
            run(test_a=("NameError: name 'sortd' is not defined", "app.py:sortd")),
            edit("app.py", "sortd", "sorted"),
            GREEN,
        ],
        [
            edit("test_app.py", "app.age(BORN)", "app.ages(NOW)"),
            run(test_a=("AttributeError: module 'app' has no attribute 'ages'", "test_app.py:ages")),
            edit("test_app.py", "ages", "age"),
            GREEN,
        ],
    ],
    "DISCARDED": [[SORTED, run(test_a=("TypeError: not iterable", "app.py:sorted")), write("app.py", APP), GREEN]],
    "UNRELATED": [
        [RED, write("README.md", "Hi\n"), GREEN],
        [run(test_a=TIMEOUT), RETITLE, GREEN],
        [RED, write("mypy.ini", "strict = 1\n"), GREEN],
    ],
    "TOO_LARGE": [[RED, edit("app.py", "    return datetime.now() - born\n", "    born += 1\n" * 50), GREEN]],
}


@pytest.mark.parametrize(("refusal", "steps"), [(name, steps) for name, rows in REFUSED.items() for steps in rows])
def test_what_is_refused(refusal, steps):
    assert play(FILES, steps) == ([], [refusal])


@pytest.mark.parametrize("doubt", [{"unloaded": ["other.py"]}, {"flaky": ["test_a"]}])
def test_an_edit_that_the_error_does_not_name_gets_no_credit_in_doubt(doubt):
    assert play(FILES, [RED, RETITLE, GREEN], **doubt) == ([], ["UNRELATED"])


@pytest.mark.parametrize("beside", [[], [export("SHOP")], [install(rich="13")], [command("make docs")]])
def test_an_error_that_fell_with_another_keeps_nothing_of_its_own(beside):
    steps = [run(test_a=NAIVE, test_b=NO_AGE), AWARE, *beside, GREEN]
    assert play(FILES, steps) == ([AWARE_FIX], ["SIDE_EFFECT"])


def test_a_print_that_is_the_fix_is_kept_whole():
    steps = [run(test_a=("SyntaxError: Missing parentheses", "app.py:print")), write("app.py", "print('a')\n"), GREEN]
    assert play({"app.py": "print 'a'\n"}, steps)[0] == ["--- app.py\n-print 'a'\n+print('a')"]


def test_the_member_that_a_failing_line_uses_is_tied_to_it():
    files = {"q.ts": "class Q {\n  private jobs = [];\n  add(job) {\n    this.jobs.push(job);\n  }\n}\n"}
    red = run(TS2345=("Argument is not assignable to 'never'", "q.ts:this.jobs.push(job);"))
    steps = [red, edit("q.ts", "jobs =", "jobs: Job[] ="), edit("q.ts", "add(job)", "add(job: Job)"), GREEN]
    assert "+  private jobs: Job[] = [];" in play(files, steps)[0][0]


def test_a_script_that_names_a_missing_program_is_tied_to_it():
    files = {**FILES, "package.json": '{\n  "test": "tap test/*.js"\n}\n'}
    red = run(test_a=("sh: 1: tap: not found",), test_b=("Error: Cannot find module 'tap'", "app.py:import json"))
    steps = [red, edit("package.json", "tap", "mocha"), run(unlisted=["test_a"])]
    assert play(files, steps)[0] == ['--- package.json\n-  "test": "tap test/*.js"\n+  "test": "mocha test/*.js"']


@pytest.mark.parametrize(
    ("path", "old", "new", "missing"),
    [
        ("Makefile", "\tnosetests", "\tpytest", "make: nosetests: No such file or directory"),
        ("package.json", '"test": "nosetests"', '"test": "pytest"', "sh: 1: nosetests: not found"),
        ("test_app.py", "import nose", "import pytest", "ModuleNotFoundError: No module named 'nose'"),
    ],
)
def test_an_install_is_withdrawn_if_it_crashed_and_the_project_did_without(path, old, new, missing):
    used = [f"{path}:{old.strip()}"] if path.endswith(".py") else []
    crash = ("AttributeError: module 'collections' has no attribute 'Callable'", *used, "site-packages/nose/a.py:x")
    installs = [run(test_a=(missing, *used)), command("pip install nose"), install(nose="1.3"), run(test_a=crash)]
    files = {path: f"{old}\n"}
    assert play(files, installs)[0] == ["Ran `pip install nose`\nInstalled the package nose 1.3"]
    assert play(files, [*installs, edit(path, old, new), GREEN])[0] == [f"--- {path}\n-{old}\n+{new}"]


def test_the_version_tells_fixes_apart_only_where_the_package_was_there():
    def digest(old, new):
        return digest_of(Fix(deltas=(Delta("package", "tape", old, new),)))

    assert digest(None, "2.3.3") == digest(None, "2.4.3")
    assert digest("3.0", "2.3.3") != digest("3.0", "4.0")


def test_a_watchers_own_options_are_no_fix():
    red = run("ptw .", test_a=NAIVE)
    assert play(FILES, [red, run("ptw . --now --delay 1 -q")]) == ([], ["FLAKY"])
    assert "Ran with -p no:randomly" in play(FILES, [red, run("ptw . -p no:randomly")])[0][0]


def test_a_function_that_is_assigned_is_a_scope():
    files = {"a.js": "exports.load = function (path) {\n  const text = read(path)\n  return text.trim()\n}\n"}
    red = run(test_a=("TypeError: not a function", "a.js:text.trim()"))
    steps = [red, edit("a.js", "read(path)", "read(path, UTF8)"), GREEN]
    assert play(files, steps)[0][0].startswith("--- a.js\n@@ load\n")


def test_a_renamed_file_goes_with_its_new_import():
    files = {"app.py": "from pkg.async import run\n", "pkg/async.py": "run = 1\n"}
    red = run(test_a=("SyntaxError: invalid syntax", "app.py:from pkg"))
    steps = [red, move("pkg/async.py", "pkg/aio.py"), edit("app.py", "async", "aio"), GREEN]
    assert play(files, steps)[0][0].endswith("+from pkg.aio import run\nRenamed pkg/async.py to pkg/aio.py")


def test_a_body_goes_with_its_functions_heading():
    files = {"app.py": "@asyncio.coroutine\ndef call(f):\n    start()\n    yield from f()\n"}
    red = run(test_a=("AttributeError: module 'asyncio' has no attribute 'coroutine'", "app.py:@asyncio"))
    steps = [red, edit("app.py", "@asyncio.coroutine\n", "async "), edit("app.py", "yield from", "await"), GREEN]
    assert play(files, steps)[0][0].endswith("+    await f()")


def test_a_dependency_of_any_version_stands_alone():
    files = {**FILES, "package.json": '{\n  "yaml": "*",\n  "grunt": "latest"\n}\n'}
    pins = write("package.json", '{\n  "yaml": "^2",\n  "chai": "^6"\n}\n')
    kept = play(files, [run(test_a=NO_YAML), pins, install(yaml="2", chai="6"), GREEN])[0]
    assert kept == ['Installed the package yaml 2\n--- package.json\n-  "yaml": "*",\n+  "yaml": "^2",']


@pytest.mark.parametrize("line", ["ptw . --runner 'python -m pytest'", "ptw . --runner python -m pytest"])
def test_a_watchers_runner_is_a_fix(line):
    (fix,), refusals = play(FILES, [run("ptw .", test_a=NO_YAML), run(line)])
    assert fix.endswith(f"Ran it as `{line}`")
    assert refusals == []


def test_a_name_that_the_fix_happens_to_spell_is_no_slip():
    no_settings = run(test_a=("Error: no eslint.config.js was found",))
    undefined = run("eslint", no_undef=("'exports' is not defined", "app.py:LIMIT"))
    steps = [no_settings, write("eslint.config.js", "module.exports = []\n"), undefined]
    assert play(FILES, steps)[0] == ["--- eslint.config.js\n+module.exports = []"]


def test_a_print_over_two_lines_that_is_the_fix_is_kept_whole():
    red = run(test_a=("SyntaxError: Missing parentheses", "other.py:x"))
    steps = [red, write("app.py", "print('%s' % (a,\n  b,\n  c))\n"), GREEN]
    assert "-print '%s' % (a,\n+print('%s' % (a," in play({"app.py": "print '%s' % (a,\n  b,\n  c)\n"}, steps)[0][0]


def test_of_many_places_the_failing_file_is_shown():
    files = {"a.py": "a = xrange(1)\n\nb = xrange(2)\n\nc = xrange(3)\n", "b.py": "d = xrange(4)\n"}
    red = run(test_a=("NameError: name 'xrange' is not defined", "b.py:xrange"))
    mends = [write(path, text.replace("xrange", "range")) for path, text in files.items()]
    assert "+d = range(4)" in play(files, [red, *mends, GREEN])[0][0]
