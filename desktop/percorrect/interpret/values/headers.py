"""What a header says of the role of its column."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from percorrect.core.resources import resource
from percorrect.core.roles import COST_PART_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import LEVEL
from percorrect.interpret.values import glossary

# A match of this rank or worse is only a hint.
HINT = 100
_ASIDES = re.compile(r"[(（][^()（）]*[)）]|\[[^\[\]]*\]|(?<=[\w%]) ?± ?\w.*")


def vocabulary(*path: str) -> Any:
    """An entry of `headers.toml`."""
    entry: Any = resource("headers.toml")
    for key in path:
        entry = entry[key]
    return entry


@lru_cache(4096)
def words(header: str) -> str:
    """A header as lower-case English words with single spaces."""
    return glossary.in_english(_split(header))


def is_foreign(header: str) -> bool:
    """Whether a header has words of another language."""
    return words(header) != _split(header)


def _split(header: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub(r"(?i)(?<=pass)([¹²³⁴-⁹ᵏ])|[¹²³⁴-⁹]", _exponent, header[:200]))
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=\b[nN])(?=[A-Z][a-z])", " ", text).casefold().replace("/", " per ")
    text = re.sub(r"([%$€£¥¢#±↑↓▲▼⇅↕*†])", r" \1 ", re.sub(r"(?<=\d)(?:,(?=\d{3})|[. '](?=000))", "", text))
    return " ".join(re.sub(r"[^\w%$€£¥¢#±@^+]|_", " ", text).split())


def _exponent(match: re.Match[str]) -> str:
    return f"^{match[1]}" if match[1] else ""


@lru_cache(4096)
def last_level(header: str) -> str:
    """The innermost part of a nested key or a two-row header."""
    return re.split(rf"{LEVEL}|(?<=\w)\.(?=[^\W\d])", header)[-1]


@lru_cache(4096)
def _core(header: str) -> str:
    bare = words(_ASIDES.sub(" ", header))
    bare = re.sub(r" (?:per|out of) \d+$", "", bare)
    return " ".join(word for word in bare.split() if not re.fullmatch(vocabulary("filler"), word))


@lru_cache(65536)
def rank(role: Role, header: str) -> float | None:
    """How well a header names a role: lower is better, and None is not at all."""
    entry = vocabulary("roles", role)
    for place, pattern in enumerate(entry.get("names", ())):
        if re.fullmatch(pattern, _core(header)):
            # "Accuracy" is likelier than "Accuracy (Easy)".
            found = place + 0.25 * bool(re.search(r"(?i)\((?![^)]*(?:%|usd|\$|avg|mean|=))|\(\W*(?:95|s[tde])", header))
            break
        if re.fullmatch(pattern, _core(last_level(header))):
            found = place + 0.5
            break
    else:
        hints = (HINT + place for place, hint in enumerate(entry.get("hints", ())) if re.search(hint, words(header)))
        found = next(hints, -1)
    return None if found < 0 or rules_out(role, header) else found


def names(role: Role, header: str) -> bool:
    """Whether a header names a role outright, rather than hinting at it."""
    return (found := rank(role, header)) is not None and found < HINT


def rules_out(role: Role, header: str) -> bool:
    """Whether a header marks its column as a decoy for the role."""
    if role in (Role.COST, *COST_PART_ROLES) and (is_token_price(header) or is_per_correct(header)):
        return True
    entry = vocabulary("roles", role)
    if role in TOKEN_ROLES and (re.search(vocabulary("not_tokens"), words(header)) or is_token_price(header)):
        return True
    said = {"never": words(header), "unless": words(_ASIDES.sub(" ", header))}
    return any(re.search(entry[key], text) for key, text in said.items() if key in entry)


def is_per_correct(header: str) -> bool:
    """Whether a header prices correct answers rather than tasks."""
    correct = vocabulary("units", "correct")
    return bool(re.search(rf"\bper (?:\w+ )?(?:{correct})\b|\bcost of (?:pass|success)", words(header)))


def is_token_price(header: str) -> bool:
    """Whether a header prices tokens rather than tasks."""
    said = words(header)
    priced = re.search(r"price|pricing|cost|usd|[$€£]|\bper (1 ?m|m|million|mtok)\b", said)
    return bool(priced and re.search(vocabulary("units", "tokens"), said))


def is_column_of(kind: str, header: str) -> bool:
    """Whether a header names one of the kinds of column that have no role."""
    return bool(re.fullmatch(vocabulary("columns", kind), words(last_level(header))))


def is_reply_usage(header: str) -> bool:
    """Whether a count stands in a provider's own record of usage, as under "usage.prompt_tokens"."""
    return bool(re.search(r"(?:^|\.)usage(?:_?metadata)?\.", header, re.IGNORECASE))


def subject(header: str) -> str:
    """A header's words less those for what is measured, which leaves the benchmark of "GPQA avg cost"."""
    measures = f"{vocabulary('filler')}|{vocabulary('measures')}"
    said = re.sub(r"\bper \d*[km]? ?\w*|\b(?:pass|acc) ?[@^] ?\d", " ", words(header))
    return " ".join(word for word in said.split() if not re.fullmatch(measures, word))


def kind_of_keys(keys: list[str]) -> str:
    """What these are the names of: "model", "task", "run", "attempt", or "" if they do not show."""
    if look_like_models(keys):
        return "model"
    kinds = vocabulary("keys")
    return next(
        (kind for kind in kinds if keys and all(re.fullmatch(kinds[kind], key[:100], re.I) for key in keys)), ""
    )


def look_like_models(values: list[str]) -> bool:
    """Whether these are mostly the names of well-known model families."""
    return 2 * sum(bool(re.search(vocabulary("model_names"), value.lower())) for value in values) >= len(values) > 0
