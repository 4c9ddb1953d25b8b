"""One path from the command's output to the caller's."""

import os
import select

from wevibe_shell.process.system import IGNORED_BY_PYTHON, Quietly
from wevibe_shell.process.transcript import Transcript

CHUNK_BYTES = 1 << 16
MOST_BUFFERED = 1 << 20  # No pipe or pty holds more, so what follows was written after the command ended.


class Channel:
    """A pipe. The kinds of pty build on it, and use the steps that are empty here."""

    def __init__(self, source: int, destination: int) -> None:
        os.set_blocking(source, False)
        self.source = source
        self.destination = destination
        self.flowing = True
        self.closed = False
        self.mid_line = False
        self.interrupted = False
        self.error: OSError | None = None

    def waits_for(self) -> tuple[list[int], list[int], float | None]:
        """Fds to read, fds to write, and the most seconds until `tend` is due."""
        return [self.source] if self.flowing else [], [], None

    def tend(self) -> None:
        """Do what is due apart from output."""

    def resize(self) -> None:
        """Follow the size of the caller's terminal."""

    def release(self) -> None:
        """Undo what was done to the caller's terminal."""

    def read(self) -> bytes:
        """What is ready, if anything."""
        try:
            data = os.read(self.source, CHUNK_BYTES)
        except BlockingIOError:
            return b""
        except OSError:  # On Linux a pty ends with EIO.
            data = b""
        self.flowing = bool(data)
        return data

    def pass_on(self, transcript: Transcript) -> int:
        """Relay one chunk, and return its size."""
        data = self.read() if self.flowing else b""
        if not self.closed:
            self.tend()  # After the read, so that modes set before a prompt apply before it shows.
        if data:
            transcript.add(self.destination, data)
            self.write(data)
        return len(data)

    def drain(self, transcript: Transcript) -> None:
        """Relay what is buffered, without waiting for more."""
        left = MOST_BUFFERED
        while left > 0 and (count := self.pass_on(transcript)):
            left -= count

    def finish(self, transcript: Transcript) -> None:
        self.drain(transcript)
        self.release()
        self.pass_on(transcript)  # A pty shows its end only once wv has let go of the other side.
        if self.flowing:
            self._leave_to_cat()
        self.close()

    def close(self) -> None:
        if not self.closed:
            self.closed, self.flowing = True, False
            self.release()
            os.close(self.source)

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(self.destination, rest) :]
            except BlockingIOError:
                select.select([], [self.destination], [])
            except OSError as error:
                self.error, self.interrupted = error, True
                self.close()  # Now the command's own writes fail.
                return
        self.mid_line = not data.endswith(b"\n")

    def _leave_to_cat(self) -> None:
        """A daemon still holds the other end. It must be able to write after wv has gone."""
        os.set_blocking(self.source, True)
        actions: list[tuple[int, ...] | tuple[int, int, str, int, int]] = [
            (os.POSIX_SPAWN_DUP2, self.source, 0),
            (os.POSIX_SPAWN_DUP2, self.destination, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        with Quietly(OSError):
            actions += [(os.POSIX_SPAWN_CLOSE, fd) for fd in _inherited_fds()]
        with Quietly(OSError):
            cat = "/bin/cat" if os.path.exists("/bin/cat") else "cat"
            os.posix_spawnp(cat, ["cat"], {}, file_actions=actions, setpgroup=0, setsigdef=IGNORED_BY_PYTHON)


def _inherited_fds() -> list[int]:
    found = []
    for fd in map(int, os.listdir("/dev/fd")):
        with Quietly(OSError):  # The listing's own fd is closed by now.
            if fd > 2 and os.get_inheritable(fd):
                found.append(fd)
    return found
