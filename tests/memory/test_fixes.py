"""What a stored fix says about a new failure, with the project's files on disk."""

import pytest

from tests.memory.examples import HERE, THERE, found, javascript, memory, python, rustc, tsc
from wevibe_shell.matching.fix_features import essence_of
from wevibe_shell.matching.rank import closeness, rank
from wevibe_shell.matching.terms import memory_terms, probes
from wevibe_shell.memory.fix import Delta, Fix, Hunk
from wevibe_shell.memory.model import Match, Query
from wevibe_shell.memory.signature import signature_of
from wevibe_shell.project.workspace import LiveWorkspace
from wevibe_shell.runners.model import Failure

LOGIC = "app/logic.py"
NO_NAME = "ImportError: cannot import name '{}' from 'collections' (/usr/lib/python3.12/collections.py)"
NO_ATTRIBUTE = "AttributeError: module 'numpy' has no attribute '{}'"


def edit(old, new, path=LOGIC):
    return Fix(hunks=(Hunk(path, (old,) if old else (), (new,)),))


@pytest.fixture
def asking(tmp_path, monkeypatch):
    """The failure points at line 7 of app/logic.py, which is `line`."""
    monkeypatch.setenv("HOME", str(tmp_path))

    def query(failure, line="step()", above="", files=()):
        for path, text in {LOGIC: f"{above}\n\n\n\n\n\n{line}\n", **dict(files)}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        workspace = LiveWorkspace(str(tmp_path.resolve()), {"key": failure._replace(files=(LOGIC,))}, "check -q")
        return Query(HERE, (signature_of(failure, "key"),), workspace=workspace)

    return query


def test_a_fix_of_where_a_name_comes_from_serves_for_another_name(asking):
    fix = edit("from collections import Mapping", "from collections.abc import Mapping")
    stored = memory(python(NO_NAME.format("Mapping")), details=fix)
    (match,) = rank(asking(python(NO_NAME.format("Iterable")), "from collections import Iterable"), [stored])
    assert "code like that which it replaced is here" in match.reason


def test_a_fix_for_a_removed_name_serves_for_one_removed_with_it_but_not_for_a_typo(asking):
    removal = NO_ATTRIBUTE + ".\nThat was a deprecated alias for the builtin type, which is safe in existing code."
    stored = memory(python(removal.format("float")), details=edit("f(dtype=np.float)", "f(dtype=np.float64)"))
    assert found(asking(python(removal.format("int")), "a.astype(np.int)"), stored) == ["m1"]
    assert found(asking(python(NO_ATTRIBUTE.format("zerso")), "a = np.zerso(3)"), stored) == []


def test_a_fix_that_replaced_one_name_does_not_serve_for_another(asking):
    stored = memory(python(NO_ATTRIBUTE.format("product")), details=edit("np.product(a)", "np.prod(a)"))
    assert found(asking(python(NO_ATTRIBUTE.format("product")), "x = np.product(rows)"), stored) == ["m1"]
    assert found(asking(python(NO_ATTRIBUTE.format("msort")), "rows = np.msort(rows)"), stored) == []


@pytest.mark.parametrize(
    ("fix", "line", "above", "is_offered"),
    [
        (edit("db = connect()", "db = connect(timeout=30)"), "db = connect()", "", True),
        (edit("db = connect()", "db = connect(timeout=30)"), "db = connect(timeout=30)\r", "", False),
        (edit("db = connect()", "db = connect(timeout=30)"), "db = connect()", "db = connect(timeout=30)", True),
        (edit("", "cursor.close()"), "db.commit()", "cursor.close()", True),
        (edit("", "import retrying"), "db.commit()", "import retrying", False),
        (edit("", "timeout = 30", "pytest.ini"), "db.commit()", "", False),
        (edit("", "timeout = 60", "pytest.ini"), "db.commit()", "", True),
        (Fix(deltas=(Delta("option", "-q", None, "-q"),)), "db.commit()", "", False),
        (Fix(deltas=(Delta("variable", "HOME", None, ""),)), "db.commit()", "", False),
        (Fix(deltas=(Delta("variable", "HOME", "", ""),)), "db.commit()", "", True),
        (Fix(deltas=(Delta("variable", "SHOP_DATABASE", None, ""),)), "db.commit()", "", True),
        (Fix(commands=("make migrate",)), "db.commit()", "", True),
    ],
)
def test_a_fix_that_is_at_the_place_is_not_offered(asking, fix, line, above, is_offered):
    failure = python("sqlite3.OperationalError: database is locked")
    query = asking(failure, line, above, {"pytest.ini": "[pytest]\ntimeout = 30\n"})
    assert bool(found(query, memory(failure, details=fix))) == is_offered


@pytest.mark.parametrize(
    ("installed", "is_offered"),
    [("shelf-1.0", True), ("shelf-1.5", True), ("shelf-2.0", False), ("other-1.0", False)],
)
def test_an_upgrade_is_offered_where_its_package_has_another_version(asking, installed, is_offered):
    failure = python("RuntimeError: the pool is closed")
    stored = memory(failure, details=Fix(deltas=(Delta("package", "shelf", "1.0", "2.0"),)))
    query = asking(failure, files={f".venv/lib/python3.12/site-packages/{installed}.dist-info/METADATA": ""})
    assert bool(found(query, stored)) == is_offered


def installing(package):
    return Fix(deltas=(Delta("package", package, None, "1.0"),))


def unknown_option(option):
    return python(f"pytest: error: unrecognized arguments: {option}")


def unset(field):
    return python(f"ValidationError: 1 validation error for Settings\n{field}\nField required")


def out_of_scope(method, owner, trait):
    advice = f"help: trait `{trait}` which provides `{method}` is implemented but not in scope"
    return rustc("E0599", f"no method named `{method}` found for struct `{owner}` in the current scope", advice)


def untyped(name, package):
    return tsc("TS2580", f"Cannot find name '{name}'. Try `npm i --save-dev @types/{package}`.")


EXPORTING = Fix(deltas=(Delta("variable", "SHOP_URL", None, ""),))
IMPORTING = edit("", "use std::io::Read;")


@pytest.mark.parametrize(
    ("stored", "fix", "asked", "is_offered"),
    [
        (unknown_option("--cov=shop"), installing("pytest-cov"), unknown_option("--cov-branch --cov-append"), True),
        (unknown_option("--cov=shop"), installing("pytest-cov"), unknown_option("--timeout=5"), False),
        (untyped("process", "node"), installing("@types/node"), untyped("require", "node"), True),
        (untyped("process", "node"), installing("@types/node"), untyped("describe", "jest"), False),
        (python("KeyError: 'SHOP_URL'"), EXPORTING, python("RuntimeError: SHOP_URL must be set"), True),
        (python("KeyError: 'SHOP_URL'"), EXPORTING, unset("shop_url"), True),
        (unset("shop_url"), EXPORTING, unset("mail_host"), False),
        (out_of_scope("read_exact", "File", "Read"), IMPORTING, out_of_scope("read_to_end", "File", "Read"), True),
        (out_of_scope("read_exact", "File", "Read"), IMPORTING, out_of_scope("read_exact", "Vec", "Read"), True),
        (out_of_scope("read_exact", "File", "Read"), IMPORTING, out_of_scope("rewind", "File", "Seek"), False),
    ],
)
def test_an_error_that_names_what_a_fix_brought_finds_it_in_other_words(asking, stored, fix, asked, is_offered):
    query, kept = asking(asked), memory(stored, details=fix)
    assert bool(found(query, kept)) == is_offered
    assert not is_offered or any(set(probe) <= set(memory_terms(kept)) for probe in probes(query))


def test_a_variable_that_is_set_is_no_remedy(asking, monkeypatch):
    monkeypatch.setenv("SHOP_URL", "x")
    fix = EXPORTING._replace(commands=("sh start.sh",))
    assert not found(asking(python("ValueError: SHOP_URL has no port")), memory(unset("shop_url"), details=fix))


@pytest.mark.parametrize(
    ("kind", "line", "is_offered"),
    [
        ("UUID", "out = json.dumps(row)", True),
        ("UUID", "out = json.dumps(row, default=encode)", False),
        ("UUID", "reply(row)", False),
        ("generator", "out = json.dumps(row)", False),
    ],
)
def test_an_option_serves_the_same_call_that_refuses_another_type(asking, kind, line, is_offered):
    refusal = "TypeError: Object of type {} is not JSON serializable"
    fix = edit("text = json.dumps(cart)", "text = json.dumps(cart, default=str)")
    stored = memory(python(refusal.format("set")), details=fix)
    assert bool(found(asking(python(refusal.format(kind)), line), stored)) == is_offered


def test_a_path_that_a_package_no_longer_exports_is_found_by_another(asking):
    hidden = "Package subpath './{1}' is not defined by \"exports\" in /p/node_modules/{0}/package.json"
    fix = edit("const one = require('@a/ids/one')", "const { one } = require('@a/ids')")
    stored = memory(javascript("Cannot find module '@a/ids/one' from 'src/logic.js'"), details=fix)
    assert found(asking(javascript(hidden.format("@a/ids", "two"))), stored) == ["m1"]
    assert found(asking(javascript(hidden.format("@a/dates", "one"))), stored) == []


@pytest.mark.parametrize(
    ("fix", "is_offered"),
    [(edit("import asyncore", "import asyncio"), False), (installing("pyasyncore"), True)],
)
def test_a_fix_of_the_projects_own_import_does_not_serve_inside_a_library(asking, fix, is_offered):
    message = "ModuleNotFoundError: No module named 'asyncore'"
    stored = memory(python(message), details=fix)
    assert found(asking(python(message), "import asyncore"), stored) == ["m1"]
    assert bool(found(asking(python(message, "venv/site-packages/mailer/smtp.py")), stored)) == is_offered


def test_a_command_that_cannot_be_run_here_comes_last(asking, tmp_path):
    failure = python("sqlite3.OperationalError: database is locked")
    query = asking(failure, files={"bin/unlock": ""})
    (tmp_path / "bin/unlock").chmod(0o755)
    commands = {"absent": "no-such-program up", "on-path": "A=1 sh unlock.sh", "own": "bin/unlock"}
    memories = [memory(failure, id=id, details=Fix(commands=(command,))) for id, command in commands.items()]
    scores = {match.memory.id: match.score for match in rank(query, memories)}
    assert scores["on-path"] == scores["own"] > scores["absent"]


def test_the_last_of_many_errors_still_finds_its_own_fix():
    failures = [python(f"ModuleNotFoundError: No module named 'lib{number}'") for number in range(50)]
    query = Query(HERE, tuple(signature_of(failure, "key") for failure in failures))
    assert any(set(probe) <= set(memory_terms(memory(failures[-1]))) for probe in probes(query))


def test_the_project_is_not_read_for_a_memory_without_a_fix():
    failure = python("RuntimeError: the pool is closed")
    assert found(Query(HERE, (signature_of(failure, "key"),), workspace=object()), memory(failure)) == ["m1"]


def test_one_lint_rule_is_one_cause(asking):
    def lint(rule, message):
        return Failure("eslint", rule, message, code=rule, file="a.ts", line=1)

    stored = memory(lint("no-explicit-any", "Unexpected any. Specify a different type"))
    assert found(asking(lint("no-explicit-any", "Unexpected any. Specify a different type")), stored) == ["m1"]
    assert found(asking(lint("no-var", "Unexpected var, use let or const instead")), stored) == []


def test_one_fix_made_to_other_names_is_the_same_fix():
    def mended(name, new):
        failure = tsc("TS18046", f"'{name}' is of type 'unknown'.")
        return essence_of(memory(failure, id=name, details=edit(f"log({name}.message)", new.format(name))))

    checked = "log({0} instanceof Error ? {0}.message : String({0}))"
    assert mended("e", checked) == mended("err", checked)
    assert mended("e", checked) != mended("e", "log(({0} as Error).message)")


def test_one_fix_in_other_code_has_the_same_essence():
    imported = edit("from collections import Set", "from collections.abc import Set")
    used = edit("is_a(collections.Set)", "is_a(collections.abc.Set)")
    with_import = Fix(hunks=edit("", "import collections.abc").hunks + used.hunks)
    failure = python(NO_NAME.format("Set"))
    essences = {essence_of(memory(failure, id=str(it), details=it)) for it in (imported, used, with_import)}
    assert len(essences) == 1


def test_the_fix_for_the_same_form_of_an_error_is_the_closest():
    lacks = "AttributeError: module 'collections' has no attribute '{}'"
    asked = signature_of(python(NO_NAME.format("Set")), "key")
    stored = [NO_NAME.format("Set"), NO_NAME.format("Mapping"), lacks.format("Set"), lacks.format("Mapping")]
    assert [closeness(Match(memory(python(error)), 1, "", asked)) for error in stored] == [3, 2, 1, 0]


NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
SEARCH_PATH = Fix(deltas=(Delta("variable", "PYTHONPATH", None, "lib"),))


@pytest.mark.parametrize(
    ("error", "fix", "serves_others"),
    [
        (NO_YAML, installing("pyyaml"), True),
        (NO_YAML, installing("pyyaml")._replace(proof="next_error"), False),
        (NO_YAML, edit("import yaml", "import json")._replace(proof="next_error"), True),
        (NO_YAML, SEARCH_PATH, False),
        (NO_YAML, Fix(deltas=(Delta("folder", "lib", "", "lib"),)), False),
        (NO_YAML, Fix(deltas=(Delta("launcher", "uv run pytest", "pytest", "uv run pytest"),)), True),
        ("ModuleNotFoundError: No module named 'app'", SEARCH_PATH, True),  # each project's own package
    ],
)
def test_a_fix_that_holds_only_in_its_own_project(asking, monkeypatch, error, fix, serves_others):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    query = asking(python(error))
    assert found(query, memory(python(error), details=fix, origin=HERE))
    assert bool(found(query, memory(python(error), details=fix, origin=THERE))) == serves_others


@pytest.mark.parametrize("name", ["assert_", "assertEquals"])
def test_a_test_class_that_lacks_a_method_of_unittest_matches_another(asking, name):
    def lacking(owner):
        return python(f"AttributeError: '{owner}' object has no attribute '{name}'", "tests/test_it.py")

    assert found(asking(lacking("UrlTests")), memory(lacking("CartTests")))
