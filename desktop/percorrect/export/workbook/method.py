"""The sheet that lets a reader check the rest."""

import datetime
from collections.abc import Iterable, Iterator

from percorrect import __version__
from percorrect.export import hull
from percorrect.export.workbook import cells, record, styles
from percorrect.export.workbook.layout import MOST_LIVE, Layout
from percorrect.export.workbook.page import HOW_TO_PRINT, Page
from percorrect.report import cover, method, verdict
from percorrect.report.method import Entry
from percorrect.report.report import Report

NAME = "Method"
_WIDTHS = (190, 560)
_BANDS = "The range of wrong-answer costs over which one model is cheapest. The switch points are exact, not sampled."


def write(page: Page, layout: Layout, day: datetime.date) -> None:
    """Write the sheet."""
    report = layout.report
    start(page, day)
    headline, *rest = verdict.sentences(report)
    section(page, "Recommendation at the export", [("Verdict", headline), ("Detail", " ".join(rest))])
    section(page, "Assumptions", method.assumptions(report))
    section(page, "Notices", method.notices(report))
    provenance(page, report)
    section(page, "Definitions", _definitions(layout))
    section(page, "Using this workbook", _usage(layout))


def start(page: Page, day: datetime.date) -> None:
    """The top of the sheet."""
    page.set_widths(_WIDTHS)
    page.upright()
    page.text(NAME, styles.TITLE)
    page.sheet.repeat_rows(0)
    page.text(f"Exported by percorrect {__version__} on {day.day} {day:%B %Y}. This sheet describes that moment.")
    page.text(HOW_TO_PRINT)


def provenance(page: Page, report: Report) -> None:
    """Where the figures come from, and how far they go."""
    if notes := cover.notes(report):
        section(page, "Notes on models", ((report.name(row), note) for row, note in notes.items()))
    section(page, "Limits", (_split(limit) for limit in method.LIMITS))
    section(page, "Sources", method.sources(report))
    section(page, "Filters", method.filters(report))
    section(page, "Manual edits", method.edits(report))


def _split(limit: str) -> Entry:
    claim, _, why = limit.partition(". ")
    return claim, why


def section(page: Page, title: str, entries: Iterable[Entry]) -> None:
    """A heading, and labelled paragraphs."""
    page.heading(title, keep=2)
    style = styles.CELL | {"text_wrap": True, "valign": "top"}
    formats = page.formats.cell(style | {"bold": True}), page.formats.cell(style)
    for entry in list(entries) or [("None", "")]:
        for place, text in enumerate(entry):
            page.put(place, text, formats[place])
        page.end_row(max(map(cells.lines, entry, _WIDTHS, (10.5, 10))))


def _definitions(layout: Layout) -> Iterator[Entry]:
    report = layout.report
    homed = (output for outputs in layout.sheets.values() for output in outputs)
    for output in {output.key: output for output in (*layout.ranking_columns, *homed)}.values():
        yield output.heading(report), output.explanation + " A snapshot." * layout.is_snapshot(output)
    if report.ranking.bands:
        yield "Winner bands", _BANDS + " A snapshot." * layout.is_snapshot(hull.BAND_START)


def _usage(layout: Layout) -> Iterator[Entry]:
    if layout.live:
        yield "Yellow cells", "These are yours to change, on Decision and on Inputs. The choice and every sum follow."
        yield (
            "Snapshots",
            "These were worked out by percorrect, and do not follow changes. The check line on their sheets compares "
            f"the inputs with a copy on the hidden sheet “{record.NAME}”, and a stale snapshot is struck through.",
        )
    else:
        yield "Values only", f"Formulas are written for 1 to {MOST_LIVE:,} models. Nothing here recalculates."
    yield "Back in percorrect", "Open this workbook there to add models, or to work everything out again."
