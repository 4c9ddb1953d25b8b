"""What go test prints for one package, with or without -v."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

_END = re.compile(r"(ok|FAIL)\s+(\S+)\s+([\d.]+s|\(cached\))(.*)")
_SWITCH = re.compile(r"=== (?:RUN|CONT|NAME|PAUSE) +(\S*)")
# A result may follow text that a test printed with no line end.
_RESULT = re.compile(r"(?: *|\S.*)--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$")
_RUNNING = re.compile(r"\t\t(\S+) \([\dhms.]+\)$")
_OPENING = ("=== RUN", "--- ", "panic: ", "fatal error: ")


class Package:
    def __init__(self, lines: Sequence[str], end: re.Match[str], span: range) -> None:
        self.name = end[2]
        self.span = span
        self.ok = end[1] == "ok"
        self.ran_tests = "[no tests to run]" not in end[4]
        self.started: set[str] = set()
        self.results: dict[str, str] = {}
        self.output: defaultdict[str, list[str]] = defaultdict(list)
        self.crash: Sequence[str] = ()
        self._read(lines)
        # A test binary that gets to its end prints a line of its own; one that exits or panics does not.
        self.finished = self.ok or (not self.crash and "FAIL" in lines[-6:])

    def _read(self, lines: Sequence[str]) -> None:
        current = ""
        enclosing: list[str] = []
        for index, line in enumerate(lines):
            if switch := _SWITCH.match(line):
                current, enclosing = switch[1], []
                self.started.add(current)
            elif "--- " in line and (result := _RESULT.match(line)):
                current = result[2]
                enclosing[_depth(line) :] = [current]
                if self.results.get(current) != "FAIL":  # -count runs a test again
                    self.results[current] = result[1]
            elif line.startswith(("panic: ", "fatal error: ")) and not self.ok and "FAIL" not in lines[-6:]:
                self._crashed(current, lines[index:])
                return
            elif line not in ("PASS", "FAIL"):
                depth = _depth(line)
                self.output[enclosing[depth - 1] if 0 < depth <= len(enclosing) else current].append(line)

    def _crashed(self, current: str, lines: Sequence[str]) -> None:
        """A panic belongs to the test that was just reported, and a timeout to those that it lists."""
        self.crash = lines
        running = [found[1] for found in map(_RUNNING.match, lines[:200]) if found]
        own = "[recovered" in lines[0] or (current in self.started and current not in self.results)
        subtests = [
            name for name, result in self.results.items() if result == "FAIL" and name.startswith(current + "/")
        ]
        for name in running or (subtests[-1:] or [current] if own and current else []):
            self.results[name] = "FAIL"
            self.output[name] = list(lines[:200])


def _depth(line: str) -> int:
    return (len(line) - len(line.lstrip(" "))) // 4


def read_packages(lines: Sequence[str]) -> Iterator[Package]:
    """A span leaves out the package's last line, which also tells that it compiled."""
    start = None
    for index, line in enumerate(lines):
        if end := _END.match(line):
            span = range(index if start is None else start, index)
            yield Package(lines[span.start : index], end, span)
            start = None
        elif start is None and (line.startswith(_OPENING) or ("--- " in line and _RESULT.match(line))):
            start = index


def event_of(line: str) -> dict[str, object]:
    """The event on a line of -json, if it carries output."""
    try:
        return json.loads(line) if line.startswith('{"') and '"Output"' in line else {}
    except (ValueError, RecursionError):
        return {}


def from_json(lines: Sequence[str]) -> list[str]:
    """The text that `go test -json` wraps, one package after another."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for line in lines:
        event = event_of(line)
        pieces = texts[str(event.get("Package"))]
        if "Test" in event and "".join(pieces[-1:]).endswith("\n"):
            pieces.append(f"=== NAME {event['Test']}\n")
        pieces.append(str(event.get("Output", "")))
    return [line.rstrip() for pieces in texts.values() for line in "".join(pieces).splitlines()]
