"""Whether running more tasks is worth what it costs: the expected value of information."""

from typing import NamedTuple

import numpy as np

from percorrect.core.table import Floats, Ints

_SIZES = (25, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
_MOST_MODELS = 5


class Pilot(NamedTuple):
    """Amounts are over the whole period. With no pilot worth running, there are no tasks and no models."""

    # What it would be worth to know for certain which candidate is the cheapest.
    value_of_certainty: float
    tasks: int = 0
    models: tuple[int, ...] = ()
    cost: float = 0.0
    # What the better choice after the pilot is expected to save, before the pilot's cost.
    value: float = 0.0


def best_pilot(losses: Floats, rows: Ints, tasks: Floats, cost: Floats, volume: float) -> Pilot:
    """The pilot whose value most exceeds its cost.

    `losses` has draws of the all-in cost of each of `rows`. `tasks` and `cost` are by candidate: the tasks run so far,
    and what one costs. A pilot of n tasks moves each mean by √(n / (n + tasks + 1)) of its uncertainty.
    """
    mean, least = losses.mean(axis=0), losses.min(axis=1)
    best = Pilot(volume * float(mean.min() - least.mean()))
    # Those that save most where they beat the present choice, which comes first.
    promise = np.maximum(losses[:, [mean.argmin()]] - losses, 0).mean(axis=0)
    promise[mean.argmin()] = np.inf
    order = [place for place in np.argsort(-promise)[:_MOST_MODELS].tolist() if promise[place] > 0]
    deviations = (losses[:, order] - mean[order]).T
    for size in _SIZES:
        shares = np.sqrt(size / (size + tasks[rows[order]] + 1))
        after = np.minimum.accumulate(mean[order, None] + shares[:, None] * deviations)
        values, costs = volume * (mean.min() - after.mean(axis=1)), size * np.cumsum(cost[rows[order]])
        for last in range(1, len(order)):
            if values[last] - costs[last] > best.value - best.cost:
                models = tuple(rows[order[: last + 1]].tolist())
                best = best._replace(tasks=size, models=models, cost=float(costs[last]), value=float(values[last]))
    return best
