"""Cost against accuracy."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen

from percorrect.core.table import Floats, Ints
from percorrect.economics.uncertainty import wilson
from percorrect.report import columns
from percorrect.ui.charts.chart import Chart, log_money_ticks, percent_ticks
from percorrect.ui.controls import theme
from percorrect.ui.state.values import values_of

_MOST_DOTS, _MOST_NAMES, _ALL_NAMED = 400, 12, 6
_DOT = 7
Range = tuple[float, float]


class FrontierChart(Chart):
    """Every ranked model, the frontier through the efficient ones, and error bars on those that are named."""

    def state(self) -> object:
        return self.report.ranking.leader

    def draw(self) -> None:
        report, field = self.report, self.report.field
        leader, ranked, hull = int(report.ranking.order[0]), field.ranked, field.hull
        # A free model has no logarithm, so it stands at the left edge.
        least = float(field.cost.min(where=field.cost > 0, initial=np.inf))
        floor = least / (3 if (field.cost == 0).any() else 1) if least < np.inf else 1.0
        x, y = np.log10(np.maximum(field.cost, floor)), field.rate
        chosen = [leader, *self.selected, *(ranked if len(ranked) <= _ALL_NAMED else hull[::-1])]
        named = np.array(list(dict.fromkeys(chosen))[:_MOST_NAMES])
        interval = wilson(y[named], field.candidates.trials[named])
        low, high = (np.where(np.isnan(ends), y[named], ends) for ends in interval)
        left, right = float(np.nanmin(x)), float(np.nanmax(x))
        bottom, top = min(float(np.nanmin(y)), low.min()), max(float(np.nanmax(y)), high.max())
        wide, tall = max(right - left, 0.01), max(top - bottom, 0.005)
        across, up = (left - 0.1 * wide, right + 0.08 * wide), (bottom - 0.06 * tall, top + 0.12 * tall)
        title = "Cost per task" if report.priced else report.cost_title
        estimated = report.is_estimated[ranked]
        title += ", estimated" if estimated.all() else ", estimated if hollow" if estimated.any() else ""
        self.frame(
            across, up, log_money_ticks(report, *across), percent_ticks(*up), (f"{title} (log scale)", "Correct")
        )
        rest = self._apart(x, y, ranked, across, up) if len(ranked) > _MOST_DOTS else ranked
        measured, guessed = rest[~report.is_estimated[rest]], rest[report.is_estimated[rest]]
        self.dots(x[measured], y[measured], measured, theme.colours["dot"], _DOT)
        self.dots(x[guessed], y[guessed], guessed, theme.colours["base"], _DOT, QPen(theme.colours["faint"]))
        if len(hull) > 1:
            self.line(x[hull], y[hull], theme.colours["muted"], 1.2)
        if (high > low).any():
            self.error_bars(x[named], low, high)
        marked = np.array(list(dict.fromkeys([*named.tolist(), *hull.tolist()]))[::-1])
        fills, sizes = list(map(self.colour, marked.tolist())), np.where(marked == leader, 15.0, 10.0)
        self.dots(x[marked], y[marked], marked, fills, sizes, QPen(theme.colours["base"]))
        hollow = marked[report.is_estimated[marked]]
        self.dots(x[hollow], y[hollow], hollow, theme.colours["base"], np.where(hollow == leader, 8.0, 5.0))
        if self.selected:
            ring = QPen(theme.colours["text"], 1.5)
            self.dots(x[self.selected], y[self.selected], np.array(self.selected), None, 19, ring)
        for row in named.tolist():
            self.name(row, x[row], y[row], bold=row == leader)

    def _apart(self, x: Floats, y: Floats, rows: Ints, across: Range, up: Range) -> Ints:
        """Of dots that would hide one another, only one."""
        wide, tall = (max(int(side / _DOT), 1) for side in (self.area.width(), self.area.height()))
        cells = np.zeros(len(rows), np.intp)
        for values, (low, high), size in ((x, across, wide), (y, up, tall)):
            place = values[rows]
            place -= low
            place *= size / (high - low)
            cells *= size
            cells += place.astype(np.int16)
        one = np.full(wide * tall, -1)
        one[cells] = rows
        return one[one >= 0]

    def describe(self, row: int, at: QPointF) -> str:
        report = self.report
        shown = [o for o in columns.first_view(report) if o is not columns.NAME and o is not columns.RANK][:4]
        lines = [
            f"{output.heading(report)}: {output.text(report, row, values_of(output, report)[row])}" for output in shown
        ]
        return "\n".join([f"{report.ranking.rank[row]:.0f}. {report.name(row)}", *lines])
