"""Headers that paint themselves. Qt's own ask the model about every selected cell."""

from PySide6.QtCore import QItemSelection, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QHeaderView, QTableView

from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import Index
from percorrect.ui.grid.model import Heading, SheetModel

PADDING = 7
_ARROW = 11
_MOST_HELD = 0.8


def held_columns(header: QHeaderView, model: SheetModel) -> dict[int, int]:
    """The left edge of each frozen column that scrolling would have taken further. They never fill the sheet."""
    held, edge = {}, 0
    for column in (model.frozen or [model.name_column]) if model.headings else ():
        if edge and edge + header.sectionSize(column) > header.width() * _MOST_HELD:
            break
        if header.sectionViewportPosition(column) < edge:
            held[column] = edge
        edge += header.sectionSize(column)
    return held


def two_lines(title: str, metrics: QFontMetrics) -> list[str]:
    """A title broken where that makes it narrowest."""
    words = title.split()
    breaks = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    return min(breaks, key=lambda lines: max(map(metrics.horizontalAdvance, lines)), default=[title])


class _Header(QHeaderView):
    """It looks the same whatever is selected, so Qt need not repaint it."""

    def selectionChanged(self, added: QItemSelection, removed: QItemSelection) -> None:
        pass

    def currentChanged(self, current: Index, previous: Index) -> None:
        pass


class ColumnHeader(_Header):
    """Two lines: a wrapped title, or a title over its role."""

    column_clicked = Signal(int)

    def __init__(self, model: SheetModel, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._sheet = model
        self.set_zoom(1)
        self.setSectionsClickable(True)
        self._released_at = 0
        self.sectionClicked.connect(lambda: self.column_clicked.emit(self.section_at(self._released_at)))
        self.setSectionsMovable(True)
        self.setHighlightSections(False)
        self.setMinimumSectionSize(28)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def set_zoom(self, zoom: float) -> None:
        """Write larger or smaller."""
        self._fonts = (theme.font(0.92 * zoom), theme.font(0.92 * zoom, bold=True))
        self._laid_out: dict[Heading, tuple[list[str], int]] = {}

    def _lay_out(self, heading: Heading) -> tuple[list[str], int]:
        """A heading's lines, and the width of the longer."""
        if heading not in self._laid_out:
            metrics = QFontMetrics(self._fonts[bool(heading.sorted or heading.note)])
            lines = [heading.title, heading.note] if heading.note else two_lines(heading.title, metrics)
            self._laid_out[heading] = lines, max(map(metrics.horizontalAdvance, lines))
        return self._laid_out[heading]

    def width_for(self, heading: Heading) -> int:
        """The width that shows a heading whole."""
        return self._lay_out(heading)[1] + 2 * PADDING + 2 + (_ARROW if heading.sorted else 0)

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * QFontMetrics(self._fonts[0]).height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colours["header"])
            for section in self.in_view():
                left, width = self.sectionViewportPosition(section), self.sectionSize(section)
                self.paintSection(painter, QRect(left, 0, width, self.height()), section)
            for section, left in held_columns(self, self._sheet).items():
                self.paintSection(painter, QRect(left, 0, self.sectionSize(section), self.height()), section)

    def in_view(self) -> range:
        """The columns that scrolling has put between the sheet's edges."""
        first, last, count = self.logicalIndexAt(0), self.logicalIndexAt(self.width() - 1), len(self._sheet.headings)
        return range(max(first, 0), min(count, self.count() if last < 0 else last + 1))

    def section_at(self, x: int) -> int:
        """The column that is seen at a position, or -1."""
        held = held_columns(self, self._sheet).items()
        return next((own for own, left in held if 0 <= x - left < self.sectionSize(own)), self.logicalIndexAt(x))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click is for the column that is seen, and not for one that has scrolled under it."""
        self._released_at = int(event.position().x())
        super().mouseReleaseEvent(event)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        heading = self._sheet.headings[section]
        painter.fillRect(area, theme.colours["header"])
        painter.setPen(theme.colours["line"])
        painter.drawLine(area.topRight(), area.bottomRight())
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        (lines, widest), metrics = self._lay_out(heading), QFontMetrics(self._fonts[0])
        arrow = _ARROW if heading.sorted else 0
        inner = area.adjusted(PADDING + arrow * heading.right, 0, -PADDING - arrow * (not heading.right), 0)
        top = (area.height() - len(lines) * metrics.height()) // 2
        side = Qt.AlignmentFlag.AlignRight if heading.right else Qt.AlignmentFlag.AlignLeft
        for number, line in enumerate(lines):
            is_note = bool(heading.note and number)
            strong = bool(heading.sorted or heading.note) and not is_note
            ink = "text" if strong else "accent" if is_note and not line.startswith("Not used") else "muted"
            painter.setFont(self._fonts[strong])
            painter.setPen(theme.colours[ink])
            if widest > inner.width():
                line = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, inner.width() + 1)
            painter.drawText(
                QRect(inner.left(), top + number * metrics.height(), inner.width(), metrics.height()), side, line
            )
        if heading.sorted:
            x, y, tip = (area.left() + 9 if heading.right else area.right() - 10), area.center().y(), 3 * heading.sorted
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colours["accent"])
            painter.drawPolygon(QPolygonF([QPointF(x - 4, y + tip), QPointF(x + 4, y + tip), QPointF(x, y - tip)]))
            painter.restore()


class RowHeader(_Header):
    """Row numbers."""

    def __init__(self, model: SheetModel, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self._sheet = model
        self.setSectionsClickable(True)
        self.setHighlightSections(False)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(10)
        self.set_zoom(1)

    def set_zoom(self, zoom: float) -> None:
        """Make the rows higher or lower."""
        self._font = theme.font(zoom)
        self.setDefaultSectionSize(QFontMetrics(self._font).height() + round(10 * zoom))

    def sizeHint(self) -> QSize:
        last = self._sheet.row_number(self.count() - 2) if self.count() > 1 else ""
        digits = max(2, len(last), len(str(self.count())))
        return QSize(QFontMetrics(self._font).horizontalAdvance("0" * digits) + 2 * PADDING, 100)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        painter.fillRect(area, theme.colours["header"])
        painter.setPen(theme.colours["muted"])
        painter.setFont(self._font)
        text = self._sheet.row_number(section)
        painter.drawText(
            area.adjusted(0, 0, -PADDING, 0), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
        )
