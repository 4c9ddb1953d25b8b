"""The real Claude Code, with a scripted model."""

import json
import subprocess
import uuid

from tests.hosts.rigs.script import DUMMY_KEY, Delegate, Model, Say, Shell, Tool, event_stream, strings
from tests.tools import need_npm

COMPACT_REQUEST = "Your task is to create a detailed summary of"


class ClaudeModel(Model):
    def kind_of(self, path, headers, body):
        asked = [message for message in body.get("messages", []) if message["role"] == "user"]
        if any(COMPACT_REQUEST in text for text in strings(asked[-1:])):
            return "compact"
        if not path.split("?")[0].endswith("/messages") or not body.get("tools"):
            return "side"
        return "subagent" if "x-claude-code-agent-id" in headers else "main"

    def render(self, path, body, step):
        usage = {"input_tokens": 990_000 if getattr(step, "fills_context", False) else 100, "output_tokens": 10}
        if "count_tokens" in path:
            return "application/json", json.dumps(usage)
        if isinstance(step, Say):
            stop, block = "end_turn", {"type": "text", "text": step.text}
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": step.text}
        else:
            name, arguments = as_tool(step)
            stop, block = "tool_use", {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name}
            empty, delta = {**block, "input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": body["model"]}
        message["usage"] = usage
        if not body.get("stream"):
            return "application/json", json.dumps({**message, "content": [block], "stop_reason": stop})
        return event_stream(
            {
                "message_start": {"message": {**message, "content": [], "stop_reason": None}},
                "content_block_start": {"index": 0, "content_block": empty},
                "content_block_delta": {"index": 0, "delta": delta},
                "content_block_stop": {"index": 0},
                "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
                "message_stop": {},
            }
        )


def as_tool(step):
    if isinstance(step, Shell):
        return Tool("Bash", {"command": step.command})
    if isinstance(step, Delegate):
        options = {"description": "a task", "subagent_type": "general-purpose", "run_in_background": False}
        return Tool("Agent", {"prompt": step.task, **options})
    return step


class Claude:
    name = "claude"

    def __init__(self, project):
        self.program = next(need_npm("claude").glob("@anthropic-ai/claude-code-*/claude"))
        self.project = project
        self.model = ClaudeModel()
        self.home = home = project.world.home
        self.env = {
            "SHELL": "/bin/bash",
            "CLAUDE_CODE_TMPDIR": str(home),
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        self.argv = [self.program, "--permission-mode", "default", "--allowedTools", "Bash,Read,Edit,Write,Agent"]
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(project.root): {"hasTrustDialogAccepted": True}},
        }
        (home / ".claude.json").write_text(json.dumps(state))
        (home / ".claude").mkdir(exist_ok=True)

    def use_sandbox(self):
        sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
        (self.home / ".claude/settings.json").write_text(json.dumps({"sandbox": sandbox}))

    def play(self, steps, resume=False):
        """One headless session. Returns what the host had for the person."""
        self.model.steps.extend(steps)
        streams = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
        host = subprocess.Popen(
            [*self.argv, *streams, *["--continue"] * resume],
            cwd=self.project.root,
            env={**self.project.world.env, **self.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        with host:
            try:
                events = list(self._converse(host))
            except BaseException:
                host.kill()
                raise
        assert host.returncode == 0, events[-1:]
        self.model.require_played()
        return "\n".join(strings([event for event in events if event["type"] == "system"]))

    def _converse(self, host):
        def send(text):
            print(
                json.dumps({"type": "user", "message": {"role": "user", "content": text}}), file=host.stdin, flush=True
            )

        send("Fix the failing test.")
        for line in host.stdout:
            event = json.loads(line)
            assert event["type"] != "control_request", "a headless host must get no dialog"
            yield event
            if event["type"] == "result" and self.model.steps:
                send(self.model.steps.popleft().text)
            elif event["type"] == "result":
                host.stdin.close()
