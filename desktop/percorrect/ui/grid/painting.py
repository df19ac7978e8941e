"""Painting a sheet in one pass. A delegate would cost several calls between Qt and Python for every cell."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPolygon, QRegion, QStaticText, QTransform

from percorrect.formats.layout import is_value
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import fit_name
from percorrect.ui.grid.header import PADDING
from percorrect.ui.grid.model import Look

DOT = 16
_MOST_CACHED = 4000
_CUT_END = Qt.TextElideMode.ElideRight


class CellPainter:
    """Keeps laid-out text, since a slider move mostly shows the same words in other rows."""

    def __init__(self, zoom: float = 1) -> None:
        self.fonts = (theme.font(zoom), theme.font(zoom, bold=True))
        self.metrics = tuple(map(QFontMetrics, self.fonts))
        self._no_room = QStaticText("###")
        self._text = lru_cache(_MOST_CACHED)(self._lay_out)

    def width_for(self, look: Look) -> int:
        """The width that shows a cell whole."""
        return self.metrics[look.bold].horizontalAdvance(look.text[:80]) + 2 * PADDING + 2 + (DOT if look.dot else 0)

    def _lay_out(self, text: str, bold: bool, room: int, right: bool, is_name: bool) -> tuple[QStaticText, int]:
        metrics, line = self.metrics[bold], " ".join(text[:300].splitlines())
        static, width = self._prepared(line, bold)
        if width <= room:
            return static, width
        # A figure with digits missing would be a wrong figure.
        if right and is_value(line):
            return self._no_room, metrics.horizontalAdvance(self._no_room.text())
        return self._prepared(
            fit_name(line, metrics, room) if is_name else metrics.elidedText(line, _CUT_END, room), bold
        )

    def _prepared(self, line: str, bold: bool) -> tuple[QStaticText, int]:
        static = QStaticText()
        static.setTextFormat(Qt.TextFormat.PlainText)
        static.setText(line)
        static.prepare(QTransform(), self.fonts[bold])
        return static, round(static.size().width())

    def column(self, painter: QPainter, looks: Sequence[Look], first: QRect, wanted: QRegion, *, right: bool) -> int:
        """Paint cells downwards from the one at `first`. Gives the width that a figure lacked room for, or 0."""
        colours = theme.colours
        left, top, width, height = first.left(), first.top(), first.width(), first.height()
        wanted = wanted.intersected(QRect(left, top, width, height * len(looks)))
        if wanted.isEmpty():
            return 0
        y = top
        for fill, run in groupby(look.fill for look in looks):
            tall = height * sum(1 for _ in run)
            painter.fillRect(left, y, width, tall, colours[fill or "base"])
            y += tall
        painter.fillRect(left + width - 1, top, 1, y - top, colours["grid"])
        inset = (height - self.metrics[0].height()) // 2
        ink, bold, needed = "", None, 0
        for y, look in zip(range(top, top + height * len(looks), height), looks, strict=True):
            if not wanted.intersects(QRect(left, y, width, height)):
                continue
            if look.bar:
                painter.fillRect(left, y + 3, max(1, round((width - 1) * look.bar)), height - 7, colours["bar"])
            if look.dot or look.mark:
                self._decorate(painter, look, QRect(left, y, width, height))
            if look.text:
                if look.ink != ink:
                    painter.setPen(colours[ink := look.ink])
                if look.bold != bold:
                    painter.setFont(self.fonts[bold := look.bold])
                indent = PADDING + (DOT if look.dot else 0)
                static, wide = self._text(look.text, look.bold, width - PADDING - indent, right, bool(look.dot))
                painter.drawStaticText(left + (width - PADDING - 1 - wide if right else indent), y + inset, static)
                if static is self._no_room:
                    needed = max(needed, self.width_for(look))
        return needed

    @staticmethod
    def _decorate(painter: QPainter, look: Look, cell: QRect) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if look.dot:
            painter.setBrush(look.dot)
            painter.drawEllipse(cell.left() + PADDING, cell.center().y() - 4, 9, 9)
        if look.mark:
            corner = cell.topRight()
            painter.setBrush(theme.colours[look.mark])
            painter.drawPolygon(QPolygon([corner, corner + QPoint(-8, 0), corner + QPoint(0, 8)]))
        painter.restore()
