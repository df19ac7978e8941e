"""The models in order, and under them those that are not ranked."""

import datetime

from percorrect.export import live, ranking_page
from percorrect.export.live import DASH, Live, is_known, when, words
from percorrect.export.ranking_page import UNRANKED, YEARLY
from percorrect.export.workbook import cells, inputs, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import WIDEST, Page
from percorrect.report import columns, cover, method
from percorrect.report.column import Kind, Output
from percorrect.report.workings import chain_assumption

# Pixels. The figures get what they need first.
_LEAST_FOR_TEXT, _FOR_REASONS = 180, 250
# Widths are estimated generously, so text this much wider than its column still fits on a line.
_SQUEEZE = 1.1


def write(page: Page, layout: Layout, day: datetime.date) -> None:
    """Write the sheet. Everything above the table is frozen, so that part is kept short."""
    report, standing = layout.report, layout.standing
    outputs = [*layout.ranking_columns, *([layout.reason] if layout.live or len(report.field.unranked) else [])]
    table = [_series(layout, output) for output in outputs]
    page.print_with_the_book()
    fit(page, table)
    page.text(f"{page.name}  ·  {cover.strapline(report, day)}")
    for said, style in ((standing.headline, styles.HEADLINE), (_basis(layout), styles.SMALL)):
        page.text(said.value, style, layout.formula(said))
    if not layout.live or any(map(layout.is_snapshot, outputs)):
        record.check(page, layout, assumes=inputs.assuming(layout, outputs))
    rows = page.table(table, main=True, sorting=layout.live)
    inputs.strike_snapshots(page, layout, outputs, rows)
    rank, name, across = f"$A{rows.start + 1}", f"$B{rows.start + 1}", range(len(table))
    is_chosen = standing.has_choice.code if layout.live else str(standing.has_choice.value).upper()
    page.mark(rows, across, f"AND({rank}=1,{is_chosen})", styles.WINNER)
    page.mark(rows, across, f'AND({rank}="",{name}<>"")', styles.DIVIDER)
    page.mark(rows, across, f'{rank}="{DASH}"', styles.SMALL)
    page.gap()
    page.text(f"{ranking_page.FOOTNOTE} Method defines every column. {chain_assumption(report)}".strip())


def _basis(layout: Layout) -> Live:
    """What the order rests on."""
    standing = layout.standing
    if not layout.report.priced:
        return Live(method.why_unpriced(layout.report))
    priced = words("In order of all-in cost, with a wrong answer at ", standing.money(standing.wrong_cost), ".")
    return when(is_known(standing.wrong_cost), priced, ranking_page.UNPRICED)


def fit(page: Page, table: list[Series]) -> None:
    """Reasons and names give way rather than make the sheet wider than a small screen."""
    widths = [series.width(page.currency) for series in table]
    for place in (len(table) - 1, 1) if table[-1].heading == ranking_page.REASON else (1,):
        need = max(widths[place], _LEAST_FOR_TEXT)
        least = _LEAST_FOR_TEXT if place == 1 else min(need, _FOR_REASONS)
        widths[place] = max(need - max(sum(widths) - widths[place] + need + len(widths) - WIDEST, 0), least)
        if max(map(cells.pixels, table[place].longest), default=0) < _SQUEEZE * widths[place]:
            table[place].style = styles.ON_ONE_LINE
    page.set_widths(widths)


def _series(layout: Layout, output: Output) -> Series:
    """A column in the order of the ranking, with a line between the ranked and the rest."""
    report, series = layout.report, layout.series(output)
    values = [DASH if own is None else own for own in map(series.values.__getitem__, report.rows.tolist())]
    series.heading += " (snapshot)" * layout.is_snapshot(output)
    series.is_rough = output is YEARLY
    series.values = values = ranking_page.rounded(values) if series.is_rough else values
    if layout.live or len(report.field.unranked):
        values.insert(len(report.ranking.order), UNRANKED * (output is columns.NAME and len(report.field.unranked) > 0))
    if layout.live:
        formula = _formula(layout, output)
        series.formulas = [formula.replace("@", str(line + 1)) for line in range(len(values))]
    return series


def _formula(layout: Layout, output: Output) -> str:
    """With @ for the number of the line."""
    cell = f"INDEX({layout.lookup(output.key)},MATCH(@,{layout.lookup('place')},0))"
    if output is YEARLY:
        cell = f"IF(ISNUMBER({cell}),{live.rough(Live(0, cell)).code},{cell})"
    elif layout.is_input(output):
        cell = f'{cell}&""' if output.kind is Kind.TEXT else f'IF(ISNUMBER({cell}),{cell},"{DASH}")'
    ranked = layout.standing.ranked.code
    divider = f'IF({ranked}<{layout.size},"{UNRANKED}","")' if output is columns.NAME else '""'
    return f"IF({ranked}+1=@,{divider},{cell})"
