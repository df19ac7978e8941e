"""The first sheet: the recommendation, the assumptions, and the models in order."""

import datetime

from xlsxwriter.utility import xl_col_to_name

from percorrect.core import figures
from percorrect.export.workbook import cells, inputs, record, styles, verdict
from percorrect.export.workbook.cells import DASH, Series
from percorrect.export.workbook.layout import FIRST_ROW, Layout
from percorrect.export.workbook.page import Page
from percorrect.export.workbook.settings import Setting, settings
from percorrect.report import columns, method
from percorrect.report import verdict as sentences
from percorrect.report.column import Kind, Output
from percorrect.report.workings import chain_assumption

NAME = "Ranking"
TITLE = "AI models ranked by what a correct answer costs"


def write(page: Page, layout: Layout, day: datetime.date) -> None:
    """Write the sheet. It comes to the reader with everything above the table frozen, so that part is kept short."""
    report, shown = layout.report, [setting for setting in settings(layout.report) if setting.shown]
    outputs = [*layout.first_view, *([layout.reason] if layout.live or len(report.field.unranked) else [])]
    table = _table(layout, outputs)
    for series, setting in zip(table[1:], shown, strict=False):
        series.room = max(series.room, 62, cells.pixels(str(setting.value)) if setting.kind is Kind.MONEY else 0)
    page.fit(table)
    rates = "".join(f", 1 {code} = {rate:.6g} {report.currency}" for code, rate in report.catalog.rates.items())
    page.text(TITLE, styles.TITLE)
    sources = figures.listing([source.name for source in report.document.sources]) or "none"
    page.text(f"{day.day} {day:%B %Y}  ·  Source: {sources}  ·  Costs in {report.currency}{rates}")
    _verdict(page, layout)
    _settings(page, layout, shown)
    record.check(page, layout, assumes=inputs.assuming(layout, outputs))
    if layout.live:
        _link(layout, outputs, table, page.row + 2)
    rows = page.table(table, main=True, sorting=layout.live)
    inputs.strike_snapshots(page, layout, outputs, rows)
    page.mark(rows, range(len(table)), f"$A{rows.start + 1}=1", styles.WINNER)
    page.mark(rows, range(len(table)), f"ISTEXT($A{rows.start + 1})", styles.SMALL)
    page.gap()
    floor = "Unless a run log measured them, attempts assume independent tries, so they are a floor."
    page.text(f"{floor} A dash is unknown, not zero. Method defines every column and gives the limits.")


def _verdict(page: Page, layout: Layout) -> None:
    report, live = layout.report, layout.live
    headline, *rest = sentences.sentences(report)
    longest = max(map(report.name, report.field.ranked.tolist()), key=len, default="") if live else ""
    room = f"{longest} is cheapest, at $1,000.00 per correct answer."
    page.text(headline, styles.HEADLINE, verdict.headline(layout) if live else "", room=room)
    room = f"It leads while a wrong answer costs $10.00 to $100.00. Next is {longest}, at $1,000.00."
    page.text(" ".join(rest), styles.BODY, verdict.detail(layout) if live else "", room=room)
    if caveat := " ".join(filter(None, [method.why_unpriced(report), chain_assumption(report)])):
        page.text(caveat, {"font_color": styles.AMBER})
    if questions := [text for label, text in method.notices(report) if label == method.OPEN and report.priced]:
        page.text(f"{method.OPEN}: {' '.join(questions)}", styles.WARNING)


def _settings(page: Page, layout: Layout, shown: list[Setting]) -> None:
    """Side by side from column B, each under its label."""
    baseline = layout.report.ranking.baseline
    labels = [setting.label for setting in shown] + ["Baseline"] * (baseline is not None)
    label = page.formats.cell(styles.SMALL | styles.LEFT | {"valign": "bottom", "text_wrap": True})
    for place, text in enumerate(labels, 1):
        page.put(place, text, label)
    page.end_row(max(map(cells.lines, labels, page.widths[1:])), padding=6)
    for place, setting in enumerate(shown, 1):
        # Further decimals show only if they are typed.
        money = styles.money_format(page.currency, 2) + "####"
        number = {
            "num_format": money if setting.kind is Kind.MONEY else styles.number_format(setting.kind),
            "bold": True,
        }
        page.put(place, setting.value, page.formats.cell((styles.INPUT if layout.live else {}) | styles.LEFT | number))
        page.define(setting.name, page.address(page.row, place))
        if layout.live:
            page.sheet.data_validation(page.row, place, page.row, place, dict(setting.rule))
    if baseline is not None:
        page.put(len(labels), layout.report.name(baseline), page.formats.cell(styles.LEFT | {"bold": True}))
    page.sheet.set_selection(page.row, 1, page.row, 1)
    page.end_row(padding=8)


def _table(layout: Layout, outputs: list[Output]) -> list[Series]:
    rows, table = layout.report.rows.tolist(), []
    for output in outputs:
        series = layout.series(output)
        series.heading += " (snapshot)" * layout.is_snapshot(output)
        # A listed cost that cannot be used may be in another currency.
        usable = layout.values(layout.cost) if output is columns.LISTED_COST else series.values
        series.values = [DASH if usable[row] in (None, DASH) else series.values[row] for row in rows]
        series.room = 110 if output is layout.reason else 0
        # Widths allow for growth where there are formulas, which `_link` fills in once the first row is known.
        series.formulas = [""] * len(rows) if layout.live else ()
        table.append(series)
    if layout.live:
        lines = [FIRST_ROW + row + 1 for row in rows]
        table.append(Series("Row on Inputs", Kind.COUNT, lines, style=styles.SMALL))
    return table


def _link(layout: Layout, outputs: list[Output], table: list[Series], first: int) -> None:
    """Make each line find its row on Inputs, and fetch its cells from there."""
    pointers = [f"${xl_col_to_name(len(outputs))}{first + line}" for line in range(layout.size)]
    table[-1].formulas = [f"MATCH({line + 1},Lines,0)+ROW(INDEX(Lines,1))-1" for line in range(layout.size)]

    def fetch(key: str) -> str:
        return f"INDEX({layout.column(key)},@)"

    for series, output in zip(table, outputs, strict=False):
        formula = fetch(output.key)
        if output is columns.LISTED_COST:
            used = fetch(layout.cost.key)
            own = layout.fetched(f"IF({{has_cost}},{{listed_cost}}{{converted}},{used})")
            formula = f'IF(ISNUMBER({used}),{own},"{DASH}")'
        elif layout.is_input(output):
            formula = f'{formula}&""' if output.kind is Kind.TEXT else f'IF(ISNUMBER({formula}),{formula},"{DASH}")'
        series.formulas = [formula.replace("@", pointer) for pointer in pointers]
