"""Whether a Go test may skip itself for a reason that no run shows, such as a server that is down."""

import re

_FUNCTION = r"(?ms)^func (\w+)\((?:[^\n]*\}$|.*?^\})"
_SKIP_IF = r"\bif ([^{}]*)\{[^{}]*?\.Skip(?:f|Now)?\("
# A change of these shows in the run's options or variables.
_SEEN = r"testing\.Short|os\.(?:Getenv|LookupEnv)|runtime\.GO"


def may_skip_unseen(source: str, test: str) -> bool:
    """`source` is the test's file. The helpers that the test calls there count too."""
    if ".Skip" not in source:
        return False
    functions = {found[1]: found[0] for found in re.finditer(_FUNCTION, source.replace("\r\n", "\n"))}
    called = set(re.findall(r"(\w+)\(", functions.get(test, "")))  # Its own name is one of them.
    code = "\n".join(functions[name] for name in called & functions.keys())
    from_variables = re.findall(r"(\w+) :?= os\.Getenv", code)
    seen = "|".join([_SEEN, *(rf"\b{name}\b" for name in from_variables)])
    return any(not re.search(seen, condition) for condition in re.findall(_SKIP_IF, code))
