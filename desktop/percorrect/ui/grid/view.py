"""A sheet on screen: fitted columns, a name column that stays in view, and a selection that follows its rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby, zip_longest

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent, QPen, QRegion, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from percorrect.core.table import Ints
from percorrect.document.cells import spans
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import Index
from percorrect.ui.grid.header import ColumnHeader, RowHeader, held_columns
from percorrect.ui.grid.model import Look, SheetModel
from percorrect.ui.grid.painting import CellPainter
from percorrect.ui.grid.ranking_model import RankingModel

_SELECT = QItemSelectionModel.SelectionFlag
_FITTED_ROWS, _WIDEST, _WIDEST_NAME, _NARROWEST_NAME = 24, 260, 340, 170
# Columns beyond this many are as wide as their headings and first row.
_FITTED_COLUMNS = 60
# This many columns are fitted at a time, with a turn for the window in between.
_FITTED_AT_ONCE = 30
# On the Tasks sheet, the columns beyond this many hold much the same as those before.
_FITTED_MODELS = 16
# A selection that would fall into more pieces than this as rows move shrinks to the cursor.
_MOST_PIECES = 300
_NONE = np.empty(0, np.intp)

# Rows, first column, last column.
Area = tuple[Ints, int, int]


class SheetView(QTableView):
    """Painting and layout. `EditableView` adds the keyboard."""

    selected = Signal()
    # The cursor or the selection is elsewhere, or what is under it may have changed.
    moved = Signal()
    # Ctrl and the wheel ask for this many steps larger.
    zoomed = Signal(float)

    def __init__(self, model: SheetModel, name: str) -> None:
        super().__init__()
        self.sheet = model
        self.zoom = 1.0
        self._painter = CellPainter()
        self._fitted: object = None
        self._by_hand: dict[str, int] = {}
        self._quiet = False
        # The first column that is still to be fitted.
        self._unfitted = 0
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_more)
        # The looks of the columns in view, as they are painted or about to be, and what else their painting rests on.
        self._looks: dict[int, Sequence[Look]] = {}
        self._setting: object = None
        self.header = ColumnHeader(model, self)
        self.setHorizontalHeader(self.header)
        self._numbers = RowHeader(model, self)
        self.setVerticalHeader(self._numbers)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.header.sectionPressed.disconnect()
        self.header.sectionEntered.disconnect()
        self.header.sectionHandleDoubleClicked.disconnect()
        self.header.sectionHandleDoubleClicked.connect(self._fit_one)
        self.header.sectionResized.connect(self._resized)

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [QItemSelectionRange(selection.at(place)) for place in range(selection.count())]

    def areas(self) -> list[Area]:
        """The selection."""
        return [(np.arange(r.top(), r.bottom() + 1), r.left(), r.right()) for r in self._ranges()]

    def selected_rows(self) -> Ints:
        """The positions of the rows that have a selected cell, ascending."""
        rows = [area[0] for area in self.areas()]
        return rows[0] if len(rows) == 1 else np.unique(np.concatenate([_NONE, *rows]))

    def selected_count(self) -> int:
        """How many cells are selected."""
        return sum(part.width() * part.height() for part in self._ranges())

    def selected_cells(self) -> dict[int, Ints]:
        """For each column that has selected cells, their rows."""
        found: dict[int, Ints] = {}
        for rows, left, right in self.areas():
            for column in range(left, right + 1):
                found[column] = np.union1d(found[column], rows) if column in found else rows
        return found

    def set_zoom(self, zoom: float) -> None:
        """Show everything larger or smaller."""
        self._by_hand = {title: round(width * zoom / self.zoom) for title, width in self._by_hand.items()}
        self.zoom, self._painter, self._fitted = zoom, CellPainter(zoom), None
        self.header.set_zoom(zoom)
        self._numbers.set_zoom(zoom)
        self.updateGeometries()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(event.angleDelta().y() / 120)
        else:
            super().wheelEvent(event)

    def make_room(self) -> dict[int, int]:
        """Leave out columns that there is no room for. Gives the widths that it had to measure for that."""
        return {}

    def select(self, areas: list[Area], cursor: tuple[int, int] | None) -> None:
        """Replace the selection and the cursor, without scrolling."""
        model, selection = self.sheet, QItemSelection()
        last = model.columnCount() - 1
        pieces = [(span, left, right) for rows, left, right in areas for span in spans(np.sort(rows[rows >= 0]))]
        if len(pieces) > _MOST_PIECES:
            pieces = [((cursor[0], cursor[0] + 1), cursor[1], cursor[1])] if cursor and cursor[0] >= 0 else []
        for (top, end), left, right in pieces:
            selection.select(model.index(top, min(left, last)), model.index(end - 1, min(right, last)))
        self.setAutoScroll(False)
        current = model.index(cursor[0], min(cursor[1], last)) if cursor else QModelIndex()
        self.selectionModel().setCurrentIndex(current, _SELECT.NoUpdate)
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)
        self.setAutoScroll(True)

    def go_to(self, row: int, column: int) -> None:
        """Put the cursor on a cell and bring it into view."""
        self.select([(np.array([row]), column, column)], (row, column))
        self.scrollTo(self.currentIndex())

    def follow(self, before: Callable[[], object] = lambda: None) -> None:
        """Bring the model up to date, with the selection staying on its rows."""
        model, current = self.sheet, self.currentIndex()
        if model.reorders and self.state() == QAbstractItemView.State.EditingState:
            # Rows must not move from under what is being typed. They do once the editor has closed.
            before()
            return
        parts = [(range(own.top(), own.bottom() + 1), own.left(), own.right()) for own in self._ranges()]
        if current.isValid():
            parts.append((range(current.row(), current.row() + 1), current.column(), current.column()))
        everything = len(parts) > 1 and len(parts[0][0]) == model.rowCount()
        find = model.anchor([rows for rows, _, _ in parts]) if parts and not everything else None
        self._quiet, changes = True, model.changes
        before()
        model.follow()
        measured = self.make_room()
        if find and model.rowCount() and self.state() != QAbstractItemView.State.EditingState and (moved := find()):
            areas = [(rows, left, right) for rows, (_, left, right) in zip(moved, parts, strict=True)]
            cursor = areas.pop() if current.isValid() else None
            self.select(areas, (int(cursor[0][0]), cursor[1]) if cursor else None)
        self._quiet = False
        state = (
            model.report.catalog.plain,
            # Columns keep their widths while a mix's weights are dragged.
            None if model.report.workload.mix else model.report.field,
            model.leads_on and model.rowCount(),
            model.headings,
        )
        if state != self._fitted:
            self._fitted, self._unfitted = state, 0
            self._fit_more(measured=measured)
        if model.changes != changes:
            self.moved.emit()

    def fitted_width(self, column: int) -> int:
        """The width that a column is given."""
        widest = (_WIDEST_NAME if column == self.sheet.name_column else _WIDEST) * self.zoom
        return self._by_hand.get(self.sheet.headings[column].title) or min(self._natural_width(column), round(widest))

    def _natural_width(self, column: int) -> int:
        model, size = self.sheet, self.sheet.rowCount()
        if model.leads_on and column >= _FITTED_MODELS:
            return max(self.header.width_for(model.headings[column]), self.columnWidth(_FITTED_MODELS - 1))
        ends = (range(min(size, _FITTED_ROWS)), range(max(0, size - 5), size))
        looks = [
            look for rows in (ends if column < _FITTED_COLUMNS else [ends[0][:1]]) for look in model.looks(column, rows)
        ]
        longest = sorted(looks, key=lambda look: len(look.text))[-3:]
        return max([self.header.width_for(model.headings[column]), *map(self._painter.width_for, longest)])

    def _fit_more(self, last: int = 0, measured: Mapping[int, int] | None = None) -> None:
        """Fit the next columns, at least as far as `last`."""
        start, count = self._unfitted, len(self.sheet.headings)
        self._unfitted = min(max(start + _FITTED_AT_ONCE, last + 1), count)
        stretched = self._stretched()
        quiet, self._quiet = self._quiet, True
        for column in range(start, self._unfitted):
            if column != stretched:
                self.setColumnWidth(column, (measured or {}).get(column) or self.fitted_width(column))
        self._quiet = quiet
        self._stretch_name()
        if self._unfitted < count:
            self._fitting.start()

    def _stretched(self) -> int | None:
        """The column that takes whatever room the others leave: the ranking's names, unless they were sized by hand."""
        model = self.sheet
        is_stretched = isinstance(model, RankingModel) and model.headings
        return (
            model.name_column if is_stretched and model.headings[model.name_column].title not in self._by_hand else None
        )

    def _stretch_name(self) -> None:
        model = self.sheet
        if self._stretched() is not None:
            others = self.header.length() - self.columnWidth(model.name_column)
            quiet, self._quiet = self._quiet, True
            room = self.viewport().width() - others
            # If the sheet must scroll anyway, squeezing the names gains nothing.
            wanted = room if room >= _NARROWEST_NAME * self.zoom else self.fitted_width(model.name_column)
            self.setColumnWidth(model.name_column, wanted)
            self._quiet = quiet

    def _widen(self, column: int, width: int) -> None:
        self._quiet = True
        self.setColumnWidth(column, max(width, self.columnWidth(column)))
        self._quiet = False
        if column != self.sheet.name_column:
            self._stretch_name()

    def _fit_one(self, column: int) -> None:
        self.setColumnWidth(column, self._natural_width(column))

    def _resized(self, column: int, _: int, width: int) -> None:
        if not self._quiet and column < len(self.sheet.headings):
            self._by_hand[self.sheet.headings[column].title] = width
        if column <= self.header.in_view().stop:
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._stretch_name()

    def selectionChanged(self, added: QItemSelection, removed: QItemSelection) -> None:
        rows, width = self._rows_in_view(), self.viewport().width()
        for part in (own.at(place) for own in (added, removed) for place in range(own.count())):
            if shown := range(max(part.top(), rows.start), min(part.bottom() + 1, rows.stop)):
                self.viewport().update(0, self.rowViewportPosition(shown[0]), width, len(shown) * self.rowHeight(0))
        self.update(self.currentIndex())
        if not self._quiet:
            self.selected.emit()
            self.moved.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._quiet:
            self.moved.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()
        self.header.viewport().update()

    def indexAt(self, point: QPoint) -> QModelIndex:
        return self.sheet.index(self.rowAt(point.y()), self.header.section_at(point.x()))

    def visualRect(self, index: Index) -> QRect:
        area = super().visualRect(index)
        if (left := held_columns(self.header, self.sheet).get(index.column())) is not None:
            area.moveLeft(left)
        return area

    def _covered(self) -> int:
        """How much of the left of the sheet the frozen columns lie over."""
        return max(
            (left + self.columnWidth(own) for own, left in held_columns(self.header, self.sheet).items()), default=0
        )

    def scrollTo(
        self, index: Index, hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible
    ) -> None:
        if index.column() >= self._unfitted:
            self._fit_more(index.column())
            self.updateGeometries()
        bar, held = self.horizontalScrollBar(), held_columns(self.header, self.sheet)
        across = bar.value()
        super().scrollTo(index, hint)
        if index.column() in held:
            bar.setValue(across)
        elif index.column() > max(held_columns(self.header, self.sheet), default=index.column()):
            bar.setValue(bar.value() - max(0, self._covered() - self.columnViewportPosition(index.column())))

    def dataChanged(self, first: Index, last: Index, roles: Sequence[int] = ()) -> None:
        # Qt tells screen readers, but would also repaint every cell.
        if QAccessible.isActive():
            super().dataChanged(first, last, roles)
        self.refresh()

    def refresh(self) -> None:
        """Repaint the cells that look different. A step of the slider changes a few of them."""
        before, setting, self._looks = self._looks, self._setting, {}
        rows = self._rows_in_view() if self.isVisible() else range(0)
        if not rows or setting != self._setting or not before:
            self.viewport().update()
            return
        changed, held = QRegion(), held_columns(self.header, self.sheet)
        for column in {*self.header.in_view(), *held}:
            first = self._cell(rows.start, column, held.get(column))
            pairs = zip_longest(self._column_looks(column, rows), before.get(column, ()))
            for differs, run in groupby(now != old for now, old in pairs):
                height = first.height() * len(list(run))
                if differs:
                    changed += QRect(first.left(), first.top(), first.width(), height)
                first.translate(0, height)
        self.viewport().update(changed)

    def _rows_in_view(self) -> range:
        """The looks that are kept are dropped if they were for other rows, or would be painted another way."""
        model, first, rows = self.sheet, self.rowAt(0), range(0)
        if first >= 0 and model.headings:
            room = self.viewport().height() - self.rowViewportPosition(first)
            rows = range(first, min(model.rowCount(), first + room // self.verticalHeader().defaultSectionSize() + 1))
        setting = (rows, model.headings, self._reasons(rows), theme.colours["base"].rgb())
        if setting != self._setting:
            self._setting, self._looks = setting, {}
        return rows

    def _reasons(self, rows: range) -> dict[int, str]:
        """Why each of these rows is not ranked, where it is not."""
        model = self.sheet
        if not isinstance(model, RankingModel):
            return {}
        return {row: reason for row in rows if row >= len(model.report.ranking.order) and (reason := model.reason(row))}

    def _column_looks(self, column: int, rows: range) -> Sequence[Look]:
        if column not in self._looks:
            self._looks[column] = self.sheet.looks(column, rows)
        return self._looks[column]

    def _cell(self, row: int, column: int, held_at: int | None = None) -> QRect:
        left = self.columnViewportPosition(column) if held_at is None else held_at
        return QRect(left, self.rowViewportPosition(row), self.columnWidth(column), self.rowHeight(row))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colours["base"])
            if not (rows := self._rows_in_view()):
                return
            cells = {column: self._cell(rows.start, column) for column in self.header.in_view()}
            self._paint_columns(painter, event.region(), rows, cells)
            if held := held_columns(self.header, self.sheet):
                cells = {column: self._cell(rows.start, column, left) for column, left in held.items()}
                self._paint_columns(painter, event.region(), rows, cells)
                bottom = self._cell(rows[-1], 0).bottom() + 1
                painter.fillRect(self._covered() - 1, 0, 1, bottom, theme.colours["edge"])

    def _paint_columns(self, painter: QPainter, wanted: QRegion, rows: range, cells: dict[int, QRect]) -> None:
        """`cells` holds each of some neighbouring columns' rectangle in the first of the rows."""
        if not cells:
            return
        model, colours, columns, height = self.sheet, theme.colours, list(cells), self.rowHeight(rows.start)
        for column, first in cells.items():
            heading, looks = model.headings[column], self._column_looks(column, rows)
            needed = self._painter.column(painter, looks, first, wanted, right=heading.right)
            if needed and heading.title not in self._by_hand:
                QTimer.singleShot(0, self, partial(self._widen, column, needed))

        def area(top: int, bottom: int, left: int, right: int) -> QRect:
            across = cells[max(left, columns[0])].united(cells[min(right, columns[-1])])
            top, bottom = max(top, rows.start - 1), min(bottom, rows.stop)
            return across.adjusted(0, (top - rows.start) * height, 0, (bottom - rows.start) * height)

        if isinstance(model, RankingModel) and (reasons := self._reasons(rows)):
            uncovered = self.viewport().rect().adjusted(self._covered(), -height, 0, height)
            start = len(model.outputs) - next((n for n, o in enumerate(reversed(model.outputs)) if o.source), 0)
            for row, reason in reasons.items() if start <= columns[-1] else ():
                spanned = area(row, row, start, columns[-1]).intersected(uncovered)
                self._painter.column(painter, [Look(reason, "muted", "computed")], spanned, wanted, right=False)
        whole = area(rows.start, rows.stop - 1, columns[0], columns[-1])
        for y in range(whole.top() + height - 1, whole.bottom() + 1, height):
            painter.fillRect(whole.left(), y, whole.width(), 1, colours["grid"])
        for part in self._ranges():
            if (
                part.left() <= columns[-1]
                and part.right() >= columns[0]
                and part.top() < rows.stop
                and part.bottom() >= rows.start
            ):
                painter.fillRect(area(part.top(), part.bottom(), part.left(), part.right()), colours["selection"])
        current = self.currentIndex()
        if current.row() in rows and current.column() in cells and self.selectionModel().hasSelection():
            painter.setPen(QPen(colours["accent" if self.hasFocus() else "faint"], 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(
                area(current.row(), current.row(), current.column(), current.column()).adjusted(1, 1, -2, -2)
            )
