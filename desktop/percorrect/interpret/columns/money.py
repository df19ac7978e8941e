"""A column's amounts and their currencies, in leaderboards and run tables alike."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import category

import numpy as np

from percorrect.core import currencies
from percorrect.core.arrays import uniform
from percorrect.core.currencies import CENTS, CODES, SHARED_SIGNS
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import COST_PART_ROLES, Role
from percorrect.core.table import Floats, Ints, Mask, Texts
from percorrect.interpret.columns import context
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import read_figures
from percorrect.interpret.facts import UNCLEAR
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.values import headers, units

_MOST_CURRENCIES = 1000


class Amounts(NamedTuple):
    """For every row of a table."""

    # In whole units of the currency. It may be the column's own array, which must not be changed.
    value: Floats
    # What the printed figure was divided by.
    divisor: Floats
    # An index into `currencies`.
    codes: Ints
    currencies: Texts


def cost_columns(columns: Columns) -> list[int]:
    """The column of the cost, or those of its parts."""
    if Role.COST in columns or not (parts := columns.holding(*COST_PART_ROLES)):
        return columns.holding(Role.COST)
    further = [c for c in columns.unused() if c not in columns.sheet.roles and c not in columns.roles.set_aside]
    return parts + [column for column in further if headers.is_column_of("cost_part", columns.grid.titles[column])]


def read_costs(columns: Columns, findings: Findings) -> Amounts | None:
    """Each row's cost, or the sum of its parts. Of those, only the input's and the output's must be there."""
    parts = [read_amounts(columns, findings, column) for column in cost_columns(columns)]
    if len(parts) < 2:
        return parts[0] if parts else None
    findings.tell(Level.ASSUMPTION, Code.COST_IN_PARTS, columns=list(map(columns.grid.title, cost_columns(columns))))
    needed = len(columns.holding(*COST_PART_ROLES))
    total = sum(part.value if place < needed else np.nan_to_num(part.value) for place, part in enumerate(parts))
    first = parts[0].currencies[parts[0].codes]
    agree = np.logical_and.reduce([(own.currencies[own.codes] == first) | ~(own.value > 0) for own in parts])
    return parts[0]._replace(value=np.where(agree, total, np.nan))


def read_amounts(columns: Columns, findings: Findings, column: int) -> Amounts:
    """One column's amounts."""
    figures, header, cells = (
        read_figures(columns, findings, column),
        columns.grid.titles[column],
        columns.grid.column(column),
    )
    shown = figures.currencies()
    codes, signs = read_currencies(columns, findings, column, shown, figures.value > 0)
    divisor = uniform(1.0, len(codes))
    if is_scaled := CENTS in signs:
        divisor = np.array([100.0 if sign == CENTS else 1.0 for sign in signs])[codes]
    if (multiple := units.multiple(header)) != 1:
        # An amount that the user types with its sign is the whole amount.
        is_whole = columns.grid.edited(column) & np.any(list(shown.values()), axis=0)
        divisor, is_scaled = divisor / np.where(is_whole, 1, multiple), True
        findings.tell(Level.ASSUMPTION, Code.MULTIPLIED, column=columns.grid.title(column), multiple=multiple)
    wrong = figures.negative | figures.percent
    findings.flag(column, cells, figures.negative, Why.NEGATIVE)
    findings.flag(column, cells, wrong, Why.NOT_MONEY)
    whole = "EUR" if "eur" in header.lower() or "€" in header else "USD"
    named = np.array([whole if sign == CENTS else sign for sign in signs], object)
    value = np.where(wrong, np.nan, figures.value / divisor) if is_scaled or wrong.any() else figures.value
    return Amounts(value, divisor, codes, named)


def read_currencies(
    columns: Columns, findings: Findings, column: int, shown: Mapping[str, Mask], has_amount: Mask
) -> tuple[Ints, list[str]]:
    """Each row's index into a list of currencies. `shown` gives the cells that carry each sign."""
    default = currencies.named_in(columns.grid.titles[column]) or _of_bare_amounts(columns, column, shown)
    signs, codes = [default], np.zeros(len(columns.grid), np.int16)
    if Role.CURRENCY in columns:
        named, distinct = columns[Role.CURRENCY].coded
        signs += [currencies.named_in(t) or t.upper()[:12] or default for t in distinct.texts()[:_MOST_CURRENCIES]]
        codes = np.where(named < _MOST_CURRENCIES, named + 1, 0).astype(np.int16)
    for sign, rows in shown.items():
        # A sign does not contradict a header or a column that says which of its currencies is meant.
        meant = [other for other in signs if other != sign and other in currencies.meanings(sign)]
        if meant:
            rows = rows & ~np.isin(codes, [place for place, other in enumerate(signs) if other in meant])
        codes[rows] = len(signs)
        signs.append(sign)
    in_use = np.flatnonzero(np.bincount(codes[has_amount], minlength=len(signs))) if len(signs) > 1 else [0]
    settled = {sign: _settle(columns, findings, column, sign) for sign in dict.fromkeys(signs[own] for own in in_use)}
    return codes, [settled.get(sign, sign) for sign in signs]


def _of_bare_amounts(columns: Columns, column: int, shown: Mapping[str, Mask]) -> str:
    """What the source's own signs say of an amount that has none. A sign that the user typed says nothing."""
    if not shown:
        return ""
    unedited = ~columns.grid.edited(column)
    original = [sign for sign, rows in shown.items() if (rows & unedited).any()]
    # Beside 50¢, a bare 1.20 is as likely dollars as cents.
    return "".join(original) if len(original) <= 1 and original != [CENTS] else UNCLEAR


def _settle(columns: Columns, findings: Findings, column: int, sign: str) -> str:
    """The currency that a sign, or the lack of one, stands for."""
    answers, given, table = columns.answers, columns.sheet.currency, columns.sheet.cells.table
    if sign not in ("", UNCLEAR, *SHARED_SIGNS):
        return sign
    possible, title = SHARED_SIGNS.get(sign, CODES), columns.grid.title(column)
    options = [answers.currency(code) for code in possible]
    if given and (given in possible or sign not in SHARED_SIGNS):
        notice = Notice(Level.NOTE, Code.CURRENCY_TAKEN, currency=given)
        findings.decide(Topic.CURRENCY, Standing.SETTLED, notice, answers.currency(given), others=options)
        return given
    if sign == UNCLEAR:
        findings.decide(
            Topic.CURRENCY, Standing.OPEN, Notice(Level.QUESTION, Code.BARE_AMONG_SIGNS, column=title), others=options
        )
        return sign
    said = context.currency(table)
    guess = said if said in possible else _by_language(" ".join(table.headers), possible)
    if sign or guess != "USD" or (not said and (headers.is_foreign(title) or _has_strange_sign(title))):
        question = Notice(Level.QUESTION, Code.WHICH_SIGN if sign else Code.WHICH_CURRENCY, column=title, sign=sign)
        findings.decide(Topic.CURRENCY, Standing.OPEN, question, answers.currency(guess), others=options)
    else:
        notice = Notice(Level.NOTE, Code.CURRENCY_TAKEN, currency=guess)
        findings.decide(Topic.CURRENCY, Standing.SETTLED, notice, answers.currency(guess), others=options)
    return guess


def _has_strange_sign(header: str) -> bool:
    """Whether a header has what may be an unknown currency's sign, or a known one's in the wrong encoding."""
    return any(not own.isascii() and (own.isalpha() or own in "‰\ufffd" or category(own) == "Sc") for own in header)


def _by_language(text: str, possible: tuple[str, ...]) -> str:
    is_chinese = re.search("[\u4e00-\u9fff]", text) and not re.search("[\u3040-\u30ff]", text)
    return "CNY" if is_chinese and "CNY" in possible else possible[0]
