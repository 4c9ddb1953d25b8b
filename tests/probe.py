"""A script that runs wv, and prints each module as it loads, up to the os._exit that ends a run or a hook."""

PROBE = """
import os, sys
sys.addaudithook(lambda event, details: event == "import" and os.write(2, f"{details[0]}\\n".encode()))
from wevibe_shell.main import main
main()
"""
