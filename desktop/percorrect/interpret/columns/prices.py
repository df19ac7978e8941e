"""A table's own token prices."""

import numpy as np

from percorrect.core.currencies import CENTS
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Floats, Ints, Texts
from percorrect.interpret.columns import context, money
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import decimal_mark, read_figures
from percorrect.interpret.facts import Prices
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.values import units
from percorrect.interpret.values.cells import read_figure, read_pair
from percorrect.interpret.values.units import MILLION

_SIDES = (Role.INPUT_PRICE, Role.OUTPUT_PRICE)
# Where the middle price of a list falls between these, no other unit than a million tokens is believable.
_USUAL_PER_MILLION = (0.1, 200)


def read_prices(columns: Columns, findings: Findings, *, needed: bool) -> Prices | None:
    """The prices in the rows to rank. Unless they are `needed`, nothing is asked, and a doubtful price is not read."""
    own = findings if needed else Findings()
    sides = columns.holding(*_SIDES)
    if len(sides) == 2:
        (given, currency), (output, _) = (_per_million(columns, own, column) for column in sides)
    elif Role.PRICE in columns:
        given, output, currency = _blended_or_paired(columns, own, columns.id(Role.PRICE))
    elif sides:
        question = Notice(Level.QUESTION, Code.ONE_PRICE, column=columns.grid.title(sides[0]))
        blended, ignored = (columns.answers.column(role, sides[0]) for role in (Role.PRICE, Role.IGNORE))
        own.decide(Topic.PRICE, Standing.OPEN, question, blended, rivals=[ignored], column=sides[0])
        given, output, currency = _blended_or_paired(columns, own, sides[0])
    else:
        return None
    cached = np.full(len(given), np.nan)
    if Role.CACHED_PRICE in columns:
        cached = _per_million(columns, own, columns.id(Role.CACHED_PRICE))[0]
    if not needed and any(reading.is_question for reading in own.readings):
        return None
    # A price of zero marks a model that is not sold, or only on trial.
    known, rows = (given >= 0) & (output >= 0) & (given + output > 0), columns.rows
    return Prices(
        np.where(known, given, np.nan)[rows], np.where(known, output, np.nan)[rows], cached[rows], currency[rows]
    )


def _per_million(columns: Columns, findings: Findings, column: int) -> tuple[Floats, Texts]:
    figures = read_figures(columns, findings, column)
    codes, signs = money.read_currencies(columns, findings, column, figures.currencies(), figures.value > 0)
    return _scaled(columns, findings, column, figures.value, signs, codes), _whole(signs)[codes]


def _blended_or_paired(columns: Columns, findings: Findings, column: int) -> tuple[Floats, Floats, Texts]:
    mark = decimal_mark(columns, findings, column)
    rows, distinct = columns.grid.column(column).coded
    pairs = [read_pair(cell, mark) or (read_figure(cell, mark),) * 2 for cell in distinct.texts()]
    printed = np.array([[first.value, second.value] for first, second in pairs], float).reshape(-1, 2)[rows].T
    marks = np.array([first.currency or second.currency for first, second in pairs], object)[rows]
    shown = {sign: marks == sign for sign in dict.fromkeys(marks) if sign}
    codes, signs = money.read_currencies(columns, findings, column, shown, printed[1] > 0)
    if not any(first is not second for first, second in pairs):
        findings.tell(Level.NOTE, Code.BLENDED_PRICE, column=columns.grid.title(column))
    given, output = _scaled(columns, findings, column, printed, signs, codes)
    return given, output, _whole(signs)[codes]


def _whole(signs: list[str]) -> Texts:
    return np.array(["USD" if sign == CENTS else sign for sign in signs], object)


def _scaled(
    columns: Columns, findings: Findings, column: int, printed: Floats, signs: list[str], codes: Ints
) -> Floats:
    """Printed prices in whole units of money for a million tokens."""
    printed = printed / np.array([100.0 if sign == CENTS else 1.0 for sign in signs])[codes]
    scaled: Floats = printed * MILLION / _tokens_priced(columns, findings, column, printed)
    return scaled


def _tokens_priced(columns: Columns, findings: Findings, column: int, printed: Floats) -> float:
    in_cells = (
        units.tokens_priced(cell.partition("/")[2]) for cell in columns.grid.column(column).sample[:5] if "/" in cell
    )
    stated = units.tokens_priced(columns.grid.titles[column]) or next(filter(None, in_cells), None)
    if stated and not columns.sheet.price_per:
        return stated
    options = {size: columns.answers.setting(Answer.PRICE_PER, size, price_per=size) for size in (MILLION, 1e3, 1.0)}
    # The input and the output price are in one unit, and the output's shows it more clearly.
    if Role.OUTPUT_PRICE in columns and column != columns.id(Role.OUTPUT_PRICE):
        printed = read_figures(columns, findings, Role.OUTPUT_PRICE).value
    middle = float(np.median(printed[printed > 0])) if (printed > 0).any() else 1.0
    usual = [size for size in options if _USUAL_PER_MILLION[0] <= middle * MILLION / size < _USUAL_PER_MILLION[1]]
    said = context.tokens_priced(columns.sheet.cells.table)
    size = columns.sheet.price_per or said or next(iter(usual), MILLION)
    taken = columns.answers.setting(Answer.PRICE_PER, size, price_per=size)
    if columns.sheet.price_per or (usual[:1] == [size] and (said or size == MILLION)):
        notice, standing = Notice(Level.ASSUMPTION, Code.PRICE_PER, tokens=size), Standing.SETTLED
    else:
        notice, standing = Notice(Level.QUESTION, Code.WHICH_PRICE_UNIT), Standing.OPEN
    findings.decide(Topic.PRICE_UNIT, standing, notice, taken, others=options.values())
    return size
