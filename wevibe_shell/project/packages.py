"""The Python and Node packages that a command can load, read from their folders."""

import json
import os
from collections.abc import Iterator, Mapping

from wevibe_shell.project.files import list_folder, read_text

MAX_NODE_PACKAGES = 300
SCRIPT_START = 512  # bytes; pip puts a long path to the interpreter on the second line
# These run a command in the project's own environment, wherever they are installed.
OWN_ENVIRONMENT = ("uv", "poetry", "pdm")


def python_prefixes(folders: list[str], program: str, environment: Mapping[str, str]) -> list[str]:
    """The installations that the command may use, likeliest first. It ran in the first of `folders`."""
    own = _prefixes_of(program, folders[0], environment)
    prefixes = [
        *own,
        environment.get("VIRTUAL_ENV", ""),
        environment.get("CONDA_PREFIX", ""),
        *(os.path.join(folder, name) for folder in folders for name in (".venv", "venv")),
        os.path.expanduser("~/.local"),
        *([] if own else _prefixes_of("python3", folders[0], environment)),
    ]
    if os.path.basename(program) in OWN_ENVIRONMENT:
        prefixes.insert(0, os.path.join(folders[-1], ".venv"))
    return list(filter(None, dict.fromkeys(prefixes)))


def installed_packages(folders: list[str], prefixes: list[str], environment: Mapping[str, str]) -> dict[str, str]:
    """Each name with its version."""
    return dict([*_python_packages(folders, prefixes, environment), *_node_packages(folders)])


def _python_packages(
    folders: list[str], prefixes: list[str], environment: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    sites = [
        f"{prefix}/lib/{python}/{kind}-packages"
        for prefix in prefixes
        for python in list_folder(f"{prefix}/lib")
        if python.startswith("python")
        for kind in ("site", "dist")
    ]
    # Last comes what Python looks at first, so that its version stands.
    for site in reversed([*filter(None, environment.get("PYTHONPATH", "").split(":")), *sites]):
        for entry in list_folder(os.path.join(folders[0], site)):
            if entry.endswith((".dist-info", ".egg-info")) and "-" in (stem := entry.rpartition(".")[0]):
                name, version = stem.split("-")[:2]
                yield name.lower().replace("_", "-"), version


def _prefixes_of(program: str, directory: str, environment: Mapping[str, str]) -> list[str]:
    """The installations that a program may come from: the folders above a bin/."""
    for folder in [directory] if "/" in program else environment.get("PATH", "").split(":"):
        path = os.path.join(folder, program)
        if not os.path.isfile(path):
            continue
        prefix = os.path.dirname(os.path.dirname(path))
        if os.path.basename(os.path.dirname(path)) == "shims":
            versions = (f"{prefix}/versions/{version}" for version in _pyenv_versions(prefix, directory, environment))
            name = os.path.basename(program)
            if prefix := next((version for version in versions if os.path.isfile(f"{version}/bin/{name}")), ""):
                return [prefix]
        elif os.path.isfile(f"{prefix}/pyvenv.cfg"):
            return [prefix]
        elif not _is_python(path):  # Where make or a shell lies says nothing of the Python that it starts.
            return []
        elif prefix == "/usr":  # pip puts the packages of the system's Python beside it
            return ["/usr/local", prefix]
        else:  # pipx and `uv tool` link to an environment of the tool's own
            return [os.path.dirname(os.path.dirname(os.path.realpath(path))), prefix]
    return []


def _is_python(path: str) -> bool:
    """The interpreter, or a script that names it at its start."""
    if os.path.basename(path).startswith(("python", "pypy")):
        return True
    try:
        with open(path, "rb") as file:
            start = file.read(SCRIPT_START)
    except OSError:
        return False
    return start.startswith(b"#!") and b"python" in start


def _pyenv_versions(pyenv_root: str, directory: str, environment: Mapping[str, str]) -> list[str]:
    """The installed versions that pyenv selects here. Asking pyenv would take longer than all the rest of a run."""
    installed = list_folder(f"{pyenv_root}/versions")
    folders = (directory.rsplit("/", levels)[0] or "/" for levels in range(directory.count("/") + 1))
    files = [*((folder, ".python-version") for folder in folders), (os.path.realpath(pyenv_root), "version")]
    chosen = environment.get("PYENV_VERSION") or next(filter(None, (read_text(*file) for file in files)), "")
    newest_first = sorted(installed, key=lambda version: [part.zfill(4) for part in version.split(".")], reverse=True)
    # "3.12" stands for the newest 3.12.x.
    return [it for name in chosen.replace(":", " ").split() for it in newest_first if f"{it}.".startswith(f"{name}.")]


def _node_packages(folders: list[str]) -> Iterator[tuple[str, str]]:
    for folder in reversed(folders):
        modules = os.path.join(folder, "node_modules")
        names = []
        for name in list_folder(modules):
            names += [f"{name}/{inner}" for inner in list_folder(f"{modules}/{name}")] if name[0] == "@" else [name]
        if names:
            # Reading every version would be slow, so those of indirect packages go unseen.
            declared = _package_json(folder)
            direct = str([declared.get("dependencies"), declared.get("devDependencies")])
            for name in names:
                if not name.startswith("."):
                    wanted = len(names) <= MAX_NODE_PACKAGES or f"'{name}'" in direct
                    yield name, str(_package_json(f"{modules}/{name}").get("version", "")) if wanted else ""


def _package_json(folder: str) -> dict[str, object]:
    try:
        with open(os.path.join(folder, "package.json"), "rb") as file:
            document = json.loads(file.read(1 << 20))
    except (OSError, ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}
