"""Columns of cells, and how much room their text takes."""

import heapq
import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from xlsxwriter.utility import cell_autofit_width

from percorrect.core import figures, progress
from percorrect.core.table import Floats, Ints
from percorrect.export.workbook import styles
from percorrect.report import column
from percorrect.report.column import Kind

_WIDEST = 380


@lru_cache(4096)
def pixels(text: str, size: float = styles.FONT_SIZE) -> float:
    """The width of text on one line. It errs on the wide side, as fonts differ between machines."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return float(cell_autofit_width(text) - 7 + 7 * wide) * size / 10.3


@lru_cache(4096)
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
    def _amounts(self) -> Floats:
        """The values, with NaN for words and blanks."""
        amounts = (math.nan if isinstance(value, str) else value for value in self.values)
        return np.fromiter(amounts, float, len(self.values))

    @cached_property
    def numbers(self) -> Floats:
        """The values that are numbers."""
        return self._amounts[np.isfinite(self._amounts)]

    @cached_property
    def longest(self) -> list[str]:
        """The words that need the most room."""
        if len(self.numbers) == len(self.values):
            return []
        texts = {value: None for value in self.values if isinstance(value, str)}
        return [text[:1000] for text in heapq.nlargest(12, texts, key=len)]

    def number_formats(self, currency: str) -> tuple[list[str], Ints]:
        """The formats, and which is each cell's. Money shows three significant digits or cents, as in the app."""
        currency = currency if self.currency is None else self.currency
        if self.kind is not Kind.MONEY or self.is_rough:
            only = styles.rough_money_format(currency) if self.kind is Kind.MONEY else styles.number_format(self.kind)
            return [only], np.zeros(len(self.values), int)
        decimals, growing = figures.decimals_of_each(self._amounts), False
        if self.formulas or self.style is styles.INPUT:
            # Any amount of the column can come to stand in any cell, and the smallest must not show as zero.
            growing, most = bool((self.numbers > 0).all()), decimals.max(initial=2)
            decimals = np.where(growing & (decimals < 4), most, np.maximum(decimals, most - 1))
        distinct, places = np.unique(decimals, return_inverse=True)
        return [styles.money_format(currency, own, growing=growing) for own in distinct.tolist()], places

    def width(self, currency: str) -> float:
        """Pixels for the widest value, and for the heading on two or three lines."""
        progress.report(f"Measuring “{self.heading}”")
        ends = (float(self.numbers.min()), float(self.numbers.max())) if len(self.numbers) else ()
        shown = [column.write(self.kind, number, currency) for number in ends]
        if self.formulas and self.kind is Kind.MONEY:
            # A live amount grows with the wrong-answer cost, and must not turn into ####.
            shown = [column.write(self.kind, max(abs(number) * 10, 1000), currency) for number in (0, *ends)] + shown
        need = max([self.room, *map(pixels, shown), *map(pixels, self.longest)])
        heading = max(pixels(self.heading) / 2.2, *map(pixels, self.heading.split() or [""])) * 1.06
        return min(max(need, heading) + 22, _WIDEST)
