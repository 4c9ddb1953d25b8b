"""The secrets that a run was handed other than through wv's own environment, and that its output may repeat."""

import re
from collections.abc import Iterator, Sequence

from wevibe_shell.project.files import list_folder, read_text
from wevibe_shell.redact import REDACTED, is_secret_name, redact_argv


def secrets_around(root: str, folder: str, argv: Sequence[str]) -> Iterator[str]:
    for word, shown in zip(argv, redact_argv(argv), strict=True):
        if REDACTED in shown and (
            found := re.fullmatch("(.*?)".join(map(re.escape, shown.split(REDACTED, 3))), word, re.S)
        ):
            yield from found.groups()
    for place in {"", folder}:
        for name in list_folder(f"{root}/{place}"):
            if name == ".env" or (name.startswith(".env.") and not name.endswith(("example", "sample", "template"))):
                text = read_text(root, f"{place}/{name}".lstrip("/")) or ""
                pairs = re.findall(r"""(?m)^(?:export )?(\w+) ?= ?["']?([^\s"']+)""", text)
                yield from (value for variable, value in pairs if is_secret_name(variable))
