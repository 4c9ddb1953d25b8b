"""Changes to the user's files, gathered in memory and then written together."""

import os
import stat
from contextlib import suppress

from wevibe_shell.errors import WvError
from wevibe_shell.paths import remove, write_atomically

MAX_FILE_BYTES = 4 << 20
BOM = "\ufeff"


class File:
    """`text` has no BOM, and plain newlines. `exists` and `text` start as on disk, and are then set at will."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.real = os.path.realpath(path)
        self.before = _read(path)
        self.exists = self.before is not None
        text = (self.before or b"").decode(errors="surrogateescape")
        self.bom = BOM if text.startswith(BOM) else ""
        self.newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self.text = text.removeprefix(BOM).replace(self.newline, "\n")

    @property
    def after(self) -> bytes | None:
        text = self.bom + self.text.replace("\n", self.newline)
        return text.encode(errors="surrogateescape") if self.exists else None

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "keep"
        return "create" if self.before is None else "change" if self.exists else "remove"


def read_text(path: str) -> str:
    return File(path).text


class Draft:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}

    def file(self, path: str) -> File:
        file = File(path)
        return self.files.setdefault(file.real, file)

    def changed(self) -> list[File]:
        return [file for file in self.files.values() if file.action != "keep"]

    def require_writable(self) -> None:
        for file in self.changed():
            folder = os.path.dirname([file.real, *missing_folders(file.real)][-1])
            for path in (folder, file.real):
                if os.path.exists(path) and not os.access(path, os.W_OK):
                    raise WvError(f"{path} is read-only; make it writable, or choose another with --config-dir")

    def write(self) -> None:
        """All files or none."""
        written: list[File] = []
        try:
            for file in self.changed():
                _write(file.real, file.after)
                written.append(file)
        except OSError:
            for file in written:
                _write(file.real, file.before)
            raise


def missing_folders(path: str) -> list[str]:
    """The folders that a file at this path would need, deepest first."""
    folder = os.path.dirname(path)
    return [] if os.path.lexists(folder) else [folder, *missing_folders(folder)]


def remove_empty(folders: list[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def _read(path: str) -> bytes | None:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise WvError(f"{path} is not a plain file; move it away")
    except FileNotFoundError:
        return None
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise WvError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB, which wv does not edit; make it smaller")
    if b"\0" in data:
        raise WvError(f"{path} is not UTF-8 text; save it as that")
    return data


def _write(path: str, data: bytes | None) -> None:
    if data is None:
        return remove(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    old = os.stat(path) if os.path.exists(path) else None
    write_atomically(path, data)
    if old:
        with suppress(PermissionError):
            os.chown(path, old.st_uid, old.st_gid)
        os.chmod(path, stat.S_IMODE(old.st_mode))
    return None
