"""A model on loopback that plays a list of steps and records what it is sent. Each host's rig speaks its protocol.

A step is one of the classes below, or a function, which is called just before the next reply: the place to edit a
file or to act as the person. A scripted summary repeats nothing, so text that is there after a compaction was
restored by a hook or kept by the host.
"""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

DUMMY_KEY = "dummy-key-for-scripted-model"
SUMMARY = "<summary>Scripted summary of the earlier work.</summary>"


class Shell(NamedTuple):
    command: str
    fills_context: bool = False  # The reply reports a full context window, so the host compacts in mid-turn.


class Tool(NamedTuple):
    name: str
    arguments: dict


class Delegate(NamedTuple):
    task: str
    steps: list


class Say(NamedTuple):
    text: str


class Prompt(NamedTuple):
    """The turn ends, and the user sends this."""

    text: str


class Request(NamedTuple):
    kind: str  # main, subagent, compact or side
    body: dict

    @property
    def text(self):
        return "\n".join(strings(self.body))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


class Model:
    """A subclass has `kind_of(path, headers, body)` and `render(path, body, step)`, which gives a type and a text."""

    def __init__(self):
        self.steps = deque()
        self.subagent_steps = deque()
        self.requests = []
        self.errors = []
        self.lock = threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def answer(self, path, headers, body):
        with self.lock:
            kind = self.kind_of(path, headers, body)
            self.requests.append(Request(kind, body))
            if kind in ("compact", "side"):
                return self.render(path, body, Say(SUMMARY if kind == "compact" else "ok"))
            return self.render(path, body, self.next_step(self.steps if kind == "main" else self.subagent_steps))

    def next_step(self, steps):
        while steps and callable(steps[0]):
            try:
                steps.popleft()()
            except BaseException as error:
                self.errors.append(error)
        if not steps or isinstance(steps[0], Prompt):
            return Say("That is all.")
        if isinstance(steps[0], Delegate):
            self.subagent_steps = deque(steps[0].steps)
        return steps.popleft()

    def texts(self, kind="main"):
        return [request.text for request in self.requests if request.kind == kind]

    def counts(self, text, kind="main"):
        """How often the text is in each request of that kind."""
        return [sent.count(text) for sent in self.texts(kind)]

    def ever_saw(self, text):
        return any(text in request.text for request in self.requests)

    def require_played(self):
        if self.errors:
            raise self.errors[0]
        assert not self.steps and not self.subagent_steps


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        content_type, text = self.server.model.answer(self.path, self.headers, body)
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def event_stream(events):
    lines = (f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())
    return "text/event-stream", "".join(lines)
