"""A terminal to type on and to read."""

from __future__ import annotations

import fcntl
import os
import re
import select
import struct
import termios
from collections.abc import Sequence
from subprocess import DEVNULL, PIPE

from tests.process.harness import Run, Seen, Stuck, step, without_notes


class Terminal:
    """A person's terminal with one command on it. `on` names its terminal fds."""

    def __init__(self, run: Run, argv: Sequence[str], on: str = "012", keys: bytes = b"") -> None:
        master, self.slave = os.openpty()
        self.master = run.cleanup.enter_context(os.fdopen(master, "r+b", 0))
        run.cleanup.callback(os.close, self.slave)
        os.set_blocking(master, False)
        self.screen = b""
        self.cursor = 0
        self.resize(37, 113)
        modes = self.modes()  # Not the defaults, so that a reset to those shows.
        modes[0] = termios.ICRNL
        termios.tcsetattr(self.slave, termios.TCSANOW, modes)
        self.initial_modes = self.modes()
        self.type(keys)
        others = (DEVNULL, PIPE, PIPE)
        streams = [self.slave if str(fd) in on else others[fd] for fd in range(3)]
        self.process = run.start(argv, streams, terminal=self.slave)

    @classmethod
    def shell(cls, run: Run) -> Terminal:
        terminal = cls(run, ["env", "PS1=prompt> ", "bash", "--norc", "--noediting", "-i"])
        terminal.expect(rb"prompt> ")
        return terminal

    def modes(self) -> list[object]:
        return list(termios.tcgetattr(self.slave))

    def resize(self, rows: int, columns: int) -> None:
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys: bytes) -> None:
        self.master.write(keys)

    def enter(self, line: str) -> None:
        self.type(os.fsencode(line) + b"\r")

    def _read(self) -> None:
        select.select([self.master], [], [], 0.005)
        while chunk := self.master.read(65536):
            self.screen += chunk

    def expect(self, pattern: bytes) -> bytes:
        """Wait for pattern, and return the screen from the last match through this one."""
        step(f"{pattern.decode()!r} on the terminal")
        while True:
            ended = self.process.poll() is not None
            self._read()
            if match := re.compile(pattern).search(self.screen, self.cursor):
                start, self.cursor = self.cursor, match.end()
                return self.screen[start : self.cursor]
            if ended:
                raise Stuck(f"ended without {pattern.decode()!r}, after {self.screen[-80:]!r}")

    def last_status(self) -> bytes:
        self.enter("echo status=$?.")
        status = self.expect(rb"status=\d+\.").rpartition(b"=")[2]
        self.expect(rb"prompt> ")
        return status

    def finish(self) -> Seen:
        """What is on the screen at the moment when the shell would print its prompt."""
        step("the command to end")
        while (status := self.process.poll()) is None:
            self._read()
        self._read()
        screen = self.screen
        if status:  # The echo of a signal key shares its line with what follows.
            screen = re.sub(rb"\^[C\\](\r\n)?", b"", screen)
        return {"status": status, "screen": without_notes(screen, status)}
