"""What kind of file a path is, and how to read one from a project that is not trusted."""

import os

MAX_TEXT_BYTES = 1_000_000

# Made by tools, whether or not the project remembered to ignore them.
GENERATED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".wevibe", ".jev-gate", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
    | {".hypothesis", ".tox", ".nox", ".venv", "site-packages", "node_modules", ".next", ".turbo", ".nyc_output"}
)
SCRATCH_SUFFIXES = (".pyc", ".swp", ".swo", ".swx", "~", ".DS_Store", ".log", ".coverage", ".tsbuildinfo")
MANIFESTS = frozenset(
    {"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile", ".python-version", "package.json"}
    | {".nvmrc", ".babelrc", "Cargo.toml", "rust-toolchain.toml", "go.mod", "Gemfile", "composer.json", "pom.xml"}
    | {"build.gradle", "CMakeLists.txt", "Makefile"}
)
MANIFEST_PREFIXES = ("requirements", "tsconfig", "jest.config.", "vitest.config.", "vite.config.", "babel.config.")
LOCK_SUFFIXES = (".lock", "package-lock.json", "pnpm-lock.yaml", "go.sum", ".lockb")
SOURCE_SUFFIXES = (
    *(".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".rs", ".go"),
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".kt", ".rb", ".php", ".cs", ".swift", ".sh", ".sql"),
)


def is_generated(path: str) -> bool:
    return path.endswith(SCRATCH_SUFFIXES) or in_generated_folder(path)


def in_generated_folder(path: str) -> bool:
    return not GENERATED_FOLDERS.isdisjoint(path.split("/"))


def is_manifest(path: str) -> bool:
    name = os.path.basename(path)
    return name in MANIFESTS or name.startswith(MANIFEST_PREFIXES)


def is_lock_file(path: str) -> bool:
    return path.endswith(LOCK_SUFFIXES)


def is_source(path: str) -> bool:
    """A file that people write, as opposed to one that a run may leave behind."""
    return not is_lock_file(path) and (path.endswith(SOURCE_SUFFIXES) or is_manifest(path))


def as_text(data: bytes) -> str | None:
    """None for what is binary or too large to diff."""
    if len(data) > MAX_TEXT_BYTES or b"\0" in data:
        return None
    return data.decode("utf-8-sig", errors="replace")


def read_text(root: str, path: str) -> str | None:
    """A plain text file of the project. A link that leads out of the root is not followed."""
    full = os.path.realpath(os.path.join(root, path))
    if not full.startswith(os.path.join(root, "")) or not os.path.isfile(full):
        return None
    try:
        with open(full, "rb") as file:
            return as_text(file.read(MAX_TEXT_BYTES + 1))
    except OSError:
        return None


def list_folder(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []
