"""Reading a whole column of figures: plain cells at Arrow's speed, and each distinct odd one on its own."""

import re
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.core.arrays import repeated, uniform
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.interpret.values.cells import LARGEST, Figure, read_count, read_figure

_UNSURE = r"(?:^|[^\d.,])[1-9]\d{0,2}[.,]\d{3}(?:$|[^\d.,%])"


def _proves(mark: str, group: str) -> str:
    """A pattern for figures whose decimal mark can only be `mark`."""
    return rf"\d[{mark}](?:\d\d?|\d{{4,}})(?:$|[^\d.,])|(?:(?:^|\D)0|\d{{4}})[{mark}]\d|\d[{group}]\d{{3}}[.,]\d"


def decimal_marks(column: Column) -> set[str]:
    """The decimal marks that a column's figures prove. Two mean that it is inconsistent."""

    def find() -> set[str]:
        # Points alone need no proof, and a million plain costs are not worth searching for one.
        searched = column.pooled() if has_commas(column) else Column()
        proofs = {mark: _proves(mark, group) for mark, group in ((".", ","), (",", "."))}
        return {
            mark
            for mark, proof in proofs.items()
            if any(re.search(proof, cell, re.ASCII) for cell in column.sample)
            or (len(searched) and searched.test("match_substring_regex", proof).any())
        }

    return column.memo("decimal marks", find)


def has_commas(column: Column) -> bool:
    """Whether any cell has a comma."""
    return column.memo("commas", lambda: column.contains(","))


def settle_mark(column: Column, neighbours: Iterable[Column], *, typed: bool) -> str:
    """A column's decimal mark, from its own figures or else the table's. "" if cases like 1,234 stay open."""
    marks = decimal_marks(column)
    if not marks and not typed:
        marks = set().union(*map(decimal_marks, neighbours))
    if len(marks) == 1:
        return next(iter(marks))
    dollars = all("$" in cell or "£" in cell for cell in column.sample)
    if dollars and not marks:
        return "."
    # Beside 987, or before a euro sign, the point in 1.234 may well group thousands.
    grouped = not typed and any(re.fullmatch(r"\D*\d{3}\D*|.*(?:€|kr|zł)", cell) for cell in column.sample)
    return "" if has_commas(column) or grouped else "."


def first_unsure(column: Column) -> str | None:
    """A cell whose value depends on the decimal mark."""
    rows = np.flatnonzero(column.test("match_substring_regex", _UNSURE))
    return column[rows[0]] if len(rows) else None


def read_numbers(column: Column, mark: str | None) -> "Numbers":
    """A column's figures. A mark of None is for counts, in which either mark can only group thousands."""
    return column.memo(("numbers", mark), lambda: Numbers(column, mark))


class Numbers:
    """Each `Figure` field as an array. They are worked out for the column's pooled texts, and spread over its cells."""

    def __init__(self, cells: Column, mark: str | None) -> None:
        # New Columns, so that the one that remembers this is not kept alive by it.
        self._cells, column = Column(*cells.pieces), cells.pooled()
        self._size = len(column)
        self._dollar = self._percent = uniform(False, len(column))
        self._rows: Ints | slice = slice(None) if column.filled.all() else np.flatnonzero(column.filled)
        self._plain = column if isinstance(self._rows, slice) else column.take(self._rows)
        values = self._plain.floats() if mark == "." or not self._plain.contains(".") else None
        if values is None or not -LARGEST <= values.min(initial=0) <= values.max(initial=0) <= LARGEST:
            values = self._strip_signs(column, mark)
        self._value: Floats = np.full(len(column), np.nan)
        self._value[self._rows] = values
        self._value[(self._value < 1 / LARGEST) & (self._value > -1 / LARGEST)] = 0
        self._odd_rows = np.flatnonzero(column.filled & np.isnan(self._value))
        self._odd_codes, distinct = column.take(self._odd_rows).coded
        self._odd = [read_count(text) if mark is None else read_figure(text, mark) for text in distinct.texts()]
        self._scatter(self._value, "value")

    @cached_property
    def value(self) -> Floats:
        """Each cell's figure, or NaN."""
        return self._cells.spread(self._value)

    def at(self, rows: Ints) -> Floats:
        """The figures in some rows, which ascend."""
        return self.value if len(rows) == len(self._cells) else self._value[self._cells.pooled_at(rows)]

    @cached_property
    def negative(self) -> Mask:
        """Which cells are below zero."""
        return self._cells.spread(self._value < 0)

    def _strip_signs(self, column: Column, mark: str | None) -> Floats:
        """Read cells that are plain but for a dollar sign, a percent sign or a decimal comma."""
        point = "," if mark == "," else r"\."
        fraction = rf"(?:{point}\d+)?" if mark else r"(?:\.(?:\d\d?|\d{4,}))?"
        plain = column.test("match_substring_regex", rf"^(?:\$?\d{{1,15}}{fraction}|\d{{1,15}}{fraction}%)$")
        self._rows = np.flatnonzero(plain)
        self._dollar, self._percent = plain & column.test("starts_with", "$"), plain & column.test("ends_with", "%")
        self._plain = column.take(self._rows).apply("ascii_trim", "$%").apply("replace_substring", ",", ".")
        values = self._plain.floats()
        assert values is not None
        return values

    def _scatter(self, into: NDArray[Any], name: str) -> NDArray[Any]:
        into[self._odd_rows] = np.array([getattr(figure, name) for figure in self._odd], into.dtype)[self._odd_codes]
        return into

    def part(self, name: str) -> NDArray[Any]:
        """A field that plain cells do not have. It must not be changed."""
        default = Figure._field_defaults[name]
        if not self._odd:
            return uniform(default, len(self._cells))
        blank = repeated("", self._size) if default == "" else np.full(self._size, default)
        return self._cells.spread(self._scatter(blank, name))

    def has(self, name: str) -> bool:
        """Whether any odd cell gives this field, which is cheaper to ask than `part`."""
        return any(given and given == given for given in set(map(attrgetter(name), self._odd)))

    @cached_property
    def percent(self) -> Mask:
        """Which cells have a percent sign."""
        return self._cells.spread(self._scatter(self._percent.copy(), "percent"))

    def currencies(self) -> dict[str, Mask]:
        """The cells that show each currency."""
        found = {"USD": self._dollar.copy()} if self._dollar.any() else {}
        own = np.array([figure.currency for figure in self._odd], object)
        for currency in dict.fromkeys(filter(None, own)):
            cells = found.setdefault(currency, np.zeros(self._size, bool))
            cells[self._odd_rows] = (own == currency)[self._odd_codes]
        return {currency: self._cells.spread(cells) for currency, cells in found.items()}

    @cached_property
    def decimals(self) -> Floats:
        """How many decimals each figure was printed with."""
        return self._cells.spread(self._decimals)

    @cached_property
    def _decimals(self) -> Floats:
        point = self._plain.measure("find_substring", ".")
        printed = np.where(point < 0, 0, self._plain.measure("binary_length") - point - 1)
        decimals = np.full(self._size, np.nan)
        decimals[self._rows] = printed
        if self._plain.contains("e") or self._plain.contains("E"):
            scaled = np.flatnonzero(self._plain.test("match_substring", "e", ignore_case=True))
            rows = np.arange(self._size)[self._rows][scaled]
            decimals[rows] = [read_figure(text).decimals for text in self._plain.take(scaled).texts()]
        return self._scatter(decimals, "decimals")

    @cached_property
    def step(self) -> Floats:
        """What a figure's last printed digit is worth."""
        return self._cells.spread(10.0**-self._decimals)
