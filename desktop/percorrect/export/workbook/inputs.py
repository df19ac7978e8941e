"""Inputs, and the further sheets that share its rows."""

from percorrect.core.figures import listing
from percorrect.export import hull, order, settings
from percorrect.export.workbook import record, styles, workings
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.layout import INPUTS, Layout
from percorrect.export.workbook.page import Page
from percorrect.loading.exported import YES, Name
from percorrect.report.column import Output

_RULES = {
    Name.RATES: settings.SHARE,
    Name.ERRORS: settings.SHARE,
    Name.TASKS: settings.AMOUNT | {"value": 1, "error_message": "Enter a number, 1 or more."},
    Name.COSTS: settings.AMOUNT,
    Name.EXCHANGE: settings.POSITIVE,
    **dict.fromkeys((Name.INPUT_PRICES, Name.CACHED_PRICES, Name.OUTPUT_PRICES), settings.AMOUNT),
    Name.FREE: settings.one_of(YES, "no"),
}
_HOW_TO_EDIT = (
    "Type over a yellow cell and the ranking follows. A blank or zero cost is unknown, not free. "
    "To drop a model, give a reason under “Set aside because” rather than deleting or sorting rows."
)


def _table(page: Page, layout: Layout) -> list[Series]:
    table = [layout.series(output) for output in layout.sheets[page.name]]
    for series, output in zip(table, layout.sheets[page.name], strict=True):
        series.formulas = layout.formulas(output, page.name)
    return table


def write(page: Page, layout: Layout) -> None:
    """The candidates as read, and the steps from them to a rank."""
    outputs, table = layout.sheets[INPUTS], _table(page, layout)
    for series, output in zip(table, outputs, strict=True):
        if layout.live:
            series.style = styles.INPUT if layout.is_input(output) else {}
        if output is layout.reason:
            series.room = 110
        if layout.is_input(output) and Name.CURRENCIES in layout.inputs:
            series.currency = ""
    page.fit(table)
    text = "The models as read, after any edits and discounts."
    record.introduce(page, layout, INPUTS, f"{text} {_HOW_TO_EDIT}" if layout.live else text, snapshots=False)
    rows = page.table(table, main=True)
    for place, (name, output) in enumerate(layout.inputs.items()):
        page.define(name, layout.cells(output.key))
        if layout.live and name in _RULES:
            page.sheet.data_validation(rows[0], place, rows[-1], place, dict(_RULES[name]))
    if workings.NOTE in outputs:
        page.define(Name.NOTES, layout.cells(workings.NOTE.key))
    if (baseline := layout.report.ranking.baseline) is not None:
        page.define(Name.BASELINE, layout.cell("name", baseline))
    if layout.live:
        _define_workings(page, layout)


def _define_workings(page: Page, layout: Layout) -> None:
    ranges = order.RANGES | {"Lines": "place"}
    for name, key in (ranges | (hull.RANGES if layout.has_live_frontier else {})).items():
        page.define(name, layout.cells(key))
    report = layout.report
    if report.priced and report.assumptions.volume and report.ranking.baseline is not None:
        page.define("BaselineMonthlyCost", layout.cell("monthly_cost", report.ranking.baseline))
        page.define("BaselineMonthlySpend", layout.cell("monthly_spend", report.ranking.baseline))


def write_further(page: Page, layout: Layout) -> None:
    """The columns that Inputs has no room for."""
    outputs, table = layout.sheets[page.name], _table(page, layout)
    page.fit(table)
    if not layout.live:
        text = "The figures that Ranking leaves out, in the order of Inputs."
    elif layout.is_snapshot(outputs[-1]):
        text = "Figures that percorrect worked out at the export, in the order of Inputs. They do not follow edits."
    else:
        text = "Live figures, in the order of Inputs."
    assumes, snapshots = assuming(layout, outputs), layout.is_snapshot(outputs[-1])
    record.introduce(page, layout, page.name, f"{text} Method defines each.", assumes=assumes, snapshots=snapshots)
    rows = page.table(table, main=True)
    strike_snapshots(page, layout, outputs, rows)
    page.mark(rows, range(len(table)), f"$B{rows.start + 1}=1", styles.WINNER)


def assuming(layout: Layout, outputs: list[Output]) -> str:
    """The snapshots among these columns that an assumption makes stale, as the subject of a sentence."""
    titles = [f"“{output.title}”" for output in outputs if output.assumes and layout.is_snapshot(output)]
    return f"{listing(titles)} {'is' if len(titles) == 1 else 'are'}" if titles else ""


def strike_snapshots(page: Page, layout: Layout, outputs: list[Output], rows: range) -> None:
    """Strike each snapshot column through while it is stale."""
    for place, output in enumerate(outputs):
        if layout.is_snapshot(output):
            record.strike(page, layout, rows, range(place, place + 1), assumes=output.assumes)
