"""A chart's lines, dots and bars, as pyqtgraph's items.

They are painted straight onto the picture, in its own pixels: a view with a scene and axes would take a frame to lay
out. This module takes longer to import than a leaderboard to rank, so a chart waits for it and the ranking does not.
"""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from percorrect.core.table import Floats


def line(painter: QPainter, corners: Floats, pen: QPen) -> None:
    """Points are a row each."""
    _paint(painter, pg.PlotCurveItem(*corners.T, pen=pen, antialias=True, skipFiniteCheck=True))


def dots(
    painter: QPainter, centres: Floats, fill: QColor | Sequence[QColor] | None, size: float | Floats, rim: QPen | None
) -> None:
    """With one fill and size for all, or one each."""
    device = painter.device()
    pen = pg.mkPen(rim and rim.color(), width=rim.widthF() * device.devicePixelRatio() if rim else 1)
    # On the screen, each kind of dot is drawn once and then stamped. A saved picture has them as circles.
    is_stamped = isinstance(device, QPixmap)
    _paint(painter, _Dots(pos=centres, brush=fill, size=size, pen=pen, useCache=is_stamped, antialias=True))


class _Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    def viewRect(self) -> QRectF:
        """Without a view, all are in sight."""
        return QRectF(-1e6, -1e6, 2e6, 2e6)


def error_bars(painter: QPainter, bottoms: Floats, tops: Floats, beam: float, colour: QColor) -> None:
    """Upright, with a beam at each end."""
    # On whole pixels, a thin line stays sharp.
    (x, low), high = (bottoms // 1 + 0.5).T, tops[:, 1] // 1 + 0.5
    _paint(painter, pg.ErrorBarItem(x=x, y=(low + high) / 2, height=low - high, beam=beam, pen=QPen(colour)))


def bars(painter: QPainter, top_left: Floats, bottom_right: Floats, colour: QColor) -> None:
    """Between these corners."""
    (left, top), (right, bottom) = top_left.round().T, bottom_right.round().T
    _paint(painter, pg.BarGraphItem(x0=left, x1=right, y0=top, y1=bottom, brush=colour, pen=pg.mkPen(None)))


def _paint(painter: QPainter, item: Any) -> None:
    painter.save()
    # In the place of the widget, which is only asked for its pixel ratio.
    item.paint(painter, None, painter.device() if isinstance(item, _Dots) else None)
    painter.restore()
