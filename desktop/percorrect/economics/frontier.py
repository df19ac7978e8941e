"""The convex hull of cost and rate, and the winner bands that follow from it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from percorrect.core.arrays import changes, stable_order
from percorrect.core.table import Floats, Ints
from percorrect.economics.assumptions import Basis

EFFICIENT, EXTENDED, DOMINATED = range(3)
# Decimal inputs are not exact in binary, so figures this close count as equal.
_DIGITS = 10
_CLOSE = 1e-9
_STEPS = 1_000
_MOST_DECADES = 250
_SCALES = 10.0 ** (_DIGITS - 1 - np.arange(-_MOST_DECADES, _MOST_DECADES + 1))


def tie_key(values: Floats) -> Floats:
    """Values rounded to ten significant digits, so that 0.1/0.5 and 0.14/0.7 tie."""
    decade, digits = _significant(values)
    return np.where((values > 10.0**-_MOST_DECADES) & (values < 10.0**_MOST_DECADES), digits / _SCALES[decade], values)


def _significant(values: Floats) -> tuple[Ints, Floats]:
    """Each value's decade, counted from the least, and its ten digits."""
    bounded = np.fmax(np.fmin(values, 10.0**_MOST_DECADES), 10.0**-_MOST_DECADES)
    decade = np.log10(bounded)
    decade += _MOST_DECADES
    bounded *= _SCALES[whole := decade.astype(np.intp)]
    return whole, np.rint(bounded, out=bounded)


def whole_key(values: Floats) -> Ints:
    """Whole numbers that tie and sort as `tie_key` does, and sort several times faster. No value may be negative."""
    decade, digits = _significant(values)
    decade *= 9 * 10 ** (_DIGITS - 1)
    decade += digits.astype(np.int64)
    return decade


def order_of(values: Floats) -> Ints:
    """The places of values that are not negative, by their `tie_key`, with ties as they come."""
    return by_key(whole_key(values))


def by_key(key: Ints, *, descending: bool = False) -> Ints:
    """The same for their `whole_key`."""
    order = stable_order(key.max(initial=0) - key if descending else key)
    return np.arange(len(key)) if isinstance(order, slice) else order


class Lines(NamedTuple):
    """All-in cost as a line in the wrong-answer cost. The slope is the number of wrong answers."""

    start: Floats
    slope: Floats


def lines(cost: Floats, rate: Floats, basis: Basis) -> Lines:
    """For one task, or for one correct answer, which is unknown where there is none."""
    share = np.where(rate > 0, rate, np.nan) if basis == "correct" else 1.0
    return Lines(cost / share, (1 - rate) / share)


@dataclass(frozen=True)
class Band:
    """The range of wrong-answer costs over which one candidate is cheapest. The last ends at infinity."""

    winner: int
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Frontier:
    """Where each candidate stands against the hull."""

    status: Ints
    marginal: Floats
    # The cheaper efficient candidate that each marginal cost is measured from, or -1.
    previous: Ints
    # The efficient candidates from cheapest to dearest, the first of each identical set.
    hull: Ints


def find_frontier(cost: Floats, rate: Floats) -> Frontier:
    """Classify candidates whose cost and rate are both known."""
    if len(cost) <= _STEPS:
        return _classified(cost, rate)
    # Most of a large field is plainly dearer than something in a higher step of the rate, and needs no sorting.
    step, cheapest = (rate * (_STEPS / (rate.max() or 1))).astype(np.intp), np.full(_STEPS + 2, np.inf)
    np.minimum.at(cheapest, step, cost)
    rows = np.flatnonzero(cost <= (np.minimum.accumulate(cheapest[::-1])[-2::-1] * (1 + 10 * _CLOSE))[step])
    found = _classified(cost[rows], rate[rows])
    status, marginal, previous = _all_dominated(len(cost))
    status[rows], marginal[rows] = found.status, found.marginal
    previous[rows] = np.where(found.previous < 0, -1, rows[found.previous])
    return Frontier(status, marginal, previous, rows[found.hull])


def _all_dominated(size: int) -> tuple[Ints, Floats, Ints]:
    return np.full(size, DOMINATED, np.int8), np.full(size, np.nan), np.full(size, -1, np.int32)


def _classified(cost: Floats, rate: Floats) -> Frontier:
    size = len(cost)
    cost_key, rate_key = whole_key(cost), whole_key(rate)
    by_rate = by_key(rate_key, descending=True)
    order = by_rate[by_key(cost_key[by_rate])]
    best_before = np.maximum.accumulate(np.concatenate([[-1], rate_key[order]]))[:-1]
    steps = order[rate_key[order] > best_before]
    costs, rates = cost[steps].tolist(), rate[steps].tolist()
    kept: list[int] = []
    for new in range(len(steps)):
        while len(kept) > 1:
            low, middle = kept[-2:]
            before = (costs[middle] - costs[low]) / (rates[middle] - rates[low])
            after = (costs[new] - costs[middle]) / (rates[new] - rates[middle])
            if before <= after * (1 + _CLOSE):
                break
            kept.pop()
        kept.append(new)
    hull = steps[kept]
    status, marginal, previous = _all_dominated(size)
    status[steps] = EXTENDED
    status[hull] = EFFICIENT
    marginal[hull[1:]] = np.diff(cost[hull]) / np.diff(rate[hull])
    previous[hull[1:]] = hull[:-1]
    # Identical candidates share the standing of the first of them.
    fresh = changes(cost_key[order]) | changes(rate_key[order])
    first = np.empty(size, np.intp)
    first[order] = order[fresh][np.cumsum(fresh) - 1]
    return Frontier(status[first], marginal[first], previous[first], hull)


def break_even(cost: float, rate: float, marginal: float, basis: Basis) -> float:
    """The wrong-answer cost at which it pays to leave this candidate for one whose extra answers cost `marginal`."""
    return marginal if basis == "task" else marginal * rate - cost


def winner_bands(cost: Floats, rate: Floats, frontier: Frontier, basis: Basis) -> list[Band]:
    """The exact lower envelope of all-in cost. A tie goes to the higher rate, so no band is empty."""
    hull = frontier.hull.tolist()
    switches = [
        break_even(float(cost[low]), float(rate[low]), float(frontier.marginal[high]), basis)
        for low, high in pairwise(hull)
    ]
    bands: list[Band] = []
    start = 0.0
    for winner, end in zip(hull, [*switches, np.inf], strict=False):
        if end > start + _CLOSE * (start + cost[winner]):
            bands.append(Band(winner, start, end))
            start = end
    return bands
