"""vitest's reporters `tap` and `tap-flat`."""

from wevibe_shell.runners.javascript.cases import Case, failures_of, identity_of
from wevibe_shell.runners.javascript.selection import selection_of
from wevibe_shell.runners.javascript.tap import Point, fields_of, read_points
from wevibe_shell.runners.javascript.verdicts import Count, Outcome
from wevibe_shell.runners.javascript.vitest import SEPARATOR, split_label
from wevibe_shell.runners.protocol import Reading, Section


def read(section: Section) -> list[Reading]:
    points = list(read_points(section.lines))
    timed = any(point.directive.startswith("time=") for point in points)
    if not timed or "." not in points[0].title.partition(SEPARATOR)[0]:
        return []
    titles: list[str] = []
    cases = []
    passed = set()
    for point in points:
        titles[point.depth :] = [point.title]
        place, file, title = split_label(SEPARATOR.join(titles), section)
        if point.excused:
            continue
        if point.ok:
            passed.add(identity_of(place, title))
        elif point.body or not point.directive.endswith("{"):
            cases.append(Case(place, title, title.rpartition(SEPARATOR)[2] or None, file, _error(point)))
    total = Count(len(passed) + len(cases), 0)
    outcome = Outcome(section, selection_of("vitest", section), total, False, {}, passed=frozenset(passed))
    span = range(points[0].position, points[-1].position + len(points[-1].body) + 2)
    return [outcome.reading(failures_of("vitest", cases, section), span, red=bool(cases))]


def _error(point: Point) -> list[str]:
    fields = fields_of(point.body)
    error = fields_of(fields.get("error", []))
    first, *rest = error.get("message") or ["failed"]
    heading = ": ".join([*error.get("name", [])[:1], first.removeprefix('"')])
    return [heading, *rest, *(f"    at {place}" for place in fields.get("at", []))]
