"""Boxes and lists that show a setting and change it."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QToolTip

from percorrect.core.errors import InputError
from percorrect.core.figures import shorten
from percorrect.edits.typed import typed_number
from percorrect.ui.controls.widgets import TextBox, fit_name, tip

T = TypeVar("T")


class NumberBox(TextBox):
    """A number that takes effect on Enter or on leaving. A wrong one is pointed out, and changes nothing."""

    def __init__(
        self, name: str, accept: Callable[[float | None], object], low: float = 0, high: float = 1e15, hint: str = ""
    ) -> None:
        super().__init__()
        self._accept, self._range, self._shown = accept, (low, high), ""
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        """Follow the document, unless the user is in the middle of typing."""
        self._shown = text
        if text != self.text() and not (self.isModified() and self.hasFocus()):
            self.setText(text)
            self._mark(invalid=False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, lambda: self.selectAll() if self.hasFocus() and not self.isModified() else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
            self._mark(invalid=False)
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.text() == self._shown:
            return
        try:
            number = typed_number(self.text(), *self._range)
        except InputError as error:
            self._mark(invalid=True)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tip(str(error)), self)
            if not self.hasFocus():
                self.show_text(self._shown)
            return
        self.setModified(False)
        self._accept(number)
        self.show_text(self._shown)

    def beckon(self, waiting: bool) -> None:
        """Stand out while it waits for a first value."""
        self._style_as("waiting", waiting)

    def _mark(self, *, invalid: bool) -> None:
        self._style_as("invalid", invalid)

    def _style_as(self, state: str, holds: bool) -> None:
        if bool(self.property(state)) != holds:
            self.setProperty(state, holds)
            self.style().polish(self)


class Picker(QComboBox, Generic[T]):
    """A choice among labelled values."""

    def __init__(self, name: str, accept: Callable[[T], object]) -> None:
        super().__init__()
        self._options: Sequence[tuple[str, T]] = ()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda place: accept(self._options[place][1]))

    def show_options(self, options: Sequence[tuple[str, T]], current: T) -> None:
        """Follow the document."""
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([shorten(title, 40) for title, _ in options])
        self.setCurrentIndex(next((place for place, (_, value) in enumerate(options) if value == current), -1))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """Qt would cut a long choice in the middle of a letter."""
        super().initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(control, option, part, self).width()
        option.currentText = fit_name(option.currentText, self.fontMetrics(), room)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a setting must not change it."""
        event.ignore()
