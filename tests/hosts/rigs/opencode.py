"""A real OpenCode, of either line, talking to a scripted model on loopback."""

import json
import os
import platform
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.hosts.tmux import Tmux
from tests.tools import need_npm

CONTEXT_LIMIT = 100_000
CPU = "arm64" if platform.machine() == "aarch64" else "x64"
PACKAGES = {1: f"opencode-linux-{CPU}", 2: f"@opencode/cli-linux-{CPU}"}


@dataclass
class Request:
    headers: dict
    body: dict

    @property
    def session(self):
        return self.headers.get("x-opencode-session-id")

    @property
    def kind(self):
        first, *_, last = self.texts()
        if first.startswith("You are a title generator") or last.endswith("Reply with only the title."):
            return "title"
        return "agent" if self.body.get("tools") and "<template>" not in last else "compaction"

    def texts(self, role=None):
        contents = (
            message.get("content") or "" for message in self.body["messages"] if role in (None, message["role"])
        )
        return [it if isinstance(it, str) else "".join(part.get("text", "") for part in it) for it in contents]

    def count(self, text):
        return sum(message.count(text) for message in self.texts())


class Model(ThreadingHTTPServer):
    """Each request of an agent takes the next step: text, a list of tool calls, or a function that returns either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps = []
        self.requests = []
        self.full = False  # The next answer reports a full context, so the host compacts.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def chunks(self, request):
        self.requests.append(request)
        if request.kind != "agent":
            step = "## Objective\n- Scripted"
        elif callable(step := self.steps.pop(0) if self.steps else "out of steps"):
            step = step()
        if isinstance(step, str):
            delta, finish = {"content": step}, "stop"
        else:
            calls = [
                {"index": at, "id": f"c{len(self.requests)}-{at}", "type": "function", "function": function}
                for at, function in enumerate(step)
            ]
            delta, finish = {"tool_calls": calls}, "tool_calls"
        tokens, self.full = (CONTEXT_LIMIT, False) if self.full and request.kind == "agent" else (10, self.full)
        usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
        yield {"id": "r", "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
        yield {"id": "r", "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request({name.lower(): value for name, value in self.headers.items()}, body)
        events = [*map(json.dumps, self.server.chunks(request)), "[DONE]"]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {event}\n\n" for event in events).encode())

    def log_message(self, *_):
        pass


class OpenCode:
    """Make it inside `loopback_only`."""

    def __init__(self, line, world):
        self.line = line
        self.world = world
        self.program = need_npm(f"opencode{line}") / PACKAGES[line] / "bin" / "opencode"
        self.options = ["--standalone"] if line == 2 else []  # Or a shared service would outlive the test.
        self.config = world.home / ".config" / "opencode"
        self.model = Model()
        self.settings = {
            "model": "scripted/m",
            "enabled_providers": ["scripted"],
            "provider": {
                "scripted": {
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": f"http://127.0.0.1:{self.model.server_port}/v1", "apiKey": "none"},
                    "models": {"m": {"limit": {"context": CONTEXT_LIMIT, "output": 4000}}},
                }
            },
        }
        self.skip_download(self.config)

    def close(self):
        self.model.shutdown()
        self.model.server_close()

    @staticmethod
    def skip_download(folder):
        """OpenCode 1 would first fetch its plugin types into each folder of settings."""
        (folder / "node_modules").mkdir(parents=True, exist_ok=True)
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        (folder / "package-lock.json").write_text(json.dumps(lock))

    @property
    def requests(self):
        """Those of agents, without titles and compactions."""
        return [request for request in self.model.requests if request.kind == "agent"]

    def env(self, project):
        return {
            **self.world.env,
            "PWD": str(project.root),
            "SHELL": "/bin/bash",
            "OPENCODE_CONFIG_CONTENT": json.dumps(self.settings),
            **{f"OPENCODE_DISABLE_{name}": "1" for name in ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD")},
        }

    def run(self, project, steps, *options):
        """Play the steps in `opencode run`, and return the agents' requests."""
        self.model.steps, earlier = list(steps), len(self.requests)
        argv = [self.program, "run", *self.options, *options, "go"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(argv, cwd=project.root, env=self.env(project), start_new_session=True, **pipes) as host:
            try:
                output = host.communicate(timeout=240)[0].decode()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(host.pid, signal.SIGKILL)
        assert (host.returncode, self.model.steps) == (0, []), output
        return self.requests[earlier:]

    @contextmanager
    def tui(self, project, **size):
        with Tmux([self.program, *self.options], project.root, self.env(project), **size) as tmux:
            tmux.expect("m scripted")
            yield tmux

    def shell(self, command, **more):
        return _call("bash" if self.line == 1 else "shell", command=command, **more)

    def write(self, path, content):
        return _call("write", **{"filePath" if self.line == 1 else "path": path}, content=content)

    def subagent(self, prompt):
        tool, kind = ("task", "subagent_type") if self.line == 1 else ("subagent", "agent")
        return _call(tool, prompt=prompt, description="subtask", **{kind: "general"})

    def then_compact(self, step):
        def report_a_full_context():
            self.model.full = True
            return step

        return report_a_full_context


def _call(tool, **arguments):
    return [{"name": tool, "arguments": json.dumps(arguments)}]
