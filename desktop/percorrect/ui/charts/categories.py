"""By category: models against kinds of task."""

import math
import textwrap
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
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
        matrix = by_category(store.report)
        same = matrix and self.matrix and matrix.rate.shape == self.matrix.rate.shape
        if not same:
            self.beginResetModel()
        self.report, self.matrix = store.report, matrix
        if not same:
            self.endResetModel()
        else:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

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
        cell = index.row(), index.column()
        is_lowest = self.matrix.winners[cell[1]] == cell[0]
        wins = is_lowest and self.matrix.is_clear(cell[1])
        if role == _ROLE.DisplayRole:
            cost, ratio = self.matrix.all_in[cell], self.matrix.ratio[cell]
            if math.isnan(cost):
                return "not run" if math.isnan(self.matrix.rate[cell]) else "none correct"
            return f"{'★ ' if wins else ''}{self.report.money(cost)}\n{'' if math.isnan(ratio) else f'{ratio:,.1f}×'}"
        if role == _ROLE.ToolTipRole and not math.isnan(rate := self.matrix.rate[cell]):
            close = " It is the cheapest here, but too close to call." if is_lowest and not wins else ""
            return tip(f"{self.report.name(self.matrix.rows[cell[0]])}: {percent(rate)} correct.{close}")
        if role == _ROLE.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return theme.colours["winner"] if wins and role == _ROLE.BackgroundRole else None


class CategoryView(QWidget):
    """Choosing a category ranks on it alone."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.model = CategoryModel(store)
        self.table = QTableView()
        self.table.setAccessibleName("By category")
        self.table.setModel(self.model)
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
