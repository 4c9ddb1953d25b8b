"""When real runs of go test, build and vet show that an earlier failure passes."""

import json

import pytest

from tests.runners.other_projects import Go, shown
from wevibe_shell.runners.reading import read_output

SOURCE = "package cart\nvar A = alpha\nvar B = beta\n"


@pytest.fixture
def shop(tmp_path):
    return Go(tmp_path)


def test_modes_agree_and_end_nothing_while_the_code_stays(shop):
    rows = 'for _, n := range []string{"a b", "a b"} { t.Run(n, func(t *testing.T) { t.Parallel(); t.Fail() }) }'
    shop.edit("func TestEmpty", f"func TestRows(t *testing.T) {{ {rows} }}\nfunc TestEmpty")
    shop.edit('t.Error("tax', 'print("no line end"); t.Error("tax')
    partial = ["-failfast", "--run=Empty", "-test.run=Empty", "-run absent", "-list ."]
    red = shop.check_modes(["-v", "-json", "-count=2 -shuffle=3"], partial)[""]
    names = ("TestTax", "TestTotal", "TestRows/a_b", "TestRows/a_b#01")
    assert red.identities == {f"example.com/shop/cart\t{name}" for name in names}
    assert (red.failure("Tax").message, red.failure("Tax").file) == ("tax is wrong", shop.cart)
    assert shop.run("go test", "cart").identities == red.identities


def test_only_a_run_of_the_fixed_test_shows_its_pass(shop):
    red = shop.test()
    shop.fix_total()
    for mode in ("", "-json", "-run Total"):
        assert shown(shop.test(mode), red) == ["unknown", "passed"], mode
    for command in ("go test -failfast ./cart", "go test -v ./pay"):
        assert shown(shop.run(command), red) == ["unknown", "unknown"], command


def test_a_skip_a_panic_and_a_binary_that_runs_nothing_are_no_pass(shop):
    red = shop.test()
    shop.edit("if got", "t.Skip(); if got")
    assert shown(shop.test("-v"), red) == ["unknown", "skipped"]
    shop.edit('t.Error("tax is wrong")', 'panic("down")')
    assert shown(shop.test(), red) == ["unknown", "unknown"]
    shop.edit("func TestEmpty", "func TestMain(m *testing.M) {}\nfunc TestEmpty")
    assert shown(shop.test("-v"), red) == ["skipped", "skipped"]


def test_a_test_behind_a_tag_does_not_pass_without_it(shop):
    shop.edit("package cart", "//go:build slow\n\npackage cart")
    shop.write({"cart/other_test.go": 'package cart\nimport "testing"\nfunc TestOther(t *testing.T) {}\n'})
    assert shown(shop.test(), shop.test("-tags slow")) == ["unknown", "unknown"]


def test_compile_errors_hide_tests_and_have_one_key(shop):
    failing = shop.test()
    shop.write({"cart/cart.go": SOURCE})
    red = shop.run("go build ./...")
    assert red.identities == {"cart/cart.go\t\tundefined: alpha", "cart/cart.go\t\tundefined: beta"}
    for run in (shop.test(), shop.test("-json"), shop.run("go build", "cart")):
        assert run.identities == red.identities
        assert shown(run, failing) == ["unknown", "unknown"]
    # From Go 1.24 on, -json wraps the compiler's lines too.
    events = [
        {"ImportPath": "cart", "Action": "build-output", "Output": f"{line}\n"}
        for line in red.output.decode().splitlines()
    ]
    wrapped = "\n".join(json.dumps(event, separators=(",", ":")) for event in events)
    assert read_output(wrapped.encode(), red.invocation).failures == red.report.failures


def test_a_compile_error_passes_when_its_file_is_checked(shop):
    shop.write({"cart/cart.go": SOURCE})
    red = shop.run("go build ./...")
    assert shown(shop.run("go build -n ./..."), red) == ["unknown", "unknown"]
    for unparsed in ("var C = (", "var C = 'ab'", "/*"):
        shop.write({"cart/cart.go": f"{SOURCE}{unparsed}\n"})
        assert shown(shop.run("go build ./..."), red) == ["unknown", "unknown"], unparsed
    shop.write({"cart/cart.go": SOURCE.replace("alpha", "1")})
    assert shown(shop.run("go build ./..."), red) == ["passed", "unknown"]
    shop.replace("cart/cart.go", "beta", "2")
    assert shown(shop.test("-json"), red) == ["passed", "passed"]


def test_an_error_of_types_hides_what_vet_found(shop):
    source = "package tax\nfunc F(n int) { n = n }\n"
    shop.write({"tax/tax.go": source})
    red = shop.run("go vet ./tax")
    assert shop.run("go build ./tax").on(red) == "unknown"
    shop.write({"tax/tax.go": source + "var A = alpha\n"})
    assert shop.run("go vet ./tax").on(red) == "unknown"
    shop.write({"tax/tax.go": "package tax\n"})
    assert shop.run("go vet ./tax").on(red) == "passed"


@pytest.mark.parametrize(
    ("guard", "verdict"),
    [("if down() { t.Skip() }", "unknown"), ("needDb(t)", "unknown"), ("if testing.Short() { t.Skip() }", "passed")],
)
def test_a_test_that_may_skip_for_an_unseen_reason_passes_only_by_name(shop, guard, verdict):
    helpers = "func down() bool { return false }\nfunc needDb(t *testing.T) {\n\tif down() {\n\t\tt.Skip()\n\t}\n}\n"
    shop.edit("func TestEmpty", f"{helpers}func TestEmpty")
    shop.edit("if got", f"{guard}; if got")
    red = shop.test()
    shop.fix_total()
    assert [shown(shop.test(mode), red)[1] for mode in ("", "-v")] == [verdict, "passed"]
