"""Whether one candidate's all-in cost is lower than another's by more than the luck of which tasks were run."""

import math

import numpy as np

from percorrect.economics.assumptions import Basis
from percorrect.economics.candidates import TaskResults
from percorrect.economics.uncertainty import Z95


class Pairing:
    """Two candidates' results, summed up once so that the test takes no time at any wrong-answer cost."""

    def __init__(self, one: TaskResults, other: TaskResults, cost_errors: tuple[float, float]) -> None:
        first, second = (np.array([own.cost, own.samples, own.passes]) for own in (one, other))
        at = np.minimum(np.searchsorted(other.task, one.task), len(other.task) - 1)
        across = first @ (second[:, at] * (other.task[at] == one.task)).T
        self._totals = np.r_[first.sum(axis=1), second.sum(axis=1)]
        self._products = np.block([[first @ first.T, across], [across.T, second @ second.T]])
        self._tasks, self._cost_errors = min(len(one.task), len(other.task)), cost_errors

    def first_leads(self, wrong_cost: float, review_cost: float, basis: Basis) -> bool:
        """A 5% test, task by task, of whether the second spends more than its results would cost from the first.

        That holds up where the second passes little or nothing, as a difference of two ratios would not.
        """
        own, theirs = self._totals[:3], self._totals[3:]
        spend = np.array([1, wrong_cost + review_cost, -wrong_cost])
        units, samples = np.eye(3)[2 if basis == "correct" else 1], np.eye(3)[1]
        if self._tasks < 2 or not own @ units:
            return False
        price = own @ spend / (own @ units)
        surplus, scale = spend - price * units, theirs @ units / (own @ units)
        gap = theirs @ surplus
        weights = np.r_[-scale * surplus, surplus - gap / theirs[1] * samples]
        variance = max(weights @ self._products @ weights, 0) * self._tasks / (self._tasks - 1)
        # One task more could have gone the other way, however well a few of them agree.
        variance += (surplus[2] * theirs[1] / self._tasks) ** 2
        variance += (self._cost_errors[0] * own[0] * scale) ** 2 + (self._cost_errors[1] * theirs[0]) ** 2
        return bool(gap > _student(self._tasks - 1) * math.sqrt(variance) + 1e-9 * theirs[0])


def _student(freedom: int) -> float:
    """The two-sided 5% point of Student's t, by its expansion round the normal's."""
    return Z95 + (Z95**3 + Z95) / (4 * freedom) + (5 * Z95**5 + 16 * Z95**3 + 3 * Z95) / (96 * freedom**2)
