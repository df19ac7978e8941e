"""Rounded buttons that open a menu."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from percorrect.core.figures import shorten
from percorrect.ui.controls.widgets import popup_menu, tip


class Pill(QToolButton):
    """`fill` is called each time that the menu opens. `kind` picks its style: "pill", "asking" or "quiet"."""

    def __init__(
        self, text: str, fill: Callable[[QMenu], object], kind: str = "pill", about: str = "", length: int = 34
    ) -> None:
        super().__init__()
        self.words, self._fill = text, fill
        self.setObjectName(kind)
        self.setText(f"{'? ' if kind == 'asking' else ''}{shorten(text, length).replace('&', '&&')} ▾")
        self.setAccessibleName(text)
        self.setToolTip(tip(about))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)

    def _open(self) -> None:
        # The menu belongs to the window, since choosing from it may replace this pill.
        menu = popup_menu(self.window())
        menu.setToolTipsVisible(True)
        self._fill(menu)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
