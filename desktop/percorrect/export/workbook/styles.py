"""Colours, cell formats and number formats."""

from typing import Any

from percorrect.core.currencies import symbol
from percorrect.export.blocks import AMBER, CHOSEN, GREY, INK, NAVY, RULE, Look
from percorrect.report.column import Kind

# Told apart with any kind of colour vision.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7F7F7F", "#000000")
FONT_SIZE = 10
# The number of the format that every workbook starts with.
UNFORMATTED = 0

Style = dict[str, Any]
TITLE: Style = {"font_size": 16, "bold": True, "font_color": NAVY}
HEADING: Style = {"font_size": 12, "bold": True, "font_color": NAVY, "valign": "bottom"}
HEADLINE: Style = {"font_size": 13, "bold": True}
DIVIDER: Style = {"bold": True, "font_color": "#FFFFFF", "bg_color": GREY}
ON_ONE_LINE: Style = {"text_wrap": False, "shrink": True}
UNSEEN: Style = {"font_color": "#FFFFFF"}
BODY: Style = {"font_size": 11}
SMALL: Style = {"font_color": GREY}
HEADER: Style = {"bold": True, "font_color": "#FFFFFF", "bg_color": NAVY, "text_wrap": True}
CELL: Style = {"bottom": 1, "bottom_color": RULE}
INPUT: Style = {"font_color": "#0000FF", "bg_color": "#FFF9E5", "border": 1, "border_color": "#E8DDB5"}
WINNER: Style = {"bold": True, "bg_color": CHOSEN}
STALE: Style = {"font_color": "#9AA5B1", "font_strikeout": True}
WARNING: Style = {"font_color": AMBER, "bold": True}
LEFT: Style = {"align": "left", "indent": 1}
RIGHT: Style = {"align": "right"}

_NUMBER_FORMATS = {
    Kind.COUNT: "#,##0",
    Kind.NUMBER: "#,##0.00",
    Kind.PERCENT: "0.0%",
    Kind.MULTIPLE: '#,##0.00"×"',
    Kind.SECONDS: '#,##0.0" s"',
}


def _sign(currency: str) -> str:
    return '"{}"'.format(symbol(currency).replace('"', "")) if currency else ""


def round_money_format(currency: str) -> str:
    """The format for amounts that are chosen rather than worked out: no trailing zeros."""
    return f"[>=1000]{_sign(currency)}#,##0;[>=1]{_sign(currency)}General;{_sign(currency)}0.00########"


def money_format(currency: str, decimals: int, *, growing: bool = False) -> str:
    """Without a currency, money has no sign. A `growing` amount is never negative, and drops decimals as it grows."""
    sign = _sign(currency)
    if growing:
        return f"[>=1]{sign}#,##0.00;[>=0.1]{sign}0.000;{sign}0.{'0' * max(decimals, 4)}"
    return f"{sign}#,##0.{'0' * decimals}"


def rough_money_format(currency: str) -> str:
    """The format for sums that are rounded to three significant digits."""
    return f"[>=100]{_sign(currency)}#,##0;[>=1]{_sign(currency)}0.00;{_sign(currency)}0.00####"


def of_look(look: Look) -> Style:
    """A page's look as a cell's style."""
    style = {"font_size": look.size, "bold": look.bold, "font_color": look.colour}
    return style | ({"bg_color": look.fill} if look.fill else {})


def number_format(kind: Kind) -> str:
    """The format for anything but money."""
    return _NUMBER_FORMATS.get(kind, "General")


class Formats:
    """A workbook's formats, each made once."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._made: dict[frozenset[tuple[str, Any]], Any] = {}

    def cell(self, style: Style) -> int:
        """The number of a cell's format."""
        format = self.overlay({"font_size": FONT_SIZE, "font_color": INK, "valign": "vcenter"} | style)
        # XlsxWriter has no public way to give a format its number, short of writing a cell.
        return int(format._get_xf_index())

    def overlay(self, style: Style) -> Any:
        """A format that sets nothing else, as a conditional one must."""
        if (key := frozenset(style.items())) not in self._made:
            self._made[key] = self._book.add_format(style)
        return self._made[key]
