"""Small projects on disk, run with the real tools."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from wevibe_shell.runners.model import Invocation
from wevibe_shell.runners.reading import Report, read_output


class Run(NamedTuple):
    output: bytes
    invocation: Invocation
    report: Report

    @property
    def identities(self):
        return {failure.identity for failure in self.report.failures}

    def failure(self, text=""):
        """The one failure whose identity holds this text."""
        found = [failure for failure in self.report.failures if text in failure.identity]
        assert len(found) == 1, (found, self.output.decode())
        return found[0]

    def on(self, red, text=""):
        """This run's verdict on a failure of an earlier one."""
        return self.report.verdict(red.failure(text), red.invocation)


class Project:
    def __init__(self, root, files):
        self.root = Path(root).resolve()
        self.write(files)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def replace(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write({name: text.replace(old, new)})

    def run(self, command, folder="", **variables):
        environment = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": str(self.root),
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup")),
            "LANG": "C.UTF-8",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "CARGO_NET_OFFLINE": "true",
            "CARGO_PROFILE_DEV_DEBUG": "0",
            **variables,
        }
        argv = tuple(shlex.split(command))
        done = subprocess.run(
            argv,
            cwd=self.root / folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        invocation = Invocation(argv, done.returncode, str(self.root), folder)
        return Run(done.stdout, invocation, read_output(done.stdout, invocation))
