"""An error that ended a Node program."""

from wevibe_shell.runners.javascript import stacks
from wevibe_shell.runners.model import Failure
from wevibe_shell.runners.protocol import Reading, Section

REACH = 200  # how many lines the report may take


def read(section: Section) -> list[Reading]:
    """Node prints the line that threw with a caret under it, then the error, then its own version."""
    lines = section.lines
    end = max((index for index, line in enumerate(lines) if line.startswith("Node.js v")), default=0)
    carets = [index for index in range(max(end - REACH, 2), end) if set(lines[index].strip()) == {"^"}]
    if not carets:
        return []
    error = stacks.read_error(lines[carets[-1] + 1 : end], section, None)
    thrown_in = lines[carets[-1] - 2].rpartition(":")[0]
    files = section.project_files([] if thrown_in.startswith("node:") else [thrown_in])
    files = tuple(dict.fromkeys((*files, *error.files)))
    if not (files and error.message):  # with no file to tell one crash from another, the command does it better
        return []
    identity = f"{files[0]}\t{error.message.partition(':')[0]}"
    failure = Failure("node", identity, error.message, error.detail, file=files[0], files=files)
    return [Reading([failure], [range(carets[-1] - 2, end + 1)])]
