"""Tells where copies of a memory remain, once it is forgotten or reworded on this machine."""

import os

from wevibe_shell.cli.common import Context, print_wrapped
from wevibe_shell.errors import WvError
from wevibe_shell.memory.model import Memory
from wevibe_shell.project.project import Project
from wevibe_shell.project.root import find_worktree
from wevibe_shell.sources import repository
from wevibe_shell.sources.outbox import SUMMARY_SOURCE
from wevibe_shell.sources.postgres import source as postgres
from wevibe_shell.sources.registry import memories_folder, why_off
from wevibe_shell.sources.source import LOCAL
from wevibe_shell.store import projects, repository_files
from wevibe_shell.text import visible

UNCHECKED = "If you shared it to postgres, a copy remains there. wv could not look: {}."


class Copies:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.here = Project(find_worktree())
        self.server_fault = ""  # A server that is down is waited for only once.

    def tell_of(self, memory: Memory, source: str) -> None:
        if source == LOCAL:
            lines = self._in_repositories(memory) + self._in_postgres(memory) + self._in_remory(memory)
        elif source == postgres.NAME:
            lines = [_how_to_unshare(memory.id)]
        elif source == repository.NAME:
            lines = []
        else:
            lines = [f"Its source, {source}, still holds it, and may offer it again."]
        for line in lines:
            print_wrapped(visible(line), "  ")

    def _in_repositories(self, memory: Memory) -> list[str]:
        db = self.context.db
        roots = {self.here.root, *projects.all_roots(db), *repository_files.roots(db)}
        paths = [os.path.join(memories_folder(root), f"{memory.id}.toml") for root in sorted(roots)]
        cure = "Delete that file; if it was committed, git's history keeps it."
        return [f"A copy remains in {shown_path(path)}. {cure}" for path in paths if os.path.lexists(path)]

    def _in_postgres(self, memory: Memory) -> list[str]:
        """The server hears nothing of a project that is private, or that it does not serve."""
        if postgres.NAME not in self.context.settings.own.values:
            return []
        project = self._project_of(memory)
        if project is None:
            return [UNCHECKED.format("its project is not on this machine")]
        if self.server_fault:
            return [UNCHECKED.format(self.server_fault)]
        server = postgres.Postgres(self.context.db, self.context.settings)
        try:
            if server.why_unused(project):
                return []
            if project.marker.private or memory.origin.private:
                return [UNCHECKED.format("it is private now")]
            return [_how_to_unshare(copy.memory.id) for copy in server.copies_of(memory, project)]
        except WvError as error:
            self.server_fault = str(error)
            return [UNCHECKED.format(error)]

    def _in_remory(self, memory: Memory) -> list[str]:
        project = self._project_of(memory) if memory.text.startswith("Task: ") else None
        if project and not why_off(SUMMARY_SOURCE, self.context.db, self.context.settings, project):
            return ["Remory is sent the summary of each task, so a copy may remain there."]
        return []

    def _project_of(self, memory: Memory) -> Project | None:
        if memory.origin.fingerprint in ("", self.here.fingerprint):
            return self.here
        for root in projects.roots_of(self.context.db, memory.origin.fingerprint):
            if os.path.isdir(root):
                return Project(find_worktree(root))
        return None


def shown_path(path: str) -> str:
    relative = os.path.relpath(path)
    return path if relative.startswith("../") else relative


def _how_to_unshare(id: str) -> str:
    return f"A copy remains in postgres. To take it back, run `wv memory unshare {id}`."
