"""Everything about a set of candidates that no assumption changes, worked out once."""

from collections import Counter
from functools import cached_property

import numpy as np

from percorrect.core.arrays import changes, rows_where
from percorrect.core.reasons import Reason, Why, give_reason, has_reason
from percorrect.core.table import Floats, Ints
from percorrect.economics import attempts, uncertainty
from percorrect.economics.assumptions import Basis
from percorrect.economics.candidates import Candidates
from percorrect.economics.chances import Draws
from percorrect.economics.frontier import (
    DOMINATED,
    Band,
    Frontier,
    Lines,
    by_key,
    find_frontier,
    lines,
    order_of,
    tie_key,
    whole_key,
    winner_bands,
)


class Field:
    """The candidates in the running. Arrays cover all of them, with NaN for those that are not ranked."""

    def __init__(self, candidates: Candidates, *, priced: bool = True) -> None:
        """Unless `priced`, the cost per task is unknown and the listed cost stands in for it."""
        self.candidates = candidates
        self.priced = priced
        self.spend = candidates.cost if priced else candidates.listed_cost * candidates.exchange
        self.reasons = candidates.reasons.copy()
        for unusable, why in (
            (np.isnan(candidates.rate), Why.NO_RATE),
            (np.isnan(self.spend), Why.NO_COST),
            (candidates.rate == 0, Why.NO_CORRECT_ANSWERS),
        ):
            give_reason(self.reasons, unusable, Reason(why))
        self.is_ranked = ~has_reason(self.reasons)
        self.ranked: Ints = rows_where(self.is_ranked)
        self.unranked: Ints = np.flatnonzero(~self.is_ranked)
        self.rate, self.cost = self._if_ranked(candidates.rate), self._if_ranked(self.spend)
        # Ties in cost go to the higher rate, then to input order.
        self._rate_key = whole_key(self.rate)
        self.by_accuracy: Ints = self.ranked[by_key(self._rate_key[self.ranked], descending=True)]
        self._lines: dict[tuple[Basis, float], Lines] = {}
        self._bands: dict[tuple[Basis, float], list[Band]] = {}
        self._attempts: dict[float, tuple[Floats, Floats, Floats]] = {}
        self._scored: tuple[tuple[Basis, float, float], Floats, Ints] | None = None

    def _if_ranked(self, values: Floats) -> Floats:
        return np.where(self.is_ranked, values, np.nan) if len(self.unranked) else values

    def count(self, *whys: Why) -> int:
        """How many candidates are unranked for one of these reasons."""
        return sum(self._counts[why] for why in whys)

    @cached_property
    def _counts(self) -> Counter[Why]:
        return Counter(reason.why for reason in self.reasons[self.unranked].tolist())

    def spread(self, values: Floats | Ints, fill: float = np.nan) -> Floats:
        """Values of the ranked candidates, laid out over all of them."""
        everyone = np.full(len(self.rate), fill)
        everyone[self.ranked] = values
        return everyone

    def lines(self, basis: Basis, review_cost: float = 0.0) -> Lines:
        """All-in cost as a line in the wrong-answer cost. Without a review, it starts at the vendor's bill."""
        if (key := (basis, review_cost)) not in self._lines:
            self._lines[key] = lines(self.cost + review_cost if review_cost else self.cost, self.rate, basis)
        return self._lines[key]

    def scored(self, basis: Basis, review_cost: float, wrong_cost: float) -> tuple[Floats, Ints]:
        """Each all-in cost, and the ranked candidates from the cheapest. The last answer is kept."""
        if (known := self._scored) is None or known[0] != (basis, review_cost, wrong_cost):
            start, slope = self.lines(basis, review_cost)
            score = start + slope * wrong_cost
            order = self.by_accuracy[order_of(score[self.by_accuracy])]
            known = self._scored = (basis, review_cost, wrong_cost), score, order
        return known[1:]

    def bands(self, basis: Basis, review_cost: float = 0.0) -> list[Band]:
        """Who is cheapest at every wrong-answer cost. While the cost per task is unknown, only their order holds."""
        if (key := (basis, review_cost)) not in self._bands:
            found = winner_bands(self.cost[self.ranked] + review_cost, self.rate[self.ranked], self._frontier, basis)
            self._bands[key] = [Band(int(self.ranked[band.winner]), band.start, band.end) for band in found]
        return self._bands[key]

    def attempts(self, confidence: float) -> tuple[Floats, Floats, Floats]:
        """Tries to reach a confidence by the formula; and the tries and their cost as measured, where they were."""
        if confidence not in self._attempts:
            formula = attempts.if_independent(self.rate, confidence)
            tries, spend = attempts.measured(self.candidates, formula, confidence)
            measured = self._if_ranked(tries), self.if_priced(spend * self.cost)
            self._attempts[confidence] = formula, *measured
        return self._attempts[confidence]

    def if_priced(self, values: Floats) -> Floats:
        """The values, or all unknown while the cost per task is."""
        return values if self.priced else np.full(len(values), np.nan)

    @cached_property
    def _frontier(self) -> Frontier:
        return find_frontier(self.cost[self.ranked], self.rate[self.ranked])

    @cached_property
    def hull(self) -> Ints:
        """The efficient candidates, cheapest first."""
        return self.ranked[self._frontier.hull]

    @cached_property
    def status(self) -> Floats:
        """EFFICIENT, EXTENDED or DOMINATED."""
        return self.spread(self._frontier.status)

    @cached_property
    def marginal(self) -> Floats:
        """The price of each extra correct answer over the next cheaper efficient candidate."""
        return self.if_priced(self.spread(self._frontier.marginal))

    def cheaper_neighbour(self, row: int) -> int | None:
        """The candidate that a marginal cost is measured from."""
        previous = self._frontier.previous[np.searchsorted(self.ranked, row)]
        return int(self.ranked[previous]) if previous >= 0 else None

    def outclassed_by(self, row: int) -> int:
        """The most accurate candidate that is no dearer than this dominated one."""
        rivals = self.by_accuracy[tie_key(self.cost[self.by_accuracy]) <= tie_key(self.cost[[row]])]
        return int(rivals[self.status[rivals] != DOMINATED][0])

    @cached_property
    def cost_per_correct(self) -> Floats:
        """Cost per task over the success rate."""
        return self.if_priced(self.lines("correct").start)

    @cached_property
    def cost_index(self) -> Floats:
        """A whole run's cost over the success rate."""
        return (self.cost * self.candidates.tasks if self.priced else self.cost) / self.rate

    @cached_property
    def accuracy_rank(self) -> Floats:
        """1 for the most accurate. Equal rates share a rank."""
        is_lower, rank = changes(self._rate_key[self.by_accuracy]), np.full(len(self.rate), np.nan)
        rank[self.by_accuracy] = np.maximum.accumulate(is_lower * np.arange(1, len(is_lower) + 1))
        return rank

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        """The 95% interval of each rate."""
        return uncertainty.wilson(self.rate, self.candidates.trials)

    @cached_property
    def cost_per_correct_interval(self) -> tuple[Floats, Floats]:
        """The 95% interval of each cost per correct answer, from the spread of both the cost and the rate."""
        down, up = uncertainty.cost_per_correct_factors(self.candidates, *self.interval)
        return self.cost_per_correct * down, self.cost_per_correct * up

    @cached_property
    def ties_most_accurate(self) -> Floats:
        """1 where the rate could be as high as the highest, 0 where it cannot."""
        if not len(self.ranked):
            return self.rate
        high = uncertainty.gap_to(self.candidates, int(self.by_accuracy[0]), self.ranked).high
        return self.spread(np.where(np.isnan(high), np.nan, high >= 0))

    @cached_property
    def draws(self) -> Draws | None:
        """Simulated true rates and costs, if every ranked candidate's uncertainty is known."""
        if not len(self.ranked) or np.isnan(self.candidates.trials[self.ranked]).any():
            return None
        return Draws(self.candidates, self.spend, self.by_accuracy)

    @property
    def has_drawn(self) -> bool:
        """Whether reading `draws` costs nothing."""
        return "draws" in self.__dict__

    @property
    def ready_draws(self) -> Draws | None:
        """The draws, if they have been made already."""
        return self.draws if self.has_drawn else None
