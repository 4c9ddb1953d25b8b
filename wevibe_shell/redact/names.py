"""Which names, of variables and of files, say that they hold a secret."""

import os
from functools import lru_cache

from wevibe_shell.redact.patterns import regex

_SECRET_FILE = r"""(?x) (?:^|/) (?:
    \.env (?:rc)? (?:[._-][^/]*)? | [^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|secrets?)
  | [^/]*\.tfstate (?:\.backup)? | [^/]*\.tfvars\.json | id_(?:rsa|dsa|ecdsa|ed25519) (?:[_-][^/.]*)?
  | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|dockercfg|vault-token|dev\.vars)
  | (?:[^/]*[._-])? (?:secrets?|credentials?|service[_-]?account) (?:[._-][^/]*)?
    \.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties|enc)
  | \.?(?:secrets?|credentials) | (?:auth|tokens?)\.json | kubeconfig | \.kube/config | \.docker/config\.json
  | \.(?:ssh|gnupg|secrets)/.+
) $"""
_SECRET_NOUN = r"""(?x) (?: pass(?:word|wd|phrase) | secret | token | credentials? | [a-z]_pwd
  | (?:^|_) (?:api|access|secret|private|signing|encryption|master|license|auth|account|app|subscription) _?key
  | (?:db|mysql|pg|smtp|mail|redis|user|admin|store) _?pass | ^_auth ) (?:_(?:base|value|\d+))? $"""
_ABOUT_A_SECRET = frozenset(
    """file path dir sock url uri endpoint host name id type kind length len size count limit ttl timeout expiry
    lifetime header prefix field env var helper command provider store backend enabled required sha hash error
    re regex pattern stdin budget""".split()  # noqa: SIM905
)
_NOT_A_VALUE = frozenset(("max", "min", "num", "no", "is", "has", "use", "ask", "with", "show", "skip"))
NAME_HINTS = ("pass", "secret", "token", "key", "credential", "pwd", "auth", "_pat", "dsn", "webhook")


def is_secret_name(variable_name: str) -> bool:
    """Whether a variable of this name holds a secret, and not merely something about one, as TOKEN_FILE does."""
    words = _words(variable_name)
    if not words or words[-1] in _ABOUT_A_SECRET or words[0] in _NOT_A_VALUE or "public" in words:
        return False
    if variable_name.isupper() and len(words) > 1 and words[-1] in ("key", "pat", "pass", "auth", "dsn", "webhook"):
        return True
    return any(regex(_SECRET_NOUN).search("_".join(words[:end])) for end in range(len(words), 0, -1))


def is_secret_file(path: str | os.PathLike[str]) -> bool:
    """Whether a file's name says that it holds credentials."""
    return regex(_SECRET_FILE).search(os.fspath(path).lower()) is not None


def may_name_secret(lowered: str) -> bool:
    return any(map(lowered.__contains__, NAME_HINTS))


def _words(name: str) -> list[str]:
    return [word.lower() for word in regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall(name)]


@lru_cache(maxsize=4096)
def is_secret_noun(name: str) -> bool:
    """Whether the name ends in the secret itself: `api_key` does, `api_key_for_ci` does not."""
    return name == "_auth" or regex(_SECRET_NOUN).search("_".join(_words(name))) is not None


@lru_cache(maxsize=4096)
def names_secret(name: str) -> bool:
    return may_name_secret(name.lower()) and (name in ("_auth", "pwd", "Pwd") or is_secret_name(name))


@lru_cache(maxsize=4096)
def is_unambiguous(name: str) -> bool:
    """Whether any literal under this name is a secret. Lexers and language models have tokens too."""
    in_code = not name.startswith("--") and not (name.isupper() and "_" in name)
    if in_code and "token" in name.lower() and not regex(r"(?i)access|auth|api|refresh|session|secret").search(name):
        return False
    return is_secret_noun(name)


def takes_secret(option: str) -> bool:
    return "=" not in option and names_secret(option) and is_secret_noun(option)
