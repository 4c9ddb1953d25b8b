"""The JSON commands of `wv hook`: one for each method of Agent."""

import json

from wevibe_shell.hosts.agent import Agent, open_agent
from wevibe_shell.hosts.events import read_event, required
from wevibe_shell.settings import Table

Answer = dict[str, object]


def answer(command: str) -> None:
    event = read_event()
    session, directory = required(event, "session"), required(event, "directory")
    agent = open_agent(event.get("host", "agent"), session, directory, event.get("parent", "") or None)
    print(json.dumps({"active": True, **COMMANDS[command](agent, event)} if agent else {"active": False}))


def _start(agent: Agent, event: Table) -> Answer:
    return {"root": agent.root, "files": agent.files()}


def _run(agent: Agent, event: Table) -> Answer:
    observed = agent.report_run(
        required(event, "command"),
        event.get("output", ""),
        event.get("exit_code", 0) if "exit_code" in event.values else None,
        folder=event.get("folder", ""),
        started=event.get("started", 0.0) or None,
        truncated=event.get("truncated", False),
        interrupted=event.get("interrupted", False),
    )
    return {"observed": observed}


def _step(agent: Agent, event: Table) -> Answer:
    step = agent.step(event.get("hold", True))
    return {"block": step.block, "notes": step.notes, "waiting": step.waiting}


def _task_start(agent: Agent, event: Table) -> Answer:
    return {"queued": agent.start_task(required(event, "task"))}


def _task_done(agent: Agent, event: Table) -> Answer:
    return {"memory": agent.finish_task(event.get("summary", ""), event.get("agent", ""), event.get("failed", False))}


def _end(agent: Agent, event: Table) -> Answer:
    agent.end()
    return {}


COMMANDS = {
    "start": _start,
    "run": _run,
    "step": _step,
    "task-start": _task_start,
    "task-done": _task_done,
    "end": _end,
}
