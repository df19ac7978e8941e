"""Figures and words that carry both their present value and the spreadsheet formula that finds them again.

A sum or a sentence written once with these gives the PDF its text and the workbook its formula. An unknown number is
NaN here, and a dash or an error in a sheet, so `is_known` must come before any comparison that could meet one.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from string import Formatter
from typing import Any

from percorrect.core import figures
from percorrect.core.currencies import symbol
from percorrect.report import yearly
from percorrect.report.column import is_unknown

# Stands for an unknown figure, which must never look like zero.
DASH = "–"
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Half of what a cell holds, since Excel counts some characters twice.
_LONGEST = 16_000


def writable(text: str) -> str:
    """Text that any spreadsheet can hold, on one line."""
    return _UNWRITABLE.sub(" ", text[:_LONGEST])


def literal(text: str) -> str:
    """Text inside a formula, cut to Excel's limit."""
    return '"{}"'.format(writable(text)[:250].replace('"', '""'))


@dataclass(frozen=True)
class Live:
    """Without a formula it is a constant. In a formula, {key} is the whole of the column that has that key."""

    value: Any
    formula: str = ""

    @property
    def code(self) -> str:
        """How it is written inside another formula."""
        if self.formula:
            return self.formula
        if isinstance(self.value, str):
            return literal(self.value)
        return "NA()" if is_unknown(self.value) else str(self.value).upper()

    def _with(self, sign: str, work: Callable[[Any, Any], Any], other: Term) -> Live:
        right = of(other)
        return derived(work(self.value, right.value), f"({{}}{sign}{{}})", self, right)

    def __add__(self, other: Term) -> Live:
        return self._with("+", operator.add, other)

    def __sub__(self, other: Term) -> Live:
        return self._with("-", operator.sub, other)

    def __mul__(self, other: Term) -> Live:
        return self._with("*", operator.mul, other)

    def __truediv__(self, other: Term) -> Live:
        return self._with("/", lambda top, bottom: top / (bottom or math.nan), other)

    def __gt__(self, other: Term) -> Live:
        return self._with(">", operator.gt, other)

    def __lt__(self, other: Term) -> Live:
        return self._with("<", operator.lt, other)

    def __abs__(self) -> Live:
        return derived(abs(self.value), "ABS({})", self)

    def equals(self, other: Term) -> Live:
        """Whether two are the same."""
        return self._with("=", operator.eq, other)


Term = Live | str | float
UNKNOWN = Live(math.nan)


def of(term: Term) -> Live:
    """Anything as a Live."""
    return term if isinstance(term, Live) else Live(term)


def derived(value: Any, pattern: str, *parts: Live) -> Live:
    """A value whose formula is a pattern filled with the parts' own, unless they are all constant."""
    return Live(value, pattern.format(*(part.code for part in parts)) if any(part.formula for part in parts) else "")


def when(test: Term, then: Term, otherwise: Term = "") -> Live:
    """One of two."""
    test, then, otherwise = of(test), of(then), of(otherwise)
    taken = then if test.value else otherwise
    return derived(taken.value, "IF({},{},{})", test, then, otherwise) if test.formula else taken


def difference(one: Live, other: Live) -> Live:
    """One less another, and exactly 0 where only the arithmetic's rounding parts them."""
    return when(abs(one - other) < abs(one) * 1e-12, 0, one - other)


def first_of(*cases: tuple[Term, Term], otherwise: Term = "") -> Live:
    """What goes with the first test that holds."""
    return when(*cases[0], first_of(*cases[1:], otherwise=otherwise)) if cases else of(otherwise)


def words(*parts: Term) -> Live:
    """Text joined up."""
    own = [part for part in map(of, parts) if part.formula or part.value]
    return derived("".join(part.value for part in own), "&".join(["{}"] * len(own)), *own)


def filled(sentence: str, **parts: Term) -> Live:
    """A sentence with these texts in its braces."""
    pieces = Formatter().parse(sentence)
    return words(*(own for text, name, _, _ in pieces for own in (text, parts[name] if name else "")))


def is_known(number: Live) -> Live:
    """Whether there is a number."""
    return derived(not is_unknown(number.value), "ISNUMBER({})", number)


def known(number: Live) -> Live:
    """A typed cell's number, where a spreadsheet would take a blank for zero."""
    return when(is_known(number), number, UNKNOWN)


def fixed(number: Live, decimals: int = 0) -> Live:
    """A number as text. FIXED follows the reader's separators, where a TEXT pattern is misread in many locales."""
    return derived(f"{number.value:,.{decimals}f}", f"FIXED({{}},{decimals})", number)


def percent(share: Live) -> Live:
    """A share as text."""
    return words(fixed(share * 100, 1), "%")


def rough(number: Live) -> Live:
    """To three significant digits."""
    return derived(figures.three_digits(number.value), "IF({0}=0,0,ROUND({0},2-INT(LOG10(ABS({0})))))", number)


def money(amount: Live, currency: str) -> Live:
    """An amount that is not negative, as `figures.money` writes it."""
    digits = "FIXED({1},IF({1}>0,MEDIAN(2,12,2-INT(LOG10({1}/0.9995))),2))"
    return derived(figures.money(amount.value, currency), "{0}&" + digits, Live(symbol(currency)), amount)


def rough_money(amount: Live, currency: str) -> Live:
    """A sum that is not negative, as text of three significant digits."""
    rounded = rough(amount)
    return when(amount < 99.95, money(rounded, currency), words(symbol(currency), fixed(rounded)))


def duration(months: Live) -> Live:
    """A payback time, as `yearly.duration` writes it."""
    days = 'IF({0}*365<18,"1 day",FIXED({0}*365/12,0)&" days")'
    pattern = f'IF({{0}}*365<12,"under a day",IF({{0}}<2,{days},FIXED({{0}},1)&" months"))'
    return derived("" if is_unknown(months.value) else yearly.duration(months.value), pattern, months)
