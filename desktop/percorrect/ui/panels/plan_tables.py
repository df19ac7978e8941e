"""The plan's tables, painted, so that a drag of the budget lays nothing out again."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from percorrect.report.plan_tables import Table
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import fit_name

_PAD, _GAP = 14, 18


class PlanTables(QWidget):
    """One under another. Texts share the room that the figures leave."""

    # A row of the first table.
    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.tables: Sequence[Table] = ()
        self.setAccessibleName("The plan")

    def show_tables(self, tables: Sequence[Table]) -> None:
        """Follow the document."""
        self.tables = tables
        self.setMinimumHeight(sum(len(table.rows) + 2 for table in tables) * self._line)
        self.setAccessibleDescription(". ".join(", ".join(row) for table in tables for row in table.rows))
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 9

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tables and 0 <= (row := int(event.position().y()) // self._line - 1) < len(self.tables[0].rows):
            self.opened.emit(row)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours["base"])
            top = 0
            for table in self.tables:
                self._paint(painter, table, top)
                top += (len(table.rows) + 2) * self._line

    def _paint(self, painter: QPainter, table: Table, top: int) -> None:
        metrics, line, flags = self.fontMetrics(), self._line, Qt.AlignmentFlag
        widths = [
            max(map(metrics.horizontalAdvance, cells)) + _GAP for cells in zip(table.headings, *table.rows, strict=True)
        ]
        room, wanted = self.width() - 2 * _PAD - sum(widths[table.texts :]), sum(widths[: table.texts])
        widths[: table.texts] = [width * room // wanted for width in widths[: table.texts]]
        painter.fillRect(QRect(0, top, self.width(), line), theme.colours["header"])
        for place, cells in enumerate((table.headings, *table.rows)):
            left, y = _PAD, top + place * line
            painter.setPen(theme.colours["text" if place else "muted"])
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
                side = flags.AlignLeft if column < table.texts else flags.AlignRight
                text = fit_name(cell, metrics, width - 8) if column < table.texts else cell
                painter.drawText(QRect(left, y, width, line), side | flags.AlignVCenter, text)
                left += width
            painter.setPen(theme.colours["grid"])
            painter.drawLine(0, y + line - 1, self.width(), y + line - 1)
