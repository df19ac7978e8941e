"""Intervals for a success rate, and whether two rates really differ."""

import numpy as np

from percorrect.core.table import Floats, Ints
from percorrect.economics.candidates import Candidates, TaskResults

# A two-sided 95% interval is this many standard errors each way.
Z95 = 1.959963984540054
# Two candidates are compared task by task if they share this much of each one's tasks.
_PAIRED_SHARE = 0.8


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
    tasks, samples = len(results.task), float(results.samples.sum())
    rate = float(results.passes.sum()) / samples
    if tasks < 2 or samples == tasks or rate in (0, 1):
        return float(tasks)
    variance = float(((results.passes - rate * results.samples) ** 2).sum()) / samples**2 * tasks / (tasks - 1)
    return float(np.clip(rate * (1 - rate) / max(variance, 1e-300), tasks, samples))


def tied_with(candidates: Candidates, one: int, others: Ints) -> Floats:
    """1 where a two-sided 5% test cannot tell a rate from `one`'s, 0 where it can, NaN without the evidence."""
    rate, trials = candidates.rate[others], candidates.trials[others]
    own_rate, own_trials = candidates.rate[one], candidates.trials[one]
    pooled = (rate * trials + own_rate * own_trials) / (trials + own_trials)
    variance = pooled * (1 - pooled) * (1 / trials + 1 / own_trials)
    gap = rate - own_rate
    if (own := candidates.results[one]) is not None:
        by_task = np.full(own.task[-1] + 2, np.nan)
        by_task[own.task] = own.passes / own.samples
        for place, other in enumerate(candidates.results[others]):
            if other is not None:
                gaps = other.passes / other.samples - by_task[np.minimum(other.task, len(by_task) - 1)]
                gaps = gaps[~np.isnan(gaps)]
                # With one try a task this is McNemar's test.
                if len(gaps) >= _PAIRED_SHARE * max(len(own.task), len(other.task)):
                    gap[place], variance[place] = gaps.sum(), (gaps**2).sum()
    return np.where(np.isnan(variance), np.nan, gap**2 <= Z95**2 * np.maximum(variance, 0))
