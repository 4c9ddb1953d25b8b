import pickle
import sys
import textwrap
from pathlib import Path

import pytest

from tests.process.harness import Run

DRIVER = str(Path(__file__).with_name("driver.py"))


class Driven(Run):
    """Commands run through driver.py, so that a test can see the Run that wv would get."""

    def __init__(self, folder):
        super().__init__([], folder)
        self.set_up("")

    def set_up(self, code):
        """Python to run first. It may define `wrap`, `meanwhile` and `afterwards`."""
        self.prefix = [sys.executable, DRIVER, str(self.dir / "run"), textwrap.dedent(code)]

    def record(self):
        return pickle.loads((self.dir / "run").read_bytes())


@pytest.fixture
def run(tmp_path):
    with Driven(tmp_path) as driven:
        yield driven
