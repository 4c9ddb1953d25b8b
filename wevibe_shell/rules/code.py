"""What a line of source is, as far as that can be told in any language without parsing it."""

import re
from collections.abc import Iterable, Sequence

from wevibe_shell.file_kinds import is_manifest

KEYWORDS = frozenset(
    {"import", "from", "as", "def", "class", "return", "if", "else", "elif", "for", "in", "not", "and", "or", "is"}
    | {"with", "try", "except", "self", "this", "None", "True", "False", "true", "false", "null", "const", "let"}
    | {"var", "function", "new", "require", "export", "async", "await", "fn", "pub", "use", "mut", "func", "assert"}
)
IMPORT = r"\s*(import\b|from\s+\S+\s+import\b|(pub )?use\s|#include\b|require\b|(const|let|var)\s.*=\s*require\()"
NOT_BOUND = r"""from\s+[\w.]+\s+import|["'].*?["']|\w+\s+as\b"""  # the parts of an import that name its source
COMMENT = r"\s*(#(?![\[!]|\s*(include|define|if|endif|pragma)\b)|//|/\*|\*(\s|/|$)|<!--|\"\"\".*\"\"\"$)"
# Comments that a tool reads.
PRAGMA = r"@(jest|vitest)-environment|@jsx|@flow|coding[:=]|<reference |go:(build|embed|generate)|# type:|@type\b"
DEBUG = (
    r"\s*(p?print|pprint\.pprint|ic|breakpoint|console\.(log|dir|debug|error|table|trace)|e?println!?|dbg!|t\.Logf?"
    r"|(sys|process)\.stderr\.write|fmt\.Print\w*|var_dump|print_r|System\.(out|err)\.print\w*"
    r"|log(ger|ging)?\.debug)\s*\(.*\)\s*;?\s*((#|//).*)?$"
    r"|\s*(debugger;?|binding\.(pry|irb)|(puts|pp?|print) [^=].*|(import i?pdb; *)?i?pdb\.set_trace\(\))\s*$"
)
SCOPE = (
    r"\s*(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|protected|static|unsafe)\s+)*"
    r"(?:(?:def|class|function\*?|fn|struct|enum|trait|interface|mod|type|func(?:\s*\([^)]*\))?)\s+(\w+)"
    r"|(?:const|let|var)\s+(\w+)\s*=.*(?:=>|\bfunction\b)"
    r"|(?:[\w$]+\.)*(\w+)\s*[:=]\s*(?:async\s+)?function\b"
    r"|(?!(?:if|for|while|switch|catch|return|with|function|match)\b)(\w+)\([^()]*\)\s*(?::[^={]+)?\{\s*$)"
)
ASSIGNMENT = (
    r"\s*(?:(?:export|pub|const|let|var|static|mut|public|private|protected|readonly)\s+)*"
    r"(?:(?:self|this|exports|module\.exports|global\w*)\.)?([\w$]+)\s*(?::[^=]+)?=(?!=)"
)
DEPENDENCY = (
    r"""\s*(?:"(?!version")([@\w./-]+)": *"(?:[\^~>=]*\d.*|\*|latest)"|["']([\w.-]+)(?:\[.*\])? *(?:[<>=~!]=?.*)?["']"""
    r"""|(?!version|edition|.*-version|.*python)([\w-]+) *= *(?:"[\^~>=]*\d.*"|\{.*version.*\})),?\s*"""
)
LISTED_DEPENDENCY = r"([A-Za-z][\w.-]*)(?:[\[<>=~!; ].*)?"
SECTION = r"\[+([^\]]{1,80})\]+\s*$"
NESTED_KEY = r"""\s*["']?([\w@/.-]{1,80})["']?\s*:\s*[{\[]?\s*$"""
MAX_LOOK_BACK = 400


def tokens_in(lines: Iterable[str]) -> list[str]:
    return re.findall(r"\w+|\S", "\n".join(lines))


def identifiers_in(lines: Iterable[str]) -> set[str]:
    return set(re.findall(r"[A-Za-z_$][\w$]*", "\n".join(lines))) - KEYWORDS


def is_import(line: str) -> bool:
    return re.match(IMPORT, line) is not None


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None and re.search(PRAGMA, line) is None


def is_pragma(line: str) -> bool:
    return re.match(COMMENT, line) is not None and re.search(PRAGMA, line) is not None


def is_debugging(line: str) -> bool:
    return re.match(DEBUG, line) is not None


def uncommented(line: str) -> str:
    return line.strip().lstrip("#/ ")


def imported_by(lines: Iterable[str]) -> set[str]:
    """The names that the import lines among these make usable."""
    bindings = [re.sub(NOT_BOUND, "", line) for line in lines if is_import(line)]
    return identifiers_in(bindings)


def dependency_in(path: str, line: str) -> str:
    """The package that a line of a manifest asks for, if it is such a line."""
    if not is_manifest(path) and "requirements" not in path:
        return ""
    found = re.fullmatch(LISTED_DEPENDENCY if path.endswith((".txt", ".in")) else DEPENDENCY, line)
    return found[found.lastindex or 0].lower().replace("_", "-") if found else ""


def defined_by(lines: Iterable[str]) -> set[str]:
    """The functions, types and variables that these lines define."""
    names = set()
    for line in lines:
        found = re.match(SCOPE, line) or re.match(ASSIGNMENT, line)
        if found and not is_import(line):
            names.add(found[found.lastindex or 0])
    return names


def scope_at(path: str, lines: Sequence[str], at: int, indent: int) -> str:
    """The name of the function or section around a line with this indentation, which follows `lines[:at]`."""
    has_sections = path.endswith((".toml", ".ini", ".cfg"))
    opener = NESTED_KEY if path.endswith((".json", ".yaml", ".yml")) else SCOPE
    for line in reversed(lines[max(0, at - MAX_LOOK_BACK) : at]):
        if has_sections:
            found = re.match(SECTION, line)
        elif line.strip() and indent_of(line) < indent and not line.lstrip().startswith((")", "#")):
            indent = indent_of(line)
            found = re.match(opener, line)
        else:
            continue
        if found:
            return found[found.lastindex or 0]
    return ""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
