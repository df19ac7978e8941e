"""A chart for use outside the window, where it needs a title, a legend and its source."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from percorrect.report import cover
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.scale import winner_colours
from percorrect.ui.controls.widgets import fit_name

_MARGIN, _MARK, _MOST_MODELS = 12, 22, 12
_WRAPPED = Qt.TextFlag.TextWordWrap


class Key(NamedTuple):
    """An entry of a legend: a dot, unless it has a line's style."""

    text: str
    colour: QColor
    line: Qt.PenStyle | None = None


def _models(report: Report, rows: list[int]) -> list[Key]:
    colours = winner_colours(report)
    return [Key(report.name(row), colours[row]) for row in rows[-_MOST_MODELS:]]


def frontier_keys(report: Report) -> list[Key]:
    """The legend of cost against accuracy."""
    keys = [Key("Frontier: the most correct answers for the money", theme.colours["muted"], Qt.PenStyle.SolidLine)]
    keys += _models(report, report.field.hull.tolist())
    return keys + [Key("Beaten", theme.colours["dot"])] * (len(report.field.hull) < len(report.field.ranked))


def winner_keys(report: Report) -> list[Key]:
    """The legend of who wins when."""
    return _models(report, [band.winner for band in report.ranking.bands])


def tries_keys(_: Report) -> list[Key]:
    """The legend of tasks passed by try."""
    ink = theme.colours["muted"]
    return [Key("Measured", ink, Qt.PenStyle.SolidLine), Key("If tries were independent", ink, Qt.PenStyle.DashLine)]


class Captioned:
    """`paint` draws a view of the size `inner`. `size` adds room for the words."""

    def __init__(
        self, report: Report, title: str, keys: list[Key], inner: QSize, paint: Callable[[QPainter], None]
    ) -> None:
        self._paint, self._width = paint, inner.width() - 2 * _MARGIN
        self._bold, self._small = theme.font(1.1, bold=True), theme.font(0.88)
        self._title = f"{cover.title(report)}: {title}" if report.document.cover.title else title
        self._source = f"Source: {cover.cited(report)}. Costs in {report.currency}."
        metrics = QFontMetrics(self._small)
        self._line = metrics.height() + 4
        self._title_box = QFontMetrics(self._bold).boundingRect(self._box(_MARGIN), _WRAPPED, self._title)
        self._top = self._title_box.bottom() + 6
        self._keys: list[tuple[Key, QRectF]] = []
        x, y = 0, self._top + inner.height()
        for key in keys:
            text = fit_name(key.text, metrics, self._width - _MARK)
            room = _MARK + metrics.horizontalAdvance(text)
            if x and x + room > self._width:
                x, y = 0, y + self._line
            self._keys.append((key._replace(text=text), QRectF(_MARGIN + x, y, room + 2, self._line)))
            x += room + _MARGIN
        self._source_box = metrics.boundingRect(self._box(y + self._line * bool(keys) + 4), _WRAPPED, self._source)
        self.size = QSize(inner.width(), self._source_box.bottom() + _MARGIN)

    def _box(self, top: int) -> QRect:
        return QRect(_MARGIN, top, self._width, 1000)

    def render(self, painter: QPainter) -> None:
        """Draw all of it."""
        painter.fillRect(0, 0, self.size.width(), self.size.height(), theme.colours["base"])
        painter.save()
        painter.translate(0, self._top)
        self._paint(painter)
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._bold)
        painter.setPen(theme.colours["text"])
        painter.drawText(self._box(_MARGIN), _WRAPPED, self._title)
        painter.setFont(self._small)
        for key, box in self._keys:
            middle = QPointF(box.left() + 8, box.center().y())
            if key.line:
                painter.setPen(QPen(key.colour, 1.5, key.line))
                painter.drawLine(middle - QPointF(8, 0), middle + QPointF(8, 0))
            else:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(key.colour)
                painter.drawEllipse(middle, 4.5, 4.5)
            painter.setPen(theme.colours["text"])
            painter.drawText(box.adjusted(_MARK, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, key.text)
        painter.setPen(theme.colours["muted"])
        painter.drawText(self._box(self._source_box.top()), _WRAPPED, self._source)
