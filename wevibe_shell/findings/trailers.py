"""Acceptances that travel with the commits, so that CI can know of them."""

import re

from wevibe_shell.findings.model import Finding
from wevibe_shell.project.git import git_text

TRAILER = "Accepted-finding"
# Anywhere in a message, as a squash buries trailers. It takes the start of an id, and a reason.
ACCEPTANCE = re.compile(rf"(?im)^[ \t]*{TRAILER}: *([0-9a-f]{{8,}})[ \t]+\S")
MAX_COMMITS = 1000


def accepted_in_commits(root: str, findings: list[Finding]) -> list[Finding]:
    """The same findings, of which those that a commit message names are accepted."""
    messages = git_text(root, "log", f"-{MAX_COMMITS}", "--no-show-signature", "--format=%B", "HEAD", "--")
    ids = tuple(ACCEPTANCE.findall(messages))
    return [it._replace(status="accepted") if it.id.startswith(ids) else it for it in findings]
