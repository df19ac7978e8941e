"""A report as an Excel workbook that keeps working without the app. `docs/workbook.md` describes it."""

import datetime
import io
import tempfile
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from functools import partial

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from percorrect import __version__
from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.export import decision, ranking_page
from percorrect.export.live import writable
from percorrect.export.plan import exportable
from percorrect.export.workbook import blocks, frontier, inputs, method, ranking, record, runs, sensitivity, steps
from percorrect.export.workbook import plan as plan_sheets
from percorrect.export.workbook.layout import INPUTS, MOST_DETAILED, Layout
from percorrect.export.workbook.page import Page
from percorrect.export.workbook.styles import Formats
from percorrect.report import cover
from percorrect.report.categories import by_category
from percorrect.report.report import Report

# Past this many models, rows go to temporary files as they are written instead of staying in memory.
MOST_IN_MEMORY = 10_000
DECISION = "Decision"
Writer = Callable[..., None]


def build(report: Report) -> bytes:
    """The content of an .xlsx file."""
    if plan := exportable(report):
        return _build(report, plan_sheets.sheets(plan, DECISION, datetime.date.today()), None)
    if len(report.candidates) > limits.CANDIDATES:
        raise InputError(f"A workbook holds at most {limits.CANDIDATES:,} models. Export CSV instead.")
    layout = Layout(report)
    try:
        with tempfile.TemporaryDirectory() if layout.size > MOST_IN_MEMORY else nullcontext() as scratch:
            return _build(
                report, {name: partial(write, layout=layout) for name, write in _sheets(layout).items()}, scratch
            )
    except (OSError, FileCreateError) as error:
        raise InputError("Could not make the workbook: the folder for temporary files is full or read-only.") from error


def _build(report: Report, sheets: Mapping[str, Callable[[Page], None]], scratch: str | None) -> bytes:
    content = io.BytesIO()
    options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True} if scratch else {"in_memory": True}
    title = writable(cover.title(report))
    book = xlsxwriter.Workbook(content, options)
    book.set_properties({"title": title, "comments": f"Exported by percorrect {__version__}"})
    formats = Formats(book)
    try:
        for name, write in sheets.items():
            page = Page(book, formats, name, report.currency)
            write(page)
            page.finish()
        progress.report("Packing the workbook")
        book.close()
    finally:
        # A cancelled workbook is never closed, and XlsxWriter has no other way to let go of its temporary files.
        for sheet in book.worksheets() if scratch else ():
            with suppress(OSError):
                sheet.row_data_fh.close()
    return content.getvalue()


def _sheets(layout: Layout) -> dict[str, Writer]:
    """The sheets that the data can fill, in order."""
    report, day = layout.report, datetime.date.today()
    sheets: dict[str, Writer] = {
        DECISION: partial(blocks.write, blocks=decision.blocks(layout.standing, day)),
        ranking_page.TITLE: partial(ranking.write, day=day),
        INPUTS: inputs.write,
        sensitivity.NAME: sensitivity.write,
    }
    if report.ranking.leader is not None:
        sheets[frontier.NAME] = frontier.write
    if runs.spenders(layout):
        sheets[runs.SPENDING] = runs.write_spending
    if found := by_category(report):
        sheets[runs.CATEGORIES] = partial(runs.write_categories, found=found)
    if layout.size <= MOST_DETAILED:
        sheets |= {name: inputs.write_further for name in layout.sheets if name != INPUTS}
    if layout.live:
        # The sheets before it add to the steps as they are written.
        sheets[steps.NAME] = steps.write
    return sheets | {method.NAME: partial(method.write, day=day), record.NAME: record.write}
