"""When a later run of a real JavaScript test runner shows that a failure has passed."""

import json
from typing import NamedTuple

import pytest

from tests.runners.js_project import JsProject
from tests.tools import need
from wevibe_shell.runners.reading import read_output

CART, OTHER, LIBRARY = "test/cart.test.{}", "test/other.test.{}", "lib.cjs"
CART_TESTS = """
describe('cart', () => {
  it('adds', () => { if (lib.sum !== 3) throw new Error('wrong sum'); });
  it('is empty', () => {});
  it('taxes', () => { if (lib.tax !== 7) throw new Error('wrong tax'); });
});
"""
OTHER_TESTS = "describe('other', () => { it('works', () => {}); it.skip('later', () => {}); });"


class Tool(NamedTuple):
    argv: tuple
    by_name: str
    imports: str = ""
    variables: tuple = ()


JEST = Tool(("jest", "-i"), "-t")
VITEST = Tool(("vitest", "run"), "-t", "import { describe, it, beforeAll } from 'vitest';")
MOCHA = Tool(("mocha",), "-g")
NODE = Tool(("node", "--test"), "--test-name-pattern", "import { describe, it } from 'node:test';")
AGENT = (("CLAUDECODE", "1"),)  # jest and vitest then name nothing that passed
TOOLS = {
    "jest": JEST,
    "jest-agent": JEST._replace(variables=AGENT),
    "vitest": VITEST,
    "vitest-agent": VITEST._replace(variables=AGENT),
    "mocha": MOCHA,
    "mocha-dot": MOCHA._replace(argv=("mocha", "-R", "dot")),
    "node-tap": NODE._replace(argv=(*NODE.argv, "--test-reporter=tap")),
    "node-spec": NODE._replace(argv=(*NODE.argv, "--test-reporter=spec")),
}


class Shop(JsProject):
    def __init__(self, folder, tool):
        self.tool = tool
        self.cart, self.other = (name.format("mjs" if tool.imports else "js") for name in (CART, OTHER))
        load = "import lib from '../lib.cjs';" if tool.imports else "const lib = require('../lib.cjs');"
        super().__init__(folder, {self.cart: tool.imports + load + CART_TESTS, self.other: tool.imports + OTHER_TESTS})
        self.library(sum=0, tax=7)

    def library(self, **values):
        self.write({LIBRARY: f"module.exports = {json.dumps(values)};"})

    def test(self, *words, folder=""):
        return self.run(" ".join([*self.tool.argv, *words]), folder=folder, **dict(self.tool.variables))


@pytest.fixture
def shop(request, tmp_path):
    return Shop(tmp_path, TOOLS[request.param])


@pytest.mark.parametrize("shop", ["jest-agent", "vitest-agent", "mocha", "mocha-dot", "node-spec"], indirect=True)
def test_only_a_run_that_selects_the_test_shows_its_fix(shop):
    red = shop.test()
    failure = red.failure("adds")
    assert (failure.file, failure.line) == (shop.cart, 3)
    assert "wrong sum" in failure.message
    assert shop.test(shop.other).on(red) == "unknown"
    assert shop.test(shop.tool.by_name, "empty").on(red) == "unknown"

    shop.replace(shop.cart, "it('adds'", "it.skip('adds'")
    assert shop.test().on(red) == "skipped"
    shop.replace(shop.cart, "it.skip('adds'", "it('adds'")

    shop.library(sum=3, tax=7)
    green = shop.test()
    assert green.on(red) == "passed"
    assert shop.test(shop.cart).on(red) == "passed"
    assert shop.test(shop.tool.by_name, "adds").on(red) == "passed"
    interrupted = read_output(green.output, green.invocation._replace(exit_code=130))
    assert interrupted.verdict(failure, red.invocation) == "unknown"


@pytest.mark.parametrize("shop", ["jest", "vitest", "mocha", "node-tap"], indirect=True)
def test_one_fix_of_two_a_load_error_and_a_deleted_test(shop):
    shop.library(sum=0, tax=0)
    red = shop.test()
    shop.write({LIBRARY: "require('./missing');"})
    unloaded = shop.test()
    assert "./missing" in unloaded.report.failures[0].message
    assert unloaded.on(red, "adds") == "unknown"

    shop.library(sum=3, tax=0)
    half = shop.test()
    assert (half.on(red, "adds"), half.on(red, "taxes")) == ("passed", "unknown")
    assert half.on(unloaded) == "passed"

    shop.replace(shop.cart, "it('taxes'", "// it('taxes'")
    assert shop.test().on(red, "taxes") == "skipped"


@pytest.mark.parametrize("shop", ["jest-agent", "vitest", "mocha-dot"], indirect=True)
def test_only_on_another_test_is_no_pass(shop):
    red = shop.test()
    shop.replace(shop.cart, "it('is empty'", "it.only('is empty'")
    assert shop.test().on(red) != "passed"


@pytest.mark.parametrize(("shop", "bail"), [("vitest", "--bail=1"), ("mocha-dot", "--bail")], indirect=["shop"])
def test_a_run_that_bails_before_the_test_shows_nothing(shop, bail):
    shop.library(sum=3, tax=0)
    red = shop.test(bail)
    shop.library(sum=0, tax=0)
    assert shop.test(bail).on(red) == "unknown"


@pytest.mark.parametrize(("shop", "hook"), [("vitest", "beforeAll"), ("mocha", "before")], indirect=["shop"])
def test_a_failed_hook_hides_the_tests_of_its_suite(shop, hook):
    red = shop.test()
    shop.replace(shop.cart, "  it('adds'", f"{hook}(() => {{ throw new Error('no database'); }}); it('adds'")
    hooked = shop.test()
    assert hooked.on(red) == "unknown"
    shop.replace(shop.cart, "throw new Error('no database');", "")
    assert shop.test().on(hooked) == "passed"


@pytest.mark.parametrize("shop", ["jest-agent"], indirect=True)
def test_a_shard_or_no_tests_show_nothing(shop):
    red = shop.test()
    shards = [shop.test(f"--shard={number}/2") for number in (1, 2)]
    assert [shard.on(red) for shard in shards if not shard.report.failures] == ["unknown"]
    nothing = shop.test("nowhere", "--passWithNoTests")
    assert nothing.report.ran_nothing
    assert nothing.on(red) == "unknown"


@pytest.mark.parametrize(
    ("shop", "identity"),
    [
        ("jest", "test/cart.test.js\tcart › adds"),
        ("vitest", "test/cart.test.mjs\tcart > adds"),
        ("mocha", ".\tcart adds"),
        ("node-spec", "test/cart.test.mjs\tcart > adds"),
    ],
    indirect=["shop"],
)
def test_an_identity_is_relative_to_the_root_from_a_subfolder(shop, identity):
    assert shop.test(shop.cart.removeprefix("test/"), folder="test").failure().identity == identity


def test_two_packages_with_equal_tests(tmp_path):
    files = {"package.json": '{"private": true, "workspaces": ["packages/*"]}'}
    for name in ("api", "web"):
        manifest = {"name": f"@shop/{name}", "version": "1.0.0", "scripts": {"test": "jest"}, "jest": {"transform": {}}}
        files[f"packages/{name}/package.json"] = json.dumps(manifest)
        files[f"packages/{name}/a.test.js"] = "test('works', () => { expect(1).toBe(2); });"
    project = JsProject(tmp_path, files)
    red = project.run("npm test --workspaces")
    api, web = red.report.failures
    assert (api.file, web.file) == ("packages/api/a.test.js", "packages/web/a.test.js")
    assert project.run("npm test", folder="packages/web").report.failures[0].identity == web.identity

    project.replace("packages/api/a.test.js", "toBe(2)", "toBe(1)")
    for green in (project.run("npm test -w @shop/api"), project.run("jest", folder="packages/api")):
        assert [green.report.verdict(one, red.invocation) for one in (api, web)] == ["passed", "unknown"]


@pytest.mark.parametrize("shop", ["jest"], indirect=True)
def test_skips_in_other_files_do_not_hide_a_fix(shop):
    alone, bailed = shop.test(shop.cart), shop.test("--bail")
    shop.library(sum=3, tax=7)
    green = shop.test("--bail")
    assert (green.on(alone), green.on(bailed)) == ("passed", "passed")


def test_a_package_has_one_key_however_pnpm_picks_it(tmp_path):
    need("pnpm")
    files = {"pnpm-workspace.yaml": 'packages: ["packages/*"]\nverifyDepsBeforeRun: false\n'}
    for name in ("api", "web"):
        manifest = f'{{"name": "@shop/{name}", "scripts": {{"test": "mocha"}}}}'
        files |= {f"packages/{name}/package.json": manifest, f"packages/{name}/test/a.js": 'it("adds", () => absent)'}
    project = JsProject(tmp_path, files)
    red = project.run("pnpm --filter api test")
    assert red.identities == project.run("pnpm test", "packages/api").identities == {"packages/api\tadds"}
    assert project.run("pnpm --filter './packages/*' --no-bail test").identities > red.identities
    project.replace("packages/web/test/a.js", "absent", "1")
    assert project.run("pnpm --filter web test").on(red) == "unknown"
    project.replace("packages/api/test/a.js", "absent", "1")
    for command in ("pnpm --filter api test", "pnpm --filter './packages/*' test"):
        assert project.run(command).on(red) == "passed", command
