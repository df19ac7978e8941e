"""What the cell at the cursor holds: its text or formula, which can be changed here, or the sum behind it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from percorrect.document.value import Change
from percorrect.ui.controls.widgets import Line, TextBox
from percorrect.ui.grid.editable import EditableView


class _Box(TextBox):
    """Enter or leaving keeps what was typed, for the cell that it was typed for. Escape drops it."""

    def __init__(self) -> None:
        super().__init__()
        self.view: EditableView | None = None
        self.write: Callable[[str], Change] | None = None
        self.setAccessibleName("Formula bar")
        self.setPlaceholderText("A value, or a formula such as =[Input cost] + [Output cost]")
        self.setMaxLength(2**30)

    def finish(self) -> bool:
        """Whether what was typed has been accepted."""
        if not (self.isModified() and self.view and self.write):
            return True
        typed = self.text()
        self.setModified(False)
        if accepted := self.view.sheet.store.change("Edit", self.write(typed)):
            self.view.moved.emit()
        else:
            self.setModified(self.hasFocus())
        return accepted

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        if self.finish() and self.view:
            self.view.setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if (
            event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
            and self.view
        ):
            self.finish()
            self.view.moved.emit()


class FormulaBar(QWidget):
    """It is empty until a cell is picked, so a first view has nothing more to read."""

    def __init__(self) -> None:
        super().__init__()
        self.box, self.line = _Box(), Line("muted")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 0, 0, 0)
        layout.addWidget(self.box, 3)
        layout.addWidget(self.line, 2)
        self.box.hide()

    def follow(self, view: EditableView) -> None:
        """Show the cell at the cursor, unless something is being typed here."""
        if self.box.isModified():
            return
        model, row, column = view.sheet, view.currentIndex().row(), view.currentIndex().column()
        is_picked = view.currentIndex().isValid() and view.selectionModel().hasSelection()
        text = model.edit_text(row, column) if is_picked and not model.reorders else None
        self.box.setVisible(text is not None)
        self.line.setText(model.explanation(row, column) if is_picked else "")
        self.line.setVisible(text is None or bool(self.line.text()))
        if text is not None:
            self.box.view = view
            if text != self.box.text():
                self.box.setText(text)
                self.box.setCursorPosition(0)
            bound = model.writer()
            self.box.write = lambda typed: bound({(row, column): typed})

    def start_formula(self) -> None:
        """Begin to type a formula for the column at the cursor."""
        self.box.setFocus()
        self.box.setText("=")
