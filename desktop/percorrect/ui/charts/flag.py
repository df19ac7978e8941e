"""The label on a marker that drags."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from percorrect.ui.controls import theme


def paint_flag(painter: QPainter, chart: QWidget, x: float, bottom: float, text: str) -> None:
    """Centred on `x`, as far as the chart's edges allow."""
    painter.setFont(theme.font(0.88, bold=True))
    width, height = painter.fontMetrics().horizontalAdvance(text) + 14, painter.fontMetrics().height() + 4
    flag = QRectF(min(max(x - width / 2, 2), chart.width() - width - 2), bottom - height, width, height)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colours["text"])
    painter.drawRoundedRect(flag, 4, 4)
    painter.setPen(theme.colours["base"])
    painter.drawText(flag, Qt.AlignmentFlag.AlignCenter, text)
