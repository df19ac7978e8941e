"""Cost against accuracy."""

import math
from itertools import pairwise
from typing import Any

from percorrect.export import hull
from percorrect.export.workbook import charts, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import Page
from percorrect.report import columns
from percorrect.report.column import Output

NAME = "Frontier"
_MOST_POINTS = 500
_MOST_LABELS = 14
# Rows for models that an edit brings onto the frontier.
_SPARE = 8
# A chart makes up a label for a series whose name is empty.
_NAMELESS = " "
_HEIGHT = 520
_BEATEN, _EFFICIENT = ("circle", 5, "#B4BDC7"), ("circle", 9, styles.PALETTE[0])
_LEADER = ("diamond", 13, styles.PALETTE[5])
# The plot's share of the chart is fixed, so that labels can be placed in pixels.
_PLOT = {"x": 0.07, "y": 0.11, "width": 0.9, "height": 0.73}


def write(page: Page, layout: Layout) -> None:
    """The chart and its points: the frontier's, and then every ranked model's."""
    report, is_live = layout.report, layout.has_live_frontier
    outputs = [columns.NAME, layout.cost, columns.SUCCESS_RATE]
    rates = layout.lookup(hull.FRONTIER_RATE.key) if is_live else ""
    efficient, order = report.field.hull[:_MOST_POINTS].tolist(), report.ranking.order[:_MOST_POINTS].tolist()
    slots = min(len(efficient) + _SPARE, layout.size) if is_live else len(efficient)
    marginal = [columns.BY_KEY["marginal_cost"]] * report.priced
    steps = _table(layout, outputs + marginal, efficient, slots, rates)
    ranks = layout.lookup("rank") if is_live else ""
    ranked = _table(layout, outputs, order, layout.size if is_live else len(order), ranks)
    page.upright()
    page.fit(steps, ranked)
    text = "Models on the line give the most correct answers for the money; the others are beaten."
    if len(order) < len(report.ranking.order):
        text += f" Of {len(report.ranking.order):,} models, the frontier and the first {len(order)} are shown."
    text = "A snapshot. " * (layout.live and not is_live) + text
    record.introduce(page, layout, "Cost against accuracy", text, snapshots=not is_live)
    chart = charts.new(page, "scatter", "marker_only", "Success rate by cost")
    page.chart(chart, _HEIGHT)
    page.heading("The frontier, from the cheapest", slots + 1)
    line = _write_points(page, layout, steps)
    if is_live:
        more = "The frontier now has more models than fit here. Workings marks them all."
        page.text("", styles.WARNING, f'IF(COUNT({rates})>{slots},"{more}","")')
    page.heading("Every ranked model", len(order) + 1)
    _plot(chart, page, steps, ranked, line, _write_points(page, layout, ranked), is_live=is_live)


def _table(layout: Layout, outputs: list[Output], rows: list[int], slots: int, keys: str) -> list[Series]:
    """The models that have a number in the range `keys`, in its order.

    Spare lines repeat the last point without its name, since a blank would make Excel misplace every point.
    """
    table = [layout.series(output) for output in outputs]
    for series, output in zip(table, outputs, strict=True):
        spare = _NAMELESS if output is columns.NAME else series.values[rows[-1]]
        series.values = [series.values[row] for row in rows] + [spare] * (slots - len(rows))
        if layout.has_live_frontier:
            place = "@" if output is columns.NAME else f"MIN(@,COUNT({keys}))"
            formula = f'IFERROR(INDEX({layout.lookup(output.key)},MATCH(SMALL({keys},{place}),{keys},0)),"{_NAMELESS}")'
            series.formulas = [formula.replace("@", str(line + 1)) for line in range(slots)]
    return table


def _write_points(page: Page, layout: Layout, table: list[Series]) -> range:
    rows = page.table(table)
    if layout.has_live_frontier:
        page.mark(rows, range(len(table)), f'$A{rows.start + 1}="{_NAMELESS}"', styles.UNSEEN)
    else:
        record.strike(page, layout, rows, range(1, len(table)))
    return rows


def _plot(
    chart: Any, page: Page, steps: list[Series], ranked: list[Series], line: range, rest: range, *, is_live: bool
) -> None:
    costs, rates = ([*steps[place].values, *ranked[place].values] for place in (1, 2))
    across = charts.money_axis(steps[1].heading, costs, page.currency, lead=0 if is_live else 0.3)
    if is_live and "log_base" in across:
        # The ends that a spreadsheet will choose, which the labels are placed by.
        across |= {"min": 10 ** math.floor(math.log10(min(costs))), "max": 10 ** math.ceil(math.log10(max(costs)))}
    ends = {
        "min": max(math.floor(min(rates) * 10 - 0.2), 0) / 10,
        "max": min(math.ceil(max(rates) * 10 + 0.2), 10) / 10,
    }
    up = charts.axis(steps[2].heading, "0%", **ends)
    width, height = page.chart_width * _PLOT["width"], _HEIGHT * _PLOT["height"]
    points = [
        (charts.along(across, cost) * width, (1 - charts.along(up, rate)) * height)
        for cost, rate in zip(costs, rates, strict=True)
    ]

    def add(name: str | int, part: range, marker: tuple[str, int, str], **more: Any) -> None:
        """The name is words, or the row that has it."""
        named = {"name": name} if isinstance(name, str) else page.plotted(name=([name], [0]))
        plotted = page.plotted(categories=(part, [1]), values=(part, [2]))
        chart.add_series(named | plotted | {"marker": charts.marker(*marker)} | more)

    add("Beaten", rest, _BEATEN)
    add("Frontier", line, _EFFICIENT, line={"color": styles.PALETTE[0], "width": 1.25})
    unlabelled = len(chart.series)
    # The ends of the frontier matter most.
    names = [name for name in steps[0].values if name != _NAMELESS]
    labelled = list(dict.fromkeys([len(names) - 1, *range(len(names))]))[:_MOST_LABELS]
    along = [
        (a + (c - a) * n / 12, b + (d - b) * n / 12)
        for (a, b), (c, d) in pairwise(points[: len(names)])
        for n in range(12)
    ]
    sides = charts.place_labels([(names[at], *points[at]) for at in labelled], points + along, width, height)
    spare = [(at, "left") for at in range(len(names), len(line))]
    for at, side in [*zip(labelled, sides, strict=True), *spare]:
        if side:
            label = {"series_name": True, "position": side, "font": charts.FONT}
            add(line[at], line[at : at + 1], _EFFICIENT, data_labels=label)
    hidden = list(range(unlabelled, len(chart.series)))
    add("Ranked first", rest[:1], _LEADER)
    chart.set_x_axis(charts.rescaling(across) if is_live else across)
    chart.set_y_axis(charts.rescaling(up) if is_live else up)
    chart.set_plotarea({"layout": _PLOT})
    chart.set_legend({"position": "bottom", "font": charts.FONT, "delete_series": hidden})
