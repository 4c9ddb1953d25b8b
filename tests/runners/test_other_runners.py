"""When real runs of ctest, rspec, phpunit and bun show that an earlier failure passes."""

import pytest

from tests.runners.other_projects import Bun, Ctest, Phpunit, Rspec, shown

NOTHING = ["unknown", "unknown"]


@pytest.mark.parametrize(
    ("tool", "whole", "partial"),
    [
        (
            Ctest,
            ["-V", "-j2 --output-on-failure", "--repeat until-pass:2"],
            ["--stop-on-failure", "--rerun-failed", "-R pay", "-E total", "-R absent", "-N", "-Q"],
        ),
        (
            Rspec,
            ["-fd --force-color", "--order rand:3"],
            [
                "--fail-fast",
                "--dry-run",
                "-e empty",
                "-e absent",
                "spec/pay_spec.rb",
                "--default-path=spec/pay_spec.rb",
            ],
        ),
        (
            Phpunit,
            ["-v --colors=always", "--debug", "--order-by reverse", "tests"],
            ["--stop-on-failure", "--testdox", "--filter Pay", "--filter absent", "-c pay.xml", "--list-tests"],
        ),
        (
            Bun,
            ["--dots", "--only-failures", "--rerun-each 2", "--randomize --seed 2", "--concurrent"],
            ["--bail", "-t empty", "-t absent", "pay", "--dots pay", "--path-ignore-patterns=**/cart*"],
        ),
    ],
    ids=["ctest", "rspec", "phpunit", "bun"],
)
def test_modes_agree_and_end_nothing_while_the_code_stays(tmp_path, tool, whole, partial):
    assert len(tool(tmp_path).check_modes(whole, partial)[""].identities) == 2


@pytest.mark.parametrize(
    ("tool", "selecting", "stopping"),
    [
        (Ctest, ["-R ^total", "--rerun-failed"], "--stop-on-failure"),
        (Rspec, ["-e total", "spec/cart_spec.rb:3"], "--fail-fast"),
        (Phpunit, ["--filter testTotal", "tests/CartTest.php"], "--stop-on-failure"),
        (Bun, ["-t total", "--dots cart"], "--bail"),
    ],
    ids=["ctest", "rspec", "phpunit", "bun"],
)
def test_only_a_run_of_the_fixed_test_shows_its_pass(tmp_path, tool, selecting, stopping):
    shop = tool(tmp_path)
    red = shop.test()
    shop.fix_total()
    for mode in [*reversed(selecting), ""]:
        assert shown(shop.test(mode), red) == ["unknown", "passed"], mode
    assert shown(shop.test(stopping), red) == NOTHING


@pytest.mark.parametrize(
    ("tool", "old", "new"),
    [
        (Ctest, "= total)", "= total)\nset_tests_properties(total PROPERTIES SKIP_RETURN_CODE 1)"),
        (Ctest, "= total)", "= total)\nset_tests_properties(total PROPERTIES DISABLED 1)"),
        (
            Ctest,
            "test broken = total)",
            "echo a.b)\nset_tests_properties(total PROPERTIES SKIP_REGULAR_EXPRESSION a.b)",
        ),
        (Rspec, 'it("total")', 'xit("total")'),
        (Phpunit, "testTotal() {", "testTotal() { $this->markTestSkipped();"),
        (Bun, 'test("total"', 'test.skip("total"'),
    ],
    ids=["ctest-status", "ctest-disabled", "ctest-pattern", "rspec", "phpunit", "bun"],
)
def test_a_skip_is_no_pass(tmp_path, tool, old, new):
    shop = tool(tmp_path)
    red = shop.test()
    shop.edit(old, new)
    assert shown(shop.test(), red) == ["unknown", "skipped"]


@pytest.mark.parametrize("tool", [Rspec, Phpunit, Bun])
def test_a_file_that_does_not_load_hides_its_tests(tmp_path, tool):
    shop = tool(tmp_path)
    red = shop.test()
    shop.write({shop.cart: shop.files[shop.cart] + "((\n"})
    broken = shop.test()
    assert shown(broken, red) == NOTHING
    shop.write(shop.files)
    assert shop.test().on(broken) == "passed"


def test_ctest_reads_every_kind_of_result(tmp_path):
    shop = Ctest(tmp_path)
    more = """add_test(NAME "two words" COMMAND absent)
add_test(NAME abort COMMAND sh -c "echo down; kill -ABRT $$")
add_test(NAME required COMMAND echo hello)
add_test(NAME forbidden COMMAND echo a.b)
set_tests_properties(required PROPERTIES PASS_REGULAR_EXPRESSION "a.b;c")
set_tests_properties(forbidden PROPERTIES FAIL_REGULAR_EXPRESSION a.b)
add_test(NAME empty"""
    shop.edit("add_test(NAME empty", more)
    expected = {"tax": "tax is wrong", "total": "Failed", "two words": "Not Run", "abort": "down"}
    expected |= {"required": "hello", "forbidden": "a.b"}
    for run in (shop.test("-V"), shop.run("ctest --output-on-failure", "build")):
        assert {failure.test: failure.message for failure in run.report.failures} == expected
    red = shop.test()
    shop.edit("echo hello", "echo c")
    assert shop.test().on(red, "required") == "passed"
    shop.run("cmake -B release")
    assert shop.run("ctest --test-dir release").on(red, "required") == "unknown"


@pytest.mark.parametrize("style", ["progress", "documentation"])
def test_rspec_may_be_stopped_by_a_setting_in_a_random_order(tmp_path, style):
    shop = Rspec(tmp_path)
    shop.write({".rspec": f"--fail-fast --format {style}"})
    one, other = (shop.test(f"--seed {seed}") for seed in (2, 6))
    assert one.identities != other.identities
    assert (one.on(other), other.on(one)) == ("unknown", "unknown")


def test_a_phpunit_provider_that_fails_hides_its_rows(tmp_path):
    shop = Phpunit(tmp_path)
    rows = """static function rows() { return [[1], "a b" => [2]]; }
  /** @dataProvider rows */
  function testRow($n) { $this->assertSame(0, $n); }
  function testEmpty"""
    shop.edit("function testEmpty", rows)
    red = shop.test("--filter Row")
    assert red.identities == {f"CartTest::testRow with data set {name}" for name in ("#0", '"a b"')}
    shop.edit("return [[1]", "absent(); return [[0]")
    broken = shop.test()
    assert "CartTest::testRow" in broken.identities and shown(broken, red) == NOTHING
    shop.edit("absent();", "")
    run = shop.test()
    assert shown(run, red) == ["passed", "unknown"] and run.on(broken, "Row") == "passed"


def test_phpunit_under_another_configuration_runs_other_tests(tmp_path):
    shop = Phpunit(tmp_path)
    shop.write({"all.xml": shop.files["phpunit.xml"], "phpunit.xml": shop.files["pay.xml"]})
    red = shop.test("-c all.xml --stop-on-failure")
    assert shop.test().on(red) == "unknown"
    shop.edit("wrong", "tax")
    assert shop.test("-c all.xml --filter Tax").on(red) == "passed"


def test_bun_names_no_passes_to_an_agent(tmp_path):
    shop = Bun(tmp_path)
    red = shop.run("bun test", "test", CLAUDECODE="1")
    assert red.identities == shop.test().identities
    shop.fix_total()
    assert shown(shop.run("bun test -t total", "test", CLAUDECODE="1"), red) == ["unknown", "passed"]
    assert shown(shop.run("bun test pay", "test", CLAUDECODE="1"), red) == NOTHING
