"""Plays a stretch of work to the rules, with no git, disk or process."""

import shlex

from wevibe_shell.rules.capture import capture
from wevibe_shell.rules.history import History
from wevibe_shell.rules.model import Edit, Environment, Run, Step
from wevibe_shell.rules.progress import Progress
from wevibe_shell.rules.render import render
from wevibe_shell.rules.sources import Sources
from wevibe_shell.rules.spans import span_of
from wevibe_shell.runners.model import Failure, Invocation


def edit(path, old, new):
    return lambda journal: journal.edit(path, old, new)


def write(path, text):
    return lambda journal: journal.files.update({path: text})


def move(old, new):
    return lambda journal: journal.files.update({new: journal.files[old], old: ""})


def install(**packages):
    return lambda journal: journal.packages.update({name.replace("_", "-"): it for name, it in packages.items()})


def export(name):
    return lambda journal: journal.variables.update({name: 1})


def command(line):
    return lambda journal: journal.add(Run(0, "", Invocation(tuple(shlex.split(line)), 0, "/app"), is_check=False))


def run(line="pytest", unlisted="passed", **errors):
    """Each keyword is a test, with its error and then the lines of its stack, outermost first: "app.py:some text"."""
    return lambda journal: journal.run(line, unlisted, errors)


def play(files, steps, **options):
    """What is kept at the end, each as the text after "Fix:", and the names of the refusals on the way."""
    journal = Journal(files, **options)
    for step in steps:
        step(journal)
    return list(journal.kept.values()), journal.refusals


class Journal:
    def __init__(self, files, unloaded=(), flaky=()):
        self.committed, self.files, self.seen = dict(files), dict(files), dict(files)
        self.unloaded, self.flaky = unloaded, flaky
        self.packages, self.variables = {}, {}
        self.runs, self.episodes, self.spans, self.texts = [], {}, {}, {}
        self.kept, self.refusals = {}, []

    def edit(self, path, old, new):
        assert old in self.files[path]
        self.files[path] = self.files[path].replace(old, new, 1)

    def add(self, run):
        self.runs.append(run._replace(number=len(self.runs) + 1))

    def run(self, line, unlisted, errors):
        # A text is its own content id.
        edits = {path: Edit(self.seen.get(path, ""), text) for path, text in self.files.items()}
        self.texts |= {text: text for text in (*self.seen.values(), *self.files.values())}
        self.seen = dict(self.files)
        step = Step({path: edit for path, edit in edits.items() if edit.before != edit.after})
        environment = Environment({name: it for name, it in self.packages.items() if it}, dict(self.variables))
        self.add(Run(0, "", Invocation(tuple(shlex.split(line)), int(bool(errors)), "/app"), step, environment))
        history = History(self.runs, self.texts)
        failures = {test: self.failure(line, test, *error) for test, error in errors.items()}
        absent = [key for key in self.episodes if key not in failures]
        if isinstance(unlisted, list):  # the only tests that ran
            absent, unlisted = [key for key in absent if key in unlisted], "passed"
        absences = dict.fromkeys(absent, unlisted)
        progress = Progress(history, list(self.episodes.values()), failures, absences)
        loaded = dict.fromkeys(self.episodes, frozenset(self.files) - set(self.unloaded))
        sources = Sources(self.files, dict.fromkeys(self.files, "") | self.committed, loaded)
        captures = capture(history, progress.endings, list(self.spans.values()), sources, self.flaky)
        self.write(progress, captures)

    def write(self, progress, captures):
        for memory in progress.withdrawn:
            del self.kept[memory]
        memories = {}
        for one in captures:
            if one.refusal:
                self.refusals.append(one.refusal.name)
                continue
            memory = f"{len(self.runs)} {one.spans[0].key}"
            self.kept[memory] = render(one.spans[0].first, one.fix).partition("Fix:\n")[2]
            memories |= {(span.key, span.last_run): memory for span in one.spans}
        for episode in progress.red:
            results = [
                it._replace(memory=memories.get((episode.key, it.last_run), it.memory)) for it in episode.results
            ]
            results = [it._replace(memory="") if it.memory in progress.withdrawn else it for it in results]
            self.episodes[episode.key] = episode._replace(results=tuple(results))
            self.spans |= {(episode.key, it.first_run): span_of(episode.key, it) for it in results}
        for ending in progress.endings:
            self.spans[ending.span.key, ending.span.first_run] = ending.span._replace(ended=len(self.runs))
        for episode in progress.closed:
            del self.episodes[episode.key]

    def failure(self, line, test, message, *frames):
        places = []
        for path, _, text in (frame.partition(":") for frame in frames):
            lines = self.files.get(path, text).split("\n")
            places.append((path, next(at for at, line in enumerate(lines, 1) if text in line), text))
        detail = "\n".join([*(f"{path}:{at}: in f\n>   {text}" for path, at, text in places), f"E   {message}"])
        message = message.partition("\n")[0]
        files = tuple(dict.fromkeys(path for path, _, _ in places if path in self.files))
        if not test.startswith("test"):  # a diagnostic, by its code
            place = {"file": files[0], "line": places[0][1], "files": files}
            return Failure(line.split()[0], test, message, detail, code=test.rstrip("_"), **place)
        name = {"test": f"test_app.py::{test}", "name": test, "file": "test_app.py"}
        return Failure("pytest", test, message, detail, files=files, has_cause=message != "failed", **name)
