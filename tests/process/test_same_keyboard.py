"""The keyboard works as it would without wv."""

import time

from tests.process.harness import SETTLE_SECONDS, Run, Seen, same_when_wrapped, sh
from tests.process.terminal import Terminal


@same_when_wrapped
def test_prompt(run: Run) -> Seen:
    """A prompt shows, typing echoes once, erase works, and Ctrl-D ends the input."""
    probe = "put('name? '); put(repr(os.read(0, 99)) + ' more? '); put(repr(os.read(0, 99)))"
    terminal = Terminal(run, run.py(probe))
    terminal.expect(rb"name\? ")
    terminal.type(b"Adx\x7fa\r")
    terminal.expect(rb"more\? ")
    terminal.type(b"\x04")
    return terminal.finish()


@same_when_wrapped
def test_password(run: Run) -> Seen:
    """A password read from /dev/tty does not echo, even when the output is piped."""
    probe = """
        tty = os.open("/dev/tty", os.O_RDWR)
        restore = without(tty, termios.ECHO)
        put("password: ", tty)
        secret = os.read(tty, 99)
        restore()
        put(f"{len(secret)} bytes\\n")
    """
    seen: Seen = {}
    for on in ("012", "none"):
        terminal = Terminal(run, run.py(probe), on)
        terminal.expect(rb"password: ")
        terminal.type(b"open sesame\r")
        seen[f"terminal on {on}"] = {**terminal.finish(), **run.finish(terminal.process)}
    return seen


def single_keys(run: Run, set_on: int, read_from: int, keys: bytes) -> Seen:
    probe = f"""
        restore = without({set_on}, termios.ECHO | termios.ICANON | termios.ISIG)
        put("keys? ")
        keys = b"".join(os.read({read_from}, 1) for _ in range({len(keys)}))
        restore()
        put(keys.hex())
    """
    terminal = Terminal(run, run.py(probe))
    terminal.expect(rb"keys\? ")
    terminal.type(keys)
    return {**terminal.finish(), "modes kept": terminal.modes() == terminal.initial_modes}


@same_when_wrapped
def test_keys_raw(run: Run) -> Seen:
    """As in watch modes: single keys arrive at once, Ctrl-C and Ctrl-] as data."""
    return single_keys(run, 0, 0, b"a\x1b[A\x03\x1d\x04q")


@same_when_wrapped
def test_keys_curses(run: Run) -> Seen:
    """As in curses: modes set through stdout apply to keys read from stdin."""
    return single_keys(run, 1, 0, b"jq")


@same_when_wrapped
def test_keys_pager(run: Run) -> Seen:
    """As in more and some versions of less: keys are read from stderr."""
    return single_keys(run, 2, 2, b" q")


@same_when_wrapped
def test_type_ahead(run: Run) -> Seen:
    """Lines typed before and during a command that reads nothing are left for the shell."""
    caller = '"$@"; read -r a; read -r b; echo "got $a $b."'
    argv = sh(caller, *run.py("put('running\\n'); wait('go')"))
    terminal = Terminal(run, argv, keys=b"before\r")
    terminal.expect(rb"running")
    terminal.type(b"during\r")
    time.sleep(SETTLE_SECONDS)
    run.mark("go")
    return terminal.finish()


@same_when_wrapped
def test_piped_to_pager(run: Run) -> Seen:
    """As in `| less`: the keyboard and the terminal's modes are left to the neighbour."""
    caller = '"$@" | { read -r a; echo "$a"; read -r b </dev/tty; echo "got $b."; cat; }'
    terminal = Terminal(run, sh(caller, *run.py("put('running\\n'); wait('go')")))
    terminal.expect(rb"running\s*\n")
    untouched = terminal.modes() == terminal.initial_modes
    terminal.type(b"q\r")
    terminal.expect(rb"got q\.")
    run.mark("go")
    return {"modes untouched": untouched, **terminal.finish()}


@same_when_wrapped
def test_signal_keys(run: Run) -> Seen:
    r"""Ctrl-C and Ctrl-\ end the command and its children, with the signal as the status."""
    probe = """
        hold(sys.argv[1])
        if os.fork(): put("ready\\n")
        wait("never")
    """
    seen: Seen = {}
    for name, key in (("Ctrl-C", b"\x03"), ("Ctrl-backslash", b"\x1c")):
        terminal = Terminal(run, run.py(probe, name))
        terminal.expect(rb"ready\r\n")
        terminal.type(key)
        seen[name] = {**terminal.finish(), "all ended": run.ends(name)}
    return seen


@same_when_wrapped
def test_ctrl_c_handled(run: Run) -> Seen:
    """A command that handles Ctrl-C gets each press exactly once, and may take its time."""
    probe = """
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer)
        signal.signal(signal.SIGINT, lambda *_: None)
        count = 0
        for press in range(12):
            mark(f"ready {sys.argv[1]} {press}")
            select.select([reader], [], [])
            time.sleep(0.3 if press == 11 else 0.02)
            count += len(os.read(reader, 99))
        put(f"{count} interrupts\\n")
        sys.exit(2)
    """
    seen: Seen = {}
    for on in ("012", "0"):
        terminal = Terminal(run, run.py(probe, on), on)
        for press in range(12):  # Many, as the kernel often merges a duplicate signal.
            run.wait(f"ready {on} {press}")
            terminal.type(b"\x03")
        seen[f"terminal on {on}"] = {**terminal.finish(), **run.finish(terminal.process)}
    return seen
