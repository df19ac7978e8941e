"""A document with its ranking."""

from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property

import numpy as np

from percorrect.catalog import extras
from percorrect.catalog.analysis import Analysis, analyse
from percorrect.catalog.roster import written
from percorrect.core import figures
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import COSTLESS
from percorrect.core.table import Ints, Mask, Texts, texts
from percorrect.document.value import Document
from percorrect.economics.assumptions import Assumptions
from percorrect.economics.ranking import Ranking
from percorrect.edits.changes import Changes
from percorrect.interpret.facts import Board
from percorrect.interpret.readings import Reading, Standing
from percorrect.report import wording
from percorrect.report.colours import Palette


class Report:
    """Everything that is shown or exported. Arrays are indexed by candidate."""

    _name_length = 90

    def __init__(
        self,
        document: Document,
        previous: Analysis | None = None,
        *,
        remarks: Sequence[Notice] = (),
        changes: Changes | None = None,
        palette: Palette | None = None,
        alone: bool = False,
    ) -> None:
        """`remarks` and `changes` are what the steps that led to the document had to tell.

        With `alone`, `previous` is this workload's own analysis, and the other workloads are not looked at.
        """
        self.document, self.workload, self.changes, self._remarks = document, document.workload, changes, remarks
        self.palette = palette or Palette()
        self.analysis = previous if alone and previous else analyse(document, previous)
        self.catalog, self.field = self.analysis.catalog, self.analysis.field
        self.sources, self.candidates = self.catalog.sources, self.field.candidates
        self.currency, self.priced = self.catalog.currency, self.field.priced
        terms, work = document.terms, self.workload
        self._baselines = self.analysis.find(terms.baseline) if terms.baseline else []
        baseline = self._baselines[0] if len(self._baselines) == 1 else None
        self.assumptions = Assumptions(
            work.wrong_cost or 0.0,
            work.basis,
            work.confidence,
            baseline,
            work.volume,
            terms.switching_cost,
            work.review_cost or 0.0,
        )
        self.ranking = Ranking(self.field, self.assumptions)

    @cached_property
    def rows(self) -> Ints:
        """Every candidate: the ranked from the cheapest, then the unranked."""
        return np.concatenate([self.ranking.order, self.field.unranked])

    @property
    def per(self) -> str:
        """What the all-in cost is for."""
        return "task" if self.ranking.basis == "task" else "correct answer"

    @cached_property
    def questions(self) -> list[Reading]:
        """What must be answered before there is a verdict or an export. Until then the figures are a guess."""
        work, asked = self.workload, [reading for reading in self.analysis.readings if reading.is_question]
        needs_unit = self.priced or work.wrong_cost or work.review_cost or work.volume or work.basis == "task"
        return asked if needs_unit or any(reading.standing is Standing.OPEN for reading in asked) else []

    @cached_property
    def notices(self) -> list[Notice]:
        """What there is to tell or ask, the most pressing first."""
        more = [*self._remarks, *(self.changes.left_behind if self.changes else ())]
        if (baseline := self.document.terms.baseline) and self.ranking.baseline is None:
            code = Code.SEVERAL_BASELINES if self._baselines else Code.NO_BASELINE
            more.append(Notice(Level.ASSUMPTION, code, name=written(baseline), models=len(self._baselines)))
        return (
            sorted([*more, *self.analysis.notices], key=lambda notice: notice.level) if more else self.analysis.notices
        )

    def say(self, notice: Notice) -> str:
        """A notice as a sentence, after its source's name if there are several."""
        text = wording.sentence(notice, self.currency)
        if notice.source is None or len(self.sources) < 2:
            return text
        return f"{figures.shorten(self.catalog.labels[notice.source], 30)}: {text}"

    def reason(self, row: int) -> str:
        """Why a candidate is not ranked, or ""."""
        return wording.because(self.field.reasons[row])

    @cached_property
    def reasons(self) -> Texts:
        """The same for all of them."""
        return texts(list(map(cache(wording.because), self.field.reasons.tolist())))

    @cached_property
    def is_estimated(self) -> Mask:
        """Whose cost was not measured."""
        marked: Mask = self.candidates.extras.get(extras.ESTIMATED, np.zeros(len(self.candidates))) == 1
        return marked

    @property
    def costless(self) -> int:
        """How many candidates are unranked for want of a cost."""
        return self.field.count(*COSTLESS)

    @property
    def score_name(self) -> str:
        """The header of a score that may not be a share of tasks, or ""."""
        catalogs = filter(None, self.catalog.blend.catalogs) if self.catalog.blend else [self.catalog]
        names = [own.facts.score_name for each in catalogs for own in each.sources if isinstance(own.facts, Board)]
        name = next(filter(None, names), "")
        return "Mixed score" if name and self.workload.mix else figures.shorten(name, 30)

    @property
    def cost_unit(self) -> str:
        """The unit that input costs are shown in: the sources' own if they agree, else per task."""
        return self.analysis.cost_unit

    @property
    def cost_title(self) -> str:
        """What to call the input costs."""
        titles = {"": "Cost", "total": "Run cost"}
        return titles.get(self.cost_unit) or f"Cost {wording.unit_phrase(self.cost_unit)}"

    def name(self, row: int) -> str:
        """A candidate's name, cut to fit a sentence."""
        return figures.abridged(self.candidates.names[row], self._name_length)

    def with_names_cut(self, length: int) -> "Report":
        """The same report, for sentences that have less room."""
        other = copy(self)
        other._name_length = length
        return other

    def money(self, amount: float) -> str:
        """An amount in the ranking's currency."""
        return figures.money(amount, self.currency)

    def round_money(self, amount: float) -> str:
        """An amount without trailing zeros."""
        return figures.round_money(amount, self.currency)

    def rough_money(self, amount: float) -> str:
        """An estimate or a yearly sum, to three significant digits."""
        return figures.rough_money(amount, self.currency)
