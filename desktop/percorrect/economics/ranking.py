"""A field under the buyer's assumptions. Making one is a multiply-add and a sort; the rest waits to be asked for."""

from functools import cached_property

import numpy as np

from percorrect.core.table import Floats
from percorrect.economics.assumptions import Assumptions, Basis
from percorrect.economics.field import Field
from percorrect.economics.frontier import Band, Lines, lines, tie_key
from percorrect.economics.pilot import Pilot, best_pilot
from percorrect.economics.uncertainty import sample_sizes


def all_in_cost(cost: Floats, rate: Floats, wrong_cost: float, basis: Basis) -> Floats:
    """Spend plus wrong answers, per task or per correct answer. Unknown if no correct answer shares it."""
    start, slope = lines(cost, rate, basis)
    return start + slope * wrong_cost


def marginal_cost(extra_cost: Floats, extra_rate: Floats) -> Floats:
    """The price of an extra correct answer, where one side is both dearer and more accurate."""
    return extra_cost / np.where(extra_cost * extra_rate > 0, extra_rate, np.nan)


class Ranking:
    """Arrays are indexed by candidate; `order` lists the ranked ones from the cheapest."""

    def __init__(self, field: Field, assumptions: Assumptions) -> None:
        self.field = field
        self.candidates = field.candidates
        self.assumptions = assumptions
        # Without a cost per task there is nothing to add a wrong answer to: the cost index ranks.
        self.wrong_cost = assumptions.wrong_cost if field.priced else 0.0
        self.basis: Basis = assumptions.basis if field.priced else "correct"
        self.review_cost = assumptions.review_cost if field.priced else 0.0
        self.lines = field.lines(self.basis, self.review_cost)
        self.score, self.order = field.scored(self.basis, self.review_cost, self.wrong_cost)
        self.leader: int | None = int(self.order[0]) if len(self.order) else None
        self.baseline = assumptions.baseline

    @property
    def bands(self) -> list[Band]:
        """Who is cheapest at every wrong-answer cost. Empty while the cost per task is unknown."""
        return self.field.bands(self.basis, self.review_cost) if self.field.priced else []

    @property
    def all_in(self) -> Floats:
        """What is ranked, in money."""
        return self.field.if_priced(self.score)

    @cached_property
    def rank(self) -> Floats:
        """1 for the cheapest. No two are equal."""
        rank = np.full(len(self.score), np.nan)
        rank[self.order] = np.arange(1, len(self.order) + 1)
        return rank

    @cached_property
    def multiple(self) -> Floats:
        """Each score as a multiple of the leader's. Unknown when the leader is free."""
        best = np.nan if self.leader is None else self.score[self.leader]
        return self.score / (best or np.nan)

    @property
    def attempts_if_independent(self) -> Floats:
        """Tries to reach the confidence, by the formula."""
        return self.field.attempts(self.assumptions.confidence)[0]

    @property
    def to_confidence(self) -> tuple[Floats, Floats]:
        """Tries to reach the confidence, and their cost: as measured where tasks were tried more than once."""
        return self.field.attempts(self.assumptions.confidence)[1:]

    @cached_property
    def against_baseline(self) -> tuple[Floats, Floats]:
        """Extra cost per task and extra success rate over the baseline, which need not be ranked itself."""
        if self.baseline is None:
            return self._unknown, self._unknown
        cost, rate, row = tie_key(self.field.spend), tie_key(self.candidates.rate), self.baseline
        extra_cost = np.where(cost == cost[row], 0, self.field.spend - self.field.spend[row])
        extra_rate = np.where(rate == rate[row], 0, self.candidates.rate - self.candidates.rate[row])
        return np.where(self.field.is_ranked, extra_cost, np.nan), extra_rate

    @cached_property
    def marginal_vs_baseline(self) -> Floats:
        """The price of each extra correct answer between a candidate and the baseline."""
        return self.field.if_priced(marginal_cost(*self.against_baseline))

    @cached_property
    def discount_to_win(self) -> Floats:
        """The price cut that takes first place. The leader's is negative: the rise that it can bear."""
        if len(self.order) < 2:
            return self._unknown
        target = np.full(len(self.score), self.score[self.order[0]])
        target[self.order[0]] = self.score[self.order[1]]
        spend = self.field.lines(self.basis).start
        cut = (self.score - target) / np.where(spend > 0, spend, np.nan)
        return np.where(cut <= 1, cut, np.nan)

    @cached_property
    def chance_best(self) -> Floats:
        """The chance that each candidate is truly the cheapest."""
        return self.chances_at(self.wrong_cost)

    def chances_at(self, wrong_cost: float) -> Floats:
        """The same at another wrong-answer cost."""
        if (draws := self.field.draws) is None:
            return self._unknown
        return np.where(self.field.is_ranked, draws.chances(wrong_cost, self.basis, self.review_cost), np.nan)

    @cached_property
    def pilot(self) -> Pilot | None:
        """Whether more tasks are worth running. That takes a volume, and every candidate's uncertainty."""
        if not (self.assumptions.volume and self.field.priced and self.field.draws):
            return None
        draws, sizes = self.field.draws, sample_sizes(self.candidates)
        losses = draws.losses(self.wrong_cost, self.basis, self.review_cost)
        return best_pilot(losses, draws.rows, sizes, self.field.cost, 12 * self.assumptions.volume)

    @cached_property
    def _monthly(self) -> Lines:
        """The vendor's bill and the wrong answers at the monthly volume, also of one that is only set aside."""
        spend, wrong = lines(self.candidates.cost, self.candidates.rate, self.basis)
        volume = self.assumptions.volume or np.nan
        return Lines(self.field.if_priced(spend * volume), np.where(np.isnan(spend), np.nan, wrong * volume))

    @property
    def monthly_spend(self) -> Floats:
        """The vendor's bill."""
        return self._monthly.start

    @property
    def monthly_wrong(self) -> Floats:
        """The number of wrong answers."""
        return self._monthly.slope

    @cached_property
    def monthly_review(self) -> Floats:
        """What checking every answer costs."""
        answers = lines(np.ones(len(self.score)), self.candidates.rate, self.basis).start
        return self.review_cost * answers * (self.assumptions.volume or np.nan)

    @cached_property
    def monthly_cost(self) -> Floats:
        """All-in: the bill, the review and the wrong answers."""
        return self.monthly_spend + self.monthly_review + self.monthly_wrong * self.wrong_cost

    @cached_property
    def monthly_cash_saving(self) -> Floats:
        """The baseline's bill less each candidate's."""
        return self._saved(self.monthly_spend)

    @cached_property
    def monthly_saving(self) -> Floats:
        """The baseline's monthly cost less each candidate's."""
        return self._saved(self.monthly_cost)

    def _saved(self, monthly: Floats) -> Floats:
        """Exactly 0 where only the arithmetic's rounding parts two sums."""
        if self.baseline is None:
            return self._unknown
        saved = monthly[self.baseline] - monthly
        return np.where(abs(saved) < monthly * 1e-12, 0, saved)

    def payback_months(self, saving: Floats) -> Floats:
        """How long a monthly saving takes to pay the switching cost."""
        return (self.assumptions.switching_cost or np.nan) / np.where(saving > 0, saving, np.nan)

    @property
    def _unknown(self) -> Floats:
        return np.full(len(self.score), np.nan)
