"""The vectorised arithmetic against the definitions, worked in exact fractions."""

import math
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from percorrect.core.reasons import Why, has_reason
from percorrect.economics import frontier
from percorrect.economics.assumptions import Assumptions
from percorrect.economics.candidates import Candidates
from percorrect.economics.field import Field
from percorrect.economics.frontier import DOMINATED, EFFICIENT, EXTENDED
from percorrect.economics.ranking import Ranking

# Coarse grids, so that ties, collinear points, free models, 0% and 100% are all common.
boards = st.lists(
    st.tuples(st.integers(0, 12).map(lambda n: Fraction(n, 100)), st.integers(0, 10).map(lambda n: Fraction(n, 10))),
    max_size=8,
)
amounts = st.integers(0, 60).map(lambda n: Fraction(n, 100))
bases = st.sampled_from(["correct", "task"])


def field_of(board):
    cost, rate = (np.array([float(row[part]) for row in board]) for part in (0, 1))
    return Field(Candidates.of([str(place) for place in range(len(board))], rate, cost))


def all_in(row, wrong, basis):
    cost, rate = row
    return (cost + (1 - rate) * wrong) / (rate if basis == "correct" else 1)


def order(board, wrong, basis):
    ranked = [place for place, (_, rate) in enumerate(board) if rate]
    return sorted(ranked, key=lambda place: (all_in(board[place], wrong, basis), -board[place][1], place))


def standing(board, place):
    cost, rate = board[place]
    others = [row for row in board if row[1]]
    if any(c <= cost and p >= rate and (c, p) != (cost, rate) for c, p in others):
        return DOMINATED
    for (low_cost, low), (high_cost, high) in permutations(others, 2):
        if low < rate < high and low_cost + (high_cost - low_cost) * (rate - low) / (high - low) < cost:
            return EXTENDED
    return EFFICIENT


@given(boards, amounts, bases)
@example([], Fraction(1), "correct")
@example([(Fraction(1, 10), Fraction(1))], Fraction(1), "task")
@example([(Fraction(1, 10), Fraction(1, 2)), (Fraction(14, 100), Fraction(7, 10))], Fraction(0), "correct")
def test_order_and_all_in_cost(board, wrong, basis):
    ranking = Ranking(field_of(board), Assumptions(float(wrong), basis))
    expected = order(board, wrong, basis)
    assert ranking.order.tolist() == expected
    assert ranking.all_in[expected].tolist() == pytest.approx([float(all_in(board[n], wrong, basis)) for n in expected])
    assert ranking.rank[expected].tolist() == list(range(1, len(expected) + 1))
    assert has_reason(ranking.field.reasons[ranking.field.unranked], Why.NO_CORRECT_ANSWERS).all()


@given(boards)
def test_frontier_and_marginal_cost(board):
    field = field_of(board)
    efficient = [board[place] for place in field.ranked if standing(board, place) == EFFICIENT]
    for place in field.ranked:
        cost, rate = board[place]
        cheaper = [row for row in efficient if row[0] < cost]
        assert field.status[place] == standing(board, place)
        assert field.accuracy_rank[place] == 1 + sum(other > rate for _, other in board)
        if board[place] in efficient and cheaper:
            assert field.marginal[place] == pytest.approx(float((cost - max(cheaper)[0]) / (rate - max(cheaper)[1])))
        else:
            assert math.isnan(field.marginal[place])
        if field.status[place] == DOMINATED:
            better_cost, better_rate = board[field.outclassed_by(place)]
            assert better_cost <= cost and better_rate >= rate and (better_cost, better_rate) != (cost, rate)


@given(boards, bases)
def test_winner_bands_are_the_exact_lower_envelope(board, basis):
    crossings = {Fraction(0)}
    for one, other in combinations([row for row in board if row[1]], 2):
        gap = all_in(one, 0, basis) - all_in(other, 0, basis)
        if closing := gap - (all_in(one, 1, basis) - all_in(other, 1, basis)):
            crossings.add(max(gap / closing, 0))
    expected = []
    for wrong in sorted(crossings):
        for winner in order(board, wrong, basis)[:1]:
            if not expected or expected[-1][0] != winner:
                expected.append((winner, float(wrong)))
    bands = field_of(board).bands(basis)
    assert [band.winner for band in bands] == [winner for winner, _ in expected]
    assert [band.start for band in bands] == pytest.approx([start for _, start in expected])
    assert [band.end for band in bands] == [*(band.start for band in bands[1:]), math.inf][: len(bands)]


@given(boards.filter(len), st.data())
def test_marginal_cost_against_a_baseline(board, data):
    baseline = data.draw(st.integers(0, len(board) - 1))
    ranking = Ranking(field_of(board), Assumptions(baseline=baseline))
    for place in ranking.order:
        extra_cost, extra_rate = (board[place][part] - board[baseline][part] for part in (0, 1))
        expected = float(extra_cost / extra_rate) if extra_cost * extra_rate > 0 else math.nan
        assert ranking.marginal_vs_baseline[place] == pytest.approx(expected, nan_ok=True)


@given(boards, amounts, bases)
def test_the_discount_brings_a_model_level_with_the_best_of_the_rest(board, wrong, basis):
    ranking = Ranking(field_of(board), Assumptions(float(wrong), basis))
    ranked = order(board, wrong, basis)
    for place in ranked if len(ranked) > 1 else ():
        cost, rate = board[place]
        rival = min(all_in(board[other], wrong, basis) for other in ranked if other != place)
        cut, even_if_free = ranking.discount_to_win[place], all_in((0, rate), wrong, basis)
        if not cost or even_if_free > rival:
            assert math.isnan(cut)
        elif even_if_free < rival:
            assert all_in((float(cost) * (1 - cut), rate), wrong, basis) == pytest.approx(float(rival))


@given(st.floats(0.001, 1), st.floats(0.5, 0.999))
@example(1.0, 0.9)
def test_attempts_reach_the_confidence_and_are_at_least_one(rate, confidence):
    tries, cost = Ranking(field_of([(0.25, rate)]), Assumptions(confidence=confidence)).to_confidence
    assert 1 - (1 - rate) ** tries[0] == pytest.approx(max(rate, confidence))
    assert tries[0] >= 1
    assert cost[0] == pytest.approx(0.25 * tries[0])


def test_monthly_cost_splits_into_spend_and_wrong_answers_and_pays_back_a_switch():
    given = Assumptions(wrong_cost=2, baseline=0, volume=1000, switching_cost=3000)
    ranking = Ranking(field_of([(1.0, 0.5), (0.4, 0.8)]), given)
    assert ranking.monthly_cost.tolist() == pytest.approx([4000, 1000])
    assert ranking.monthly_spend.tolist() == pytest.approx([2000, 500])
    assert ranking.monthly_saving.tolist() == pytest.approx([0, 3000])
    assert ranking.payback_months(ranking.monthly_saving).tolist() == pytest.approx([math.nan, 1], nan_ok=True)


@pytest.mark.parametrize("seed", range(5))
def test_a_large_field_has_the_frontier_that_sorting_all_of_it_gives(seed, monkeypatch):
    draw = np.random.default_rng(seed)
    rate = draw.integers(1, 10 ** (seed + 1), 3_000) / 10 ** (seed + 1)
    cost = np.round(rate**3 * draw.lognormal(0, 0.2, len(rate)), 2)
    found = frontier.find_frontier(cost, rate)
    monkeypatch.setattr(frontier, "_STEPS", len(rate))
    np.testing.assert_equal(vars(found), vars(frontier.find_frontier(cost, rate)))
    assert 1 < len(found.hull) < (found.status != DOMINATED).sum()
