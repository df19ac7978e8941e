"""Several workloads under one budget: each step up a frontier is bought in order of its return."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from percorrect.core.table import Floats, Ints
from percorrect.economics.frontier import tie_key

_CLOSE = 1e-9


class Demand(NamedTuple):
    """A workload's tasks a month, and its efficient candidates from the cheapest."""

    tasks: float
    wrong_cost: float
    review_cost: float
    rows: Ints
    cost: Floats
    rate: Floats


class Allotment(NamedTuple):
    """What one workload gets, and what that comes to in a month."""

    # Each candidate's share of the tasks, largest first.
    shares: dict[int, float]
    spend: float
    wrong_answers: float
    # All-in: the spend, the review and the wrong answers.
    cost: float


def allotted(demand: Demand, place: float) -> Allotment:
    """At a place along its candidates: 1.25 gives the second three quarters of the tasks, and the third the rest."""
    low = min(int(place), len(demand.rows) - 1)
    shares = {own: share for own, share in ((low, low + 1 - place), (low + 1, place - low)) if share > _CLOSE}
    spend = demand.tasks * sum(share * float(demand.cost[own]) for own, share in shares.items())
    wrong = demand.tasks * sum(share * float(1 - demand.rate[own]) for own, share in shares.items())
    return Allotment(
        {int(demand.rows[own]): shares[own] for own in sorted(shares, key=lambda own: -shares[own])},
        spend,
        wrong,
        spend + demand.tasks * demand.review_cost + wrong * demand.wrong_cost,
    )


@dataclass(frozen=True, eq=False)
class Ladder:
    """Every step that saves at least what it costs, the best return first."""

    demands: Sequence[Demand]

    @cached_property
    def _steps(self) -> tuple[Ints, Floats, Floats]:
        """Each step's workload, extra spend, and wrong-answer cost removed."""
        owner = np.concatenate([np.full(len(own.rows) - 1, place) for place, own in enumerate(self.demands)])
        spend = np.concatenate([own.tasks * np.diff(own.cost) for own in self.demands])
        gain = np.concatenate([own.tasks * own.wrong_cost * np.diff(own.rate) for own in self.demands])
        pays = np.flatnonzero(gain >= spend * (1 - _CLOSE))
        # Steps along one straight line must stay in their order, whatever binary rounding does to their returns.
        order = pays[np.argsort(tie_key(spend[pays] / gain[pays]), kind="stable")]
        return owner[order], spend[order], gain[order]

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """The bill and the cost of wrong answers after each step, from the cheapest plan to the best."""
        _, spend, gain = self._steps
        least = sum(own.tasks * own.cost[0] for own in self.demands)
        worst = sum(own.tasks * own.wrong_cost * (1 - own.rate[0]) for own in self.demands)
        return least + np.r_[0, np.cumsum(spend)], worst - np.r_[0, np.cumsum(gain)]

    @property
    def least(self) -> float:
        """The bill of the cheapest plan."""
        return float(self.curve[0][0])

    @property
    def most(self) -> float:
        """The bill beyond which more costs more than it saves."""
        return float(self.curve[0][-1])

    def fits(self, budget: float | None) -> bool:
        """Whether any plan is within a budget."""
        return budget is None or budget >= self.least * (1 - _CLOSE)

    def places(self, budget: float | None) -> list[float]:
        """How many steps of each workload a budget buys."""
        owner, spend, _ = self._steps
        room = np.inf if budget is None else budget
        bought = np.clip((room - self.curve[0][:-1]) / spend, 0, 1)
        return list(map(float, np.bincount(owner, bought, len(self.demands))))

    def within(self, budget: float | None) -> list[Allotment]:
        """The plan that costs least all-in. Below the least bill, it is the cheapest plan."""
        return list(map(allotted, self.demands, self.places(budget)))

    def sums(self, budget: float | None) -> tuple[float, float]:
        """The bill and the all-in cost of that plan."""
        spend = self.most if budget is None else min(max(budget, self.least), self.most)
        review = sum(own.tasks * own.review_cost for own in self.demands)
        return spend, spend + review + float(np.interp(spend, *self.curve))

    def return_on(self, budget: float, more: float) -> tuple[float, float]:
        """How much of some `more` would be spent, and the wrong-answer cost that it would remove."""
        start = min(max(budget, self.least), self.most)
        end = min(start + more, self.most)
        before, after = np.interp([start, end], *self.curve)
        return end - start, float(before - after)
