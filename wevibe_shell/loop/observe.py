"""The loop: a run moves episodes on; what ended an error is kept, and what is still red is looked up."""

from wevibe_shell.gate.evidence import mark_red_again
from wevibe_shell.loop.observation import Observation
from wevibe_shell.loop.parsed_run import ParsedRun
from wevibe_shell.loop.survey import Survey
from wevibe_shell.memory.model import Memory
from wevibe_shell.project.session import TERMINAL_PREFIX, Session
from wevibe_shell.rules.model import Moment
from wevibe_shell.rules.progress import Progress
from wevibe_shell.sources.search import is_anything_stored
from wevibe_shell.store import episodes, notes, runs
from wevibe_shell.store.connection import Database, transaction
from wevibe_shell.store.counters import count
from wevibe_shell.store.memories import LocalStore
from wevibe_shell.upkeep import prune

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wevibe_shell.loop.keeping import Captured


def observe(
    db: Database, session: Session, parsed: ParsedRun, number: int, peeked: tuple[str, bool] = ("", False)
) -> Observation:
    """Take in one finished run. `number` is what `begin_run` gave it, and `peeked` what a Peek beside it found."""
    prune(db)
    runs.end_run(db, number, parsed.run.ended)
    if why := parsed.why_ignored():
        _note_ignored(db, parsed, _red_run(parsed, session.id, number), why)
        return Observation()
    LocalStore(db).follow_privacy(parsed.project)
    started_as = number
    while True:
        survey = Survey(db, parsed, started_as)
        if survey.shows_nothing:
            if survey.episodes:
                survey.journal.add_command(number, parsed.invocation)
            _note_if_green(parsed, Moment(parsed.run.ended, *peeked))
            return Observation()
        if survey.latest_step > number:
            number = survey.journal.renumber(number)
        history = survey.history(session.id, number)  # git and the disk, before any lock
        progress = Progress(history, survey.episodes, survey.failures, survey.absences)
        captured = _capture(survey, session, progress)
        with transaction(db):
            if survey.is_current:  # Otherwise another run got in first, and this one looks again.
                kept = _write(survey, progress, captured)
                break
    _note_if_green(parsed, survey.moment)
    if survey.failures and not session.id.startswith(TERMINAL_PREFIX):
        from wevibe_shell.loop.telling import note_facts

        note_facts(db, parsed.project.worktree, session.id, [number], parsed.run.output.decode(errors="replace"))
    if not _has_recall(db, parsed, progress):
        return Observation(kept)
    from wevibe_shell.loop.recalling import recall

    return recall(db, session, parsed, progress, kept)


def _capture(survey: Survey, session: Session, progress: Progress) -> "Captured | None":
    if not (progress.endings or progress.withdrawn):
        return None
    from wevibe_shell.loop.keeping import judge

    return judge(survey, session, progress)


def _write(survey: Survey, progress: Progress, captured: "Captured | None") -> list[Memory]:
    db, project, moment = survey.db, survey.parsed.project, survey.moment
    survey.journal.add_run(progress.history.now, survey.snapshot, survey.copies)
    moved = [*progress.red, *progress.closed]
    episodes.save(db, project.root, moved, survey.episodes, moment, survey.parsed.command_id)
    count(db, "reds", bool(survey.failures))
    count(db, "repeats", bool(progress.repeated))
    mark_red_again(db, [episode.id for episode in progress.repeated])
    if survey.failures:
        why = f"no recall: {_why_no_recall(survey, progress)}"
        now = progress.history.now
        notes.note_red(db, project.root, _red_run(survey.parsed, now.session, now.number), survey.failures, why)
    kept = []
    if captured:
        from wevibe_shell.loop.keeping import keep
        from wevibe_shell.loop.outcomes import close_episodes, drop_stale_questions

        kept = keep(db, project, progress, captured)
        close_episodes(db, progress, captured.untrue_passes)
        drop_stale_questions(db, progress)
    survey.journal.prune()
    return kept


def _red_run(parsed: ParsedRun, session: str, number: int) -> notes.RedRun:
    return notes.RedRun(session, number, parsed.run.ended, parsed.invocation.argv, parsed.command_id)


def _note_if_green(parsed: ParsedRun, moment: Moment) -> None:
    if parsed.report.green and not parsed.failures:
        runs.note_green(parsed.command_id, *moment)


def _why_no_recall(survey: Survey, progress: Progress) -> str:
    if survey.parsed.interrupted:
        return "the run was interrupted"
    if survey.snapshot is None:
        return "edits cannot be seen here: this is the home folder, or it has too many files outside git"
    if not any(failure.has_cause for failure in survey.failures.values()):
        return "the output did not show the error"
    if len(progress.new) < len(survey.failures):
        return "there was no edit or other change since the previous red"
    return "a first red is looked up, but asks nothing"


def _has_recall(db: Database, parsed: ParsedRun, progress: Progress) -> bool:
    """With nothing to match, a red run does not load the matcher."""
    if parsed.interrupted or not progress.red:
        return False
    return bool(progress.repeated) or is_anything_stored(db, parsed.project, local_only=True)


def _note_ignored(db: Database, parsed: ParsedRun, run: notes.RedRun, why: str) -> None:
    """Such a run explains itself, but is no failure to tie a lesson to."""
    root, recall = parsed.project.root, f"no recall: {why}"
    if parsed.failures and not notes.note_recall(db, root, recall):
        notes.note_red(db, root, run, {"": next(iter(parsed.failures.values()))}, recall)
