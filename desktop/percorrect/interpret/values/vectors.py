"""A value for each row, and what a formula does to it. A blank is unknown, and so is whatever is made from one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.core import currencies
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.interpret.values.cells import LARGEST

# What a number is written with: an index into SIGNS, of which all from MONEY on are currencies.
PLAIN, PERCENT, FLAG, MONEY = range(4)
SIGNS = ("", "%", "flag", *sorted({*currencies.CODES, *currencies.SHARED_SIGNS}))
_ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "MIN": np.minimum,
    "MAX": np.maximum,
}
_ORDERS = {"=": [0], "<>": [-1, 1], "<": [-1], ">": [1], "<=": [-1, 0], ">=": [0, 1]}


@dataclass(frozen=True)
class Fault:
    """What a cell shows in place of a value, and why."""

    code: str
    cause: str


_BY_ZERO = Fault("#DIV/0!", "It divides by zero.")
_NO_NUMBER = Fault("#NUM!", "The result is too large, or is no real number.")
_CURRENCIES = Fault("#VALUE!", "It mixes amounts in different currencies.")


@dataclass(frozen=True, eq=False)
class Values:
    """In each row a number, a word, a fault, or nothing."""

    number: Floats
    sign: Ints
    is_word: Mask
    # A Fault or None for each row; None if no row has one.
    faults: NDArray[np.object_] | None = None
    # The cells as they were written, for values that are passed on unchanged, and what to call them in a fault.
    text: Column | None = None
    name: str = "A text"

    @classmethod
    def of(cls, number: Floats, sign: Ints | int = PLAIN) -> "Values":
        """Numbers."""
        return cls(number, np.broadcast_to(sign, len(number)), np.zeros(len(number), bool))

    def failing(self, where: Mask, fault: Fault) -> "Values":
        """With a fault in those of these rows that have none yet."""
        return self._with_faults(np.where(where, np.array(fault, object), np.array(None)) if where.any() else None)

    def _with_faults(self, more: NDArray[np.object_] | None) -> "Values":
        if more is None:
            return self
        faults = more if self.faults is None else np.where(self.faults.astype(bool), self.faults, more)
        broken = faults.astype(bool)
        return replace(
            self, number=np.where(broken, np.nan, self.number), is_word=self.is_word & ~broken, faults=faults
        )

    def after(self, *arguments: "Values") -> "Values":
        """With the faults of the values that it was made from, which come before its own."""
        faults = [*(own.faults for own in arguments), self.faults]
        return reduce(Values._with_faults, faults, replace(self, faults=None))

    def numeric(self) -> "Values":
        """For a place where a word is a fault."""
        return self.failing(self.is_word, Fault("#VALUE!", f"{self.name} is not a number here."))


def arithmetic(operator: str, left: Values, right: Values) -> Values:
    """Money stays money, and a share a share, wherever the result is still one."""
    left, right = left.numeric(), right.numeric()
    known = ~np.isnan(left.number + right.number)
    with np.errstate(all="ignore"):
        number = _ARITHMETIC[operator](left.number, right.number)
    if operator in "+-":
        # 0.3 - 0.1 - 0.2 is nothing, not a speck of rounding.
        number = np.where(abs(number) < 1e-14 * abs(left.number), 0, number)
    one, other = (np.where(own.sign == FLAG, PLAIN, own.sign) for own in (left, right))
    sign = np.maximum(one, other)
    if operator == "/":
        sign = np.where((other >= MONEY) | (one == other), PLAIN, one)
    elif operator == "*":
        # A share of a plain number is a plain number.
        sign = np.where((sign == PERCENT) & (one != other), PLAIN, sign)
    result = Values.of(np.where(known, number, np.nan), sign).failing(known & _clash(left, right), _CURRENCIES)
    result = result.failing(known & (right.number == 0) & (operator == "/"), _BY_ZERO)
    return result.failing(known & ~(abs(number) <= LARGEST), _NO_NUMBER).after(left, right)


def _clash(left: Values, right: Values) -> Mask:
    clash: Mask = (np.minimum(left.sign, right.sign) >= MONEY) & (left.sign != right.sign)
    return clash


def compared(operator: str, left: Values, right: Values) -> Values:
    """Numbers by their value, and words whatever their letter case."""
    worded = left.is_word | right.is_word
    if operator not in ("=", "<>"):
        left, right, worded = left.numeric(), right.numeric(), np.zeros(len(worded), bool)
    gap = left.number - right.number
    order = np.where(abs(gap) <= 1e-14 * abs(left.number), 0, np.sign(gap))
    if len(rows := np.flatnonzero(worded)):
        one, other = (written(own).take(rows).apply("utf8_lower") for own in (left, right))
        order[rows] = one.test("not_equal", other.array)
    result = Values.of(np.where(np.isnan(order), np.nan, np.isin(order, _ORDERS[operator])), FLAG)
    return result.failing(~np.isnan(gap) & _clash(left, right), _CURRENCIES).after(left, right)


def chosen(test: Values, then: Values, otherwise: Values) -> Values:
    """IF. A fault in the branch that is not taken does not count."""
    test = test.numeric()
    known, yes = ~np.isnan(test.number), test.number != 0

    def pick(first: Any, second: Any, unknown: Any) -> Any:
        return np.where(known, np.where(yes, first, second), unknown)

    text = None
    if then.text or otherwise.text:
        first, second = (own.text or Column.repeat("", len(yes)) for own in (then, otherwise))
        text = second.put(np.flatnonzero(yes), first.take(np.flatnonzero(yes)))
    faults = None if then.faults is None and otherwise.faults is None else pick(then.faults, otherwise.faults, None)
    number, is_word = pick(then.number, otherwise.number, np.nan), pick(then.is_word, otherwise.is_word, False)
    if text:
        # IF(…, "", …) leaves a cell blank.
        is_word &= text.filled
    return Values(number, pick(then.sign, otherwise.sign, PLAIN), is_word, faults, text).after(test)


def called(name: str, arguments: Sequence[Values]) -> Values:
    """Any function but IF."""
    first, *others = arguments = [own.numeric() for own in arguments]
    if name in ("MIN", "MAX", "SUM", "AVERAGE"):
        operator = name if name in _ARITHMETIC else "+"
        result = reduce(lambda left, right: arithmetic(operator, left, right), others, first)
        number, sign = result.number / (len(arguments) if name == "AVERAGE" else 1), result.sign
        return Values.of(number, np.where(sign == FLAG, PLAIN, sign)).after(result)
    if name == "ABS":
        return Values.of(abs(first.number), first.sign).after(first)
    if name == "ROUND":
        scale = 10.0 ** np.clip(np.trunc(others[0].number), -15, 15) if others else 1
        # As in Excel, a half goes away from zero, even where binary puts it a hair below.
        number = np.sign(first.number) * np.floor(abs(first.number) * scale * (1 + 1e-15) + 0.5) / scale
        return Values.of(number, first.sign).after(*arguments)
    truths = np.array([np.sign(abs(own.number)) for own in arguments])
    number = 1 - truths[0] if name == "NOT" else truths.min(axis=0) if name == "AND" else truths.max(axis=0)
    return Values.of(number, FLAG).after(*arguments)


def written(values: Values, mark: str = ".", decimals: int = 2) -> Column:
    """As cells, to twelve digits. Money has at least `decimals`, so that $0.30 is not taken for a rough $0.3."""
    known = ~np.isnan(values.number)
    cells = Column.repeat("", len(known))
    for sign in np.flatnonzero(np.bincount(values.sign[known])).tolist():
        rows = np.flatnonzero(known & (values.sign == sign))
        cells = cells.put(rows, _figures(values.number[rows], sign, mark, decimals))
    if values.text:
        rows = np.flatnonzero(values.text.filled & (values.is_word | (known & np.isin(values.sign, (PLAIN, FLAG)))))
        cells = cells.put(rows, values.text.take(rows))
    if values.faults is not None:
        rows = np.flatnonzero(values.faults.astype(bool))
        cells = cells.put(rows, Column.of(fault.code for fault in values.faults[rows].tolist()))
    return cells


def _figures(numbers: Floats, sign: int, mark: str, decimals: int) -> Column:
    if sign == FLAG:
        return Column.of(["FALSE", "TRUE"]).take((numbers != 0).astype(np.intp))
    distinct, codes = np.unique(numbers * (100 if sign == PERCENT else 1), return_inverse=True)
    size = abs(distinct)
    scale = 10.0 ** np.clip(11 - np.floor(np.log10(np.maximum(size, 1e-30))), 0, 22)
    cells = Column.of_floats(np.rint(size * scale) / scale)

    def change(pattern: str, replacement: str) -> Column:
        return cells.apply("replace_substring_regex", pattern, replacement)

    if sign >= MONEY:
        cells = change(r"^\d+$", r"\0.")
        cells = change(r"^[\d.]+$", r"\0" + "0" * decimals)
        cells = change(rf"^(\d+\.\d{{{decimals}}}\d*?)0*$", r"\1")
    # A spare zero keeps 1.234 from being read as a thousand.
    cells = change(r"^[1-9]\d{0,2}\.\d{3}$", r"\00")
    cells = cells.apply("replace_substring", ".", mark) if mark == "," else cells
    symbol = currencies.symbol(SIGNS[sign]) if sign >= MONEY else ""
    before = Column.of([symbol, f"-{symbol}"]).take((distinct < 0).astype(np.intp))
    after = Column.of(["%" * (sign == PERCENT), ""]).array
    return before.apply("binary_join_element_wise", cells.array, after[0], after[1]).take(codes)
