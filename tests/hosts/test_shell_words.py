import subprocess
from fnmatch import fnmatchcase

import pytest

from wevibe_shell.shell import kinds, table
from wevibe_shell.shell.words import split_line


@pytest.mark.parametrize(
    "words",
    [
        r"""a 'b c' "d e" f\ g""",
        r""""a \" b" "c\\" 'd\' e""",
        """a#b 'c;d' "e|f" g\\&h # i""",
        "a \\\n b\tc",
        """'' "" 'a'"b"c""",
    ],
)
def test_words_are_those_that_the_shell_passes(words):
    printed = subprocess.run(["sh", "-c", rf"printf '%s\0' {words}"], capture_output=True, text=True).stdout
    assert [list(command.argv) for command in split_line(f"x {words}")] == [["x", *printed.split("\0")[:-1]]]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("a 2>&1 |& b&&c", [";a", "|b", "&&c"]),
        ("a &>log || b <in >>out", [";a >log", "||b >out"]),
        ("a $(b; c) `d | e`", [";a $(b; c) `d | e`"]),
        ("a <<-'END' <<<x\n\tb\n\tEND\nc", [";a", ";c"]),
        ("a <<END\nb", [";a"]),
        ("a 'b", []),
        ('a "b\\"', []),
        ("a \\", []),
    ],
)
def test_operators_redirections_and_documents(line, commands):
    found = [it.before + " ".join([*it.words, *(f">{file}" for file in it.diverted)]) for it in split_line(line)]
    assert found == commands


def test_the_short_cuts_through_the_tables_patterns_agree_with_fnmatch():
    patterns = {pattern for entry in table.ENTRIES.values() for row, _ in entry.rows for pattern in row}
    words = {it.replace("*", filler).replace("[:_-]", ":") for it in patterns for filler in ("", "x")} | {"7", "a.js"}
    for pattern in patterns:
        assert {word for word in words if kinds._matches(word, [pattern])} == {
            word for word in words if fnmatchcase(word, pattern)
        }, pattern
