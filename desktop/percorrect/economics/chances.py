"""The chance that each candidate is truly the cheapest, from seeded draws that every slider position reuses."""

import numpy as np

from percorrect.core.table import Floats, Ints
from percorrect.economics.assumptions import Basis
from percorrect.economics.candidates import Candidates
from percorrect.economics.frontier import find_frontier

_SEED = 0
_MOST_DRAWS = 4_000
_DRAWN_VALUES = 400_000
_MOST_CONTENDERS = 1_000
# Tasks are resampled in at most this many bundles, which keeps a huge log's bootstrap small.
_BUNDLES = 500
# Jeffreys' prior: half a pass and half a failure.
_PRIOR = 0.5


class Draws:
    """Plausible true rates and costs of the candidates that could win at some wrong-answer cost."""

    def __init__(self, candidates: Candidates, cost: Floats, ranked: Ints) -> None:
        self._size = len(candidates)
        self._rows = rows = _contenders(candidates, cost, ranked)
        random = np.random.default_rng(_SEED)
        shape = (min(_MOST_DRAWS, _DRAWN_VALUES // len(rows)), len(rows))
        rate, trials = candidates.rate[rows], candidates.trials[rows]
        rates = random.beta(rate * trials + _PRIOR, (1 - rate) * trials + _PRIOR, shape)
        costs = cost[rows] * (1 + candidates.cost_rounding[rows] * random.uniform(-1, 1, shape))
        logged = np.flatnonzero([results is not None for results in candidates.results[rows]])
        if len(logged):
            rates[:, logged], costs[:, logged] = _bootstrap(candidates, rows[logged], shape[0], random)
        if candidates.cost_error[rows].any():
            costs *= np.exp(candidates.cost_error[rows] * random.standard_normal(shape))
        rates = np.maximum(rates, 1e-12)
        self._lines = {"task": (costs, 1 - rates), "correct": (costs / rates, (1 - rates) / rates)}

    def chances(self, wrong_cost: float, basis: Basis) -> Floats:
        """The share of draws that each candidate wins."""
        start, slope = self._lines[basis]
        winners = self._rows[np.argmin(start + slope * wrong_cost, axis=1)]
        return np.bincount(winners, minlength=self._size) / len(winners)


def _contenders(candidates: Candidates, cost: Floats, ranked: Ints) -> Ints:
    """The candidates fewest standard errors below the frontier, in the order given."""
    if len(ranked) <= _DRAWN_VALUES // _MOST_DRAWS:
        return ranked
    rate, trials = candidates.rate[ranked], candidates.trials[ranked]
    hull = ranked[find_frontier(cost[ranked], rate).hull]
    lucky_cost = cost[ranked] * (1 - candidates.cost_rounding[ranked]) * np.exp(-3 * candidates.cost_error[ranked])
    shortfall = np.interp(lucky_cost, cost[hull], candidates.rate[hull], left=0) - rate
    errors = shortfall / np.sqrt((rate * (1 - rate) + 1 / trials) / trials)
    errors[np.isin(ranked, hull)] = -np.inf
    nearest = np.argsort(errors, kind="stable")[:_MOST_CONTENDERS]
    return ranked[np.sort(nearest[errors[nearest] < 6])]


def _bootstrap(candidates: Candidates, rows: Ints, draws: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Rates and costs under random task weights that all candidates share, so a hard task is hard for all."""
    results = candidates.results[rows]
    tasks = max(int(own.task[-1]) for own in results) + 1
    bundles = min(tasks, _BUNDLES)
    bundle = random.permutation(tasks) % bundles
    weights = random.standard_exponential((draws, bundles))
    samples, passes, cost = (
        weights @ np.column_stack([np.bincount(bundle[own.task], getattr(own, part), bundles) for own in results])
        for part in ("samples", "passes", "cost")
    )
    # Without the prior, five passes in five tasks would be certain of 100%.
    per_task = np.array([own.samples.mean() for own in results])
    lucky, unlucky = random.standard_gamma(_PRIOR, (2, *samples.shape)) * per_task
    return (passes + lucky) / (samples + lucky + unlucky), cost / samples
