"""Output reaches the caller as it would without wv."""

import os
import shlex
import time
import zlib
from subprocess import DEVNULL, PIPE, STDOUT

from tests.process.harness import SETTLE_SECONDS, Run, Seen, digest, same_when_wrapped, step
from tests.process.terminal import Terminal


@same_when_wrapped
def test_huge_output(run: Run) -> Seen:
    """300 MB, most of it one endless line, pass through."""
    probe = """
        line = b"tests/test_api.py::test_case PASSED".ljust(99) + b"\\n"
        for _ in range(100): put(line * 10**4)
        for _ in range(200): put(b"." * 10**6)
    """
    reader, writer = run.pipe()
    process = run.start(run.py(probe), (DEVNULL, writer, DEVNULL))
    writer.close()
    step("300 MB of output", 90)
    size = checksum = 0
    while chunk := reader.read(1 << 16):
        size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
    return {"status": process.wait(), "size": size, "crc": checksum}


@same_when_wrapped
def test_last_bytes(run: Run) -> Seen:
    """A command that writes and exits at once never loses its last bytes."""
    argv = run.sh("printf '%020000d' 0; printf end")
    seen: Seen = {}
    for attempt in range(8):
        seen[f"pipe {attempt}"] = run.piped(argv)
        seen[f"terminal {attempt}"] = Terminal(run, argv).finish()
    return seen


@same_when_wrapped
def test_exact_bytes(run: Run) -> Seen:
    """Pipes carry stdout and stderr apart and unchanged, whatever the bytes."""
    binary = r"""
        put(bytes(range(256)) * 600 + b"a\r\nb\n\x1b[31m\xff\xfe no newline \xe2\x82")
        put(bytes(range(255, -1, -1)) * 600 + b"\xc3( no newline", 2)
    """
    failing = r"printf 'wv: mine\nno newline'; printf 'error: \377\n' >&2; exit 1"
    return {"binary": run.piped(run.py(binary)), "failing": run.piped(run.sh(failing))}


@same_when_wrapped
def test_merged_order(run: Run) -> Seen:
    """Under 2>&1 the streams keep their order, in a pipe and appended to a file."""
    argv = run.py("for n in range(2000): put(f'{n}\\n', 1 + n % 2)")
    seen = run.finish(run.start(argv, (DEVNULL, PIPE, STDOUT)))
    log = run.dir / "log"
    log.write_bytes(b"earlier\n")
    with open(log, "ab") as file:
        run.finish(run.start(argv, (DEVNULL, file, STDOUT)))
    return {"pipe": seen, "file": log.read_bytes()}


@same_when_wrapped
def test_terminal_bytes(run: Run) -> Seen:
    """The terminal gets the same bytes in the same order, with no doubled CR."""
    probe = r"""
        put(b"lf\ncrlf\r\n10%\r99%\r\x1b[1;32mok\x1b[0m\t\xe2\x9c\x93 \xff\n")
        for n in range(500): put(f"{n}\n", 1 + n % 2)
        put("no newline")
    """
    return Terminal(run, run.py(probe)).finish()


@same_when_wrapped
def test_live_output(run: Run) -> Seen:
    """Output arrives while the command runs, even without a newline."""
    probe = "put('o'); put('e', 2); wait(sys.argv[1])"
    process = run.start(run.py(probe, "pipe"))
    assert process.stdout and process.stderr
    step("partial lines on the pipes")
    early = process.stdout.read(1) + process.stderr.read(1)
    run.mark("pipe")
    terminal = Terminal(run, run.py(probe, "terminal"))
    terminal.expect(rb"oe")
    run.mark("terminal")
    return {"early": early, "pipe": run.finish(process), "terminal": terminal.finish()}


@same_when_wrapped
def test_slow_reader(run: Run) -> Seen:
    """A stalled reader holds the command back, also on a non-blocking pipe."""
    probe = """
        mark("started " + sys.argv[1])
        for _ in range(320): put(b"x" * 99999 + b"\\n")
        mark("done " + sys.argv[1])
    """
    seen: Seen = {}
    for kind in ("blocking", "non-blocking"):
        reader, writer = run.pipe()
        os.set_blocking(writer.fileno(), kind == "blocking")
        process = run.start(run.py(probe, kind), (DEVNULL, writer, PIPE))
        writer.close()
        run.wait(f"started {kind}")
        time.sleep(2 * SETTLE_SECONDS)
        held = not (run.dir / f"done {kind}").exists()
        step("32 MB of output")
        seen[kind] = {"held back": held, "data": digest(reader.read()), **run.finish(process)}
    return seen


@same_when_wrapped
def test_reader_leaves(run: Run) -> Seen:
    """As in `| head -1`: the command meets the closed pipe, with no traceback."""
    handles = """
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        try:
            while True: put("y\\n" * 100)
        except BrokenPipeError:
            put("reader left\\n", 2)
    """
    seen: Seen = {}
    for kind, argv in (("dies", run.cmd("yes")), ("handles it", run.py(handles))):
        reader, writer = run.pipe()
        process = run.start(argv, (DEVNULL, writer, PIPE))
        writer.close()
        step("the first line")
        line = reader.readline()
        reader.close()
        seen[kind] = {**run.finish(process), "line": line}
    return seen


@same_when_wrapped
def test_daemon(run: Run) -> Seen:
    """A grandchild that holds the output delays nothing, lives on and can still write."""
    probe = """
        kind = sys.argv[1]
        if os.fork() == 0:
            signal.alarm(90)
            if kind == "pipe": os.setsid()
            wait("go " + kind)
            put("late\\n")
            mark("survived " + kind)
        else:
            put("started\\n")
    """
    process = run.start(run.py(probe, "pipe"))
    step("the command to end before its daemon")
    process.wait()
    time.sleep(SETTLE_SECONDS)
    run.mark("go pipe")
    run.wait("survived pipe")
    seen = run.finish(process)
    shell = Terminal.shell(run)
    shell.enter(shlex.join(run.py(probe, "terminal")))
    shell.expect(rb"started\r\n(?s:.*)prompt> ")
    time.sleep(SETTLE_SECONDS)
    run.mark("go terminal")
    run.wait("survived terminal")
    return {"pipe": seen, "terminal": shell.expect(rb"late\r\n")}
