"""How numbers and lists are written for people."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TYPE_CHECKING

from percorrect.core.currencies import symbol

if TYPE_CHECKING:
    from percorrect.core.table import Floats, Ints

_CENTS, _MOST_DECIMALS = 2, 12


def _at_least(number: str) -> float:
    """The first float that is not below a decimal number."""
    nearest = float(number)
    return nearest if Decimal(nearest) >= Decimal(number) else math.nextafter(nearest, math.inf)


# From each of these up, three digits round to the next power of ten, and so need one decimal fewer.
_FEWER_DECIMALS_FROM = [_at_least(f"9.995e{power}") for power in range(_CENTS - _MOST_DECIMALS, 0)]


def money_decimals(amount: float) -> int:
    """Three significant digits or cents, whichever is more."""
    return _MOST_DECIMALS - bisect_right(_FEWER_DECIMALS_FROM, abs(amount)) if amount else _CENTS


def decimals_of_each(amounts: "Floats") -> "Ints":
    """`money_decimals` of many amounts."""
    # The window's frame uses this module, and is on screen before NumPy has loaded.
    import numpy as np

    return np.where(amounts, _MOST_DECIMALS - np.searchsorted(_FEWER_DECIMALS_FROM, abs(amounts), "right"), _CENTS)


def money(amount: float, currency: str) -> str:
    """An amount such as $0.0907 or $2,059.19."""
    return f"{'-' if amount < 0 else ''}{symbol(currency)}{abs(amount):,.{money_decimals(amount)}f}"


def round_money(amount: float, currency: str) -> str:
    """An amount without trailing zeros, for axes and sentences: $0.45, $1, $100."""
    text = money(amount, currency).removesuffix(".00")
    whole, point, decimals = text.partition(".")
    return whole + point + decimals[:2] + decimals[2:].rstrip("0")


def rough(number: float) -> str:
    """To three significant digits: 0.5, 264,000, 1.44M."""
    number = float(f"{number:.3g}")
    size, suffix = next(((size, own) for size, own in ((1e9, "B"), (1e6, "M")) if number >= size), (1, ""))
    return f"{number / size:,.10g}{suffix}"


def three_digits(number: float) -> float:
    """To three significant digits, with a half rounded up as a spreadsheet does."""
    return float(Context(3, ROUND_HALF_UP).create_decimal(f"{number:.15g}"))


def rough_money(amount: float, currency: str) -> str:
    """An amount to three significant digits: $4.50, $264,000, $1.44M."""
    rounded = three_digits(amount)
    return f"{symbol(currency)}{rough(rounded)}" if rounded >= 100 else round_money(rounded, currency)


def percent(share: float, decimals: int = 1) -> str:
    """A share such as 86.7%."""
    return f"{share * 100:,.{decimals}f}%"


def plain(number: float) -> str:
    """A number as it would be typed, without float noise."""
    return f"{number:.12g}"


def exact_percent(share: float) -> str:
    """A share as it would be typed: 90%, 99.5%."""
    return f"{plain(share * 100)}%"


def unmistakable(number: float) -> str:
    """A number for a cell, with a spare zero where a column of decimal commas would take 1.234 for a thousand."""
    return re.sub(r"^[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", plain(number))


def count(number: float, noun: str, plural: str = "") -> str:
    """A number with its noun: 1 model, 18 models."""
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, length: int = 60) -> str:
    """Text on one line, cut with an ellipsis."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def abridged(name: str, length: int) -> str:
    """A name on one line, cut in the middle, since names differ most at their ends."""
    line = shorten(name, 400)
    return line if len(line) <= length else f"{line[: length // 2]}…{line[length // 2 + 1 - length :]}"


def listing(items: Sequence[str], most: int = 4) -> str:
    """Items in a sentence: a, b and 3 more."""
    shown = [shorten(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
