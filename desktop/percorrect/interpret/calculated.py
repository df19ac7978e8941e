"""A sheet's calculated columns, worked out for all of its rows or for the few on screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from percorrect.core import currencies, progress
from percorrect.core.credentials import masked_column
from percorrect.core.errors import InputError
from percorrect.core.figures import shorten
from percorrect.core.table import Column, Floats, Ints
from percorrect.document.cells import HEADER, Cells, references
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.values import formulas, numbers, outcomes, units, vectors
from percorrect.interpret.values.cells import read_figure
from percorrect.interpret.values.formulas import Call, Node, Number, Reference, Text
from percorrect.interpret.values.vectors import FLAG, PERCENT, PLAIN, SIGNS, Fault, Values

# Only cells that start like a figure are worth reading one by one, and a date is none.
_FIGURE = r"^[^A-Za-z\d]{0,4}(?:[A-Za-z]{1,6}[ $]\W?)?\d.{0,29}$"
_DATE = r"^\d{4}-\d\d-\d\d"
_GONE = Fault("#REF!", "A column that it uses has been deleted.")
_CIRCLE = Fault("#REF!", "It depends on itself.")
_MOST_DECIMALS = 8


def grid_of(sheet: Sheet) -> Grid:
    """The table that the Data sheet shows."""
    grid = Grid.of(sheet.cells)
    if not sheet.cells.formulas:
        return grid

    @cache
    def column(own: int) -> Column:
        is_calculated = own in sheet.cells.formulas
        return Calculator(sheet, grid.column, len(grid)).cells(own) if is_calculated else grid.column(own)

    return Grid(grid.cells, grid.titles, grid.ids, column)


def inputs(cells: Cells, column: int) -> set[int]:
    """Every column that a column depends on, directly or not."""
    found: set[int] = set()
    waiting = [column]
    while waiting:
        fresh = set(references(cells.formulas.get(waiting.pop(), ""))) - found
        found |= fresh
        waiting += fresh
    return found


class Calculator:
    """For some of a sheet's rows, whose cells `fetch` gives. How a column is written is settled for all its rows."""

    def __init__(self, sheet: Sheet, fetch: Callable[[int], Column], size: int) -> None:
        self._sheet, self._cells, self._fetch, self._size = sheet, sheet.cells, fetch, size
        self._known: dict[int, Values] = {}

    @classmethod
    def for_rows(cls, sheet: Sheet, ids: Ints) -> "Calculator":
        """For a few rows, by id."""
        return cls(sheet, lambda column: Column.of(sheet.cells.text(row, column) for row in ids.tolist()), len(ids))

    def cells(self, column: int) -> Column:
        """A calculated column as text, in the manner of the columns that it comes from."""
        given = [own for own in inputs(self._cells, column) - self._cells.formulas.keys() if own in self._cells.columns]
        printed = (read_figure(cell).decimals for own in given for cell in self._specimen(own).sample[:20])
        decimals = int(min(max([2, *(own for own in printed if own > 2)]), _MOST_DECIMALS))
        return vectors.written(self.values(column), "," if "," in map(self._mark, given) else ".", decimals)

    def values(self, column: int) -> Values:
        """Any column's values."""
        if column not in self._known:
            progress.report("Working out a calculated column")
            if column not in self._cells.columns:
                return self._all_failing(_GONE)
            found = self._calculated(column) if column in self._cells.formulas else self._read(column)
            self._known[column] = replace(found, name=f"“{shorten(self._cells.title(column), 40)}”")
        return self._known[column]

    def _all_failing(self, fault: Fault) -> Values:
        return Values.of(np.full(self._size, np.nan)).failing(np.ones(self._size, bool), fault)

    def _calculated(self, column: int) -> Values:
        if column in inputs(self._cells, column):
            return self._all_failing(_CIRCLE)
        try:
            return self._evaluate(formulas.parse(self._cells.formulas[column]))
        except InputError as error:
            return self._all_failing(Fault("#NAME?", str(error)))

    def _evaluate(self, node: Node) -> Values:
        match node:
            case Number(value, sign):
                return Values.of(np.full(self._size, value), SIGNS.index(sign))
            case Text(text):
                blank = Values.of(np.full(self._size, np.nan))
                return replace(blank, is_word=np.ones(self._size, bool), text=Column.repeat(text, self._size))
            case Reference(column):
                return self.values(column)
            case Call(name, arguments):
                return self._call(name, list(map(self._evaluate, arguments)))

    def _call(self, name: str, arguments: list[Values]) -> Values:
        if name == "IF":
            return vectors.chosen(*[*arguments, Values.of(np.zeros(self._size), FLAG)][:3])
        if name in formulas.FUNCTIONS:
            return vectors.called(name, arguments)
        return (vectors.compared if name in formulas.COMPARISONS else vectors.arithmetic)(name, *arguments)

    def _specimen(self, column: int) -> Column:
        """A column as it came, or else as it was typed."""
        table = self._cells.table
        if column < len(table.columns) and table.columns[column].sample:
            return table.columns[column]
        return Column.of(text for row, text in self._cells.edits.get(column, {}).items() if row != HEADER)

    def _mark(self, column: int) -> str:
        if self._sheet.decimal_mark:
            return self._sheet.decimal_mark
        specimen = self._specimen(column)
        is_worded = not Column.of(specimen.sample).test("match_substring_regex", _FIGURE).any()
        return "." if is_worded else numbers.settle_mark(specimen, (), typed=self._cells.table.typed)

    def _read(self, column: int) -> Values:
        cells, sample = self._fetch(column), self._specimen(column).sample
        number, sign = np.full(self._size, np.nan), np.full(self._size, PLAIN, np.int16)
        if (
            sample
            and all(outcomes.is_verdict(cell) or cell in ("0", "1") for cell in sample)
            and {*sample} - {"0", "1"}
        ):
            number = outcomes.read_scores(cells)
            return Values(number, sign + FLAG, cells.filled & np.isnan(number), text=cells)
        codes, distinct = cells.coded
        is_figure = distinct.test("match_substring_regex", _FIGURE) & ~distinct.test("match_substring_regex", _DATE)
        rows = np.flatnonzero(is_figure[codes])
        found = numbers.read_numbers(cells.take(rows), self._mark(column))
        number[rows], sign[rows] = _amounts(found, self._cells.text(HEADER, column))
        is_word = cells.filled & np.isnan(number)
        values = Values(number, sign, is_word, text=masked_column(cells) if is_word.any() else cells)
        if not found.has("unit"):
            return values
        usual, unlike = read_figure(sample[0]).unit if sample else "", np.zeros(self._size, bool)
        unlike[rows] = found.part("unit") != usual
        title = shorten(self._cells.title(column), 40)
        return values.failing(unlike, Fault("#VALUE!", f"“{title}” is in another unit here than in its first row."))


def _amounts(found: numbers.Numbers, header: str) -> tuple[Floats, Ints]:
    """Figures as printed, with 85% as 0.85 and 3/4 as 0.75, and each one's sign."""
    value, is_share = np.where(found.percent, found.value / 100, found.value), found.percent
    if found.has("total"):
        total = found.part("total")
        value, is_share = (
            np.where((total > 0) & ~is_share, value / np.where(total > 0, total, 1), value),
            is_share | (total > 0),
        )
    stated = currencies.named_in(header) if units.multiple(header) == 1 else ""
    sign = np.full(len(value), SIGNS.index(stated) if stated in SIGNS else PLAIN)
    for currency, cells in found.currencies().items():
        if currency == currencies.CENTS:
            value, currency = np.where(cells, value / 100, value), "USD"
        sign[cells] = SIGNS.index(stated if stated in currencies.meanings(currency) else currency)
    return value, np.where(is_share, PERCENT, sign)
