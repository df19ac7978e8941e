"""Workbooks (xlsx, xls, ods): every sheet, with percent and currency formats written into the cells."""

import datetime
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import python_calamine as calamine

from percorrect.core import progress
from percorrect.core.errors import InputError
from percorrect.core.table import Column, Table
from percorrect.formats import number_formats, sections


def read(data: bytes) -> list[Table]:
    """The tables of each sheet, visible sheets first."""
    facts = number_formats.read(data)
    tables = []
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible):
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                progress.report(f"Reading sheet {about.name}")
                own = facts.get(about.name, number_formats.Facts())
                # calamine lets go of the interpreter, so the formats are found meanwhile.
                with ThreadPoolExecutor(1) as beside:
                    rows, marks = beside.submit(_rows, book, about.name, own.has_merged_cells), own.marks()
                tables += _tables(rows.result(), about.name, marks)
    except calamine.PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except calamine.CalamineError as error:
        raise InputError("It is not a whole workbook: the file is damaged, cut off or of another kind.") from error
    if tables := [table for table in tables if table.columns]:
        return tables
    raise InputError("The workbook is empty.")


def _rows(book: calamine.CalamineWorkbook, name: str, merged: bool) -> list[list[Any]]:
    """A sheet's values, with a merged cell's in every row that it covers."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in (merged and sheet.merged_cell_ranges) or []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _tables(rows: list[list[Any]], name: str, marks: number_formats.Marks) -> list[Table]:
    columns = [Column.of(_shown(cells, marks.get(place, {}))) for place, cells in enumerate(zip(*rows, strict=True))]
    return sections.from_columns(columns, name, typed=True)


def _shown(cells: Sequence[object], marks: dict[int, str]) -> list[str]:
    """Cells in full precision, with the sign that their format shows."""
    # Each distinct figure is written once: most columns repeat themselves.
    figure = cache(_figure)
    return [
        cell if type(cell) is str else figure(cell, marks.get(row, "")) if type(cell) in (float, int) else _other(cell)
        for row, cell in enumerate(cells)
    ]


def _figure(value: float, mark: str) -> str:
    if mark == number_formats.SCALED_PERCENT:
        return f"{value * 100:.14g}%"
    return f"{mark}{value:.15g}" if mark in {"", "$"} else f"{value:.15g} {mark}"


def _other(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds():g} s"
    return str(cell).lower()
