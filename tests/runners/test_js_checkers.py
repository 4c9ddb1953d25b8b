"""The real tsc and eslint, and a Node program that dies."""

from tests.runners.js_project import JsProject


def test_tsc_shows_a_fix_only_when_it_checked_types(tmp_path):
    project = JsProject(
        tmp_path,
        {
            "tsconfig.json": '{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"]}}',
            "a.ts": "export const a: number = 'one';\nexport const b = missing;\n",
            "other/tsconfig.json": '{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"]}}',
            "other/c.ts": "export const c = 1;",
        },
    )
    red = project.run("tsc")
    assert project.run("tsc --pretty").identities == red.identities
    assert project.run("tsc -p other").on(red, "TS2322") == "unknown"

    project.write({"b.ts": "export const = ;"})
    assert project.run("tsc").on(red, "TS2322") == "unknown"
    project.write({"b.ts": ""})

    project.replace("a.ts", "'one'", "true")
    assert project.run("tsc").on(red, "TS2322") == "unknown"
    project.replace("a.ts", "true", "1")
    half = project.run("tsc")
    assert (half.on(red, "TS2322"), half.on(red, "TS2304")) == ("passed", "unknown")
    project.replace("a.ts", "missing", "2")
    assert project.run("tsc").on(red, "TS2304") == "passed"


def test_eslint_shows_a_fix_only_in_a_file_that_it_checked(tmp_path):
    config = "export default [{ rules: { 'no-undef': 'error', eqeqeq: 'error' } }];"
    project = JsProject(tmp_path, {"eslint.config.mjs": config, "lib/a.js": "missing();\n1 == 2;\n", "lib/b.js": ""})
    red = project.run("eslint lib")
    as_json = project.run("eslint -f json a.js", folder="lib")
    assert as_json.identities == red.identities
    assert project.run("eslint lib/b.js").on(red, "eqeqeq") == "unknown"

    project.write({"lib/a.js": "missing();\n1 == 2;\n)"})
    assert project.run("eslint lib").on(red, "eqeqeq") == "unknown"

    project.write({"lib/a.js": "missing();\n1 === 2;\n"})
    half = project.run("eslint lib/a.js")
    assert (half.on(red, "eqeqeq"), half.on(red, "no-undef")) == ("passed", "unknown")

    project.replace("eslint.config.mjs", "'no-undef': 'error'", "'no-undef': 'warn'")
    assert project.run("eslint lib").on(red, "no-undef") == "skipped"


def test_an_uncaught_error_is_known_by_its_file_and_type(tmp_path):
    project = JsProject(tmp_path, {"app.js": "require('./lib').owner();", "lib.js": "exports.owner = (c) => c.user;"})
    red = project.run("node app.js")
    [failure] = red.report.failures
    assert (failure.identity, failure.files) == ("lib.js\tTypeError", ("lib.js", "app.js"))
    project.replace("lib.js", "c.user", "c?.user")
    assert project.run("node lib.js").on(red) == "unknown"
    assert project.run("node app.js").on(red) == "passed"
