"""Cells copied from a spreadsheet. Its text shows them rounded, and its HTML may carry the figures in full."""

import csv
import io
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from percorrect.core.figures import unmistakable
from percorrect.formats import delimited

_ONE_FIGURE = re.compile(r"(\D*)(\d(?:[\d.,'\u00a0\u202f ]*\d)?)(\D*)")
_NUMBER = r"-?[\d.]+(?:[eE][-+]?\d+)?"


def unrounded(html: str, text: str) -> str:
    """The tab-separated text, with each rounded figure in full: $0.00 may be $0.00449."""
    if not re.search("sdval=|x:num=|data-sheets-value=", html):
        return text
    rows, lines = delimited.split(text, "\t"), LexborHTMLParser(html).css("tr")
    for row, line in zip(rows, lines, strict=False):
        # Merged cells upset the positions, so cells are matched by what they show, in order.
        start = 0
        for cell in line.css("td"):
            shown = cell.text().split()
            place = next((n for n in range(start, len(row)) if row[n].split() == shown), None)
            if place is not None:
                row[place], start = _in_full(row[place], _stored(cell)), place + 1
    csv.writer(out := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return out.getvalue()


def _stored(cell: LexborNode) -> float | None:
    given = cell.attributes
    value = given.get("sdval") or given.get("x:num") or given.get("data-sheets-value") or ""
    found = re.fullmatch(rf'(?:{{"1":3,"3":)?({_NUMBER})}}?', value)
    try:
        return abs(float(found[1])) if found else None
    except ValueError:
        return None


def _in_full(cell: str, stored: float | None) -> str:
    """The stored figure among the cell's own signs, if the cell shows that figure rounded."""
    if stored is None or not (parts := _ONE_FIGURE.fullmatch(cell)):
        return cell
    before, shown, after = parts.groups()
    value = stored * (100 if "%" in cell else 1)
    digits = float(re.sub(r"\D", "", shown))
    last = re.search(r"([.,])(\d+)$", shown)
    # The last mark is the decimal mark, or else it groups thousands.
    for mark, decimals in [*([(last[1], len(last[2]))] if last else []), (".", 0)]:
        if (gap := abs(value * 10**decimals - digits)) <= 0.5 + 1e-9:
            return before + unmistakable(value).replace(".", mark) + after if gap > 1e-9 else cell
    return cell
