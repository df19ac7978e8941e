"""What a window's commands act on. Importing this loads the numerical libraries, so the window shows before it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication, QMenu

from percorrect.core.roles import Role
from percorrect.document import storage
from percorrect.document.value import Document
from percorrect.loading import files
from percorrect.ui.controls import prompts
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.grid import menus
from percorrect.ui.grid.sheets import DATA, RANKING, Sheets
from percorrect.ui.shell import clipboard, help
from percorrect.ui.shell.commands import COMMANDS
from percorrect.ui.shell.documents import Documents
from percorrect.ui.shell.status import Status
from percorrect.ui.shell.workspace import Workspace
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

if TYPE_CHECKING:
    from percorrect.ui.shell.window import Window


class Controller(QObject):
    """Owns one window's store and workspace, and keeps its title, menus and status current."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window: Window = window
        self.store: Store = Store(self)
        self.workspace: Workspace = Workspace(self.store, window.commands)
        self.sheets: Sheets = self.workspace.sheets
        self.documents: Documents = Documents(window, self.store, window.banner, window.rescue)
        self.copying = Lane(self)
        self.status = Status(window.statusBar())
        self._states: dict[str, bool] = {}
        for lane in (self.documents.loading, self.documents.writing, self.copying):
            self.status.watch(lane, lane.cancel)
        self.status.watch(self.store.reading, self.store.cancel)
        window.pages.addWidget(self.workspace)
        window.filter.textEdited.connect(self._filter)
        window.filter.editingFinished.connect(self.store.end_gesture)
        self.store.failed.connect(window.banner.complain)
        self.store.edited.connect(self._show_title)
        self.store.changed.connect(self._show_report)
        self.sheets.tabs.currentChanged.connect(self._enable)
        self.workspace.top.slider.sliderReleased.connect(window.banner.expire)
        self.documents.arrived.connect(self._arrived)

    def run(self, command: Callable[[Controller], object]) -> None:
        """Carry out a command, keeping first whatever is being typed."""
        self._finish_typing()
        command(self)

    def _finish_typing(self) -> None:
        self.sheets.view.finish_editing()
        if isinstance(box := self.window.focusWidget(), NumberBox):
            box.editingFinished.emit()

    def lanes(self) -> list[Lane]:
        """Every lane of this window."""
        return self.window.findChildren(Lane)

    def states(self) -> dict[str, bool]:
        """What commands can need."""
        report = self.store.report
        views = report.analysis.reading.views
        return {
            "": True,
            "document": bool(views),
            "ranking": report.ranking.leader is not None,
            "data": bool(views) and self.sheets.view is self.sheets.data,
            "undo": bool(self.store.undo_label),
            "redo": bool(self.store.redo_label),
            "tokens": any(view.has_tokens for view in views),
            "tasks": any(Role.TASK in view for view in views),
        }

    def ask_files(self) -> list[Path]:
        """Ask for files to read."""
        return prompts.ask_open(self.window, [storage.ENDING[1:], *files.ENDINGS])

    def ask_folder(self) -> list[Path]:
        """Ask for a folder to read."""
        return prompts.ask_folder(self.window)

    def copy(self) -> None:
        """Copy the selected cells."""
        clipboard.copy_selection(self.sheets.view, self.copying)

    def cut(self) -> None:
        """Copy the selected cells, and clear them."""
        self.copy()
        self.sheets.view.clear_cells("Cut")

    def copy_ranking(self) -> None:
        """Copy the whole ranking."""
        clipboard.copy_ranking(self.sheets.ranking, self.sheets.ranking_model, self.copying)

    def paste(self, *, as_table: bool = False) -> None:
        """Values land at the cursor if it is on a cell that takes them; anything else is read as a table."""
        mime, view = QApplication.clipboard().mimeData(), self.sheets.view
        if mime is None or not (mime.hasText() or mime.hasHtml() or mime.hasUrls()):
            image = mime is not None and mime.hasImage()
            self.window.banner.complain(
                "The clipboard holds a picture. Select the table's text and copy that."
                if image
                else "The clipboard is empty. Copy a table first."
            )
            return
        cursor = view.currentIndex()
        block = (
            None
            if as_table or not cursor.isValid() or _local_paths(mime)
            else clipboard.block_of(mime.html(), mime.text())
        )
        takes_values = cursor.isValid() and view.sheet.edit_text(cursor.row(), cursor.column()) is not None
        if block and (takes_values or max(map(len, block)) == 1):
            view.paste(block)
        else:
            self.receive(mime)

    def receive(self, mime: QMimeData) -> None:
        """Read what was pasted or dropped as a table."""
        if paths := _local_paths(mime):
            self.documents.drop(paths)
        else:
            self.documents.paste(mime.html(), mime.text())

    def show_assumptions(self) -> None:
        """Show or hide the panel, as its button says."""
        self.workspace.show_assumptions(self.window.commands["assumptions"].isChecked())

    def show_help(self, page: str) -> None:
        """Open a Help page."""
        help.show(page, self.store.report, self.window)

    def fill_menu(self, title: str, menu: QMenu) -> None:
        """Fill a submenu that depends on the document."""
        fillers: dict[str, Callable[[QMenu], None]] = {
            "Selected models": self.sheets.fill_model_menu,
            "Columns": self.sheets.fill_columns_menu,
            "Filter by a column": partial(menus.add_filters, store=self.store, parent=self.window),
        }
        if self.store.document.sources:
            fillers[title](menu)

    def close(self) -> bool:
        """Whether the window may close. If so, its background work has been stopped."""
        self._finish_typing()
        if not self.documents.may_close():
            return False
        self.documents.close()
        for lane in self.lanes():
            lane.cancel()
        return True

    def _filter(self, text: str) -> None:
        self.store.change("Filter", partial(Document.choosing, name_filter=text), gesture="filter")

    def _show_title(self) -> None:
        name = self.documents.name.replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name}[*] – percorrect" if name else "percorrect[*]")
        self.window.setWindowModified(self.store.modified)
        # Taking a banner away moves the slider, which must not happen under the mouse.
        if not self.workspace.top.slider.isSliderDown():
            self.window.banner.expire()
        for name, label in (("undo", self.store.undo_label), ("redo", self.store.redo_label)):
            self.window.commands[name].setText(f"&{name.title()} {label.lower().replace('&', '&&')}".strip())
        self._enable()

    def _show_report(self) -> None:
        document = self.store.document
        self.window.pages.setCurrentIndex(1 if document.sources else 0)
        self.status.show_report(self.store.report)
        if self.window.filter.text() != document.choices.name_filter:
            self.window.filter.setText(document.choices.name_filter)
        self._enable()

    def _enable(self) -> None:
        if (states := self.states()) != self._states:
            self._states = states
            self.window.filter.setEnabled(states["document"])
            for command in COMMANDS:
                self.window.commands[command.name].setEnabled(states[command.needs])

    def _arrived(self) -> None:
        empty = not len(self.store.report.candidates) and not self.store.document.sources[0].files
        self.sheets.tabs.setCurrentIndex(DATA if empty else RANKING)
        for view in (self.sheets.ranking, self.sheets.data):
            view.scrollToTop()
            view.horizontalScrollBar().setValue(0)
        self.sheets.view.setFocus()
        self.sheets.ranking.select([], (0, 0))
        if empty:
            self.sheets.data.go_to(0, 0)


def _local_paths(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
