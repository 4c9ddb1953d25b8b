"""Takes credentials out of text before it is stored, logged or sent, and leaves ordinary code and errors alone.

Four passes: values from the environment, private keys, tokens known by their shape, and literals assigned to secret
names. Each pattern waits behind a substring test and is compiled at first use, as most text holds no secret.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

REDACTED = "[REDACTED]"
_regex = cache(re.compile)


def redact(text: str) -> str:
    """The text with each secret replaced. Lines are neither added nor removed."""
    for value in _environment_secrets():
        if value in text:
            text = text.replace(value, REDACTED)
    if "PRIVATE KEY" in text:
        text = _without_private_keys(text)
    lowered = _lowered(text)
    for shape in _shapes_hinted(lowered):
        if spans := list(_spans(shape, text, lowered)):
            text = _replace(text, spans)
            lowered = _lowered(text)
    if _may_name_secret(lowered):
        text = _replace(text, [found.span for found in _assignments(text, lowered)])
    return text


def redact_argv(argv: Sequence[str]) -> tuple[str, ...]:
    """A command line without its secrets, including those that only the word before gives away."""
    words = [_redact_word(word) for word in argv]
    for index in range(1, len(words)):
        option, value = argv[index - 1], argv[index]
        if option.startswith("-") and _takes_secret(option) and not value.startswith("-"):
            words[index] = REDACTED
        elif option in ("-c", "-lc", "-ec"):  # A script, in which NAME=VALUE ends at a space.
            words[index] = redact(value)
    # Some options hold a secret for one program only, as in `curl -u` and `mysql -p`.
    line = redact(" ".join(word if word.split() == [word] else "_" for word in words)).split(" ")
    if len(line) == len(words):
        words = [new if REDACTED in new else old for old, new in zip(words, line, strict=True)]
    return tuple(words)


def secret_kind(line: str) -> str | None:
    """The kind of literal credential in a line of source. Stricter than `redact`: placeholders do not count."""
    if "PRIVATE KEY" in line and _regex(_KEY_START_IN_SOURCE).search(line):
        return "private key"
    lowered = _lowered(line)
    for shape in _shapes_hinted(lowered):
        if any(_looks_real(line[start:end]) for start, end in _spans(shape, line, lowered)):
            return shape.name
    if _may_name_secret(lowered):
        for name, (start, end) in _assignments(line, lowered):
            if _is_secret_noun(name) and _looks_real(line[start:end]):
                return "password" if "pass" in name.lower() else "secret value"
    return None


def is_secret_name(variable_name: str) -> bool:
    """Whether a variable of this name holds a secret, and not merely something about one, as TOKEN_FILE does."""
    words = _words(variable_name)
    if not words or words[-1] in _ABOUT_A_SECRET or words[0] in _NOT_A_VALUE or "public" in words:
        return False
    if variable_name.isupper() and len(words) > 1 and words[-1] in ("key", "pat", "pass", "auth", "dsn", "webhook"):
        return True
    return any(_regex(_SECRET_NOUN).search("_".join(words[:end])) for end in range(len(words), 0, -1))


def is_secret_file(path: str | os.PathLike[str]) -> bool:
    """Whether a file's name says that it holds credentials."""
    return _regex(_SECRET_FILE).search(os.fspath(path).lower()) is not None


_SECRET_FILE = r"""(?x) (?:^|/) (?:
    \.env (?:rc)? (?:[._-][^/]*)? | [^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|secrets?)
  | [^/]*\.tfstate (?:\.backup)? | [^/]*\.tfvars\.json | id_(?:rsa|dsa|ecdsa|ed25519) (?:[_-][^/.]*)?
  | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|dockercfg|vault-token|dev\.vars)
  | (?:[^/]*[._-])? (?:secrets?|credentials?|service[_-]?account) (?:[._-][^/]*)?
    \.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties|enc)
  | \.?(?:secrets?|credentials) | (?:auth|tokens?)\.json | kubeconfig | \.kube/config | \.docker/config\.json
  | \.(?:ssh|gnupg|secrets)/.+
) $"""


# Tokens known by their shape


class Shape(NamedTuple):
    """A kind of secret. The pattern's group, or else its whole match, is the secret."""

    name: str
    hints: str  # Lower-case words, one of which is in any text that matches.
    pattern: str
    sample: str


_X = "q7Rk2Vm9" * 12  # Samples are put together here, so that no scanner takes them for real.
_HEX = "9f3a61c0" * 8
_REST = r"[\w-]{20,}"
_VALUE = r"""([^\s"'`\\\x1b]+)"""

SHAPES = (
    Shape("AWS access key", "akia asia", r"A[KS]IA[A-Z0-9]{16}\b", "AKIA" + _X[:16].upper()),
    Shape("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_\w{20,}", "ghp_" + _X[:36]),
    Shape("GitHub fine-grained token", "github_pat_", r"github_pat_\w{22,}", "github_pat_" + _X[:82]),
    Shape("GitLab token", "glpat- glrt- gldt-", r"gl(?:pat|rt|dt)-" + _REST, "glpat-" + _X[:20]),
    Shape("Anthropic key", "sk-ant-", r"sk-ant-" + _REST, "sk-ant-" + "api03-" + _X),
    Shape("OpenAI key", "sk-", r"sk-(?=[a-z_-]{0,40}[A-Z\d])" + _REST, "sk-" + "proj-" + _X[:48]),
    Shape("Stripe key", "k_live_ k_test_", r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}", "sk_live_" + _X[:24]),
    Shape("Stripe webhook secret", "whsec_", r"whsec_[A-Za-z0-9+/=]{24,}", "whsec_" + _X[:32]),
    Shape("Slack token", "xox xapp-", r"(?:xox[abeprs]|xapp)-[\w-]{10,}", "xoxb-" + "1234567890-" + _X[:24]),
    Shape("Slack webhook", "hooks.slack", r"hooks\.slack\.com/\w+/([\w/]{20,})", "hooks.slack.com/services/" + _X),
    Shape("Discord webhook", "/webhooks/", r"api/webhooks/\d+/([\w-]{30,})", "discord.com/api/webhooks/12/" + _X),
    Shape("Telegram bot token", ":aa", r"(?:bot)?\d{8,10}:(AA[\w-]{30,})", "123456789:" + "AA" + _X[:33]),
    Shape("Google API key", "aiza", r"AIza[\w-]{30,}", "AIza" + _X[:35]),
    Shape("Google OAuth token", "ya29.", r"ya29\.[\w.-]{20,}", "ya29." + _X),
    Shape("Google client secret", "gocspx-", r"GOCSPX-" + _REST, "GOCSPX-" + _X[:28]),
    Shape("Azure signature", "sig=", r"sig=([A-Za-z0-9%+/]{30,}=*)", "?sv=2024&sig=" + _X[:44]),
    Shape("signed URL", "signature=", r"Signature=([\w%+/~-]{20,}=*)", "?X-Amz-Signature=" + _HEX),
    Shape("npm token", "npm_", r"npm_[A-Za-z0-9]{30,}", "npm_" + _X[:36]),
    Shape("PyPI token", "pypi-age", r"pypi-AgE" + _REST, "pypi-" + "AgE" + _X),
    Shape("RubyGems key", "rubygems_", r"rubygems_[0-9a-f]{48}", "rubygems_" + _HEX[:48]),
    Shape("Docker token", "dckr_", r"dckr_[po]at_" + _REST, "dckr_pat_" + _X[:27]),
    Shape("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{30,}", "hf_" + _X[:34]),
    Shape("Groq or xAI key", "gsk_ xai-", r"(?:gsk_|xai-)[A-Za-z0-9]{40,}", "gsk_" + _X[:52]),
    Shape("SendGrid key", "sg.", r"SG\.[\w-]{16,32}\.[\w-]{30,}", "SG." + _X[:22] + "." + _X[:43]),
    Shape("Twilio key", "sk", r"SK[0-9a-f]{32}\b", "SK" + _HEX[:32]),
    Shape("Mailgun key", "key-", r"key-[0-9a-f]{32}\b", "key-" + _HEX[:32]),
    Shape("Shopify token", "shpat_ shpss_ shpca_", r"shp(?:at|ss|ca)_[0-9a-fA-F]{32}", "shpat_" + _HEX[:32]),
    Shape("Square token", "sq0", r"sq0(?:atp|csp)-" + _REST, "sq0atp-" + _X[:22]),
    Shape("DigitalOcean token", "_v1_", r"do[opr]_v1_[0-9a-f]{64}", "dop_v1_" + _HEX),
    Shape("Databricks token", "dapi", r"dapi[0-9a-f]{32}", "dapi" + _HEX[:32]),
    Shape("Vault token", "hvs. hvb.", r"hv[sb]\.[\w-]{24,}", "hvs." + _X[:40]),
    Shape("Linear key", "lin_api_", r"lin_api_\w{30,}", "lin_api_" + _X[:40]),
    Shape("Atlassian token", "atatt3", r"ATATT3[\w=-]{30,}", "ATATT3" + _X),
    Shape("Sentry token", "sntry", r"sntry[su]_[\w+/=]{30,}", "sntrys_" + _X),
    Shape("Grafana token", "glsa_ glc_", r"gl(?:sa|c)_[\w+/=]{32,}", "glsa_" + _X[:41]),
    Shape("Supabase key", "sbp_ sb_secret_", r"sb(?:p|_secret)_" + _REST, "sbp_" + _HEX[:40]),
    Shape("age key", "age-secret-", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}", "AGE-SECRET-" + "KEY-1" + _X[:58].upper()),
    Shape("JSON web token", "eyj", r"(?<!-)eyJ[\w-]{8,}+\.[\w-]{8,}+\.?[\w-]*", f"eyJ{_X[:17]}.eyJ{_X[:30]}.{_X[:43]}"),
    Shape("password in a URL", "://", r"""\w++://[^\s:/"']{0,128}+:([^\s/"']{1,256})@""", f"amqp://app:{_X[:12]}@db/x"),
    Shape("token in a URL", "://", r"https?://([\w-]{20,256}+):?@", f"https://{_X[:40]}@example.com/x.git"),
    Shape(
        "authorization header",
        "authorization",
        r"""(?i)authorization["'\]\\]{0,3} ?[:=,] ?b?["'\\]{0,2}(?:basic|bearer|token|apikey) ([\w.~+/=-]{4,})""",
        "Authorization: Basic " + _X[:24],
    ),
    Shape("bearer token", "bearer", r"[Bb]earer (?=[A-Za-z_.-]{0,40}\d)([\w.~+/=-]{12,})", "Bearer " + _X[:32]),
    Shape(
        "cookie",
        "cookie",
        r"""(?i)cookie["']?: ["']?[\w.-]{1,64}=((?:[^\s"';\\\x1b]|; ?(?=\w))++)""",
        "Cookie: sid=" + _X[:26],
    ),
    Shape("netrc password", "login", r"login \S{1,128} +password " + _VALUE, "machine a login b password " + _X[:12]),
    Shape(
        "curl password",
        "curl",
        r"""curl .{0,200}?(?:-u|--user)[ =]?["']?[\w.@-]{0,64}:(?!/)""" + _VALUE,
        "curl -u me:" + _X,
    ),
    Shape("MySQL password", "mysql", r"""mysql[a-z]{0,5} (?:.{0,200}? )?-p["']?""" + _VALUE, "mysql -p" + _X[:12]),
    Shape("login password", "sshpass login", r"(?:sshpass|login(?: -u \S{1,64})?) -p " + _VALUE, "sshpass -p " + _X),
    Shape("SQL password", "identified password", r"(?:IDENTIFIED BY|PASSWORD) '([^'\n]{1,256})'", f"PASSWORD '{_X}'"),
    Shape(
        "XML password", "</passw </secret", r"(?i)(?:password|secret)>([^<\n]{1,256})</", f"<password>{_X}</password>"
    ),
)
_HINTS = tuple((hint, shape) for shape in SHAPES for hint in shape.hints.split())
# A token starts where a word does, or right after an escape such as \n, %3D or a colour.
_WORD_START = r"(?:(?<![A-Za-z0-9_])|(?<=\\[nrt])|(?<=%[23][0-9A-D])|(?<=\[\dm)|(?<=[\[;]\d\dm))"
# What stands in for a secret: a variable, a template's field, a mask, or the name of a variable.
_PLACEHOLDER = r"\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|#?\{|%[s(]|%\w+%$|<.*>$|\[REDACTED|[*.x…]+$|[A-Z]+(?:_[A-Z]+)+$"


def _shapes_hinted(lowered: str) -> list[Shape]:
    return [shape for hint, shape in _HINTS if hint in lowered]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    body = pattern.removeprefix("(?i)")
    return re.compile(_WORD_START + body, re.NOFLAG if body == pattern else re.IGNORECASE)


def _lowered(text: str) -> str:
    """Lower case with every offset kept, which `lower` alone does not promise."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()


def _matches(pattern: re.Pattern[str], hints: Sequence[str], text: str, lowered: str) -> Iterator[re.Match[str]]:
    """The matches in those lines that hold a hint."""
    lines = set()
    for hint in hints:
        end = 0
        while (found := lowered.find(hint, end)) >= 0:
            end = lowered.find("\n", found) + 1 or len(text)
            lines.add((lowered.rfind("\n", 0, found) + 1, end))
    for start, end in sorted(lines):
        yield from pattern.finditer(text, start, end)


def _spans(shape: Shape, text: str, lowered: str) -> Iterator[tuple[int, int]]:
    pattern = _compiled(shape.pattern)
    for match in _matches(pattern, shape.hints.split(), text, lowered):
        if not _regex(_PLACEHOLDER).match(match[pattern.groups]):
            yield match.span(pattern.groups)


def _replace(text: str, spans: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return REDACTED.join([*kept, text[position:]])


def _looks_generated(value: str) -> bool:
    """Whether a value has the letters and digits of a credential, which words and most identifiers lack."""
    if len(value) < 6 or " " in value:
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return len(value) >= 16 and value.isalpha() and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.7


def _looks_real(value: str) -> bool:
    invented = r"(?i)example|sample|dummy|fake|changeme|placeholder|your|xxxx|0000|(?<!k_)test|passw|secret(?!-KEY|_)"
    return len(value) >= 8 and _looks_generated(value) and not _regex(invented).search(value)


# Literals assigned to secret names

_SECRET_NOUN = r"""(?x) (?: pass(?:word|wd|phrase) | secret | token | credentials? | [a-z]_pwd
  | (?:^|_) (?:api|access|secret|private|signing|encryption|master|license|auth|account|app|subscription) _?key
  | (?:db|mysql|pg|smtp|mail|redis|user|admin|store) _?pass | ^_auth ) (?:_(?:base|value|\d+))? $"""
_ABOUT_A_SECRET = frozenset(
    """file path dir sock url uri endpoint host name id type kind length len size count limit ttl timeout expiry
    lifetime header prefix field env var helper command provider store backend enabled required sha hash error
    re regex pattern stdin budget""".split()  # noqa: SIM905
)
_NOT_A_VALUE = frozenset(("max", "min", "num", "no", "is", "has", "use", "ask", "with", "show", "skip"))
_NAME_HINTS = ("pass", "secret", "token", "key", "credential", "pwd", "auth", "_pat", "dsn", "webhook")
_ASSIGNMENT = r"""(?x) (?<![\w-]) (?P<name>[\w-]{3,80}+) (?:
    (?: \\?["'] \]? )? (?: :[ ]?(?:str|string|String|&str|&'static[ ]str|bytes|Final) (?=[ ]?=) )?
    (?P<sign> [ \t]{0,40}+ (?: [=!]==? | => | [:?]?= | :(?!:) ) [ \t]{0,40}+ )
  | (?P<space> [ ] | ["'],[ ]?(?=["']) ) )"""
_QUOTED = r"""(?x) [bru]? (?: \\"(.{1,4096}?)\\" | "{3}(.{1,4096}?)"{3}
  | "((?:[^"\\\n]|\\.){1,4096}+)" | '((?:[^'\\\n]|\\.){1,4096}+)' | `([^`\n]{1,4096}+)` )"""
_BARE = r"""["']?((?:[^\s"'`,;&)\\\x1b]|[&,;)](?=\w[^\s"'`)\\=]{0,64}+(?:\s|$)))++)"""
_WRAPPED = r"""\(?\r?\n[-+]?[ \t]{1,40}+(?=[bru]?["'`])"""  # A formatter puts a long value on the next line.
_CODE = r"[&*!@]?[A-Za-z_$][\w$]*+(?:[(\[<]|::|!\(|->|(?:\??\.[A-Za-z_]\w{0,30}+)+(?:[(\[!]|$))|[-(\[{<|>/~]|\.\.?/"
_PLAIN_WORDS = frozenset(
    """true false none null nil undefined yes no on off str string bytes int bool boolean number any object unknown
    required optional missing invalid expired include omit same-origin read write inherit await new
    option options flag argument must needs requires""".split()  # noqa: SIM905
)


class _Assignment(NamedTuple):
    name: str
    span: tuple[int, int]


def _may_name_secret(lowered: str) -> bool:
    return any(map(lowered.__contains__, _NAME_HINTS))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall(name)]


@lru_cache(maxsize=4096)
def _is_secret_noun(name: str) -> bool:
    """Whether the name ends in the secret itself: `api_key` does, `api_key_for_ci` does not."""
    return name == "_auth" or _regex(_SECRET_NOUN).search("_".join(_words(name))) is not None


@lru_cache(maxsize=4096)
def _names_secret(name: str) -> bool:
    return _may_name_secret(name.lower()) and (name in ("_auth", "pwd", "Pwd") or is_secret_name(name))


@lru_cache(maxsize=4096)
def _is_unambiguous(name: str) -> bool:
    """Whether any literal under this name is a secret. Lexers and language models have tokens too."""
    in_code = not name.startswith("--") and not (name.isupper() and "_" in name)
    if in_code and "token" in name.lower() and not _regex(r"(?i)access|auth|api|refresh|session|secret").search(name):
        return False
    return _is_secret_noun(name)


def _takes_secret(option: str) -> bool:
    return "=" not in option and _names_secret(option) and _is_secret_noun(option)


def _redact_word(word: str) -> str:
    """One argument. Its end is known, so the value of NAME=VALUE may hold spaces and quotes."""
    name, _, value = word.partition("=")
    if value and _regex(r"[\w.-]{3,80}").fullmatch(name) and _takes_secret(name):
        return f"{name}={REDACTED}"
    return redact(word)


def _assignments(text: str, lowered: str) -> Iterator[_Assignment]:
    done = 0
    for match in _matches(_regex(_ASSIGNMENT), _NAME_HINTS, text, lowered):
        if match.start() >= done and _names_secret(match["name"]) and (span := _literal_after(match)):
            done = span[1]
            yield _Assignment(match["name"], span)


def _literal_after(assignment: re.Match[str]) -> tuple[int, int] | None:
    text, name, start = assignment.string, assignment["name"], assignment.end()
    if assignment["space"] == " " and not (name.startswith("--") and _is_secret_noun(name)):
        return None
    if assignment["space"] and not name.startswith("--"):  # A list of names, unless it is setenv("NAME", "value").
        before = text[max(0, assignment.start() - 16) : assignment.start()].lower()
        if not before[:-1].endswith(("setenv(", "putenv(", "set_var(", "setdefault(", "getenv(", "environ.get(")):
            return None
    if "=" in (assignment["sign"] or "") and (wrapped := _regex(_WRAPPED).match(text, start)):
        start = wrapped.end()
    if quoted := _regex(_QUOTED).match(text, start):
        group = quoted.lastindex or 0
        return quoted.span(group) if _is_quoted_secret(name, quoted[group]) else None
    # The bounded look decides, so that a long run that is no secret is not read again for each name in it.
    bare = _regex(_BARE).match(text, start, start + 256)
    if bare and _is_bare_secret(assignment, bare):
        return (_regex(_BARE).match(text, start) or bare).span(1)
    return None


def _is_quoted_secret(name: str, value: str) -> bool:
    # The quote that ends a prompt, as in input("Password: "), opens no value.
    if value[0] in " ,)+;" or value.lower() in _PLAIN_WORDS or _regex(_PLACEHOLDER).match(value):
        return False
    if value.startswith("-----BEGIN") or (" " in value and _may_name_secret(value.lower()) and value[0].isupper()):
        return False  # A private key has had its own pass, and "Password is required" is a message.
    return any(map(str.isalnum, value)) if _is_unambiguous(name) else _looks_like_token(value)


def _looks_like_token(value: str) -> bool:
    """Under a name that may mean something else, the value has to speak for itself."""
    if not _regex(r"[\w+/=.:~-]{6,}").fullmatch(value):
        return False
    return _looks_generated(value) or (len(value) >= 16 and value.count("-") >= 2)


def _is_bare_secret(assignment: re.Match[str], bare: re.Match[str]) -> bool:
    """Without quotes, only the syntax around a word tells a literal from a variable or a type."""
    text, name, sign, value = assignment.string, assignment["name"], assignment["sign"], bare[1]
    if value.lower() in _PLAIN_WORDS or len(value) < 3 or _regex(_PLACEHOLDER).match(value) or REDACTED in value:
        return False
    if (sign is None and value.rstrip("]").isalpha() and value.isupper()) or "==" in (sign or ""):
        return False  # A usage line, as in `--token TOKEN`, or a comparison.
    following = text[bare.end() : bare.end() + 1]
    in_shell = sign is None or (
        sign == "=" and (name.isupper() or name.startswith("--")) and following not in (",", ")")
    )
    if in_shell and _is_unambiguous(name):
        return not _regex(r"-|[~.]?/[a-z]+/|[\w.]+[(\[]['\"]?$|(?:os|process|self|settings)\.").match(value)
    if _regex(_CODE).match(value) and not (value[0] == "/" and len(value) >= 40):
        return False
    if value.isidentifier() and _regex(
        r"(?i)(?:pass(?:word)?|token|secret|key)(?:$|_|\d$)|_\d?[a-z]{3,}\d{0,3}$"
    ).search(value):
        return False  # Another variable, such as old_password or token2.
    if not _is_unambiguous(name):
        return _looks_like_token(value)
    if _looks_generated(value):
        return True
    if following in (",", ")") or sign is None:
        return False
    if sign == "=":
        return True  # As in a query, a connection string or a properties file.
    before = text[max(0, assignment.start() - 80) : assignment.start()].rpartition("\n")[2]
    is_yaml = sign.strip() == ":" and not before.strip(" \t+-E>") and following in ("", "\r", "\n")
    return not _regex(r"[A-Za-z_]*$").match(value) or (is_yaml and value.islower() and len(value) >= 6)


# Private keys

_KEY_MARK = r"(-----(?:BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
_KEY_START_IN_SOURCE = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s*$|(?:\\[rn]| )+[A-Za-z0-9+/]{16})"
_MARGIN = r"""(?:E(?=\s)|\d+[:|\s]|b(?=["'])|[-+>|#*"'\s])*+"""  # Of a diff, of pytest, of a string in source.
_KEY_LINE = _MARGIN + r"""(?:(?:Proc-Type|DEK-Info|Version|Comment): .*|([A-Za-z0-9+/=]*+)(?:\\[rn]|[.\\"',;+\s])*+)$"""


def _without_private_keys(text: str) -> str:
    """Works outwards from each BEGIN and END line, so that a key that was cut off at either end goes too."""
    lines = text.split("\n")
    for number in [number for number, line in enumerate(lines) if "PRIVATE KEY" in line]:
        pieces = _regex(_KEY_MARK).split(lines[number])
        for index in range(1, len(pieces), 2):
            side = index + 1 if "BEGIN" in pieces[index] else index - 1
            pieces[side] = _regex(r"[A-Za-z0-9+/=\\]{16,}(?: [A-Za-z0-9+/=]+)*").sub(_unless_word, pieces[side])
        lines[number] = "".join(pieces)
        if len(pieces) > 1 and "BEGIN" in pieces[-2]:
            _blank_key_lines(lines, range(number + 1, len(lines)), len(pieces[0]))
        if len(pieces) > 1 and "END" in pieces[1]:
            _blank_key_lines(lines, range(number - 1, -1, -1), len(pieces[0]))
    return "\n".join(lines)


def _unless_word(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) < 40 and match[0].replace(" ", "").isalpha() else REDACTED


def _blank_key_lines(lines: list[str], numbers: range, column: int) -> None:
    """`column` is where the key starts in its lines, behind whatever a log puts in front."""
    for number in numbers:
        line = lines[number]
        match = _regex(_KEY_LINE).match(line) or _regex(r"([A-Za-z0-9+/=]{40,})").search(line)
        if not match and line[column - 1 : column] in (" ", ":"):
            match = _regex(_KEY_LINE).match(line, column)
        if not match or "PRIVATE KEY" in line:
            return
        if match[1]:
            lines[number] = line[: match.start(1)] + REDACTED + line[match.end(1) :]


# Values from the environment

_DEFAULT_VALUES = _PLAIN_WORDS | {"password", "secret", "postgres", "default", "enabled", "disabled", "testing"}
_scanned: tuple[dict[bytes, bytes], list[str]] = ({}, [])


def _environment_secrets() -> list[str]:
    """The secret values of this process's variables, line by line and longest first."""
    global _scanned
    # Decoding os.environ costs more than redacting a short string does; comparing its raw bytes costs next to nothing.
    raw = vars(os.environ)["_data"]
    if raw != _scanned[0]:
        values = [value for name, value in os.environ.items() if _names_secret(name)]
        lines = {line.strip() for value in values for line in value.splitlines()}
        _scanned = (dict(raw), sorted((line for line in lines if not _is_trivial(line)), key=len, reverse=True))
    return _scanned[1]


def _is_trivial(value: str) -> bool:
    if len(value) < 6 or value.lower() in _DEFAULT_VALUES or value in REDACTED or value.startswith("-----"):
        return True
    return value.startswith(("~/", "./")) or (value[0] == "/" and os.path.exists("/" + value.split("/")[1]))
