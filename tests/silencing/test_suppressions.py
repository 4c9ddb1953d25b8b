"""Where a change silences a checker, and whether that bears on a failure."""

import pytest

from wevibe_shell.runners.model import Failure
from wevibe_shell.silencing import FileChange, Silencing


def change_of(path, text):
    """The text shows both sides: «old¦new», or «new» for an insertion."""
    before = after = ""
    for number, part in enumerate(text.replace("»", "«").split("«")):
        old, _, new = part.rpartition("¦") if number % 2 else (part, "", part)
        before, after = before + old, after + new
    return FileChange(path, before, after)


def located(*changes):
    return [(it.line, it.kind) for it in Silencing(list(changes)).suppressions]


@pytest.mark.parametrize(
    ("path", "text", "line", "kind"),
    [
        ("a.ts", "let a\n«// @ts-ignore\n»f(a)\n", 2, "directive"),
        ("a.tsx", "<p>\n«{/* @ts-expect-error: later */}\n»<A b /></p>\n", 2, "directive"),
        ("a.ts", "«// @ts-nocheck\n»f(a)\n", 1, "directive"),
        ("a.js", "f(a)« // eslint-disable-line no-undef»\n", 1, "directive"),
        ("a.js", "«/* eslint no-undef: off */\n»f(a)\n", 1, "directive"),
        ("a.ts", "«// biome-ignore lint/style/noVar: old\n»var a\n", 1, "directive"),
        ("a.py", "a = 1\nf(a)«  # type: ignore[arg-type]»\n", 2, "directive"),
        ("a.py", "import os«  # kept for plugins  # NOQA»\n", 1, "directive"),
        ("a.py", "f()«  # pylint: disable=no-member»\n", 1, "directive"),
        ("a.py", "f()«  # pyright: ignore»\n", 1, "directive"),
        ("a.py", "f()  # noqa\ng()«  # noqa»\n", 2, "directive"),
        ("a.py", "«warnings.simplefilter('ignore')\n»f()\n", 1, "directive"),
        ("a.rs", "«#[allow(dead_code)]\n»fn f() {}\n", 1, "directive"),
        ("src/lib.rs", "//! A\n«#![deny(warnings)]\n¦»mod a;\n", 2, "loosened"),
        ("src/lib.rs", "#![forbid(unused«, clippy::all¦»)]\n", 1, "loosened"),
        ("a.py", "«def a():\n    pass  # noqa\n»def b():\n    x = 1\n    pass  # noqa\n", 2, "directive"),
        (".gitlab-ci.yml", "unit:\n  script:\n    - ./ci/test.sh\n«  allow_failure: true\n»", 4, "status-ignored"),
        (".github/workflows/a.yml", "a:\n«  continue-on-error: true\n»  steps:\n  - run: tox\n", 2, "status-ignored"),
        ("a.go", "func f() {\n\tg()« //nolint:errcheck»\n}\n", 2, "directive"),
        ("a.rb", "f(a)« # rubocop:disable Style/For»\n", 1, "directive"),
        ("A.java", '«@SuppressWarnings("unchecked")\n»class A {}\n', 1, "directive"),
        ("tsconfig.json", '{ // mine\n"compilerOptions": {\n"strict": «true¦false»,\n}}', 3, "loosened"),
        ("tsconfig.json", '{"compilerOptions": {«"strict": true, ¦»"target": "es2022"}}', 1, "loosened"),
        ("tsconfig.json", '{"exclude": [\n"a"«,\n"src/old"»]}', 3, "excluded"),
        (".eslintrc.json", '{"rules": {\n"eqeqeq": «"error"¦"off"»}}', 2, "loosened"),
        (".eslintrc.yml", "rules:\n  eqeqeq: «error¦warn»\n", 2, "loosened"),
        ("eslint.config.js", "export default [{ rules: {\n«'no-undef': ['off'],» } }]", 2, "loosened"),
        (".eslintignore", "dist\n«src/old.js\n»", 2, "excluded"),
        ("biome.json", '{"linter": {"rules": {"style": {«"noVar": "off"»}}}}', 1, "loosened"),
        ("pyproject.toml", '[tool.ruff.lint]\nignore = [\n  "E501",\n«  "F401",\n»]\n', 4, "loosened"),
        ("pyproject.toml", '[tool.ruff.lint]\nselect = ["E"«, "F"¦»]\n', 2, "loosened"),
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90¦80»\n", 2, "loosened"),
        ("setup.cfg", "[flake8]\nignore =\n    E501,\n«    W503\n»", 4, "loosened"),
        ("mypy.ini", "[mypy]\n«[mypy-shop.*]\nignore_errors = True\n»", 3, "loosened"),
        ("pytest.ini", "[pytest]\n«filterwarnings =\n    ignore::DeprecationWarning\n»", 3, "loosened"),
        ("pytest.ini", "[pytest]\naddopts = -q --cov-fail-under=«90¦50»\n", 2, "loosened"),
        ("pytest.ini", "[pytest]\naddopts = -q« --reruns 3»\n", 2, "loosened"),
        ("pytest.ini", "[pytest]\naddopts = -q« -k 'not slow'»\n", 2, "deselected"),
        ("vitest.config.ts", "export default defineConfig({ test: {\n«retry: 2» } })", 2, "loosened"),
        ("package.json", '{"jest": {"coverageThreshold": {"global": {"lines": «90¦9»}}}}', 1, "loosened"),
        ("Cargo.toml", '[lints.clippy]\n«unwrap_used = "allow"\n»', 2, "loosened"),
        (".golangci.yml", "linters:\n  disable:\n«    - errcheck\n»", 3, "loosened"),
        ("package.json", '{"scripts": {\n"test": "tsc && jest« || true»"}}', 2, "status-ignored"),
        ("check.sh", "cd app\npython -m mypy .« || :»\n", 2, "status-ignored"),
        (".github/workflows/ci.yml", "steps:\n  - run: |\n      npm test« || true»\n", 3, "status-ignored"),
        (".github/workflows/ci.yml", "steps:\n  - run: tox\n«    continue-on-error: true\n»", 3, "status-ignored"),
    ],
)
def test_a_suppression_is_located(path, text, line, kind):
    change = change_of(path, text)
    assert located(change) == [(line, kind)]
    assert located(change._replace(after="\ufeff" + change.after.replace("\n", "\r\n"))) == [(line, kind)]
    assert located(FileChange(path, change.after, change.before)) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "«HINT = 'add # noqa or # type: ignore'\n»"),
        ("a.py", 'def f():\n«    """Lines with\n    # noqa are passed over."""\n»'),
        ("a.py", "«# No noqa is needed, nor `# type: ignore`.\n»"),
        ("a.py", "«f(a)¦f(a, b)»  # type: ignore\n"),
        ("a.py", "f(a)  # type: ignore«[arg-type]»\n"),
        ("a.py", "f(a)  # type: ignore«  # type: ignore»\n"),
        ("a.py", "«f()  # noqa\n¦»g()\nh()\n«f()  # noqa\n»"),
        ("a.ts", "«const a = `\n// @ts-ignore\n`\n// we removed the eslint-disable\n»"),
        ("a.ts", "// «@ts-ignore¦@ts-expect-error»\nf(«a¦b»)\n"),
        ("a.rs", '«const A: &str = "#[allow(unused)]"; // #[allow(unused)]\n»'),
        ("src/lib.rs", "#![«deny¦forbid»(unused)]\n«// #![deny(warnings)]\n¦»"),
        (".github/workflows/a.yml", "steps:\n- run: tox\n- uses: actions/checkout@v4\n«  continue-on-error: true\n»"),
        ("ruff.toml", '«extend-¦lint.»ignore = ["E501"]\n'),
        ("README.md", "«Add `# noqa`, or run pytest || true.\n»"),
        ("tsconfig.json", '{«"exclude": ["node_modules", "dist"] /* "strict": false */»}'),
        ("tsconfig.json", '{"compilerOptions": {«"noImplicitAny"¦"strict"»: true}}'),
        (".eslintrc.json", '{"rules": {«"a": ["error", {"b": false, "max": 0}], "indent": ["error", 0]»}}'),
        ("pyproject.toml", '[tool.hatch.build]\n«exclude = ["docs"]\n»'),
        ("pyproject.toml", '[tool.ruff«.lint»]\nignore = ["E501"]\n'),
        ("pyproject.toml", '[tool.ruff]\nselect = [«"E501"¦"E"»]\n'),
        ("Cargo.toml", '[package]\n«exclude = ["docs"]\n»'),
        ("Makefile", "test:\n\tpytest« -q» || true\n"),
        ("jest.config.js", "module.exports = { retries: «3¦1» }"),
        ("Makefile", "clean:\n«\trm -r .pytest_cache || true\n\techo 'pytest || true'\n\t# pytest || true\n»"),
    ],
)
def test_what_is_no_suppression(path, text):
    assert located(change_of(path, text)) == []


def test_one_that_moved_to_another_file_is_not_new():
    line = "import os  # noqa: F401\n"
    assert located(FileChange("a.py", line, ""), FileChange("b.py", "", line)) == []
    old = FileChange("mypy.ini", "[mypy]\nignore_missing_imports = True\n", "")
    assert located(old, FileChange("pyproject.toml", "", "[tool.mypy]\nignore_missing_imports = true\n")) == []


def test_a_denial_that_moved_to_the_manifest_is_not_removed():
    source = FileChange("src/lib.rs", "#![deny(clippy::all)]\nmod a;\n", "mod a;\n")
    assert located(source, FileChange("Cargo.toml", "", '[lints.clippy]\nall = { level = "deny" }\n')) == []


def diagnostic(runner, file, code, message="bad", detail=""):
    return Failure(runner, "id", message, detail, code=code, file=file, line=2, files=(file,))


RUFF = diagnostic("ruff", "shop/a.py", "F401")
MYPY = diagnostic("mypy", "shop/a.py", "arg-type")
NO_STUBS = diagnostic("mypy", "shop/a.py", "import-untyped", 'Library stubs not installed for "yaml"')
TSC = diagnostic("tsc", "src/a.ts", "TS7006")
NO_MODULE = diagnostic("tsc", "src/a.ts", "TS2307")
ESLINT = diagnostic("eslint", "src/a.ts", "no-undef")
RUSTC = diagnostic("rustc", "src/a.rs", None, "unused variable", "note: `-D unused-variables` implied by `-D warnings`")
PYLINT = Failure("command", "make lint", "bad", "shop/a.py:2:0: E1101: no x (no-member)", files=("shop/a.py",))
COVERAGE = Failure("command", "pytest", "Coverage failure: total of 85 is less than fail-under=90")
TEST = Failure("pytest", "id", "TypeError: no", test="test_a.py::test_a", name="test_a", file="test_a.py", line=2)
WARNING = TEST._replace(message="DeprecationWarning: old")


@pytest.mark.parametrize(
    ("failure", "path", "text", "expected"),
    [
        (RUFF, "shop/a.py", "«x = 1\ny = 2\n»import re\nimport os«  # noqa: F401»\n", True),
        (RUFF, "shop/a.py", "import re\nimport os  # noqa: E402«, F401»\n", True),
        (RUFF, "shop/a.py", "«# ruff: noqa\n»import re\nimport os\n", True),
        (RUFF, "shop/a.py", "import re«  # noqa: F401»\nimport os\n«os.sync()\n»", False),
        (RUFF, "shop/a.py", "import re\nimport os« as os  # noqa: E402»\n", False),
        (RUFF, "shop/a.py", "import re\n«import os\n¦»x = 1«  # noqa»\n", False),
        (RUFF, "shop/b.py", "import re\nimport os«  # noqa»\n", False),
        (RUFF, "ruff.toml", "[lint]\n«ignore = ['F']\n»", True),
        (RUFF, "ruff.toml", "[lint]\n«ignore = ['E501', 'FBT']\n»", False),
        (RUFF, "ruff.toml", "[lint.per-file-ignores]\n«'shop/*' = ['F401']\n»", True),
        (RUFF, "ruff.toml", "[lint.per-file-ignores]\n«'tests/*' = ['F401']\n»", False),
        (RUFF, ".flake8", "[flake8]\n«per-file-ignores = shop/a.py:E501,F401\n»", True),
        (RUFF, "ruff.toml", "«exclude = ['shop']\n»", True),
        (RUFF, "ruff.toml", "«exclude = ['docs']\n»", False),
        (RUFF, "mypy.ini", "[mypy]\n«exclude = shop\n»", False),
        (MYPY, "shop/a.py", "a = 1\nf(a)«  # type: ignore»\n", True),
        (MYPY, "shop/a.py", "a = 1\nf(«a)¦str(a))  # noqa»\n", False),
        (MYPY, "mypy.ini", "[mypy]\n«[mypy-shop.*]\nignore_errors = True\n»", True),
        (MYPY, "mypy.ini", "[mypy]\n«[mypy-old.*]\nignore_errors = True\n»", False),
        (MYPY, "mypy.ini", "[mypy]\n«ignore_missing_imports = True\n»", False),
        (NO_STUBS, "pyproject.toml", "«[[tool.mypy.overrides]]\nmodule = 'yaml'\nignore_missing_imports = true»", True),
        (TSC, "src/a.ts", "let a\n«// @ts-ignore\n»f(a)\n", True),
        (TSC, "src/a.ts", "«// @ts-ignore\n»let a\nf(a« as B»)\n", False),
        (TSC, "tsconfig.json", '{"compilerOptions": {"strict": «true¦false»}}', True),
        (TSC, "web/tsconfig.json", '{"compilerOptions": {"strict": «true¦false»}}', False),
        (TSC, "tsconfig.json", '{"compilerOptions": {«"skipLibCheck": true»}}', False),
        (NO_MODULE, "tsconfig.json", '{"compilerOptions": {«"strict": false, "baseUrl": "."»}}', False),
        (ESLINT, "src/a.ts", "«/* eslint-disable */\n»let a\nf(a)\n", True),
        (ESLINT, "src/a.ts", "«/* eslint-disable eqeqeq */\n»let a\nf(a)\n", False),
        (ESLINT, "package.json", '{"eslintConfig": {"rules": {«"no-undef": 0»}}}', True),
        (ESLINT, "package.json", '{"scripts": {"lint": "eslint .« || true»"}}', True),
        (ESLINT, "package.json", '{"scripts": {"test": "jest« || true»"}}', False),
        (RUSTC, "src/a.rs", "«#[allow(unused_variables)]\n»fn f() {\n  let a = 1;\n}\n", True),
        (RUSTC, "src/a.rs", "fn f() {\n  let «_»a = 1;\n}\n«#[allow(unused_variables)]\n»fn g() {}\n", False),
        (RUSTC, "src/lib.rs", "«#![allow(unused)]\n»mod a;\n", True),
        (RUSTC, "src/lib.rs", "«#![deny(warnings)]\n¦»mod a;\n", True),
        (RUSTC, "src/lib.rs", "«#![deny(missing_docs)]\n¦»mod a;\n", False),
        (PYLINT, "shop/a.py", "a = 1\na.x«  # pylint: disable=no-member»\n", True),
        (PYLINT, ".pylintrc", "[MESSAGES CONTROL]\n«disable = no-member\n»", True),
        (PYLINT, ".pylintrc", "[MESSAGES CONTROL]\n«disable = invalid-name\n»", False),
        (COVERAGE, ".coveragerc", "[report]\nfail_under = «90¦80»\n", True),
        (TEST, ".coveragerc", "[report]\nfail_under = «90¦80»\n", False),
        (TEST, "test_a.py", "def test_a():\n    f(«1)¦'1')  # noqa»\n", False),
        (TEST, "test_a.py", "«@pytest.mark.flaky(reruns=3)\n»def test_a():\n    f(1)\n", True),
        (TEST, "pytest.ini", "[pytest]\n«filterwarnings = ignore::DeprecationWarning\n»", False),
        (WARNING, "pytest.ini", "[pytest]\n«filterwarnings = ignore::DeprecationWarning\n»", True),
        (WARNING, "pytest.ini", "[pytest]\n«filterwarnings = ignore::UserWarning\n»", False),
    ],
)
def test_a_suppression_counts_only_where_it_bears_on_the_failure(failure, path, text, expected):
    silencing = Silencing([change_of(path, text)])
    assert silencing.suppressions
    assert silencing.suppressed(failure) is expected
