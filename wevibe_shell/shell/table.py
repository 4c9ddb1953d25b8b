"""What each command is, for aliases, shims, hooks and rules alike. `kinds.py` reads it, and the shim is made from it.

A command is read word by word. Each word leads to a kind, which ends the reading, or to another entry of the table.
Names are shell patterns, with spaces between them. Every hook loads this file, so it imports nothing.
"""

CHECK = "CHECK"  # tests or lints, and changes nothing
BUILD = "BUILD"  # builds, generates, migrates or runs a task, and so may be a cure
INSTALL = "INSTALL"
LOOK = "LOOK"  # only reads, or answers by its status
SET_UP = "SET_UP"  # prepares the shell for the next command
OTHER = "OTHER"  # a script, a server, a REPL, an edit
OBSERVED = (CHECK, BUILD, INSTALL)
KINDS = (*OBSERVED, LOOK, SET_UP, OTHER)

SKIP = "SKIP"  # the same entry reads the next word
VALUE = "VALUE"  # the same entry reads the word after the next
PROGRAM = "PROGRAM"  # the entry of the program that this word names reads on


class Entry:
    """
    words: where each word leads. The first pattern that matches counts.
    valued: the options that take a value. Other options, and settings such as A=1, are skipped.
    other: where any other word leads.
    alone: the kind if the words end here.
    unknown: where a word leads that should have named a program.
    """

    def __init__(
        self, words: dict[str, str], valued: str = "", other: str = OTHER, alone: str = OTHER, unknown: str = OTHER
    ) -> None:
        rows = [*words.items(), (valued, VALUE), ("-* +* *=*", SKIP), ("*", other)]
        self.rows = [(patterns.split(), target) for patterns, target in rows if patterns]
        self.valued = valued.split()
        self.alone = alone
        self.unknown = unknown


def _always(kind: str, unless: str = "") -> Entry:
    return Entry({unless: OTHER}, other=kind, alone=kind)


def _runs(valued: str = "") -> Entry:
    return Entry({"[0-9]*": SKIP}, valued, other=PROGRAM, unknown="any-program")


def _with_word(words: str) -> str:
    """Names in which a word starts so: `test` gives `tests`, `test:unit` and `unit-test`."""
    return " ".join(f"{word}* *[:_-]{word}*" for word in words.split())


# With one of these anywhere, a tool does no work, or it serves an editor.
ASKING = (
    "-h --help --version --init --co --collect-only --fixtures --markers --list --listTests --showConfig --dry-run"
    " --stdio --lsp --stdin --stdin-filename --stdin-filename=* --stdin-file-path=*"
)
SHELLS = "sh bash zsh dash"
INSTALLING = "install i ci add sync uninstall remove rm update upgrade"
_LISTING = "list ls ll show freeze why info view outdated search help tree audit"
_JS_CHECKERS = "jest vitest mocha _mocha ava tap tsc vue-tsc tsgo eslint oxlint stylelint svelte-check knip"
_JS_TOOLS = "vite next nuxt astro ng react-scripts playwright cypress webpack biome prettier prisma turbo nx lerna"
_JS_VALUED = "--prefix --cwd --dir -C --workspace --filter -F --package --loglevel --reporter"
_UV_VALUED = (
    "--with -w --with-requirements --with-editable --from --python -p --package --project --directory --extra --group"
    " --only-group --no-group --env-file --index --index-url --config-file --cache-dir --color"
)
_SERVERS = "dev start serve preview storybook shell console repl studio debug logs ssh psql"

# A project's own scripts, targets and recipes: any name, but those of servers and shells.
_TASKS = {
    "help list": LOOK,
    _with_word("build"): BUILD,
    "dev dev[:_-]* start* serve* run up cli node tsx ts-node nodemon": OTHER,
    f"t spec {_JS_CHECKERS} " + _with_word("test lint check typecheck e2e cov verify validate clippy vet"): CHECK,
    " ".join(f"{word} {word}[:_-]* *[:_-]{word}" for word in _SERVERS.split()) + " *server": OTHER,
}
_SCRIPTS = {"./* /* *.[jt]s *.[jt]sx *.[cm][jt]s": OTHER, **{name: name for name in _JS_TOOLS.split()}, **_TASKS}
# pnpm, yarn and bun take a script or a program where npm takes only its own subcommands.
_JS_WORDS = {
    "run run-script": "script",
    "recursive workspaces foreach": SKIP,
    "workspace": VALUE,
    "exec x dlx": "npx",
    f"{INSTALLING} up dedupe rebuild": INSTALL,
    f"{_LISTING} bin root whoami -v": LOOK,
    "init create config login logout publish link unlink version pm store cache set env": OTHER,
    **_SCRIPTS,
}
_PACKAGES = {f"{INSTALLING} lock require": INSTALL, _LISTING: LOOK}
_PROJECT = {"run": "uvx", "test check": CHECK, "build": BUILD, **_PACKAGES}

# These run the rest of their words, and change nothing about what the command is.
WRAPPERS = {
    "env": _runs("-u"),
    "time exec wv": _runs(),
    "command": Entry({"-v -V": LOOK}, other=PROGRAM),
    "nice": _runs("-n"),
    "stdbuf": _runs("-o -e -i"),
    "timeout": _runs("-s -k --signal --kill-after"),
}
# These may run a tool that is named later on the line.
LAUNCHERS = {
    "python python[23] python3.* pypy pypy3": Entry(
        {"-m": "uvx", "-mpytest -munittest": CHECK, "manage.py */manage.py": "manage.py", "-c -V": LOOK, "-": OTHER},
        "-X -W",
    ),
    "uv": Entry({"pip": "pip", "tool": SKIP, **_PROJECT}, _UV_VALUED),
    "uvx": Entry({"build": BUILD}, _UV_VALUED, other=PROGRAM),
    "poetry pipenv pdm pipx rye": Entry(_PROJECT, "-C --directory -P --project"),
    "hatch pixi": Entry({"run": "task-or-program", **_PROJECT}, "-e"),
    "conda mamba micromamba rustup": Entry({"run": "program-later", **_PACKAGES}),
    "coverage": Entry({"run": SKIP, "-m": "uvx", "report": CHECK}, "--source --rcfile", other=PROGRAM),
    "mise": Entry(
        {"run r": "script", "exec x": "program-after-dashes", "watch": BUILD, **_PACKAGES}, "-C --cd -E --env"
    ),
    "npm": Entry(
        {"test t tst": CHECK, "run run-script": "script", "exec x": "npx", "rebuild": INSTALL, "-v": LOOK, **_PACKAGES},
        f"{_JS_VALUED} -w",
    ),
    "pnpm": Entry(_JS_WORDS, _JS_VALUED, other=BUILD),
    "yarn": Entry(_JS_WORDS, _JS_VALUED, other=BUILD, alone=INSTALL),
    "bun": Entry({"-e -p --eval --print": OTHER, **_JS_WORDS}, _JS_VALUED, BUILD),
    "npx pnpx bunx": _runs(f"{_JS_VALUED} -p -w"),
    "node nodejs": Entry({"--test */jest */jest.js */vitest.mjs */mocha */mocha.js */tsc": CHECK, "-e -p -v": LOOK}),
    "bundle": Entry({"exec": "uvx", **_PACKAGES}, alone=INSTALL),
    "php cross-env ccache sudo": _runs(),
    "c8 nyc dotenv xvfb-run": Entry({}, other=PROGRAM, unknown=SKIP),
    "docker docker-compose podman": Entry(
        {"compose": SKIP, "run exec": "program-later", "build": BUILD, "up": "docker-up", "ps logs images": LOOK},
        "-f --file -p --profile",
    ),
}
# These run the project's own scripts, which may start any tool.
TASK_RUNNERS = {
    "make gmake": Entry(
        {"-n -q -p -v --question --just-print -*[np]q* -*q[np]*": LOOK, "[0-9]*": SKIP, **_TASKS},
        "-C -f -I -o -W --directory --file",
        other=BUILD,
        alone=BUILD,
    ),
    "just": Entry(
        {"-l -s -n --show --summary --evaluate --dump --completions": LOOK, "-e --edit --choose": OTHER, **_TASKS},
        "-f --justfile -d --working-directory",
        other=BUILD,
        alone=BUILD,
    ),
    "turbo nx lerna rake task": Entry({"run run-many": SKIP, **_TASKS}, f"{_JS_VALUED} -w", other=BUILD),
    "mvn mvnw gradle gradlew sbt": Entry({"*[:t][rR]un": OTHER, **_TASKS}, "-pl -p -f", other=BUILD),
    "composer": Entry({"run run-script": SKIP, **_PACKAGES, **_TASKS}),
    "tox nox": _always(CHECK, unless="-l"),
    "pre-commit": Entry({"run": CHECK}),
    "test*.sh run*test*.sh check*.sh lint*.sh": _always(CHECK),
    "build*.sh": _always(BUILD),
}
TOOLS = {
    "pytest py.test ptw pytest-watch pytest-watcher": _always(CHECK, unless="-V"),
    "unittest mypy pyright basedpyright flake8 pylint ctest rspec phpunit rubocop shellcheck": _always(CHECK),
    _JS_CHECKERS: _always(CHECK, unless="-v list"),
    "ruff ty": Entry({"check": CHECK, "format": "prettier"}, "--config"),
    "prettier black isort": Entry({"--check -c --check-only --diff": CHECK}, other=SKIP),
    "biome": Entry({"check ci lint": CHECK, "format": "format-unless-written"}),
    "golangci-lint": Entry({"run": CHECK}),
    "cargo": Entry(
        {
            "test t nextest check c clippy": CHECK,
            "build b doc": BUILD,
            "fmt": "prettier",
            "watch": "cargo-watch",
            f"{INSTALLING} fetch": INSTALL,
            f"{_LISTING} metadata": LOOK,
        },
        "-C -Z --color --config",
    ),
    "go": Entry(
        {"test vet": CHECK, "build generate": BUILD, "mod": SKIP, "get install tidy download": INSTALL, "list": LOOK},
        "-C",
    ),
    "vite next nuxt astro ng react-scripts dotnet swift deno mix bazel zig flutter dart": Entry(
        {"test lint check": CHECK, "build compile generate": BUILD}
    ),
    "playwright cypress": Entry({"test run": CHECK, "install install-deps": INSTALL}),
    "webpack rollup esbuild tsup": _always(BUILD, unless="serve server s --serve*"),
    "gcc g++ cc c++ clang clang++ gcc-[0-9]* g++-[0-9]* clang-[0-9]* javac rustc ninja cmake": _always(BUILD),
    "protoc sphinx-build graphql-codegen": _always(BUILD),
    "manage.py django-admin django": Entry({"test check": CHECK, "migrate makemigrations collectstatic": BUILD}),
    "alembic": Entry({"upgrade downgrade revision stamp": BUILD, "check": CHECK}, "-c -n -x"),
    "prisma drizzle-kit sqlc buf sqlx diesel rails maturin mkdocs": Entry(
        {"db": SKIP, "generate migrate migration push build develop db:*": BUILD, "test lint validate": CHECK}
    ),
    "pip pip3 pip3.* gem apt apt-get apk dnf brew": Entry({**_PACKAGES, "check": CHECK}),
    SHELLS: Entry({"-*c": OTHER}, other=PROGRAM),
}
# Their last lines count every failure of the run.
SUM_UP = frozenset({"pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "mypy", "ctest"})
# These print a file, which may be the log of an old run.
READERS = "cat tail head grep egrep rg less more"
EVERYDAY = {
    "cd pushd popd source . export unset set deactivate : ( )": _always(SET_UP),
    f"{READERS} ls pwd wc echo printf date exit true false sleep which type diff cmp test [": _always(LOOK),
    "find tree stat file printenv sort uniq cut tr awk jq tee nl du ps": _always(LOOK),
    "sed": Entry({"-i* -[a-zA-Z]i* --in-place*": OTHER}, other=SKIP, alone=LOOK),
    "git": Entry({"status diff log show grep blame ls-files rev-parse add commit push": LOOK}, "-C -c"),
    "rm mv cp mkdir touch chmod ln": _always(OTHER),
}
# Entries that no program is named after.
PARTS = {
    "any-command": Entry({}, other=PROGRAM, unknown="any-program"),
    "script": Entry(_SCRIPTS, f"{_JS_VALUED} -w", other=BUILD, alone=LOOK),
    "any-program": Entry({f"--version --help -V {_LISTING} test* lint* check*": LOOK}),
    "program-later": Entry({}, "-n --name -p -e -v -w -u", other=PROGRAM, unknown=SKIP),
    "program-after-dashes": Entry({"--": "any-command"}, other=SKIP),
    "task-or-program": Entry(_TASKS, "-e", other=PROGRAM, unknown=BUILD),
    "docker-up": Entry({"-d --detach --wait": BUILD}, other=SKIP),
    "format-unless-written": Entry({"--write --fix": OTHER}, other=SKIP, alone=CHECK),
    "cargo-watch": Entry({"run run?* -xrun": OTHER}, other=SKIP, alone=CHECK),
}
PROGRAMS = {**WRAPPERS, **LAUNCHERS, **TASK_RUNNERS, **TOOLS, **EVERYDAY}
ENTRIES = {name: entry for names, entry in {**PROGRAMS, **PARTS}.items() for name in names.split()}


def names_in(section: dict[str, Entry]) -> frozenset[str]:
    return frozenset(" ".join(section).split())
