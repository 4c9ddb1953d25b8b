"""The key of a failure, hashed as WeVibe's own tools do it."""

from hashlib import sha256

from wevibe_shell.runners.model import WHOLE_COMMAND, Failure


def failure_key(fingerprint: str, failure: Failure) -> str:
    predicate, test = failure.runner, failure.identity
    if failure.runner == WHOLE_COMMAND:
        predicate = test = "cmd:" + _digest(failure.identity)[:8]
    return _digest("wevibe-failure-v1", fingerprint, predicate, test)


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode(errors="backslashreplace")).hexdigest()
