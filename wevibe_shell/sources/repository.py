"""The memories that a project keeps in .wevibe/memories/, one TOML file each. The files are not trusted."""

import os
import re
import time
import tomllib
from itertools import islice
from typing import Any

from wevibe_shell.errors import WvError
from wevibe_shell.memory.model import Memory
from wevibe_shell.paths import write_atomically
from wevibe_shell.project.project import Project
from wevibe_shell.project.root import find_worktree
from wevibe_shell.project.unignore import shared_path, unignore
from wevibe_shell.redact import redact
from wevibe_shell.sources.registry import memories_folder
from wevibe_shell.sources.shared import MAX_RECORD_BYTES, incoming, outgoing
from wevibe_shell.sources.source import Answer, Offer, Question, Source
from wevibe_shell.store import repository_files
from wevibe_shell.store.connection import Database, transaction
from wevibe_shell.store.memories import LocalStore
from wevibe_shell.text import count_of, digest, one_line

NAME = "repository"
TAG = "repo:"
MAX_FILES = 5000
MAX_DOTS = 500  # in a line. tomllib needs quadratic time and memory for a dotted key
BATCH = 20
HEADER = "# A lesson that wv offers to whoever meets this error. Edit it freely; delete it to withdraw it.\n"
DETAILS_NOTE = "\n# The fix above as data, for matching. It is ignored once it and the text differ.\n"


class Repository(Source):
    def search(self, question: Question, deadline: float) -> Answer:
        collection = RepositoryIndex(self.db, question.project)
        problem = collection.refresh(deadline)
        offers = [
            Offer(match, NAME, notes=(f"in {_shown(collection.file_of(match.memory.id))}",))
            for match in collection.store.search(question.query)
        ]
        return Answer(offers, problem)

    def check(self, project: Project, deadline: float) -> str:
        collection = RepositoryIndex(self.db, project)
        if problem := collection.refresh(deadline):
            raise WvError(problem)
        return count_of(collection.store.count(), "memory", "memories")


class RepositoryIndex:
    """The index of one worktree's files."""

    def __init__(self, db: Database, project: Project) -> None:
        self.db = db
        self.project = project
        self.store = LocalStore(db, collection=project.root)

    def refresh(self, deadline: float) -> str:
        """Index what changed, until the deadline, and say what is left out."""
        stamps = _stamps(self.project)
        known = repository_files.stamps(self.db, self.project.root)
        if gone := known.keys() - stamps.keys():
            self._drop(gone)
        changed = [(id, name, stamp) for id, (name, stamp) in stamps.items() if known.get(id) != stamp]
        while changed:
            with transaction(self.db):
                for file in changed[:BATCH]:
                    self._index(*file)
            del changed[:BATCH]
            if changed and time.monotonic() > deadline:
                self._drop({id for id, _, _ in changed if id in known})
                return f"{count_of(len(changed), 'file is', 'files are')} not indexed yet; the next search goes on"
        return self._broken()

    def file_of(self, memory: str) -> str:
        return repository_files.name_of(self.db, self.project.root, memory)

    def _index(self, id: str, name: str, stamp: str) -> None:
        problem = ""
        try:
            self.store.put(_read(self.project, name, id))
        except WvError as error:
            problem = str(error)
            self.store.remove(id)
        repository_files.put(self.db, self.project.root, id, one_line(redact(name), 60), stamp, problem)

    def _drop(self, ids: set[str]) -> None:
        with transaction(self.db):
            for id in ids:
                self.store.remove(id)
                repository_files.remove(self.db, self.project.root, id)

    def _broken(self) -> str:
        problems = repository_files.problems(self.db, self.project.root)
        broken = [f"{_shown(name)} ({problem})" for name, problem in problems]
        more = f" and {len(broken) - 3} more" if len(broken) > 3 else ""
        return f"skipped {', '.join(broken[:3])}{more}" if broken else ""


def write_file(project: Project, memory: Memory) -> str:
    """Write the memory's file where git sees it, and return its path."""
    name = f"memories/{memory.id}.toml"
    path = shared_path(project.worktree, name)
    write_atomically(path, _file_text(file_record(memory)).encode(), 0o644)
    unignore(project.worktree, name, ["!memories/", "!memories/*.toml"])
    return path


def files_holding(db: Database, id: str) -> list[str]:
    """The file of a repository's memory, in each worktree that still has it."""
    paths = []
    for root in repository_files.roots(db):
        if repository_files.name_of(db, root, id) and os.path.isdir(memories_folder(root)):
            name, _ = _stamps(Project(find_worktree(root))).get(id, ("", ""))
            if name:
                paths.append(os.path.join(memories_folder(root), name))
    return paths


def drop_from_indexes(db: Database, id: str) -> None:
    for root in repository_files.roots(db):
        LocalStore(db, collection=root).remove(id)
        repository_files.remove(db, root, id)


def file_record(memory: Memory) -> dict[str, Any]:
    """A file's origin is its repository, and its signature follows from the excerpt, which a person may edit."""
    record = _without_derived(outgoing(memory))
    record.pop("origin", None)
    return record


def as_toml(record: dict[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(record, multiline_strings=True)


def _file_text(record: dict[str, Any]) -> str:
    """What a reviewer has to read comes first."""
    text = HEADER + as_toml({name: value for name, value in record.items() if name != "details"})
    if "details" in record:
        text += DETAILS_NOTE + as_toml({"details": record["details"]})
    return text


def _shown(name: str) -> str:
    return f".wevibe/memories/{name}"


def _stamps(project: Project) -> dict[str, tuple[str, str]]:
    """Each file's name and stamp, by an id that no file can choose: it comes from the project and the name."""
    folder = memories_folder(project.root)
    if os.path.realpath(folder) != folder or not os.path.isdir(folder):
        raise WvError(f"{_shown('')} is a link or not a folder; replace it with a folder")
    with os.scandir(folder) as listing:
        entries = list(islice(listing, MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        raise WvError(f"{_shown('')} holds over {MAX_FILES:,} files; keep so many in PostgreSQL")
    stamps = {}
    for entry in entries:
        if entry.name.endswith(".toml"):
            status = entry.stat(follow_symlinks=False)
            stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            stamps[f"{TAG}{digest(project.fingerprint, entry.name)[:16]}"] = entry.name, stamp
    return stamps


def _read(project: Project, name: str, id: str) -> Memory:
    record = _without_derived(_parse(os.path.join(memories_folder(project.root), name)))
    origin = {"fingerprint": project.fingerprint, "name": project.name, "language": project.metadata.language}
    return incoming({**record, "origin": origin}, id)


def _parse(path: str) -> dict[str, Any]:
    """Its errors quote nothing of the file, as an agent may read them."""
    if os.path.islink(path) or not os.path.isfile(path):
        raise WvError("not a plain file")
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_RECORD_BYTES + 1)
        if len(data) > MAX_RECORD_BYTES:
            raise WvError(f"over {MAX_RECORD_BYTES // 1024} KiB")
        if any(line.count(b".") > MAX_DOTS for line in data.split(b"\n")):
            raise WvError(f"a line has over {MAX_DOTS} dots")
        return tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise WvError(error.strerror) from None
    except UnicodeDecodeError:
        raise WvError("not UTF-8") from None
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line \d+(?=, column \d+\)$)", str(error))
        raise WvError(f"not valid TOML {place[0]}" if place else "not valid TOML") from None


def _without_derived(record: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(signature := record.get("signature"), dict):
        return record
    derived = ("digest", "bare", "version", *(["summary"] if "excerpt" in signature else []))
    return {**record, "signature": {name: value for name, value in signature.items() if name not in derived}}
