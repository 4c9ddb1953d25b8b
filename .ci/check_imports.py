"""Fails if a module imports one that stands above it in the layout."""

import ast
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "wevibe_shell"
LAYERS = [
    *("__main__", "main", "cli", "learning", "hosts", "install", "loop", "upkeep", "findings", "gate", "sources"),
    *("store", "project", "rules", "silencing", "matching", "memory", "runners", "shell", "process", "error_messages"),
    *("settings", "log", "redact", "disks", "paths", "file_kinds", "text", "sieve", "quick_json", "checks", "errors"),
    *("__version__", "__init__"),
]
PURE = ("rules", "silencing", "matching", "shell")
IMPURE_MODULES = ("subprocess", "sqlite3", "pathlib", "shutil", "time")


def imported_layers(path: Path) -> list[tuple[int, str]]:
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            found += [(node.lineno, name[1]) for name in names if name[0] == PACKAGE.name and name[1:]]
    return found


def impurities(path: Path) -> list[tuple[int, str]]:
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            found += [(node.lineno, f"imports {name}") for name in names if name in IMPURE_MODULES]
        elif isinstance(node, ast.Name) and node.id == "open":
            found.append((node.lineno, "opens a file"))
    return found


def problems() -> list[str]:
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if layer not in LAYERS:
            found.append(f"{path}: {layer} has no place in LAYERS")
            continue
        above = LAYERS[: LAYERS.index(layer)]
        found += [f"{path}:{line}: {layer} imports {name}" for line, name in imported_layers(path) if name in above]
        if layer in PURE:
            found += [f"{path}:{line}: {layer} is pure, but {what}" for line, what in impurities(path)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
