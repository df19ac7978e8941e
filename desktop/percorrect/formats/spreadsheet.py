"""Workbooks (xlsx, xls, ods): every sheet, with percent and currency formats written into the cells."""

import datetime
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine
from numpy.typing import NDArray

from percorrect.core import archive, limits, progress
from percorrect.core.arrays import repeated
from percorrect.core.errors import InputError
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Column, Ints, Table
from percorrect.formats import layout, number_formats, ods, sections, xlsx
from percorrect.formats.sheet_facts import Facts, Merge

_BLOCK_CELLS = 20_000


def read(data: bytes) -> list[Table]:
    """The tables of each sheet, visible sheets first. One with too many columns is passed over if another will do."""
    sheets = _sheets(data)
    tables: list[Table] = []
    widths: dict[str, int] = {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible):
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                progress.report(f"Reading sheet {about.name}")
                columns = _columns(book, about.name, sheets.get(about.name, Facts()))
                widths[about.name] = len(columns)
                if len(columns) <= limits.COLUMNS:
                    tables += sections.from_columns(columns, about.name, typed=True)
    except calamine.PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except (calamine.CalamineError, pa.ArrowInvalid) as error:
        raise InputError("It is not a whole workbook: the file is damaged, cut off or of another kind.") from error
    too_wide = [name for name, width in widths.items() if width > limits.COLUMNS]
    if too_wide and not any(map(_has_figures, tables)):
        limits.check(widths[too_wide[0]], limits.COLUMNS, "columns")
    notes = [Notice(Level.CAUTION, Code.SHEETS_LEFT_OUT, names=too_wide, limit=limits.COLUMNS)] if too_wide else []
    if tables := [replace(table, notes=(*table.notes, *notes)) for table in tables if table.columns]:
        return tables
    raise InputError("The workbook is empty.")


def _sheets(data: bytes) -> dict[str, Facts]:
    if not data.startswith(b"PK"):
        from percorrect.formats import xls

        return xls.sheets(data)
    with archive.opened(data, "workbook") as book:
        if xlsx.WORKBOOK in book.namelist():
            return xlsx.sheets(book)
        if ods.CONTENT in book.namelist():
            return ods.sheets(book)
    raise InputError("It is a zip archive, not a workbook. Unpack it and open the files inside.")


def _columns(book: calamine.CalamineWorkbook, name: str, facts: Facts) -> list[Column]:
    """A sheet's cells as text."""
    # calamine lets go of the interpreter, so the signs are found meanwhile.
    with ThreadPoolExecutor(1) as beside:
        sheet = beside.submit(book.get_sheet_by_name, name, load_merged_cells=False)
        signs = facts.signs()
    values = _values(sheet.result())
    texts = [_column_texts(cells, signs.get(place, {})) for place, cells in enumerate(values.T)]
    _fill_down(texts, facts.merges)
    if len(texts) > limits.COLUMNS:
        # It may be only a stray cell that makes the sheet so wide.
        texts = list(filter(any, texts))
    return list(map(Column.of, texts))


def _values(sheet: calamine.CalamineSheet) -> NDArray[np.object_]:
    """The cells from A1 on. They are fetched a block at a time, since the window waits for each call."""
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    values = repeated("", height * width).reshape(height, width)
    rows, step = sheet.iter_rows(), _BLOCK_CELLS // (width + 1) + 1
    for top in range(0, height, step):
        block = list(islice(rows, step))
        # The rows come without the empty columns on their left.
        values[top : top + len(block), width - len(block[0]) :] = block
    return values


def _fill_down(columns: list[list[str]], merges: Sequence[Merge]) -> None:
    """Put a merged cell's text in every row that it covers."""
    for column, rows in merges:
        if column < len(columns):
            cells = columns[column]
            for row in range(rows.start + 1, min(rows.stop, len(cells))):
                cells[row] = cells[rows.start]


def _has_figures(table: Table) -> bool:
    return any(layout.is_value(cell) for column in table.columns for cell in column.sample)


def _column_texts(cells: NDArray[np.object_], signs: dict[str, Ints]) -> list[str]:
    """Cells in full precision, with the sign that their format shows."""
    if not signs:
        return _texts(cells.tolist(), "")
    texts = np.empty_like(cells)
    unsigned = np.ones(len(cells), bool)
    for sign, rows in signs.items():
        # A cell can have a format and no value, and so lie below the last row.
        rows = rows[(rows >= 0) & (rows < len(cells))]
        texts[rows] = _texts(cells[rows].tolist(), sign)
        unsigned[rows] = False
    texts[unsigned] = _texts(cells[unsigned].tolist(), "")
    return list(texts.tolist())


def _texts(cells: list[Any], sign: str) -> list[str]:
    kinds = set(map(type, cells))
    if kinds <= {str}:
        return cells
    # Most columns repeat themselves, so each distinct cell is written once, unless True could be taken for 1.
    if bool in kinds and kinds & {int, float}:
        return [_text(cell, sign) for cell in cells]
    written = {cell: _text(cell, sign) for cell in set(cells)}
    return list(map(written.__getitem__, cells))


def _text(cell: Any, sign: str) -> str:
    if type(cell) in (float, int):
        return number_formats.written(cell, sign)
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds():g} s"
    return cell if isinstance(cell, str) else str(cell).lower()
