"""Gemini CLI's events. gemini_setup.py subscribes to them.

A hook can change each request without touching the history, so the whole block is added to every one.
"""

import os
from binascii import crc32

from wevibe_shell import quick_json
from wevibe_shell.hosts.agent import Agent, open_agent
from wevibe_shell.hosts.events import read_event, required
from wevibe_shell.hosts.hook_events import turn
from wevibe_shell.paths import state_folder, state_path
from wevibe_shell.project.session import Session
from wevibe_shell.settings import Table

# What Gemini CLI puts around a command's output. A command that did not end by itself has another start or a signal.
SHELL_RESULT = (
    r"(?s)(?:<untrusted_context(?: [^>\n]*)?>\n)?Output: (.*?)(?:\nExit Code: (\d+))?(\nSignal: \w+)?"
    r"(?:\nBackground PIDs: [^\n]*)?(?:\nProcess Group PGID: \d+)?(?:\n</untrusted_context>)?"
)


def hook(words: list[str]) -> None:
    event = read_event()
    if _sandbox_forbids_state():
        return  # Gemini CLI would show an error at every step. `wv doctor` names the cause.
    handle = HANDLERS.get(required(event, "hook_event_name"))
    if handle and (agent := open_agent("gemini", required(event, "session_id"), required(event, "cwd"))):
        handle(agent, event)


def _sandbox_forbids_state() -> bool:
    """`gemini -s` sets SANDBOX, and confines the whole of Gemini CLI, with its hooks."""
    if not os.environ.get("SANDBOX"):
        return False
    try:
        return not os.access(state_folder(), os.W_OK)
    except OSError:
        return True


def _subagent(parent: Agent, task: str) -> Agent:
    """No event names a subagent, but each of its requests starts with its task."""
    return Agent(Session(f"{parent.session.id}/{_checksum(task)}", "gemini"), parent.first_root, parent.session.id)


def _hold(agent: Agent) -> list[str]:
    if not turn.has_news(agent):
        return []
    lines = turn.hold(agent, dialog=lambda: None)
    turn.take_unsent(agent)  # Every request gets the whole block, so this only spares later hooks the step.
    return lines


def _before_model(agent: Agent, event: Table) -> None:
    if not turn.any_candidates():
        return
    from wevibe_shell.store import candidates, sessions

    messages: list[dict[str, str]] = event.table("llm_request").get("messages", [])
    first = messages[0] if messages else {"content": ""}
    subagent = _subagent(agent, first["content"])
    if sessions.task_of(agent.store, subagent.session.id):
        agent = subagent
    lines = _hold(agent)
    if not candidates.accepted(agent.store, agent.session.id):
        turn.reply("BeforeModel", lines)
        return
    from wevibe_shell.gate.block import block_text

    block = block_text(agent.store, agent.session.id)
    # The messages that are left out stay as they are.
    request = {"messages": [{**first, "content": f"{first['content']}\n\n{block}"}]}
    turn.reply("BeforeModel", lines, llm_request=request)


def _before_tool(agent: Agent, event: Table) -> None:
    if event.get("tool_name", "") != "invoke_agent":
        _note_time(agent)
    else:
        task = required(event.table("tool_input"), "prompt")
        subagent = _subagent(agent, task)
        subagent.start_task(task)
        turn.reply("BeforeTool", _hold(subagent))


def _after_tool(agent: Agent, event: Table) -> None:
    tool, call, result = event.get("tool_name", ""), event.table("tool_input"), event.table("tool_response")
    if tool == "run_shell_command":
        _report(agent, event)
    elif tool == "invoke_agent":
        _finish(_subagent(agent, required(call, "prompt")), call, result)
    _note_time(agent)
    _checkpoint(agent, event)


def _checkpoint(agent: Agent, event: Table) -> None:
    """Facts and findings are given once, so they go where the history keeps them."""
    name, lines = required(event, "hook_event_name"), _hold(agent)
    facts = agent.take_facts()
    turn.checkpoint(agent, lambda findings: turn.reply(name, lines, additionalContext=facts + findings))


def _note_time(agent: Agent) -> None:
    state_folder("steps")
    os.close(os.open(_stamp(agent), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))


def _stamp(agent: Agent) -> str:
    """No event says when a command started. This file is as old as that, or as the end of a tool run beside it."""
    return state_path("steps", _checksum(agent.first_root))


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def _report(agent: Agent, event: Table) -> None:
    from wevibe_shell.shell.kinds import only_looks

    call = event.table("tool_input")
    command, result = required(call, "command"), event.table("tool_response").get("llmContent", "")
    if only_looks(command):
        return
    import re

    if found := re.fullmatch(SHELL_RESULT, result):
        output, exit_code, signal = found.groups()
        agent.report_run(
            command,
            output,
            int(exit_code or 0),
            folder=os.path.join(required(event, "cwd"), call.get("dir_path", "")),
            edited=os.path.getmtime(_stamp(agent)) if os.path.exists(_stamp(agent)) else None,
            interrupted=bool(signal),
        )


def _finish(subagent: Agent, call: Table, result: Table) -> None:
    shown = result.values.get("returnDisplay")
    done = isinstance(shown, dict) and shown.get("terminateReason") == "GOAL"
    summary = _as_prose(result.table("returnDisplay").get("result", "")) if done else ""
    subagent.finish_task(summary, call.get("agent_name", ""))
    subagent.end()


def _as_prose(result: str) -> str:
    """An agent with an output schema answers in JSON."""
    try:
        fields = quick_json.loads(result)
    except ValueError:
        return result
    values = fields.values() if isinstance(fields, dict) else [fields]
    return "\n\n".join(value for value in values if isinstance(value, str))


HANDLERS = {
    "BeforeAgent": _checkpoint,
    "BeforeModel": _before_model,
    "BeforeTool": _before_tool,
    "AfterTool": _after_tool,
    "SessionEnd": turn.stop,
}
