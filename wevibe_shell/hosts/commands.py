"""The JSON commands of `wv hook`: one for each method of Agent."""

from wevibe_shell import quick_json
from wevibe_shell.hosts.agent import Agent, open_agent
from wevibe_shell.hosts.events import read_event, required
from wevibe_shell.settings import Table


def answer(command: str) -> None:
    event = read_event()
    session, directory = required(event, "session"), required(event, "directory")
    if agent := open_agent(event.get("host", "agent"), session, directory, event.get("parent", "") or None):
        COMMANDS[command](agent, event)
    else:
        _reply(active=False)


def _reply(**fields: object) -> None:
    print(quick_json.dumps({"active": True, **fields}), flush=True)


def _start(agent: Agent, event: Table) -> None:
    _reply(root=agent.root, files=agent.files(), findings_interval_ms=agent.findings_interval_ms())


def _run(agent: Agent, event: Table) -> None:
    observed = agent.report_run(
        required(event, "command"),
        event.get("output", ""),
        event.get("exit_code", 0) if "exit_code" in event.values else None,
        folder=event.get("folder", ""),
        started=event.get("started", 0.0) or None,
        edited=event.get("edited", 0.0) or None,
        truncated=event.get("truncated", False),
        interrupted=event.get("interrupted", False),
    )
    _reply(observed=observed)


def _step(agent: Agent, event: Table) -> None:
    step = agent.step(event.get("hold", True))
    _reply(
        block=step.block,
        notes=step.notes,
        waiting=step.waiting,
        facts=agent.take_facts() if event.get("facts", True) else "",
    )


def _task_start(agent: Agent, event: Table) -> None:
    _reply(queued=agent.start_task(required(event, "task")))


def _task_done(agent: Agent, event: Table) -> None:
    _reply(memory=agent.finish_task(event.get("summary", ""), event.get("agent", ""), event.get("failed", False)))


def _checkpoint(agent: Agent, event: Table) -> None:
    if event.get("deliver", True):
        agent.checkpoint(lambda text: _reply(findings=text))
    else:
        agent.checkpoint()
        _reply(findings="")


def _stop(agent: Agent, event: Table) -> None:
    agent.stop()
    _reply()


def _end(agent: Agent, event: Table) -> None:
    agent.end()
    _reply()


COMMANDS = {
    "start": _start,
    "run": _run,
    "step": _step,
    "task-start": _task_start,
    "task-done": _task_done,
    "checkpoint": _checkpoint,
    "stop": _stop,
    "end": _end,
}
