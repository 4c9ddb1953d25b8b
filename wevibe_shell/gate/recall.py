"""Chooses which of the sources' matches are worth a person's time."""

from collections.abc import Collection

from wevibe_shell.gate.block import accepted
from wevibe_shell.gate.evidence import evidence_of
from wevibe_shell.gate.queue import Wanted, is_blocked
from wevibe_shell.matching.fix_features import essence_of
from wevibe_shell.matching.rank import closeness
from wevibe_shell.memory.model import Query
from wevibe_shell.memory.signature import Signature, signature_of
from wevibe_shell.project.origin import origin_of
from wevibe_shell.project.project import Project
from wevibe_shell.project.workspace import LiveWorkspace
from wevibe_shell.redact import redact
from wevibe_shell.rules.model import Episode, title_of
from wevibe_shell.runners.model import Failure
from wevibe_shell.sources.search import ask_sources, is_anything_stored
from wevibe_shell.sources.source import Offer, Question
from wevibe_shell.store import trusts
from wevibe_shell.store.connection import Database

FAILURE_LIMIT = 3
TASK_LIMIT = 5
MAX_FAILURES = 500
MAX_SIGNATURES = 50
MAX_TASK = 20_000


def for_episodes(
    db: Database,
    project: Project,
    session: str,
    episodes: list[Episode],
    command: str,
    local_only: bool = False,
    known: Collection[str] = (),
) -> list[Wanted]:
    """With `local_only`, only the local store and the repository's files are asked, and never a network.

    `known` are the ids of memories that are no news. They come last, so that they crowd out no other.
    """
    if not is_anything_stored(db, project, local_only):
        return []
    failures = {episode.key: episode.failure for episode in episodes}
    groups = _by_signature(project, failures)
    by_key = {episode.key: episode for episode in episodes}
    question = _about(project, session, failures, tuple(groups), command)._replace(local_only=local_only)
    wanted = []
    for offer in _best(db, question, FAILURE_LIMIT, known):
        keys = groups[offer.match.signature] if offer.match.signature else [episodes[0].key]
        others = f" and {len(keys) - 1} more" if len(keys) > 1 else ""
        wanted.append(Wanted(offer, title_of(by_key[keys[0]].failure) + others, tuple(by_key[key].id for key in keys)))
    return wanted


def for_failures(
    db: Database, project: Project, session: str, failures: dict[str, Failure], command: str
) -> list[Wanted]:
    question = _about(project, session, failures, tuple(_by_signature(project, failures)), command)
    return [Wanted(offer, "a saved log") for offer in _best(db, question, FAILURE_LIMIT)] if failures else []


def for_task(db: Database, project: Project, session: str, task: str, generous: bool = False) -> list[Wanted]:
    text = redact(task[:MAX_TASK])
    question = Question(Query(origin_of(project), text=text, generous=generous), project, session)
    return [Wanted(offer, text) for offer in _best(db, question, TASK_LIMIT)]


def _about(
    project: Project, session: str, failures: dict[str, Failure], signatures: tuple[Signature, ...], command: str
) -> Question:
    leading = tuple(failures[signature.key] for signature in signatures)
    query = Query(origin_of(project), signatures, workspace=LiveWorkspace(project.root, failures, command))
    return Question(query, project, session, leading, command)


def _by_signature(project: Project, failures: dict[str, Failure]) -> dict[Signature, list[str]]:
    """The keys that fail in each way. Errors that name a cause come first, as only so many are asked about."""
    own_names = project.metadata.own_names
    signatures = [signature_of(failure, key, own_names) for key, failure in list(failures.items())[:MAX_FAILURES]]
    first: dict[str, Signature] = {}
    groups: dict[Signature, list[str]] = {}
    for signature in sorted(signatures, key=lambda signature: signature.generic):
        leader = first.setdefault(signature.key if signature.generic else signature.digest, signature)
        groups.setdefault(leader, []).append(signature.key)
    return dict(list(groups.items())[:MAX_SIGNATURES])


def _best(db: Database, question: Question, limit: int, known: Collection[str] = ()) -> list[Offer]:
    trusted = trusts.in_project(db, question.project.worktree.main_root)  # No better match may crowd these out.

    def merit(offer: Offer) -> tuple[bool, float, int, float, int, int]:
        match, evidence = offer.match, evidence_of(db, offer.match.memory.id)
        standing = evidence.worked - evidence.didnt_work + offer.standing
        score = round(match.score, 3 if question.query.generous else 2)
        return match.memory.id in trusted, score, closeness(match), match.affinity, standing, match.memory.seen

    question = question._replace(in_block=frozenset(accepted(db, question.session)))
    offers = [offer for offer in ask_sources(db, question) if not is_blocked(db, offer.match.memory)]
    offers.sort(key=merit, reverse=True)
    offers.sort(key=lambda offer: offer.match.memory.id in known)
    return _one_for_each_fix(offers)[:limit]


def _one_for_each_fix(offers: list[Offer]) -> list[Offer]:
    """One edit may have mended several errors, and one error may have been mended the same way in several places."""
    distinct = []
    seen: set[object] = set()
    for offer in offers:
        memory = offer.match.memory
        marks = {memory.fix or memory.id, (offer.match.signature, essence_of(memory))}
        if seen.isdisjoint(marks):
            distinct.append(offer)
        seen |= marks
    return distinct
