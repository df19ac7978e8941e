"""What a header or a cell says of the unit of its figures."""

import re

from percorrect.interpret.values.headers import is_per_correct, vocabulary, words

# A cost's units, each as it can be typed after an amount.
UNITS = {
    "task": "per task",
    "total": "total",
    "per-100": "per 100 tasks",
    "per-1k": "per 1,000 tasks",
    "per-1m": "per million tasks",
}
PER_CORRECT = "per-correct"
# An amount that prices tokens, and so is no cost of a task.
PER_TOKENS = "per-tokens"
MILLION = 1e6


def cost_unit(text: str) -> str:
    """What an amount is for: "task", "total", "per-" and a number of tasks, PER_CORRECT, or "" if it does not say."""
    said = _with_batches(text)
    nouns, total = vocabulary("units", "task"), re.search(vocabulary("units", "total"), said)
    if is_per_correct(text):
        return PER_CORRECT
    if batch := re.search(r"\bper (\d*) ?([km]?)\b(?<! )(?: (\w+))?", said):
        size = int(batch[1] or 1) * {"": 1, "k": 1_000, "m": 1_000_000}[batch[2]]
        # "Per million" alone nearly always means tokens.
        if (
            size
            and "tok" not in (batch[3] or "")
            and (re.match(rf"{nouns}|quer|tries", batch[3] or "") or (size < 1_000_000 and "tok" not in said))
        ):
            return {1: "task", 1_000: "per-1k", 1_000_000: "per-1m"}.get(size, f"per-{size}")
    if re.search(rf"\bper (?:[a-z]+ )?(?:{nouns})s?\b|^(?:\w+ )?(?:{nouns}) (?:cost|price)", said):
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


def tasks_in(unit: str) -> float | None:
    """How many tasks an amount in this unit pays for, if the unit alone tells."""
    if batch := re.fullmatch(r"per-(\d+)([km]?)", unit):
        return float(batch[1]) * {"": 1, "k": 1e3, "m": 1e6}[batch[2]]
    return 1.0 if unit == "task" else None


def as_typed(unit: str) -> str:
    """A unit as it stands after an amount."""
    return UNITS.get(unit) or ("per correct answer" if unit == PER_CORRECT else f"{unit.replace('-', ' ')} tasks")


def tokens_priced(text: str) -> float | None:
    """How many tokens a price is for, if the text says."""
    said = _with_batches(text)
    if re.search(r"\b(?:1 ?m|million|1000000|mtok\w*|m tok\w*|mt|1mtok\w*)\b|\bper m\b", said):
        return MILLION
    if re.search(r"\b(?:1 ?k|thousand|1000|ktok\w*|k tok\w*)\b|\bper k\b", said):
        return 1e3
    return 1.0 if re.search(r"\bper (?:\w+ )?token\b", said) else None


def out_of(header: str) -> float | None:
    """The perfect score that a header names, as "Score/20" does."""
    found = re.search(
        r"(?i)(?:/|out.of|\(of|\bmax\.?|\b0 ?(?:-|–|to))[ _]?([1-9]\d{0,2}(?:,?\d{3})?)(?![\w-]| runs)", header
    )
    return float(found[1].replace(",", "")) if found else None


def says_percent(header: str) -> bool:
    """Whether a header calls its figures percentages."""
    return bool(re.search(r"%|\b(percent|percentage|pct)\b", words(header)))
