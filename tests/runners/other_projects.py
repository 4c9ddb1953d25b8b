"""The same small shop for each of go, ctest, rspec, phpunit and bun, run with the real tool.

In the cart, `tax` and then `total` fail, and `empty` passes. Elsewhere another `total` passes.
"""

from itertools import permutations
from typing import ClassVar

from tests.runners.real import Project
from tests.tools import need


class Shop(Project):
    program: str
    command: str  # runs every test
    cart: str  # the file of the failing tests
    files: ClassVar[dict[str, str]]
    variables: ClassVar[dict[str, str]] = {}

    def __init__(self, folder):
        need(self.program)
        super().__init__(folder / "shop", self.files)

    def run(self, command, folder="", **variables):
        home = str(self.root.parent)
        return super().run(command, folder, HOME=home, TMPDIR=home, **self.variables | variables)

    def test(self, options=""):
        return self.run(f"{self.command} {options}")

    def edit(self, old, new):
        self.replace(self.cart, old, new)

    def fix_total(self):
        self.edit("broken", "total")

    def check_modes(self, whole, partial):
        """With unchanged code, `whole` modes list the same failures, and no mode ends a failure of another."""
        runs = {mode: self.test(mode) for mode in ["", *whole, *partial]}
        red = runs[""]
        assert all(failure.test for failure in red.report.failures), red.output.decode()
        assert {mode: runs[mode].identities for mode in whole} == dict.fromkeys(whole, red.identities)
        assert [
            (first, failure.identity, second)
            for (first, earlier), (second, later) in permutations(runs.items(), 2)
            for failure in earlier.report.failures
            if failure.test and later.report.verdict(failure, earlier.invocation) != "unknown"
        ] == []
        return runs


def shown(run, red):
    """A run's verdicts on the failures of an earlier one, in their order."""
    return [run.report.verdict(failure, red.invocation) for failure in red.report.failures]


class Go(Shop):
    program, command, cart = "go", "go test ./...", "cart/cart_test.go"
    # With an empty cache, vet would take seconds over the standard library.
    variables: ClassVar = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-vet=off"}
    files: ClassVar = {
        "go.mod": "module example.com/shop\ngo 1.19\n",
        "pay/pay_test.go": 'package pay\nimport "testing"\nfunc TestTotal(t *testing.T) {}\n',
        cart: """package cart
import "testing"
func TestTax(t *testing.T) { t.Error("tax is wrong") }
func TestTotal(t *testing.T) { if got := "broken"; got != "total" { t.Error("got", got) } }
func TestEmpty(t *testing.T) {}
""",
    }


class Ctest(Shop):
    program, command, cart = "ctest", "ctest --test-dir build", "CMakeLists.txt"
    files: ClassVar = {
        cart: """cmake_minimum_required(VERSION 3.20)
project(shop NONE)
enable_testing()
add_test(NAME tax COMMAND sh -c "echo tax is wrong; exit 1")
add_test(NAME total COMMAND test broken = total)
add_test(NAME empty COMMAND true)
add_test(NAME pay.total COMMAND true)
"""
    }

    def write(self, files):
        super().write(files)
        assert self.run("cmake -B build").invocation.exit_code == 0


class Rspec(Shop):
    program, command, cart = "rspec", "rspec", "spec/cart_spec.rb"
    files: ClassVar = {
        "spec/pay_spec.rb": 'RSpec.describe("Pay") { it("total") {} }\n',
        cart: """RSpec.describe "Cart" do
  it("tax") { expect("tax").to eq "wrong" }
  it("total") { expect("total").to eq "broken" }
  it("empty") {}
end
""",
    }


class Phpunit(Shop):
    program, command, cart = "phpunit", "phpunit", "tests/CartTest.php"
    _suite = '<phpunit><testsuite name="all"><directory suffix="%s">tests</directory></testsuite></phpunit>'
    files: ClassVar = {
        "phpunit.xml": _suite % "Test.php",
        "pay.xml": _suite % "PayTest.php",
        "tests/PayTest.php": r"""<?php
class PayTest extends PHPUnit\Framework\TestCase { function testTotal() { $this->assertTrue(true); } }
""",
        cart: r"""<?php
class CartTest extends PHPUnit\Framework\TestCase {
  function testTax() { $this->assertSame("tax", "wrong"); }
  function testTotal() { $this->assertSame("total", "broken"); }
  function testEmpty() { $this->assertTrue(true); }
}
""",
    }


class Bun(Shop):
    program, command, cart = "bun", "bun test", "test/cart.test.ts"
    variables: ClassVar = {"DO_NOT_TRACK": "1"}
    files: ClassVar = {
        "package.json": "{}",
        "test/pay.test.ts": 'test("total", () => {})\n',
        cart: """test("tax", () => { expect("tax").toBe("wrong") })
test("total", () => { expect("total").toBe("broken") })
test("empty", () => {})
""",
    }
