"""How many tries it takes to be confident of one success."""

import numpy as np

from percorrect.core.table import Floats
from percorrect.economics.candidates import Candidates

# Keys of `Candidates.extras`. Each holds, for 1, 2, ... tries, a list or None:
# the share of tasks passed by then, and the spend by then as a multiple of the cost per task.
MEASURED_SUCCESS = "measured_success"
MEASURED_SPEND = "measured_spend"


def if_independent(rate: Floats, confidence: float) -> Floats:
    """The formula's answer. Real tries do worse where they fail alike, and better where they get feedback."""
    with np.errstate(divide="ignore"):
        tries: Floats = np.log1p(-confidence) / np.log1p(-rate)
    return np.maximum(tries, 1.0)


def measured(candidates: Candidates, formula: Floats, confidence: float) -> tuple[Floats, Floats]:
    """Tries, and their spend in tasks' worth: the log's where it has repeats or retries, else the formula's."""
    if MEASURED_SUCCESS not in candidates.extras:
        return formula, formula
    tries, spend = formula.copy(), formula.copy()
    for row, curve in enumerate(candidates.extras[MEASURED_SUCCESS]):
        if curve is not None:
            enough = next((place for place, share in enumerate(curve) if share >= confidence - 1e-12), None)
            tries[row] = np.nan if enough is None else enough + 1
            spend[row] = np.nan if enough is None else candidates.extras[MEASURED_SPEND][row][enough]
    return tries, spend


def pass_at_k(samples: Floats, passes: Floats, most: int) -> list[float]:
    """The unbiased chance of a pass within 1 to `most` repeats, averaged over tasks."""
    # Tasks with the same counts are worked out together.
    base = samples.max() + 1
    kinds, tasks = np.unique(samples * base + passes, return_counts=True)
    samples, passes = np.divmod(kinds, base)
    failures, all_fail, curve = samples - passes, np.ones(len(samples)), []
    for drawn in range(most):
        # A task with fewer repeats than this keeps its last value.
        left = samples - drawn
        all_fail *= np.where(left > 0, np.maximum(failures - drawn, 0) / np.maximum(left, 1), 1)
        curve.append(float(1 - np.average(all_fail, weights=tasks)))
    return curve
