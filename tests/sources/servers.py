"""Stand-ins for wevibe-mcp and Remory, which cannot be installed. Each notes every breach of its protocol."""

import json
import re
import socketserver
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "5a" * 32
ORG = "org-1"
HASH, REF = r"[0-9a-f]{64}", r"([0-9a-f]{2}){1,64}"


def text(pattern=r"(?s).+"):
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


def texts(most, pattern=r"\S+( \S+)*", least=1):
    return lambda values: (
        isinstance(values, list)
        and least <= len(set(values)) == len(values) <= most
        and all(map(text(pattern), values))
    )


def kind(*types):
    return lambda value: type(value) in types


ABOUT = {"org_id": text(ORG), "memory_hash": text(HASH)}
# For each route, the fields that it requires and those that it allows.
ROUTES = {
    "/v1/recall": (
        {"query": text(r".{1,500}")},
        {
            "intent": text("debug|test|refactor|explain|build|implement"),
            "task": text(r".{1,500}"),
            **dict.fromkeys(("language", "directory", "projectName", "session_id"), text()),
            **dict.fromkeys(("stack", "frameworks"), texts(12)),
            **dict.fromkeys(("buildFailing", "testFailing"), kind(bool)),
            **dict.fromkeys(("mc_version", "limit", "surface_budget"), kind(int)),
            "deps": texts(20),
            "errorStrings": texts(8, r".{1,300}"),
            "files": texts(15, r"[^/].*"),
            "org_id": text(ORG),
            "relevance_floor": kind(int, float),
        },
    ),
    "/v1/serves": ({**ABOUT, "episode_ref": text(REF), "matched_keywords": texts(99, least=0)}, {"session_id": text()}),
    f"/v1/orgs/{ORG}/outcome-events": (
        {
            **ABOUT,
            **dict.fromkeys(("episode_ref", "evidence_ref"), text(REF)),
            "resolution": text("worked|didnt_work|unobserved"),
            "source": text("harvested|user"),
        },
        {"session_id": text()},
    ),
    "/v1/decision-notes": ({**ABOUT, "action": text("deny")}, {"reason": text(r".{0,500}")}),
    "/v1/denials": ({**ABOUT, "reason": text(".*")}, {}),
    "/v1/reports": (
        {**ABOUT, "reason": text("incorrect|outdated|security_risk|malicious")},
        {"note": text(r"(?s).{0,2000}")},
    ),
}
METHODS = {
    "search": ({"query": text(), "user_id": text(), "limit": kind(int)}, {"recency": kind(int, float)}),
    "list": ({"user_id": text(), "limit": kind(int)}, {}),
    "add": ({"text": text(r"(?s).{1,999}"), "user_id": text(), "infer": lambda value: value is False}, {}),
}


def wrong_fields(body, required, optional):
    rules = {**required, **optional}
    return [name for name in {*body, *required} if name not in rules or not rules[name](body.get(name))]


class Server:
    """`mischief` maps a route or method to what the next requests meet in place of their reply."""

    def __init__(self, server):
        self.server = server
        self.server.daemon_threads = True
        self.server.owner = self
        self.requests, self.breaches, self.mischief = [], [], {}
        self.closed = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()

    def bodies(self, route):
        return [body for path, body in self.requests if path.endswith(route)]

    def reply(self, route, wire, answer):
        """`answer` acts on the request and gives the bytes of its reply."""
        planned = self.mischief.get(route)
        mischief = planned.pop(0) if planned else None
        try:
            if mischief is None:
                for piece in re.findall(rb"(?s).{1,64}", answer()):
                    wire.write(piece)
            elif mischief == "lose the reply":
                answer()
            elif mischief == "stay silent":
                self.closed.wait()
            elif mischief == "trickle":
                while not self.closed.is_set():
                    wire.write(b"H")
                    time.sleep(0.05)
            else:
                wire.write(mischief)
        except ConnectionError:
            pass


def http(status, body):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return f"HTTP/1.0 {status} X\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data


def network_memory(number, lesson, relevance=0.8, **fields):
    return {
        "cid": f"{number:02x}" * 32,
        "text": lesson,
        "memory_type": "memory",
        "score": 1 - relevance,  # freshness
        "breakdown": {"combined_score": relevance},
        "matched_keywords": ["datetime"],
        "guard": {"passed": True, "detections": [], "flags": []},
        **fields,
    }


class WeVibeHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        owner.requests.append((self.path, body))
        owner.reply(self.path, self.wfile, lambda: http(*owner.answer(self.path, self.headers, body)))

    do_POST = do_GET


class WeVibeServer(Server):
    def __init__(self):
        super().__init__(ThreadingHTTPServer(("127.0.0.1", 0), WeVibeHandler))
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.memories, self.serves, self.unpaired, self.outcomes = [], [], {}, []

    def answer(self, path, headers, body):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return self.breach(401, "unauthorized")
        if body is None and path == "/v1/health":
            return 200, {"status": "ok", "version": "0.2.0", "build_stamp": 1784200000000.5}
        if body is None and (asked := re.fullmatch(rf"/v1/orgs/{ORG}/serves/confirm\?episode_ref=({REF})", path)):
            return 200, {"serves": [{"status": "submitted"} for ref in self.serves if ref == asked[1]]}
        if body is None or path not in ROUTES:
            return self.breach(404, "not found")
        if wrong := wrong_fields(body, *ROUTES[path]):
            return self.breach(400, f"{path}: {wrong}")
        if path == "/v1/recall":
            return 200, {"status": "ok", "memories": self.memories}
        if path == "/v1/serves":
            self.serves.append(body["episode_ref"])
            self.unpaired[body["episode_ref"]] = body["memory_hash"]
        if path.endswith("/outcome-events"):
            if self.unpaired.get(body["episode_ref"]) != body["memory_hash"]:
                return 409, {"error": "no pending serve to pair for this memory"}
            if body["resolution"] != "unobserved":
                del self.unpaired[body["episode_ref"]]
            self.outcomes.append((body["memory_hash"], body["resolution"]))
        return 200, {"status": "ok"}

    def breach(self, status, error):
        self.breaches.append(error)
        return status, {"status": "error", "error": error}


class RemoryHandler(socketserver.StreamRequestHandler):
    def handle(self):
        owner, request = self.server.owner, json.loads(self.rfile.readline())
        owner.requests.append((request["method"], request["params"]))
        owner.reply(request["method"], self.wfile, lambda: json.dumps(owner.answer(request)).encode())


class RemoryServer(Server):
    """Its replies end with the connection, not with a newline."""

    def __init__(self, path):
        super().__init__(socketserver.ThreadingUnixStreamServer(path, RemoryHandler))
        self.path = path
        self.memories = []

    def answer(self, request):
        method, params = request["method"], request["params"]
        envelope = {"id": text(), "method": text("|".join(METHODS)), "params": kind(dict)}
        if wrong := wrong_fields(request, envelope, {}) or wrong_fields(params, *METHODS[method]):
            self.breaches.append(wrong)
            return {"id": request.get("id"), "error": {"code": -32601, "message": "wrong request"}}
        if method == "add":
            self.memories.append({"memory_id": f"mem-{len(self.memories)}", "text": params["text"], "score": 0.95})
        found = self.memories[: params.get("limit")]
        result = {"memories": found} if method == "list" else {"results": found} if method == "search" else found[-1]
        return {"id": request["id"], "result": result}
