"""Who wins at which wrong-answer cost."""

import math
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from percorrect.core import figures
from percorrect.economics.assumptions import Basis
from percorrect.economics.frontier import Band
from percorrect.economics.ranking import all_in_cost
from percorrect.export.workbook import charts, record, settings, styles, verdict
from percorrect.export.workbook.cells import DASH, Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import Page
from percorrect.report import columns, method
from percorrect.report.column import Kind
from percorrect.report.report import Report

NAME = "Sensitivity"
_TITLE = "Who wins when"
_BASES: dict[Basis, str] = {"correct": "per correct answer", "task": "per task"}
_LEADING = 6
_STEPS = 9


def write(page: Page, layout: Layout) -> None:
    """The leading models at a range of wrong-answer costs, and the exact bands on both bases."""
    report = layout.report
    if not report.ranking.bands:
        page.set_widths([470, 470])
        page.text(_TITLE, styles.TITLE)
        page.text(method.why_unpriced(report) or "Nothing was ranked at the export.", styles.BODY)
        return
    page.upright()
    models, amounts = _leading(report), _amounts(report)
    costs = _costs(layout, models, amounts)
    bands = {basis: _bands(report, basis) for basis in sorted(_BASES, key=lambda own: own != report.ranking.basis)}
    for series in costs[1:]:
        series.room = 60
    page.fit(costs, *(table[:3] for table in bands.values()))
    text = "The cheapest model depends on what a wrong answer costs you."
    live = " The chart and its table follow Inputs and the basis; the choice of models and the bands are snapshots."
    record.introduce(page, layout, _TITLE, text + live * layout.live)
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
    for basis, table in bands.items():
        page.heading(f"Cheapest of all models {_BASES[basis]}" + " (snapshot)" * layout.live, len(table[0].values) + 1)
        rows = page.table(table)
        record.strike(page, layout, rows, range(len(table)))
        page.define(verdict.BAND_STARTS[basis], page.address(rows[0], 1, rows[-1]))
        page.define(verdict.BAND_WORDS[basis], page.address(rows[0], 3, rows[-1]))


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


def _bands(report: Report, basis: Basis) -> list[Series]:
    def words(band: Band) -> str:
        start, end = report.round_money(band.start), report.round_money(band.end)
        if math.isinf(band.end):
            return f"{start} or more" if band.start else "any amount"
        return f"{start} to {end}" if band.start else f"under {end}"

    bands = report.field.bands(basis, report.ranking.review_cost)
    return [
        Series("Model", Kind.TEXT, [figures.shorten(report.candidates.names[band.winner], 50) for band in bands]),
        Series("From", Kind.MONEY, [band.start for band in bands]),
        Series("Up to", Kind.MONEY, [DASH if math.isinf(band.end) else band.end for band in bands]),
        Series("When a wrong answer costs", Kind.TEXT, list(map(words, bands)), span=3),
    ]


def _plot(chart: Any, page: Page, table: list[Series], amounts: list[float], rows: range) -> None:
    """Zero has no place on a logarithmic axis, so the chart starts at the next amount."""
    shapes = ("circle", "square", "diamond", "triangle") * 2
    for row, colour, shape in zip(rows, styles.PALETTE, shapes, strict=False):
        x, y = ([page.name, own, 2, own, len(table) - 1] for own in (rows.start - 1, row))
        line, marker = {"color": colour, "width": 1.5}, charts.marker(shape, 5, colour)
        chart.add_series({"name": [page.name, row, 0], "categories": x, "values": y, "line": line, "marker": marker})
    up = charts.money_axis("All-in cost", [cost for series in table[2:] for cost in series.values], page.currency)
    chart.set_x_axis(charts.money_axis("Cost of a wrong answer", amounts[1:], page.currency))
    # The figures move with the inputs, so Excel must be free to rescale.
    chart.set_y_axis({key: value for key, value in up.items() if key not in ("min", "max")})
    chart.set_legend({"position": "right", "font": charts.FONT})
