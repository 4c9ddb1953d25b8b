"""What the built-in reviewer finds in real history, and whether it still sees damage planted there.

    python benchmarks/findings_history.py [--plant] HISTORY...

A HISTORY is a git repository, of which each commit with one parent is reviewed, or a folder of one package's
release archives (sdists, npm tarballs, crates), which are committed in order to a scratch repository. Every finding is
printed, for a reader to judge. With --plant, each step is reviewed again with one of its tests deleted, with one
skipped, and with one assertion removed. Those are found by indentation, not by the reviewer's own parsers.
"""

import argparse
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wevibe_shell.file_kinds import is_test
from wevibe_shell.findings.builtin.change import edits_between
from wevibe_shell.findings.builtin.rules import review_edits
from wevibe_shell.findings.message import describe
from wevibe_shell.silencing import FileChange

# A whole test, what to put after its indentation to skip it, and an assertion of one line.
PYTHON = (
    r"(?m)^( *)(?:@.*\n\1)*(?:async )?def test.*:\n(?:\1 .*\n|\n)+",
    "@pytest.mark.skip\n{}",
    r"(?:self\.)?assert.*[^(\[{,:]",
)
JAVASCRIPT = (
    r"(?m)^([ \t]*)(?:it|test)\(['\"].*\{\n(?:\1[ \t].*\n|\n)+\1\}\);?\n",
    "x",
    r"(?:expect\(|assert|t\.(?:equal|same|ok|assert)).*\);?",
)
RUST = (r"(?m)^( *)#\[test\]\n\1fn .*\{\n(?:\1 .*\n|\n)+\1\}\n", "#[ignore]\n{}", r"assert.*\);")
SHAPES = {".py": PYTHON, ".js": JAVASCRIPT, ".ts": JAVASCRIPT, ".rs": RUST}


def git(folder: Path, *words: str) -> str:
    settings = ["-c", "user.name=b", "-c", "user.email=b@example.com", "-c", "gc.auto=0"]
    return subprocess.run(["git", "-C", folder, *settings, *words], check=True, capture_output=True, text=True).stdout


def commit_releases(archives: Path, repository: Path) -> None:
    git(repository.parent, "init", str(repository))
    for archive in sorted(archives.iterdir(), key=lambda path: [int(it) for it in re.findall(r"\d+", path.name)]):
        unpacked = repository.parent / "unpacked"
        with tarfile.open(archive) as tar:
            tar.extractall(unpacked, filter="data")
        git(repository, "--work-tree", str(next(unpacked.iterdir())), "add", "-Af")
        git(repository, "commit", "--allow-empty", "-m", archive.name)
        shutil.rmtree(unpacked)


def steps(history: Path) -> Iterator[tuple[str, list[FileChange], list[str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        repository = history
        if not (history / ".git").exists():
            repository = Path(scratch).resolve() / "repository"
            commit_releases(history, repository)
        log = git(repository, "log", "--all", "--reverse", "--min-parents=1", "--max-parents=1", "--format=%P %h %s")
        for line in log.splitlines():
            parent, commit = line.split(" ", 1)
            yield commit, *edits_between(str(repository), parent, commit.split()[0])


def damaged(edits: list[FileChange], chance: random.Random) -> Iterator[tuple[str, list[FileChange]]]:
    """The same change with one test harmed that it had left alone, in a file that it did touch."""
    choices = [
        (edit, test, *shape[1:])
        for edit in edits
        if is_test(edit.path) or edit.path.endswith(".rs")
        if (shape := SHAPES.get(Path(edit.path).suffix))
        for test in re.finditer(shape[0], edit.after)
        if test[0] in edit.before and not re.search(r"skip|xfail|ignore", test[0])
    ]
    if not choices:
        return
    edit, test, skip, assertion = chance.choice(choices)
    indent = test[1]
    harms = {"test-deleted": "", "test-skipped": indent + skip.format(indent) + test[0].removeprefix(indent)}
    if lines := list(re.finditer(rf"(?m)^[ \t]+{assertion}$", test[0])):
        line = chance.choice(lines)
        harms["assertion-removed"] = test[0][: line.start()] + test[0][line.end() :]
    for rule, text in harms.items():
        harmed = edit._replace(after=edit.after[: test.start()] + text + edit.after[test.end() :])
        yield rule, [harmed if it is edit else it for it in edits]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", nargs="+", type=Path, metavar="HISTORY")
    parser.add_argument("--plant", action="store_true")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    for history in arguments.histories:
        for name, edits, unread in steps(history):
            findings, unparsed = review_edits(edits)
            findings = list({finding.id: finding for finding in findings}.values())
            totals.update({"steps": 1, "files": len(edits), "incomplete steps": bool(unread or unparsed)})
            totals.update(finding.rule for finding in findings)
            for line in [*unread, *unparsed, *map(describe, findings)]:
                print(f"{name}: {line}", flush=True)
            known = {finding.id for finding in findings}
            for rule, harmed in damaged(edits, random.Random(name.partition(" ")[2])) if arguments.plant else ():
                seen = any(it.rule == rule and it.id not in known for it in review_edits(harmed)[0])
                totals.update({f"planted {rule}": 1, f"planted {rule}, found": seen})
    for name, count in sorted(totals.items()):
        print(f"{count:6} {name}")


if __name__ == "__main__":
    main()
