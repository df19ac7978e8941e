"""Headers that paint themselves. Qt's own ask the model about every selected cell."""

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QHeaderView, QTableView

from percorrect.ui.controls import theme
from percorrect.ui.grid.model import Heading, SheetModel

PADDING = 7
_ARROW = 11


def sticky_shift(header: QHeaderView, model: SheetModel) -> int:
    """How far the name column is held to the right of where scrolling has taken it."""
    return max(0, -header.sectionViewportPosition(model.name_column)) if model.headings else 0


def two_lines(title: str, metrics: QFontMetrics) -> list[str]:
    """A title broken where that makes it narrowest."""
    words = title.split()
    breaks = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    return min(breaks, key=lambda lines: max(map(metrics.horizontalAdvance, lines)), default=[title])


class ColumnHeader(QHeaderView):
    """Two lines: a wrapped title, or a title over its role."""

    def __init__(self, model: SheetModel, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._sheet = model
        self._fonts = (theme.font(0.92), theme.font(0.92, bold=True))
        self.setSectionsClickable(True)
        self.setSectionsMovable(True)
        self.setHighlightSections(False)
        self.setMinimumSectionSize(28)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def _lines(self, heading: Heading) -> tuple[list[str], QFontMetrics]:
        metrics = QFontMetrics(self._fonts[bool(heading.sorted or heading.note)])
        return [heading.title, heading.note] if heading.note else two_lines(heading.title, metrics), metrics

    def width_for(self, heading: Heading) -> int:
        """The width that shows a heading whole."""
        lines, metrics = self._lines(heading)
        return max(map(metrics.horizontalAdvance, lines)) + 2 * PADDING + 2 + (_ARROW if heading.sorted else 0)

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * QFontMetrics(self._fonts[0]).height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colours["header"])
            for section in range(min(self.count(), len(self._sheet.headings))):
                left, width = self.sectionViewportPosition(section), self.sectionSize(section)
                if -width < left < self.width():
                    self.paintSection(painter, QRect(left, 0, width, self.height()), section)
            if sticky_shift(self, self._sheet):
                name = self._sheet.name_column
                self.paintSection(painter, QRect(0, 0, self.sectionSize(name), self.height()), name)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        heading = self._sheet.headings[section]
        painter.fillRect(area, theme.colours["header"])
        painter.setPen(theme.colours["line"])
        painter.drawLine(area.topRight(), area.bottomRight())
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        lines, metrics = self._lines(heading)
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
            text = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, inner.width() + 1)
            painter.drawText(
                QRect(inner.left(), top + number * metrics.height(), inner.width(), metrics.height()), side, text
            )
        if heading.sorted:
            x, y, tip = (area.left() + 9 if heading.right else area.right() - 10), area.center().y(), 3 * heading.sorted
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colours["accent"])
            painter.drawPolygon(QPolygonF([QPointF(x - 4, y + tip), QPointF(x + 4, y + tip), QPointF(x, y - tip)]))
            painter.restore()


class RowHeader(QHeaderView):
    """Row numbers."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self.setSectionsClickable(True)
        self.setHighlightSections(False)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(10)
        self.setDefaultSectionSize(self.fontMetrics().height() + 10)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(f"{max(self.count(), 10)}") + 2 * PADDING, 100)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        painter.fillRect(area, theme.colours["header"])
        painter.setPen(theme.colours["muted"])
        text = "+" if section == self.count() - 1 else str(section + 1)
        painter.drawText(
            area.adjusted(0, 0, -PADDING, 0), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
        )
