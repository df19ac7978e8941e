"""A hidden copy of the inputs as exported, and the checks that tell from it when a snapshot is stale."""

from xlsxwriter.utility import xl_rowcol_to_cell

from percorrect.economics.attempts import MEASURED_SUCCESS
from percorrect.export.settings import CHANGED, EDITED, Setting, settings
from percorrect.export.workbook import styles
from percorrect.export.workbook.layout import MOST_DETAILED, MOST_LIVE, Layout
from percorrect.export.workbook.page import HOW_TO_PRINT, Page
from percorrect.loading.exported import EXPORTED, FORMAT, Name
from percorrect.report import cover
from percorrect.report.report import Report
from percorrect.report.workings import chain_assumption

NAME = "As exported"


def write(page: Page, layout: Layout) -> None:
    """Write the sheet, and define its names."""
    report, given = layout.report, settings(layout.report)
    compared = {name: output for name, output in layout.inputs.items() if layout.live and name is not Name.MODELS}
    page.set_widths([170] * max(len(compared), 2))
    describe(
        page, report, report.cost_unit if report.priced or report.cost_unit == "total" else "", _caveat(report), given
    )
    if not layout.live:
        return
    rows = page.table([layout.series(output) for output in compared.values()])
    copies = (page.address(rows[0], place, rows[-1]) for place in range(len(compared)))
    edits = [f"SUMPRODUCT(--({name}<>{copy}))>0" for name, copy in zip(compared, copies, strict=True)]
    changes = {setting.name: differs(setting) for setting in given if setting.shown}
    # The minimum rate and the tokens change the models, as an edit does.
    edits += [
        changes.pop(own)
        for own in (Name.MIN_RATE, Name.TOKENS_IN, Name.TOKENS_CACHED, Name.TOKENS_OUT)
        if own in changes
    ]
    put(page, EDITED, False, f"IFERROR(OR({','.join(edits)}),TRUE)")
    put(page, CHANGED, False, f"OR({EDITED},{','.join(changes.values())})")


def put(page: Page, name: str, value: object, formula: str = "") -> None:
    """A named cell on a row of its own."""
    page.put(0, name, styles.UNFORMATTED)
    page.put(1, value, styles.UNFORMATTED, formula)
    page.define(name, page.address(page.row, 1))
    page.end_row()


def describe(page: Page, report: Report, unit: str, caveat: str, given: list[Setting]) -> None:
    """Hide the sheet, and write what the app needs to read the workbook back."""
    page.sheet.hide()
    put(page, Name.FORMAT, FORMAT)
    put(page, Name.COST_UNIT, unit)
    put(page, Name.CURRENCY, report.currency)
    put(page, Name.CAVEAT, caveat)
    put(page, Name.TITLE, report.document.cover.title)
    put(page, Name.PREPARED_BY, report.document.cover.prepared_by)
    put(page, Name.SOURCES, cover.cited(report))
    for setting in given:
        put(page, EXPORTED + setting.name, setting.value)


def differs(setting: Setting) -> str:
    """The test for a setting that has changed. A blank equals zero, but only one of them is a price."""
    return f"OR({setting.name}<>{EXPORTED}{setting.name},ISNUMBER({setting.name})<>ISNUMBER({EXPORTED}{setting.name}))"


def _caveat(report: Report) -> str:
    """What the app must still say when it has only the workbook's totals."""
    lost = "An exported workbook has each model's totals but not its attempts, so nothing here is measured try by try."
    measured = any(isinstance(curve, list) for curve in report.candidates.extras.get(MEASURED_SUCCESS, ()))
    return " ".join(filter(None, [lost if measured else "", chain_assumption(report)]))


def check(page: Page, layout: Layout, *, assumes: str = "") -> None:
    """The line that says whether a sheet's snapshots still hold. `assumes` names those that assumptions affect."""
    if not layout.live:
        why = f"Formulas are written for up to {MOST_LIVE:,} models, and there are {layout.size:,}. " * bool(
            layout.size
        )
        rest = " Export CSV for the further columns." * (layout.size > MOST_DETAILED)
        page.text(f"{why}This workbook holds values only: changing a cell recalculates nothing.{rest}", styles.WARNING)
        return
    current = "Check: snapshots are current."
    again = "Open this workbook in percorrect and export it again."
    stale = f"Check: STALE. Inputs were edited, and snapshots still show the export's figures. {again}"
    moved = f'IF({CHANGED},"Check: STALE. An assumption was changed, and {assumes} still as exported.","{current}")'
    row, unedited = page.row, moved if assumes else f'"{current}"'
    page.text(current, formula=f'IF({EDITED},"{stale}",{unedited})', room=stale)
    page.mark(range(row, row + 1), range(1), f'{xl_rowcol_to_cell(row, 0, True, True)}<>"{current}"', styles.WARNING)


def strike(page: Page, layout: Layout, rows: range, columns: range, *, assumes: bool = False) -> None:
    """Strike snapshots through while they are stale."""
    if layout.live:
        page.mark(rows, columns, CHANGED if assumes else EDITED, styles.STALE)


def introduce(page: Page, layout: Layout, title: str, text: str, *, assumes: str = "", snapshots: bool = True) -> None:
    """The four rows that a sheet starts with. One without `snapshots` has nothing to check."""
    page.text(title, styles.TITLE)
    page.text(f"{text} {chain_assumption(layout.report)}".strip() + f" {HOW_TO_PRINT}")
    if snapshots or not layout.live:
        check(page, layout, assumes=assumes)
    else:
        page.gap()
    page.gap()
