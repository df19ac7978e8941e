"""Copying cells out."""

from collections.abc import Callable, Sequence
from itertools import chain, islice

import numpy as np
from PySide6.QtCore import QByteArray, QMimeData
from PySide6.QtWidgets import QApplication

from percorrect.core import progress
from percorrect.core.table import Column
from percorrect.export import text as written
from percorrect.report.workings import chain_assumption
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.jobs import Lane

# More cells than this go as plain text only.
_MOST_HTML = 200_000
# Cells are written this many at a time, so that the window gets its turn and Cancel is heard.
_PIECE, _HTML_ROWS = 50_000, 1_000


def copy_selection(view: EditableView, lane: Lane) -> None:
    """Copy the selected rows and columns."""
    rows = view.selected_rows()
    columns = sorted({column for _, left, right in view.areas() for column in range(left, right + 1)})
    if columns:
        step = max(1, _PIECE // len(columns))
        pieces = [view.sheet.copier(rows[start : start + step], columns) for start in range(0, len(rows), step)]
        copy(pieces, view, columns, len(rows), lane, header=False)


def copy_ranking(view: EditableView, model: RankingModel, lane: Lane) -> None:
    """Copy the whole ranking with its header, as it is shown."""
    report, outputs, order = model.report, model.outputs, model.order

    def cells() -> list[Column]:
        return list(map(Column.of, zip(*written.shown_rows(report, outputs, order), strict=True)))

    def footnote() -> list[Column]:
        return [Column.of([""]), Column.of([chain_assumption(report)])]

    pieces = [cells, footnote] if chain_assumption(report) else [cells]
    copy(pieces, view, range(model.columnCount()), model.rowCount(), lane, header=True)


def copy(
    pieces: Sequence[Callable[[], list[Column]]],
    view: EditableView,
    columns: Sequence[int],
    rows: int,
    lane: Lane,
    *,
    header: bool,
) -> None:
    """Put cells on the clipboard as tab-separated text and as HTML."""
    worded = np.flatnonzero([not view.sheet.headings[column].right for column in columns]).tolist()
    size = rows * len(columns)

    def flavours() -> dict[str, QByteArray]:
        text, page, kept = [], [], []
        for piece in pieces:
            progress.report("Copying")
            lines = written.tab_separated(found := piece())
            text.append(lines.removesuffix(b"\n") if size == 1 else lines)
            kept += [found] if size <= _MOST_HTML else []
        if size > _MOST_HTML:
            return {"text/plain": _joined(text)}
        cells = chain.from_iterable(zip(*(own.texts() for own in found), strict=True) for found in kept)
        markup = written.html_table(cells, header=header, text_columns=worded)
        while part := "".join(islice(markup, _HTML_ROWS)):
            progress.report("Copying")
            page.append(part.encode(errors="replace"))
        return {"text/plain": _joined(text), "text/html": _joined(page)}

    def offer(content: dict[str, QByteArray]) -> None:
        mime = QMimeData()
        for kind, data in content.items():
            mime.setData(kind, data)
        QApplication.clipboard().setMimeData(mime)

    lane.run("Copying", flavours, offer, cells=size)


def _joined(parts: list[bytes]) -> QByteArray:
    """A part at a time, into room made beforehand, since Qt keeps the window waiting while it moves bytes."""
    whole = QByteArray()
    whole.reserve(sum(map(len, parts)))
    for part in parts:
        whole.append(part)
    return whole
