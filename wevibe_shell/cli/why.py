"""`wv why`. With no person present, a match is only its id and score."""

import time
from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, print_json
from wevibe_shell.cli.why_screen import Cause, Screen
from wevibe_shell.errors import WvError
from wevibe_shell.gate.queue import is_offered
from wevibe_shell.loop.past import failings_of, last_green
from wevibe_shell.memory.model import Memory
from wevibe_shell.project.session import TERMINAL_PREFIX, can_ask_inline, person_on
from wevibe_shell.rules.errors import error_id, is_assertion
from wevibe_shell.rules.facts import Failing
from wevibe_shell.rules.model import Moment, title_of
from wevibe_shell.runners.model import Failure
from wevibe_shell.sources.offered import get_anywhere
from wevibe_shell.store.episodes import open_episodes
from wevibe_shell.store.notes import MAX_ERROR, LastRed, RedMatch, last_red, last_red_of
from wevibe_shell.text import one_line

MAX_EXAMPLES = 3


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "test", nargs="?", metavar="TEST", help="print this failure in full; a part of its name will do"
    )
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    context = Context()
    red = _red_to_explain(context)
    if red is None:
        _say_no_red(arguments)
        return
    failings = failings_of(context.db, context.project.root, red)
    if arguments.test:
        failings = [_named(failings, arguments.test)]
    causes = _causes(failings, matches_of(context, red))
    green = last_green(red.command_id)
    if arguments.json:
        listed = [_cause_as_json(cause, in_full=bool(arguments.test)) for cause in causes]
        print_json({"command": red.command, "last_green": _moment_as_json(green), "causes": listed})
        return
    screen = Screen(context.project.root, red, green, _readable(context, causes))
    print("\n".join(screen.in_full(causes[0]) if arguments.test else screen.overview(causes)))
    if can_ask_inline():
        _go_to_gate(context, red, causes)


def _red_to_explain(context: Context) -> LastRed | None:
    """An agent gets its own, whatever others have run in the worktree since."""
    db, root, session = context.db, context.project.root, context.session.id
    own = None if session.startswith(TERMINAL_PREFIX) else last_red_of(db, root, session)
    return own or last_red(db, root)


def _say_no_red(arguments: Namespace) -> None:
    if arguments.test:
        raise WvError("no run has been red here")
    if arguments.json:
        print_json({"command": None, "last_green": None, "causes": []})
    else:
        print("No run has been red here.")


def _named(failings: list[Failing], name: str) -> Failing:
    """A whole name wins over the end of one, and that over any part."""
    part = name.removeprefix("…").casefold()  # as the overview cuts a long one
    whole = [it for it in failings if name in (title_of(it.failure), it.key)]
    by_end = [it for it in failings if title_of(it.failure).casefold().endswith(part)]
    by_part = [it for it in failings if part in title_of(it.failure).casefold()]
    found = whole or by_end or by_part
    if not found:
        raise WvError(f"no failure of the last red run has {one_line(name)!r} in its name; `wv why` lists them")
    if len(found) > 1:
        examples = ", ".join(one_line(title_of(it.failure), 80) for it in found[:MAX_EXAMPLES])
        raise WvError(f"{one_line(name)!r} fits {len(found)} failures, such as {examples}; give more of it, or a key")
    return found[0]


def matches_of(context: Context, red: LastRed) -> list[RedMatch]:
    """Without those that were forgotten, blocked or made private since."""
    matches = []
    for match in red.matches:
        memory = get_anywhere(context.db, match.id)
        if memory and is_offered(context.db, context.project, memory):
            matches.append(match)
    return matches


def match_as_json(match: RedMatch) -> dict[str, object]:
    return {"id": match.id, "score": match.score}


def _causes(failings: list[Failing], matches: list[RedMatch]) -> list[Cause]:
    """The error that most failures share comes first."""
    by_cause: dict[str, list[Failing]] = {}
    for failing in failings:
        by_cause.setdefault(_cause_id(failing.failure), []).append(failing)
    causes = []
    for alike in by_cause.values():
        keys = {failing.key for failing in alike}
        own_matches = [match for match in matches if not keys.isdisjoint(match.keys)]
        first = alike[0].failure
        causes.append(Cause(first.message[:MAX_ERROR] if first.has_cause else "", own_matches, alike))
    return sorted(causes, key=lambda cause: len(cause.failings), reverse=True)


def _cause_id(failure: Failure) -> str:
    """Errors that differ only in numbers or temporary paths are one. In an assertion, the values are the error."""
    if not failure.has_cause:
        return ""
    return failure.message if is_assertion(failure) else error_id(failure)


def _cause_as_json(cause: Cause, in_full: bool) -> dict[str, object]:
    failures = []
    for failing in cause.failings:
        since = _moment_as_json(failing.since.first if failing.since else None)
        fields = {"key": failing.key, "test": title_of(failing.failure), "red_since": since}
        if in_full:
            fields["detail"] = failing.failure.detail
        failures.append(fields)
    return {"error": cause.error, "matches": list(map(match_as_json, cause.matches)), "failures": failures}


def _moment_as_json(moment: Moment | None) -> dict[str, object] | None:
    if moment is None:
        return None
    date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment.at))
    fields: dict[str, object] = {"date": date, "commit": moment.commit or None}
    if moment.commit and not moment.clean:
        fields["uncommitted_changes"] = True
    return fields


def _readable(context: Context, causes: list[Cause]) -> dict[str, Memory]:
    if not person_on(1):
        return {}
    memories = {match.id: get_anywhere(context.db, match.id) for cause in causes for match in cause.matches}
    return {id: memory for id, memory in memories.items() if memory}


def _go_to_gate(context: Context, red: LastRed, causes: list[Cause]) -> None:
    """About the matches of what is still red."""
    db, project, session = context.db, context.project, context.session.id
    listed = {match.id for cause in causes for match in cause.matches}
    keys = {key for match in red.matches if match.id in listed for key in match.keys}
    still_red = [episode for episode in open_episodes(db, project.root) if episode.key in keys]
    if still_red:
        from wevibe_shell.gate.on_request import ask_about_matches
        from wevibe_shell.gate.recall import for_episodes

        found = for_episodes(db, project, session, still_red, red.command, local_only=True)
        wanted = [item for item in found if item.offer.match.memory.id in listed]
        ask_about_matches(db, project, session, wanted, context.settings.inject_char_budget)
