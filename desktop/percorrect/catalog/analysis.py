"""A document, read: from its tables to the field of candidates, with everything there is to tell or ask."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from percorrect.catalog.cautions import cautions
from percorrect.catalog.selection import Selection
from percorrect.core import progress
from percorrect.core.figures import shorten
from percorrect.document.value import Document
from percorrect.economics.candidates import Candidates
from percorrect.economics.field import Field
from percorrect.interpret.boards.board import read_board
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Notice
from percorrect.interpret.runs.attempts import join, read_attempts
from percorrect.interpret.runs.rollup import roll_up


@dataclass(frozen=True, eq=False)
class Reading:
    """The slow part, which only a change to the tables or to how they are read repeats."""

    views: list[View]
    candidates: Candidates
    notices: list[Notice]


@dataclass(frozen=True, eq=False)
class Analysis:
    """What a document's tables and choices come to, whatever its assumptions."""

    document: Document
    reading: Reading
    field: Field
    currency: str
    # The most pressing first.
    notices: list[Notice]
    # Rows and names that filters keep out of the field.
    filtered_out: int

    @cached_property
    def cost_unit(self) -> str:
        """The unit that all listed costs are in, or "task" if they differ."""
        found = self.field.candidates
        units = set(found.unit[found.listed_cost > 0]) or set(found.unit)
        if not self.field.priced:
            units = set(found.unit[self.field.ranked]) or units
        return str(units.pop()) if len(units) == 1 else "task"

    def reads(self, document: Document) -> bool:
        """Whether the reading holds for another document."""
        return self.document.sources == document.sources and self.document.logs == document.logs

    def fits(self, document: Document) -> bool:
        """Whether all of this holds for another document, which then differs only in its assumptions."""
        return self.reads(document) and self.document.choices == document.choices


def analyse(document: Document, previous: Analysis | None = None) -> Analysis:
    """Read a document, reusing what still holds of an earlier analysis."""
    if previous and previous.fits(document):
        return previous
    reading = previous.reading if previous and previous.reads(document) else _read(document)
    selection = Selection(reading.candidates, document.choices)
    field = Field(selection.candidates, priced=selection.priced, currency=selection.currency)
    notices = sorted([*reading.notices, *selection.notices, *cautions(field)], key=lambda notice: notice.level)
    filtered_out = selection.hidden + sum(view.filtered_out for view in reading.views)
    return Analysis(document, reading, field, selection.currency, notices, filtered_out)


def _read(document: Document) -> Reading:
    views, parts, logs = [], [], []
    for place, source in enumerate(document.sources):
        progress.report(f"Reading the columns of {source.name}")
        view = View(source, place, shorten(source.name, 30) if len(document.sources) > 1 else "")
        views.append(view)
        view.select_rows()
        if len(view.rows) and view.roles.is_run:
            logs.append(read_attempts(view, document.logs))
        elif len(view.rows):
            parts.append(read_board(view, document.logs))
        view.describe()
    notices = [notice for view in views for notice in view.notices]
    if logs := [log for log in logs if len(log.rows.task)]:
        progress.report("Adding up the attempts")
        candidates, told = roll_up(join(logs), document.logs)
        parts.append(candidates)
        notices += told
    return Reading(views, Candidates.concat(parts), notices)
