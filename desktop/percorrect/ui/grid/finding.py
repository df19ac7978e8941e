"""Find, on any sheet, and replace, on the Data sheet."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QToolButton, QWidget

from percorrect.core.figures import count, shorten
from percorrect.core.table import Ints
from percorrect.document.cells import Cell
from percorrect.document.value import Document
from percorrect.edits.cells import write_cells
from percorrect.edits.replacing import replacements
from percorrect.ui.controls.widgets import TextBox
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.strips import Strip
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store


class FindBar(Strip):
    """`front` gives the sheet that it acts on."""

    def __init__(self, store: Store, front: Callable[[], EditableView], lane: Lane) -> None:
        super().__init__()
        self._store, self._front, self._lane = store, front, lane
        self.wanted, self.replacement = self._box("Find", self.find_next), self._box("Replace with", self.replace)
        self.whole = QCheckBox("Whole cells")
        self.whole.setToolTip("Replace only in cells that hold this text and nothing else.")
        self.line.addWidget(self.whole)
        buttons = self._button("Replace", self.replace), self._button("Replace all", self.replace_all)
        self._replacing: tuple[QWidget, ...] = (self.replacement, self.whole, *buttons)
        self.line.addStretch(1)
        self._button("✕", self.dismiss).setAccessibleName("Close the find bar")
        escape = QShortcut(QKeySequence.StandardKey.Cancel, self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        escape.activated.connect(self.dismiss)

    def _box(self, name: str, entered: Callable[[], None]) -> TextBox:
        box = TextBox()
        box.setPlaceholderText(name)
        box.setAccessibleName(name)
        box.returnPressed.connect(entered)
        self.line.addWidget(box)
        return box

    def _button(self, text: str, clicked: Callable[[], None]) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.clicked.connect(lambda: clicked())
        self.line.addWidget(button)
        return button

    def start(self, *, replacing: bool = False) -> None:
        """Show the bar, ready to type."""
        self.offer_replacing(replacing)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def offer_replacing(self, offered: bool) -> None:
        """Show or hide the half of the bar that replaces."""
        for widget in self._replacing:
            widget.setVisible(offered)

    def dismiss(self) -> None:
        """Go back to the sheet."""
        self._front().setFocus()
        self.hide()

    def find_next(self) -> None:
        """Go to the next match, or with Shift held the one before."""
        backwards = bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        view, text = self._front(), self.wanted.text()
        shape = view.sheet.rowCount(), view.sheet.columnCount()

        def found(cells: Ints) -> None:
            if not len(cells):
                self._store.failed.emit(f"“{shorten(text)}” is not on this sheet.")
            elif shape == (view.sheet.rowCount(), view.sheet.columnCount()):
                view.go_to_next(cells, backwards=backwards)

        if not text:
            self.start()
        else:
            self._lane.run("Finding", view.sheet.finder(text), found, cells=shape[0] * shape[1])

    def replace(self) -> None:
        """Replace in the cell at the cursor, and go to the next match."""
        cursor = self._front().currentIndex()
        self._replace(
            {cursor.column(): np.array([cursor.row()])} if cursor.isValid() else {}, lambda _: self.find_next()
        )

    def replace_all(self) -> None:
        """Replace in the selection, or on the whole sheet if that is one cell."""
        view = self._front()
        selected = view.selected_cells()
        is_selection = view.selected_count() > 1
        place = "in the selection" if is_selection else "on this sheet"

        def tell(cells: int) -> None:
            if cells:
                self._store.done.emit(f"Replaced {count(cells, 'cell')} {place}.")
            else:
                self._store.failed.emit(f"There is nothing to replace {place}.")

        everything = dict.fromkeys(range(view.sheet.columnCount()), np.arange(view.sheet.rowCount()))
        self._replace(selected if is_selection else everything, tell)

    def _replace(self, cells: Mapping[int, Ints], then: Callable[[int], None]) -> None:
        self._store.editing.finish()
        model = self._front().sheet
        if not (isinstance(model, DataModel) and self.wanted.text()):
            return
        grid, rows, ids, source, analysis = model.grid, model.rows, model.columns, model.shown, model.report.analysis
        old, new, whole = self.wanted.text(), self.replacement.text(), self.whole.isChecked()
        texts: dict[Cell, str] = {}

        def change(document: Document) -> Document:
            scope = {ids[column]: rows[own[own < len(rows)]] for column, own in cells.items()}
            texts.update(replacements(grid, scope, old, new, whole=whole))
            return write_cells(document, analysis, source, texts)

        self._store.change_cells("Replace", change, sum(map(len, cells.values())), lambda: then(len(texts)))
