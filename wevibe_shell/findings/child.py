"""Runs a reviewer's program with bounded output, and leaves none of its processes behind, however it is cut short."""

import os
import select
import selectors
import signal
import subprocess
from contextlib import ExitStack, suppress
from typing import NamedTuple

from wevibe_shell.errors import WvError

MAX_OUTPUT_BYTES = 64 << 20
POLL_SECONDS = 0.1
# Leads the program's process group, and ends it when its own input ends: that is, even if wv was killed outright.
GUARD = ("/bin/sh", "-c", "read -r line; kill -9 0")


class Reply(NamedTuple):
    status: int
    output: bytes


def run_child(argv: list[str], folder: str, env: dict[str, str], stdin: bytes) -> Reply:
    """Its stderr is dropped, as that may quote source text."""
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with ExitStack() as stack:
        guard = subprocess.Popen(GUARD, env={}, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0)
        stack.enter_context(guard)
        try:
            child = subprocess.Popen(
                argv, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=nowhere, process_group=guard.pid
            )
        except OSError as error:
            raise WvError(f"cannot run {argv[0]}: {error.strerror}; mend findings.cli") from None
        stack.enter_context(child)
        stack.callback(os.killpg, guard.pid, signal.SIGKILL)
        stack.callback(_end_descendants, child)
        output = _exchange(child, stdin)
        return Reply(child.returncode, output)


def _exchange(child: "subprocess.Popen[bytes]", stdin: bytes) -> bytes:
    """Ends when the program does, though something that it started may still hold its output open."""
    assert child.stdin and child.stdout
    unsent, output = memoryview(stdin), bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(child.stdin, selectors.EVENT_WRITE)
        selector.register(child.stdout, selectors.EVENT_READ)
        while True:
            ended = child.poll() is not None
            ready = [key.fileobj for key, _ in selector.select(POLL_SECONDS if selector.get_map() else 0.002)]
            if child.stdin in ready and not (unsent := _send(child.stdin.fileno(), unsent)):
                selector.unregister(child.stdin)
                child.stdin.close()
            if child.stdout in ready:
                output += (chunk := os.read(child.stdout.fileno(), 1 << 16))
                if not chunk:
                    selector.unregister(child.stdout)
            elif ended:
                return bytes(output)
            if len(output) > MAX_OUTPUT_BYTES:
                raise WvError(f"the reviewer printed over {MAX_OUTPUT_BYTES >> 20} MiB; review a smaller change")


def _send(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[: select.PIPE_BUF]) :]
    except BrokenPipeError:
        return unsent[:0]


def _end_descendants(child: "subprocess.Popen[bytes]") -> None:
    """Also those that left the process group."""
    if child.poll() is None:
        import psutil

        with suppress(psutil.Error):
            for process in psutil.Process(child.pid).children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
        child.kill()
