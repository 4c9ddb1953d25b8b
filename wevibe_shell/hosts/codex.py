"""Codex CLI's events. codex_setup.py subscribes to them."""

import os

from wevibe_shell.hosts.agent import Agent, open_agent
from wevibe_shell.hosts.events import read_event, required
from wevibe_shell.hosts.hook_events import delivered, turn
from wevibe_shell.hosts.hook_events.host_log import first_entry, latest_entries
from wevibe_shell.project.session import current_agent
from wevibe_shell.settings import Table

CUT = r"(?m)^\.\.\. command output truncated for persistence \.\.\.$|…\d+ (chars|tokens) truncated…"


def hook(words: list[str]) -> None:
    if words == ["review"]:
        from wevibe_shell.hosts.hook_events.review import Reviewer

        return Reviewer("pages", _why_not_own_child()).serve()
    event = read_event()
    handle = HANDLERS.get(required(event, "hook_event_name"))
    session, subagent = required(event, "session_id"), event.get("agent_id", "")
    # The event's `cwd` is that of the command.
    start = _about_session(event, "cwd") or required(event, "cwd")
    if handle and (agent := open_agent("codex", subagent or session, start, session if subagent else None)):
        handle(agent, event)
    return None


def _why_not_own_child() -> str | None:
    """Codex gives its shell agent markers, and its MCP servers none."""
    import psutil

    if current_agent():
        return "it runs in an agent's shell"
    return None if psutil.Process(os.getppid()).name().startswith("codex") else "Codex did not start it"


def _about_session(event: Table, name: str) -> str:
    return str(first_entry(event.get("transcript_path", "")).get("payload", {}).get(name, ""))


def _before_model(agent: Agent, event: Table) -> None:
    def dialog() -> str | None:
        return required(event, "session_id") if _about_session(event, "originator") == "codex-tui" else None

    delivered.take_turn(required(event, "hook_event_name"), agent, dialog)


def _start(agent: Agent, event: Table) -> None:
    if event.get("source", "") == "compact":
        delivered.restore("SessionStart", agent)


def _compacted(agent: Agent, _event: Table) -> None:
    """A subagent gets no SessionStart, and this event takes no text. So its block comes back with its next step."""
    if agent.parent:
        delivered.forget(agent)


def _before_subagent(agent: Agent, event: Table) -> None:
    if _about_session(event, "forked_from_id"):
        delivered.note_fork(agent)
    _before_model(agent, event)


def _prompted(agent: Agent, event: Table) -> None:
    """Only a subagent's prompt is a task. Where Codex encrypts that, there is no such event."""
    if agent.parent:
        agent.start_task(event.get("prompt", ""))
    _before_model(agent, event)


def _after_tool(agent: Agent, event: Table) -> None:
    from wevibe_shell.shell.kinds import only_looks

    if event.get("tool_name", "") == "Bash":
        command = required(event.table("tool_input"), "command")
        if not only_looks(command):
            _report(agent, event, command)
    _before_model(agent, event)


def _report(agent: Agent, event: Table, command: str) -> None:
    """Only the transcript has the exit code and the start, and it has six times more of a long output."""
    import re

    call = required(event, "tool_use_id")
    payloads = (entry.get("payload", {}) for entry in latest_entries(event.get("transcript_path", ""), call))
    records = [payload for payload in payloads if payload.get("item", {}).get("type") == "CommandExecution"]
    record = records[0] if records else {}
    item = record.get("item", {})
    output = item.get("aggregated_output") or event.get("tool_response", "")
    agent.report_run(
        command,
        output,
        item.get("exit_code"),
        folder=event.get("cwd", ""),
        started=record.get("started_at_ms", 0) / 1000 or None,
        truncated=re.search(CUT, output) is not None,
    )


def _after_subagent(agent: Agent, event: Table) -> None:
    agent.finish_task(event.get("last_assistant_message", ""), event.get("agent_type", ""))


HANDLERS = {
    "SessionStart": _start,
    "UserPromptSubmit": _prompted,
    "PostToolUse": _after_tool,
    "PostCompact": _compacted,
    "SubagentStart": _before_subagent,
    "SubagentStop": _after_subagent,
    "SessionEnd": turn.stop,
}
