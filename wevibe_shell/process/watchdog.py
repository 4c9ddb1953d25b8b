"""A small shell beside the command, for two things that wv cannot do itself.

It kills the command if wv is killed. And as a member of wv's process group, it tells a signal that went to the whole
group (Ctrl-C, killpg), which the command has had already, from one that went to wv alone.
"""

import os
import select

from wevibe_shell.process.signals import FORWARDED
from wevibe_shell.process.system import Quietly, signal

SHELL = "/bin/sh"
ANSWER_SECONDS = 1.0
# A signal makes `read` fail once; the end of input, which means that wv has died, makes it fail every time.
SCRIPT = """
command=$1; shift
trap '' PIPE TTIN TTOU
for number do trap "seen=\\"\\$seen $number\\" failures=0" "$number"; done
failures=0
while [ "$failures" -lt 9 ]; do
    if read -r line; then echo "$seen"; seen= failures=0; else failures=$((failures + 1)); fi
done
kill -9 "$command"
"""


class Watchdog:
    """If it cannot start, the command runs all the same, and every signal is forwarded."""

    def __init__(self, command: int) -> None:
        self._pid: int | None = None
        self._fds: list[int] = []
        with Quietly(OSError):
            self._fds += os.pipe()
            self._fds += os.pipe()
            questions, self._ask, self._answers, answer = self._fds
            actions = [
                (os.POSIX_SPAWN_DUP2, questions, 0),
                (os.POSIX_SPAWN_DUP2, answer, 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            argv = ["sh", "-c", SCRIPT, "watchdog", str(command), *(str(int(number)) for number in FORWARDED)]
            self._pid = os.posix_spawn(SHELL, argv, {}, file_actions=actions)
            self._fds = [self._ask, self._answers]
            os.close(questions)
            os.close(answer)

    def group_signals(self) -> set[int]:
        """The signals that the whole group got since the last call."""
        with Quietly(OSError):
            if self._pid is not None:
                if select.select([self._answers], [], [], 0)[0]:
                    os.read(self._answers, 4096)  # An answer that came too late.
                os.write(self._ask, b"\n")
                if select.select([self._answers], [], [], ANSWER_SECONDS)[0]:
                    return set(map(int, os.read(self._answers, 4096).split()))
        return set()

    def dismiss(self) -> None:
        if self._pid is not None:
            os.kill(self._pid, signal.SIGKILL)

    def close(self) -> None:
        """Reap it: in a container with no init, nobody else would."""
        if self._pid is not None:
            os.waitpid(self._pid, 0)
        for fd in self._fds:
            os.close(fd)
