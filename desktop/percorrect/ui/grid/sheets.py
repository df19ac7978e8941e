"""The grid: the Ranking, Data and Tasks sheets, their tabs, and the commands that act on whichever is in front."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedWidget, QVBoxLayout, QWidget

from percorrect.core.figures import listing
from percorrect.core.table import Ints
from percorrect.document.value import Document
from percorrect.edits.cells import delete_models
from percorrect.report import comparison
from percorrect.report.tasks import Show, has_tasks
from percorrect.ui.controls.fields import Picker
from percorrect.ui.controls.widgets import Index, add_item, card, label, popup_menu, tab_bar
from percorrect.ui.grid import menus
from percorrect.ui.grid.data_commands import DataCommands
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.finding import FindBar
from percorrect.ui.grid.formula_bar import FormulaBar
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.grid.ranking_view import RankingView
from percorrect.ui.grid.strips import ShownRows, TaskChoice
from percorrect.ui.grid.tasks_model import TasksModel
from percorrect.ui.grid.totals import Totals
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

RANKING, DATA, TASKS = range(3)
_ZOOM_STEP, _SMALLEST, _LARGEST = 1.1, 0.6, 2.5


class Sheets(QWidget):
    """The Data and Tasks sheets follow the document only while they are in front."""

    # The selected candidates changed.
    selected = Signal()

    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._store, self._actions = store, actions
        self.ranking_model, self.data_model, self.tasks_model = RankingModel(store), DataModel(store), TasksModel(store)
        self.ranking = RankingView(self.ranking_model)
        self.data = EditableView(self.data_model, "Data sheet")
        self.tasks = EditableView(self.tasks_model, "Tasks sheet")
        self._views = (self.ranking, self.data, self.tasks)
        self._before: int | None = None
        self._offered_for: object = None
        self.working, self.totals = Lane(self), Totals(self)
        self.working.failed.connect(store.failed)
        self.data_commands = DataCommands(self.data, self.data_model, self.working, self._show_data)
        self._stack = QStackedWidget()
        self.tabs = tab_bar("Sheets", "Ranking", "Data", "Tasks")
        self.tabs.setTabVisible(TASKS, False)
        self.tabs.currentChanged.connect(self._show_sheet)
        self.comparison = label(name="comparison", wrap=True)
        self.source = Picker("Source shown", self._show_source)
        self.find_bar, self.formula_bar = FindBar(store, lambda: self.view, self.working), FormulaBar()
        self.shown_rows, self.task_choice = ShownRows(), TaskChoice(self.tasks, self.tasks_model, self._show_tasks)
        self._lay_out()
        for view in self._views:
            self._stack.addWidget(view)
            view.customContextMenuRequested.connect(self._cell_menu)
            view.header.customContextMenuRequested.connect(
                lambda at: self._header_menu(self.view.header.section_at(at.x()))
            )
            view.header.sectionMoved.connect(self._move_column)
            view.header.column_clicked.connect(self._header_menu if view is self.data else self.sort)
            view.zoomed.connect(lambda steps: self.zoom(self.view.zoom * _ZOOM_STEP**steps))
            view.moved.connect(partial(self._show_cursor, view))
        self.tasks.header.setSectionsMovable(False)
        self.tasks.doubleClicked.connect(self._show_attempts)
        self.ranking.selected.connect(self._selection_changed)
        store.changed.connect(self.totals.postpone)
        store.outran.connect(self._show_edit)
        store.drawn.connect(self.ranking.refresh)

    def _lay_out(self) -> None:
        frame, inner = card()
        foot = QHBoxLayout()
        foot.setContentsMargins(0, 0, 6, 0)
        foot.addWidget(self.tabs)
        foot.addWidget(self.formula_bar, 1)
        foot.addWidget(self.source)
        self.tabs.setUsesScrollButtons(False)
        for widget in (self.task_choice, self.shown_rows, self._stack, self.comparison, self.find_bar):
            inner.addWidget(widget, int(widget is self._stack))
        inner.addLayout(foot)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(frame)
        self.comparison.hide()
        self.source.hide()

    @property
    def view(self) -> EditableView:
        """The sheet in front."""
        return self._views[self.tabs.currentIndex()]

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        if report.field is not self._offered_for:
            self._offered_for, offered = report.field, has_tasks(report.analysis)
            if self.view is self.tasks and not offered:
                self.tabs.setCurrentIndex(RANKING)
            self.tabs.setTabVisible(TASKS, offered)
        self.ranking.follow()
        self.source.setVisible(self.view is self.data and len(report.sources) > 1)
        self.task_choice.setVisible(self.view is self.tasks)
        if self.view is self.data or not report.sources:
            self._show_data()
            self.source.show_options([(name, n) for n, name in enumerate(report.catalog.labels)], self.data_model.shown)
        else:
            self.shown_rows.hide()
        if self.view is self.tasks:
            self._show_tasks()
        self._compare()

    def _show_data(self) -> None:
        self.data.follow()
        self.shown_rows.say(self.data_commands.left_out() if self.view is self.data else [])

    def _show_tasks(self) -> None:
        self.tasks.follow()
        self.task_choice.follow()

    def _show_cursor(self, view: EditableView) -> None:
        if view is self.view:
            self.formula_bar.follow(view)
            self.totals.follow(view)

    def _show_attempts(self, cell: Index) -> None:
        """Go from a cell of the Tasks sheet to its rows, in every source that has some."""
        model, key = self.tasks_model, self.tasks_model.keys[cell.column()]
        assert model.tasks
        about = model.about(cell.row(), cell.column())
        found = model.tasks.rows(int(model.order[cell.row()]), key if isinstance(key, int) else None)
        labels = model.report.catalog.labels
        for source, ids in reversed(found.items()):
            self.data_model.shown = source
            self.tabs.setCurrentIndex(DATA)
            self.show_report()
            others = listing([labels[other] for other in found if other != source])
            self.data_commands.show_only(ids, f"{about}, with more in {others}" if others else about)
            self.data.go_to(0, self.data_model.name_column)

    def zoom(self, scale: float) -> None:
        """Show every sheet at this size."""
        self.finish_typing()
        for view in self._views:
            view.set_zoom(min(max(scale, _SMALLEST), _LARGEST))
        self.show_report()

    def finish_typing(self) -> None:
        """Keep what is being typed, before a command acts on the document."""
        self.view.finish_editing()
        self.formula_bar.box.finish()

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
            self.data_commands.reveal(column)
            self._select_column(self.data_model.columns.index(column))

    def sort(self, column: int) -> None:
        """Sort the ranking, or the tasks, by a column."""
        self.view.finish_editing()
        if self.view is self.ranking:
            self.ranking.follow(partial(self.ranking_model.sort_by, column))
        elif tasks := self.tasks_model.tasks:
            self.working.run(
                "Sorting",
                self.tasks_model.sorter(column),
                lambda sort: self.tasks.follow(partial(self.tasks_model.sort_as, sort)),
                cells=len(tasks.runners),
            )

    def start_replace(self) -> None:
        """Show the find bar with its second half, on the sheet that holds the text."""
        self.tabs.setCurrentIndex(DATA)
        self.find_bar.start(replacing=True)

    def start_formula(self) -> None:
        """Begin a calculated column at the end of the Data sheet."""
        self.tabs.setCurrentIndex(DATA)
        self.data.go_to(max(self.data.rowAt(0), 0), self.data_model.columnCount() - 1)
        self.data_commands.insert_column()
        self.formula_bar.start_formula()

    def insert_rows(self) -> None:
        """Insert as many rows as are selected, above them. In the ranking, go to the blank row."""
        if self.view is self.ranking:
            self.ranking.go_to(self.ranking_model.rowCount() - 1, self.ranking_model.name_column)
        else:
            self.data_commands.insert_rows()

    def delete_rows(self) -> None:
        """Delete the selected rows from their tables, and say which."""
        if self.view is self.data:
            self.data_commands.delete_rows()
            return
        report, rows = self.ranking_model.report, self.candidates()
        names: list[str] = []

        def delete(document: Document) -> Document:
            names.extend(report.candidates.names[row] for row in rows.tolist() if report.analysis.cell_row(row))
            return delete_models(document, report.analysis, rows)

        self._store.change_cells(
            "Delete rows", delete, len(rows), lambda: self._store.done.emit(f"Deleted {listing(names, 3)}.")
        )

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
        """An edit shows at once, however long the ranking takes."""
        if self.view is self.data:
            self._show_data()
        elif self.view is self.ranking and self._store.document.sources != self._store.report.document.sources:
            self.ranking.follow()

    def _show_sheet(self, index: int) -> None:
        self.formula_bar.box.finish()
        self._stack.setCurrentIndex(index)
        if index != DATA:
            self.find_bar.offer_replacing(False)
        self.show_report()
        self._show_cursor(self.view)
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
        if self.view is self.data:
            self.data_commands.move_column(old, new)
            return
        keys = [output.key for output in self.ranking_model.outputs]
        keys.insert(max(new, 0), keys.pop(old))
        self.ranking.follow(partial(self.ranking_model.arrange, sequence=keys))

    def _fill_column_menu(self, menu: QMenu, column: int) -> None:
        if self.view is self.data:
            self.data_commands.fill_column_menu(menu, column)
        else:
            add_item(menu, "Sort by this column", partial(self.sort, column))
        if self.view is self.tasks:
            if isinstance(model := self.tasks_model.keys[column], int):
                add_item(menu, "Only the tasks that it failed", partial(self.task_choice.choose, Show.FAILED, model))
            return
        if self.view is self.ranking:
            self.fill_columns_menu(menu.addMenu("Show or hide columns"))
        add_item(menu, "Move left", partial(self._shift_column, column, column - 1))
        add_item(menu, "Move right", partial(self._shift_column, column, column + 1))

    def _header_menu(self, column: int) -> None:
        menu, header = popup_menu(self), self.view.header
        if self.view is self.ranking:
            self.fill_columns_menu(menu)
        elif column >= 0 and self.view is self.tasks:
            self._fill_column_menu(menu, column)
        elif column >= 0:
            if len(self.data.selected_cells().get(column, ())) < self.data_model.rowCount():
                self._select_column(column)
            self._fill_column_menu(menu, column)
            menu.addSeparator()
            menu.addActions([self._actions[name] for name in ("insert_column", "formula", "delete_columns")])
        left = self.view.visualRect(self.view.sheet.index(0, column)).left()
        menu.popup(header.mapToGlobal(QPoint(max(0, left), header.height())))

    def _cell_menu(self, at: QPoint) -> None:
        menu, cursor = popup_menu(self), self.view.currentIndex()
        if self.view is self.tasks:
            if cursor.isValid():
                add_item(menu, "Show its rows", partial(self._show_attempts, cursor))
            menu.addAction(self._actions["copy"])
        else:
            if self.view is self.ranking:
                self.fill_model_menu(menu)
                menu.addSeparator()
            menu.addActions([self._actions[name] for name in ("cut", "copy", "paste", "fill_down")])
            menu.addSeparator()
            structure = ("insert_rows", "delete_rows", "insert_column", "delete_columns")
            menu.addActions(
                [self._actions[name] for name in (structure if self.view is self.data else ["delete_rows"])]
            )
        if cursor.isValid():
            self._fill_column_menu(menu.addMenu("This column"), cursor.column())
        menu.popup(self.view.viewport().mapToGlobal(at))
