"""A worksheet, written from the top down, which is the only order that a very large one allows."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from xlsxwriter.utility import xl_range_abs
from xlsxwriter.worksheet import Worksheet

from percorrect.core import progress
from percorrect.export.workbook import cells, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.styles import Formats, Style

_LINE = 1.3
_TALLEST = 409
_MOST_LINES = 4
# Pixels that fill a landscape and a portrait page. A narrower table is stretched to them.
_LANDSCAPE, _PORTRAIT = 940, 800
_PADDED = {"", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}


class _Worksheet(Worksheet):  # type: ignore[misc]
    def _prepare_formula(self, formula: str, *_: object, **__: object) -> str:
        """No formula here has a newer function to prefix, and searching for one takes an eighth of an export."""
        return formula.removeprefix("=")


class Page:
    """`row` is the next row to be written."""

    def __init__(self, book: Any, formats: Formats, name: str, currency: str) -> None:
        self.book, self.formats, self.name, self.currency = book, formats, name, currency
        self.sheet = book.add_worksheet(name, _Worksheet)
        self.row = 0
        self.widths: list[float] = []
        self._landscape = True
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

    def finish(self) -> None:
        """Settle how the sheet prints."""
        if self._landscape:
            self.sheet.set_landscape()
        self.sheet.set_h_pagebreaks(self._breaks)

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

    def put(self, column: int, value: Any, format: Any, formula: str = "", span: int = 1) -> None:
        """Write one cell of the current row. Text stays text, whatever it starts with."""
        if span > 1:
            self.sheet.merge_range(self.row, column, self.row, column + span - 1, "", format)
        if isinstance(value, str):
            value = cells.writable(value)
        if formula:
            # XlsxWriter would store "" as a number, and a model called #N/A as an error.
            self.sheet.write_formula(self.row, column, formula, format, f"{value} " if value in _PADDED else value)
        elif value is None or value == "":
            self.sheet.write_blank(self.row, column, None, format)
        elif isinstance(value, str):
            self.sheet.write_string(self.row, column, value, format)
        else:
            self.sheet.write_number(self.row, column, value, format)

    def end_row(self, lines: int = 1, size: float = styles.FONT_SIZE, padding: float = 4) -> None:
        """Make the current row tall enough for this many lines, and move on."""
        height = min(lines * size * _LINE + padding, _TALLEST)
        self.sheet.set_row(self.row, height)
        self._used = height if self._used + height > self._paper_height else self._used + height
        self.row += 1

    def gap(self) -> None:
        """Leave a thin row."""
        self.end_row(0, padding=7)

    def text(self, text: str, style: Style = styles.SMALL, formula: str = "", *, room: str = "") -> None:
        """A paragraph across the page, tall enough for `room` as well."""
        size, format = style.get("font_size", styles.FONT_SIZE), self.formats.cell(style | {"text_wrap": True})
        self.put(0, text, format, formula, len(self.widths))
        self.end_row(max(cells.lines(own, sum(self.widths), size) for own in (text, room)), size)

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

        The rows of a `sorting` table trade contents, so each is as tall as the tallest.
        """
        self._header(table)
        if main:
            self.sheet.freeze_panes(self.row, 0)
        if main or repeated:
            self.sheet.repeat_rows(self.row - 1)
        texts = [(series, width) for series, width in self._sized(table) if series.is_text]
        tallest = max((cells.lines(text, width) for series, width in texts for text in series.longest), default=1)
        formats = [self._formats(series) for series in table]
        rows = range(self.row, self.row + len(table[0].values))
        for place in range(len(rows)):
            if not place % 1000:
                progress.report(f"Writing {self.name}, row {place + 1:,} of {len(rows):,}")
            for column, series in enumerate(table):
                formula = series.formulas[place] if series.formulas else ""
                self.put(column, series.values[place], formats[column][place], formula, series.span)
            lines = tallest
            if tallest > 1 and not sorting:
                lines = max(cells.lines((series.values[place] or "")[:1000], width) for series, width in texts)
            self.end_row(min(lines, _MOST_LINES))
        return rows

    def _header(self, table: Sequence[Series]) -> None:
        for column, series in enumerate(table):
            style = styles.HEADER | (styles.LEFT if series.is_text else styles.RIGHT) | series.heading_style
            if (amount := series.heading_number) is not None:
                style["num_format"] = styles.round_money_format(self.currency)
            heading = series.heading if amount is None else amount
            self.put(column, heading, self.formats.cell(style), series.heading_formula, series.span)
        self.end_row(
            max(cells.lines(series.heading, width + 6, 10.3) for series, width in self._sized(table)), padding=8
        )

    def _sized(self, table: Sequence[Series]) -> list[tuple[Series, float]]:
        return [(series, sum(self.widths[place : place + series.span])) for place, series in enumerate(table)]

    def _formats(self, series: Series) -> list[Any]:
        style = styles.CELL | (styles.LEFT | {"text_wrap": True} if series.is_text else styles.RIGHT) | series.style
        numbers = series.number_formats(self.currency)
        made = {number: self.formats.cell(style | {"num_format": number}) for number in dict.fromkeys(numbers)}
        formats = [made[number] for number in numbers]
        if series.winner >= 0:
            formats[series.winner] = self.formats.cell(style | {"num_format": numbers[series.winner]} | styles.WINNER)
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
