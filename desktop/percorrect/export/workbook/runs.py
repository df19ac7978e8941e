"""What only a run table can show: where the money goes, and who wins in each category."""

from collections.abc import Sequence
from typing import Any

from percorrect.core import figures
from percorrect.core.table import Floats
from percorrect.export.blocks import GREY
from percorrect.export.live import DASH
from percorrect.export.workbook import charts, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import Page
from percorrect.report.categories import ByCategory
from percorrect.report.column import Kind, is_unknown
from percorrect.report.spending import spending

SPENDING, CATEGORIES = "Where the money goes", "By category"
_MOST_BARS = 20
_CATEGORIES_ACROSS = 8
_COLOURS = (styles.PALETTE[0], styles.PALETTE[1], styles.PALETTE[5])


def _shown(values: Floats) -> list[Any]:
    return [DASH if is_unknown(value) else value for value in values.tolist()]


def _models(layout: Layout, rows: Sequence[int]) -> Series:
    return Series("Model", Kind.TEXT, [layout.report.name(row) for row in rows])


def spenders(layout: Layout) -> list[int]:
    """The ranked candidates whose spend a log divides up, in order."""
    parts = list(spending(layout.report).values())
    return [row for row in layout.report.ranking.order.tolist() if not is_unknown(parts[0][row])] if parts else []


def write_spending(page: Page, layout: Layout) -> None:
    """Cost per correct in its parts, as stacked bars."""
    report, rows = layout.report, spenders(layout)
    parts = [Series(label, Kind.MONEY, _shown(values[rows])) for label, values in spending(report).items()]
    total = Series("Cost per correct", Kind.MONEY, _shown(report.field.cost_per_correct[rows]), style={"bold": True})
    table = [_models(layout, rows), *parts, total]
    page.fit(table)
    text = (
        "A snapshot of what is paid for each correct answer, by what became of the attempts. Wrong answers are extra."
    )
    if len(rows) > _MOST_BARS:
        text += f" The chart shows the first {_MOST_BARS}."
    if len(rows) < len(report.ranking.order):
        text += " Chains and leaderboard rows have no attempts of their own, and are left out."
    record.introduce(page, layout, SPENDING, text)
    chart = charts.new(page, "bar", "stacked", "Cost per correct answer")
    page.chart(chart, 140 + 26 * min(len(rows), _MOST_BARS))
    written = page.table(table, repeated=True)
    record.strike(page, layout, written, range(1, len(table)))
    bars = written[:_MOST_BARS]
    for place, colour in enumerate(_COLOURS[: len(parts)], 1):
        plotted = page.plotted(name=([bars.start - 1], [place]), categories=(bars, [0]), values=(bars, [place]))
        chart.add_series(plotted | {"fill": {"color": colour}, "gap": 60})
    chart.set_y_axis({"reverse": True, "num_font": charts.FONT, "line": {"color": GREY}})
    amounts = charts.money_axis("", total.numbers[:_MOST_BARS].tolist(), page.currency, logarithmic=False)
    chart.set_x_axis(amounts | {"label_position": "high", "crossing": None, "line": {"none": True}})
    chart.set_legend({"position": "bottom", "font": charts.FONT})


def write_categories(page: Page, layout: Layout, found: ByCategory) -> None:
    """Each category's winner, then models against categories, a page's width at a time."""
    report, models = layout.report, _models(layout, found.rows.tolist())
    names, winners = [figures.shorten(name or "(blank)") for name in found.names], found.winners.tolist()

    def won(matrix: Floats) -> list[Any]:
        return [DASH if line < 0 else _shown(matrix[line, place : place + 1])[0] for place, line in enumerate(winners)]

    clear = [found.is_clear(place) for place in range(len(names))]
    leads = [
        DASH if line < 0 else "clear" if sure else "too close to call"
        for line, sure in zip(winners, clear, strict=True)
    ]
    all_in = f"All-in cost per {report.per}"
    summary = [
        Series("Cheapest all-in", Kind.TEXT, [DASH if line < 0 else models.values[line] for line in winners]),
        Series("Category", Kind.TEXT, names),
        Series("Correct", Kind.PERCENT, won(found.rate)),
        Series(all_in, Kind.MONEY, won(found.all_in)),
        Series("Lead", Kind.TEXT, leads),
    ]
    matrices = {
        all_in: (Kind.MONEY, found.all_in),
        "Times the category's lowest all-in cost": (Kind.MULTIPLE, found.ratio),
        "Correct": (Kind.PERCENT, found.rate),
    }
    starred = [line if sure else -1 for line, sure in zip(winners, clear, strict=True)]
    blocks = []
    for title, (kind, matrix) in matrices.items():
        for start in range(0, len(names), _CATEGORIES_ACROSS):
            places = range(start, min(start + _CATEGORIES_ACROSS, len(names)))
            own = [Series(names[at], kind, _shown(matrix[:, at]), winner=starred[at]) for at in places]
            blocks.append((title, [models, *own]))
    page.upright()
    page.fit(summary, *(table for _, table in blocks))
    when = f"when a wrong answer costs {report.round_money(report.ranking.wrong_cost)}"
    text = (
        f"A snapshot of the cheapest per {report.per} {when}, in bold where its lead is more than chance. {found.limit}"
    )
    record.introduce(page, layout, CATEGORIES, text.strip(), assumes="the winners are")
    record.strike(page, layout, page.table(summary), range(len(summary)), assumes=True)
    for title, table in blocks:
        page.heading(title, keep=len(models.values) + 1)
        record.strike(page, layout, page.table(table), range(1, len(table)))
