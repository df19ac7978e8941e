"""Changes to a table's cells, rows and columns, each a function from a document to a new one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.core.figures import shorten
from percorrect.core.table import Ints
from percorrect.document.cells import HEADER, Cell, spans
from percorrect.document.value import Document

MOST_CELLS = 200_000
T = TypeVar("T")


def check_size(cells: int) -> None:
    """Refuse an edit of more cells than are worth keeping one by one."""
    if cells > MOST_CELLS:
        raise InputError(f"At most {MOST_CELLS:,} cells can be changed at once. Delete or filter whole rows instead.")


def set_cells(document: Document, source: int, texts: Mapping[Cell, str]) -> Document:
    """With these cells changed. A cell given its original text is no longer an edit."""
    cells = document.sources[source].sheet.cells
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in texts.items():
        by_column[column][row] = text
    edits = {**cells.edits}
    for column, typed in by_column.items():
        progress.report("Making the change")
        before = edits.pop(column, {})
        own = {**before, **typed}
        for (row, text), original in zip(typed.items(), cells.originals(list(typed), column), strict=True):
            if text == original:
                del own[row]
        if column in cells.formulas and any(own.get(row) != before.get(row) for row in typed.keys() - {HEADER}):
            raise InputError(f"“{shorten(cells.title(column))}” is calculated. Change its formula, or what it uses.")
        if own:
            edits[column] = own
    return document if edits == cells.edits else document.with_sheet(source, cells=replace(cells, edits=edits))


def insert_rows(document: Document, source: int, position: int, count: int = 1) -> tuple[Document, list[int]]:
    """With blank rows before a position, and their ids."""
    cells = document.sources[source].sheet.cells
    rows, columns = cells.size
    limits.check(rows + count, limits.ROWS, "rows")
    ids = np.insert(cells.row_ids(), min(position, len(cells)), np.arange(rows, rows + count))
    longer = replace(cells, rows=spans(ids), size=(rows + count, columns))
    return document.with_sheet(source, cells=longer), list(range(rows, rows + count))


def delete_rows(document: Document, source: int, ids: Ints) -> Document:
    """Without the rows that have these ids."""
    cells = document.sources[source].sheet.cells
    kept = np.ones(cells.size[0] + 1, bool)
    kept[ids] = False
    edits = {column: {row: text for row, text in own.items() if kept[row]} for column, own in cells.edits.items()}
    present = cells.row_ids()
    shorter = replace(cells, rows=spans(present[kept[present]]), edits={c: own for c, own in edits.items() if own})
    return document.with_sheet(source, cells=shorter)


def insert_column(document: Document, source: int, position: int, title: str = "") -> tuple[Document, int]:
    """With a blank column before a position, and its id."""
    cells = document.sources[source].sheet.cells
    rows, new = cells.size
    limits.check(len(cells.columns) + 1, limits.COLUMNS, "columns")
    columns = (*cells.columns[:position], new, *cells.columns[position:])
    widened = document.with_sheet(source, cells=replace(cells, columns=columns, size=(rows, new + 1)))
    return set_cells(widened, source, {(HEADER, new): title}), new


def arrange_columns(document: Document, source: int, columns: Sequence[int]) -> Document:
    """With only these columns, in this order."""
    if not columns:
        raise InputError("A table needs at least one column.")
    sheet = document.sources[source].sheet

    gone = set(sheet.cells.columns) - set(columns)

    def without_gone(by_column: Mapping[int, T]) -> dict[int, T]:
        return {column: value for column, value in by_column.items() if column not in gone}

    return document.with_sheet(
        source,
        cells=replace(
            sheet.cells,
            columns=tuple(columns),
            edits=without_gone(sheet.cells.edits),
            formulas=without_gone(sheet.cells.formulas),
        ),
        roles=without_gone(sheet.roles),
        where=without_gone(sheet.where),
        pooled=sheet.pooled - gone,
        kept=sheet.kept - gone,
    )
