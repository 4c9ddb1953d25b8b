"""The real Gemini CLI, with a scripted model."""

import json

from tests.hosts.rigs.script import DUMMY_KEY, Delegate, Model, Say, Shell, Tool
from tests.tools import CHECKOUT, need_npm

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"compressionThreshold": 0.5},
}
LAST_TOOL = "complete_task"  # Only a subagent has it, and must end with it.


class GeminiModel(Model):
    def kind_of(self, path, headers, body):
        if ":streamGenerateContent" not in path:
            return "compact" if "state_snapshot" in json.dumps(body) else "side"
        return "subagent" if LAST_TOOL in tool_names(body) else "main"

    def render(self, path, body, step):
        tokens = 900_000 if getattr(step, "fills_context", False) else 100
        if isinstance(step, Say) and LAST_TOOL in tool_names(body):
            step = Tool(LAST_TOOL, {"result": {"response": step.text}})
        if isinstance(step, Say):
            part = {"text": step.text}
        else:
            part = {"functionCall": dict(zip(("name", "args"), as_tool(step), strict=True))}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        text = json.dumps(
            {"candidates": [candidate], "usageMetadata": {"promptTokenCount": tokens}, "totalTokens": 100}
        )
        return ("text/event-stream", f"data: {text}\n\n") if ":stream" in path else ("application/json", text)


def tool_names(body):
    return [tool["name"] for group in body.get("tools", []) for tool in group.get("functionDeclarations", [])]


def as_tool(step):
    if isinstance(step, Shell):
        return Tool("run_shell_command", {"command": step.command})
    if isinstance(step, Delegate):
        return Tool("invoke_agent", {"agent_name": "generalist", "prompt": step.task})
    return step


class Gemini:
    name = "gemini"

    def __init__(self, project):
        self.program = need_npm("gemini") / ".bin/gemini"
        self.project = project
        self.model = GeminiModel()
        self.home = home = project.world.home
        (home / ".gemini").mkdir(exist_ok=True)
        (home / ".gemini/settings.json").write_text(json.dumps(SETTINGS))
        self.env = {
            "SHELL": "/bin/bash",
            "GEMINI_API_KEY": DUMMY_KEY,
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        self.argv = [self.program, "-m", "gemini-2.5-pro", "--yolo"]

    def use_sandbox(self):
        settings = {**SETTINGS, "security": {**SETTINGS["security"], "toolSandboxing": True}}
        self.argv += ["--include-directories", CHECKOUT]  # The sandbox hides /tmp, where the checkout may be.
        (self.home / ".gemini/settings.json").write_text(json.dumps(settings))

    def play(self, steps, resume=False):
        """One headless turn. Returns what the host had for the person."""
        self.model.steps.extend(steps)
        done = self.project.run(
            *self.argv, *["--resume", "latest"] * resume, "-p", "Fix the failing test.", env=self.env
        )
        assert done.returncode == 0, done.stderr
        self.model.require_played()
        return done.stderr
