"""Sizes and stand-in runs for the fault tests: small in CI, full under `make soak`."""

import os
import subprocess

from tests.world import WV

SOAK = bool(os.environ.get("WV_TEST_SOAK"))
ERROR = "error: the linker cannot find libquux in the sysroot"
# A real command that is quick to start: red until app.c says "fixed".
BUILD = ("sh", "-c", f"grep -q fixed app.c || {{ echo '{ERROR}'; exit 3; }}")


def sized(in_ci, in_soak):
    return in_soak if SOAK else in_ci


def start(project, *argv, env=None):
    return subprocess.Popen(
        [WV, *map(str, argv)],
        cwd=project.root,
        env=project.world.env | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
