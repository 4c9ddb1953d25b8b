"""Whether a stored fix suits the code and the packages where an error now arises."""

import re
from itertools import pairwise

from wevibe_shell.file_kinds import is_configuration, is_manifest
from wevibe_shell.matching.error_features import Features, is_explained_alike, is_worded_alike, mentions
from wevibe_shell.matching.remedies import remedy_features
from wevibe_shell.memory.fix import Delta, Fix, Hunk
from wevibe_shell.memory.missing_names import MODULE
from wevibe_shell.memory.model import Memory, Place, Workspace
from wevibe_shell.memory.ownership import OWN_PACKAGE
from wevibe_shell.memory.signature import Signature
from wevibe_shell.memory.words import plain_words

MAX_HUNKS = 20
MAX_LINES = 20  # of a hunk
MIN_WORDS = 4
OPTION = r"[(,] ?(\w{1,40})=(?!=)"
IMPORTS = ("import ", "from ", "use ", "#include")


def fix_features(fix: Fix, asked: Signature, stored: Signature, workspace: Workspace) -> Features:
    features: Features = {}
    edits = [hunk for hunk in fix.hunks[:MAX_HUNKS] if hunk.removed and not _is_setting(hunk)]
    if edits and workspace.place(asked.key).lines:
        features |= _edit_features(edits, workspace.place(asked.key))
        features["differs_by_own_word"] = _differs_by_own_word(asked, stored, workspace.place(asked.key))
        if any(_call_lacks_option(hunk, workspace.place(asked.key)) for hunk in edits):
            features["call_lacks_the_option"] = is_worded_alike(asked, stored)
    features |= remedy_features(fix, asked, stored, workspace)
    if not features["error_names_the_remedy"]:
        features |= _name_features(edits, asked, stored)
    features["mends_own_code_only"] = _mends_own_code_only(fix, asked, stored, workspace)
    features["program_is_missing"] = _lacks_program(fix, workspace)
    replaced = [delta for delta in fix.deltas if delta.kind == "package" and delta.old]
    if replaced and workspace.packages:
        features["old_version_installed"] = any(workspace.packages.get(it.name) == it.old for it in replaced)
        features["package_not_installed"] = not any(it.name in workspace.packages for it in replaced)
    return features


def is_applied(fix: Fix, asked: Signature, workspace: Workspace) -> bool:
    """Whether all of the fix is there already, at the place that fails. In doubt it is not."""
    if not (fix.hunks or fix.deltas):
        return False
    installs = any(delta.kind == "package" for delta in fix.deltas)
    if fix.commands and not installs:
        return False
    if not all(_has_hunk(hunk, workspace.place(asked.key), workspace) for hunk in fix.hunks):
        return False
    return all(_has_delta(delta, workspace) for delta in fix.deltas)


def holds_only_at_home(fix: Fix, stored: Signature) -> bool:
    """Whether the fix is about its own project's state, so that no other can use it."""
    if fix.hunks:
        return False
    if any(delta.kind == "package" for delta in fix.deltas):
        return fix.proof != "passed"  # A package that only gets as far as another error may itself be broken.
    # A module that a search path or a folder brought lies in that project. Another one has to install it.
    missing = stored.parsed.missing
    misses_named_module = missing is not None and missing.kind == MODULE and missing.name != OWN_PACKAGE
    return misses_named_module and any(map(_says_where_to_look, fix.deltas))


def _says_where_to_look(delta: Delta) -> bool:
    return delta.kind == "folder" or (delta.kind == "variable" and delta.name.endswith("PATH"))


def essence_of(memory: Memory) -> object:
    """Equal for one fix that was made to other code: the words that came and went, less the names in its error."""
    if not (memory.details and memory.signature):
        return memory.fix or memory.id
    fix = memory.details
    removed = {word for hunk in fix.hunks for word in re.findall(r"\w+", "\n".join(hunk.removed))}
    added = {word for hunk in fix.hunks for word in re.findall(r"\w+", "\n".join(hunk.added))}
    names = {*memory.signature.parsed.names, *map(str.strip, IMPORTS)}
    came, went = frozenset(added - removed - names), frozenset(removed - added - names)
    outside = frozenset((delta.kind, delta.name) for delta in fix.deltas)
    if not (came or went or outside):
        return memory.fix or memory.id
    return came, went, outside


def _edit_features(edits: list[Hunk], place: Place) -> Features:
    at_place = _pieces(place.lines)
    traces = list(filter(None, map(_traces, edits)))
    return {
        "removed_code_is_here": max((len(trace & at_place) / len(trace) for trace in traces), default=0),
        "like_the_mended_line": max(_line_likeness(hunk, place) for hunk in edits),
    }


def _mends_own_code_only(fix: Fix, asked: Signature, stored: Signature, workspace: Workspace) -> bool:
    """No edit of the project's own import helps a library that misses the same name."""
    missing = asked.parsed.missing
    if not missing or asked.site != "library" or stored.site == "library":
        return False
    if fix.deltas or fix.commands or any(map(_is_setting, fix.hunks)):
        return False
    return not mentions("\n".join(workspace.place(asked.key).lines), missing.name)


def _lacks_program(fix: Fix, workspace: Workspace) -> bool:
    """What a command installed can be had in other ways. Any other command is of use only where it can be run."""
    if fix.hunks or any(delta.kind == "package" for delta in fix.deltas):
        return False
    return not all(map(workspace.can_run, fix.commands))


def _name_features(edits: list[Hunk], asked: Signature, stored: Signature) -> Features:
    """A fix that kept the missing name mended where it is taken from, and that may serve for another name too."""
    ours, theirs = asked.parsed.missing, stored.parsed.missing
    if not (ours and theirs) or ours.name == theirs.name or (ours.package and ours.package == theirs.package):
        return {}
    mended = [hunk for hunk in edits if theirs.name in _pieces(hunk.removed)]
    is_kept = any(theirs.name in _pieces(hunk.added) for hunk in mended)
    # A setting or a package can supply many names. The tool's advice shows which belong together.
    is_advised_alike = not edits and bool(asked.parsed.advice) and asked.parsed.advice == stored.parsed.advice
    return {
        "fix_mends_the_owner": is_kept and ours.owner == theirs.owner,
        "fix_is_for_other_name": not (is_kept or is_advised_alike or is_explained_alike(asked, stored)),
    }


def _differs_by_own_word(asked: Signature, stored: Signature, place: Place) -> bool:
    """A message may hold a value with nothing to mark it, but then the project's code has it too."""
    ours, theirs = asked.parsed.words, stored.parsed.words
    if len(ours) != len(theirs) or len(ours) < MIN_WORDS:
        return False
    differing = [word for word, other in zip(ours, theirs, strict=True) if word != other]
    return len(differing) == 1 and differing[0] in plain_words(" ".join(place.lines))


def _call_lacks_option(hunk: Hunk, place: Place) -> bool:
    """A fix that only adds leaves no trace to look for. But the call to which it gave a keyword may be here without."""
    old, new = "\n".join(hunk.removed[:MAX_LINES]), "\n".join(hunk.added[:MAX_LINES])
    options = set(re.findall(OPTION, new)) - set(re.findall(OPTION, old))
    if not options or not options.isdisjoint(re.findall(OPTION, "\n".join(place.lines))):
        return False
    calls = {piece for piece in _pieces(hunk.removed[:MAX_LINES]) if piece.endswith(" (")}
    return not calls.isdisjoint(_pieces(place.lines))


def _line_likeness(hunk: Hunk, place: Place) -> float:
    mended = [_pieces((line,)) for line in hunk.removed[:MAX_LINES]]
    failing = [_pieces((line,)) for line in place.lines]
    return max(len(one & other) / max(1, len(one | other)) for one in mended for other in failing)


def _traces(hunk: Hunk) -> set[str]:
    """What only the broken code has: `collections import`, where the fix wrote `collections.abc import`."""
    return _pieces(hunk.removed[:MAX_LINES]) - _pieces(hunk.added[:MAX_LINES])


def _pieces(lines: tuple[str, ...]) -> set[str]:
    """The words, and each of them with a neighbouring word or sign."""
    pieces: set[str] = set()
    for tokens in map(_tokens, lines):
        pieces.update(token for token in tokens if token.isidentifier())
        pieces.update(f"{one} {other}" for one, other in pairwise(tokens) if one.isidentifier() or other.isidentifier())
    return pieces


def _tokens(line: str) -> list[str]:
    return re.findall(r"\w+|\S", line[:300])


def _is_setting(hunk: Hunk) -> bool:
    return is_configuration(hunk.path) or is_manifest(hunk.path)


def _has_hunk(hunk: Hunk, place: Place, workspace: Workspace) -> bool:
    added, removed = _stripped(hunk.added), _stripped(hunk.removed)
    if hunk.event or not added - removed:
        return False
    if _is_setting(hunk):
        governs_place = place.path.startswith(hunk.path.rpartition("/")[0])
        lines = _stripped(workspace.lines_of(hunk.path)) if governs_place else set()
    elif _traces(hunk) & _pieces(place.lines):
        return False
    elif all(line.startswith(IMPORTS) for line in added):
        lines = _stripped(workspace.lines_of(place.path))
    else:
        lines = _stripped(place.nearby)
    return added <= lines and lines.isdisjoint(removed - added)


def _stripped(lines: tuple[str, ...]) -> set[str]:
    return {line.strip() for line in lines} - {""}


def _has_delta(delta: Delta, workspace: Workspace) -> bool:
    if delta.kind == "package":
        return delta.new is not None and workspace.packages.get(delta.name) == delta.new
    if delta.kind == "option":
        return delta.new is not None and f" {delta.name} " in f" {workspace.command} "
    # Only a variable's name is known, so one that is set may still have the wrong value.
    return delta.kind == "variable" and delta.old is None and delta.name in workspace.variables


def mends_another_call(fix: Fix, asked: Signature, stored: Signature) -> bool:
    """A fix that changes how one function is called, and not the function, says nothing of another."""
    if "argument" not in stored.parsed.words:
        return False
    lines = [line for hunk in fix.hunks for line in (*hunk.removed, *hunk.added)]
    for name in set(stored.parsed.names) - set(asked.parsed.names):
        function = name.removesuffix("()").rpartition(".")[2]
        uses = [line for line in lines if f"{function}(" in line]
        if uses and not any({"def", "fn", "function"} & set(line.split()) for line in uses):
            return True
    return False
