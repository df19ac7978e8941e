"""A sheet's cells, and the XML for them.

XlsxWriter takes several times as long over a cell, and cannot be stopped while it writes them out. It would also
store a formula's result of "" as a number, and a model called #N/A as an error.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from percorrect.core import progress
from percorrect.export.live import DASH, writable

ROWS_AT_ONCE = 1000
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# The format reads _x0041_ as the letter A.
_CODED_LETTER = re.compile("_(?=x[0-9a-fA-F]{4}_)")


class Cells(NamedTuple):
    """Some cells of one column. A value is a number, words, or None for a blank; a formula's is its result."""

    column: int
    values: Sequence[Any]
    formats: Sequence[int]
    # None at all, or one for each cell: "" where the value stands alone, and in braces for an array formula.
    formulas: Sequence[str] = ()


class Rows(NamedTuple):
    """Rows that have the same columns, from the left. Heights are in points."""

    first: int
    heights: Sequence[float]
    columns: Sequence[Cells]


class SharedTexts(dict[str, int]):
    """A workbook lists each text once, and cells give its number."""

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self)
        return number

    def xml(self) -> Iterator[str]:
        """The list, which is complete once every sheet has been written."""
        yield '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        yield f'<sst xmlns="{_NAMESPACE}" uniqueCount="{len(self)}">'
        texts = list(self)
        for start in range(0, len(texts), ROWS_AT_ONCE):
            progress.report("Packing the workbook")
            part = texts[start : start + ROWS_AT_ONCE]
            yield "".join(f'<si><t xml:space="preserve">{_text(text)}</t></si>' for text in part)
        yield "</sst>"


class SheetData:
    """`blocks` follow one another from the top, with no row between them."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.blocks: list[Rows] = []
        # Ranges such as A1:C1.
        self.merged: list[str] = []

    @property
    def height(self) -> int:
        """How many rows there are."""
        return self.blocks[-1].first + len(self.blocks[-1].heights) if self.blocks else 0

    @property
    def extent(self) -> str:
        """The range that holds every cell."""
        last = max((rows.columns[-1].column for rows in self.blocks if rows.columns), default=0)
        return f"A1:{xl_col_to_name(last)}{max(self.height, 1)}"

    def value(self, row: int, column: int) -> Any:
        """What a cell shows."""
        rows = self.blocks[bisect_right(self.blocks, row, key=lambda own: own.first) - 1]
        value = next(cells.values[row - rows.first] for cells in rows.columns if cells.column == column)
        return writable(value) if isinstance(value, str) else value

    def xml(self, texts: SharedTexts) -> Iterator[str]:
        """The sheet's `sheetData` element, a few rows at a time, and the `mergeCells` that follows it."""
        yield "<sheetData>"
        for rows in self.blocks:
            for start in range(0, len(rows.heights), ROWS_AT_ONCE):
                progress.report(f"Writing {self.name}, row {rows.first + start + 1:,} of {self.height:,}")
                yield _rows(rows, slice(start, start + ROWS_AT_ONCE), texts)
        yield "</sheetData>"
        if self.merged:
            ranges = "".join(f'<mergeCell ref="{own}"/>' for own in self.merged)
            yield f'<mergeCells count="{len(self.merged)}">{ranges}</mergeCells>'


def _rows(rows: Rows, part: slice, texts: SharedTexts) -> str:
    heights, first = rows.heights[part], rows.first + part.start + 1
    numbers = list(map(str, range(first, first + len(heights))))
    # A row is a whole number of pixels tall, and a pixel is three quarters of a point.
    sizes = {height: f'ht="{int(height * 4 / 3 + 0.5) * 0.75:g}" customHeight="1"' for height in set(heights)}
    starts = [f'<row r="{number}" {sizes[height]}>' for number, height in zip(numbers, heights, strict=True)]
    columns = (_cells(cells, part, numbers, texts) for cells in rows.columns)
    return "".join(map("".join, zip(starts, *columns, repeat("</row>"), strict=False)))


def _cells(cells: Cells, part: slice, numbers: list[str], texts: SharedTexts) -> list[str]:
    letters, found = xl_col_to_name(cells.column), []
    formulas = cells.formulas[part] or repeat("")
    for number, value, format, formula in zip(numbers, cells.values[part], cells.formats[part], formulas, strict=False):
        if isinstance(value, float) and not math.isfinite(value):
            value = DASH
        if formula:
            found.append(_with_formula(letters + number, value, format, formula))
        elif value is None or value == "":
            found.append(f'<c r="{letters}{number}" s="{format}"/>')
        elif isinstance(value, str):
            found.append(f'<c r="{letters}{number}" s="{format}" t="s"><v>{texts[value]}</v></c>')
        elif isinstance(value, bool):
            found.append(f'<c r="{letters}{number}" s="{format}" t="b"><v>{value:d}</v></c>')
        else:
            found.append(f'<c r="{letters}{number}" s="{format}"><v>{value}</v></c>')
    return found


def _with_formula(address: str, value: Any, format: int, formula: str) -> str:
    kind, array = "", ""
    if isinstance(value, str):
        kind, value = ' t="str"', _text(value)
    elif isinstance(value, bool):
        kind, value = ' t="b"', int(value)
    if formula[0] == "{":
        array, formula = f' t="array" ref="{address}"', formula[1:-1]
    return f'<c r="{address}" s="{format}"{kind}><f{array}>{_escaped(formula)}</f><v>{value}</v></c>'


def _text(text: str) -> str:
    text = _escaped(writable(text))
    return _CODED_LETTER.sub("_x005F_", text) if "_x" in text else text


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
