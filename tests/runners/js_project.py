"""A small project in which the real JavaScript tools run."""

import os
import subprocess
from typing import NamedTuple

from tests.tools import need_npm
from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import Report, read_output


class Ran(NamedTuple):
    report: Report
    invocation: Invocation
    output: bytes

    @property
    def failures(self):
        return self.report.failures

    def failure(self, name):
        [found] = [one for one in self.failures if name in (one.name, one.code)]
        return found

    def verdict(self, red, name=None):
        """What this run shows about a failure of an earlier one: the named one, or the only one."""
        [failure] = [red.failure(name)] if name else red.failures
        return self.report.verdict(failure, red.invocation)


class Project:
    def __init__(self, folder, files):
        self.root = folder.resolve() / "shop"
        self.home = folder
        self.write({"package.json": '{"name": "shop", "version": "1.0.0"}', **files})
        self.tools = need_npm("runners")
        (self.root / "node_modules").mkdir()
        (self.root / "node_modules" / "vitest").symlink_to(self.tools / "vitest")

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write({name: text.replace(old, new)})

    def run(self, *argv, folder="", **variables):
        environment = {
            "PATH": f"{self.tools / '.bin'}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "npm_config_update_notifier": "false",
            **variables,
        }
        done = subprocess.run(
            argv,
            cwd=self.root / folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        invocation = Invocation(argv, done.returncode, str(self.root), folder)
        return Ran(read_output(done.stdout, invocation), invocation, done.stdout)
