"""Who wins at which wrong-answer cost."""

import math
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from percorrect.core import figures
from percorrect.economics.ranking import all_in_cost
from percorrect.export import hull, settings
from percorrect.export.live import DASH, Live, is_known, when, words
from percorrect.export.workbook import charts, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import Page
from percorrect.report import columns, method
from percorrect.report.column import Kind
from percorrect.report.report import Report

NAME = "Sensitivity"
_TITLE = "Who wins when"
_SPARE_BANDS = 4
_LEADING = 6
_STEPS = 9


def write(page: Page, layout: Layout) -> None:
    """The leading models at a range of wrong-answer costs, and the exact bands."""
    report = layout.report
    if not report.ranking.bands:
        page.set_widths([470, 470])
        page.text(_TITLE, styles.TITLE)
        page.text(method.why_unpriced(report) or "Nothing was ranked at the export.", styles.BODY)
        return
    page.upright()
    models, amounts = _leading(report), _amounts(report)
    costs = _costs(layout, models, amounts)
    for series in costs[1:]:
        series.room = 60
    bands = _bands(layout)
    page.fit(costs, bands)
    text = "The cheapest model depends on what a wrong answer costs you."
    live = " The figures follow the inputs, but the chart keeps the models that led at the export."
    is_snapshot = layout.is_snapshot(hull.BAND_START)
    record.introduce(page, layout, _TITLE, text + live * layout.live, assumes="the bands are", snapshots=is_snapshot)
    chart = charts.new(page, "scatter", "straight_with_markers", "All-in cost of the leading models")
    page.chart(chart, 460)
    page.heading("All-in cost when a wrong answer costs…", len(models) + 1)
    header = page.row
    if layout.live:
        _link(layout, models, costs, header)
        page.sheet.data_validation(header, 1, header, len(amounts), dict(settings.AMOUNT))
    rows = page.table(costs)
    span = f"B${rows.start + 1}:B${rows.stop}"
    page.mark(rows, range(1, len(costs)), f"B{rows.start + 1}=MIN({span})", styles.WINNER)
    page.text("The lowest in each column is in bold." + " Type over an amount to try another." * layout.live)
    _plot(chart, page, costs, amounts, rows)
    per = words("The best buy of all, per ", when(layout.standing.per_task, "task", "correct answer"))
    page.heading("Winner bands" + " (snapshot)" * is_snapshot, len(bands[0].values) + 2)
    more = when(layout.standing.band_count > len(bands[0].values), " Further models win at higher amounts.")
    said = words(per, ", by what a wrong answer costs.", more)
    page.text(said.value, formula=layout.formula(said))
    page.table(bands)


def _leading(report: Report) -> list[int]:
    """The leader and the bands' winners, made up with the next best, from the least accurate to the most."""
    ranking = report.ranking
    winners = [band.winner for band in ranking.bands]
    places = np.linspace(0, len(winners) - 1, min(len(winners), len(styles.PALETTE) - 1)).round().astype(int)
    chosen = list(dict.fromkeys([int(ranking.order[0]), *(winners[place] for place in places)]))
    filled = list(dict.fromkeys([*chosen, *ranking.order[:_LEADING].tolist()]))[: max(_LEADING, len(chosen))]
    return sorted(filled, key=lambda row: report.field.rate[row])


def _amounts(report: Report) -> list[float]:
    """Zero, then round amounts from below the first switch to above the last, around the user's own."""
    marks = [mark for mark in (report.ranking.wrong_cost, *(band.start for band in report.ranking.bands)) if mark > 0]
    marks = marks or [float(np.nanmax(report.field.cost)) or 1.0]
    low = math.floor(math.log10(min(marks) / 1.5))
    high = max(math.ceil(math.log10(max(marks) * 1.5)), low + 2)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        amounts = [float(f"{lead}e{power}") for power in range(low, high) for lead in leads]
        if len(amounts) < _STEPS:
            break
    return [0.0, *amounts[:: math.ceil(len(amounts) / (_STEPS - 1))], float(f"1e{high}")]


def _costs(layout: Layout, models: list[int], amounts: list[float]) -> list[Series]:
    report, field = layout.report, layout.report.field
    table = [Series("Model", Kind.TEXT, [figures.shorten(report.candidates.names[row], 50) for row in models])]
    for amount in amounts:
        costs = all_in_cost(
            field.cost[models] + report.ranking.review_cost, field.rate[models], amount, report.ranking.basis
        )
        table.append(Series(report.money(amount), Kind.MONEY, costs.tolist(), heading_number=amount))
    return table


def _link(layout: Layout, models: list[int], table: list[Series], header: int) -> None:
    for place, series in enumerate(table[1:], 1):
        formula = columns.ALL_IN.formula.replace("WrongAnswerCost", f"{xl_col_to_name(place)}${header + 1}")
        series.formulas = [layout.expand(columns.ALL_IN, formula, NAME, row) for row in models]
        series.heading_style = styles.INPUT


def _bands(layout: Layout) -> list[Series]:
    standing, slots = layout.standing, len(layout.report.ranking.bands) + _SPARE_BANDS * layout.has_live_frontier
    winners = [standing.winner(f"Band{number + 1}", Live(number + 1)) for number in range(min(slots, layout.size))]

    def series(heading: str, kind: Kind, contents: list[Live]) -> Series:
        shown = [when(is_known(winner.row), own) for winner, own in zip(winners, contents, strict=True)]
        return Series(heading, kind, [own.value for own in shown], list(map(layout.formula, shown)))

    return [
        series("Model", Kind.TEXT, [standing.name(winner.row) for winner in winners]),
        series("From", Kind.MONEY, [winner.start for winner in winners]),
        series("Up to", Kind.MONEY, [when(is_known(winner.end), winner.end, DASH) for winner in winners]),
    ]


def _plot(chart: Any, page: Page, table: list[Series], amounts: list[float], rows: range) -> None:
    """Zero has no place on a logarithmic axis, so the chart starts at the next amount."""
    shapes, across = ("circle", "square", "diamond", "triangle") * 2, range(2, len(table))
    for row, colour, shape in zip(rows, styles.PALETTE, shapes, strict=False):
        plotted = page.plotted(name=([row], [0]), categories=([rows.start - 1], across), values=([row], across))
        line, marker = {"color": colour, "width": 1.5}, charts.marker(shape, 5, colour)
        chart.add_series(plotted | {"line": line, "marker": marker})
    up = charts.money_axis("All-in cost", [cost for series in table[2:] for cost in series.values], page.currency)
    chart.set_x_axis(charts.money_axis("Cost of a wrong answer", amounts[1:], page.currency))
    chart.set_y_axis(charts.rescaling(up))
    chart.set_legend({"position": "right", "font": charts.FONT})
