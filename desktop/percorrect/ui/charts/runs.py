"""What only a run table can show: where the money goes, and what more tries really buy."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from percorrect.core.figures import percent
from percorrect.economics.attempts import MEASURED_SUCCESS
from percorrect.report import workings
from percorrect.report.spending import spending
from percorrect.ui.charts.chart import Chart, even_ticks, percent_ticks
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import fit_name

_PARTS = ("#56b4e9", "#d55e00", "#7a2e6d")
_ROW_HEIGHT, _MOST_CURVES = 40, 5


class SpendingChart(Chart):
    """Cost per correct as a stacked bar for each of the leading models."""

    def _rows(self) -> list[int]:
        order, parts = self.report.ranking.order, spending(self.report)
        logged = order[~np.isnan(next(iter(parts.values()))[order])] if parts else order[:0]
        room = max(2, (self.height() - 90) // _ROW_HEIGHT)
        shown = {
            *[*(row for row in self.selected if row in logged), *logged[:room].tolist()][: room + len(self.selected)]
        }
        return [row for row in logged.tolist() if row in shown][:room]

    def state(self) -> object:
        return self._rows()

    def draw(self) -> None:
        report, rows = self.report, self._rows()
        self._parts, self._shown = spending(report), rows
        longest = float(report.field.cost_per_correct[rows].max(initial=0)) or 1.0
        depth = max(len(rows), 4)
        ticks = even_ticks(0, longest * 1.02, report.round_money)
        self.frame(
            (0, longest * 1.02), (-depth + 0.6, 1.0), ticks, [], ("Cost per correct answer", "Where the money goes")
        )
        start, y = np.zeros(len(rows)), -np.arange(len(rows), dtype=float)
        for colour, values in zip(_PARTS, self._parts.values(), strict=False):
            self.bars(start, start + values[rows], y, 0.36, QColor(colour))
            start = start + values[rows]
        for row, level, end in zip(rows, y, start, strict=True):
            self.answer(self.pixels(np.linspace(0, end, 40), np.full(40, level - 0.18)), np.full(40, row))

    def overlay(self, painter: QPainter) -> None:
        painter.setFont(theme.font(0.88))
        metrics, x = painter.fontMetrics(), self.area.left()
        for colour, title in zip(_PARTS, self._parts, strict=False):
            title = title.removeprefix("Attempts that ").capitalize()
            painter.fillRect(QRectF(x, self.area.top() + 2, 10, 10), QColor(colour))
            painter.setPen(theme.colours["muted"])
            painter.drawText(QPointF(x + 14, self.area.top() + 11), title)
            x += metrics.horizontalAdvance(title) + 30
        painter.setPen(theme.colours["text"])
        for place, row in enumerate(self._shown):
            painter.setFont(theme.font(0.88, bold=row in self.selected))
            figure = f"  {self.report.money(self.report.field.cost_per_correct[row])}"
            room = int(self.area.width()) - metrics.horizontalAdvance(figure)
            name = fit_name(self.report.name(row), painter.fontMetrics(), room)
            painter.drawText(QPointF(*self.pixels(0, -place)[0]) - QPointF(0, 4), name + figure)

    def describe(self, row: int, at: QPointF) -> str:
        total = self.report.field.cost_per_correct[row] or 1
        parts = (
            f"{title}: {self.report.money(part[row])} ({percent(part[row] / total, 0)})"
            for title, part in self._parts.items()
        )
        return "\n".join([self.report.name(row), *parts])


class TriesChart(Chart):
    """Tasks passed within each number of tries, as measured and as independence would have it."""

    def _rows(self) -> list[int]:
        curves = self.report.candidates.extras[MEASURED_SUCCESS]
        leading = (row for row in self.report.ranking.order[:200].tolist() if curves[row])
        return sorted([row for row in self.selected if curves[row]] or list(leading)[:_MOST_CURVES])

    def state(self) -> object:
        return self._rows(), self.report.assumptions.confidence

    def draw(self) -> None:
        curves = {row: np.array(self.report.candidates.extras[MEASURED_SUCCESS][row]) for row in self._rows()}
        most, confidence = max([2, *map(len, curves.values())]), self.report.assumptions.confidence
        bottom = min([confidence, *(curve[0] for curve in curves.values())]) - 0.05
        ticks = [(float(tries), str(tries)) for tries in range(1, most + 1)]
        across = (0.9, most + 0.1)
        titles = ("Tries", "Passed: solid as measured, dashed if tries were independent")
        self.frame(across, (bottom, 1.02), ticks, percent_ticks(bottom, 1), titles)
        self.line(np.array(across), np.full(2, confidence), theme.colours["edge"], 1)
        for row, curve in curves.items():
            tries, colour = np.arange(1.0, len(curve) + 1), self.colour(row)
            if len(curve) > 1:
                self.line(tries, 1 - (1 - curve[0]) ** tries, colour, 1.2, row=row, dashed=True)
                self.line(tries, curve, colour, 2.5, row=row)
            self.dots(tries, curve, np.full(len(curve), row), colour, 7)
            self.name(row, tries[-1], curve[-1])

    def describe(self, row: int, at: QPointF) -> str:
        return f"{self.report.name(row)}\n{workings.attempts(self.report, row)}"
