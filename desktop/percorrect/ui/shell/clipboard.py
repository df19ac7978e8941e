"""Copying cells out."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from percorrect.export import text as written
from percorrect.report.workings import chain_assumption
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.jobs import Lane

# More cells than this go as plain text only.
_MOST_HTML = 200_000
Rows = list[list[str]]


def copy_selection(view: EditableView, lane: Lane) -> None:
    """Copy the selected rows and columns."""
    rows = view.selected_rows()
    columns = sorted({column for _, left, right in view.areas() for column in range(left, right + 1)})
    if columns:
        copy(view.sheet.copier(rows, columns), view, columns, len(rows), lane, header=False)


def copy_ranking(view: EditableView, model: RankingModel, lane: Lane) -> None:
    """Copy the whole ranking with its header, as it is shown."""
    report, outputs, order = model.report, model.outputs, model.order

    def cells() -> Rows:
        assumption = chain_assumption(report)
        return written.shown_rows(report, outputs, order) + ([["", assumption]] if assumption else [])

    copy(cells, view, range(model.columnCount()), model.rowCount(), lane, header=True)


def copy(
    cells: Callable[[], Rows], view: EditableView, columns: Sequence[int], rows: int, lane: Lane, *, header: bool
) -> None:
    """Put cells on the clipboard as tab-separated text and as HTML."""
    worded = np.flatnonzero([not view.sheet.headings[column].right for column in columns]).tolist()
    size = rows * len(columns)

    def flavours() -> tuple[str, str]:
        found = cells()
        text = written.delimited(found, "\t")
        html = written.html_table(found, header=header, text_columns=worded) if size <= _MOST_HTML else ""
        return text.removesuffix("\n") if size == 1 else text, html

    def offer(content: tuple[str, str]) -> None:
        mime = QMimeData()
        mime.setText(content[0])
        if content[1]:
            mime.setHtml(content[1])
        QApplication.clipboard().setMimeData(mime)

    lane.run("Copying", flavours, offer, cells=size)
