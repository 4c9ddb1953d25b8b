"""Starts commands in a clean session, with a bound on every wait, and ends all that they leave."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import termios
import textwrap
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, NoReturn

WV = str(Path(sys.executable).with_name("wv"))

Seen = dict[str, object]
Stream = int | IO[bytes]

STEP_SECONDS = 20.0  # Every single wait is bounded, so every scenario is.
SETTLE_SECONDS = 0.3  # How long a wrong thing is given to happen.
COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
BINARY = bytes(range(256)) * 4096

# Starts every probe. The alarm ends a probe that a wrapper leaves behind.
PRELUDE = """\
import fcntl, os, select, signal, sys, termios, time
signal.alarm(90)
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
def path(name):
    return os.path.join(os.path.dirname(__file__), name)
def put(data, fd=1):
    data = memoryview(data.encode() if isinstance(data, str) else data)
    while data:
        try:
            data = data[os.write(fd, data):]
        except BlockingIOError:
            select.select([], [fd], [])
def mark(name, text=""):
    with open(path(name + ".tmp"), "w") as file:
        file.write(str(text))
    os.rename(path(name + ".tmp"), path(name))
def wait(name):
    while not os.path.exists(path(name)):
        if not os.path.exists(__file__):
            os._exit(99)
        time.sleep(0.005)
def hold(name):
    fcntl.flock(os.open(path(name), os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX)
def without(fd, flags):
    old, new = termios.tcgetattr(fd), termios.tcgetattr(fd)
    new[1] |= termios.OPOST  # As less does.
    new[3] &= ~flags
    termios.tcsetattr(fd, termios.TCSADRAIN, new)
    return lambda: termios.tcsetattr(fd, termios.TCSADRAIN, old)
"""


class Stuck(Exception):
    """Something that the scenario waits for does not happen."""


def step(what: str, seconds: float = STEP_SECONDS) -> None:
    """Raise Stuck unless the next step starts, or the scenario ends, in time."""

    def expire(*_: object) -> NoReturn:
        raise Stuck(f"timed out waiting for {what}")

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)


def without_notes(text: bytes, status: int) -> bytes:
    """Drop the wrapper's own lines, which only a failing command may have."""
    if status == 0:
        return text
    lines = re.findall(rb"[^\n]*\n|[^\n]+", text)
    return b"".join(x for x in lines if not COLOUR.sub(b"", x).startswith(b"wv:"))


def digest(data: bytes) -> str:
    return f"{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:12]}"


def sh(script: str, *args: str) -> list[str]:
    return ["sh", "-c", script, "sh", *args]


def descendants(root: int) -> list[int]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="]).split()
    parents = dict(zip(map(int, table[::2]), map(int, table[1::2]), strict=True))
    found = [root]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return found


class Run:
    """One side, bare or wrapped, of one scenario, and the owner of all it starts."""

    def __init__(self, prefix: Sequence[str], folder: Path) -> None:
        self.prefix = prefix
        self.dir = Path(tempfile.mkdtemp(dir=folder))
        self.project = folder / "project"
        self.project.mkdir(exist_ok=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "WEVIBE_HOME": str(folder / "wevibe"),
            "PWD": str(self.project),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }
        self.cleanup = contextlib.ExitStack()
        self.cleanup.callback(shutil.rmtree, self.dir, ignore_errors=True)

    def __enter__(self) -> Run:
        # `step` borrows the alarm from pytest-timeout.
        self.cleanup.callback(signal.setitimer, signal.ITIMER_REAL, *signal.getitimer(signal.ITIMER_REAL))
        self.cleanup.callback(signal.signal, signal.SIGALRM, signal.getsignal(signal.SIGALRM))
        return self

    def __exit__(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.cleanup.close()

    def cmd(self, *argv: str) -> list[str]:
        return [*self.prefix, *argv]

    def sh(self, script: str) -> list[str]:
        return self.cmd(*sh(script))

    def py(self, code: str, *args: str) -> list[str]:
        fd, name = tempfile.mkstemp(dir=self.dir, suffix=".py")
        with open(fd, "w", encoding="utf-8") as file:
            file.write(PRELUDE + textwrap.dedent(code))
        return self.cmd(sys.executable, "-IS", name, *args)

    def pipe(self) -> tuple[IO[bytes], IO[bytes]]:
        reader, writer = os.pipe()
        keep = self.cleanup.enter_context
        return keep(os.fdopen(reader, "rb", 0)), keep(os.fdopen(writer, "wb", 0))

    def start(
        self,
        argv: Sequence[str],
        streams: Sequence[Stream] = (DEVNULL, PIPE, PIPE),
        *,
        terminal: int | None = None,
        env: dict[str, str] | None = None,
        fds: Sequence[int] = (),
    ) -> Popen[bytes]:
        """Start argv in a new session, whatever state the suite itself inherits."""

        def prepare() -> None:
            for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
                signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if terminal is not None:
                fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)

        step("the command to start")
        process = Popen(
            argv,
            bufsize=0,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=self.project,
            env=self.env if env is None else env,
            pass_fds=fds,
            start_new_session=True,
            preexec_fn=prepare,
        )
        self.cleanup.callback(self._end, process)
        return process

    @staticmethod
    def _end(process: Popen[bytes]) -> None:
        with process:
            if process.poll() is None:
                for pid in descendants(process.pid):
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)

    def finish(self, process: Popen[bytes], data: bytes | None = None) -> Seen:
        step("the command to end")
        out, err = process.communicate(data)
        status = process.returncode
        return {"status": status, "stdout": out, "stderr": without_notes(err or b"", status)}

    def piped(self, argv: Sequence[str], data: bytes | None = None) -> Seen:
        stdin = DEVNULL if data is None else PIPE
        return self.finish(self.start(argv, (stdin, PIPE, PIPE)), data)

    def mark(self, name: str) -> None:
        (self.dir / name).touch()

    def wait(self, name: str) -> str:
        """Wait until a probe marks name, and return what it notes there."""
        step(f"the command to reach {name!r}")
        while not (self.dir / name).exists():
            time.sleep(0.005)
        return (self.dir / name).read_text()

    def ends(self, name: str) -> bool:
        """Whether all that hold the lock name end soon. Zombies count as ended."""
        step("the command to end")
        deadline = time.monotonic() + 10
        with open(self.dir / name, "rb") as lock:
            while time.monotonic() < deadline:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return True
                time.sleep(0.01)
        return False


def same_when_wrapped(scenario: Callable[[Run], Seen]) -> Callable[[Path], None]:
    """Make a test of a scenario: what its caller sees must be the same with and without `wv --`."""

    def test(tmp_path: Path) -> None:
        with Run([], tmp_path) as run:
            bare = scenario(run)
        with Run([WV, "--"], tmp_path) as run:
            wrapped = scenario(run)
        assert wrapped == bare, f"{scenario.__doc__}\nbare: {bare!r:.2000}\nwrapped: {wrapped!r:.2000}"

    return test
