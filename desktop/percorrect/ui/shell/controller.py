"""What a window's commands act on. Importing this loads the numerical libraries, so the window shows before it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication, QMenu

from percorrect.core.roles import Role
from percorrect.document import storage
from percorrect.loading import reading
from percorrect.loading.blocks import block_of
from percorrect.loading.files import Copied
from percorrect.ui.controls import prompts
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.grid import menus
from percorrect.ui.grid.sheets import DATA, RANKING, TASKS, Sheets
from percorrect.ui.shell import clipboard
from percorrect.ui.shell.commands import COMMANDS
from percorrect.ui.shell.documents import Documents
from percorrect.ui.shell.frame import Frame
from percorrect.ui.shell.status import Status
from percorrect.ui.shell.workspace import Workspace
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

_EXCEL_XML = ('application/x-qt-windows-mime;value="XML Spreadsheet"', "XML Spreadsheet")


class Controller(QObject):
    """Owns one window's store and workspace, and keeps its title, menus and status current."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.window)
        self.frame, self.window = frame, frame.window
        self.store: Store = Store(self)
        self.workspace: Workspace = Workspace(self.store, frame.actions, frame.pages)
        self.sheets: Sheets = self.workspace.sheets
        self.documents: Documents = Documents(self.window, self.store, frame.banner, frame.rescue)
        self.copying = Lane(self)
        self.status = Status(self.window.statusBar())
        self._states: dict[str, bool] = {}
        for lane in (
            self.documents.loading,
            self.documents.writing,
            self.copying,
            self.sheets.working,
            self.store.editing,
        ):
            self.status.watch(lane, lane.cancel)
        self.status.watch(self.store.reading, self.store.cancel)
        # A table that has been read is put beside the document as it is with every edit.
        self.documents.loading.landing.connect(self.store.editing.finish)
        self.copying.failed.connect(frame.banner.complain)
        frame.pages.addWidget(self.workspace)
        frame.filter.textEdited.connect(self._filter)
        frame.filter.editingFinished.connect(self.store.end_gesture)
        self.store.failed.connect(frame.banner.complain)
        self.store.done.connect(lambda text: frame.banner.offer(text, ("Undo", self.store.undo)))
        self.sheets.totals.changed.connect(self.status.show_totals)
        self.store.edited.connect(self._show_title)
        self.store.changed.connect(self._show_report)
        self.sheets.tabs.currentChanged.connect(self._enable)
        self.documents.arrived.connect(self._arrived)

    def run(self, name: str) -> None:
        """Carry out a command, keeping first whatever is being typed."""
        self.finish_typing()
        self._handlers[name]()

    @cached_property
    def _handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "new": self.documents.new,
            "new_window": self.frame.open_another,
            "open": lambda: self.documents.open(self.ask_files()),
            "open_folder": lambda: self.documents.open(self.ask_folder()),
            "add": lambda: self.documents.add(self.ask_files()),
            "update": lambda: self.documents.update(self.ask_files()),
            "save": self.documents.save,
            "save_as": self.documents.save_as,
            "export": lambda: self.documents.export(".xlsx"),
            "export_pdf": lambda: self.documents.export(".pdf"),
            "cover": self.ask_cover,
            "print": self.print,
            "export_csv": lambda: self.documents.export(".csv"),
            "export_markdown": lambda: self.documents.export(".md"),
            "export_json": lambda: self.documents.export(".json"),
            "copy_chart": self.workspace.charts.copy,
            "chart_png": lambda: self.workspace.charts.save(".png"),
            "chart_svg": lambda: self.workspace.charts.save(".svg"),
            "close": self.window.close,
            "quit": QApplication.closeAllWindows,
            "undo": self.store.undo,
            "redo": self.store.redo,
            "cut": self.cut,
            "copy": self.copy,
            "copy_ranking": self.copy_ranking,
            "paste": self.paste,
            "paste_table": lambda: self.paste(as_table=True),
            "fill_down": lambda: self.sheets.view.fill_down(),
            "insert_rows": self.sheets.insert_rows,
            "delete_rows": self.sheets.delete_rows,
            "insert_column": self.sheets.data_commands.insert_column,
            "formula": self.sheets.start_formula,
            "delete_columns": self.sheets.data_commands.delete_columns,
            "find": self.sheets.find_bar.start,
            "find_next": self.sheets.find_bar.find_next,
            "replace": self.sheets.start_replace,
            "ranking": lambda: self.sheets.tabs.setCurrentIndex(RANKING),
            "data": lambda: self.sheets.tabs.setCurrentIndex(DATA),
            "tasks": lambda: self.sheets.tabs.setCurrentIndex(TASKS),
            "zoom_in": lambda: self.sheets.view.zoomed.emit(1),
            "zoom_out": lambda: self.sheets.view.zoomed.emit(-1),
            "zoom_reset": lambda: self.sheets.zoom(1),
            "amount": self.workspace.top.amount.setFocus,
            "filter": self.frame.filter.setFocus,
            "next_pane": self.workspace.next_pane,
            "assumptions": self.show_assumptions,
            "prices": lambda: self.workspace.show_view("prices"),
            "chains": lambda: self.workspace.show_view("chains"),
            "mix": lambda: self.workspace.show_view("mix"),
            "add_workload": self.workspace.workloads.add,
            "budget": self.workspace.ask_budget,
            "method": lambda: self.show_help("method"),
            "shortcuts": lambda: self.show_help("shortcuts"),
            "about": lambda: self.show_help("about"),
        }

    def ask_cover(self) -> None:
        """Ask for the buyer's own words on the Decision page."""
        from percorrect.ui.panels.cover import CoverDialog

        CoverDialog(self.store, self.window).open()

    def print(self) -> None:
        """Print the Decision page and the ranking, once no question is open."""
        from percorrect.ui.panels import printing

        if self.documents.is_confirmed("Yes, print it") and (job := printing.ask_printer(self.store, self.window)):
            self.documents.finish_writing()
            self.documents.writing.start("Printing", job)

    def finish_typing(self) -> None:
        """Keep what is being typed, or filled in."""
        self.store.editing.finish()
        self.sheets.finish_typing()
        if isinstance(box := self.window.focusWidget(), NumberBox):
            box.editingFinished.emit()

    def lanes(self) -> list[Lane]:
        """Every lane of this window."""
        return self.window.findChildren(Lane)

    def states(self) -> dict[str, bool]:
        """What commands can need."""
        report = self.store.report
        sources = [source.columns for source in report.sources]
        return {
            "": True,
            "document": bool(sources),
            "ranking": report.ranking.leader is not None,
            "verdict": report.ranking.leader is not None and not report.questions,
            "data": bool(sources) and self.sheets.view is self.sheets.data,
            "cells": bool(sources) and self.sheets.view is not self.sheets.tasks,
            "task_sheet": self.sheets.tabs.isTabVisible(TASKS),
            "undo": bool(self.store.undo_label),
            "redo": bool(self.store.redo_label),
            "tokens": bool(report.catalog.tokens or report.document.terms.prices)
            or any(own.splits_tokens for own in sources),
            "tasks": any(Role.TASK in own for own in sources),
        }

    def ask_files(self) -> list[Path]:
        """Ask for files to read."""
        return prompts.ask_open(self.window, [storage.ENDING[1:], *reading.ENDINGS])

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
        if self.documents.is_confirmed("Yes, copy it"):
            clipboard.copy_ranking(self.sheets.ranking, self.sheets.ranking_model, self.copying)

    def paste(self, *, as_table: bool = False) -> None:
        """Values land at the cursor if it is on a cell that takes them; anything else is read as a table."""
        self.copying.finish()
        mime, view = QApplication.clipboard().mimeData(), self.sheets.view
        if mime is None or not (mime.hasText() or mime.hasHtml() or mime.hasUrls()):
            image = mime is not None and mime.hasImage()
            self.frame.banner.complain(
                "The clipboard holds a picture. Select the table's text and copy that."
                if image
                else "The clipboard is empty. Copy a table first."
            )
            return
        cursor = view.currentIndex()
        if as_table or not cursor.isValid() or _local_paths(mime):
            self.receive(mime)
            return
        copied, put = _copied(mime), view.paster()
        takes_values = view.sheet.edit_text(cursor.row(), cursor.column()) is not None

        def place(block: list[list[str]] | None) -> None:
            if block and (takes_values or max(map(len, block)) == 1):
                put(block)
            else:
                self.documents.paste(copied)

        self.store.editing.run("Pasting", partial(block_of, copied), place, cells=len(copied.text))

    def receive(self, mime: QMimeData) -> None:
        """Read what was pasted or dropped as a table."""
        if paths := _local_paths(mime):
            self.documents.drop(paths)
        else:
            self.documents.paste(_copied(mime))

    def show_assumptions(self) -> None:
        """Show or hide the panel, as its button says."""
        self.workspace.show_assumptions(self.frame.actions["assumptions"].isChecked())

    def show_help(self, page: str) -> None:
        """Open a Help page."""
        from percorrect.ui.shell import help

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
        self.finish_typing()
        if not self.documents.may_close():
            return False
        self.documents.close()
        for lane in self.lanes():
            lane.cancel()
        return True

    def _filter(self, text: str) -> None:
        self.store.change("Filter", lambda document: replace(document, name_filter=text), gesture="filter")

    def _show_title(self) -> None:
        name = self.documents.name.replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name}[*] – percorrect" if name else "percorrect[*]")
        if self.window.isWindowModified() != self.store.modified:
            self.window.setWindowModified(self.store.modified)
        self.frame.banner.expire()
        for name, label in (("undo", self.store.undo_label), ("redo", self.store.redo_label)):
            self.frame.actions[name].setText(f"&{name.title()} {label.lower().replace('&', '&&')}".strip())
        self._enable()

    def _show_report(self) -> None:
        document = self.store.document
        self.frame.pages.setCurrentIndex(1 if document.sources else 0)
        self.status.show_report(self.store.report)
        if self.frame.filter.text() != document.name_filter:
            self.frame.filter.setText(document.name_filter)
        self._enable()

    def _enable(self) -> None:
        if (states := self.states()) != self._states:
            self._states = states
            self.frame.filter.setEnabled(states["document"])
            for command in COMMANDS:
                self.frame.actions[command.name].setEnabled(states[command.needs])

    def _arrived(self) -> None:
        empty = not len(self.store.report.candidates) and not self.store.document.sources[0].files
        self.sheets.tabs.setCurrentIndex(DATA if empty else RANKING)
        for view in (self.sheets.ranking, self.sheets.data, self.sheets.tasks):
            view.scrollToTop()
            view.horizontalScrollBar().setValue(0)
        self.sheets.view.setFocus()
        self.sheets.ranking.select([], (0, 0))
        if empty:
            self.sheets.data.go_to(0, 0)


def _copied(mime: QMimeData) -> Copied:
    xml = next((bytes(mime.data(kind).data()) for kind in _EXCEL_XML if mime.hasFormat(kind)), b"")
    return Copied(mime.text(), mime.html(), xml)


def _local_paths(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
