"""By category: models against kinds of task."""

import math
import textwrap
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QVBoxLayout, QWidget

from percorrect.core.figures import percent, shorten
from percorrect.core.roles import Role
from percorrect.document.value import Document
from percorrect.report.categories import by_category
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import ROOT, Index, label, tip
from percorrect.ui.state.store import Store

_ROLE = Qt.ItemDataRole
_ABOUT = (
    "All-in cost, and its ratio to the lowest. ★ leads by more than chance. "
    "Click a category to rank on it alone, and again for all."
)
# With more categories than this, they scroll rather than share the width.
_MOST_STRETCHED = 20


class CategoryModel(QAbstractTableModel):
    """All-in cost and its ratio to the lowest, with a star on each winner whose lead is real."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.report, self.matrix = store.report, by_category(store.report)

    def show_report(self, store: Store) -> None:
        """Follow the document."""
        before, matrix = self.matrix, by_category(store.report)
        if not (matrix and before and matrix.rate.shape == before.rate.shape):
            self.beginResetModel()
            self.report, self.matrix = store.report, matrix
            self.endResetModel()
            return
        is_new = store.report.field is not self.report.field
        self.report, self.matrix = store.report, matrix
        if is_new or (matrix.rows != before.rows).any():
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
        if is_new:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def cell(self, row: int, column: int) -> tuple[str, bool]:
        """A cell's text, and whether it wins its category by more than chance."""
        assert self.matrix
        cost, ratio = float(self.matrix.all_in[row, column]), float(self.matrix.ratio[row, column])
        if math.isnan(cost):
            return "not run" if math.isnan(self.matrix.rate[row, column]) else "none correct", False
        wins = bool(self.matrix.winners[column] == row) and self.matrix.is_clear(column)
        return f"{'★ ' * wins}{self.report.money(cost)}\n{'' if math.isnan(ratio) else f'{ratio:,.1f}×'}", wins

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.matrix.rows) if self.matrix and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.matrix.names) if self.matrix and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if not self.matrix or role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        across = orientation == Qt.Orientation.Horizontal
        name = self.matrix.names[section] or "(blank)" if across else self.report.name(self.matrix.rows[section])
        return (
            "\n".join(textwrap.wrap(shorten(name, 36), 12 if across else 20)[:3])
            if role == _ROLE.DisplayRole
            else tip(name)
        )

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if not (self.matrix and index.isValid()):
            return None
        row, column = index.row(), index.column()
        if role == _ROLE.DisplayRole:
            return self.cell(row, column)[0]
        if role == _ROLE.ToolTipRole and not math.isnan(rate := self.matrix.rate[row, column]):
            is_close = self.matrix.winners[column] == row and not self.matrix.is_clear(column)
            close = " It is the cheapest here, but too close to call." if is_close else ""
            return tip(f"{self.report.name(self.matrix.rows[row])}: {percent(rate)} correct.{close}")
        return None


class _Cells(QTableView):
    """Painted in one pass. Qt's own painting asks the model about each cell eight times."""

    def __init__(self, model: CategoryModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)

    def paintEvent(self, event: QPaintEvent) -> None:
        model, area, colours = self._model, event.rect(), theme.colours
        rows = _between(self.verticalHeader(), area.top(), area.bottom())
        with QPainter(self.viewport()) as painter:
            for column in _between(self.horizontalHeader(), area.left(), area.right()):
                left, width = self.columnViewportPosition(column), self.columnWidth(column)
                for row in rows:
                    text, wins = model.cell(row, column)
                    cell = QRect(left, self.rowViewportPosition(row), width - 1, self.rowHeight(row) - 1)
                    painter.fillRect(cell.adjusted(0, 0, 1, 1), colours["grid"])
                    painter.fillRect(cell, colours["winner" if wins else "base"])
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(colours["accent"])
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))


def _between(header: QHeaderView, start: int, end: int) -> range:
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(end)
    return range(first, header.count() if last < 0 else last + 1) if first >= 0 else range(0)


class CategoryView(QWidget):
    """Choosing a category ranks on it alone."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.model = CategoryModel(store)
        self.table = _Cells(self.model)
        self.table.setAccessibleName("By category")
        self.table.setTabKeyNavigation(False)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.table.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("★ $0.000000") + 8)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.horizontalHeader().sectionClicked.connect(self.choose)
        self.table.clicked.connect(lambda index: self.choose(index.column()))
        self.table.activated.connect(lambda index: None if self.table.underMouse() else self.choose(index.column()))
        self.caption = caption = label(_ABOUT, "muted", wrap=True)
        caption.setFont(theme.font(0.88))
        caption.setContentsMargins(10, 4, 10, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(caption)
        layout.addWidget(self.table)
        self.model.modelReset.connect(self._lay_out)
        self._lay_out()

    def _lay_out(self) -> None:
        modes = QHeaderView.ResizeMode
        few = self.model.columnCount() <= _MOST_STRETCHED
        self.table.horizontalHeader().setSectionResizeMode(modes.Stretch if few else modes.Interactive)
        self.caption.setText(f"{_ABOUT} {self.model.matrix.limit if self.model.matrix else ''}".strip())

    def choose(self, column: int) -> None:
        """Filter every run table to a category, or clear that filter."""
        if self.model.matrix:
            self._store.change("Category", partial(self._filtered, self.model.matrix.names[column]))

    def _filtered(self, category: str, document: Document) -> Document:
        for source in self._store.report.sources:
            if (column := source.columns.roles.columns.get(Role.CATEGORY)) is not None:
                values = None if source.columns.sheet.where.get(column) == (category,) else (category,)
                document = document.with_filter(source.index, column, values)
        return document
