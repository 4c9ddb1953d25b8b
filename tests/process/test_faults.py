"""The command runs, and its status is honest, when the machine or the destination lets wv down."""

import os
import signal
import time
from subprocess import DEVNULL, PIPE

import pytest

from tests.process.harness import SETTLE_SECONDS, sh, step
from tests.process.terminal import Terminal


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has /dev/full")
@pytest.mark.parametrize(("script", "status"), [("echo lost", 1), ("exec yes", 1), ("echo lost; exit 4", 4)])
def test_a_full_disk_is_no_success(run, script, status):
    with open("/dev/full", "wb") as full:
        process = run.start(run.sh(script), (DEVNULL, full, PIPE))
    assert process.communicate()[1] == b"wv: the command's output could not be written: No space left on device\n"
    assert (process.returncode, run.record().interrupted) == (status, True)


@pytest.mark.parametrize("redirection", [">&-", "1</dev/null"])
def test_an_unwritable_stdout_is_no_success(run, redirection):
    assert run.piped(sh(f'exec "$@" {redirection}', *run.sh("echo lost")))["status"] == 1


def test_all_standard_fds_closed(run):
    probe = run.py("mark('open', [fd for fd in range(3) if os.path.exists(f'/dev/fd/{fd}')])")
    assert run.piped(sh('exec "$@" <&- >&- 2>&-', *probe))["status"] == 0
    assert run.wait("open") == "[]"


@pytest.mark.parametrize(
    ("call", "error"), [("os.openpty", "OSError"), ("os.pipe", "OSError"), ("_thread.start_new_thread", "RuntimeError")]
)
def test_without_a_relay_the_command_runs_bare(run, call, error):
    run.set_up(f"import _thread, os\ndef fail(*_): raise {error}\n{call} = fail")
    terminal = Terminal(run, run.sh("echo $$; kill -PIPE $$"))
    assert terminal.finish() == {"status": -signal.SIGPIPE, "screen": b"%d\r\n" % terminal.process.pid}


@pytest.mark.parametrize("limit", range(5, 15))
def test_few_file_descriptors(run, limit):
    run.set_up(f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({limit}, {limit}))")
    assert run.piped(run.cmd("echo", "ran")) == {"status": 0, "stdout": b"ran\n", "stderr": b""}


def test_a_stalled_reader_does_not_outlast_sigterm(run):
    _, writer = run.pipe()
    process = run.start(run.py("mark('ready'); put('x' * 10**7)"), (DEVNULL, writer, DEVNULL))
    run.wait("ready")
    time.sleep(SETTLE_SECONDS)
    process.terminate()
    step("the end")
    assert process.wait() == -signal.SIGTERM


def test_a_stalled_reader_loses_nothing_to_a_handled_ctrl_c(run):
    reader, writer = run.pipe()
    probe = "signal.signal(2, lambda *_: os._exit(2)); put('x' * 70000); mark('ready'); wait('never')"
    process = run.start(run.py(probe), (DEVNULL, writer, DEVNULL))
    writer.close()
    run.wait("ready")
    process.send_signal(signal.SIGINT)
    time.sleep(1.5)
    assert (len(reader.read()), process.wait()) == (70000, 2)


def test_a_daemon_that_never_stops_writing_delays_nothing(run):
    process = run.start(run.sh("yes & sleep 0.1"), (DEVNULL, PIPE, DEVNULL))
    while process.poll() is None:
        process.stdout.read(65536)
    assert process.returncode == 0


def test_a_caller_that_ignores_and_blocks_sigchld(run):
    run.set_up("""
        import signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    """)
    seen = run.piped(run.py("print(signal.SIGCHLD in signal.pthread_sigmask(signal.SIG_BLOCK, [])); sys.exit(5)"))
    assert (seen["status"], seen["stdout"]) == (5, b"True\n")
