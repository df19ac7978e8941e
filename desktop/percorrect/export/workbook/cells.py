"""Columns of cells, and how much room their text takes."""

import heapq
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from xlsxwriter.utility import cell_autofit_width

from percorrect.core import figures
from percorrect.export.workbook import styles
from percorrect.report import column
from percorrect.report.column import Kind

_WIDEST = 380


@lru_cache(4096)
def pixels(text: str, size: float = styles.FONT_SIZE) -> float:
    """The width of text on one line. It errs on the wide side, as fonts differ between machines."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return float(cell_autofit_width(text) - 7 + 7 * wide) * size / 10.3


def lines(text: str, width: float, size: float = styles.FONT_SIZE) -> int:
    """How many lines text wraps to in a cell this wide."""
    room, used, count = max(width - 16, 10), 0.0, 1
    for word in text.split():
        length = pixels(word, size)
        if used and used + length > room:
            used, count = 0, count + 1
        count += int(length // room)
        used += length % room + size * 0.3
    return count


@dataclass(eq=False)
class Series:
    """One column of a table."""

    heading: str
    kind: Kind
    # Numbers, words, or None for a blank. A formula's is its result.
    values: Sequence[Any]
    # One for each row; "" where the value stands alone.
    formulas: Sequence[str] = ()
    heading_formula: str = ""
    style: styles.Style = field(default_factory=dict)
    # In place of the report's. "" leaves money without a sign.
    currency: str | None = None
    # Money of three significant digits, which has no cents once it is large.
    is_rough: bool = False
    # Pixels to allow for what formulas may show later.
    room: float = 0
    # An amount that heads the column in place of the words, and that heading's style.
    heading_number: float | None = None
    heading_style: styles.Style = field(default_factory=dict)
    # The line to highlight.
    winner: int = -1

    @property
    def is_text(self) -> bool:
        """Whether it is aligned as words are."""
        return self.kind in (Kind.TEXT, Kind.PERCENTS)

    @cached_property
    def numbers(self) -> list[float]:
        """The values that are numbers."""
        return [value for value in self.values if isinstance(value, float | int)]

    @cached_property
    def longest(self) -> list[str]:
        """The words that need the most room."""
        return [text[:1000] for text in heapq.nlargest(12, {v for v in self.values if isinstance(v, str)}, key=len)]

    def number_formats(self, currency: str) -> list[str]:
        """Each cell's. Money shows three significant digits or cents, as in the app."""
        if self.kind is not Kind.MONEY:
            return [styles.number_format(self.kind)] * len(self.values)
        currency = currency if self.currency is None else self.currency
        if self.is_rough:
            return [styles.rough_money_format(currency)] * len(self.values)
        decimals = [figures.money_decimals(value) if isinstance(value, float) else 2 for value in self.values]
        growing = False
        if self.formulas or self.style is styles.INPUT:
            # Any amount of the column can come to stand in any cell, and the smallest must not show as zero.
            growing, most = min(self.numbers, default=1) > 0, max(decimals, default=2)
            decimals = [most if growing and own < 4 else max(own, most - 1) for own in decimals]
        made = {own: styles.money_format(currency, own, growing=growing) for own in set(decimals)}
        return [made[own] for own in decimals]

    def width(self, currency: str) -> float:
        """Pixels for the widest value, and for the heading on two or three lines."""
        ends = (min(self.numbers), max(self.numbers)) if self.numbers else ()
        shown = [column.write(self.kind, number, currency) for number in ends]
        if self.formulas and self.kind is Kind.MONEY:
            # A live amount grows with the wrong-answer cost, and must not turn into ####.
            shown = [column.write(self.kind, max(abs(number) * 10, 1000), currency) for number in (0, *ends)] + shown
        need = max([self.room, *map(pixels, shown), *map(pixels, self.longest)])
        heading = max(pixels(self.heading) / 2.2, *map(pixels, self.heading.split() or [""])) * 1.06
        return min(max(need, heading) + 22, _WIDEST)
