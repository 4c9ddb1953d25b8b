"""Whether a memory answers an error: a few filters, and then one score over named features."""

import math
from typing import NamedTuple

from wevibe_shell.matching.error_features import Features, error_features, is_everyday_lookup
from wevibe_shell.matching.fix_features import fix_features, holds_only_at_home, is_applied, mends_another_call
from wevibe_shell.matching.weights import BIAS, THRESHOLD, WEIGHTS
from wevibe_shell.memory.model import Memory, Query
from wevibe_shell.memory.signature import Signature

# The first feature that a match has gives its reason. Those of the fix add a second.
ERROR_REASONS = {
    "same_missing_name": "Same missing name",
    "same_rule": "Same rule",
    "same_wording": "Same error",
    "same_placeholder": "Same unexpected type",
    "same_advice": "Similar error, with the same advice",
    "lesson_names_both": "Similar error, and the memory names this case too",
    "related_name": "Same error, about a related name",
    "same_module": "Another name that the same module lacks",
}
FIX_REASONS = {
    "removed_code_is_here": "code like that which it replaced is here",
    "old_version_installed": "the version that it replaced is installed",
    "error_names_the_remedy": "the error names what it added",
    "call_lacks_the_option": "the call here lacks the option that it added",
}
# These do not count where the fix is plainly wanted: the error names it, or the same call lacks it.
OF_WORDING = ("other_class", "other_cause", "other_forms", "other_notes", "other_owner", "other_types", "other_library")


class Score(NamedTuple):
    value: float  # 0 to 1
    reason: str


SAME_TEST = Score(0.95, "Same test, failing the same way")


def score(query: Query, asked: Signature, memory: Memory) -> Score | None:
    """None unless the memory is worth offering."""
    is_foreign = not query.origin.is_same_project(memory.origin)
    if is_foreign and memory.details and memory.signature and holds_only_at_home(memory.details, memory.signature):
        return None
    found = _same_test(asked, memory) or _by_features(query, asked, memory)
    if found and memory.details and query.workspace and is_applied(memory.details, asked, query.workspace):
        return None
    return found


def features_of(query: Query, asked: Signature, memory: Memory) -> Features:
    """Empty for errors that may not be compared."""
    stored = memory.signature
    if stored is None or (asked.language and stored.language and asked.language != stored.language):
        return {}
    # A captured memory's text only repeats its error and its fix. Any other was written to explain.
    lesson = "" if memory.details or memory.fix else memory.text
    features = error_features(asked, stored, lesson)
    if not query.origin.is_same_project(memory.origin):
        features["everyday_key"] = is_everyday_lookup(asked, stored)
    if memory.details:
        features["mends_another_call"] = mends_another_call(memory.details, asked, stored)
    if memory.details and query.workspace:
        features |= fix_features(memory.details, asked, stored, query.workspace)
    if features.get("error_names_the_remedy") or features.get("call_lacks_the_option"):
        features = {name: value for name, value in features.items() if name not in OF_WORDING}
    if (asked.generic or stored.generic) and not _misses_third_party_name(asked, stored, features):
        return {}
    return features


def _misses_third_party_name(asked: Signature, stored: Signature, features: Features) -> bool:
    """A name that a test misses may be one that is not written yet. The other error, or its fix, can show otherwise."""
    if not features.get("same_missing_name") or features.get("other_owner"):
        return False
    has_owner = bool(asked.parsed.missing and asked.parsed.missing.owner)
    return (has_owner and asked.generic != stored.generic) or features.get("removed_code_is_here", 0) >= 0.5


def _same_test(asked: Signature, memory: Memory) -> Score | None:
    stored = memory.signature
    if stored and asked.generic and asked.key and (asked.key, asked.digest) == (stored.key, stored.digest):
        return SAME_TEST
    return None


def _by_features(query: Query, asked: Signature, memory: Memory) -> Score | None:
    features = features_of(query, asked, memory)
    total = BIAS + sum(WEIGHTS[name] * value for name, value in features.items())
    value = 1 / (1 + math.exp(-total))
    if not features or value < THRESHOLD:
        return None
    reason = next((text for name, text in ERROR_REASONS.items() if features.get(name)), "Similar error")
    of_fix = [text for name, text in FIX_REASONS.items() if features.get(name, 0) >= 0.5]
    return Score(value, ", and ".join([reason, *of_fix[:1]]))
