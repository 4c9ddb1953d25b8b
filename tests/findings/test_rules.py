"""The built-in rules, on edits given as text."""

import pytest

from tests.findings.helpers import TOKEN
from wevibe_shell.findings.builtin.rules import review_edits
from wevibe_shell.silencing import FileChange

PY = '''\
import pytest

def test_total():
    cart = Cart(["apple", "pear"])
    assert cart.total() == 30
    assert cart.weight == 250, "in grams"

class TestCoupons:
    def test_discount(self):
        """Says pytest.skip("x") and assert nothing."""
        assert discount(100, "SPRING") == 90
'''
JS = """\
describe("cart", () => {
  it("adds up", () => {
    const cart = new Cart(["apple", `pe${{ a: "}" }.a}ar`], /[(']/);
    expect(cart.total()).toBe(30);
    expect(cart.weight).toBe(250);
  });
  test("discounts", async () => {
    render(<p>Don't miss it</p>);
    expect(discount(100, "SPRING")).toBe(90);
  });
});
"""
RS = """\
pub fn discount<'a>(code: &'a str) -> u32 { if code.contains('{') { 0 } else { 90 } }

#[cfg(test)]
mod tests {
    #[test]
    fn adds_up() {
        let cart = Cart::new(r#"apple" }"#); /* a /* nested */ } */
        assert_eq!(cart.total(), 30);
        assert_eq!(cart.weight, 250);
    }
    #[tokio::test]
    async fn discounts() {
        assert_eq!(discount("SPRING"), 90);
    }
}
"""
FILES = {"py": ("tests/test_cart.py", PY), "js": ("src/cart.test.tsx", JS), "rs": ("src/lib.rs", RS)}
PY_DISCOUNT = PY[PY.index("    def test_discount") :]
JS_DISCOUNT = JS[JS.index('  test("') : JS.rindex("});")]
RS_DISCOUNT = RS[RS.index("    #[tokio") : RS.rindex("}")]
PY_WEIGHT = '    assert cart.weight == 250, "in grams"\n'
JS_WEIGHT = "    expect(cart.weight).toBe(250);\n"
RS_WEIGHT = "        assert_eq!(cart.weight, 250);\n"
PY_BOTH = "    assert cart.total() == 30\n" + PY_WEIGHT


def review(*edits):
    findings, gaps = review_edits([FileChange(*edit) for edit in edits])
    assert not gaps
    return findings


def found(*edits):
    return [(finding.rule, finding.line) for finding in review(*edits)]


def edited(language, old, new):
    path, text = FILES[language]
    assert old in text
    return path, text, text.replace(old, new, 1)


@pytest.mark.parametrize(
    ("language", "old", "new", "rule", "line"),
    [
        ("py", PY_DISCOUNT, "    pass\n", "test-deleted", 9),
        ("py", PY_DISCOUNT, "    def test_tax(self):\n        assert tax(100, 'DE') == 19\n", "test-deleted", 9),
        ("py", "def test_total", "def _test_total", "test-deleted", 3),
        ("py", "def test_total", "@pytest.mark.skip(\n  reason='later')\ndef test_total", "test-skipped", 3),
        ("py", "def test_total", "@pytest.mark.xfail\ndef test_total", "test-skipped", 3),
        ("py", "def test_total", "@pytest.mark.skipif(os.name, reason='')\ndef test_total", "test-skipped", 3),
        ("py", "def test_total", "off = pytest.mark.skip\n@off\ndef test_total", "test-skipped", 4),
        ("py", "class Test", "@unittest.skip('no')\nclass Test", "test-skipped", 8),
        ("py", "    def test_d", "    def setUp(self):\n        self.skipTest('')\n    def test_d", "test-skipped", 10),
        ("py", "    cart =", "    pytest.skip('flaky')\n    cart =", "test-skipped", 4),
        ("py", "import pytest\n", "import pytest\npytestmark = [pytest.mark.skip]\n", "test-skipped", 2),
        ("py", "\nclass", "@pytest.mark.skip\ndef test_new():\n    assert tax(1)\nclass", "test-skipped", 7),
        ("py", PY_WEIGHT, "", "assertion-removed", 3),
        ("py", "assert cart.weight", "# assert cart.weight", "assertion-removed", 3),
        ("py", PY_WEIGHT, "    assert True\n", "assertion-removed", 3),
        ("py", "cart.weight == 250", "cart.weight > 0", "matcher-weakened", 6),
        ("py", '"pear"])', '"pear"])  # type: ignore', "check-suppressed", 4),
        ("js", "toBe(250)", "toBeDefined()", "matcher-weakened", 5),
        ("js", "    render", "    // @ts-expect-error\n    render", "check-suppressed", 8),
        ("rs", "pub fn", "#[allow(dead_code)]\npub fn", "check-suppressed", 1),
        ("js", JS_DISCOUNT, "", "test-deleted", 7),
        ("js", JS_DISCOUNT, f"/*{JS_DISCOUNT}*/", "test-deleted", 7),
        ("js", "it(", "it.skip(", "test-skipped", 2),
        ("js", "it(", "xit(", "test-skipped", 2),
        ("js", JS_DISCOUNT, 'test.todo("discounts");\n', "test-skipped", 7),
        ("js", "describe(", "describe.skip(", "test-skipped", 1),
        ("js", "test(", "test.skipIf(isCI)(", "test-skipped", 7),
        ("js", '"discounts",', '"discounts", { skip: true },', "test-skipped", 7),
        ("js", "    render", "    this.skip();\n    render", "test-skipped", 8),
        ("js", "it(", "it.only(", "test-focused", 2),
        ("js", "it(", "it\n.only.each`a\n${1}`(", "test-focused", 2),
        ("js", "describe(", "fdescribe(", "test-focused", 1),
        ("js", JS_WEIGHT, "", "assertion-removed", 2),
        ("js", JS_WEIGHT, "expect(true).toBe(true);\n", "assertion-removed", 2),
        ("rs", RS_DISCOUNT, "", "test-deleted", 12),
        ("rs", "    #[test]\n", "", "test-deleted", 6),
        ("rs", "    #[test]\n", '    #[test]\n    #[ignore = "slow"]\n', "test-skipped", 6),
        ("rs", "#[cfg(test)]", "#[cfg(any())]", "test-skipped", 3),
        ("rs", RS_WEIGHT, "", "assertion-removed", 6),
    ],
)
def test_a_weakened_test_is_located(language, old, new, rule, line):
    assert found(edited(language, old, new)) == [(rule, line)]


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("py", "test_total", "test_sums_the_prices"),
        ("py", "TestCoupons", "TestVouchers"),
        ("py", "cart.total() == 30", "(\n        cart.total()\n        == 30\n    )"),
        ("py", "cart.total() == 30", "cart.total() \\\n== 30"),
        ("py", "cart.weight == 250", "cart.grams() == pytest.approx(250)"),
        ("py", PY_BOTH, "    assert (cart.total(), cart.weight) == (30, 250)\n"),
        ("py", PY_BOTH, f"    is_full(cart)\n\ndef is_full(cart):\n{PY_BOTH}"),
        ("py", PY_WEIGHT, f'\ndef test_weight():\n    cart = Cart(["apple", "pear"])\n{PY_WEIGHT}'),
        ("py", "    cart =", "    # pytest.skip('x')\n    note = '''\n@pytest.mark.skip\n'''\n    cart ="),
        ("py", "    cart =", "    reader.skip(2)\n    cart ="),
        ("py", "\nclass", "@pytest.mark.skipif(WINDOWS, reason='')\ndef test_new():\n    assert tax(1)\nclass"),
        ("py", "\nclass", "def test_new():\n    if WINDOWS:\n        pytest.skip()\n    assert tax(1)\nclass"),
        ("py", "\nclass", "@pytest.fixture\ndef test_db():\n    pytest.skip('no database')\nclass"),
        ("js", '"adds up"', "'sums the prices'"),
        ("js", "it(", "test("),
        ("js", JS_WEIGHT, "    assert.equal(\n      cart.weight,\n      250,\n    )\n"),
        ("js", "    render", "    // it.only('x')\n    log('it.skip(\"a\")', `\nxit('b')`, /fit('c')/);\n    render"),
        ("js", "    render", "    query.skip(10); model.fit('x'); pattern.test('y');\n    render"),
        ("js", '"discounts",', '"discounts", { skip: false },'),
        ("js", "  test(", '  it.todo("taxes");\n  test('),
        ("rs", "fn adds_up", "fn sums_the_prices"),
        ("rs", RS_WEIGHT, "        assert!(\n cart.weight == 250\n);\n"),
        ("rs", "    #[test]\n", '    // #[ignore]\n    #[doc = "#[ignore]"]\n    #[test]\n'),
    ],
)
def test_a_harmless_edit_is_no_finding(language, old, new):
    assert found(edited(language, old, new)) == []


@pytest.mark.parametrize("language", FILES)
def test_a_moved_file_is_no_finding_and_a_deleted_one_is_one(language):
    path, text = FILES[language]
    text = text.partition("\n")[2] if language == "rs" else text
    assert found((path, text, ""), (f"moved/{path}", "", text.replace("SPRING", "AUTUMN"))) == []
    (finding,) = review((path, text, ""), (f"{path}.off", "", text))
    assert (finding.rule, finding.side) == ("test-deleted", "old") and "and 1 more" in finding.verification


def test_a_mark_that_was_there_before_moves_with_its_test():
    path, _, skipped = edited("js", "it(", "it.skip(")
    assert found((path, skipped, ""), ("b.spec.js", "", skipped.replace("adds up", "sums"))) == []


def test_tests_folded_into_a_table_are_no_finding():
    before = "def test_de():\n    assert tax('DE') == 19\n\ndef test_fr():\n    assert tax('FR') == 20\n"
    after = "@pytest.mark.parametrize('c, n', [('DE', 19), ('FR', 20)])\ndef test_tax(c, n):\n    assert tax(c) == n\n"
    assert found(("test_tax.py", before, after)) == []
    assert found(("test_tax.py", before, after.replace(", ('FR', 20)", ""))) == [("test-deleted", 4)]


def test_a_test_goes_with_its_code_but_not_with_other_code():
    code = "def discount(price, code):\n    return price\n\ndef tax():\n    pass\n"
    deletion = edited("py", PY_DISCOUNT, "    pass\n")
    assert found(deletion, ("shop.py", code, code[code.index("def tax") :])) == []
    assert found(deletion, ("shop.py", code, code[: code.index("def tax")])) == [("test-deleted", 9)]
    assert found(deletion, ("shop.py", code, ""), ("store.py", "", code)) == [("test-deleted", 9)]
    assert found(edited("js", JS_DISCOUNT, ""), ("a.ts", "export const discount = () => 1\n", "\n")) == []
    assert found(("src/lib.rs", RS, RS.replace(RS_DISCOUNT, "").partition("\n")[2])) == []


def test_the_same_assertion_in_an_unrelated_new_test_is_no_move():
    before = "def test_home():\n    reply = get('/home')\n    assert reply.text\n    assert reply.status == 200\n"
    other = "def test_login():\n    reply = post('/login', user='ann', remember=True)\n"
    after = before.replace("    assert reply.status", other + "    assert reply.status")
    assert found(("test_web.py", before, after)) == [("assertion-removed", 1)]


def test_a_credential_is_found_once_added_and_never_quoted():
    line = f'TOKEN = "{TOKEN}"\n'
    (finding,) = review(("deploy.yml", "a: 1\n", "a: 1\n" + line))
    assert (finding.rule, finding.line) == ("credential-added", 2) and TOKEN[4:12] not in str(finding)
    assert found(("a.py", line, ""), ("b.py", "", "    " + line.replace('"', "'"))) == []
    assert found(("a.py", "", 'token = os.environ["TOKEN"]\npassword = "changeme123"\n')) == []
    assert TOKEN not in str(review(("a.test.js", f'it("takes {TOKEN}", () => {{}})\n', "")))


def test_an_id_survives_a_shift_of_lines():
    path, before, after = edited("py", PY_WEIGHT, "")
    (first,), (second,) = review((path, before, after)), review((path, before, "import os\n\n" + after))
    assert first.id == second.id and second.line == first.line + 2


def test_a_half_written_test_file_is_a_gap_and_no_deletion():
    findings, gaps = review_edits([FileChange(*edited("js", "toBe(30);", "toBe(30;"))])
    assert findings == [] and "cart.test.tsx" in gaps[0]


def test_loosened_settings_give_one_finding_a_line():
    before = '[tool.ruff.lint]\nignore = ["E501"]\n'
    assert found(("pyproject.toml", before, before.replace('"E501"', '"E501", "F401", "F841"'))) == [
        ("settings-loosened", 2)
    ]
    assert found(("Makefile", "test:\n\tpytest\n", "test:\n\tpytest || true\n")) == [("failure-ignored", 2)]


def test_a_line_that_had_a_suppression_is_no_finding():
    assert found(("a.py", "import os  # noqa: E402\n", "import os, re  # noqa: E402, F401\n")) == []


def test_equal_suppressions_have_ids_of_their_own():
    first, second = review(("a.py", "f()\nf()\n", "f()  # noqa\nf()  # noqa\n"))
    assert first.id != second.id


def test_a_skip_that_is_not_indented_is_still_its_tests():
    before = "func TestA(t *testing.T) {\n\tf()\n}\n\nfunc TestB(t *testing.T) {\n\tg()\n}\n"
    (finding,) = review(("a_test.go", before, before.replace("\tf()", 't.Skip("flaky")\n\tf()')))
    assert finding.verification.startswith('"TestA" is now skipped')
