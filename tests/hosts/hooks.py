"""Plays a host that wv does not know, through the JSON commands of `wv hook`."""

import json
import time


class Host:
    def __init__(self, project, session="s1", parent=None):
        self.project = project
        self.identity = {"host": "test", "session": session, "directory": str(project.root), "parent": parent}

    def call(self, word, **fields):
        done = self.project.wv("hook", word, input=json.dumps({**self.identity, **fields}))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def shell(self, command, env=None, **fields):
        """Run a line of shell and report it. Returns whether wv took the report in."""
        started = time.time()
        done = self.project.run("bash", "-c", f"exec 2>&1\n{command}", env=env)
        report = {"command": command, "output": done.stdout, "exit_code": done.returncode, "started": started}
        return self.call("run", **{**report, **fields})["observed"]


def wait_until(condition, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value
