"""Each signal reaches the command once, whoever it was sent to."""

import os
import shlex
import signal
import time

import pytest

from tests.process.harness import SETTLE_SECONDS
from tests.process.terminal import Terminal
from tests.tools import need

COUNTER = """
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    time.sleep(0.3)
    for turn in range(8):
        mark(f"ready {turn}")
        select.select([reader], [], [])
        time.sleep(0.05)
        put(f"{len(os.read(reader, 99))}")
"""


@pytest.mark.parametrize("shell", ["sh", "bash"])  # On macOS, sh is bash.
def test_signals_to_the_group_and_to_wv_alone_arrive_once(run, shell):
    run.set_up(f"from wevibe_shell.process import watchdog; watchdog.SHELL = {need(shell)!r}")
    terminal = Terminal(run, run.py(COUNTER))
    for turn in range(8):
        run.wait(f"ready {turn}")
        (os.kill, os.killpg)[turn % 2](terminal.process.pid, (signal.SIGINT, signal.SIGTERM)[turn // 4])
    assert terminal.finish() == {"status": 0, "screen": b"1" * 8}


def test_ctrl_c_reaches_a_command_that_left_the_group(run):
    terminal = Terminal(run, run.py("os.setpgid(0, 0); time.sleep(0.3); put('ready'); wait('never')"))
    terminal.expect(rb"ready")
    terminal.type(b"\x03")
    assert terminal.finish()["status"] == -signal.SIGINT


def test_a_command_that_is_stopped_and_continued_alone(run):
    process = run.start(run.py("mark('pid', os.getpid()); wait('go'); put('done')"))
    pid = int(run.wait("pid"))
    os.kill(pid, signal.SIGSTOP)
    time.sleep(SETTLE_SECONDS)
    os.kill(pid, signal.SIGCONT)
    run.mark("go")
    assert run.finish(process)["stdout"] == b"done"


def test_ctrl_z_and_fg_again_and_again(run):
    shell = Terminal.shell(run)
    probe = "signal.signal(signal.SIGCONT, lambda *_: put('awake\\n')); put('awake\\n'); wait('go')"
    shell.enter(shlex.join(run.py(probe)))
    for _ in range(10):
        shell.expect(rb"awake\r\n")
        shell.type(b"\x1a")
        shell.expect(rb"Stopped(?s:.*)prompt> ")
        shell.enter("fg")
    run.mark("go")
    shell.expect(rb"prompt> ")
    assert shell.last_status() == b"0."
    assert not run.record().interrupted
