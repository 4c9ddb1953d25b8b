"""The real tsc and eslint, and a Node program that dies."""

from tests.runners.js_project import Project


def test_tsc_shows_a_fix_only_when_it_checked_types(tmp_path):
    project = Project(
        tmp_path,
        {
            "tsconfig.json": '{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"]}}',
            "a.ts": "export const a: number = 'one';\nexport const b = missing;\n",
            "other/tsconfig.json": '{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"]}}',
            "other/c.ts": "export const c = 1;",
        },
    )
    red = project.run("tsc")
    assert [one.identity for one in project.run("tsc", "--pretty").failures] == [one.identity for one in red.failures]
    assert project.run("tsc", "-p", "other").verdict(red, "TS2322") == "unknown"

    project.write({"b.ts": "export const = ;"})
    assert project.run("tsc").verdict(red, "TS2322") == "unknown"
    project.write({"b.ts": ""})

    project.edit("a.ts", "'one'", "true")
    assert project.run("tsc").verdict(red, "TS2322") == "unknown"
    project.edit("a.ts", "true", "1")
    half = project.run("tsc")
    assert (half.verdict(red, "TS2322"), half.verdict(red, "TS2304")) == ("passed", "unknown")
    project.edit("a.ts", "missing", "2")
    assert project.run("tsc").verdict(red, "TS2304") == "passed"


def test_eslint_shows_a_fix_only_in_a_file_that_it_checked(tmp_path):
    config = "export default [{ rules: { 'no-undef': 'error', eqeqeq: 'error' } }];"
    project = Project(tmp_path, {"eslint.config.mjs": config, "lib/a.js": "missing();\n1 == 2;\n", "lib/b.js": ""})
    red = project.run("eslint", "lib")
    as_json = project.run("eslint", "-f", "json", "a.js", folder="lib")
    assert [one.identity for one in as_json.failures] == [one.identity for one in red.failures]
    assert project.run("eslint", "lib/b.js").verdict(red, "eqeqeq") == "unknown"

    project.write({"lib/a.js": "missing();\n1 == 2;\n)"})
    assert project.run("eslint", "lib").verdict(red, "eqeqeq") == "unknown"

    project.write({"lib/a.js": "missing();\n1 === 2;\n"})
    half = project.run("eslint", "lib/a.js")
    assert (half.verdict(red, "eqeqeq"), half.verdict(red, "no-undef")) == ("passed", "unknown")

    project.edit("eslint.config.mjs", "'no-undef': 'error'", "'no-undef': 'warn'")
    assert project.run("eslint", "lib").verdict(red, "no-undef") == "skipped"


def test_an_uncaught_error_is_known_by_its_file_and_type(tmp_path):
    project = Project(tmp_path, {"app.js": "require('./lib').owner();", "lib.js": "exports.owner = (c) => c.user;"})
    red = project.run("node", "app.js")
    [failure] = red.failures
    assert (failure.identity, failure.files) == ("lib.js\tTypeError", ("lib.js", "app.js"))
    project.edit("lib.js", "c.user", "c?.user")
    assert project.run("node", "lib.js").verdict(red) == "unknown"
    assert project.run("node", "app.js").verdict(red) == "passed"
