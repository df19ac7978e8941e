"""The greedy plan against a linear program that knows nothing of frontiers."""

import numpy as np
import pytest
from scipy.optimize import linprog

from percorrect.economics.frontier import find_frontier
from percorrect.economics.plan import Demand, Ladder


def problem(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 6), random.integers(1, 12)
    # Coarse grids, so that ties and free models are common.
    cost, rate = random.integers(0, 20, shape) / 10, random.integers(1, 11, shape) / 10
    tasks, wrong = random.integers(1, 50, shape[0]) * 100.0, random.choice([0, 0.5, 3, 40], shape[0])
    hulls = [find_frontier(*own).hull for own in zip(cost, rate, strict=True)]
    ladder = Ladder(
        [Demand(tasks[n], wrong[n], 0.1, hull, cost[n, hull], rate[n, hull]) for n, hull in enumerate(hulls)]
    )
    return ladder, tasks[:, None] * cost, tasks[:, None] * (cost + 0.1 + wrong[:, None] * (1 - rate))


def solved(spend, all_in, budget):
    each_once = np.kron(np.eye(len(spend)), np.ones(spend.shape[1]))
    return linprog(all_in.ravel(), [spend.ravel()], [budget], each_once, np.ones(len(spend)))


@pytest.mark.parametrize("seed", range(60))
def test_the_plan_is_the_linear_programs(seed):
    ladder, spend, all_in = problem(seed)
    for budget in np.linspace(ladder.least + 1e-6, 1.2 * ladder.most + 1, 5):
        plan = ladder.within(budget)
        assert sum(own.cost for own in plan) == pytest.approx(solved(spend, all_in, budget).fun)
        assert sum(own.spend for own in plan) <= budget + 1e-6
        assert [sum(own.shares.values()) for own in plan] == pytest.approx([1] * len(plan))
        assert sum(len(own.shares) for own in plan) <= len(plan) + 1


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_possible_below_the_least_bill(seed):
    ladder, spend, all_in = problem(seed)
    assert not ladder.fits(ladder.least - 1)
    assert not solved(spend, all_in, ladder.least - 1).success


@pytest.mark.parametrize("seed", range(10))
def test_the_return_on_more_money_is_the_difference_between_two_plans(seed):
    ladder = problem(seed)[0]
    before, after = (ladder.within(ladder.least + more) for more in (0, 1000))
    spent, removed = ladder.return_on(ladder.least, 1000)
    assert sum(own.cost for own in after) - sum(own.cost for own in before) == pytest.approx(spent - removed, abs=1e-6)
