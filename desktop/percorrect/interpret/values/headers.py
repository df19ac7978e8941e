"""What a header says: the role of its column, and the unit of its figures."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from percorrect.core.roles import Role
from percorrect.core.table import LEVEL

UNITS = {
    "task": "per task",
    "total": "the total for a run",
    "per-100": "per 100 tasks",
    "per-1k": "per 1,000 tasks",
    "per-1m": "per million tasks",
}
PER_CORRECT = "per-correct"
# A match of this rank or worse is only a hint.
HINT = 100
_ASIDES = re.compile(r"[(（][^()（）]*[)）]|\[[^\[\]]*\]|(?<=[\w%]) ?± ?\w.*")


@cache
def resource(name: str) -> dict[str, Any]:
    """One of the data files."""
    return tomllib.loads(files("percorrect.resources").joinpath(name).read_text(encoding="utf-8"))


def vocabulary(*path: str) -> Any:
    """An entry of `headers.toml`."""
    entry: Any = resource("headers.toml")
    for key in path:
        entry = entry[key]
    return entry


@lru_cache(4096)
def words(header: str) -> str:
    """A header as lower-case words with single spaces."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?i)(?<=pass)([¹²³⁴-⁹ᵏ])|[¹²³⁴-⁹]", _exponent, header[:200]))
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=\b[nN])(?=[A-Z][a-z])", " ", text).casefold().replace("/", " per ")
    text = re.sub(r"([%$€£¥¢#±↑↓▲▼⇅↕*†])", r" \1 ", re.sub(r"(?<=\d)(?:,(?=\d{3})|[. '](?=000))", "", text))
    return " ".join(re.sub(r"[^\w%$€£¥¢#±@^+]|_", " ", text).split())


def _exponent(match: re.Match[str]) -> str:
    return f"^{match[1]}" if match[1] else ""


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


def rules_out(role: Role, header: str) -> bool:
    """Whether a header marks its column as a decoy for the role."""
    if role is Role.COST and (is_token_price(header) or cost_unit(header) == PER_CORRECT):
        return True
    entry = vocabulary("roles", role)
    if role.endswith("_tokens") and re.search(r"\b(?:judge|grader|user|max|min|limit|budget)\b", words(header)):
        return True
    said = {"never": words(header), "unless": words(_ASIDES.sub(" ", header))}
    return any(re.search(entry[key], text) for key, text in said.items() if key in entry)


def is_token_price(header: str) -> bool:
    """Whether a header prices tokens rather than tasks."""
    said = words(header)
    priced = re.search(r"price|pricing|cost|usd|[$€£]|\bper (1 ?m|m|million|mtok)\b", said)
    return bool(priced and re.search(vocabulary("units", "tokens"), said))


def cost_unit(text: str) -> str:
    """What an amount is for: "task", "total", "per-" and a number of tasks, PER_CORRECT, or "" if it does not say."""
    said = _with_batches(text)
    nouns, total = vocabulary("units", "task"), re.search(vocabulary("units", "total"), said)
    if re.search(rf"\bper (?:\w+ )?(?:{vocabulary('units', 'correct')})\b|\bcost of (?:pass|success)", said):
        return PER_CORRECT
    if batch := re.search(r"\bper (\d*) ?([km]?)\b(?<! )(?: (\w+))?", said):
        size = int(batch[1] or 1) * {"": 1, "k": 1_000, "m": 1_000_000}[batch[2]]
        # "Per million" alone nearly always means tokens.
        if size and (re.match(rf"{nouns}|quer|tries", batch[3] or "") or (size < 1_000_000 and "tok" not in said)):
            return {1: "task", 1_000: "per-1k", 1_000_000: "per-1m"}.get(size, f"per-{size}")
    if re.search(rf"\bper (?:[a-z]+ )?(?:{nouns})\b|^(?:\w+ )?(?:{nouns}) (?:cost|price)", said):
        return "task" if "per " in said or not total else "total"
    average = re.search(vocabulary("units", "average"), said)
    if re.search(r"\bper\b", said) or bool(total) == bool(average):
        return ""
    return "total" if total else "task"


def _with_batches(text: str) -> str:
    """A header's words, with each way to say how many tasks an amount is for written as "per 1k"."""
    text = re.sub(r"(?i)\b\d{1,3}\.\d{1,2}k\b", lambda found: f"{float(found[0][:-1]) * 1000:.0f}", text)
    said = re.sub(r"\bfor (?:all )?(?=\d)", "per ", words(text))
    batches = {"hundred": "100", "thousand": "1k", "million": "1m"}
    return re.sub(r"\bper (?:one |1 )?(hundred|thousand|million)\b", lambda found: f"per {batches[found[1]]}", said)


def multiple(header: str) -> float:
    """What a figure of 1 stands for under a header such as "Cost ($K)" or "Cost per 1,000 correct"."""
    rest = re.sub(r"(?i)(?:/|\bper )[\d,. ]*(?:k|m|thousand|million)?\b", " ", header.replace("_", " "))
    factor = next((float(size) for size, sign in vocabulary("multiples").items() if re.search(sign, rest)), 1.0)
    batch = re.search(r"\bper (\d+[km]?) ", _with_batches(header)) if cost_unit(header) == PER_CORRECT else None
    return factor / ((batch and tasks_in(f"per-{batch[1]}")) or 1)


def stated_tasks(header: str) -> float | None:
    """The task count in a header such as "Accuracy (n=500)". A small n is likelier to count runs."""
    nouns = vocabulary("units", "task")
    found = re.search(rf"(?<!per )\b(?:n (\d+)|(\d+) (?:{nouns})s)\b", words(header))
    return float(found[1] or found[2]) if found and float(found[1] or found[2]) >= 20 else None


def is_column_of(kind: str, header: str) -> bool:
    """Whether a header names one of the kinds of column that have no role."""
    return bool(re.fullmatch(vocabulary("columns", kind), words(last_level(header))))


def qualifiers(header: str) -> set[str]:
    """A header's words, less filler."""
    return {word for word in words(header).split() if not re.fullmatch(vocabulary("filler"), word)}


def tasks_in(unit: str) -> float | None:
    """How many tasks an amount in this unit pays for, if the unit alone tells."""
    if batch := re.fullmatch(r"per-(\d+)([km]?)", unit):
        return float(batch[1]) * {"": 1, "k": 1e3, "m": 1e6}[batch[2]]
    return 1.0 if unit == "task" else None


def unit_phrase(unit: str) -> str:
    """A unit as it stands in a sentence."""
    return UNITS.get(unit) or ("per correct answer" if unit == PER_CORRECT else f"{unit.replace('-', ' ')} tasks")


def out_of(header: str) -> float | None:
    """The perfect score that a header names, as "Score/20" does."""
    found = re.search(
        r"(?i)(?:/|out.of|\(of|\bmax\.?|\b0 ?(?:-|–|to))[ _]?([1-9]\d{0,2}(?:,?\d{3})?)(?![\w-]| runs)", header
    )
    return float(found[1].replace(",", "")) if found else None


def says_percent(header: str) -> bool:
    """Whether a header calls its figures percentages."""
    return bool(re.search(r"%|\b(percent|percentage|pct)\b", words(header)))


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
