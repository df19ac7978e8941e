"""Small widgets, and the rule that users' text is never taken for markup."""

import html
import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QLineEdit, QMenu, QSizePolicy, QTabBar, QVBoxLayout, QWidget

from percorrect.core.figures import shorten
from percorrect.ui.controls import theme

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


def tip(text: str) -> str:
    """Plain text as a tooltip."""
    return "<qt>" + "<br>".join(html.escape(line[:600]) for line in text.split("\n")[:12]) + "</qt>" if text else ""


def fit_name(name: str, metrics: QFontMetrics, room: int) -> str:
    """A name cut to fit: its agent first, and then its middle, since names differ most at their ends."""
    parts = re.fullmatch(r"(.{9,}?)( \+ .*)", name)
    if parts and len(parts[2]) > len(parts[1]) and metrics.horizontalAdvance(name) > room:
        name = f"{parts[1][:4].rstrip(' -')}…{parts[2]}"
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)


def label(text: str = "", name: str = "", *, wrap: bool = False) -> QLabel:
    """A label that shows its text as it is."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(name)
    made.setWordWrap(wrap)
    return made


def add_item(menu: QMenu, text: str, run: Callable[[], object], checked: bool | None = None) -> QAction:
    """A menu item whose text may be the user's."""
    action = menu.addAction(shorten(text, 80).replace("&", "&&"))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: run())
    return action


def add_heading(menu: QMenu, text: str) -> None:
    """A title over the next items. Under a style sheet, `QMenu.addSection` shows only a line."""
    menu.addSeparator()
    add_item(menu, text, lambda: None).setEnabled(False)


class StaysOpen(QObject):
    """Lets several of a menu's items be ticked in one visit."""

    def __init__(self, menu: QMenu, items: Iterable[QAction]) -> None:
        super().__init__(menu)
        self._items = list(items)
        menu.installEventFilter(self)

    def eventFilter(self, menu: QObject, event: QEvent) -> bool:
        item = None
        if isinstance(menu, QMenu) and event.type() == QEvent.Type.MouseButtonRelease:
            assert isinstance(event, QMouseEvent)
            item = menu.actionAt(event.position().toPoint())
        elif isinstance(menu, QMenu) and event.type() == QEvent.Type.KeyPress:
            assert isinstance(event, QKeyEvent)
            item = menu.activeAction() if event.key() == Qt.Key.Key_Space else None
        if item is None or item not in self._items:
            return False
        item.trigger()
        return True


def popup_menu(parent: QWidget) -> QMenu:
    """A menu for one showing."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def card() -> tuple[QFrame, QVBoxLayout]:
    """A bordered panel."""
    frame = QFrame()
    frame.setObjectName("card")
    layout = QVBoxLayout(frame)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    return frame, layout


class _Tabs(QTabBar):
    def setTabVisible(self, index: int, visible: bool) -> None:
        if visible != self.isTabVisible(index):
            super().setTabVisible(index, visible)
            # Qt makes no room for a tab that appears, as it does for one whose text is set.
            self.setTabText(index, self.tabText(index))


def tab_bar(name: str, *titles: str) -> QTabBar:
    """Underlined tabs."""
    tabs = _Tabs()
    tabs.setAccessibleName(name)
    tabs.setDrawBase(False)
    tabs.setExpanding(False)
    for title in titles:
        tabs.addTab(title)
    return tabs


class TextBox(QLineEdit):
    """A line edit that leaves the window its keys: Export, a pasted table, and Undo once nothing is being typed."""

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and _is_for_window(event, self)
        ):
            event.ignore()
            return False
        return super().event(event)


def _is_for_window(event: QKeyEvent, box: QLineEdit) -> bool:
    if event.matches(QKeySequence.StandardKey.Paste):
        mime = QApplication.clipboard().mimeData()
        return bool(mime and (re.search(r"\S\s*?[\t\n]\s*\S", mime.text()[:10_000]) or not mime.hasText()))
    if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
        return not box.isModified()
    # On X11, a line edit takes these for Emacs's end of line and kill line.
    return event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in (Qt.Key.Key_E, Qt.Key.Key_K)


class Line(QWidget):
    """One line of text, cut to fit. Unlike a label's, a change of text does not lay the window out again."""

    def __init__(self, colour: str, scale: float = 1, *, bold: bool = False) -> None:
        super().__init__()
        self._colour, self._text, self._reserved = colour, "", 0
        self._look = colour, scale, bold
        self.setFont(theme.font(scale, bold=bold))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 2)

    def text(self) -> str:
        return self._text

    def set_look(self, colour: str, scale: float = 1, *, bold: bool) -> None:
        """Change how it is written, at the same height."""
        if (colour, scale, bold) != self._look:
            self._colour, self._look = colour, (colour, scale, bold)
            self.setFont(theme.font(scale, bold=bold))

    def text_width(self) -> int:
        """Where the text ends."""
        return self.fontMetrics().horizontalAdvance(self._text)

    def setText(self, text: str, reserved: int = 0) -> None:
        """`reserved` is room to leave at the end."""
        if (text, reserved) != (self._text, self._reserved):
            self._text, self._reserved = text, reserved
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 2)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(self._text) if self.text_width() > self.width() - self._reserved else "")
        return super().event(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colours[self._colour])
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width() - self._reserved)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def html_table(rows: Iterable[tuple[str, str]]) -> str:
    """Terms and what there is to say of each, as markup."""
    cells = (f"<tr><td><b>{html.escape(term)}</b></td><td>{html.escape(meaning)}</td></tr>" for term, meaning in rows)
    return f"<table cellpadding=4>{''.join(cells)}</table>"
