"""Who wins when: all-in cost, or the chance of being cheapest, against the cost of a wrong answer."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from percorrect.core.figures import percent
from percorrect.core.table import Floats, Ints
from percorrect.report.report import Report
from percorrect.ui.charts.chart import Chart, even_ticks, log_money_ticks, percent_ticks
from percorrect.ui.charts.flag import paint_flag
from percorrect.ui.controls import theme
from percorrect.ui.controls.scale import Scale, tick_text

COST, MULTIPLE, CHANCE = "All-in cost", "Times the best", "Chance it is cheapest"
_STEPS, _MOST_WINNERS = 60, 12
_ACROSS = "Cost of a wrong answer"


class WinnersChart(Chart):
    """The thick line is the envelope. The marker drags, and takes the slider with it."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self, name: str, report: Report) -> None:
        super().__init__(name, report)
        self.mode = COST
        self._dragging = False

    def state(self) -> object:
        return self.scale, self._mode(), self.report.ranking.review_cost

    def show_report(self, report: Report, scale: Scale, selected: Ints) -> None:
        super().show_report(report, scale, selected)
        if not self._redraw.isActive():
            self.update()

    def _mode(self) -> str:
        return COST if self.mode == CHANCE and not self.report.field.ready_draws else self.mode

    def _costs(self, rows: list[int], amounts: Floats) -> Floats:
        start, slope = self.report.ranking.lines
        return start[rows, None] + slope[rows, None] * amounts

    def draw(self) -> None:
        report, scale, mode = self.report, self.scale, self._mode()
        bands = report.ranking.bands
        widest = sorted(bands, key=lambda band: scale.position(band.start) - scale.position(band.end))[:_MOST_WINNERS]
        x = np.unique([*np.linspace(0, 1, _STEPS), *(scale.position(band.start) for band in bands)])
        amounts = np.array([scale.exact(position) for position in x])
        rows = list(dict.fromkeys([*self.selected, *(band.winner for band in widest)]))
        ticks = [(scale.position(amount), tick_text(report, amount)) for amount in scale.ticks()]
        if mode == CHANCE:
            self._draw_chances(x, amounts, ticks)
            return
        y, envelope = self._costs(rows, amounts), self._costs([band.winner for band in bands], amounts).min(axis=0)
        if mode == MULTIPLE:
            y, envelope = np.minimum(y / np.maximum(envelope, 1e-30), 50), np.ones(len(x))
            up = (0.8, 3.0)
            self.frame((0, 1), up, ticks, even_ticks(1, 3, lambda times: f"{times:g}×"), (_ACROSS, ""))
        else:
            floor = y[y > 0].min() if y.any() else 1.0
            y, envelope = np.log10(np.maximum(y, floor)), np.log10(np.maximum(envelope, floor))
            up = (float(envelope.min()) - 0.25, max(float(envelope.max()) + 0.5, float(y[:, 0].max()) + 0.25))
            self.frame((0, 1), up, ticks, log_money_ticks(report, *up), (_ACROSS, ""))
        for row, own in zip(rows, y, strict=True):
            self.line(
                x, own, self.colour(row), 2.5 if row in self.selected else 1, row=row, dashed=row not in self._colours
            )
        for row, own in zip(self.selected, y, strict=False):
            if row not in self._colours and own.min() < up[1]:
                middle = np.flatnonzero(own < up[1])
                self.name(row, x[middle[len(middle) // 2]], own[middle[len(middle) // 2]], bold=True)
        for band in [*widest, *(band for band in bands if band not in widest)]:
            inside = (x >= scale.position(band.start)) & (x <= scale.position(band.end))
            if inside.sum() > 1:
                self.line(x[inside], envelope[inside], self.colour(band.winner), 4.5, row=band.winner)
            if band in widest:
                centre = float(x[inside].mean())
                self.name(band.winner, centre, float(np.interp(centre, x, envelope)), bold=band.winner in self.selected)

    def _draw_chances(self, x: Floats, amounts: Floats, ticks: list[tuple[float, str]]) -> None:
        chances = np.nan_to_num(np.column_stack([self.report.ranking.chances_at(amount) for amount in amounts]))
        peaks = chances.max(axis=1)
        likely = [row for row in np.argsort(-peaks)[:_MOST_WINNERS].tolist() if peaks[row] >= 0.1]
        self.frame((0, 1), (-0.02, 1.14), ticks, percent_ticks(0, 1), (_ACROSS, ""))
        for row in dict.fromkeys([*self.selected, *likely]):
            self.line(x, chances[row], self.colour(row), 3 if row in self.selected else 2, row=row)
            top = np.flatnonzero(chances[row] == peaks[row])
            self.name(row, x[top[len(top) // 2]], peaks[row], bold=row in self.selected)

    def _marker_x(self) -> float:
        return self.area.left() + self.scale.position(self.report.ranking.wrong_cost) * self.area.width()

    def _amount_at(self, at: QPointF) -> float:
        return self.scale.amount((at.x() - self.area.left()) / self.area.width())

    def overlay(self, painter: QPainter) -> None:
        amount = self.report.workload.wrong_cost
        x, text = self._marker_x(), "not set" if amount is None else self.report.round_money(amount)
        painter.setPen(QPen(theme.colours["text"], 1, Qt.PenStyle.DashLine))
        crossed = [a for label in self.labels if (a := label.area) and a.left() <= x <= a.right()]
        gaps = sorted(edge for area in crossed for edge in (area.top(), area.bottom()))
        for top, bottom in zip([self.area.top() - 2, *gaps[1::2]], [*gaps[::2], self.area.bottom()], strict=True):
            painter.drawLine(QPointF(x, top), QPointF(x, max(top, bottom)))
        paint_flag(painter, self, x, self.area.top() - 2, text)

    def describe(self, row: int, at: QPointF) -> str:
        report, amount = self.report, self._amount_at(at)
        cost = f"{report.money(self._costs([row], np.array([amount]))[0, 0])} per {report.per}"
        chance = (
            f", with a {percent(report.ranking.chances_at(amount)[row], 0)} chance of being cheapest"
            if report.field.ready_draws
            else ""
        )
        return f"{report.name(row)}\nIf a wrong answer costs {report.round_money(amount)}: {cost}{chance}."

    def _grabs(self, at: QPointF) -> bool:
        return bool(len(self._owners)) and (abs(at.x() - self._marker_x()) < 8 or self.row_at(at) is None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.button() == Qt.MouseButton.LeftButton and self._grabs(event.position())
        if self._dragging:
            self.released.emit()
            self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(self._amount_at(event.position()))
            return
        super().mouseMoveEvent(event)
        if self._grabs(event.position()):
            self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self._dragging = False
        self.released.emit()
