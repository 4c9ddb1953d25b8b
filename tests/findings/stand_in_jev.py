"""Stands in for the JEV Gate CLI 0.2.0, which cannot be installed from a registry, and refuses what it refuses.

    python stand_in_jev.py FOLDER COMMAND ...

Each added line that holds RISKY is a finding. FOLDER/calls.jsonl records the calls. FOLDER/plan.json makes a command
misbehave, as in {"review": {"hang": true}}; see `misbehave`.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(sys.argv[1])
KEYS = {"typesafe": "TYPESAFE_API_KEY", "openrouter": "OPENROUTER_API_KEY"}
POLICY = {"--config", "--policy-source", "--provider", "--model", "--mode", "--title", "--description"}
FLAGS = {
    "snapshot": {"--base", "--diff", "--json", *POLICY},
    "review": {"--base", "--diff", "--json", "--snapshot", "--no-gate", *POLICY},
    "resolve": {"--status", "--reason"},
}
CHOICES = {"--policy-source": ("working", "base"), "--provider": KEYS, "--status": ("accepted", "dismissed")}
DISPOSITIONS = Path(".jev-gate/dispositions.jsonl")


class InputError(Exception):
    pass


def require(condition, message):
    if not condition:
        raise InputError(message)


def sha(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def git(*words):
    done = subprocess.run(["git", *words], capture_output=True, text=True)
    require(done.returncode == 0, f"git {words[0]} failed")
    return done.stdout


def parse(command, words):
    flags = {}
    while words:
        flag = words.pop(0)
        require(flag in FLAGS[command] and flag not in flags, f"unknown, repeated or misplaced flag {flag}")
        if flag in ("--json", "--no-gate"):
            flags[flag] = True
            continue
        require(words and not words[0].startswith("--"), f"{flag} needs a value")
        flags[flag] = words.pop(0)
        require(flags[flag] in CHOICES.get(flag, [flags[flag]]), f"bad value for {flag}")
    require(len(flags.keys() & {"--base", "--diff", "--snapshot"}) < 2, "choose one input")
    require("--snapshot" not in flags or not flags.keys() & POLICY, "--snapshot excludes policy flags")
    require("--config" not in flags or flags.get("--policy-source") != "base", "--config excludes a base policy")
    return flags


def dispositions():
    try:
        lines = DISPOSITIONS.read_text().splitlines() if DISPOSITIONS.exists() else []
        return {record["id"]: record["status"] for record in map(json.loads, lines)}
    except (ValueError, KeyError):
        raise InputError("malformed dispositions") from None


def snapshot(flags):
    base = git("merge-base", flags.get("--base", "main"), "HEAD").strip()
    names = git("diff-index", "--name-only", "-z", base) + git("ls-files", "-oz", "--exclude-standard")
    paths = sorted(name for name in names.split("\0") if os.path.isfile(name) and not name.startswith(".jev-gate/"))
    policy_file = Path(flags.get("--config", ".jev-gate.yml"))
    require("--config" not in flags or policy_file.exists(), "no such config")
    policy = dict(re.findall(r"(\w+): (.*)", policy_file.read_text())) if policy_file.exists() else {}
    config = {"provider": "typesafe", "model": "jev-1.13.0", "mode": "advisory", **policy}
    config.update({name: flags[f"--{name}"] for name in ("provider", "model", "mode") if f"--{name}" in flags})
    body = {
        "schema": 1,
        "policyHash": sha(config),
        "feedbackHash": sha(dispositions()),
        "pr": {"baseSha": base, "headSha": git("rev-parse", "HEAD").strip()},
        "files": [{"path": path, "patch": Path(path).read_text()} for path in paths],
        "config": config,
    }
    return {**body, "id": sha(body)}


def review(flags):
    require(flags.get("--snapshot") == "-" and "--json" in flags, "a client sends its snapshot and asks for JSON")
    taken = json.loads(sys.stdin.read())
    require(taken.pop("id") == sha(taken), "the snapshot was altered")
    variable = KEYS[taken["config"]["provider"]]
    health = "complete" if os.environ.get(variable) else "unavailable"
    findings = [
        finding(file["path"], number, line, taken["policyHash"])
        for file in taken["files"]
        for number, line in enumerate(file["patch"].splitlines(), 1)
        if "RISKY" in line
    ]
    is_open = any(it["status"] == "open" for it in findings)
    outcome = {
        "schema": 2,
        "snapshotId": sha(taken),
        "policyHash": taken["policyHash"],
        "model": taken["config"]["model"],
        "health": health,
        "status": "unavailable" if health != "complete" else "needs-review" if is_open else "clear",
        "errors": [] if health == "complete" else [f"{variable} is not set"],
        "passed": True,
        "findings": findings,
    }
    gated = is_open and taken["config"]["mode"] == "required" and "--no-gate" not in flags
    return outcome, 2 if health != "complete" else int(gated)


def finding(path, number, line, policy):
    finding_id = sha([path, line, policy])[:24]
    return {
        "id": finding_id,
        "rule": "breaking-change",
        "title": line,
        "category": "potential-issue",
        "path": path,
        "startLine": number,
        "endLine": number,
        "side": "new",
        "evidence": line,
        "source": "jev",
        "verification": "Check the callers.",
        "status": dispositions().get(finding_id, "open"),
    }


def resolve(finding_id, flags):
    require(re.fullmatch("[0-9a-f]{24}", finding_id), "bad id")
    require("--status" in flags and flags.get("--reason", "").strip(), "a status and a reason are required")
    DISPOSITIONS.parent.mkdir(exist_ok=True)
    with open(os.open(DISPOSITIONS, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "w") as file:
        print(json.dumps({"id": finding_id, "status": flags["--status"], "reason": flags["--reason"]}), file=file)


def misbehave(plan, document, status):
    if plan.get("hang"):
        stays = subprocess.Popen(["sleep", "300"])
        leaves = subprocess.Popen(["sleep", "300"], start_new_session=plan["hang"] == "detached")
        (FOLDER / "pids.tmp").write_text(f"{os.getpid()} {stays.pid} {leaves.pid}")
        (FOLDER / "pids.tmp").rename(FOLDER / "pids")
        time.sleep(300)
    while plan.get("wait") and not (FOLDER / "go").exists():
        time.sleep(0.02)
    while plan.get("flood"):
        sys.stdout.write("x" * (1 << 20))
    if "edit" in plan:
        Path(plan["edit"]).write_text(str(time.time()))
    for it in document.get("findings", ()):
        it.update(plan.get("finding", {}))
    print(plan.get("print", json.dumps({**document, **plan.get("fields", {})})))
    return plan.get("exit", status)


def main(command, *words):
    with open(FOLDER / "calls.jsonl", "a") as calls:
        keys = {name: os.environ[name] for name in KEYS.values() if name in os.environ}
        print(json.dumps({"argv": [command, *words], "keys": keys}), file=calls)
    plan = json.loads((FOLDER / "plan.json").read_text()).get(command, {})
    try:
        require(command in FLAGS, "unknown command")
        if command == "resolve":
            resolve(words[0], parse(command, list(words[1:])))
            return misbehave({"print": "Recorded.", **plan}, {}, 0)
        flags = parse(command, list(words))
        return misbehave(plan, *(review(flags) if command == "review" else (snapshot(flags), 0)))
    except InputError as error:
        if "--json" in words:
            print(json.dumps({"schema": 2, "error": {"kind": "input", "message": str(error)}, "health": "unavailable"}))
        return 2


sys.exit(main(*sys.argv[2:]))
