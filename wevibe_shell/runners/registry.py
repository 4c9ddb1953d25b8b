"""The runners. A module is imported only when the output holds one of its markers, or the command names it.

Every green run loads this file, so it imports nothing.
"""


class Runner:
    """
    name: as in Failure.runner.
    module: under wevibe_shell.runners. It has `read(section) -> list[Reading]`, and may have `OPTIONS`, the
        OptionTable of its programs.
    kind: the kinds read in this order, and all but the first only the lines that nobody has claimed.
        tests: is dropped where it lies inside another test run.
        diagnostics: a compiler or linter. The same command exiting with 0 is a pass.
        crash: the same, but only when the command did not exit with 0 and nothing else explains it.
        cause: says why a command failed as a whole.
        fallback: diagnostics again, when no runner knows the output.
    markers: the tool's output is sure to hold one of these, and logged prose seldom does. Those with capitals or
        punctuation are the quickest to look for.
    programs: what starts the tool, which may succeed without a marker.
    signs: its failing output holds one of these, if it may hold none of those in hints.py.
    """

    def __init__(
        self,
        name: str,
        module: str,
        kind: str,
        markers: tuple[str, ...],
        programs: tuple[str, ...] = (),
        signs: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        self.module = module
        self.kind = kind
        self.markers = markers
        self.programs = programs
        self.signs = signs


_PYTEST_BANNERS = ("= test session starts =", "= FAILURES =", "= ERRORS =", "= short test summary info =")
_PYTEST = (*_PYTEST_BANNERS, "Test session starts (", "%]", " while loading conftest '", ".py::")
_RUSTC = (".rs:", "Cargo.toml:", "error[E", "could not compile `", "    Finished ")
_MOCHA = (" passing (", "# pass ", '"passes": ', "Exception during run:", "No test files found", "at Context.")
_GCC = (" error: ", "\ncc ", "/cc ", "\ngcc ", "/gcc ", "++ ", "\nclang ", "\nclang-", "/clang", "Building C")
_ESLINT = (" problem (", " problems (", " problem\n", " problems\n", '[{"filePath":', "  error  ")
_PLAYWRIGHT = ("\nRunning ", " › ", "Error: No tests found")
_GO_TEST = ("ok  \t", "FAIL\t", '"Action":"output"')
_LINKERS = ("ld returned", "linker command failed", "linking with `", "undefined reference to", "ld: symbol(s) not")
_PYTHON_INSTALLS = ("ERROR: ", "× ", "  cause: ", "Caused by: ", "Successfully installed", " package")

RUNNERS = (
    Runner("pytest", "python.pytest", "tests", _PYTEST, ("pytest",)),
    Runner("unittest", "python.unittest", "tests", ("-\nRan ", "\nFAIL: ", "\nERROR: test", "=\nERROR: ")),
    Runner("cargo-test", "rust.cargo_test", "tests", ("\nrunning ", "\ntest result: ", " ... FAILED")),
    Runner("nextest", "rust.nextest", "tests", ("    Starting ", "     Summary [", "    FAIL [")),
    Runner("jest", "javascript.jest", "tests", ("Test Suites: ", "  ● ", "No tests found", "No failed test found")),
    Runner("vitest", "javascript.vitest", "tests", ("RUN  v", "DEV  v", "RERUN  ", "Test Files  ", " FAIL  ")),
    Runner("vitest", "javascript.vitest_tap", "tests", (" # time=",)),
    Runner("mocha", "javascript.mocha", "tests", _MOCHA),
    Runner("node-test", "javascript.node_test", "tests", (" duration_ms ", "\nFailed tests:\n", "# Subtest: ")),
    Runner("bun", "javascript.bun", "tests", ("\nbun test v", "\nRan ", "(fail) ")),
    Runner("playwright", "javascript.playwright", "tests", _PLAYWRIGHT, ("playwright",), ("✘",)),
    Runner("ava", "javascript.ava", "tests", ("✘ [fail]: ", "\n  ─\n"), ("ava",), ("✘",)),
    Runner("go", "go.test", "tests", _GO_TEST),
    Runner("ctest", "other.ctest", "tests", ("Test project /",)),
    Runner("rspec", "other.rspec", "tests", (" to load)",)),
    Runner("phpunit", "other.phpunit", "tests", ("by Sebastian Bergmann", ", Assertions: ")),
    Runner("rustc", "rust.rustc", "diagnostics", _RUSTC, ("cargo",)),
    Runner("mypy", "python.mypy", "diagnostics", (": error:", "Success: no issues", " (checked ")),
    Runner(
        "pyright",
        "python.pyright",
        "diagnostics",
        (" - error: ", " error, ", " errors, "),
        ("pyright", "basedpyright"),
    ),
    Runner("ruff", "python.ruff", "diagnostics", (".py:", ".pyi:", ".ipynb:", "All checks passed!"), ("ruff",)),
    Runner("django", "python.django", "diagnostics", ("System check identified",)),
    Runner("gcc", "gcc", "diagnostics", _GCC, ("gcc", "g++", "cc", "clang")),
    Runner("javac", "javac", "diagnostics", (".java:",), ("javac",)),
    Runner("tsc", "javascript.tsc", "diagnostics", ("error TS",), ("tsc",)),
    Runner("biome", "javascript.biome", "diagnostics", (" ━━━", "\nChecked "), ("biome",), ("━━━",)),
    Runner(
        "oxlint",
        "javascript.oxlint",
        "diagnostics",
        (",-[", "╭─[", " [Error", "): ", " threads.\n"),
        ("oxlint",),
        (",-[", "╭─["),
    ),
    Runner("eslint", "javascript.eslint", "diagnostics", _ESLINT, ("eslint",)),
    Runner("webpack", "javascript.webpack", "diagnostics", ("ERROR in ", "ERROR[", "webpack"), ("webpack",)),
    Runner("go-build", "go.golangci", "diagnostics", (".go:", "0 issues."), ("golangci-lint",)),
    Runner("go-build", "go.build", "diagnostics", (".go:", *_GO_TEST)),
    Runner("python", "python.crash", "crash", ('  File "',)),
    Runner("node", "javascript.uncaught", "crash", ("\nNode.js v",)),
    Runner("vite", "builds.vite", "cause", ("error during build:", "✓ built in "), signs=("during build:",)),
    Runner("pip", "builds.pip", "cause", _PYTHON_INSTALLS, signs=("× ",)),
    Runner("npm", "builds.npm", "cause", ("npm error ", "npm ERR! ", "\nadded ", "\nup to date"), signs=("npm ERR!",)),
    Runner("linker", "builds.linker", "cause", _LINKERS),
    Runner("diagnostic", "unknown_tool", "fallback", (":",)),
)
CRASH_RUNNERS = frozenset(runner.name for runner in RUNNERS if runner.kind == "crash")
