"""Claude Code's events. claude_setup.py subscribes to them."""

import os
import time

from wevibe_shell.hosts.agent import Agent, open_agent
from wevibe_shell.hosts.events import read_event, required
from wevibe_shell.hosts.hook_events import delivered, turn
from wevibe_shell.hosts.hook_events.host_log import first_entry, latest_entries
from wevibe_shell.paths import state_path
from wevibe_shell.project.session import HOST_TELLS, why_no_person
from wevibe_shell.settings import Table

CAP = 10_000  # UTF-16 units. Of a longer text the model gets a preview.
HOOK_DELAY_SECONDS = 5  # How long after a command's end its hook may start.
# Claude Code sets these for its MCP servers too. Its shell also has CLAUDE_CODE_SESSION_ATTENDED, and no terminal.
OWN_MARKERS = ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "AI_AGENT")


def hook(words: list[str]) -> None:
    if words == ["review"]:
        from wevibe_shell.hosts.hook_events.review import Reviewer

        return Reviewer("fields", why_no_person(OWN_MARKERS)).serve(f"claude {os.getppid()}")
    if len(words) == 2 and words[0] == "screen":
        from wevibe_shell.hosts.hook_events import lent_terminal

        lent_terminal.ask(words[1], OWN_MARKERS)
        raise SystemExit(lent_terminal.ASKED)
    event = read_event()
    handle = HANDLERS.get(required(event, "hook_event_name"))
    if handle and (agent := _open(event, _subagent_of(event))):
        handle(agent, event)
    return None


def _open(event: Table, subagent: str) -> Agent | None:
    session, start = required(event, "session_id"), os.environ.get("CLAUDE_PROJECT_DIR") or required(event, "cwd")
    return open_agent("claude", subagent or session, start, session if subagent else None, CAP)


def _subagent_of(event: Table) -> str:
    """A subagent goes by the id of the call that started it, as only that call has its task."""
    if not (own_id := event.get("agent_id", "")):
        return ""
    return str(first_entry(_transcript(event).removesuffix(".jsonl") + ".meta.json").get("toolUseId", own_id))


def _transcript(event: Table) -> str:
    path, subagent = event.get("transcript_path", ""), event.get("agent_id", "")
    return f"{path.removesuffix('.jsonl')}/subagents/agent-{subagent}.jsonl" if subagent else path


def _dialog() -> str | None:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
    return f"claude {os.environ.get('CLAUDE_PID')}" if attended else None


def _start(agent: Agent, event: Table) -> None:
    if event.get("source", "") == "compact":
        delivered.restore("SessionStart", agent, _kept_by_compaction(event))
    elif path := os.environ.get("CLAUDE_ENV_FILE"):
        agent.join()  # A shim's run may bring candidates, and the gate must know the cap by then.
        _put_shims_on_path(path)


def _kept_by_compaction(event: Table) -> str:
    """Claude Code keeps the model's last reply and all that followed it."""
    kept = []
    for entry in latest_entries(_transcript(event)):
        if entry.get("type") == "assistant" or entry.get("subtype") == "compact_boundary":
            break
        if entry.get("attachment", {}).get("type") == "hook_additional_context":
            kept += entry["attachment"]["content"]
    return "".join(kept)


def _put_shims_on_path(path: str) -> None:
    """A hook gets only 10,000 characters of a red run, and what `| tail` leaves. A shim sees it all."""
    import shlex

    with open(path, "ab") as file:
        file.write(os.fsencode(f'export PATH={shlex.quote(state_path("shims"))}:"$PATH" {HOST_TELLS}=1\n'))


def _ran(agent: Agent, event: Table) -> None:
    if not _may_be_a_build(event) or "backgroundTaskId" in (result := event.table("tool_response")).values:
        return
    output = "\n".join(filter(None, (result.get("stdout", ""), result.get("stderr", ""))))
    if saved := result.get("persistedOutputPath", ""):
        with open(saved, encoding="utf-8", errors="replace") as file:
            output = file.read()
    # Claude Code passes off some codes as success, such as 1 from a `grep` at the line's end.
    exit_code = None if "returnCodeInterpretation" in result.values else 0
    _report(agent, event, output, exit_code, interrupted=result.get("interrupted", False))


def _failed(agent: Agent, event: Table) -> None:
    first, _, output = event.get("error", "").partition("\n")
    if _may_be_a_build(event) and (code := first.removeprefix("Exit code ")).isdecimal():
        _report(agent, event, output, int(code), interrupted=event.get("is_interrupt", False))


def _may_be_a_build(event: Table) -> bool:
    from wevibe_shell.shell.kinds import only_looks

    return event.get("tool_name", "") == "Bash" and not only_looks(_command(event))


def _command(event: Table) -> str:
    return event.table("tool_input").get("command", "")


def _report(agent: Agent, event: Table, output: str, exit_code: int | None, interrupted: bool) -> None:
    import re

    latest_start = time.time() - event.get("duration_ms", 0.0) / 1000
    agent.report_run(
        _command(event),
        output,
        exit_code,
        folder=_folder_before(event),
        started=latest_start - HOOK_DELAY_SECONDS,
        edited=latest_start,
        truncated=re.search(r"(?m)^\.\.\. \[\d+ \w+ truncated\] \.\.\.$", output) is not None,
        interrupted=interrupted,
    )


def _folder_before(event: Table) -> str:
    """The event's own `cwd` is where a `cd` in the command has left the shell."""
    import re

    if re.search(r"\b(cd|pushd|popd)\b", _command(event)):
        for entry in latest_entries(_transcript(event), event.get("tool_use_id", "")):
            if entry.get("type") == "assistant" and "cwd" in entry:
                return str(entry["cwd"])
    return event.get("cwd", "")


def _before_model(agent: Agent, event: Table) -> None:
    delivered.take_turn(required(event, "hook_event_name"), agent, _dialog)


def _before_subagent(_parent: Agent, event: Table) -> None:
    call = event.table("tool_input")
    if event.get("tool_name", "") != "Agent" or not (subagent := _open(event, required(event, "tool_use_id"))):
        return
    task = required(call, "prompt")
    if call.get("subagent_type", "") == "fork":
        delivered.note_fork(subagent)
    subagent.start_task(task)
    notes, lines = delivered.new_notes(subagent, _dialog)
    turn.reply("PreToolUse", lines, updatedInput=notes and {**call.values, "prompt": f"{task}\n\n{notes}"})


def _after_subagent(agent: Agent, event: Table) -> None:
    if kind := event.get("agent_type", ""):  # A compaction ends as a subagent with no type.
        agent.finish_task(event.get("last_assistant_message", ""), kind)


HANDLERS = {
    "SessionStart": _start,
    "UserPromptSubmit": _before_model,
    "PreToolUse": _before_subagent,
    "PostToolUse": _ran,
    "PostToolUseFailure": _failed,
    "PostToolBatch": _before_model,
    "SubagentStop": _after_subagent,
    "SessionEnd": turn.stop,
}
