"""A worksheet, written from the top down."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, zip_longest
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range, xl_range_abs

from percorrect.core import progress
from percorrect.export.blocks import SMALLEST
from percorrect.export.workbook import cells, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.sheet_data import ROWS_AT_ONCE, Cells, Rows, SheetData
from percorrect.export.workbook.styles import Formats, Style

HOW_TO_PRINT = "To print this sheet, clear or ignore its print area."
_LINE = 1.3
_TALLEST = 409
_MOST_LINES = 4
# Pixels that fill a landscape and a portrait page. A narrower table is stretched to them.
_LANDSCAPE, _PORTRAIT = 940, 800
# The most that fit a screen of 1280, and a landscape page with type of 8 points.
WIDEST = 1200


class Page:
    """`data` has the cells and `sheet` all the rest. `row` is the next row to be written."""

    def __init__(self, book: Any, formats: Formats, name: str, currency: str) -> None:
        self.book, self.formats, self.name, self.currency = book, formats, name, currency
        self.sheet, self.data = book.add_worksheet(name), SheetData(name)
        self.row = 0
        self._in_row: list[Cells] = []
        self.widths: list[float] = []
        self._landscape, self._is_printed = True, False
        # Points used on the current printed page, and the rows that were moved to the top of one.
        self._used = 0.0
        self._breaks: list[int] = []
        self.sheet.hide_gridlines(2)
        self.sheet.set_paper(9)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_margins(0.5, 0.5, 0.55, 0.65)
        self.sheet.set_footer("&L&8percorrect · &A&R&8Page &P of &N")
        # A model called 4.10 is text on purpose.
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576", "formula_differs": "A1:XFD1048576"})

    def upright(self) -> None:
        """Print in portrait. This comes before `fit`."""
        self._landscape = False

    def print_with_the_book(self) -> None:
        """Have the sheet printed without being asked for."""
        self._is_printed = True

    def keep_together(self, sections: Sequence[int]) -> None:
        """Print what is written on one page if its type stays legible, and else turn pages where `sections` start."""
        heights = [height for rows in self.data.blocks for height in rows.heights]
        if sum(heights) * SMALLEST <= self._paper_height:
            self.sheet.fit_to_pages(1, 1)
            return
        top = 0
        for start, end in pairwise([*sections, self.row]):
            if sum(heights[top:end]) > self._paper_height:
                self._breaks.append(top := start)

    def finish(self) -> None:
        """Settle how the sheet prints."""
        if self._landscape:
            self.sheet.set_landscape()
        self.sheet.set_h_pagebreaks(self._breaks)
        if sum(self.widths) > WIDEST:
            self.sheet.fit_to_pages(math.ceil(sum(self.widths) / WIDEST), 0)
            self.sheet.repeat_columns(0)
        if not self._is_printed:
            # The format cannot mark a sheet as not for printing, so it gets a print area with nothing in it.
            self.sheet.print_area(self.row + 1, len(self.widths) + 1, self.row + 1, len(self.widths) + 1)

    @property
    def _paper_height(self) -> float:
        """The points of rows that one A4 page holds, once the columns are shrunk to its width."""
        width, height = (770, 508) if self._landscape else (523, 755)
        return height * max(sum(self.widths) * 0.75 / width, 1)

    def fit(self, *tables: Sequence[Series]) -> None:
        """Give the columns the widths that all of these tables need."""
        needs = ([series.width(self.currency) for series in table] for table in tables)
        widths = [max(own) for own in zip_longest(*needs, fillvalue=0)]
        spare = max((_LANDSCAPE if self._landscape else _PORTRAIT) - sum(widths), 0) / len(widths)
        self.set_widths([width + spare for width in widths])

    def set_widths(self, widths: Sequence[float]) -> None:
        """Set the columns' widths in pixels."""
        self.widths = list(widths)
        for place, width in enumerate(widths):
            self.sheet.set_column_pixels(place, place, round(width))

    def put(self, column: int, value: Any, format: int, formula: str = "", span: int = 1) -> None:
        """Write the current row's next cell. Text stays text, whatever it starts with."""
        self._in_row.append(Cells(column, [value], [format], [formula]))
        if span > 1:
            self.data.merged.append(xl_range(self.row, column, self.row, column + span - 1))
            self._in_row += [Cells(covered, [None], [format]) for covered in range(column + 1, column + span)]

    def end_row(self, lines: int = 1, size: float = styles.FONT_SIZE, padding: float = 4) -> None:
        """Make the current row tall enough for this many lines, and move on."""
        self._add([_height(lines, size, padding)], self._in_row)
        self._in_row = []

    def _add(self, heights: list[float], columns: list[Cells]) -> None:
        progress.report(f"Laying out {self.name}")
        self.data.blocks.append(Rows(self.row, heights, columns))
        self.row += len(heights)
        paper = self._paper_height
        for height in heights:
            self._used = height if self._used + height > paper else self._used + height

    def gap(self) -> None:
        """Leave a thin row."""
        self.end_row(0, padding=7)

    def text(self, text: str, style: Style = styles.SMALL, formula: str = "", *, room: str = "") -> None:
        """A paragraph across the page or the screen, tall enough for `room` as well."""
        size, format = style.get("font_size", styles.FONT_SIZE), self.formats.cell(style | {"text_wrap": True})
        span = sum(end <= WIDEST for end in accumulate(self.widths))
        self.put(0, text, format, formula, span)
        self.end_row(max(cells.lines(own, sum(self.widths[:span]), size) for own in (text, room)), size)

    def heading(self, text: str, keep: int) -> None:
        """Start a section, on a new printed page unless `keep` rows fit under it."""
        if self._used + 40 + 18 * min(keep, 12) > self._paper_height:
            self._breaks.append(self.row)
            self._used = 0
        self.gap()
        self.text(text, styles.HEADING)

    def table(
        self, table: Sequence[Series], *, main: bool = False, repeated: bool = False, sorting: bool = False
    ) -> range:
        """Write a table and return its rows. A `repeated` header prints on each page; a `main` one is also frozen.

        The rows of a `sorting` table trade contents, so each is tall enough for any text of its first such column.
        """
        self._header(table)
        if main:
            self.sheet.freeze_panes(self.row, 0)
        if main or repeated:
            self.sheet.repeat_rows(self.row - 1)
        first = self.row
        columns = [Cells(place, own.values, self._formats(own), own.formulas) for place, own in enumerate(table)]
        self._add(list(self._heights(table, sorting=sorting)), columns)
        return range(first, self.row)

    def _heights(self, table: Sequence[Series], *, sorting: bool) -> Iterator[float]:
        texts = [(series, width) for series, width in self._sized(table) if series.is_text]
        tallest = [
            max(
                (cells.lines(text, width) for text in series.longest if series.style is not styles.ON_ONE_LINE),
                default=1,
            )
            for series, width in texts
        ]
        wrapped = [text for text, lines in zip(texts, tallest, strict=True) if lines > 1]
        least, size = tallest[0] if sorting else 1, len(table[0].values)
        heights = [_height(min(max(lines, least), _MOST_LINES), padding=3) for lines in range(_MOST_LINES + 1)]
        for start in range(0, size, ROWS_AT_ONCE):
            progress.report(f"Laying out {self.name}")
            needed = np.ones(min(ROWS_AT_ONCE, size - start), int)
            for series, width in wrapped:
                part = series.values[start : start + ROWS_AT_ONCE]
                needed = np.maximum(needed, [cells.lines((text or "")[:1000], width) for text in part])
            yield from map(heights.__getitem__, np.minimum(needed, _MOST_LINES).tolist())

    def _header(self, table: Sequence[Series]) -> None:
        for column, series in enumerate(table):
            style = styles.HEADER | (styles.LEFT if series.is_text else styles.RIGHT) | series.heading_style
            if (amount := series.heading_number) is not None:
                style["num_format"] = styles.round_money_format(self.currency)
            heading = series.heading if amount is None else amount
            self.put(column, heading, self.formats.cell(style), series.heading_formula)
        self.end_row(
            max(cells.lines(series.heading, width + 6, 10.3) for series, width in self._sized(table)), padding=8
        )

    def _sized(self, table: Sequence[Series]) -> list[tuple[Series, float]]:
        return list(zip(table, self.widths, strict=False))

    def _formats(self, series: Series) -> list[int]:
        progress.report(f"Laying out {self.name}")
        style = styles.CELL | (styles.LEFT | {"text_wrap": True} if series.is_text else styles.RIGHT) | series.style
        numbers, places = series.number_formats(self.currency)
        made = [self.formats.cell(style | {"num_format": number}) for number in numbers]
        formats: list[int] = np.array(made, object)[places].tolist()
        if series.winner >= 0:
            number = numbers[places[series.winner]]
            formats[series.winner] = self.formats.cell(style | {"num_format": number} | styles.WINNER)
        return formats

    def mark(self, rows: range, columns: range, condition: str, style: Style) -> None:
        """Style cells while a formula, written for the first of them, holds."""
        if rows and columns:
            rule = {"type": "formula", "criteria": f"={condition}", "format": self.formats.overlay(style)}
            self.sheet.conditional_format(rows[0], columns[0], rows[-1], columns[-1], rule)

    def chart(self, chart: Any, height: int) -> None:
        """Place a chart across the page."""
        chart.set_size({"width": self.chart_width, "height": height})
        self.sheet.insert_chart(self.row, 0, chart, {"y_offset": 4, "description": f"Chart: {self.name}"})
        for _ in range(height // 20 + 1):
            self.end_row(0, padding=15)

    def plotted(self, **parts: tuple[Sequence[int], Sequence[int]]) -> dict[str, Any]:
        """A chart series' `name`, `categories` or `values`, from rows and columns that have been written.

        Each comes with a copy of its cells, which is what a preview draws.
        """
        found: dict[str, Any] = {}
        for part, (rows, columns) in parts.items():
            ends = [rows[-1], columns[-1]] if part != "name" else []
            found[part] = [self.name, rows[0], columns[0], *ends]
            found[f"{part}_data"] = [self.data.value(row, column) for row in rows for column in columns]
        return found

    @property
    def chart_width(self) -> int:
        """Pixels."""
        return int(sum(self.widths)) - 12

    def address(self, row: int, column: int, last_row: int | None = None) -> str:
        """An absolute reference that holds on any sheet."""
        return f"'{self.name}'!{xl_range_abs(row, column, row if last_row is None else last_row, column)}"

    def define(self, name: str, target: str) -> None:
        """Give cells or a formula a name."""
        self.book.define_name(name, f"={target}")


Writer = Callable[[Page], None]


def _height(lines: int, size: float = styles.FONT_SIZE, padding: float = 4) -> float:
    return min(lines * size * _LINE + padding, _TALLEST)
