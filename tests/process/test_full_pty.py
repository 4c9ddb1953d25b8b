import shlex
import signal
import time
from subprocess import PIPE

import pytest

from tests.process.harness import SETTLE_SECONDS, WV, sh
from tests.process.terminal import Terminal


@pytest.fixture(autouse=True)
def in_pty(run):
    run.set_up("from wevibe_shell.process.full_pty import run_in_pty as wrap")


def test_a_whole_terminal_for_a_caller_with_none(run):
    script = "test -t 0 && test -t 1 && test -t 2 && stty size >/dev/tty; echo err >&2; exit 3"
    assert run.piped([WV, "--pty", *sh(script)]) == {"status": 3, "stdout": b"24 80\nerr\n", "stderr": b""}


def test_all_output_is_relayed_and_read(run):
    expected = "".join(f"{number}\n" for number in range(50000)).encode()
    assert run.piped(run.py("for number in range(50000): print(number)"))["stdout"] == expected
    assert run.record().output == expected


@pytest.mark.parametrize("text", [b"", b"a\nb\n", b"no newline", b"x" * 20000 + b"\n", b"line\n" * 20000], ids=len)
def test_input_is_forwarded_and_ends_for_every_reader(run, text):
    assert run.piped(run.sh("cat; cat; echo end"), text)["stdout"] == text + b"end\n"


def test_the_end_of_input_reaches_a_line_editor(run):
    seen = run.piped(run.cmd("bash", "--norc", "-i"), b"echo $((6 * 7))\n")
    assert seen["status"] == 0 and b"42" in seen["stdout"]


def test_input_that_never_ends_is_not_waited_for(run):
    assert run.finish(run.start(run.cmd("true"), (run.pipe()[0], PIPE, PIPE)))["status"] == 0


@pytest.mark.parametrize("name", ["TERM", "PIPE", "SEGV"])
def test_death_by_signal(run, name):
    assert run.piped(run.sh(f"kill -{name} $$"))["status"] == -signal.Signals[f"SIG{name}"]


def test_names_that_need_care(run):
    for name, mode in (("it's a script", 0o755), ("plain", 0o644)):
        (run.project / name).write_text("echo ran\n")
        (run.project / name).chmod(mode)
    assert run.piped(run.cmd("./it's a script"))["stdout"] == b"ran\n"
    assert [run.piped(run.cmd(name))["status"] for name in ("./plain", "missing", "")] == [126, 127, 127]
    assert run.piped(run.cmd("printf", "[%s]", "", "a b", "\udcff"))["stdout"] == b"[][a b][\xff]"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_wv_ends_the_command(run, number):
    process = run.start(run.py("signal.signal(1, signal.SIG_IGN); hold('lock'); mark('ready'); wait('never')"))
    run.wait("ready")
    time.sleep(SETTLE_SECONDS)
    process.send_signal(number)
    assert process.wait() == -number and run.ends("lock")


def test_without_a_relay_the_command_is_refused(run):
    run.set_up("""
        import _thread
        from wevibe_shell.process.full_pty import run_in_pty as wrap
        def fail(*_): raise RuntimeError("no threads")
        _thread.start_new_thread = fail
    """)
    process = run.start(run.cmd("sleep", "9"))
    assert process.communicate()[1] == b"wv: sleep: cannot be run: no threads; try it without --pty\n"
    assert process.returncode == 126


def test_a_reader_that_leaves_ends_the_command(run):
    assert run.piped(sh('"$@" | head -1', *run.cmd("yes")))["stdout"] == b"y\n"
    assert run.record().interrupted


def test_keys_size_and_ctrl_c_on_a_terminal(run):
    probe = """
        def report(): put("%dx%d\\n" % tuple(os.get_terminal_size()))
        # Python would not run a handler for a signal that comes just before input() blocks.
        signal.signal(signal.SIGWINCH, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
        report()
        signal.sigwait([signal.SIGWINCH])
        report()
        put(f"got {input()}\\n")
        wait("never")
    """
    terminal = Terminal(run, run.py(probe))
    assert terminal.expect(rb"\n") == b"113x37\r\n"
    terminal.resize(50, 160)
    terminal.expect(rb"160x50\r\n")
    terminal.type(b"Adx\x7fa\r")
    assert terminal.expect(rb"got Ada\r\n").count(b"Ad") == 2
    terminal.type(b"\x03")
    assert terminal.finish()["status"] == -signal.SIGINT
    assert run.record().interrupted and terminal.modes() == terminal.initial_modes


def test_in_the_background_the_keyboard_stays_with_the_shell(run):
    shell = Terminal.shell(run)
    shell.enter(shlex.join(run.py("put('working\\n'); put(f'got {input()}.\\n')")) + " &")
    shell.expect(rb"working\r\n")
    assert shell.modes() == shell.initial_modes
    shell.enter("fg")
    shell.expect(rb"fg\r\n(?s:.*)\.py\r\n")
    shell.enter("hello")
    shell.expect(rb"got hello\.")
