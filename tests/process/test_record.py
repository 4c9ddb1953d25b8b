"""What `run_command` tells its caller, and the state that it leaves."""

import os
import signal
import sys
import time
from subprocess import DEVNULL, PIPE, STDOUT

import pytest

from tests.process.harness import descendants, sh, step
from tests.process.terminal import Terminal


def test_the_output_is_read(run):
    before = time.time()
    seen = run.piped(run.sh("echo out; sleep 0.2; echo err >&2; exit 3"))
    record = run.record()
    assert seen == {"status": 3, "stdout": b"out\n", "stderr": b"err\n"}
    assert (record.output, record.exit_code, record.directory) == (b"out\nerr\n", 3, str(run.project.resolve()))
    assert record.argv[:2] == ("sh", "-c")
    assert before < record.started <= record.ended - 0.2 < time.time()
    assert record.launched and not (record.truncated or record.interrupted or record.stderr_mid_line)


def test_the_output_is_read_on_a_terminal(run):
    assert Terminal(run, run.sh("echo out; printf err >&2")).finish()["screen"] == b"out\r\nerr"
    assert (run.record().output, run.record().stderr_mid_line) == (b"out\nerr", True)


@pytest.mark.parametrize(("stderr", "mid_line"), [(PIPE, False), (STDOUT, True)])
def test_an_open_line_on_stdout_counts_only_where_stderr_goes_too(run, stderr, mid_line):
    run.finish(run.start(run.sh("echo err >&2; printf out"), (DEVNULL, PIPE, stderr)))
    assert run.record().stderr_mid_line is mid_line


def test_a_flood_keeps_its_head_and_tail_in_bounded_memory(run):
    flood = r"""put("first\n"); [put((b"x" * 99 + b"\n") * 10**4) for _ in range(200)]; put("last\n")"""
    # Measured from a small parent, as a child's peak starts at the size of the process that forked it.
    measure = """if True:
        import os, sys
        usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
        print(usage.ru_maxrss, file=sys.stderr)
    """
    seen = run.finish(run.start([sys.executable, "-c", measure, *run.py(flood)], (DEVNULL, DEVNULL, PIPE)))
    assert int(seen["stderr"]) >> (20 if sys.platform == "darwin" else 10) < 80
    record = run.record()
    assert record.truncated and 16 << 20 <= len(record.output) <= 18 << 20
    first, *middle, last = record.output.splitlines()
    assert (first, set(middle), last) == (b"first", {b"x" * 99}, b"last")


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "KILL", "PIPE", "SEGV", "ABRT"])
def test_a_crash_is_red_but_a_kill_is_an_interruption(run, name):
    assert run.piped(run.sh(f"kill -{name} $$"))["status"] == -signal.Signals[f"SIG{name}"]
    assert run.record().interrupted is (name not in ("SEGV", "ABRT"))


def test_a_handled_ctrl_c_is_an_interruption(run):
    terminal = Terminal(run, run.py("signal.signal(2, lambda *_: os._exit(2)); put('ready'); wait('never')"))
    terminal.expect(rb"ready")
    terminal.type(b"\x03")
    assert terminal.finish()["status"] == 2
    assert run.record().interrupted


def test_a_reader_that_leaves_is_an_interruption(run):
    assert (
        run.piped(sh('"$@" | head -1', *run.sh("trap '' PIPE; while echo y; do :; done; exit 1")))["stdout"] == b"y\n"
    )
    assert (run.record().exit_code, run.record().interrupted) == (1, True)


@pytest.mark.parametrize(("name", "status"), [("no-such-command", 127), ("", 127), ("a\x1b\nb", 127), ("/", 126)])
def test_a_command_that_cannot_start_gets_one_line(run, name, status):
    process = run.start(run.cmd(name))
    message = process.communicate()[1]
    assert message.startswith(b"wv: ") and message.count(b"\n") == 1 and b"\x1b" not in message
    assert (process.returncode, run.record().launched) == (status, False)


def test_a_deleted_directory(run):
    assert run.piped(sh('mkdir gone; cd gone; rmdir ../gone; exec "$@"', *run.cmd("echo", "hi")))["stdout"] == b"hi\n"
    assert run.record().directory == ""


def test_meanwhile_runs_beside_the_command_and_is_waited_for(run):
    run.set_up(f"""
        import pathlib, time
        def meanwhile():
            pathlib.Path("{run.dir}/begun").touch()
            time.sleep(0.3)
            print("meanwhile")
        def afterwards():
            print("afterwards")
    """)
    assert run.piped(run.py("wait('begun')"))["stdout"] == b"meanwhile\nafterwards\n"


@pytest.mark.parametrize("wrap", ["wrap import run_command", "full_pty import run_in_pty"])
def test_the_process_is_as_before_afterwards(run, wrap):
    run.set_up(f"""
        import os, signal, termios, time
        from wevibe_shell.process.{wrap} as wrap
        def state():
            handlers = [signal.getsignal(number) for number in range(1, 32)]
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [])
            return handlers, mask, signal.set_wakeup_fd(-1), termios.tcgetattr(0), os.listdir("/dev/fd")
        before = state()
        def afterwards():
            assert state() == before
            try:
                os.wait()
            except ChildProcessError:
                print("got", input("no children; "))
            try:
                print("waiting")
                time.sleep(60)
            except KeyboardInterrupt:
                print("interrupted")
    """)
    terminal = Terminal(run, run.py("without(1, termios.ECHO | termios.ICANON); put('left raw')"))
    terminal.expect(rb"no children; ")
    terminal.enter("keys")
    terminal.expect(rb"got keys\s+waiting")
    terminal.type(b"\x03")
    terminal.expect(rb"interrupted")


def test_no_process_is_left(run):
    process = run.start(run.py("mark('ready'); wait('go')"))
    run.wait("ready")
    step("the watchdog")
    while len(family := descendants(process.pid)) < 3:
        time.sleep(0.01)
    run.mark("go")
    run.finish(process)
    for pid in family:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_only_cheap_modules_load(run):
    code = """if True:
        import os, sys
        before = set(sys.modules)
        from wevibe_shell.process.wrap import run_command
        run_command(["true"], lambda: None)
        print(*sorted(name for name in set(sys.modules) - before if not name.startswith("wevibe_shell")))
    """
    screen = Terminal(run, [sys.executable, "-c", code]).finish()["screen"]
    assert {b"termios"} <= set(screen.split()) <= {b"errno", b"fcntl", b"select", b"termios"}
