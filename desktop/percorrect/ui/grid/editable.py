"""A spreadsheet's keys and editing commands."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.document.value import Change, Document
from percorrect.edits.cells import Block
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import Index, TextBox
from percorrect.ui.grid.model import SheetModel
from percorrect.ui.grid.view import Area, SheetView

_KEY = Qt.Key
_ARROWS = {_KEY.Key_Up: (-1, 0), _KEY.Key_Down: (1, 0), _KEY.Key_Left: (0, -1), _KEY.Key_Right: (0, 1)}
_ENTER = (_KEY.Key_Return, _KEY.Key_Enter)


class _Editors(QStyledItemDelegate):
    """Line editors that close before they write, since writing can move their row."""

    def __init__(self, view: "EditableView") -> None:
        super().__init__(view)
        self._view = view
        self.typing = False
        self._write: Callable[[str], None] | None = None
        self._entered: str | None = None
        self._refused: str | None = None

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model, row, column = self._view.sheet, index.row(), index.column()
        editor = TextBox(parent)
        editor.setMaxLength(2**30)
        editor.setFont(theme.font(self._view.zoom))
        editor.setAccessibleName(model.headings[column].title)
        editor.setText(before := model.edit_text(row, column) or "")
        bound = model.writer()

        def write(text: str) -> None:
            accepted = text == before or model.store.change("Edit", bound({(row, column): text}))
            self._refused = None if accepted else text

        self._write = write
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """A ranking that arrives in the background must not overwrite what is being typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        self._entered = editor.text()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(self._view.visualRect(index))

    def flush(self) -> None:
        """Write what the editor that just closed held."""
        entered, self._entered = self._entered, None
        if entered is not None and self._write:
            self._write(entered)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key, back = _KEY(event.key()), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            steps = {_KEY.Key_Tab: (0, 1), _KEY.Key_Backtab: (0, -1), **dict.fromkeys(_ENTER, (-1 if back else 1, 0))}
            # As in Excel, left and right leave a cell that is being typed over, and move within one opened by F2.
            steps |= {arrow: step for arrow, step in _ARROWS.items() if step[0] or (self.typing and not back)}
            if key in steps:
                self.commitData.emit(editor)
                self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.NoHint)
                if self._refused is None:
                    self._view.step(key, *steps[key], after_edit=True)
                else:
                    self._view.open_editor(self._refused)
                return True
        return super().eventFilter(editor, event)


class EditableView(SheetView):
    """Type to replace, F2, Enter, Tab, Escape, Delete, Ctrl+arrows, fill down and find."""

    def __init__(self, model: SheetModel, name: str) -> None:
        super().__init__(model, name)
        self._editors = _Editors(self)
        self._tabbed_from: int | None = None
        self.setItemDelegate(self._editors)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.pressed.connect(lambda: setattr(self, "_tabbed_from", None))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self._editors.flush()
        self._editors.typing = False
        if self.sheet.reorders:
            self.follow()

    def open_editor(self, text: str | None = None) -> None:
        """Edit the cell at the cursor in place, from this text or its own."""
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(self.currentIndex())
        if isinstance(editor := self.indexWidget(self.currentIndex()), QLineEdit):
            editor.setText(editor.text() if text is None else text)

    def finish_editing(self) -> None:
        """Keep what is being typed, before a command acts on the document."""
        for editor in self.viewport().findChildren(QLineEdit):
            if editor.isVisible():
                self.commitData(editor)
                self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def step(self, key: Qt.Key, down: int, across: int, *, after_edit: bool = False) -> None:
        """Move the cursor. Enter after a run of Tabs returns to the column where it began."""
        row, column = self.currentIndex().row(), self.currentIndex().column()
        if key in _ENTER and after_edit and self.sheet.reorders:
            # The row may just have moved, and the point of the edit is to see where to.
            down = 0
        elif key in _ENTER and self._tabbed_from is not None:
            column = self._tabbed_from
        start = column if self._tabbed_from is None else self._tabbed_from
        self._tabbed_from = start if key == _KEY.Key_Tab else None
        row = min(max(row + down, 0), self.sheet.rowCount() - 1)
        self.go_to(row, min(max(column + across, 0), self.sheet.columnCount() - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = _KEY(event.key()), event.modifiers()
        current = self.currentIndex()
        if self.state() == QAbstractItemView.State.EditingState or not current.isValid():
            super().keyPressEvent(event)
        elif key in _ENTER and self.sheet.leads_on:
            self.doubleClicked.emit(current)
        elif key in _ENTER:
            self.step(key, -1 if modifiers & Qt.KeyboardModifier.ShiftModifier else 1, 0)
        elif key == _KEY.Key_Tab:
            self.step(key, 0, 1)
        elif key in (_KEY.Key_Delete, _KEY.Key_Backspace):
            self.clear_cells()
        elif key == _KEY.Key_F2:
            self.open_editor()
        elif key == _KEY.Key_Space and modifiers & Qt.KeyboardModifier.ShiftModifier:
            self.select([(self.selected_rows(), 0, self.sheet.columnCount() - 1)], (current.row(), current.column()))
        elif key == _KEY.Key_Space and modifiers & Qt.KeyboardModifier.ControlModifier:
            column = current.column()
            self.select([(np.arange(self.sheet.rowCount()), column, column)], (current.row(), column))
        elif key in _ARROWS and modifiers & Qt.KeyboardModifier.ControlModifier:
            self._jump(self._edge(*_ARROWS[key]), extend=bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
        else:
            self._editors.typing = bool(event.text())
            super().keyPressEvent(event)
            self._editors.typing &= self.state() == QAbstractItemView.State.EditingState

    def keyboardSearch(self, _: str) -> None:
        """Typing on a computed cell does nothing, rather than search every row."""

    def _jump(self, edge: QModelIndex, *, extend: bool) -> None:
        """Go to a cell, or extend the selection to it from the corner opposite the cursor."""
        current, areas = self.currentIndex(), self.areas()
        self.go_to(edge.row(), edge.column())
        if extend and areas:
            rows, left, right = areas[-1]
            top, bottom = sorted((edge.row(), int(rows[-1] if current.row() == rows[0] else rows[0])))
            left, right = sorted((edge.column(), right if current.column() == left else left))
            self.select([(np.arange(top, bottom + 1), left, right)], (edge.row(), edge.column()))

    def _edge(self, down: int, across: int) -> QModelIndex:
        """The end of the run of filled cells, or the start of the next one."""
        model, row, column = self.sheet, self.currentIndex().row(), self.currentIndex().column()
        if down:
            filled, at = model.filled(column), row
        else:
            filled, at = np.array([bool(model.index(row, c).data()) for c in range(model.columnCount())]), column
        ahead = filled[at:] if down + across > 0 else filled[at::-1]
        if len(ahead) > 1:
            in_run = ahead[0] and ahead[1]
            stops = np.flatnonzero(~ahead[1:] if in_run else ahead[1:])
            at += (down + across) * int(stops[0] + (not in_run) if len(stops) else len(ahead) - 1)
        return model.index(at, column) if down else model.index(row, at)

    def _write(self, label: str, bound: Callable[[Block], Change], block: Callable[[], Block], cells: int) -> None:
        """Put text in cells, as one step. `block` is called in the background."""

        def change(document: Document) -> Document:
            editing.check_size(cells)
            return bound(texts)(document) if (texts := block()) else document

        self.sheet.store.change_cells(label, change, cells)

    def clear_cells(self, label: str = "Clear") -> None:
        """Empty the selected cells."""
        areas = self.areas()
        self._write(label, self.sheet.writer(), partial(_filled, areas, lambda _: ""), self.selected_count())

    def fill_down(self) -> None:
        """Copy the selection's first row into the rest of it, or the row above into a single row."""
        if not len(rows := self.selected_rows()):
            return
        source = int(rows[0] if len(rows) > 1 else max(0, rows[0] - 1))
        texts = {column: self.sheet.edit_text(source, column) or "" for column in self.selected_cells()}
        below = [(own[own > source], left, right) for own, left, right in self.areas()]
        self._write("Fill down", self.sheet.writer(), partial(_filled, below, texts.__getitem__), self.selected_count())

    def paster(self) -> Callable[[list[list[str]]], None]:
        """What puts a block at the top left of the selection as it is now. One value fills all of it."""
        areas, size, bound = self.areas(), self.selected_count(), self.sheet.writer()
        corners = [(int(rows[0]), left) for rows, left, _ in areas]
        top, left = min(corners, default=(self.currentIndex().row(), self.currentIndex().column()))

        def placed(rows: list[list[str]]) -> Block:
            return {(down, across): text for down, row in enumerate(rows, top) for across, text in enumerate(row, left)}

        def paste(rows: list[list[str]]) -> None:
            if areas and len(rows) == len(rows[0]) == 1:
                self._write("Paste", bound, partial(_filled, areas, lambda _: rows[0][0]), size)
            else:
                self._write("Paste", bound, partial(placed, rows), sum(map(len, rows)))

        return paste

    def go_to_next(self, cells: Ints, *, backwards: bool = False) -> None:
        """Go to the next of the cells that were found, round the end if need be."""
        width = self.sheet.columnCount()
        here = self.currentIndex().row() * width + self.currentIndex().column()
        at = np.searchsorted(cells, here, "left") - 1 if backwards else np.searchsorted(cells, here, "right")
        self.go_to(*divmod(int(cells[at % len(cells)]), width))


def _filled(areas: list[Area], text: Callable[[int], str]) -> Block:
    """These cells, each with its column's text."""
    return {
        (row, column): text(column)
        for rows, left, right in areas
        for row in rows.tolist()
        for column in range(left, right + 1)
    }
