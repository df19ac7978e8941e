"""The grid: the Ranking and Data sheets, their tabs, and the commands that act on whichever is in front."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMenu, QStackedWidget, QVBoxLayout, QWidget

from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.edits.cells import delete_models
from percorrect.report import comparison
from percorrect.ui.controls.fields import Picker
from percorrect.ui.controls.widgets import TextBox, add_item, card, label, popup_menu, tab_bar
from percorrect.ui.grid import menus
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.store import Store

RANKING, DATA = 0, 1


class Sheets(QWidget):
    """The Data sheet follows the document only while it is in front."""

    # The selected candidates changed.
    selected = Signal()

    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._store, self._actions = store, actions
        self.ranking_model, self.data_model = RankingModel(store), DataModel(store)
        self.ranking = EditableView(self.ranking_model, "Ranking sheet")
        self.ranking.verticalHeader().hide()
        self.data = EditableView(self.data_model, "Data sheet")
        self._before: int | None = None
        self._stack = QStackedWidget()
        self.tabs = tab_bar("Sheets", "Ranking", "Data")
        self.tabs.currentChanged.connect(self._show_sheet)
        self.comparison = label(name="comparison", wrap=True)
        self.source = Picker("Source shown", self._show_source)
        self.finder = TextBox()
        self.finder.setPlaceholderText("Find, then Enter")
        self.finder.setAccessibleName("Find")
        self.finder.returnPressed.connect(self.find_next)
        escape = QShortcut(QKeySequence.StandardKey.Cancel, self.finder, context=Qt.ShortcutContext.WidgetShortcut)
        escape.activated.connect(lambda: self.view.setFocus())
        escape.activated.connect(self.finder.hide)

        frame, inner = card()
        foot = QHBoxLayout()
        foot.setContentsMargins(0, 0, 6, 0)
        foot.addWidget(self.tabs, 1)
        foot.addWidget(self.finder)
        foot.addWidget(self.source)
        inner.addWidget(self._stack, 1)
        inner.addWidget(self.comparison)
        inner.addLayout(foot)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(frame)
        for widget in (self.comparison, self.finder, self.source):
            widget.hide()
        for view in (self.ranking, self.data):
            self._stack.addWidget(view)
            view.customContextMenuRequested.connect(self._cell_menu)
            view.header.customContextMenuRequested.connect(
                lambda at: self._header_menu(self.view.header.logicalIndexAt(at))
            )
            view.header.sectionMoved.connect(self._move_column)
        self.ranking.header.sectionClicked.connect(self.sort)
        self.data.header.sectionClicked.connect(self._header_menu)
        self.ranking.selected.connect(self._selection_changed)
        store.edited.connect(self._show_edit)
        store.drawn.connect(self.ranking.viewport().update)

    @property
    def view(self) -> EditableView:
        """The sheet in front."""
        return self.data if self.tabs.currentIndex() == DATA else self.ranking

    def show_report(self) -> None:
        """Follow the document."""
        self.ranking.follow()
        sources = self._store.report.document.sources
        self.source.setVisible(self.view is self.data and len(sources) > 1)
        if self.view is self.data or not sources:
            self.data.follow()
            self.source.show_options(
                [(name, n) for n, name in enumerate(self._store.report.catalog.labels)], self.data_model.shown
            )
        self._compare()

    def candidates(self) -> Ints:
        """The selected candidates."""
        rows, order = self.ranking.selected_rows(), self.ranking_model.order
        return order[rows[rows < len(order)]]

    def pick(self, candidate: int, add: bool = False) -> None:
        """Select a candidate's row, as well as or instead of the others."""
        model = self.ranking_model
        row = int(np.flatnonzero(model.order == candidate)[0])
        self.tabs.setCurrentIndex(RANKING)
        areas = [*(self.ranking.areas() if add else ()), (np.array([row]), 0, model.columnCount() - 1)]
        self.ranking.select(areas, (row, model.name_column))
        self.ranking.scrollTo(self.ranking.currentIndex())

    def show_unranked(self) -> None:
        """Go to the first row that is not ranked."""
        if len(unranked := self._store.report.field.unranked):
            self.pick(int(unranked[0]))
            self.ranking.scrollTo(self.ranking.currentIndex(), EditableView.ScrollHint.PositionAtTop)
            self.ranking.setFocus()

    def point_at(self, cell: tuple[int, int] | None) -> None:
        """Show a source's column on the Data sheet, by index and id; with None, go back to the earlier sheet."""
        if cell is None:
            self.tabs.setCurrentIndex(self.tabs.currentIndex() if self._before is None else self._before)
            self._before = None
            return
        self._before = self.tabs.currentIndex() if self._before is None else self._before
        self.data_model.shown, source = cell[0], self._store.report.sources[cell[0]]
        self.tabs.setCurrentIndex(DATA)
        self.show_report()
        ids = list(self.data_model.grid.titles)
        # A metric's figures are all in the column of values.
        column = cell[1] if cell[1] in ids or not source.metric_columns else source.metric_columns[1]
        if column in ids:
            self._select_column(ids.index(column))

    def sort(self, column: int) -> None:
        """Sort the ranking by a column."""
        self.ranking.follow(partial(self.ranking_model.sort_by, column))

    def start_find(self) -> None:
        """Show the find box."""
        self.finder.show()
        self.finder.setFocus()
        self.finder.selectAll()

    def find_next(self) -> None:
        """Go to the next match, or with Shift held the one before."""
        backwards = bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not (text := self.finder.text()):
            self.start_find()
        elif not self.view.find_next(text, backwards=backwards):
            self._store.failed.emit(f"“{text}” is not on this sheet.")

    def insert_rows(self) -> None:
        """Insert as many rows as are selected, above them. In the ranking, go to the blank row."""
        if self.view is self.ranking:
            self.ranking.go_to(self.ranking_model.rowCount() - 1, self.ranking_model.name_column)
        elif len(rows := self.data.selected_rows()):
            place = self.data_model.shown
            self._store.change("Insert rows", lambda d: editing.insert_rows(d, place, int(rows[0]), len(rows))[0])

    def delete_rows(self) -> None:
        """Delete the selected rows from their tables."""
        if self.view is self.data:
            rows, grid, source = self.data.selected_rows(), self.data_model.grid, self.data_model.shown
            ids = grid.ids[rows[rows < len(grid)]]
            self._store.change("Delete rows", lambda d: editing.delete_rows(d, source, ids) if len(ids) else d)
        else:
            self._store.change(
                "Delete rows", partial(delete_models, analysis=self._store.report.analysis, rows=self.candidates())
            )

    def insert_column(self) -> None:
        """Insert a column after the cursor's."""
        place, position = self.data_model.shown, self.data.currentIndex().column() + 1
        self._store.change("Insert column", lambda d: editing.insert_column(d, place, position)[0])

    def delete_columns(self) -> None:
        """Delete the selected columns."""
        doomed = {column for _, left, right in self.data.areas() for column in range(left, right + 1)}
        if doomed:
            kept = [column for position, column in enumerate(self.data_model.grid.titles) if position not in doomed]
            self._store.change("Delete columns", lambda d: editing.arrange_columns(d, self.data_model.shown, kept))

    def fill_model_menu(self, menu: QMenu) -> None:
        """The items for the selected models."""
        menus.add_model_items(menu, self._store, self.candidates(), self)

    def fill_columns_menu(self, menu: QMenu) -> None:
        """The items that show and hide the ranking's columns."""
        menus.add_column_choices(menu, self.ranking_model, self.ranking.follow)

    def _select_column(self, column: int) -> None:
        self.data.select(
            [(np.arange(self.data_model.rowCount()), column, column)], (max(0, self.data.rowAt(0)), column)
        )
        self.data.scrollTo(self.data.currentIndex())

    def _show_edit(self) -> None:
        if self.view is self.data:
            self.data.follow()

    def _show_sheet(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        self.show_report()
        if not self.tabs.hasFocus():
            self.view.setFocus()

    def _show_source(self, index: int) -> None:
        self.data_model.shown = index
        self.show_report()

    def _selection_changed(self) -> None:
        self._compare()
        self.selected.emit()

    def _compare(self) -> None:
        report, rows = self._store.report, self.candidates()
        pair = (
            len(rows) == 2
            and not report.questions
            and self.view is self.ranking
            and bool(report.field.is_ranked[rows].all())
        )
        self.comparison.setText(comparison.between(report, *rows.tolist()) if pair else "")
        self.comparison.setVisible(pair)

    def _move_column(self, _: int, old: int, new: int) -> None:
        """The order is kept in the model, so the header's own move is taken back."""
        header = self.view.header
        header.blockSignals(True)
        header.moveSection(new, old)
        header.blockSignals(False)
        self._shift_column(old, new)

    def _shift_column(self, old: int, new: int) -> None:
        order = list(range(self.view.sheet.columnCount()))
        order.insert(max(new, 0), order.pop(old))
        if self.view is self.ranking:
            keys = [self.ranking_model.outputs[position].key for position in order]
            self.ranking.follow(partial(self.ranking_model.arrange, sequence=keys))
        else:
            ids = [self.data_model.grid.cells.columns[position] for position in order]
            self._store.change("Move column", lambda d: editing.arrange_columns(d, self.data_model.shown, ids))

    def _fill_column_menu(self, menu: QMenu, column: int) -> None:
        if self.view is self.ranking:
            add_item(menu, "Sort by this column", partial(self.sort, column))
            self.fill_columns_menu(menu.addMenu("Show or hide columns"))
        elif source := self.data_model.source:
            menus.add_roles(menu, self._store, source, self.data_model.grid.cells.columns[column])
            menu.addSeparator()
            menus.add_data_column_items(menu, self._store, source, self.data_model.grid.cells.columns[column], self)
        add_item(menu, "Move left", partial(self._shift_column, column, column - 1))
        add_item(menu, "Move right", partial(self._shift_column, column, column + 1))

    def _header_menu(self, column: int) -> None:
        menu, header = popup_menu(self), self.view.header
        if self.view is self.ranking:
            self.fill_columns_menu(menu)
        elif column >= 0:
            self._select_column(column)
            self._fill_column_menu(menu, column)
            menu.addActions([self._actions["insert_column"], self._actions["delete_columns"]])
        menu.popup(header.mapToGlobal(QPoint(max(0, header.sectionViewportPosition(column)), header.height())))

    def _cell_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        if self.view is self.ranking:
            self.fill_model_menu(menu)
            menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("cut", "copy", "paste", "fill_down")])
        menu.addSeparator()
        structure = ("insert_rows", "delete_rows", "insert_column", "delete_columns")
        menu.addActions([self._actions[name] for name in (structure if self.view is self.data else ["delete_rows"])])
        if (column := self.view.currentIndex().column()) >= 0:
            self._fill_column_menu(menu.addMenu("This column"), column)
        menu.popup(self.view.viewport().mapToGlobal(at))
