"""The chance that each candidate is truly the cheapest, from seeded draws that every slider position reuses."""

import numpy as np

from percorrect.core.arrays import is_given
from percorrect.core.table import Floats, Ints
from percorrect.economics.assumptions import Basis
from percorrect.economics.candidates import Candidates, TaskResults
from percorrect.economics.frontier import Lines, find_frontier, lines
from percorrect.economics.uncertainty import sample_sizes, unseen_error

_SEED = 0
_MOST_DRAWS = 4_000
_DRAWN_VALUES = 400_000
_ALWAYS_DRAWN, _MOST_CONTENDERS = 20, 1_000
# Tasks are resampled in at most this many bundles, which keeps a huge log's bootstrap small.
_BUNDLES = 500
# The weights of so many draws fit in a processor's cache.
_DRAWS_AT_ONCE = 200
# Jeffreys' prior: half a pass and half a failure.
_PRIOR = 0.5


class Draws:
    """Plausible true rates and costs of the candidates that could win at some wrong-answer cost."""

    def __init__(self, candidates: Candidates, cost: Floats, ranked: Ints) -> None:
        self._size = len(candidates)
        tasks = sample_sizes(candidates)
        is_logged = is_given(candidates.results)
        # A total is a sample too. Tasks' costs are taken to spread as widely as their mean.
        error = np.hypot(candidates.cost_error, np.where(is_logged, 0, tasks**-0.5))
        self.rows = rows = _contenders(candidates, cost, error, ranked)
        random = np.random.default_rng(_SEED)
        shape = (min(_MOST_DRAWS, _DRAWN_VALUES // len(rows)), len(rows))
        rate, trials = candidates.rate[rows], candidates.trials[rows]
        rates = random.beta(rate * trials + _PRIOR, (1 - rate) * trials + _PRIOR, shape)
        costs = cost[rows] * (1 + candidates.cost_rounding[rows] * random.uniform(-1, 1, shape))
        if len(logged := np.flatnonzero(is_logged[rows])):
            rates[:, logged], costs[:, logged] = _bootstrap(candidates, rows[logged], shape[0], random)
        self._costs = costs * np.exp(error[rows] * random.standard_normal(shape))
        self._rates = np.maximum(rates, 1e-12)
        self._lines: tuple[tuple[Basis, float], Lines] | None = None

    def losses(self, wrong_cost: float, basis: Basis, review_cost: float) -> Floats:
        """All-in costs, with a row for each draw and a column for each of `rows`."""
        if (known := self._lines) is None or known[0] != (basis, review_cost):
            known = self._lines = (basis, review_cost), lines(self._costs + review_cost, self._rates, basis)
        return known[1].start + known[1].slope * wrong_cost

    def chances(self, wrong_cost: float, basis: Basis, review_cost: float = 0.0) -> Floats:
        """The share of draws that each candidate wins."""
        winners = self.rows[np.argmin(self.losses(wrong_cost, basis, review_cost), axis=1)]
        return np.bincount(winners, minlength=self._size) / len(winners)


def _contenders(candidates: Candidates, cost: Floats, error: Floats, ranked: Ints) -> Ints:
    """The candidates fewest standard errors below the frontier, in the order given."""
    if len(ranked) <= _ALWAYS_DRAWN:
        return ranked
    rate, trials = candidates.rate[ranked], candidates.trials[ranked]
    hull = ranked[find_frontier(cost[ranked], rate).hull]
    lucky_cost = cost[ranked] * (1 - candidates.cost_rounding[ranked]) * np.exp(-3 * error[ranked])
    shortfall = np.interp(lucky_cost, cost[hull], candidates.rate[hull], left=0) - rate
    errors = shortfall / np.sqrt((rate * (1 - rate) + 1 / trials) / trials)
    errors[np.isin(ranked, hull)] = -np.inf
    nearest = np.argsort(errors, kind="stable")[:_MOST_CONTENDERS]
    return ranked[np.sort(nearest[errors[nearest] < 4.5])]


def _bootstrap(candidates: Candidates, rows: Ints, draws: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Rates and costs under random task weights that all candidates share, so a hard task is hard for all."""
    results = candidates.results[rows]
    tasks = max(int(own.task[-1]) for own in results) + 1
    bundles = min(tasks, _BUNDLES)
    bundle = random.permutation(tasks) % bundles

    def bundled(own: TaskResults) -> Floats:
        among = bundle[own.task]
        return np.column_stack([np.bincount(among, part, bundles) for part in (None, own.rates, own.costs)])

    sums = np.dstack([bundled(own) for own in results])
    sizes = (min(_DRAWS_AT_ONCE, draws - done) for done in range(0, draws, _DRAWS_AT_ONCE))
    weighted = [np.tensordot(random.standard_exponential((size, bundles)), sums, 1) for size in sizes]
    seen, passes, cost = np.concatenate(weighted).swapaxes(0, 1)
    # Without the prior, five passes in five tasks would be certain of 100%.
    lucky, unlucky = random.standard_gamma(_PRIOR, (2, *seen.shape))
    size = np.array([len(own.task) for own in results])
    variation = np.array([own.costs.std() / (own.costs.mean() or 1) if len(own.task) > 1 else 1 for own in results])
    unseen = np.exp(unseen_error(variation, size) * random.standard_normal(seen.shape))
    return (passes + lucky) / (seen + lucky + unlucky), cost / seen * unseen
