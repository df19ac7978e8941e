"""A report as an Excel workbook that keeps working without the app. `docs/workbook.md` describes it."""

import datetime
import io
from collections.abc import Mapping

import xlsxwriter

from percorrect import __version__
from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.export import decision, ranking_page
from percorrect.export.live import writable
from percorrect.export.plan import exportable
from percorrect.export.workbook import blocks, frontier, inputs, method, ranking, record, runs, sensitivity, steps
from percorrect.export.workbook import plan as plan_sheets
from percorrect.export.workbook.layout import INPUTS, MOST_DETAILED, Layout
from percorrect.export.workbook.packing import pack
from percorrect.export.workbook.page import Page, Writer
from percorrect.export.workbook.styles import Formats
from percorrect.report import cover
from percorrect.report.categories import by_category
from percorrect.report.report import Report

DECISION = "Decision"


def build(report: Report) -> bytes:
    """The content of an .xlsx file."""
    day = datetime.date.today()
    if plan := exportable(report):
        return _build(report, plan_sheets.sheets(plan, DECISION, day))
    if len(report.candidates) > limits.CANDIDATES:
        raise InputError(f"A workbook holds at most {limits.CANDIDATES:,} models. Export CSV instead.")
    return _build(report, _sheets(Layout(report), day))


def _build(report: Report, sheets: Mapping[str, Writer]) -> bytes:
    book = xlsxwriter.Workbook(io.BytesIO(), {"in_memory": True})
    book.set_properties({"title": writable(cover.title(report)), "comments": f"Exported by percorrect {__version__}"})
    formats, written = Formats(book), []
    for name, write in sheets.items():
        page = Page(book, formats, name, report.currency)
        write(page)
        page.finish()
        written.append(page.data)
    return pack(book, written)


def _sheets(layout: Layout, day: datetime.date) -> dict[str, Writer]:
    """The sheets that the data can fill, in order."""
    report, opening = layout.report, decision.blocks(layout.standing, day)
    sheets: dict[str, Writer] = {
        DECISION: lambda page: blocks.write(page, layout, opening),
        ranking_page.TITLE: lambda page: ranking.write(page, layout, day),
        INPUTS: lambda page: inputs.write(page, layout),
        sensitivity.NAME: lambda page: sensitivity.write(page, layout),
    }
    if report.ranking.leader is not None:
        sheets[frontier.NAME] = lambda page: frontier.write(page, layout)
    if runs.spenders(layout):
        sheets[runs.SPENDING] = lambda page: runs.write_spending(page, layout)
    if found := by_category(report):
        sheets[runs.CATEGORIES] = lambda page: runs.write_categories(page, layout, found)
    if layout.size <= MOST_DETAILED:
        sheets |= {name: lambda page: inputs.write_further(page, layout) for name in layout.sheets if name != INPUTS}
    if layout.live:
        # The sheets before it add to the steps as they are written.
        sheets[steps.NAME] = lambda page: steps.write(page, layout)
    sheets[method.NAME] = lambda page: method.write(page, layout, day)
    sheets[record.NAME] = lambda page: record.write(page, layout)
    return sheets
