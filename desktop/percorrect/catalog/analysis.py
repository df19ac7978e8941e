"""A document, read: from its tables to the field of candidates, with everything there is to tell or ask."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from percorrect.catalog import doubts
from percorrect.catalog.catalog import Catalog, inputs
from percorrect.catalog.cautions import cautions
from percorrect.catalog.mix import catalog_of
from percorrect.catalog.terms import Selection
from percorrect.core.arrays import rows_of_each
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Notice
from percorrect.core.table import Ints
from percorrect.document.value import Document
from percorrect.economics.field import Field
from percorrect.interpret.readings import Reading, Topic


@dataclass(frozen=True, eq=False)
class Analysis:
    """What a document's tables and terms come to, whatever a wrong answer costs. Rows are the field's."""

    document: Document
    catalog: Catalog
    selection: Selection
    field: Field
    readings: list[Reading]
    # The readings' own among them, and the most pressing first.
    notices: list[Notice]
    # With several workloads, the analysis of each.
    family: tuple["Analysis", ...] = ()

    @cached_property
    def inputs(self) -> tuple[object, ...]:
        """What it was made from."""
        return _inputs(self.document)

    @property
    def filtered_out(self) -> int:
        """The rows and names that filters keep out of the field."""
        return self.selection.hidden + sum(source.filtered_out for source in self.catalog.sources)

    @cached_property
    def cost_unit(self) -> str:
        """The unit that all listed costs are in, or "task" if they differ."""
        found = self.field.candidates
        units = set(rows_of_each(found.unit[found.listed_cost > 0]) or rows_of_each(found.unit))
        if not self.field.priced:
            units = set(rows_of_each(found.unit[self.field.ranked])) or units
        return str(units.pop()) if len(units) == 1 else "task"

    def find(self, model: ModelName) -> list[int]:
        """The rows that a name means."""
        return [row for entry in self.selection.find(model) if (row := self.row_of(entry)) is not None]

    def row_of(self, entry: int) -> int | None:
        """An entry's row, unless it is filtered out."""
        entries = self.field.candidates.entries
        row = int(np.searchsorted(entries, entry))
        return row if row < len(entries) and entries[row] == entry else None

    def model(self, row: int, *, alone: bool = False) -> ModelName:
        """The name of a row's model. Unless it is to stand `alone`, it finds that model in other sources too."""
        return self.selection.name(int(self.field.candidates.entries[row]), alone=alone)

    def cell_row(self, row: int) -> tuple[int, int] | None:
        """The source and row id of a candidate that is a single row of the Data sheet."""
        entry = int(self.field.candidates.entries[row])
        found = self.catalog.roster.row(entry) if entry < len(self.catalog.roster) else None
        return None if found and self.catalog.sources[found[0]].metric_columns else found

    def fits(self, document: Document) -> bool:
        """Whether all of this holds for another document."""
        return is_alike(self.document, document)


def is_alike(one: Document, other: Document) -> bool:
    """Whether two documents differ only in what a Ranking assumes."""
    return _inputs(one) == _inputs(other) and _of_each_workload(one) == _of_each_workload(other)


def _of_each_workload(document: Document) -> list[tuple[object, ...]]:
    return [(own.tokens, own.mix, own.min_rate) for own in document.workloads]


def _inputs(document: Document) -> tuple[object, ...]:
    """What the analysis of the active workload depends on."""
    terms = replace(document.terms, baseline=None, switching_cost=None)
    return (
        inputs(document),
        terms,
        document.workload.min_rate,
        document.name_filter,
        document.chains,
        document.found_chains,
        document.check,
    )


def analyse(document: Document, previous: Analysis | None = None) -> Analysis:
    """Read a document, reusing what still holds of an earlier analysis."""
    if previous and previous.fits(document):
        return previous
    known = list(previous.family or [previous]) if previous else []
    family: list[Analysis] = []
    for index in range(len(document.workloads)):
        own = replace(document, active=index)
        wanted = _inputs(own)
        if same := next((other for other in [*family, *known] if other.inputs == wanted), None):
            family.append(same)
            continue
        # What this workload was before is the likeliest to have a catalog that still holds.
        earlier = [other.catalog for other in (*known[index : index + 1], *family, *known)]
        family.append(_for_one(own, next((other for other in earlier if other.fits(own)), next(iter(earlier), None))))
    return replace(family[document.active], document=document, family=tuple(family) if len(family) > 1 else ())


def _for_one(document: Document, known: Catalog | None) -> Analysis:
    catalog = known if known and known.fits(document) else catalog_of(document, known)
    selection = Selection(catalog, document)
    field = Field(selection.candidates, priced=selection.priced)
    readings = sorted(doubts.resolved(catalog, document, field), key=lambda own: list(Topic).index(own.topic))
    told = [reading.notice for reading in readings if reading.notice]
    told += [*catalog.notices, *selection.findings.notices, *cautions(field, catalog.roster)]
    return Analysis(document, catalog, selection, field, readings, sorted(told, key=lambda notice: notice.level))


def moved(before: Analysis, now: Analysis, rows: Ints) -> Ints:
    """Where some rows' candidates are in a later analysis, or -1: by name, and for a few by their table's row."""
    if now is before:
        return rows
    names = [before.field.candidates.names[row] if row >= 0 else None for row in rows.tolist()]
    wanted = set(names)
    by_name = {name: row for row, name in enumerate(now.field.candidates.names.tolist()) if name in wanted}
    found = np.array([by_name.get(name, -1) for name in names], np.intp)
    for at in np.flatnonzero((found < 0) & (rows >= 0))[:20]:
        cell = before.cell_row(rows[at])
        entry = now.catalog.roster.in_row(*cell) if cell else None
        row = None if entry is None else now.row_of(entry)
        found[at] = -1 if row is None else row
    return found
