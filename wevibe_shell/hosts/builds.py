"""Tells builds and tests from the other commands that an agent runs. Pure."""

import re

# These tools build or test whatever they are given.
TOOLS = frozenset(
    {"pytest", "unittest", "mypy", "pyright", "tox", "nox", "jest", "vitest", "mocha", "tsc", "eslint", "ctest"}
    | {"rspec", "phpunit", "gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "rustc", "ninja"}
)
# These do with one of their subcommands.
SUBCOMMANDS = {
    "cargo": {"test", "t", "build", "b", "check", "c", "clippy", "nextest"},
    "go": {"test", "build", "vet"},
    "ruff": {"check"},
    "node": {"--test"},
    "cmake": {"--build"},
    "manage.py": {"test"},
    **{name: {"test", "build"} for name in ("dotnet", "swift", "deno", "mix", "bazel", "zig")},
    **{name: {"test", "build"} for name in ("vite", "next", "ng", "playwright", "react-scripts")},
}
# These run the project's own scripts, whose names tell what they are.
SCRIPT_RUNNERS = frozenset(
    {"npm", "pnpm", "yarn", "bun", "turbo", "nx", "make", "just", "rake", "composer", "hatch"}
    | {"mvn", "mvnw", "gradle", "gradlew"}
)
SCRIPTS = frozenset({"t", "test", "tests", "spec", "build", "compile", "check", "typecheck", "lint", "verify", "all"})
NO_WORK = frozenset({"--version", "--help", "-h", "--init"})
# After one of these, a tool's name is a package's.
MANAGING = frozenset(
    {"install", "i", "add", "remove", "rm", "uninstall", "update", "upgrade", "pip", "sync", "list", "ls", "show"}
    | {"info", "view", "why", "init", "create", "link", "search"}
)
# What these are given is never run, whatever tool it names.
EVERYDAY = frozenset({"cat", "head", "tail", "grep", "rg", "sed", "ls", "find", "cd", "echo", "git", "which", "pip"})
PROGRAMS = TOOLS | SUBCOMMANDS.keys() | SCRIPT_RUNNERS


def may_name_a_build(line: str) -> bool:
    """A first look, which spares most commands the loading of everything else."""
    commands = (re.findall(r"[\w+.-]+", command) for command in re.split(r"[;&|(\n]", line))
    words = (word for command in commands if command and command[0] not in EVERYDAY for word in command)
    names = (word.removesuffix(".js").rstrip("0123456789.-") for word in words)
    return any(name in PROGRAMS or name == "py.test" for name in names)


def program_of_build(argv: tuple[str, ...]) -> str | None:
    """The tool or script runner by which the command builds or tests, if it does."""
    from wevibe_shell.runners.commands import LAUNCHERS, program

    if not NO_WORK.isdisjoint(argv):
        return None
    for at, name in enumerate(map(program, argv)):
        is_other_program = name not in PROGRAMS and (name.endswith(".py") if at else name not in LAUNCHERS)
        if name in MANAGING or is_other_program:
            break
        if _builds(name, argv[at + 1 :]) and argv[at - 1] not in ("--with", "--package", "--from"):
            return name
    return None


def _builds(name: str, words: tuple[str, ...]) -> bool:
    if name == "node":
        return "--test" in words
    if name in SUBCOMMANDS:
        return any(word in SUBCOMMANDS[name] for word in _leading(words))
    if name not in SCRIPT_RUNNERS:
        return name in TOOLS
    own = words[: words.index("--")] if "--" in words else words
    targets = [word for word in own if not word.startswith("-") and "=" not in word and not word.isdigit()]
    for target in targets:
        if not SCRIPTS.isdisjoint(re.split(r"[:_-]", target)):
            return "watch" not in target
        if target in MANAGING or target in ("exec", "dlx", "x"):
            return False
    return name == "make" and (not targets or (len(targets) == 1 and "-C" in own))


def _leading(words: tuple[str, ...]) -> tuple[str, ...]:
    """The words up to the first that is no option or toolchain, and so is the subcommand."""
    bare = (at for at, word in enumerate(words) if word[:1] not in "-+" and words[at - 1 : at] != ("-C",))
    return words[: next(bare, len(words)) + 1]
