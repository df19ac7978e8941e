"""What opening a version 1 document needs to know of its tables. `document/migrations.py` does the rest."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from percorrect.catalog.catalog import Catalog, build
from percorrect.catalog.exchange import currencies_of
from percorrect.core.currencies import SHARED_SIGNS
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.document.value import Document
from percorrect.interpret.boards.entrants import read_entrants
from percorrect.interpret.facts import Board
from percorrect.interpret.masking import as_read
from percorrect.interpret.readings import Answer, Option, Reading, Standing, Topic
from percorrect.interpret.source import columns_of
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import read_name
from percorrect.interpret.values.labels import read_names

# What version 1 assumed without asking, and so what was saved as confirmed.
_ASSUMED = {
    Code.RATE_BY_SHAPE,
    Code.RATE_NEAR_FULL,
    Code.NAMES_FROM,
    Code.COST_BY_SHAPE,
    Code.COST_OR_PRICE,
    Code.COST_OF_OTHER_BENCHMARK,
    Code.WHICH_GROUP,
    Code.STATUS_AS_OUTCOME,
    Code.SCORERS_DISAGREE,
}
_MOST_ROUNDS = 5
# By role, each label that version 1 showed in full, in lower case, with the forms that are shown in its place.
Respellings = dict[Role, dict[str, list[str]]]


class Tables:
    """A version 1 document's tables, read as they were when it was saved."""

    def __init__(self, document: Document) -> None:
        self._respellings = _respellings(document)
        self.document = _settle(_respelled(document, self._respellings))
        catalog = build(self.document)
        self._roster = catalog.roster
        # The logs' entrants are the roster's last entries.
        logged = [own.entrant for own in catalog.ledger.entrants] if catalog.ledger else []
        self._logged = {
            entry: [part and part.casefold() for part in (own.name, own.agent, own.effort)]
            for entry, own in enumerate(logged, len(self._roster) - len(logged))
        }

    def model_in_row(self, source: int, table: int, row: int) -> ModelName | None:
        """The name that means one row's model, and no other row's."""
        own = self.document.sources[source]
        if table == own.chosen and (entry := self._roster.in_row(source, row)) is not None:
            return self._roster.name(entry, alone=True)
        # The row is filtered out, in another table, or gone.
        grid, _, columns = columns_of(own.sheets[table])
        if Role.NAME not in columns or row not in grid.ids:
            return None
        return read_entrants(columns, np.flatnonzero(grid.ids == row)).name(0)

    def models_in_logs(self, name: str, agent: str, effort: str) -> list[ModelName]:
        """A name for each candidate that has the attempts of version 1's, which hosts and settings did not divide."""
        parts = zip(NAME_ROLES, map(read_name, (name, agent, effort)), strict=True)
        shown = list(product(*(self._respellings[role].get(part, [part]) for role, part in parts)))
        wanted = [[part.casefold() for part in own] for own in shown]
        entries = [entry for entry, own in self._logged.items() if [part or "" for part in own] in wanted] or [
            entry for entry, own in self._logged.items() if any(_fits(own, other) for other in wanted)
        ]
        return [self._roster.name(entry, alone=True) for entry in entries] or [
            ModelName(own[0], own[1] or None, own[2] or None) for own in shown
        ]


def _fits(parts: list[str | None], saved: list[str]) -> bool:
    """Whether an entrant is a saved one, but for the parts whose columns have no role now."""
    return all(own in (None, other) for own, other in zip(parts, saved, strict=True))


def _respellings(document: Document) -> Respellings:
    """Logs' labels are now read without credentials, and prompts among them are shortened."""
    found: Respellings = defaultdict(dict)
    for sheet in (sheet for source in document.sources for sheet in source.sheets):
        grid, _, columns = columns_of(sheet)
        for role in NAME_ROLES if columns.roles.is_run else ():
            if role in columns and columns.id(role) in grid.titles:
                cells = grid.column(columns.id(role)).distinct
                for full, shown in zip(read_names(cells), read_names(as_read(cells, role)), strict=True):
                    if full != shown:
                        found[role].setdefault(full.casefold(), []).append(shown)
    return found


def _respelled(document: Document, respellings: Respellings) -> Document:
    """With the prices and the filter, which go by names' texts, holding for the same models as they did."""
    prices = {
        shown: price
        for name, price in document.terms.prices.items()
        for shown in respellings[Role.NAME].get(name.casefold(), [name])
    }
    alternatives = [part.split() for part in document.name_filter.casefold().split(",")]
    added = []
    for labels in respellings.values():
        for (full, forms), words in product(labels.items(), list(alternatives)):
            for shown in map(str.casefold, forms):
                # The digest, which ends a label, stands for the words that it has lost.
                if len(kept := [word for word in words if word in shown or word not in full]) < len(words):
                    alternatives.append([*kept, shown.split()[-1]])
                    added.append(" ".join(alternatives[-1]))
    name_filter = ", ".join([document.name_filter, *dict.fromkeys(added)])
    return replace(document, name_filter=name_filter).with_terms(prices=prices)


def _settle(document: Document) -> Document:
    catalog = build(document)
    for _ in range(_MOST_ROUNDS):
        # An answer can change what else is asked, so they are given a topic at a time.
        answers = [(own.topic, answer) for own in catalog.readings if (answer := _as_saved(own, catalog))]
        if not answers:
            break
        first = min(answers, key=lambda own: list(Topic).index(own[0]))[0]
        for topic, answer in answers:
            document = answer.change(document) if topic is first or first is not Topic.ROWS else document
        catalog = build(document, catalog)
    return _with_currency(document, catalog)


def _as_saved(reading: Reading, catalog: Catalog) -> Option | None:
    """The answer that version 1 went by, for a reading that is not settled."""
    if reading.standing is Standing.SETTLED or reading.notice is None or reading.source is None:
        return None
    code, source = reading.notice.code, catalog.sources[reading.source]
    if code is Code.NAMES_RECUR:
        return next(option for option in reading.options if option.kind is Answer.APART)
    if code in (Code.RATE_BY_COUNTS, Code.RUNS_STOP_AT_PASS):
        return reading.rivals[0]
    if code is Code.PASSES_BY_SHAPE:
        return next((own for own in reading.options if headers.is_column_of("status", own.value)), None)
    if code is Code.WHICH_SCALE and isinstance(source.facts, Board):
        return source.columns.answers.out_of(100.0)
    if code is Code.UNIT_AGAINST_TOKENS or reading.standing is Standing.CONTESTED:
        return reading.taken
    return (
        reading.taken
        if code in _ASSUMED and not (code is Code.RATE_BY_SHAPE and source.columns.roles.is_unmarked)
        else None
    )


def _with_currency(document: Document, catalog: Catalog) -> Document:
    """Version 1 ranked one currency, took amounts without a sign to be in it, and left the other rows out."""
    bare, named = [], Counter[str]()
    for source in catalog.sources:
        asked = next((own.notice for own in source.findings.readings if own.topic is Topic.CURRENCY), None)
        if asked and asked.code is Code.WHICH_SIGN:
            document = document.with_sheet(source.index, currency=SHARED_SIGNS[asked.details["sign"]][0])
        elif asked and asked.code is not Code.BARE_AMONG_SIGNS:
            bare.append(source.index)
    for source in (own for own in build(document, catalog).sources if own.index not in bare):
        named.update(currencies_of(source.facts) if source.facts else ())
    chosen = document.terms.currency or ""
    currency = (
        chosen if chosen in named or (chosen and bare) else max(named, key=named.__getitem__, default=chosen or "USD")
    )
    for index in bare:
        document = document.with_sheet(index, currency=currency)
    return document.with_terms(currency=currency, exchange=dict.fromkeys(sorted(named.keys() - {currency})))
