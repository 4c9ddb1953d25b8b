"""`wv findings check|watch|list|resolve`"""

import sys
import time
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import actions_of, add_json, print_json
from wevibe_shell.errors import WvError
from wevibe_shell.findings.ledger import STATUSES
from wevibe_shell.findings.lock import take_lock
from wevibe_shell.findings.message import describe
from wevibe_shell.findings.model import COMPLETE, OPEN, Finding, Outcome
from wevibe_shell.findings.monitor import Monitor, exit_on_signals
from wevibe_shell.findings.options import read_options
from wevibe_shell.findings.trailers import TRAILER, accepted_in_commits
from wevibe_shell.paths import state_path
from wevibe_shell.project.root import find_worktree
from wevibe_shell.redact import redact
from wevibe_shell.text import count_of, one_line

MAX_REASON_LENGTH = 2000
LIST_SNAPSHOT_SECONDS = 30
# The statuses of `check --fail`. 2 is argparse's.
FINDINGS_OPEN = 1
REVIEW_INCOMPLETE = 3


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    checking = add_action("check", "review the current change now, and print its open findings")
    watching = add_action("watch", "review the change whenever it has moved, every findings.interval_ms")
    listing = add_action("list", "list the findings of the last review, resolved ones too")
    resolving = add_action("resolve", "accept or dismiss a finding, with a reason")
    for action, run in ((checking, check), (watching, watch), (listing, list_findings), (resolving, resolve)):
        action.set_defaults(run=run)
    add_json(checking)
    checking.add_argument("--fail", action="store_true", help="exit with 1 on an open finding, 3 if incomplete")
    checking.add_argument("--base", metavar="REF", help="review from the merge base of REF and HEAD")
    checking.add_argument("--trailers", action="store_true", help=f"honour {TRAILER} lines in commit messages")
    add_json(listing)
    resolving.add_argument("id", metavar="ID", help="a finding's id, or the start of one")
    resolving.add_argument("--status", choices=STATUSES, required=True, help="true but intended, or not true")
    resolving.add_argument("--reason", metavar="TEXT", required=True, help="why")


def _monitor(base: str | None = None) -> Monitor:
    exit_on_signals()
    options = read_options()
    if base is not None:
        options = options._replace(base=base)
    return Monitor(find_worktree().root, options)


def check(arguments: Namespace) -> None:
    if arguments.base == "" or (arguments.base or "").startswith("-"):
        raise WvError("--base must name a branch, a tag or a commit")
    monitor = _monitor(arguments.base)
    outcome = monitor.check()
    findings = monitor.open_findings(outcome)
    if arguments.trailers:
        findings = accepted_in_commits(monitor.root, findings)
    if arguments.json:
        print_json(_as_json(outcome, findings))
    else:
        _show(outcome, findings)
    if arguments.fail and any(finding.status == OPEN for finding in findings):
        print("If a change is right: wv findings resolve ID --status accepted --reason TEXT", file=sys.stderr)
        sys.exit(FINDINGS_OPEN)
    if arguments.fail and outcome.health != COMPLETE:
        sys.exit(REVIEW_INCOMPLETE)


def watch(_: Namespace) -> None:
    shown = None
    while (options := read_options()).enabled:
        monitor, outcome = _monitor(), None
        if lock := take_lock(monitor.root, "review"):
            with lock:
                outcome = monitor.assess()
        if outcome and (now := (outcome, monitor.open_findings(outcome))) != shown:
            _show(*now)
            sys.stdout.flush()
            shown = now
        time.sleep(options.interval_ms / 1000)
    raise WvError(f"findings are off; set `enabled = true` under [findings] in {state_path('config.toml')}")


def list_findings(arguments: Namespace) -> None:
    monitor = _monitor()
    latest = monitor.ledger.latest()
    if latest is None:
        if arguments.json:
            return print_json({"health": None, "snapshot": None, "findings": [], "errors": [], "current": False})
        return print("Nothing has been reviewed here; run `wv findings check`.")
    outcome, current = latest.outcome, monitor.is_current(latest.outcome, LIST_SNAPSHOT_SECONDS)
    if arguments.json:
        return print_json({**_as_json(outcome, monitor.findings(outcome)), "current": current})
    if not current:
        print("The change has moved since this review; run `wv findings check`.")
    return _show(outcome, monitor.findings(outcome))


def resolve(arguments: Namespace) -> None:
    reason = arguments.reason.strip()
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise WvError(f"--reason must say why, in at most {MAX_REASON_LENGTH} characters")
    monitor = _monitor()
    known = {finding.id for it in monitor.ledger.assessments() for finding in it.outcome.findings}
    matches = [finding_id for finding_id in known if arguments.id and finding_id.startswith(arguments.id)]
    if len(matches) != 1:
        problem = "more than one finding has" if matches else "no finding has"
        raise WvError(f"{problem} the id {one_line(arguments.id, 40)}; see `wv findings list`")
    monitor.resolve(matches[0], arguments.status, reason)
    print(f"Finding {matches[0]} is {arguments.status}.")
    print(f"To tell CI, put this line in a commit message:\n{TRAILER}: {matches[0]} {one_line(redact(reason), 200)}")


def _as_json(outcome: Outcome, findings: list[Finding]) -> dict[str, object]:
    return {
        "health": outcome.health,
        "snapshot": outcome.snapshot_id,
        "findings": [finding._asdict() for finding in findings],
        "errors": outcome.errors,
    }


def _show(outcome: Outcome, findings: list[Finding]) -> None:
    count = count_of(sum(finding.status == OPEN for finding in findings), "open finding")
    if outcome.health == COMPLETE:
        print(f"Review complete: {count}.")
    else:
        print(f"Review incomplete ({outcome.health}): {count} so far.")
    for error in outcome.errors:
        print(f"  {one_line(error, 400)}")
    for finding in findings:
        print(one_line(describe(finding), 1000) + ("" if finding.status == OPEN else f" ({finding.status})"))
