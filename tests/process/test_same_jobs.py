"""Job control, the terminal and signals work as they would without wv."""

import os
import shlex
import signal
import time
from collections.abc import Callable

from tests.process.harness import SETTLE_SECONDS, Run, Seen, same_when_wrapped, step
from tests.process.terminal import Terminal


@same_when_wrapped
def test_ctrl_z(run: Run) -> Seen:
    """Ctrl-Z stops the command after its parting output, and fg resumes it."""
    probe = """
        def pause(*_):
            put("parting\\n")
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, pause)
        put("ready\\n")
        wait("go")
        mark("ran on")
        put("resumed\\n")
        put(f"got {sys.stdin.readline().strip()}.\\n")
    """
    shell = Terminal.shell(run)
    shell.enter(shlex.join(run.py(probe)))
    shell.expect(rb"ready\r\n")
    shell.type(b"\x1a")
    seen: Seen = {"parting output": b"parting" in shell.expect(rb"prompt> ")}
    seen["stop status"] = shell.last_status()
    run.mark("go")
    time.sleep(SETTLE_SECONDS)
    seen["stopped"] = not (run.dir / "ran on").exists()
    shell.enter("fg")
    shell.expect(rb"resumed\r\n")
    shell.enter("hello")
    return {**seen, "after fg": shell.expect(rb"prompt> "), "status": shell.last_status()}


@same_when_wrapped
def test_background(run: Run) -> Seen:
    """Started with &, the command runs and prints while the shell keeps the keyboard."""
    probe = "wait('go'); put('working\\n'); wait('ask'); put(f'got {input()}.\\n')"
    shell = Terminal.shell(run)
    shell.enter(shlex.join(run.py(probe)) + " &")
    shell.expect(rb"prompt> ")
    run.mark("go")
    shell.expect(rb"working\r\n")
    untouched = shell.modes() == shell.initial_modes
    shell.last_status()
    run.mark("ask")
    shell.enter('until [ -n "$(jobs -s)" ]; do sleep 0.02; done; fg')
    shell.expect(rb"\.py\r\n")
    shell.enter("hello")
    shell.expect(rb"got hello\.\r\n(?s:.*)prompt> ")
    return {"modes untouched": untouched, "status": shell.last_status()}


@same_when_wrapped
def test_window_size(run: Run) -> Seen:
    """The size is right from the start, and SIGWINCH announces each new one."""
    probe = """
        def report(*_):
            put(" ".join("%dx%d" % tuple(os.get_terminal_size(fd)) for fd in range(3)) + "\\n")
        signal.signal(signal.SIGWINCH, report)
        report()
        wait("go")
    """
    terminal = Terminal(run, run.py(probe))
    initial = terminal.expect(rb"\n")
    terminal.resize(50, 160)
    terminal.expect(rb"160x50 160x50 160x50")
    run.mark("go")
    return {"initial": initial, "status": terminal.finish()["status"]}


@same_when_wrapped
def test_modes_restored(run: Run) -> Seen:
    """The terminal's modes are as before after an exit, a crash and SIGTERM."""
    endings = {"exit": "pass", "crash": "os.abort()", "SIGTERM": "wait('never')"}
    seen: Seen = {}
    for name, ending in endings.items():
        terminal = Terminal(run, run.py(f"put('ready\\n'); {ending}"))
        terminal.expect(rb"ready")
        if name == "SIGTERM":
            terminal.process.terminate()
        terminal.finish()
        seen[name] = {
            "modes kept": terminal.modes() == terminal.initial_modes,
            "blocking": os.get_blocking(terminal.slave),
        }
    return seen


@same_when_wrapped
def test_terminal_closed(run: Run) -> Seen:
    """Closing the terminal window leaves nothing running."""
    terminal = Terminal(run, run.py("hold('lock'); put('ready\\n'); wait('never')"))
    terminal.expect(rb"ready")
    terminal.master.close()
    step("the command to end")
    return {"status": terminal.process.wait(), "all ended": run.ends("lock")}


# Signals from a supervisor


@same_when_wrapped
def test_signals_forwarded(run: Run) -> Seen:
    """A signal sent to the process reaches the command, which decides how to end."""
    probe = """
        def leave(number, _):
            time.sleep(0.05)
            put(f"cleaned up after {number}\\n")
            os._exit(7)
        signal.signal(getattr(signal, sys.argv[1]), leave)
        mark(sys.argv[2])
        wait("never")
    """
    seen: Seen = {}
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGUSR1):
        process = run.start(run.py(probe, number.name, number.name))
        run.wait(number.name)
        process.send_signal(number)
        seen[number.name] = run.finish(process)
    terminal = Terminal(run, run.py(probe, "SIGTERM", "terminal"))
    run.wait("terminal")
    terminal.process.terminate()
    return {**seen, "terminal": terminal.finish()}


def killed(run: Run, kill: Callable[[int, int], None], children: bool) -> Seen:
    probe = f"""
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        hold(sys.argv[1])
        if not {children} or os.fork(): mark(sys.argv[1] + " ready")
        wait("never")
    """
    seen: Seen = {}
    for kind in ("pipe", "terminal"):
        argv = run.py(probe, kind)
        process = run.start(argv) if kind == "pipe" else Terminal(run, argv).process
        run.wait(f"{kind} ready")
        time.sleep(SETTLE_SECONDS)
        kill(process.pid, signal.SIGKILL)
        seen[kind] = {"status": process.wait(), "all ended": run.ends(kind)}
    return seen


@same_when_wrapped
def test_kill_group(run: Run) -> Seen:
    """SIGKILL to the process group, as from an agent's timeout, leaves no orphan."""
    return killed(run, os.killpg, children=True)


@same_when_wrapped
def test_kill_process(run: Run) -> Seen:
    """SIGKILL to the one process, as from subprocess.run(timeout=...), ends the command."""
    return killed(run, os.kill, children=False)
