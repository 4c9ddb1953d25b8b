"""Wraps a command as wv does, and saves the Run for a test to read: driver.py FILE SET-UP COMMAND..."""

import pickle
import sys

from wevibe_shell.process.wrap import exit_like, run_command

file, set_up, *argv = sys.argv[1:]
steps = {"wrap": run_command, "meanwhile": lambda: None, "afterwards": lambda: None}
exec(set_up, steps)
run = steps["wrap"](argv, steps["meanwhile"])
steps["afterwards"]()
with open(file, "wb") as saved:
    pickle.dump(run, saved)
exit_like(run)
