"""Stated intervals and chances against simulated pilots whose truth is known."""

import numpy as np
import pytest

from percorrect.core.table import texts
from percorrect.economics import chances
from percorrect.economics.assumptions import Assumptions
from percorrect.economics.candidates import Candidates, TaskResults
from percorrect.economics.field import Field
from percorrect.economics.ranking import Ranking
from percorrect.economics.uncertainty import gap_to

POPULATION = 4_000


def world(random, models, skew=1.0):
    """Each model's passes and costs on every task. Hard tasks fail more and cost more, for all models alike."""
    hardness = random.standard_normal(POPULATION)
    skill, price = random.uniform(-0.3, 1.3, (models, 1)), random.lognormal(0, 0.5, (models, 1))
    passes = skill - 0.8 * hardness + 0.6 * random.standard_normal((models, POPULATION)) > 0
    return passes, price * np.exp(skew * (0.6 * hardness + 0.8 * random.standard_normal((models, POPULATION))))


def piloted(passes, costs, tasks, random, *, by_task):
    """The candidates as a log would give them, or as a leaderboard's totals."""
    drawn = random.integers(POPULATION, size=tasks)
    passed, paid = passes[:, drawn].astype(float), costs[:, drawn]
    results = [
        TaskResults(np.arange(tasks), np.ones(tasks), *own) if by_task else None
        for own in zip(passed, paid, strict=True)
    ]
    names = list(map(str, range(len(passed))))
    return Candidates.of(
        names, passed.mean(axis=1), paid.mean(axis=1), tasks=np.full(len(names), float(tasks)), results=texts(results)
    )


def coverage(tasks, by_task, pilots=150, seed=1, skew=1.0):
    random, covered = np.random.default_rng(seed), []
    for _ in range(pilots):
        passes, costs = world(random, 4, skew)
        low, high = Field(piloted(passes, costs, tasks, random, by_task=by_task)).cost_per_correct_interval
        truth = costs.mean(axis=1) / passes.mean(axis=1)
        covered += ((low <= truth) & (truth <= high))[~np.isnan(low)].tolist()
    return np.mean(covered)


def stated_and_true(tasks, by_task, pilots=450, seed=2, skew=1.0, wrong_cost=0.0):
    """For each pilot, the leader's stated chance, and whether it is truly the cheapest."""
    random, found = np.random.default_rng(seed), []
    for number in range(pilots):
        if not number % 3:
            passes, costs = world(random, 3, skew)
            best = np.argmin((costs.mean(axis=1) + wrong_cost * (1 - passes.mean(axis=1))) / passes.mean(axis=1))
        ranking = Ranking(Field(piloted(passes, costs, tasks, random, by_task=by_task)), Assumptions(wrong_cost))
        found.append((ranking.chance_best[ranking.leader], ranking.leader == best))
    return np.array(found).T


@pytest.mark.parametrize("by_task", [True, False], ids=["log", "totals"])
@pytest.mark.parametrize("tasks", [10, 30, 225])
def test_the_interval_of_cost_per_correct_covers_the_truth(tasks, by_task):
    assert (0.92 if by_task else 0.95) <= coverage(tasks, by_task) <= 0.995


@pytest.mark.parametrize("by_task", [True, False], ids=["log", "totals"])
@pytest.mark.parametrize("tasks", [10, 30, 225])
def test_stated_chances_hold_within_five_points(monkeypatch, tasks, by_task):
    monkeypatch.setattr(chances, "_MOST_DRAWS", 300)
    stated, true = stated_and_true(tasks, by_task)
    assert abs(stated.mean() - true.mean()) <= 0.05
    assert abs(stated[stated > 0.8].mean() - true[stated > 0.8].mean()) <= 0.05


@pytest.mark.parametrize("by_task", [True, False], ids=["paired", "apart"])
@pytest.mark.parametrize("tasks", [10, 225])
def test_the_interval_of_a_gap_covers_the_truth(tasks, by_task):
    random, covered = np.random.default_rng(3), []
    for _ in range(200):
        passes, costs = world(random, 2)
        gap = gap_to(piloted(passes, costs, tasks, random, by_task=by_task), 0, np.array([1]))
        covered.append(gap.low[0] <= passes[1].mean() - passes[0].mean() <= gap.high[0])
    assert np.mean(covered) >= 0.92
