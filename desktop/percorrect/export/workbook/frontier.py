"""Cost against accuracy."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from percorrect.core import figures
from percorrect.economics.frontier import DOMINATED, EXTENDED
from percorrect.export.workbook import charts, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import Page
from percorrect.report import columns
from percorrect.report.column import Kind
from percorrect.report.report import Report

NAME = "Frontier"
_MOST_POINTS = 500
_MOST_LABELS = 14
_HEIGHT = 520
_BEATEN, _EFFICIENT = ("circle", 6, "#B4BDC7"), ("circle", 7, styles.PALETTE[0])
_LEADER = ("diamond", 13, styles.PALETTE[5])
# The plot's share of the chart is fixed, so that labels can be placed in pixels.
_PLOT = {"x": 0.07, "y": 0.11, "width": 0.9, "height": 0.73}


def write(page: Page, layout: Layout) -> None:
    """The chart and its points. It is a snapshot, since one unknown cost would make Excel misplace every point."""
    report, field = layout.report, layout.report.field
    hull = field.hull[:_MOST_POINTS].tolist()
    order = report.ranking.order
    rows = hull + order[~np.isin(order, hull)][: _MOST_POINTS - len(hull)].tolist()
    cost_title = "Cost per task" if report.priced else report.cost_title
    table = [
        Series("Model", Kind.TEXT, [figures.shorten(report.candidates.names[row], 50) for row in rows]),
        Series(cost_title, Kind.MONEY, field.cost[rows].tolist()),
        Series("Correct", Kind.PERCENT, field.rate[rows].tolist()),
    ]
    for output in (columns.BY_KEY["frontier"], columns.BY_KEY["marginal_cost"]):
        if output.applies(report):
            table.append(Series(output.heading(report), output.kind, [layout.values(output)[row] for row in rows]))
    table.append(Series("Why", Kind.TEXT, [_why(report, row) for row in rows]))
    page.upright()
    page.fit(table)
    text = "A snapshot. Models on the line give the most correct answers for the money; the others are beaten."
    if len(rows) < len(order):
        text += f" Of {len(order):,} models, the frontier and the best ranked are shown, {len(rows)} in all."
    record.introduce(page, layout, "Cost against accuracy", text)
    chart = charts.new(page, "scatter", "marker_only", f"Success rate by {cost_title.lower()}")
    page.chart(chart, _HEIGHT)
    written = page.table(table, repeated=True)
    record.strike(page, layout, written, range(1, len(table)))
    _plot(chart, page, table, written, len(hull), rows.index(order[0]) if order[0] in rows else 0)


def _why(report: Report, row: int) -> str:
    field = report.field
    if field.status[row] == DOMINATED:
        return f"Beaten by {figures.shorten(report.name(field.outclassed_by(row)), 40)}"
    if field.status[row] == EXTENDED:
        return "Beaten by a mix of two others"
    cheaper = field.cheaper_neighbour(row)
    return "Nothing is cheaper" if cheaper is None else f"A step up from {figures.shorten(report.name(cheaper), 40)}"


def _plot(chart: Any, page: Page, table: list[Series], rows: range, efficient: int, leader: int) -> None:
    names, costs, rates = (series.values for series in table[:3])
    across = charts.money_axis(table[1].heading, costs, page.currency, lead=0.3)
    ends = {
        "min": max(math.floor(min(rates) * 10 - 0.2), 0) / 10,
        "max": min(math.ceil(max(rates) * 10 + 0.2), 10) / 10,
    }
    up = charts.axis("Correct", "0%", **ends)
    width, height = page.chart_width * _PLOT["width"], _HEIGHT * _PLOT["height"]
    points = [
        (charts.along(across, cost) * width, (1 - charts.along(up, rate)) * height)
        for cost, rate in zip(costs, rates, strict=True)
    ]

    def add(name: Any, part: range, marker: tuple[str, int, str], **more: Any) -> None:
        x, y = ([page.name, part[0], column, part[-1], column] for column in (1, 2))
        chart.add_series({"name": name, "categories": x, "values": y, "marker": charts.marker(*marker)} | more)

    if beaten := rows[efficient:]:
        add("Beaten", beaten, _BEATEN)
    add("Frontier", rows[:efficient], _EFFICIENT, line={"color": styles.PALETTE[0], "width": 1.25})
    add("Ranked first at the export", rows[leader : leader + 1], _LEADER)
    unlabelled = len(chart.series)
    # The ends of the frontier matter most after the leader. A small board has room to name everyone.
    everyone = range(len(rows) if len(rows) <= _MOST_LABELS else efficient)
    labelled = list(dict.fromkeys([leader, efficient - 1, 0, *everyone]))[:_MOST_LABELS]
    line = [
        (a + (c - a) * n / 12, b + (d - b) * n / 12)
        for (a, b), (c, d) in pairwise(points[:efficient])
        for n in range(12)
    ]
    sides = charts.place_labels([(names[at], *points[at]) for at in labelled], points + line, width, height)
    for at, side in zip(labelled, sides, strict=True):
        if side:
            font = charts.FONT | {"color": styles.INK if at < efficient else styles.GREY}
            marker = _LEADER if at == leader else _EFFICIENT if at < efficient else _BEATEN
            label = {"series_name": True, "position": side, "font": font}
            add([page.name, rows[at], 0], rows[at : at + 1], marker, data_labels=label)
    chart.set_x_axis(across)
    chart.set_y_axis(up)
    chart.set_plotarea({"layout": _PLOT})
    hidden = list(range(unlabelled, len(chart.series)))
    chart.set_legend({"position": "bottom", "font": charts.FONT, "delete_series": hidden})
