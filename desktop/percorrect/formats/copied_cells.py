"""Cells copied from a spreadsheet. Its text shows them rounded, and its HTML or XML may carry the figures in full."""

import csv
import io
import math
import re
from bisect import bisect_left
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from percorrect.core.figures import unmistakable
from percorrect.formats import delimited, number_formats, spreadsheet_xml
from percorrect.formats.spreadsheet_xml import Cell

_ONE_FIGURE = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'\u00a0\u202f ]*\d)?)([eE][-+]\d{1,2})?(\D*)")
_NUMBER = r"-?[\d.]+(?:[eE][-+]?\d+)?"
# A column too narrow for its figure, or an accounting format's dash.
_NO_FIGURE = re.compile(r"\s*#+\s*|[^\d-]*[-–][^\d-]*")
_SCALES = {"k": 1e-3, "K": 1e-3, "M": 1e-6}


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
            if place is None:
                continue
            if (stored := _stored(cell)) is not None:
                row[place] = _in_full(row[place], stored * (100 if "%" in row[place] else 1))
            start = place + 1
    return _joined(rows)


def from_spreadsheet_xml(xml: bytes, text: str) -> str:
    """The same from Excel's `XML Spreadsheet`. The text stays as it is unless the XML holds the same cells."""
    if not (copied := spreadsheet_xml.parse(xml)):
        return text
    rows = delimited.split(text, "\t")
    cells = copied.cells if _agree(copied.cells, rows) else _visible(copied)
    if not _agree(cells, rows):
        return text
    shown = {cell: rows[cell.row][cell.column] for cell in cells if cell.kind in {"Number", "DateTime"}}
    values = {cell: value for cell in shown if (value := _value(cell)) is not None}
    point = "," if any(_point(shown[cell], value) == "," for cell, value in values.items()) else "."
    # Cells of one format lend each other its sign: the format named "Currency" does not say which it shows.
    signs = {cell.format: sign for cell in values if (sign := number_formats.sign_in(shown[cell]))}
    restored = {}
    for cell, seen in shown.items():
        if cell in values and _NO_FIGURE.fullmatch(seen):
            sign = "%" if _is_percentage(cell) else signs.get(cell.format) or number_formats.sign_of(cell.format)
            restored[cell] = number_formats.with_sign(unmistakable(values[cell]).replace(".", point), sign)
        elif cell in values:
            restored[cell] = _in_full(seen, values[cell], point)
        elif cell.kind == "DateTime" and seen.startswith("#"):
            restored[cell] = cell.value.removesuffix(".000").removesuffix("T00:00:00")
    if restored.items() <= shown.items():
        return text
    for cell, in_full in restored.items():
        rows[cell.row][cell.column] = in_full
    return _joined(rows)


def _stored(cell: LexborNode) -> float | None:
    given = cell.attributes
    value = given.get("sdval") or given.get("x:num") or given.get("data-sheets-value") or ""
    found = re.fullmatch(rf'(?:{{"1":3,"3":)?({_NUMBER})}}?', value)
    return _number(found[1]) if found else None


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def _agree(cells: Sequence[Cell], rows: list[list[str]]) -> bool:
    """Whether each cell has a place in the text, and each cell of words finds its words there."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    return all(
        cell.row < len(rows)
        and cell.column < len(rows[cell.row])
        and (cell.kind != "String" or letters(cell.value) in letters(rows[cell.row][cell.column]))
        for cell in cells
    )


def _visible(copied: spreadsheet_xml.Copied) -> list[Cell]:
    """The cells where they stand in a text that leaves out hidden rows and columns."""
    rows, columns = set(copied.hidden_rows), set(copied.hidden_columns)
    return [
        cell._replace(
            row=cell.row - bisect_left(copied.hidden_rows, cell.row),
            column=cell.column - bisect_left(copied.hidden_columns, cell.column),
        )
        for cell in copied.cells
        if cell.row not in rows and cell.column not in columns
    ]


def _value(cell: Cell) -> float | None:
    """A cell's figure on the scale that its format shows."""
    stored = _number(cell.value) if cell.kind == "Number" else None
    return stored * 100 if stored and _is_percentage(cell) else stored


def _is_percentage(cell: Cell) -> bool:
    return cell.format == "Percent" or number_formats.sign_of(cell.format) == number_formats.SCALED_PERCENT


def _in_full(cell: str, value: float, point: str = ".") -> str:
    """The value among the cell's own signs, if the cell shows it rounded. `point` is for a cell without decimals."""
    if not (parts := _ONE_FIGURE.fullmatch(cell)):
        return cell
    before, _, _, after = parts.groups()
    for size in (abs(value), abs(value) * _SCALES.get(after.strip()[:1], 1)):
        if rounding := _rounding(parts, size):
            own_point, gap = rounding
            return before + unmistakable(size).replace(".", own_point or point) + after if gap > 1e-9 else cell
    return cell


def _point(cell: str, value: float) -> str:
    """The decimal mark that a cell proves, if any."""
    parts = _ONE_FIGURE.fullmatch(cell)
    rounding = _rounding(parts, abs(value)) if parts else None
    return rounding[0] if rounding else ""


def _rounding(parts: re.Match[str], size: float) -> tuple[str, float] | None:
    """If a figure is `size` rounded: its decimal mark, if any, and how far off its last digit is."""
    figure, exponent = parts[2], int(parts[3][1:]) if parts[3] else 0
    digits = float(re.sub(r"\D", "", figure))
    last = re.search(r"([.,])(\d{1,30})$", figure)
    # The last mark is the decimal mark, or else it groups thousands.
    for mark, decimals in [*([(last[1], len(last[2]))] if last else []), ("", 0)]:
        if (gap := abs(size * 10.0 ** (decimals - exponent) - digits)) <= 0.5 + 1e-9:
            return mark, gap
    return None


def _joined(rows: list[list[str]]) -> str:
    csv.writer(out := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return out.getvalue()
