"""Keeps a real host off the network."""

import ctypes
import os
import subprocess
from contextlib import contextmanager

from tests.tools import missing, need

CLONE_NEWNET = 0x40000000


@contextmanager
def loopback_only():
    """As `unshare -n`, for this thread and the threads and processes that it starts. Needs root, on Linux."""
    ip, libc = need("ip"), ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as outside:
        if libc.unshare(CLONE_NEWNET):
            missing(f"cannot make a network namespace: {os.strerror(ctypes.get_errno())}")
        try:
            subprocess.run([ip, "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0
