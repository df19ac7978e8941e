"""Escalation ("try A, and on failure B"), replayed on the tasks that were really run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from percorrect.core.table import Floats, Ints, Mask
from percorrect.economics.candidates import TaskResults
from percorrect.economics.frontier import find_frontier

MOST_STEPS = 3
MOST_SEARCHED = 60
FEWEST_TASKS = 20
_OFFERED = 5


@dataclass(frozen=True)
class Check:
    """What decides that a step failed: its cost each time, and the share of failures that it lets through.

    Until the buyer has given both, the figures are those of a free and perfect check, and no chain is recommended.
    """

    cost: float | None = None
    miss_rate: float | None = None

    @property
    def is_known(self) -> bool:
        """Whether the buyer has given both."""
        return self.cost is not None and self.miss_rate is not None


@dataclass(frozen=True)
class Suggestion:
    """A chain chosen on half of the tasks, with its figures on the other half."""

    steps: tuple[int, ...]
    rate: float
    cost: float
    # Over the best that single models, or a mix of them, reach at that cost.
    gain: float
    tasks: int


def common_tasks(steps: Sequence[TaskResults]) -> Ints:
    """The tasks that all of these ran."""
    return reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), (step.task for step in steps))


def is_held_out(tasks: Ints) -> Mask:
    """The tasks that no search sees: one of each pair of neighbours, by a fixed hash."""
    scrambled = (tasks.astype(np.uint64) // np.uint64(2) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    held: Mask = (tasks % 2 == 0) == (scrambled >> np.uint64(63)).astype(bool)
    return held


def by_miss_rate(steps: Sequence[TaskResults], check: Check) -> tuple[Floats, Floats]:
    """A chain's rate and cost as the coefficients of polynomials in the share of failures that its check misses."""
    misses = np.linspace(0, 1, len(steps))
    replays = [replay(steps, replace(check, miss_rate=miss)) for miss in misses]
    rates, costs = [own.rates.mean() for own in replays], [own.costs.mean() for own in replays]
    return np.polyfit(misses, rates, len(steps) - 1), np.polyfit(misses, costs, len(steps) - 1)


def replay(steps: Sequence[TaskResults], check: Check) -> TaskResults:
    """The chain's expected result on each task that all its steps ran."""
    tasks = common_tasks(steps)
    rates, costs = _by_task(steps, tasks)
    rate, cost = rates[-1], costs[-1]
    for earlier in reversed(range(len(steps) - 1)):
        onward = _onward(rates[earlier], check)
        rate, cost = rates[earlier] + onward * rate, costs[earlier] + (check.cost or 0) + onward * cost
    return TaskResults(tasks, np.ones(len(tasks)), rate, cost)


def search(models: Sequence[TaskResults], check: Check) -> list[Suggestion]:
    """The few chains that lift the frontier most. Choosing and reporting on the same tasks would flatter them."""
    tasks = common_tasks(models)
    choosing, reporting = tasks[~is_held_out(tasks)], tasks[is_held_out(tasks)]
    steps, rate, cost = _every_chain(*_by_task(models, choosing), check)
    _, held_rate, held_cost = _every_chain(*_by_task(models, reporting), check)
    gain, held_gain = _gain(rate, cost, len(models)), _gain(held_rate, held_cost, len(models))
    # A chain that gains less than a task over a shorter one is that chain with a needless step.
    length = (steps >= 0).sum(axis=1)
    worth = np.where(rate > 0, rate - (length - 1) / len(choosing), 0)
    hull = find_frontier(cost, worth).hull
    better = hull[(length[hull] > 1) & (gain[hull] > 0)]
    best = better[np.argsort(-gain[better], kind="stable")[:_OFFERED]]
    return [
        Suggestion(tuple(steps[c, : length[c]].tolist()), held_rate[c], held_cost[c], held_gain[c], len(reporting))
        for c in best[np.argsort(cost[best])]
    ]


def _onward(rate: Floats, check: Check) -> Floats:
    return (1 - rate) * (1 - (check.miss_rate or 0))


def _by_task(models: Sequence[TaskResults], tasks: Ints) -> tuple[Floats, Floats]:
    places = [(own, np.searchsorted(own.task, tasks)) for own in models]
    return (
        np.array([own.rates[at] for own, at in places]),
        np.array([own.costs[at] for own, at in places]),
    )


def _every_chain(rates: Floats, costs: Floats, check: Check) -> tuple[Ints, Floats, Floats]:
    """Steps (padded with -1), rate and cost of every single model, then every pair, then every triple."""
    models, tasks = rates.shape
    onward = _onward(rates, check)

    def totals(gained: Floats, fee: float) -> Floats:
        single = gained.mean(axis=1)
        pair = (single + fee)[:, None] + onward @ gained.T / tasks
        third = np.array([(first * onward) @ gained.T / tasks for first in onward])
        triple = (pair + fee * onward.mean(axis=1)[:, None])[:, :, None] + third
        return np.concatenate([single, pair.ravel(), triple.ravel()])

    grids = [np.indices((models,) * length).reshape(length, -1).T for length in range(1, MOST_STEPS + 1)]
    steps = np.concatenate([np.pad(g, ((0, 0), (0, MOST_STEPS - g.shape[1])), constant_values=-1) for g in grids])
    first, second, third = steps.T
    distinct = (first != second) & (first != third) & ((second != third) | (second < 0))
    return steps[distinct], totals(rates, 0)[distinct], totals(costs, check.cost or 0)[distinct]


def _gain(rate: Floats, cost: Floats, singles: int) -> Floats:
    hull = find_frontier(cost[:singles], rate[:singles]).hull
    gain: Floats = rate - np.interp(cost, cost[hull], rate[hull])
    return gain
