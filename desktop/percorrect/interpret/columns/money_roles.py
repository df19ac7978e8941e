"""The roles that say what was spent: costs and their parts, token counts and token prices."""

import re

import numpy as np

from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, TOKEN_ROLES, Role
from percorrect.interpret.columns.survey import Survey
from percorrect.interpret.values import headers, units
from percorrect.interpret.values.cells import read_figure, read_pair


def assign(survey: Survey) -> None:
    """Give them out."""
    _prices(survey)
    for role in TOKEN_ROLES:
        survey.take(role, [column for column in survey.numeric(survey.named(role)) if not _is_a_limit(survey, column)])
    if not survey.chosen & set(COST_PART_ROLES):
        _cost(survey)
    parts = [survey.holding(role) or survey.numeric(survey.named(role)) for role in COST_PART_ROLES]
    if Role.COST not in survey.held and all(parts):
        is_priced = not (survey.is_run or survey.chosen & set(COST_PART_ROLES)) and _in_round_ratio(survey, parts)
        for role, found in zip(PRICE_ROLES if is_priced else COST_PART_ROLES, parts, strict=False):
            survey.take(role, found)
    if not survey.held.keys() & {Role.COST, *COST_PART_ROLES}:
        signed = [
            column for column in survey.allowed(Role.COST) if survey.mostly(column, lambda figure: figure.currency)
        ]
        per_correct = [
            column for column in survey.numeric(survey.free) if headers.is_per_correct(survey.titles[column])
        ]
        is_money = [
            c for c in per_correct if re.search(headers.vocabulary("units", "money"), headers.words(survey.titles[c]))
        ]
        survey.take(Role.COST, signed + is_money, guessed=True)


def _is_a_limit(survey: Survey, column: int) -> bool:
    """Beside a context window, round numbers of tokens are what a model can write, not what it wrote."""
    counts = (re.sub(r"[., ]", "", cell) for cell in survey.cells(column).sample[:20])
    is_round = all(not own.isdecimal() or not (int(own) % 1000 and int(own) % 1024) for own in counts)
    return is_round and any(headers.is_column_of("window", title) for title in survey.titles.values())


def _in_round_ratio(survey: Survey, parts: list[list[int]]) -> bool:
    """Vendors price output at a round multiple of input, which what two models measurably spent hardly ever is."""
    rows = np.arange(min(50, len(survey.cells(parts[0][0]))))
    given, output = ([read_figure(cell).value for cell in survey.cells(own[0]).take(rows).texts()] for own in parts)
    ratios = [second / first for first, second in set(zip(given, output, strict=True)) if first > 0 and second > 0]
    whole = [ratio for ratio in ratios if 1 <= ratio <= 10 and abs(ratio - round(ratio)) < 1e-9]
    is_unit_named = any(units.cost_unit(survey.titles[own[0]]) for own in parts)
    return len(whole) >= max(3, 0.6 * len(ratios)) and not is_unit_named


def _prices(survey: Survey) -> None:
    pairs = [column for column in survey.free if _holds_pairs(survey, column)]
    priced = [column for column in survey.free if column not in pairs and _prices_tokens(survey, column)]
    for role in PRICE_ROLES[:-1]:
        survey.take(role, [column for column in survey.named(role) if column in priced])
    if not (Role.INPUT_PRICE in survey.held and Role.OUTPUT_PRICE in survey.held):
        survey.take(Role.PRICE, [*pairs, *(column for column in survey.named(Role.PRICE) if column in priced)])


def _prices_tokens(survey: Survey, column: int) -> bool:
    """By its header or its cells, or as amounts of money under a bare "Input" or "Output"."""
    title = survey.titles[column]
    if headers.is_token_price(title):
        return bool(survey.figures(column))
    is_side = headers.words(title) in {"input", "output", "cached input", "in", "out"}
    return survey.mostly(column, lambda figure: figure.unit == units.PER_TOKENS or (is_side and figure.currency))


def _holds_pairs(survey: Survey, column: int) -> bool:
    """Whether a column has an input and an output price in each cell."""
    title, sample = survey.titles[column], survey.cells(column).sample[:20]
    pairs = [pair for cell in sample if "/" in cell or "|" in cell if (pair := read_pair(cell))]
    is_money = (
        headers.is_token_price(title) or headers.is_column_of("price", title) or any(a.currency for a, _ in pairs)
    )
    return 2 * len(pairs) > len(sample) and is_money and not units.cost_unit(title)


def _cost(survey: Survey) -> None:
    def fits(column: int) -> bool:
        unreadable = [bool(read_figure(cell).problem) for cell in survey.cells(column).sample[:20]]
        worded = not survey.figures(column) and any(unreadable)
        return not survey.mostly(column, lambda figure: figure.percent) and (not worded or column in exact)

    exact = survey.named(Role.COST, hints=False)
    named = [column for column in survey.named(Role.COST) if fits(column)]
    if survey.is_run and (whole := [column for column in named if _is_sum_of(survey, column, named[0])]):
        named = whole
    survey.take(Role.COST, sorted(named, key=lambda column: not survey.figures(column)))


def _is_sum_of(survey: Survey, column: int, part: int) -> bool:
    """As "cost.total_cost" is of "cost.request_cost"."""
    (group, _, own), other = survey.titles[column].rpartition("."), survey.titles[part].rpartition(".")[0]
    return bool(group) and group == other and headers.words(own) in {"total", "total cost"}
