"""Tells a name that a project has not written yet from one that a language or library should have supplied."""

import re

from wevibe_shell.memory.error_text import ErrorText
from wevibe_shell.memory.missing_names import EXPORT, GLOBAL, MODULE, Missing
from wevibe_shell.memory.tokens import types_in
from wevibe_shell.memory.vocabulary import vocabulary

OWN_PACKAGE = "(own package)"


def as_third_party(missing: Missing, error: ErrorText) -> Missing | None:
    """The missing name as another project would also miss it, or None if it is this project's own."""
    if missing.kind == MODULE:
        name = _module(missing.name, error)
        return missing._replace(name=name) if name else None
    names = vocabulary(error.language)
    owner = _owner(missing, error.language)
    missing = missing._replace(owner=owner)
    root = _root(owner)
    if missing.kind == GLOBAL:
        public = names.is_global(missing.name)
    elif missing.kind == EXPORT and (root in ("", "crate", "super", "self") or root in error.packages.split()):
        return None
    elif names.is_global(root) or (missing.kind == EXPORT and re.search("(site|dist)-packages/", error.text)):
        return missing
    else:
        # A project's class may well lack `push` or `get`, but hardly `mockReturnValue`.
        public = missing.name in names.members and is_compound(missing.name) and bool(error.site)
    # What a library misses in its own call is not the project's, though a file there may have the same name.
    own = {root.lower()} if error.site == "library" else {missing.name.lower(), root.lower()}
    if own & set(error.files.split()) and not public:
        return None
    # Work that is written test first fails in the test itself, or does not compile.
    return missing if public or error.site in ("project", "library") else None


def is_compound(name: str) -> bool:
    return bool(re.search(r"[a-z][A-Z]|[A-Za-z](?:_|-[A-Za-z])", name))


def _module(name: str, error: ErrorText) -> str | None:
    if alias := re.match(r"[@~]/|#", name):
        return alias[0]
    if name.startswith((".", "/")):
        # A loader that resolved the path but for its extension complains of the import's form, not of the file.
        return "(no extension)" if re.fullmatch(r"/.*/[^.]+", name) and "imported from" in error.text else None
    root = _root(name)
    if root in error.packages.split():
        return OWN_PACKAGE if root == name else None
    if root in vocabulary(error.language).modules:
        return name
    named_like_test = root.lower() in error.files.split()
    if root in ("crate", "super", "self") or (error.site in ("test", "") and named_like_test):
        return None
    if error.language == "python" and root != name and error.site == "test":
        return None
    return root if error.language == "rust" else name


def _owner(missing: Missing, language: str) -> str:
    if missing.kind in (EXPORT, GLOBAL):
        return missing.owner
    if missing.owner == "Chai" or missing.owner.startswith("expect("):
        return "expect"
    types = types_in(missing.owner, vocabulary(language))
    return types[0] if types else missing.owner


def _root(name: str) -> str:
    return re.split(r"[.:/(<]", name, maxsplit=1)[0]
