"""A small project in which the real JavaScript tools run."""

import os

from tests.runners.real import Project
from tests.tools import need_npm

MANIFEST = '{"name": "shop", "version": "1.0.0", "jest": {"transform": {}}}'  # jest starts faster without Babel


class JsProject(Project):
    def __init__(self, folder, files):
        super().__init__(folder / "shop", {"package.json": MANIFEST, **files})
        self.tools = need_npm("runners")
        (self.root / "node_modules").mkdir()
        (self.root / "node_modules" / "vitest").symlink_to(self.tools / "vitest")

    def run(self, command, folder="", **variables):
        path = f"{self.tools / '.bin'}{os.pathsep}{os.environ['PATH']}"
        home = str(self.root.parent)
        return super().run(
            command, folder, PATH=path, HOME=home, TMPDIR=home, npm_config_update_notifier="false", **variables
        )
