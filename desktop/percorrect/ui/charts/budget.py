"""What each amount of budget leaves to be lost on wrong answers."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from percorrect.report.plan import Plan
from percorrect.report.report import Report
from percorrect.ui.charts.chart import Chart, even_ticks
from percorrect.ui.charts.flag import paint_flag
from percorrect.ui.controls import theme

_KEY_STEPS = 50


class BudgetChart(Chart):
    """The marker is the budget, and drags. Each dot is a step up one workload's frontier."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self, report: Report) -> None:
        super().__init__("Budget", report)
        self.plan: Plan | None = None
        self._range = (0.0, 1.0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_plan(self, plan: Plan) -> None:
        """Follow the document. The plan lacks nothing."""
        self.plan, self.report = plan, plan.report
        least, most = plan.ladder.least, plan.ladder.most
        margin = 0.08 * (most - least or most or 1)
        self._range = max(0, least - margin), most + 2 * margin
        self.update()

    def state(self) -> object:
        return self.plan and np.array(self.plan.ladder.curve).tobytes()

    def draw(self) -> None:
        assert self.plan
        (spend, wrong), write = self.plan.ladder.curve, self.report.round_money
        span = float(wrong[0] - wrong[-1]) or float(wrong[0]) or 1.0
        up = (max(0.0, float(wrong[-1]) - 0.15 * span), float(wrong[0]) + 0.15 * span)
        titles = ("Vendor bill a month", "Cost of wrong answers a month, estimated")
        self.frame(self._range, up, even_ticks(*self._range, write), even_ticks(*up, write), titles)
        self.line(spend, wrong, theme.colours["accent"], 2.5)
        self.line(np.array([spend[-1], self._range[1]]), np.repeat(wrong[-1], 2), theme.colours["faint"], dashed=True)
        self.dots(spend, wrong, np.zeros(len(spend), np.intp), theme.colours["accent"], 6)

    def overlay(self, painter: QPainter) -> None:
        assert self.plan
        budget, ladder = self.plan.budget, self.plan.ladder
        at = float(np.clip(ladder.most if budget is None else budget, *self._range))
        x, y = self.pixels(at, float(np.interp(at, *ladder.curve)))[0]
        painter.setPen(QPen(theme.colours["text"], 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, self.area.top()), QPointF(x, self.area.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.colours["accent" if self.hasFocus() else "text"], 3))
        painter.setBrush(theme.colours["base"])
        painter.drawEllipse(QPointF(x, y), 6, 6)
        paint_flag(
            painter, self, x, self.area.top() + 22, "no budget" if budget is None else self.report.round_money(budget)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.released.emit()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.plan:
            share = (event.position().x() - self.area.left()) / self.area.width()
            self._drag(self._range[0] + share * (self._range[1] - self._range[0]))

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.plan and (step := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))):
            now = min(self.plan.budget or self.plan.ladder.most, self._range[1])
            self._drag(now + step * (self._range[1] - self._range[0]) / _KEY_STEPS)
        else:
            super().keyPressEvent(event)

    def _drag(self, amount: float) -> None:
        """To a round amount, no coarser than a pixel or so."""
        decimals = 2 - int(np.floor(np.log10(self._range[1] - self._range[0])))
        self.dragged.emit(round(float(np.clip(amount, *self._range)), decimals))
