"""What opening a version 1 document needs to know of its tables. `document/migrations.py` does the rest."""

from collections import Counter

import numpy as np

from percorrect.catalog.catalog import Catalog, build
from percorrect.catalog.exchange import currencies_of
from percorrect.core.currencies import SHARED_SIGNS
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code
from percorrect.core.roles import Role
from percorrect.document.value import Document
from percorrect.interpret.boards.entrants import read_entrants
from percorrect.interpret.facts import Board
from percorrect.interpret.readings import Answer, Option, Reading, Standing, Topic
from percorrect.interpret.source import columns_of
from percorrect.interpret.values import headers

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


class Tables:
    """A version 1 document's tables, read as they were when it was saved."""

    def __init__(self, document: Document) -> None:
        self.document = _settle(document)
        self._roster = build(self.document).roster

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

    def model_in_logs(self, name: str, agent: str, effort: str) -> ModelName:
        """The logs are the roster's last block."""
        roster = self._roster
        for entrants in (block.directory.entrants for block in roster.blocks if block.source is None):
            for index in range(len(entrants)):
                parts = zip(entrants.name(index)[:3], (name, agent, effort), strict=True)
                if all(own is None or own.casefold() == part for own, part in parts):
                    return roster.name(len(roster) - len(entrants) + index, alone=True)
        return ModelName(name, agent or None, effort or None)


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
