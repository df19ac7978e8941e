"""The buyer's own words, and what stands in for them until there are some."""

import datetime

from percorrect.core.figures import shorten
from percorrect.document.value import Citation
from percorrect.interpret.source import Interpretation
from percorrect.report.report import Report

UNTITLED = "Model selection"
_MOST_CITED = 4


def title(report: Report) -> str:
    """What the decision is called."""
    return shorten(report.document.cover.title, 200) or UNTITLED


def strapline(report: Report, day: datetime.date) -> str:
    """The line at the top of a page."""
    return f"{title(report)}  ·  {day.day} {day:%B %Y}  ·  {report.currency}"


def usual_citation(source: Interpretation) -> Citation:
    """A known board's name and address, or else the source's own name."""
    board = source.columns.roles.board or {}
    return Citation(f"{board['name']} leaderboard" if board else source.source.name, board.get("address", ""))


def citation(report: Report, source: Interpretation) -> Citation:
    """What the buyer said of a source, with the usual for whatever was left blank."""
    own, usual = report.document.cover.sources.get(source.source.name, Citation()), usual_citation(source)
    return Citation(own.title or usual.title, own.address or usual.address)


def cited(report: Report) -> str:
    """The sources, with their addresses."""
    found = list(dict.fromkeys(citation(report, source) for source in report.sources))
    named = [shorten(own.title, 120) + f" ({shorten(own.address, 200)})" * bool(own.address) for own in found]
    more = f"; and {len(named) - _MOST_CITED:,} more" if len(named) > _MOST_CITED else ""
    return "; ".join(named[:_MOST_CITED]) + more or "No source"


def notes(report: Report) -> dict[int, str]:
    """The note on each candidate that has one."""
    said = ((report.analysis.row_of(entry), own.note) for entry, own in report.analysis.selection.model_terms.items())
    return {row: note for row, note in said if note and row is not None}
