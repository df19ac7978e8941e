"""The window's frame: menus, toolbar and pages. It needs only Qt, so it is on screen while the rest loads."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from percorrect.core import progress
from percorrect.loading.samples import Sample, samples
from percorrect.ui.controls import theme
from percorrect.ui.controls.bars import Banner
from percorrect.ui.controls.widgets import TextBox, add_item, tip
from percorrect.ui.shell import recent
from percorrect.ui.shell.commands import COMMANDS, MENUS, SUBMENUS
from percorrect.ui.shell.frame import Frame
from percorrect.ui.shell.welcome import Welcome
from percorrect.ui.state.jobs import Lane

if TYPE_CHECKING:
    from percorrect.ui.shell.controller import Controller
    from percorrect.ui.shell.recovery import Copy

# The slow imports. None uses Qt, which is safe only on the UI thread.
_FIRST = ("percorrect.loading.files", "percorrect.edits.cells", "percorrect.export")
# What a first paste and a first export would otherwise wait for.
_LATER = ("percorrect.formats.html", "percorrect.export.workbook", "genai_prices")
_SIZE, _FRAME = QSize(1366, 820), QSize(20, 50)


@cache
def _import_first_modules() -> None:
    for name in _FIRST:
        importlib.import_module(name)
    # Modules stay for good, so no sweep for garbage need look at them.
    gc.freeze()


def _import_later_modules() -> None:
    from percorrect.loading import files
    from percorrect.ui.state.store import prepared

    # Reading anything at all loads the decoder's tables and compiles the headers' patterns.
    prepared(files.open_sample(samples()[0]))
    for name in _LATER:
        progress.report("")
        importlib.import_module(name)


class Window(QMainWindow):
    """One document."""

    # Nothing else keeps a window alive.
    _open: ClassVar[list[Window]] = []

    @classmethod
    def open(cls, paths: Sequence[Path] = ()) -> Window:
        """Show a new window, and then load these files into it."""
        window = cls()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        cls._open.append(window)
        window.show()
        load = partial(window._warming.start, "", _import_first_modules, lambda _: window._import_parts(paths))
        QTimer.singleShot(0, window, load)
        return window

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("percorrect[*]")
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._warming = Lane(self)
        self.commands: dict[str, QAction] = {}
        for command in COMMANDS:
            action = self.commands[command.name] = QAction(command.title, self)
            action.setShortcuts(command.shortcuts())
            action.setEnabled(not command.needs)
            action.triggered.connect(partial(self._run, command.name))
        self.commands["assumptions"].setCheckable(True)
        self.addActions(list(self.commands.values()))
        for title, items in MENUS.items():
            self._fill(self.menuBar().addMenu(title), items)
        self.filter: TextBox = TextBox()
        self._build_toolbar()
        self.rescue, self.banner, self.pages = Banner(), Banner(), QStackedWidget()
        self.pages.addWidget(welcome := Welcome(self.commands, self._open_sample))
        centre = QWidget()
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.pages, 1)
        layout.addWidget(self.rescue)
        layout.addWidget(self.banner)
        self.setCentralWidget(centre)
        self.statusBar().setSizeGripEnabled(False)
        welcome.setFocus()
        saved = QSettings().value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            room = self.screen().availableSize()
            self.resize(_SIZE.boundedTo(room))
            if _SIZE.boundedTo(room - _FRAME) != _SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @cached_property
    def controller(self) -> Controller:
        """Made on first use, which waits for the libraries if they are still loading."""
        from percorrect.ui.shell.controller import Controller

        return Controller(Frame(self, self.commands, self.pages, self.filter, self.banner, self.rescue, self.open))

    def _import_parts(self, paths: Sequence[Path]) -> None:
        importlib.import_module("percorrect.ui.shell.controller")
        # Not at once, so that the window has a turn in between.
        QTimer.singleShot(1, self, partial(self._begin, paths))

    def _begin(self, paths: Sequence[Path]) -> None:
        self.controller.documents.open(paths)
        self.controller.documents.offer_recovery(self._restore_in_new_window)
        if paths:
            self.controller.workspace.ensurePolished()
        else:
            QTimer.singleShot(10, self, self.controller.workspace.warm_up)
        QTimer.singleShot(700, self, lambda: self._warming.start("", _import_later_modules, self._set_modules_aside))

    def _set_modules_aside(self, _: None) -> None:
        """Keep sweeps for garbage short. It would keep a document for good too, so none must be open."""
        if self._open == [self] and not (self.controller.store.undo_label or self.controller.documents.loading.busy):
            gc.freeze()

    def _restore_in_new_window(self, copy: Copy) -> None:
        self.open().controller.documents.restore(copy)

    def _run(self, name: str, _: bool = False) -> None:
        self.controller.run(name)

    def _when_typed(self) -> Controller:
        self.controller.finish_typing()
        return self.controller

    def _open_sample(self, sample: Sample) -> None:
        self._when_typed().documents.open_sample(sample)

    def _fill(self, menu: QMenu, items: Sequence[str | None]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif item in self.commands:
                menu.addAction(self.commands[item])
            elif item in SUBMENUS:
                self._fill(menu.addMenu(item), SUBMENUS[item])
            else:
                self._fill_when_shown(menu.addMenu(item), item.replace("&", ""))

    def _fill_when_shown(self, menu: QMenu, title: str) -> None:
        def fill() -> None:
            menu.clear()
            if title == "Samples":
                for sample in samples():
                    add_item(menu, sample.title, partial(self._open_sample, sample)).setToolTip(tip(sample.credit))
                menu.setToolTipsVisible(True)
            elif title == "Theme":
                for scheme in theme.SCHEMES:
                    add_item(menu, scheme.title(), partial(theme.choose, scheme), scheme == theme.chosen())
            elif title == "Recent":
                for path in recent.paths():
                    add_item(menu, f"{path.name}  ({path.parent.name})", partial(self._open_recent, path))
                if not menu.isEmpty():
                    add_item(menu, "Clear this list", recent.forget)
            else:
                self.controller.fill_menu(title, menu)
            if menu.isEmpty():
                menu.addAction("None").setEnabled(False)

        menu.aboutToShow.connect(fill)

    def _open_recent(self, path: Path) -> None:
        self._when_typed().documents.open([path])

    def _build_toolbar(self) -> None:
        bar = self.addToolBar("Toolbar")
        bar.setMovable(False)

        def add(name: str, text: str) -> QWidget:
            self.commands[name].setIconText(text)
            bar.addAction(self.commands[name])
            return bar.widgetForAction(self.commands[name])

        add("open", "Open")
        add("paste", "Paste")
        sample_button = QToolButton()
        sample_button.setText("Samples ▾")
        sample_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        sample_button.setMenu(menu := QMenu(sample_button))
        self._fill_when_shown(menu, "Samples")
        bar.addWidget(sample_button)
        add("undo", "Undo")
        add("redo", "Redo")
        self.filter.setPlaceholderText("Filter models")
        self.filter.setAccessibleName("Filter models by name")
        self.filter.setToolTip(
            tip("Rank only the models with these words in their name or vendor. Separate alternatives with commas.")
        )
        self.filter.setClearButtonEnabled(True)
        self.filter.setFixedWidth(220)
        self.filter.setEnabled(False)
        bar.addWidget(self.filter)
        add("assumptions", "Assumptions")
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        export = add("export", "Export to Excel")
        export.setObjectName("primary")
        export.style().polish(export)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        mime = event.mimeData()
        if any(url.isLocalFile() for url in mime.urls()) or (not mime.hasUrls() and (mime.hasHtml() or mime.hasText())):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._when_typed().receive(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if "controller" in self.__dict__ and not self.controller.close():
            event.ignore()
            return
        self._warming.cancel()
        self._warming.wait()
        QSettings().setValue("geometry", self.saveGeometry())
        if self in self._open:
            QTimer.singleShot(0, partial(self._open.remove, self))
