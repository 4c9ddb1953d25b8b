"""blacklist.json, the sorted list of blocked memories that wv shares with WeVibe's own tools."""

import json
import os

from wevibe_shell.log import log
from wevibe_shell.paths import wevibe_home, write_atomically


def blacklisted() -> set[str]:
    return _read() or set()


def set_blacklisted(cid: str, blocked: bool) -> None:
    if (cids := _read()) is None:
        log(f"{_path()} is no JSON list of texts, so it is left as it is")
    elif blocked != (cid in cids):
        write_atomically(os.path.realpath(_path()), json.dumps(sorted(cids ^ {cid}), indent=2).encode())


def _path() -> str:
    return os.path.join(wevibe_home(), "blacklist.json")


def _read() -> set[str] | None:
    try:
        with open(_path(), encoding="utf-8-sig") as file:
            cids = json.load(file)
    except FileNotFoundError:
        return set()
    except (OSError, ValueError, RecursionError):
        return None
    return set(cids) if isinstance(cids, list) and all(isinstance(cid, str) for cid in cids) else None
