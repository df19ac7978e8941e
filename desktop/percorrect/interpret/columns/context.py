"""What the caption and the text round a table say of its figures. It can raise a question, and never settles one."""

import re
from collections.abc import Iterator

from percorrect.core import currencies
from percorrect.core.table import Table
from percorrect.interpret.values import headers, units


def _clauses(table: Table) -> Iterator[str]:
    for clause in re.split(r"[.!?;](?:\s|$)|[\n。；]", f"{table.name}\n{table.context}"):
        yield from filter(None, [clause.strip()])


def _about_money(table: Table) -> Iterator[str]:
    """Clauses that say what costs are, and not what one of them came to."""
    for clause in _clauses(table):
        if re.search(headers.vocabulary("units", "money"), headers.words(clause)) and not re.search(
            r"[$€£¥] ?\d", clause
        ):
            yield clause


def cost_units(table: Table) -> dict[str, str]:
    """The units that costs are said to be in, each with the words that say so."""
    found: dict[str, str] = {}
    for clause in _about_money(table):
        # What follows "not" is what the costs are not.
        said = re.sub(r"\b(?:not|rather than|instead of)\b.*", "", headers.words(clause))
        if headers.is_token_price(clause) and units.tokens_priced(clause):
            found.setdefault(units.PER_TOKENS, clause)
        elif re.search(r"\b(?:per|total|for \d)", said) and (unit := units.cost_unit(said)) not in (
            "",
            units.PER_CORRECT,
        ):
            found.setdefault(unit, clause)
    return found


def tokens_priced(table: Table) -> float | None:
    """How many tokens the prices are said to be for."""
    return next(filter(None, map(units.tokens_priced, filter(headers.is_token_price, _clauses(table)))), None)


def currency(table: Table) -> str:
    """The currency that costs are said to be in, or ""."""
    named = (currencies.named_in(clause) for clause in _about_money(table))
    return next((code for code in named if code in currencies.CODES), "")


def perfect_score(table: Table) -> float | None:
    """What scores are said to be out of."""
    pattern = r"(?<!\d )\bout of (\d+)|\b[01] (?:to )?(\d+) (?:point )?scale|\bscale (?:of|from) [01] (?:to )?(\d+)"
    for clause in _clauses(table):
        if found := re.search(pattern, headers.words(clause)):
            return float(next(filter(None, found.groups()))) or None
    return None


def task_counts(table: Table) -> list[float]:
    """The numbers of tasks that are mentioned, the nearest first."""
    nouns = headers.vocabulary("units", "task")
    pattern = rf"(?<!per )\b(?!20[1-3]\d )([1-9]\d+) (?:[a-z]+ ){{0,2}}(?:{nouns}|puzzle|exercise)s\b"
    found = (float(number) for clause in _clauses(table) for number in re.findall(pattern, headers.words(clause)))
    return list(dict.fromkeys(found))[:3]
