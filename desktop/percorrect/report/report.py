"""A document with its ranking."""

from functools import cached_property

import numpy as np

from percorrect.catalog.analysis import Analysis, analyse
from percorrect.core import figures
from percorrect.core.table import Ints
from percorrect.document.value import Document
from percorrect.economics.ranking import Ranking
from percorrect.interpret.columns.money import UNCLEAR
from percorrect.interpret.notices import Level, Notice
from percorrect.interpret.values.headers import unit_phrase


class Report:
    """Everything that is shown or exported. Arrays are indexed by candidate."""

    def __init__(self, document: Document, previous: Analysis | None = None) -> None:
        self.document = document
        self.analysis = analyse(document, previous)
        self.field = self.analysis.field
        self.candidates = self.field.candidates
        self.assumptions = document.assumptions
        self.ranking = Ranking(self.field, self.assumptions)
        self.currency = self.analysis.currency
        self.priced = self.field.priced

    @cached_property
    def rows(self) -> Ints:
        """Every candidate: the ranked from the cheapest, then the unranked."""
        return np.concatenate([self.ranking.order, self.field.unranked])

    @property
    def per(self) -> str:
        """What the all-in cost is for."""
        return "task" if self.ranking.basis == "task" else "correct answer"

    @cached_property
    def notices(self) -> list[Notice]:
        """What there is to tell or ask, the most pressing first."""
        notices = self.analysis.notices
        if self.assumptions.baseline and self.ranking.baseline is None:
            return [
                Notice(
                    Level.ASSUMPTION, "The baseline is not here, or is in another currency, so nothing is compared."
                ),
                *notices,
            ]
        return notices

    @property
    def cost_unit(self) -> str:
        """The unit that input costs are shown in: the sources' own if they agree, else per task."""
        return self.analysis.cost_unit

    @property
    def cost_title(self) -> str:
        """What to call the input costs."""
        titles = {"": "Cost", "total": "Run cost"}
        return titles.get(self.cost_unit) or f"Cost {unit_phrase(self.cost_unit)}"

    def currency_of(self, row: int) -> str:
        """The currency of a candidate's own cost, which differs from the ranking's only if it is unranked."""
        return str(self.candidates.currency[row]).strip(UNCLEAR) or self.currency

    def name(self, row: int) -> str:
        """A candidate's name, cut to fit a sentence."""
        return figures.shorten(self.candidates.names[row], 90)

    def money(self, amount: float) -> str:
        """An amount in the ranking's currency."""
        return figures.money(amount, self.currency)

    def round_money(self, amount: float) -> str:
        """An amount without trailing zeros."""
        return figures.round_money(amount, self.currency)
