"""Each candidate's attempts, added up. A tally rests on its own rows alone, so an edit leaves the others standing."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.core import cores
from percorrect.core.arrays import Order, are_all_unknown, changes, combined, differing, groups, stable_order
from percorrect.core.table import Floats, Ints
from percorrect.economics.attempts import pass_at_k
from percorrect.economics.candidates import TaskResults
from percorrect.economics.uncertainty import clustered_trials
from percorrect.interpret.facts import Attempts

_MOST_TRIES = 100


class Tally:
    """A sample is one repeat, or one whole chain of retries. What the rows do not give is NaN."""

    def __init__(self, rows: Attempts) -> None:
        firsts, passing_try, tries, cost = _samples(rows)
        task, category, has_passed = rows.task[firsts], rows.category[firsts], passing_try >= 0
        starts = changes(task)
        self.results = _by_task(task, starts, has_passed, cost)
        self.rate, self.cost = float(self.results.rates.mean()), float(self.results.costs.mean())
        self.trials = clustered_trials(self.results)
        # A task that is filed under two categories counts in each by its own samples.
        apart = starts | changes(category)
        self.in_categories = _by_task(task, apart, has_passed, cost) if (apart != starts).any() else self.results
        self.category = category[apart]

        self.spend, self.failed_spend = float(rows.cost.sum()), float(rows.cost @ ~rows.passed)
        self.wasted_spend = np.nan if are_all_unknown(rows.wasted) else float(rows.cost @ rows.wasted)
        self.dear_sample, self.latency = _quantile(cost, 0.9), _quantile(rows.latency, 0.5)
        sent = 0 if are_all_unknown(rows.input_tokens) else np.nansum(rows.input_tokens)
        self.cached_share = float(np.nansum(rows.cached_tokens) / sent) if sent > 0 else np.nan

        self.first_try = np.count_nonzero(passing_try == 0) / len(task)
        self.retried = np.count_nonzero(tries > 1) / len(task)
        # The share of samples passed, and of the spend paid, within each number of tries.
        self.success_within, self.spend_within = [self.first_try], [1.0 if self.spend > 0 else np.nan]
        if self.retried:
            longest = min(int(tries.max()), _MOST_TRIES)
            passes = np.bincount(passing_try[has_passed], minlength=longest)[:longest]
            paid = np.bincount(rows.try_number, rows.cost)[:longest]
            self.success_within = (passes.cumsum() / len(task)).tolist()
            self.spend_within = (paid.cumsum() / (self.spend or np.nan)).tolist()

    @cached_property
    def success_in_repeats(self) -> list[float]:
        """The chance of a pass within each number of repeats, up to as many as the typical task had."""
        own = self.results
        return pass_at_k(own.samples, own.passes, min(int(np.median(own.samples) + 0.5), _MOST_TRIES))


@dataclass(frozen=True, eq=False)
class Tallies:
    """A log's rows, and the tally of each of its entrants."""

    rows: Attempts
    each: Sequence[Tally]

    @classmethod
    def of(cls, rows: Attempts, size: int, earlier: "Tallies | None" = None) -> "Tallies":
        """Those of the `earlier` tallies are kept whose rows are still the same."""
        known = dict(enumerate(earlier.each)) if earlier and len(earlier.rows.cost) == len(rows.cost) else {}
        if earlier and known:
            changed = differing(*((getattr(earlier.rows, name), getattr(rows, name)) for name in _FIELDS))
            for own in (earlier.rows, rows):
                for entrant in np.flatnonzero(np.bincount(own.entrant[changed])).tolist():
                    known.pop(entrant, None)
        wanted = [entrant for entrant in range(size) if entrant not in known]
        known.update(zip(wanted, _tallied(rows, groups(rows.entrant, wanted)), strict=True))
        return cls(rows, [known[entrant] for entrant in range(size)])

    def on_tasks(self, tasks: Ints, entrants: list[int]) -> list[Tally]:
        """With these entrants' tallies over only some of their tasks."""
        is_kept = np.zeros(int(self.rows.task.max()) + 1, bool)
        is_kept[tasks] = True
        rows = np.flatnonzero(is_kept[self.rows.task])
        parts = [rows[own] for own in groups(self.rows.entrant[rows], entrants)]
        found = dict(zip(entrants, _tallied(self.rows, parts), strict=True))
        return [found.get(entrant, own) for entrant, own in enumerate(self.each)]


_FIELDS = [item.name for item in fields(Attempts)]


def _tallied(rows: Attempts, parts: Sequence[Order]) -> list[Tally]:
    def taken(values: NDArray[Any], part: Order) -> NDArray[Any]:
        return values[part] if values.strides[0] or isinstance(part, slice) else values[: len(part)]

    def tally(part: Order) -> Tally:
        return Tally(Attempts(*(taken(getattr(rows, name), part) for name in _FIELDS)))

    return cores.each(parts, tally, len(rows.cost))


def _samples(rows: Attempts) -> tuple[Order, Ints, Ints, Floats]:
    """By task: each sample's first row, its first try that passed (from 0, or -1), its tries and its cost."""
    if not rows.try_number.any():
        order = stable_order(rows.task)
        return order, rows.passed[order] - np.int8(1), np.ones(len(rows.task), np.int8), rows.cost[order]
    order = stable_order(combined(rows.task, rows.sample - rows.sample.min()))
    starts, number = np.flatnonzero(changes(rows.sample[order])), rows.try_number[order].astype(np.int32, copy=False)
    never = np.iinfo(np.int32).max
    earliest = np.minimum.reduceat(np.where(rows.passed[order], number, never), starts)
    return (
        np.arange(len(number))[order][number == 0],
        np.where(earliest == never, -1, earliest),
        np.diff(starts, append=len(number)),
        np.add.reduceat(rows.cost[order], starts),
    )


def _by_task(task: Ints, is_first: NDArray[np.bool_], has_passed: NDArray[np.bool_], cost: Floats) -> TaskResults:
    """Nothing here is a view of the log's arrays, which a tally would keep alive after an edit."""
    if is_first.all():
        return TaskResults(task.copy(), np.ones(len(task)), has_passed.astype(float), cost.copy())
    starts = np.flatnonzero(is_first)
    passes, paid = (np.add.reduceat(values, starts, dtype=float) for values in (has_passed, cost))
    return TaskResults(task[starts], np.diff(starts, append=len(task)).astype(float), passes, paid)


def _quantile(values: Floats, share: float) -> float:
    """Of the known values, as `np.quantile` gives it, which is several times slower."""
    if are_all_unknown(values):
        return np.nan
    known = values[~np.isnan(values)]
    below, part = divmod(share * (len(known) - 1), 1)
    known.partition(int(below))
    low = known[int(below)]
    return float(low + part * (known[int(below) + 1 :].min() - low) if part else low)
