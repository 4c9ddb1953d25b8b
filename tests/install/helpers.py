"""What the tests of the shell set-up share."""

import os

from tests.tools import need

FAILING = {"test_a.py": "def test_sum():\n    assert 1 + 1 == 3\n"}


def tree(folder):
    """Everything under a folder, with bytes and modes."""
    return {
        path.relative_to(folder).as_posix(): (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def set_up(project):
    """Install the shell set-up, mark the project, and return the shim folder."""
    project.green("install", "shell")
    project.green("init")
    return project.world.state / "shims"


def path_of(*folders):
    return {"PATH": os.pathsep.join(map(str, folders))}


def in_shell(project, shell, script, **options):
    """Run a script after the shell has read its rc file."""
    return project.run(need(shell), "-ic", script, **options)


def runs(world):
    """How many runs wv has seen."""
    if not (world.state / "wv.db").exists():
        return 0
    return world.sql("SELECT total(total) FROM counters WHERE name = 'runs'")[0][0]
