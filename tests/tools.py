"""Outside programs that tests run. `.ci/install-tools` puts those that are not on PATH under .tools/."""

import os
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
TOOLS = CHECKOUT / ".tools"


def missing(reason):
    """Skip the test, or fail it where every tool is supposed to be installed."""
    if os.environ.get("WV_TEST_REQUIRE_TOOLS"):
        pytest.fail(reason)
    pytest.skip(reason)


def need(program):
    """The path of a program on PATH."""
    return shutil.which(program) or missing(f"{program} is not installed")


def need_npm(bundle):
    """The node_modules folder installed from tests/npm/<bundle>/package.json."""
    need("node")
    modules = TOOLS / bundle / "node_modules"
    return modules if modules.is_dir() else missing(f"the npm bundle {bundle} is not installed: run .ci/install-tools")
