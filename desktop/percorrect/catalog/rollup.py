"""Attempts rolled up into candidates: everything paid, over the results that passed."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import estimates, extras
from percorrect.catalog.logs import Ledger
from percorrect.core import limits
from percorrect.core.arrays import Order, are_all_unknown, changes, combined, stable_order, totals
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Floats, Ints, Mask, texts
from percorrect.document.value import Document
from percorrect.economics import attempts as confidence
from percorrect.economics.candidates import Candidates, TaskResults
from percorrect.economics.uncertainty import clustered_trials
from percorrect.interpret.facts import Attempts, LogEntrant
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic

_MOST_TRIES = 100


@dataclass(frozen=True)
class _Samples:
    """An entry for each repeat or chain of retries, in order of candidate and task."""

    # Where each candidate's samples start, with the end of the last.
    bounds: Ints
    task: Ints
    category: Ints
    # The first try that passed, from 0; -1 if none did.
    passing_try: Ints
    tries: Ints
    cost: Floats

    def of_each(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        """A value for each sample, divided among the candidates."""
        return np.split(values, self.bounds[1:-1])


@dataclass(frozen=True, eq=False)
class Categorised:
    """One candidate's mean results on each task, with its category. Costs are multiples of its cost per task."""

    names: list[str]
    category: Ints
    _tasks: TaskResults
    _cost_per_task: float

    @cached_property
    def results(self) -> TaskResults:
        """With one sample a task."""
        own, each = self._tasks, self._cost_per_task
        multiples = own.costs / each if each > 0 else np.zeros(len(own.task))
        return TaskResults(own.task, np.ones(len(own.task)), own.rates, multiples)


def roll_up(log: Ledger, names: list[str], common_tasks: bool | None, findings: Findings) -> Candidates:
    """One candidate for each model, agent and effort in the log."""
    size, entrants = len(log.entrants), [own.entrant for own in log.entrants]
    limits.check(size, limits.CANDIDATES, "models")
    rows, missing = _fill_costs(log.attempts, names, findings)
    samples = _samples(rows, size)
    results = _by_task(samples)
    if (shared := _shared_tasks(results, entrants, common_tasks, findings)) is not None:
        keep = np.isin(rows.task, shared) | ~np.array([entrant.paired for entrant in entrants])[rows.entrant]
        rows = Attempts(**{item.name: getattr(rows, item.name)[keep] for item in fields(Attempts)})
        rows = replace(rows, sample=np.unique(rows.sample, return_inverse=True)[1])
        samples = _samples(rows, size)
        results = _by_task(samples)
    tried = np.array([own.samples.sum() for own in results])
    cost = np.array([own.costs.mean() for own in results])
    cost[[own.unusable is not None for own in log.entrants]] = np.nan
    quotes = texts([own.estimate for own in log.entrants])
    estimated = quotes.astype(bool)
    return Candidates.of(
        names,
        np.array([own.rates.mean() for own in results]),
        cost,
        tasks=np.array([len(own.task) for own in results], float),
        trials=np.array([clustered_trials(own) for own in results]),
        reasons=texts(
            [
                own.unusable or (own.if_unknown if np.isnan(paid) else None)
                for own, paid in zip(log.entrants, cost, strict=True)
            ]
        ),
        cost_error=estimates.SPREAD * estimated,
        results=texts([own if entrant.paired else None for entrant, own in zip(entrants, results, strict=True)]),
        extras={
            extras.DAY: np.array([entrant.day for entrant in entrants], "datetime64[D]"),
            **({extras.ESTIMATED: estimated.astype(float), extras.QUOTE: quotes} if estimated.any() else {}),
            **missing,
            **_breakdown(rows, samples, cost, tried),
            **_curves(rows, samples, results),
            **_by_category(samples, results, log.categories, cost),
        },
    )


def _fill_costs(rows: Attempts, names: list[str], findings: Findings) -> tuple[Attempts, dict[str, Floats]]:
    """With each model's mean where a cost is missing, and the extras that say how far that goes."""
    missing = np.isnan(rows.cost)
    if not missing.any():
        return rows, {}
    known = np.bincount(rows.entrant[~missing], minlength=len(names))
    paid = np.bincount(rows.entrant[~missing], rows.cost[~missing], len(names))
    mean = np.where(paid > 0, paid, np.nan) / known
    share = 1 - known / np.bincount(rows.entrant)
    if filled := [(float(share[own]), names[own]) for own in np.flatnonzero((share > 0) & (paid > 0))]:
        findings.tell(Level.CAUTION, Code.COSTS_FILLED, shares=filled)
    on_failure = (share > 0) & (np.bincount(rows.entrant[missing & rows.passed], minlength=len(names)) == 0)
    marks = {extras.COSTS_MISSING: share, extras.MISSING_ON_FAILURE: on_failure.astype(float)}
    return replace(rows, cost=np.where(missing, mean[rows.entrant], rows.cost)), marks


def _samples(rows: Attempts, size: int) -> _Samples:
    firsts: Order
    passing_try: Ints
    tries: Ints
    if rows.try_number.any():
        firsts = np.flatnonzero(rows.try_number == 0)
        firsts = firsts[stable_order(combined(rows.entrant[firsts], rows.task[firsts]))]
        own, passes = rows.sample[firsts], np.flatnonzero(rows.passed)
        never = np.iinfo(np.int32).max
        earliest = np.full(len(firsts), never, np.int32)
        np.minimum.at(earliest, rows.sample[passes], rows.try_number[passes].astype(np.int32, copy=False))
        passing_try = np.where(earliest == never, -1, earliest)[own]
        tries, cost = np.bincount(rows.sample)[own], np.bincount(rows.sample, rows.cost)[own].astype(float)
    else:
        firsts = stable_order(combined(rows.entrant, rows.task))
        passing_try, cost = rows.passed[firsts] - np.int8(1), rows.cost[firsts]
        tries = np.ones(len(cost), np.int8)
    bounds = np.searchsorted(rows.entrant[firsts], np.arange(size + 1, dtype=rows.entrant.dtype))
    return _Samples(bounds, rows.task[firsts], rows.category[firsts], passing_try, tries, cost)


def _by_task(samples: _Samples) -> list[TaskResults]:
    parts = (samples.of_each(values) for values in (samples.task, samples.passing_try, samples.cost))
    return list(map(_of_one_by_task, *parts))


def _of_one_by_task(task: Ints, passing_try: Ints, cost: Floats) -> TaskResults:
    starts = np.flatnonzero(changes(task))
    if len(starts) == len(task):
        return TaskResults(task, np.ones(len(task)), (passing_try >= 0).astype(float), cost)
    passes, paid = (np.add.reduceat(values, starts) for values in ((passing_try >= 0).astype(float), cost))
    return TaskResults(task[starts], np.diff(starts, append=len(task)).astype(float), passes, paid)


def _shared_tasks(
    results: list[TaskResults], entrants: list[LogEntrant], wanted: bool | None, findings: Findings
) -> Ints | None:
    """The tasks to keep, if the buyer wants only those that every model ran."""
    paired = [own.task for own, entrant in zip(results, entrants, strict=True) if entrant.paired]
    runners = np.bincount(np.concatenate(paired)) if len(paired) > 1 else np.zeros(0, int)
    shared, everyone = np.flatnonzero(runners == len(paired)), int((runners > 0).sum())
    if len(shared) == everyone:
        return None
    if not len(shared):
        findings.tell(Level.CAUTION, Code.NO_COMMON_TASKS)
        return None
    options = [Option(Answer.COMMON_TASKS, own, partial(Document.with_logs, common_tasks=own)) for own in (False, True)]
    notice = Notice(
        Level.ASSUMPTION, Code.COMMON_TASKS_ONLY if wanted else Code.DIFFERENT_TASKS, common=len(shared), tasks=everyone
    )
    rivals = options[1:] if wanted is None else []
    findings.decide(
        Topic.COMMON_TASKS, Standing.CONTESTED, notice, options[bool(wanted)], rivals=rivals, others=options
    )
    return shared if wanted else None


def _breakdown(rows: Attempts, samples: _Samples, cost: Floats, tried: Floats) -> dict[str, Floats]:
    def total(values: NDArray[Any]) -> Floats:
        return totals(rows.entrant, values, len(cost))

    def share_of_samples(which: Mask) -> Floats:
        return np.array([np.count_nonzero(own) for own in samples.of_each(which)]) / tried

    by_outcome = totals(rows.entrant * np.int32(2) + rows.passed, rows.cost, 2 * len(cost)).reshape(-1, 2)
    spend = np.where(np.isnan(cost), np.nan, by_outcome.sum(axis=1))
    found = {
        extras.FAILED_SPEND: by_outcome[:, 0] / spend,
        extras.DEAR_TASK: _quantiles(samples.of_each(samples.cost), 0.9) / cost,
    }
    if rows.try_number.any():
        found[extras.FIRST_TRY] = share_of_samples(samples.passing_try == 0)
        found[extras.RETRIED] = share_of_samples(samples.tries > 1)
    if not are_all_unknown(rows.wasted):
        found[extras.WASTED_SPEND] = total(rows.wasted * rows.cost) / spend
    if not are_all_unknown(rows.latency):
        order = stable_order(rows.entrant)
        starts = np.flatnonzero(changes(rows.entrant[order]))
        found[extras.LATENCY] = _quantiles(np.split(rows.latency[order], starts[1:]), 0.5)
    if not are_all_unknown(rows.input_tokens):
        sent = total(np.nan_to_num(rows.input_tokens))
        found[extras.CACHED] = total(np.nan_to_num(rows.cached_tokens)) / np.where(sent > 0, sent, np.nan)
    return found


def _quantiles(each: list[Floats], share: float) -> Floats:
    """A quantile of each candidate's known values."""
    return np.array([_quantile(own[~np.isnan(own)] if np.isnan(own).any() else own.copy(), share) for own in each])


def _quantile(values: Floats, share: float) -> float:
    """As `np.quantile` gives it, which is several times slower. The values are reordered."""
    if not len(values):
        return np.nan
    below, part = divmod(share * (len(values) - 1), 1)
    values.partition(int(below))
    low = values[int(below)]
    return float(low + part * (values[int(below) + 1 :].min() - low) if part else low)


def _curves(rows: Attempts, samples: _Samples, results: list[TaskResults]) -> dict[str, NDArray[Any]]:
    """Success and spend within each number of tries, for candidates that were retried or repeated."""
    size, passing = len(results), samples.passing_try
    longest = np.minimum(np.maximum.reduceat(samples.tries, samples.bounds[:-1]), _MOST_TRIES)
    success, spend = np.full(size, None, object), np.full(size, None, object)
    if (most := int(longest.max())) > 1:

        def running(owner: Ints, place: Ints, weights: Floats | None) -> Floats:
            cells = np.bincount(owner * (most + 1) + np.minimum(place, most), weights, size * (most + 1))
            return cells.reshape(size, -1).cumsum(axis=1).astype(float)

        candidate = np.repeat(np.arange(size), np.diff(samples.bounds))
        passes = running(candidate[passing >= 0], passing[passing >= 0], None)
        paid = running(rows.entrant.astype(np.int64), rows.try_number, rows.cost)
    for row, own in enumerate(results):
        if most > 1 and (longest[row] > 1 or own.samples.max() == 1):
            # Where others were retried, a model that never needed it has still been measured.
            if longest[row] > 1 or own.passes.min() == 1:
                success[row] = (passes[row, : longest[row]] / own.samples.sum()).tolist()
                spend[row] = (paid[row, : longest[row]] / paid[row, -1]).tolist()
        elif (repeats := min(int(np.median(own.samples) + 0.5), _MOST_TRIES)) > 1:
            success[row] = confidence.pass_at_k(own.samples, own.passes, repeats)
            spend[row] = list(range(1, repeats + 1))
    measured = any(curve is not None for curve in success)
    return {confidence.MEASURED_SUCCESS: success, confidence.MEASURED_SPEND: spend} if measured else {}


def _by_category(
    samples: _Samples, results: list[TaskResults], categories: list[str], cost: Floats
) -> dict[str, NDArray[Any]]:
    if not any(categories):
        return {}
    found = []
    parts = (samples.of_each(values) for values in (samples.task, samples.category, samples.passing_try, samples.cost))
    for own, each, task, category, passing_try, paid in zip(results, cost, *parts, strict=True):
        starts = changes(task)
        if (changes(category) & ~starts).any():
            # A task that is filed under two categories counts in each by its own samples.
            pairs = combined(task, category)
            own, starts = _of_one_by_task(pairs, passing_try, paid), changes(pairs)
            own = replace(own, task=task[starts])
        found.append(Categorised(categories, category[starts], own, each))
    return {extras.CATEGORIES: texts(found)}
