"""The percent or currency sign that a spreadsheet's number format shows."""

import re
from functools import lru_cache

from percorrect.core import currencies

# A true percent format, which shows 0.88 as 88%. A quoted "%" is only a suffix.
SCALED_PERCENT = "×100%"

_WRITTEN_FIRST = {"", currencies.SYMBOLS["USD"]}
_SIGN = re.compile(rf"(?<![^\W\d])(?:[A-Z]{{1,2}}\$|(?i:{currencies.PATTERN}))(?![^\W\d])|[%{currencies.MARKS}]")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
# A currency picked from the spreadsheet's list, with its locale: [$€-407].
_PICKED = re.compile(r"\[\$([^\]-]+)")
_UNPRINTED = re.compile(r'\[[^\]]*\]|[_*].|[\\"]')


@lru_cache(maxsize=256)
def sign_of(code: str) -> str:
    """The sign that a format code gives a positive figure, if any."""
    positive = code.split(";")[0]
    if "%" in _LITERAL.sub("", positive):
        return SCALED_PERCENT
    if picked := _PICKED.search(positive):
        return picked[1].strip()
    return sign_in(_UNPRINTED.sub("", positive))


def sign_in(shown: str) -> str:
    """The sign in a cell as it is displayed, if any."""
    found = _SIGN.search(shown)
    return found[0] if found else ""


def written(value: float, sign: str) -> str:
    """A stored figure in full precision, with its format's sign."""
    return f"{value * 100:.14g}%" if sign == SCALED_PERCENT else with_sign(f"{value:.15g}", sign)


def with_sign(figure: str, sign: str) -> str:
    """A figure and a sign, as one cell."""
    return f"{sign}{figure}" if sign in _WRITTEN_FIRST else f"{figure} {sign}"
