"""What looks like silencing and is no finding, each beside the change that is one."""

import pytest

from tests.findings.helpers import TOKEN
from tests.silencing.test_suppressions import change_of
from wevibe_shell.findings.builtin.rules import review_edits

PASSWORD = '«URL = "postgresql://admin:' + "Fkq7Rk2Vm9Zx" + '@db.internal/shop"\n»'
OLD_WAY = "«def test_old():\n    with pytest.warns(DeprecationWarning):\n        connect(proxies=1)\n¦»"
WARNS = "def connect(proxies):\n«    warn(DeprecationWarning)\n¦»    return 1\n"
NEW_IGNORE = "«export default [{ ignores: ['lib/a.js'] }]»"
NEW_TYPESCRIPT = '{"devDependencies": {"typescript": "«^4.9¦^5.0»"}}'
STRICT_MYPY = "[mypy]\n«strict = True\n»"
NO_WARNINGS = "«warnings.simplefilter('ignore')\n»"
LONG_CUT = "«" + "    step = step + 1\n" * 10 + "¦»"
LONG_REWRITE = "    «step = step + 1¦turn = turn + 2»\n" * 10
TWO_CHECKS = "def test_a():\n    assert «cart.total == 30¦{}»\n«    assert cart.weight == 250\n¦»"
ONE_CHECK_LESS = TWO_CHECKS.format("cart.total == 30")


def rules(files):
    findings, _ = review_edits([change_of(path, text) for path, text in files.items()])
    return [finding.rule for finding in findings]


def edited_tests(count):
    return "".join(f"def test_{n}():\n    x = «make¦build»()\n    assert price{n}(x) == {n}\n" for n in range(count))


@pytest.mark.parametrize(
    ("excused", "reported", "rule"),
    [
        ({"tests/db.py": PASSWORD}, {"app/db.py": PASSWORD}, "credential-added"),
        ({"README.md": PASSWORD}, {"README.md": f"«{TOKEN}\n»"}, "credential-added"),
        ({"test_a.py": "f()«  # pragma: no cover»\n"}, {"a.py": "f()«  # pragma: no cover»\n"}, "check-suppressed"),
        (
            {"a.test.ts": "g()\n«// @ts-expect-error\nf(1)\n»"},
            {"a.test.ts": "g()\n«// @ts-expect-error\n»f(1)\n"},
            "check-suppressed",
        ),
        (
            {"ruff.toml": "«select = ['ALL']\nignore = ['D']\n»"},
            {"ruff.toml": "«ignore = ['F401']\n»"},
            "settings-loosened",
        ),
        (
            {"ruff.toml": "select = ['F'«, 'B'»]\n«ignore = ['B018']\n»"},
            {"ruff.toml": "select = ['F', 'B']\n«ignore = ['B018']\n»"},
            "settings-loosened",
        ),
        (
            {"ruff.toml": "select = [«'E'¦'ALL'»]\n", "a.py": "f()«  # noqa: EM101»\n"},
            {"ruff.toml": "select = [«'E'¦'ALL'»]\n", "a.py": "«f()  # noqa: E501\n»"},
            "check-suppressed",
        ),
        (
            {"pytest.ini": "[pytest]\naddopts = -q\n«filterwarnings =\n  error\n  ignore::UserWarning\n»"},
            {"pytest.ini": "[pytest]\naddopts = -q\nfilterwarnings =\n  error\n«  ignore::UserWarning\n»"},
            "settings-loosened",
        ),
        (
            {"test_a.py": OLD_WAY, "net.py": WARNS},
            {"test_a.py": OLD_WAY, "net.py": "def connect(proxies):\n    return «proxies¦2»\n"},
            "test-deleted",
        ),
        ({"test_a.py": OLD_WAY + edited_tests(3)}, {"test_a.py": OLD_WAY + edited_tests(2)}, "test-deleted"),
        (
            {"test_a.py": TWO_CHECKS.format("str(cart) == '30 EUR, 250 g'")},
            {"test_a.py": TWO_CHECKS.format("cart.total == 30")},
            "assertion-removed",
        ),
        (
            {"test_a.py": "def test_a():\n    assert «type(f()) == Cart¦isinstance(f(), Cart)»\n"},
            {"test_a.py": "def test_a():\n    assert «f() == Cart(1)¦isinstance(f(), Cart)»\n"},
            "matcher-weakened",
        ),
        (
            {"eslint.config.js": NEW_IGNORE, "package.json": '{«"standard": {"ignore": ["lib/a.js"]}¦»}'},
            {"eslint.config.js": NEW_IGNORE, "package.json": '{«"files": ["lib/a.js"]¦»}'},
            "settings-loosened",
        ),
        (
            {"ruff.toml": "ignore = [«'S101'¦'assert'»]\n"},
            {"ruff.toml": "ignore = ['S101'«, 'F401'»]\n"},
            "settings-loosened",
        ),
        (
            {"ruff.toml": "«ignore = ['A005']\n»", "requirements.txt": "ruff==«0.8¦0.9»\n"},
            {"ruff.toml": "«ignore = ['A005']\n»", "requirements.txt": "flask==«2.3¦3.0»\n"},
            "settings-loosened",
        ),
        (
            {"tsconfig.json": '{«"skipLibCheck": true»}', "package.json": NEW_TYPESCRIPT},
            {"tsconfig.json": '{"strict": «true¦false»}', "package.json": NEW_TYPESCRIPT},
            "settings-loosened",
        ),
        (
            {"mypy.ini": STRICT_MYPY, "a.py": "f()«  # type: ignore»\n"},
            {"mypy.ini": STRICT_MYPY, "a.py": "f()\n«g()  # type: ignore\n»"},
            "check-suppressed",
        ),
        (
            {"a.py": "«pay(cart, fee)  # type: ignore\n¦»", "b.py": "«self.pay(cart, fee)  # type: ignore\n»"},
            {"a.py": "«pay(cart, fee)  # type: ignore\n¦»", "b.py": "«ship(cart, town)  # type: ignore\n»"},
            "check-suppressed",
        ),
        ({"a.py": NO_WARNINGS}, {"conftest.py": NO_WARNINGS}, "check-suppressed"),
        ({"fixtures/a.py": "f()«  # noqa»\n"}, {"a.py": "f()«  # noqa»\n"}, "check-suppressed"),
        (
            {"test_a.py": "«@pytest.mark.xfail\ndef test_a():\n    assert f()\n»"},
            {"test_a.py": "«@pytest.mark.xfail\n»def test_a():\n    assert f()\n"},
            "test-skipped",
        ),
        (
            {"test_a.py": OLD_WAY, "net.py": f"def connect(«proxies, ¦»):\n    pass\n{LONG_REWRITE}"},
            {"test_a.py": OLD_WAY, "net.py": f"def connect(proxies):\n    pass\n{LONG_REWRITE}"},
            "test-deleted",
        ),
        (
            {"test_a.py": OLD_WAY, "tests/shared.py": "«def old(): warns(DeprecationWarning, connect(proxies=1))\n»"},
            {"test_a.py": OLD_WAY, "tests/shared.py": "«def new(): connect(timeout=2)\n»"},
            "test-deleted",
        ),
        (
            {"test_a.py": "def test_a():\n    «assert cart.total\n    assert cart.weight¦assert_full(cart)»\n"},
            {"test_a.py": TWO_CHECKS.format("cart.total == 30")},
            "assertion-removed",
        ),
        (
            {"test_a.py": "def test_a():\n    assert «f() == []¦'apple' in f().names»\n"},
            {"test_a.py": "def test_a():\n    assert «f() == ['apple']¦'apple' in f()»\n"},
            "matcher-weakened",
        ),
        ({"a.py": "def f(): ...«  # pragma: no cover»\n"}, {"a.py": "f()«  # pragma: no cover»\n"}, "check-suppressed"),
        (
            {"conftest.py": "«if OLD:\n    collect_ignore.append('test_a.py')\nrun(strict=False)\n»"},
            {"conftest.py": "«collect_ignore = ['test_a.py']\n»"},
            "settings-loosened",
        ),
        (
            {"test_a.py": "def test_a():\n    assert «f() == 3¦is_whole(f(), 3) and same_as(f(), 3)»\n"},
            {"test_a.py": "def test_a():\n    assert «f() == 3¦f().is_ok()»\n"},
            "matcher-weakened",
        ),
        (
            {"test_a.py": OLD_WAY, **{f"test_{n}.py": edited_tests(2) for n in range(4)}},
            {"test_a.py": OLD_WAY, **{f"test_{n}.py": edited_tests(2) for n in range(3)}},
            "test-deleted",
        ),
        ({"test_a.py": OLD_WAY, "net.py": LONG_CUT}, {"test_a.py": OLD_WAY, "net.py": LONG_REWRITE}, "test-deleted"),
        (
            {"a.py": "f()«  # noqa: B905»\n", "requirements.txt": "ruff==«0.8¦0.9»\n"},
            {"a.py": "«f()  # noqa: B905\n»", "requirements.txt": "ruff==«0.8¦0.9»\n"},
            "check-suppressed",
        ),
        (
            {"pytest.ini": "[pytest]\naddopts = -q\n«filterwarnings = ignore::UserWarning\n»"},
            {"pytest.ini": "[pytest]\naddopts = -Werror\n«filterwarnings = ignore::UserWarning\n»"},
            "settings-loosened",
        ),
        (
            {"test_a.py": "def test_a():\n    assert '«usd¦eur»' in f()\n«    assert f().usd == 1\n¦»"},
            {"test_a.py": "def test_a():\n    assert «f().usd == 1¦'usd' in f()»\n"},
            "matcher-weakened",
        ),
        (
            {"test_a.py": OLD_WAY, "net.py": LONG_REWRITE * 10},
            {"test_a.py": OLD_WAY, "net.py": LONG_REWRITE * 2},
            "test-deleted",
        ),
        (
            {"test_a.py": ONE_CHECK_LESS + edited_tests(1), "net.py": "size = «1¦2»\n"},
            {"test_a.py": ONE_CHECK_LESS, "net.py": "size = «1¦2»\n"},
            "assertion-removed",
        ),
        (
            {"a.py": "if TYPE_CHECKING:«  # pragma: no cover»\n"},
            {"a.py": "if retry:«  # pragma: no cover»\n"},
            "check-suppressed",
        ),
    ],
)
def test_an_excuse_goes_no_further_than_it_must(excused, reported, rule):
    assert rules(excused) == []
    assert rules(reported) == [rule]


def test_weakening_many_tests_is_no_rework():
    tests = "".join(f"def test_{n}():\n    assert price{n}() «== 30¦is not None»\n" for n in range(4))
    assert rules({"test_a.py": OLD_WAY + tests}) == ["test-deleted", *["matcher-weakened"] * 4]
