"""What the sheets' models share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.document.value import Change
from percorrect.edits.cells import Block
from percorrect.ui.controls.widgets import ROOT, Index, tip
from percorrect.ui.state.store import Store

_DISPLAY, _EDIT, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


class Look(NamedTuple):
    """How to paint a cell. Colours are names in the theme."""

    text: str = ""
    ink: str = "text"
    fill: str = ""
    bold: bool = False
    bar: float = 0
    dot: QColor | None = None
    # The colour of a corner mark, for an edit or a fault.
    mark: str = ""


class Heading(NamedTuple):
    """How to paint a column's header."""

    title: str
    tooltip: str
    right: bool = False
    note: str = ""
    # 1 or -1 if the rows are in this column's order.
    sorted: int = 0


class Amounts(NamedTuple):
    """What some cells hold: how many are filled, the numbers among them, and their currencies, "%" or ""."""

    cells: int
    numbers: Floats
    signs: set[str]


class SheetModel(QAbstractTableModel):
    """Views paint from `looks`, a column at a time; Qt's own `data` serves editors, tooltips and screen readers."""

    # Whether an edit can move its row.
    reorders = False
    # Whether Enter and a double click lead from a cell to another sheet.
    leads_on = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.store = store
        self.report = store.report
        self.headings: list[Heading] = []
        # The columns that stay in view; with None, the one with the names does.
        self.frozen: range | None = None
        self.name_column = 0
        # How many times the content has changed.
        self.changes = 0
        self._rows = self._columns = 0

    def follow(self) -> None:
        """Show the store's report."""
        raise NotImplementedError

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        """These cells of a column."""
        raise NotImplementedError

    def copier(self, rows: Ints, columns: Sequence[int]) -> Callable[[], list[Column]]:
        """A function, safe on any thread, that gives these cells as text, by column."""
        raise NotImplementedError

    def adder(self, rows: Ints, column: int) -> Callable[[], Amounts]:
        """A function, safe on any thread, that gives what these cells hold."""
        raise NotImplementedError

    def row_number(self, row: int) -> str:
        """What stands beside a row."""
        return str(row + 1)

    def explanation(self, row: int, column: int) -> str:
        """The sum behind a cell, or why it has no value, in one line; or ""."""
        raise NotImplementedError

    def edit_text(self, row: int, column: int) -> str | None:
        """What an editor starts with, or None for a cell that cannot be edited."""
        raise NotImplementedError

    def tooltip(self, row: int, column: int) -> str:
        """What a cell means."""
        raise NotImplementedError

    def filled(self, column: int) -> Mask:
        """Which of a column's cells hold something."""
        raise NotImplementedError

    def writer(self) -> Callable[[Block], Change]:
        """What turns text for cells into a change. It is bound to the rows as they stand now, wherever they move."""
        raise NotImplementedError

    def anchor(self, parts: Sequence[range]) -> Callable[[], list[Ints] | None]:
        """A function that gives where these rows are after `follow`, with -1 for any that are gone; None if unmoved.

        As in a spreadsheet, they keep their positions, unless the sheet `reorders`.
        """

        def find() -> list[Ints] | None:
            if all(part.stop <= self._rows for part in parts):
                return None
            return [np.minimum(np.arange(part.start, part.stop), self._rows - 1) for part in parts]

        return find

    def finder(self, text: str) -> Callable[[], Ints]:
        """A function, safe on any thread, that gives the cells with some text, as row × columns + column, in order."""
        raise NotImplementedError

    def _swap(self, rows: int, headings: list[Heading], swap: Callable[[], None]) -> None:
        """Change the content without a reset, which would close an editor and lose the scroll position."""
        self._resize(min(rows, self._rows), min(len(headings), self._columns))
        swap()
        self.changes += 1
        if changed := headings != self.headings:
            self.headings = headings
        self._resize(rows, len(headings))
        if changed and headings:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
        if rows and headings:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, len(headings) - 1))

    def _resize(self, rows: int, columns: int) -> None:
        if columns != self._columns:
            grows = columns > self._columns
            span = (min(columns, self._columns), max(columns, self._columns) - 1)
            (self.beginInsertColumns if grows else self.beginRemoveColumns)(ROOT, *span)
            self._columns = columns
            (self.endInsertColumns if grows else self.endRemoveColumns)()
        if rows != self._rows:
            grows = rows > self._rows
            (self.beginInsertRows if grows else self.beginRemoveRows)(
                ROOT, min(rows, self._rows), max(rows, self._rows) - 1
            )
            self._rows = rows
            (self.endInsertRows if grows else self.endRemoveRows)()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _READ_ONLY if self.edit_text(index.row(), index.column()) is None else _EDITABLE

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        row, column = index.row(), index.column()
        if row < 0:
            return None
        if role == _DISPLAY:
            return self.looks(column, range(row, row + 1))[0].text
        if role == _EDIT:
            return self.edit_text(row, column)
        return tip(self.tooltip(row, column)) if role == _TOOLTIP else None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if not index.isValid() or self.edit_text(index.row(), index.column()) is None:
            return False
        self.store.change("Edit", self.writer()({(index.row(), index.column()): str(value)}))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self.row_number(section) if role == _DISPLAY else None
        if not 0 <= section < len(self.headings):
            return None
        heading = self.headings[section]
        return heading.title if role == _DISPLAY else tip(heading.tooltip) if role == _TOOLTIP else None


def edit_note(original: str) -> str:
    """What an edited cell's tooltip says."""
    return f"Edited. It was {f'“{original}”' if original else 'empty'}."


def positions(order: Ints, size: int) -> Ints:
    """Where each of `size` ids stands in an order, or -1. The extra last entry makes an id of -1 map to -1."""
    found = np.full(size + 1, -1, np.int32)
    found[order] = np.arange(len(order), dtype=np.int32)
    return found
