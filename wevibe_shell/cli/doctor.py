"""`wv doctor`"""

import importlib
import os
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from wevibe_shell.checks import Check, broken, warning
from wevibe_shell.cli.columns import width_of
from wevibe_shell.cli.common import Context, add_json, print_json
from wevibe_shell.cli.targets import TARGETS, load_target
from wevibe_shell.error_messages import explain
from wevibe_shell.errors import WvError
from wevibe_shell.install import health
from wevibe_shell.install.installer import check_install, how_to_reinstall
from wevibe_shell.install.receipts import read_receipt, receipt_paths
from wevibe_shell.redact import redact
from wevibe_shell.store.salvage import salvage_database
from wevibe_shell.text import count_of, visible

INDENT = " " * 21
# Modules with a function `checks() -> Iterable[Check]`, under the name that a fault in it is reported by.
MORE_CHECKS: dict[str, str] = {
    "findings": "wevibe_shell.findings.health",
    "sources": "wevibe_shell.cli.doctor_sources",
    "transcripts": "wevibe_shell.learning.registry",
}


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--salvage", metavar="FILE", help="restore the store; FILE is the corrupt one, moved aside")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    if arguments.salvage:
        kept = salvage(arguments.salvage)
        said = f"Salvaged {count_of(kept, 'memory', 'memories')}"
        return print_json({"salvaged": kept}) if arguments.json else print(said)
    checks = [check._replace(found=redact(check.found)) for check in all_checks()]
    healthy = all(check.status != "broken" for check in checks)
    if arguments.json:
        print_json({"ok": healthy, "checks": [check._asdict() for check in checks]})
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        for check in checks:
            print(*lines_of(check, width), sep="\n")
    sys.stdout.flush()
    sys.exit(0 if healthy else 1)


def lines_of(check: Check, width: int | None) -> list[str]:
    """With no width, as in a pipe, nothing is wrapped."""
    lines = _wrapped(f"{check.status:8} {check.name:11} ", check.found, width)
    if check.cure:
        lines += _wrapped(f"{INDENT}cure: ", check.cure, width)
    return lines


def _wrapped(start: str, text: str, width: int | None) -> list[str]:
    """A command in backticks and a path are never broken, so that they can be copied."""
    text = visible(text)
    if width is None:
        return [start + text]
    first, *words = re.findall(r"(?:`[^`]*`|\S)+", text) or [""]
    lines = [start + first]
    if width_of(lines[0]) > width:
        lines, words = [start.rstrip()], [first, *words]
    for word in words:
        if width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            spare = max(0, width - width_of(word))
            lines.append(INDENT[:spare] + word)
    return lines


def all_checks() -> Iterator[Check]:
    """A fault that stops several checks, such as a broken config.toml, is told once."""
    checkers: dict[str, Callable[[], Iterable[Check]]] = {
        "wv": health.check_program,
        "marker": health.check_marker,
        "settings": health.check_settings,
        "permissions": health.check_permissions,
        "store": health.check_store,
        "installs": check_installs,
        **{name: partial(checks_of, module) for name, module in MORE_CHECKS.items()},
    }
    faults = set()
    for name, checker in checkers.items():
        for check in guarded(name, checker):
            if check.status != "broken" or check.found not in faults:
                faults.add(check.found)
                yield check


def guarded(name: str, checker: Callable[[], Iterable[Check]]) -> Iterator[Check]:
    try:
        yield from checker()
    except Exception as error:
        cause, divided, cure = explain(error).rpartition("; ")
        yield broken(name, cause, cure) if divided else broken(name, cure, "mend that, and run `wv doctor` again")


def checks_of(module: str) -> Iterator[Check]:
    yield from importlib.import_module(module).checks()


def check_installs() -> Iterator[Check]:
    receipts = [read_receipt(path) for name in TARGETS for path in receipt_paths(name)]
    if not receipts:
        first, *hosts = TARGETS
        cure = f"run `wv install {first}`, or name a host instead: {', '.join(hosts)}"
        yield warning("installs", "wv is set up in no shell or host", cure)
    for receipt in receipts:
        yield from guarded(receipt.target, partial(check_install, receipt, load_target(receipt.target)))
    if shimmed := next((receipt for receipt in receipts if load_target(receipt.target).USES_SHIMS), None):
        yield from health.check_shims(how_to_reinstall(shimmed, load_target(shimmed.target)))


def salvage(path: str) -> int:
    """Returns how many memories the store now has. Opening a new store restores the backup."""
    if not os.path.isfile(path):
        raise WvError(f"{path} is not a file; name the corrupt wv.db that you moved aside")
    context = Context()
    salvage_database(context.db, path)
    return context.store.count()
