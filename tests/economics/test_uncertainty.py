import math
from itertools import combinations

import numpy as np
import pytest

from percorrect.core.table import texts
from percorrect.economics import attempts, uncertainty
from percorrect.economics.assumptions import Assumptions
from percorrect.economics.candidates import Candidates, TaskResults
from percorrect.economics.field import Field
from percorrect.economics.ranking import Ranking


def board(rates, costs, tasks, **more):
    names = [str(place) for place in range(len(rates))]
    rates, costs = np.array(rates, float), np.array(costs, float)
    return Candidates.of(names, rates, costs, tasks=np.full(len(names), float(tasks)), **more)


def results(passes, cost=1.0, samples=1):
    size = len(passes)
    return TaskResults(np.arange(size), np.full(size, float(samples)), np.array(passes, float), np.full(size, cost))


def logged(*each):
    rates, costs = ([getattr(own, part).sum() / own.samples.sum() for own in each] for part in ("passes", "cost"))
    return board(rates, costs, len(each[0].task), results=texts(each))


def chances(candidates, wrong_cost=0.0):
    return Ranking(Field(candidates), Assumptions(wrong_cost)).chance_best


def test_wilson_interval_of_198_in_225():
    low, high = uncertainty.wilson(np.array([0.88, 1.0]), np.array([225.0, 20.0]))
    assert low.tolist() == pytest.approx([0.831038, 0.838875], abs=1e-6)
    assert high.tolist() == pytest.approx([0.916205, 1.0], abs=1e-6)


@pytest.mark.parametrize("tasks", [20, 225])
@pytest.mark.parametrize("rates", [(0.3, 0.7), (0.7, 0.95), (0.95, 0.999)])
def test_intervals_cover_about_95_percent_in_simulation(tasks, rates):
    random = np.random.default_rng(1)
    true = random.uniform(*rates, 20_000)
    low, high = uncertainty.wilson(random.binomial(tasks, true) / tasks, np.full(len(true), float(tasks)))
    assert 0.925 < np.mean((low <= true) & (true <= high)) < 0.965


@pytest.mark.parametrize("tasks", [20, 120])
def test_intervals_over_repeats_cover_although_repeats_agree(tasks):
    random = np.random.default_rng(2)
    runs = [results(random.binomial(4, random.beta(0.6, 0.4, tasks)), samples=4) for _ in range(1500)]
    rates = np.array([own.passes.mean() / 4 for own in runs])
    low, high = uncertainty.wilson(rates, np.array([uncertainty.clustered_trials(own) for own in runs]))
    assert 0.93 < np.mean((low <= 0.6) & (high >= 0.6)) < 0.975


def test_an_error_bar_is_worth_the_trials_that_would_give_it():
    trials = uncertainty.trials_from_error(np.array([0.5, 0.5]), np.array([0.05, 0.0]))
    assert trials.tolist() == pytest.approx([100, math.nan], nan_ok=True)


def test_the_same_tasks_separate_what_totals_cannot():
    better, worse = results([1] * 70 + [0] * 30), results([1] * 62 + [0] * 38)
    assert Field(board([0.7, 0.62], [1, 1], 100)).ties_most_accurate.tolist() == [1, 1]
    assert Field(logged(better, worse)).ties_most_accurate.tolist() == [1, 0]


def test_repeats_of_a_task_are_one_cluster():
    # Three tasks differ. Counted as 30 independent pairs, they would look decisive.
    better, worse = results([10] * 13 + [0] * 7, samples=10), results([10] * 10 + [0] * 10, samples=10)
    assert Field(logged(better, worse)).ties_most_accurate.tolist() == [1, 1]


def test_without_a_count_nothing_is_claimed():
    field = Field(board([0.9, 0.5], [2, 1], math.nan))
    assert np.isnan([*field.ties_most_accurate, *field.interval[0], *chances(field.candidates)]).all()


def test_chances_add_up_repeat_exactly_and_follow_the_wrong_answer_cost():
    candidates = board([0.6, 0.9, 0.9], [0.01, 1, 1], 500)
    assert chances(candidates).tolist() == [1, 0, 0]
    assert chances(candidates, 100).tolist() == pytest.approx([0, 0.5, 0.5], abs=0.03)
    assert chances(candidates, 100).tolist() == chances(candidates, 100).tolist()


@pytest.mark.parametrize(("spread", "size", "expected"), [("cost_rounding", 0.1, 0.72), ("cost_error", 0.05, 0.76)])
def test_a_rounded_or_varying_cost_leaves_a_narrow_lead_in_doubt(spread, size, expected):
    assert chances(board([0.8, 0.8], [1, 1.05], 1e9))[0] == 1
    assert chances(board([0.8, 0.8], [1, 1.05], 1e9, **{spread: np.full(2, size)}))[0] == pytest.approx(
        expected, abs=0.03
    )


def test_the_bootstrap_shares_its_tasks_between_models():
    passes = [1, 0] * 100
    assert chances(logged(results(passes), results(passes, cost=1.03)))[0] > 0.95
    assert chances(board([0.5, 0.5], [1, 1.03], 200))[0] < 0.7


def test_a_large_board_draws_only_its_contenders():
    rates, costs = np.r_[0.9, 0.9, np.linspace(0.1, 0.5, 5000)], np.r_[1, 1, np.linspace(2, 3, 5000)]
    assert chances(board(rates, costs, 400))[:2].tolist() == pytest.approx([0.5, 0.5], abs=0.03)


def test_pass_at_k_is_the_mean_over_every_choice_of_repeats():
    tasks = [[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1]]
    expected = [np.mean([any(some) for task in tasks for some in combinations(task, k)]) for k in range(1, 5)]
    assert attempts.pass_at_k(np.full(4, 4.0), np.sum(tasks, axis=1), 4) == pytest.approx(expected)
