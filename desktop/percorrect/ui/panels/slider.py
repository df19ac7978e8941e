"""The wrong-answer slider, with its track painted in the winners' colours."""

import re

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSlider, QToolTip

from percorrect.economics.frontier import Band
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.scale import Scale, tick_text, winner_colours
from percorrect.ui.controls.widgets import tip

_STEPS = 1000
_INSET, _TRACK, _KNOB = 22, 24, 7


class BandSlider(QSlider):
    """Arrow keys and the wheel nudge it; Page Up and Page Down go from one winner to the next."""

    moved = Signal(float)

    def __init__(self, report: Report) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.report, self.scale = report, Scale()
        self._track: tuple[object, QPixmap] | None = None
        self.setAccessibleName("Cost of a wrong answer")
        self.setRange(0, _STEPS)
        self.setSingleStep(_STEPS // 100)
        self.setPageStep(_STEPS // 20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.valueChanged.connect(lambda step: self.moved.emit(self.scale.amount(step / _STEPS)))

    def show_report(self, report: Report, scale: Scale) -> None:
        """Follow the document."""
        self.report, self.scale = report, scale
        self.setEnabled(bool(report.ranking.bands) and not report.questions)
        self.blockSignals(True)
        self.setValue(round(scale.position(report.ranking.wrong_cost) * _STEPS))
        self.blockSignals(False)
        self.update()

    def x_of(self, amount: float) -> float:
        """Where an amount lies on the widget."""
        return _INSET + self.scale.position(amount) * (self.width() - 2 * _INSET)

    def sizeHint(self) -> QSize:
        return QSize(400, _TRACK + _KNOB + self.fontMetrics().height() + 6)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.moved.emit(self.scale.amount((event.position().x() - _INSET) / (self.width() - 2 * _INSET)))

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_PageUp: 1, Qt.Key.Key_PageDown: -1}.get(Qt.Key(event.key()))
        bands = self.report.ranking.bands
        if step and len(bands) > 1:
            now = sum(band.end <= self.report.ranking.wrong_cost for band in bands)
            band = bands[min(max(now + step, 0), len(bands) - 1)]
            middle = (self.scale.position(band.start) + self.scale.position(band.end)) / 2
            rounded = self.scale.amount(middle)
            self.moved.emit(rounded if band.start <= rounded < band.end else self.scale.exact(middle))
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_Left) and not self.value():
            self.moved.emit(0.0)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = [band for band in self.report.ranking.bands if self.x_of(band.start) <= event.pos().x()]
            QToolTip.showText(event.globalPos(), tip(self._describe(under[-1])) if under else "", self)
            return True
        return super().event(event)

    def _describe(self, band: Band) -> str:
        until = "" if band is self.report.ranking.bands[-1] else f" to {self.report.round_money(band.end)}"
        return f"{self.report.name(band.winner)}\nCheapest from {self.report.round_money(band.start)}{until or ' up'}"

    def paintEvent(self, _: QPaintEvent) -> None:
        ranking, ratio = self.report.ranking, self.devicePixelRatioF()
        state = (
            self.report.field,
            ranking.basis,
            ranking.review_cost,
            self.scale,
            self.size(),
            ratio,
            theme.colours["base"].rgb(),
        )
        if self._track is None or self._track[0] != state:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.colours["base"])
            with QPainter(picture) as painter:
                self._paint_track(painter)
            self._track = (state, picture)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._track[1])
            if self.isEnabled() and (self.report.workload.wrong_cost is not None or self.hasFocus()):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(theme.colours["accent" if self.hasFocus() else "text"], 3))
                painter.setBrush(theme.colours["base"])
                painter.drawEllipse(QPointF(self.x_of(ranking.wrong_cost), _TRACK + 2), _KNOB - 1, _KNOB - 1)

    def _paint_track(self, painter: QPainter) -> None:
        painter.setFont(theme.font(0.92))
        metrics, centred = painter.fontMetrics(), Qt.AlignmentFlag.AlignCenter
        whole = QRectF(_INSET, 1, self.width() - 2 * _INSET, _TRACK - 1)
        painter.setPen(theme.colours["muted"])
        bands, colours = self.report.ranking.bands, winner_colours(self.report)
        if not bands:
            painter.fillRect(whole, theme.colours["header"])
            waiting = "Answer the question below to price wrong answers" if not self.report.priced else ""
            painter.drawText(whole, centred, waiting)
            return
        clear_from = 0.0
        for amount in self.scale.ticks():
            text = tick_text(self.report, amount)
            width = metrics.horizontalAdvance(text)
            left = min(self.x_of(amount) - width / 2, self.width() - width)
            if left >= clear_from:
                painter.drawText(QPointF(left, _TRACK + _KNOB + 3 + metrics.ascent()), text)
                clear_from = left + width + 8
        for band in bands:
            left, right = round(self.x_of(band.start)), round(self.x_of(band.end))
            area = QRectF(left, 1, max(right - left - 1, 1), _TRACK - 1)
            painter.fillRect(area, colours[band.winner])
            if area.width() > 44:
                painter.setPen(theme.ink_on(colours[band.winner]))
                name = band_label(self.report.name(band.winner), metrics, round(area.width()) - 6)
                painter.drawText(area.adjusted(0, 0, 0, -2), centred, name)


def band_label(name: str, metrics: QFontMetrics, room: int) -> str:
    """A name without its host, agent or maker if it then fits, or else cut short. The tooltip has all of it."""
    model = re.sub(r"^[^(]*(/| \+ )", "", name)
    without_maker = re.sub(r"^[^\W\d]+[ -](?=[^\W\d])", "", model)
    fitting = (own for own in (name, model, without_maker) if metrics.horizontalAdvance(own) <= room)
    return next(fitting, metrics.elidedText(model, Qt.TextElideMode.ElideRight, room))
