"""An output-only pty. The command keeps the real terminal for its keyboard, signals and job control."""

import fcntl
import os
import select
import sys
import termios
import time

from wevibe_shell.process.channel import CHUNK_BYTES, Channel
from wevibe_shell.process.system import Quietly, signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Modes = list[Any]

IFLAG, OFLAG, CFLAG, LFLAG, CC = 0, 1, 2, 3, 6
IDLE_SECONDS = 0.1  # Nothing announces a change of modes, so they are polled.
INTERACTIVE_SECONDS = 0.01
UNCLAIMED_SECONDS = 0.05
KERNEL_SHOWS_READERS = sys.platform == "linux"
gone_quietly = Quietly(OSError, termios.error)  # A terminal can hang up at any moment.


def in_foreground(terminal: int) -> bool:
    with gone_quietly:
        return os.tcgetpgrp(terminal) == os.getpgrp()
    return False


def copy_size(source: int, target: int) -> bool:
    """Return whether the size changed."""
    with gone_quietly:
        size = fcntl.ioctl(source, termios.TIOCGWINSZ, bytes(8))
        if size != fcntl.ioctl(target, termios.TIOCGWINSZ, bytes(8)):
            fcntl.ioctl(target, termios.TIOCSWINSZ, size)
            return True
    return False


def is_readable(fd: int, seconds: float = 0) -> bool:
    return bool(select.select([fd], [], [], seconds)[0])


def open_pty(destination: int) -> tuple[Channel, int]:
    """A channel to the terminal on `destination`, and the fd that the command is to write to."""
    master, slave = os.openpty()
    try:
        modes = termios.tcgetattr(destination)
        modes[OFLAG] &= ~termios.OPOST  # The real terminal does this; twice would double each CR.
        termios.tcsetattr(slave, termios.TCSANOW, modes)
        copy_size(destination, slave)
        return OutputPty(master, slave, destination), slave
    except termios.error as error:
        raise OSError(*error.args) from error


class OutputPty(Channel):
    """Also serves programs that treat their output as the terminal: curses sets modes there, and pagers read keys."""

    def __init__(self, master: int, slave: int, destination: int) -> None:
        super().__init__(master, destination)
        # Opened anew, as O_NONBLOCK on the command's own fd would show.
        self._inner: int | None = os.open(os.ttyname(slave), os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        self._initial = self._mirrored = termios.tcgetattr(slave)
        self._saved: Modes | None = None  # The real terminal's modes, while the command's changes apply to it.
        self._applied: Modes | None = None
        self._keyboard: int | None = None
        self._listening = False
        self._reads_here: bool | None = None  # Unknown until a key shows it.

    def waits_for(self) -> tuple[list[int], list[int], float | None]:
        readers = super().waits_for()[0]
        if self._listening and self._keyboard is not None:
            readers.append(self._keyboard)
        return readers, [], INTERACTIVE_SECONDS if self._saved else IDLE_SECONDS

    def read(self) -> bytes:
        data = super().read()
        # A pty gives 4 KB at most, and each round of the relay has its price.
        while 1024 <= len(data) < CHUNK_BYTES and (more := super().read()):
            data += more
        return data

    def write(self, data: bytes) -> None:
        # A program that turns OPOST back on, as less does, would get each CR twice.
        flags = self._mirrored[OFLAG]
        super().write(data.replace(b"\r\n", b"\n") if flags & termios.OPOST and flags & termios.ONLCR else data)

    def tend(self) -> None:
        self._listening = False
        if self._inner is not None:
            with gone_quietly:
                self._mirror_modes(self._inner)
                self._forward_keys(self._inner)

    def resize(self) -> None:
        # The command may have asked for the size before it was copied, so it is told again.
        if not self.closed and copy_size(self.destination, self.source) and in_foreground(self.destination):
            os.killpg(os.getpgrp(), signal.SIGWINCH)

    def release(self) -> None:
        with gone_quietly:
            # If someone has set the real terminal since, theirs is the last word.
            if self._saved and in_foreground(self.destination) and termios.tcgetattr(self.destination) == self._applied:
                termios.tcsetattr(self.destination, termios.TCSANOW, self._saved)
        for fd in (self._inner, self._keyboard):
            if fd is not None:
                os.close(fd)
        self._saved = self._inner = self._keyboard = None

    def _mirror_modes(self, inner: int) -> None:
        modes = termios.tcgetattr(inner)
        if modes == self._mirrored or not in_foreground(self.destination):
            return
        saved = self._saved or termios.tcgetattr(self.destination)
        termios.tcsetattr(self.destination, termios.TCSANOW, _with_changes(saved, self._initial, modes))
        self._saved = None if modes == self._initial else saved
        self._applied = termios.tcgetattr(self.destination)
        self._mirrored, self._reads_here = modes, None

    def _forward_keys(self, inner: int) -> None:
        """Keys are taken only for a program that reads this pty. All others stay for stdin, or for the shell."""
        if KERNEL_SHOWS_READERS:
            wanted = _has_blocked_reader(inner)
        else:
            wanted = not self._mirrored[LFLAG] & termios.ICANON and bool(self._saved) and self._reads_here is not False
        if not wanted or not in_foreground(self.destination):
            return
        if self._keyboard is None:
            self._keyboard = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
        self._listening = True
        if not is_readable(self._keyboard):
            return
        if KERNEL_SHOWS_READERS or self._reads_here:
            os.write(self.source, os.read(self._keyboard, 1024) or self._mirrored[CC][termios.VEOF])
        else:
            self._reads_here = self._offer_keys(self._keyboard, inner)

    def _offer_keys(self, keyboard: int, inner: int) -> bool:
        """Find the reader by trial: keys that nobody takes from the real terminal are tried on this one."""
        if _gets_read(keyboard):
            return False
        os.write(self.source, os.read(keyboard, 1024))
        if _gets_read(inner):
            return True
        with gone_quietly:  # The program was only busy, so it gets its keys back.
            for key in os.read(inner, 1024):
                fcntl.ioctl(keyboard, termios.TIOCSTI, bytes([key]))
        return False


def _gets_read(fd: int) -> bool:
    time.sleep(UNCLAIMED_SECONDS)
    return not is_readable(fd)


def _has_blocked_reader(inner: int) -> bool:
    """On Linux a blocked reader holds a lock, for which even an empty read would have to wait."""
    try:
        os.read(inner, 0)
    except BlockingIOError:
        return True
    return False


def _with_changes(modes: "Modes", before: "Modes", after: "Modes") -> "Modes":
    result = list(modes)
    for flag in (IFLAG, OFLAG, CFLAG, LFLAG):
        changed = before[flag] ^ after[flag]
        result[flag] = modes[flag] & ~changed | after[flag] & changed
    result[CC] = [new if new != old else own for own, old, new in zip(modes[CC], before[CC], after[CC], strict=True)]
    return result
