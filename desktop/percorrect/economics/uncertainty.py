"""Intervals for a success rate and a cost per correct answer, and for the gap between two rates."""

from typing import NamedTuple

import numpy as np

from percorrect.core.arrays import is_given
from percorrect.core.table import Floats, Ints
from percorrect.economics.candidates import Candidates, TaskResults

# A two-sided 95% interval is this many standard errors each way.
Z95 = 1.959963984540054
# Two candidates are compared task by task if they share this much of each one's tasks.
_PAIRED_SHARE = 0.8
# Totals show neither how tasks' costs spread about their mean nor how they go with passing. An interval must hold for
# agents' runs too, where a few tasks cost the most, and those tend to fail.
_HIDDEN_VARIATION, _HIDDEN_CORRELATION = 1.5, -0.3
# A few tasks seldom include the rare dear one. Their cost is as unsure as if this many unseen tasks stood beside them.
_UNSEEN = 3.0


def wilson(rate: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """The 95% Wilson score interval."""
    weight = Z95**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1)


def trials_from_error(rate: Floats, error: Floats) -> Floats:
    """The number of trials that would give this standard error. An error bar of zero says nothing."""
    trials = rate * (1 - rate) / np.where(error > 0, error, np.nan) ** 2
    return np.where(trials > 0, trials, np.nan)


def clustered_trials(results: TaskResults) -> float:
    """What repeats are worth: between one trial a task, if they always agree, and one a repeat."""
    tasks, rate = len(results.task), float(results.rates.mean())
    if tasks < 2 or results.samples.max() == 1 or rate in (0, 1):
        return float(tasks)
    most = tasks**2 / float((1 / results.samples).sum())
    return float(np.clip(rate * (1 - rate) * tasks / max(float(results.rates.var(ddof=1)), 1e-300), tasks, most))


def student(tasks: Floats) -> Floats:
    """Student's t for a two-sided 95% interval of a mean, by Cornish and Fisher's series."""
    z, freedom = Z95, np.maximum(tasks - 1, 1)
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return np.polyval([*terms[::-1], z], 1 / freedom).astype(float)


def sample_sizes(candidates: Candidates) -> Floats:
    """The number of tasks behind each cost. An error bar on the rate stands in for a missing count."""
    return np.where(np.isnan(candidates.tasks), candidates.trials, candidates.tasks)


def unseen_error(variation: Floats, tasks: Floats) -> Floats:
    """The log error of a mean cost that its own tasks do not show. `variation` is their spread over their mean."""
    return _UNSEEN * np.minimum(2 * variation, 1) / tasks


def cost_per_correct_factors(candidates: Candidates, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """What to multiply a cost per correct answer by for the ends of its 95% interval, given the rate's."""
    tasks = sample_sizes(candidates)
    variation, together = np.full(len(low), _HIDDEN_VARIATION), np.full(len(low), _HIDDEN_CORRELATION)
    is_logged = is_given(candidates.results) & (candidates.cost > 0) & (tasks > 2)
    for row in np.flatnonzero(is_logged).tolist():
        own = candidates.results[row]
        variation[row] = own.costs.std(ddof=1) / own.costs.mean()
        both_vary = variation[row] > 1e-9 and own.rates.std() > 1e-9
        together[row] = np.corrcoef(own.costs, own.rates)[0, 1] if both_vary else 0
    error = np.hypot(candidates.cost_error, np.where(is_logged, unseen_error(variation, tasks), 0))
    spread = np.hypot(student(tasks) * variation / np.sqrt(tasks), Z95 * error)

    def reach(end: Floats) -> Floats:
        distance = abs(np.log(np.where(end > 0, end, np.nan) / np.where(candidates.rate > 0, candidates.rate, np.nan)))
        squared: Floats = np.maximum(spread**2 + distance**2 - 2 * together * spread * distance, 0)
        return np.sqrt(squared)

    return np.exp(-reach(high)), np.exp(reach(low))


class Gap(NamedTuple):
    """The 95% interval of how much higher some rates are than another. NaN without the evidence."""

    low: Floats
    high: Floats


def gap_to(candidates: Candidates, one: int, others: Ints) -> Gap:
    """Newcombe's interval, or where the two ran the same tasks, Bonett and Price's for paired shares."""
    rate, own_rate = candidates.rate[others], candidates.rate[[one]]
    (low, high), (own_low, own_high) = (
        wilson(rate, candidates.trials[others]),
        wilson(own_rate, candidates.trials[[one]]),
    )
    gap = Gap(
        rate - own_rate - np.hypot(rate - low, own_high - own_rate),
        rate - own_rate + np.hypot(high - rate, own_rate - own_low),
    )
    if (own := candidates.results[one]) is not None:
        by_task = np.full(own.task[-1] + 2, np.nan)
        by_task[own.task] = own.rates
        for place, other in enumerate(candidates.results[others]):
            if other is not None:
                gaps = other.rates - by_task[np.minimum(other.task, len(by_task) - 1)]
                gaps = gaps[~np.isnan(gaps)]
                if len(gaps) >= _PAIRED_SHARE * max(len(own.task), len(other.task)):
                    # One more task won by each side, scaled to what repeats leave of a task's chance.
                    size, prior = len(gaps) + 2, 2 / min(own.samples.mean(), other.samples.mean())
                    mean = gaps.sum() / size
                    reach = Z95 * np.sqrt((((gaps**2).sum() + prior) / size - mean**2) / size)
                    gap.low[place], gap.high[place] = max(mean - reach, -1), min(mean + reach, 1)
    return gap
