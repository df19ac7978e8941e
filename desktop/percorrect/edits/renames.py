"""Terms follow a name that is corrected, and never a row that is typed or pasted over with another model."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from percorrect.catalog.analysis import Analysis
from percorrect.catalog.directory import Directory
from percorrect.catalog.roster import written
from percorrect.catalog.terms import combined
from percorrect.core.model_id import ModelName
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.document.cells import HEADER, Cell, Cells
from percorrect.document.terms import ModelTerms
from percorrect.document.value import Document
from percorrect.interpret.facts import Entrants
from percorrect.interpret.source import Interpretation
from percorrect.interpret.values.cells import read_name
from percorrect.interpret.values.labels import read_names

# More rows than this are not corrected at once, but replaced.
_MOST_ROWS = 500
T = TypeVar("T")


def followed(document: Document, analysis: Analysis, index: int, texts: Mapping[Cell, str]) -> Document:
    """With the terms as they must be once these cells of a source have been changed."""
    source, cells = analysis.catalog.sources[index], document.sources[index].sheet.cells
    if not (_mentioned(document) or document.terms.prices or document.terms.aliases) or Role.NAME not in source.columns:
        return document
    changed: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in texts.items():
        if row != HEADER and text != cells.text(row, column):
            changed[row][column] = text
    naming, touched = set(source.columns.holding(*NAME_ROLES)), {column for own in changed.values() for column in own}
    if len(changed) == 1 and not touched & naming:
        return _with_marks_changed(document, analysis, index, *changed.popitem())
    if not touched <= naming or len(changed) > _MOST_ROWS:
        return document
    names = _Names(source, cells, changed)
    if any(names.is_anothers(row) for row in changed):
        return document
    for row in changed:
        if names.after(row).name and names.before(row).name:
            document = _renamed(document, analysis, index, row, names)
    return document


class _Names:
    """A table's names before and after an edit."""

    def __init__(self, source: Interpretation, cells: Cells, changed: Mapping[int, Mapping[int, str]]) -> None:
        self._cells, self._changed, self._ids = cells, changed, cells.row_ids()
        self._columns = [source.columns.roles.columns.get(role) for role in NAME_ROLES]

    def _read(self, text: Callable[[int], str]) -> ModelName:
        name, agent, effort = (None if column is None else read_name(text(column)) for column in self._columns)
        return ModelName(name or "", agent, effort)

    def _original(self, row: int) -> ModelName:
        return self._read(lambda column: self._cells.original(row, column))

    def before(self, row: int) -> ModelName:
        """A name that was cleared on the way to being typed again is still the one that the source gave."""
        now = self._read(lambda column: self._cells.text(row, column))
        is_as_it_came = not any(row in own for column, own in self._cells.edits.items() if column not in self._columns)
        return now if now.name or not is_as_it_came else self._original(row)

    def after(self, row: int) -> ModelName:
        """With the edit made."""
        return self._read(lambda column: self._changed[row].get(column, self._cells.text(row, column)))

    def _rows_with(self, model: ModelName) -> list[int]:
        found = np.ones(len(self._ids), bool)
        for column, part in zip(self._columns, model[:3], strict=True):
            if column is not None and part is not None:
                codes, distinct = self._cells.column(column).coded
                found &= np.array([name.casefold() == part.casefold() for name in read_names(distinct)], bool)[codes]
        return list(self._ids[found].tolist())

    def is_anothers(self, row: int) -> bool:
        """Whether a row's new name is that of a row which did not begin as the same model."""
        others = (
            [other for other in self._rows_with(self.after(row))[:_MOST_ROWS] if other != row]
            if self.after(row).name
            else []
        )
        return any(not self._original(row).name or self._original(other) != self._original(row) for other in others)

    def remains(self, model: ModelName) -> bool:
        """Whether a row that is not being edited has this name."""
        return any(row not in self._changed for row in self._rows_with(model))


def _mentioned(document: Document) -> list[ModelName]:
    named = [
        *document.terms.models,
        *filter(None, [document.terms.baseline]),
        *(s for chain in document.chains for s in chain),
    ]
    return list(dict.fromkeys(own for model in named for own in model.steps or (model,)))


def _meaning(analysis: Analysis, index: int, row: int, old: ModelName) -> Callable[[ModelName], bool]:
    """A test of whether a name means the model in a row, which is called `old`."""
    roster = analysis.catalog.roster
    entry = roster.in_row(index, row)
    if entry is not None and roster.locate(entry)[0].directory.entrants.names[roster.locate(entry)[1]]:
        return lambda model: entry in roster.find(model)
    # The row is filtered out, cleared, a later run or one attempt of many.
    agents, efforts = ([part] if part is not None else None for part in (old.agent, old.effort))
    alone = Directory(Entrants([old.name], agents, efforts, [written(old)]), "", roster.identities)

    def means(model: ModelName) -> bool:
        elsewhere = [block.directory.entrants.names[own] for block, own in map(roster.locate, roster.find(model))]
        return bool(alone.find(model)) and (not elsewhere or old.name.casefold() in map(str.casefold, elsewhere))

    return means


def _renamed(document: Document, analysis: Analysis, index: int, row: int, names: _Names) -> Document:
    """Where the old name lives on in other rows or tables, its terms are copied rather than moved."""
    roster, old, new = analysis.catalog.roster, names.before(row), names.after(row)
    means, is_log = _meaning(analysis, index, row, old), analysis.catalog.sources[index].columns.roles.is_run

    def lives_on(model: ModelName) -> bool:
        elsewhere = any(roster.locate(entry)[0].source != (None if is_log else index) for entry in roster.find(model))
        return elsewhere or (
            not model.marks
            and names.remains(old._replace(agent=model.agent and old.agent, effort=model.effort and old.effort))
        )

    for model in filter(means, _mentioned(document)):
        # A name that spelt its setting out goes on doing so through the row's own columns.
        is_plain = model.name.casefold() == old.name.casefold()
        agent, effort = (
            None if is_plain and asked is None else part
            for asked, part in ((model.agent, new.agent), (model.effort, new.effort))
        )
        moved = ModelName(new.name, agent, effort)
        if not lives_on(model):
            document = replaced(document, model, moved)
        elif model in document.terms.models:
            document = document.with_terms(models={moved: document.terms.models[model], **document.terms.models})

    def rekeyed(by_name: Mapping[str, T]) -> Mapping[str, T]:
        if old.name not in by_name or old.name == new.name:
            return by_name
        kept = {name: own for name, own in by_name.items() if name != old.name or lives_on(ModelName(name))}
        return {new.name: by_name[old.name], **kept}

    return document.with_terms(prices=rekeyed(document.terms.prices), aliases=rekeyed(document.terms.aliases))


def _with_marks_changed(
    document: Document, analysis: Analysis, index: int, row: int, texts: Mapping[int, str]
) -> Document:
    """A namesake is known by some of its cells, so its name changes with them."""
    roster, cells = analysis.catalog.roster, document.sources[index].sheet.cells
    becomes = {cells.text(row, column): text for column, text in texts.items()}
    for model in (own for own in _mentioned(document) if becomes.keys() & set(own.marks)):
        if roster.find(model) == [roster.in_row(index, row)]:
            marks = tuple(becomes.get(mark, mark) for mark in model.marks)
            document = replaced(document, model, model._replace(marks=marks, twin=None))
    return document


def replaced(document: Document, old: ModelName, new: ModelName) -> Document:
    """With all that was said of one model said of another. What was already said of that one stands."""

    def moved(model: ModelName) -> ModelName:
        return new if model == old else model._replace(steps=tuple(map(moved, model.steps)))

    models = {model: own for model, own in document.terms.models.items() if moved(model) == model}
    for model, own in document.terms.models.items():
        models[moved(model)] = combined(own, models.get(moved(model), ModelTerms()))
    baseline = document.terms.baseline
    chains = tuple(dict.fromkeys(tuple(map(moved, chain)) for chain in document.chains))
    found = frozenset(tuple(map(moved, chain)) for chain in document.found_chains)
    return replace(document, chains=chains, found_chains=found).with_terms(
        models=models, baseline=moved(baseline) if baseline else None
    )
