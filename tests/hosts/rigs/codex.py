"""The real Codex CLI, with a scripted model."""

import json
import uuid

from tests.hosts.rigs.script import DUMMY_KEY, Delegate, Model, Say, Shell, Tool, event_stream, strings
from tests.tools import need_npm

CONFIG = """\
model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "DUMMY_KEY"

[sandbox_workspace_write]
exclude_slash_tmp = true  # so that the scratch home is outside the sandbox

[projects."{root}"]
trust_level = "trusted"
"""


class CodexModel(Model):
    def kind_of(self, path, headers, body):
        if any("CHECKPOINT COMPACTION" in text for text in strings(body["input"][-1:])):
            return "compact"
        if not body.get("tools"):
            return "side"
        return "subagent" if "x-openai-subagent" in headers else "main"

    def render(self, path, body, step):
        tokens = 60_000 if getattr(step, "fills_context", False) else 100
        if isinstance(step, Say):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
        else:
            name, arguments = as_tool(step)
            item = {"type": "function_call", "call_id": f"call_{uuid.uuid4().hex}", "arguments": json.dumps(arguments)}
            item["namespace"], _, item["name"] = name.rpartition(".")
            item["namespace"] = item["namespace"] or None
        usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
        response = {"id": f"resp_{uuid.uuid4().hex}", "usage": usage}
        return event_stream(
            {
                "response.created": {"response": response},
                "response.output_item.done": {"item": item},
                "response.completed": {"response": response},
            }
        )


def as_tool(step):
    if isinstance(step, Shell):
        # A login shell would drop the test's PATH.
        return Tool("exec_command", {"cmd": step.command, "login": False, "yield_time_ms": 30_000})
    if isinstance(step, Delegate):
        return Tool("multi_agent_v1.spawn_agent", {"message": step.task})
    return step


class Codex:
    name = "codex"

    def __init__(self, project):
        self.program = next(need_npm("codex").glob("@openai/codex-*/vendor/*/bin/codex"))
        self.project = project
        self.model = CodexModel()
        self.home = home = project.world.home
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex/config.toml").write_text(CONFIG.format(url=self.model.url, root=project.root))
        temporary = project.world.folder / "tmp"
        temporary.mkdir(exist_ok=True)
        self.env = {"SHELL": "/bin/bash", "DUMMY_KEY": DUMMY_KEY, "TMPDIR": str(temporary)}
        self.argv = [self.program, "--no-daemon"]
        self.sandbox = "danger-full-access"

    def use_sandbox(self):
        self.sandbox = "workspace-write"

    def play(self, steps, resume=False):
        """One headless turn. Returns what the host had for the person."""
        self.model.steps.extend(steps)
        argv = [self.program, "exec", "--dangerously-bypass-hook-trust", "-s", self.sandbox]
        done = self.project.run(*argv, *["resume", "--last"] * resume, "Fix the failing test.", env=self.env)
        assert done.returncode == 0, done.stderr
        self.model.require_played()
        return done.stderr
