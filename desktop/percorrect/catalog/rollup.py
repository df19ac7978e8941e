"""Attempts rolled up into candidates: everything paid, over the results that passed."""

from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import estimates, extras
from percorrect.catalog.logs import Ledger
from percorrect.core import limits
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

    candidate: Ints
    task: Ints
    category: Ints
    # The first try that passed, from 0; -1 if none did.
    passing_try: Ints
    tries: Ints
    cost: Floats


@dataclass(frozen=True, eq=False)
class Categorised:
    """One candidate's mean results on each task, with its category. Costs are multiples of its cost per task."""

    names: list[str]
    category: Ints
    results: TaskResults


def roll_up(log: Ledger, names: list[str], common_tasks: bool | None, findings: Findings) -> Candidates:
    """One candidate for each model, agent and effort in the log."""
    size, entrants = len(log.entrants), [own.entrant for own in log.entrants]
    limits.check(size, limits.CANDIDATES, "models")
    rows, missing = _fill_costs(log.attempts, names, findings)
    samples = _samples(rows)
    results = _by_task(samples, size)
    if (shared := _shared_tasks(results, entrants, common_tasks, findings)) is not None:
        keep = np.isin(rows.task, shared) | ~np.array([entrant.paired for entrant in entrants])[rows.entrant]
        rows = Attempts(**{item.name: getattr(rows, item.name)[keep] for item in fields(Attempts)})
        rows = replace(rows, sample=np.unique(rows.sample, return_inverse=True)[1])
        samples = _samples(rows)
        results = _by_task(samples, size)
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
            **_by_category(samples, log.categories, cost),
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


def _samples(rows: Attempts) -> _Samples:
    firsts = np.flatnonzero(rows.try_number == 0)
    candidate, task = rows.entrant[firsts].astype(np.int64), rows.task[firsts]
    order = np.argsort(candidate * (int(task.max()) + 1) + task, kind="stable")
    candidate, task, firsts = candidate[order], task[order], firsts[order]
    passing_try: Ints
    tries: Ints
    if len(firsts) == len(rows.sample):
        passing_try, tries, cost = rows.passed[firsts] - np.int8(1), np.ones(len(firsts), np.int8), rows.cost[firsts]
    else:
        own, passes = rows.sample[firsts], np.flatnonzero(rows.passed)
        never = np.iinfo(np.int32).max
        earliest = np.full(len(firsts), never, np.int32)
        np.minimum.at(earliest, rows.sample[passes], rows.try_number[passes])
        passing_try = np.where(earliest == never, -1, earliest)[own]
        tries, cost = np.bincount(rows.sample)[own], np.bincount(rows.sample, rows.cost)[own].astype(float)
    return _Samples(candidate, task, rows.category[firsts], passing_try, tries, cost)


def _by_task(samples: _Samples, size: int) -> list[TaskResults]:
    candidate, task = samples.candidate, samples.task
    starts = np.flatnonzero(np.r_[True, (task[1:] != task[:-1]) | (candidate[1:] != candidate[:-1])])
    totals = [np.add.reduceat(values, starts, dtype=float) for values in (samples.passing_try >= 0, samples.cost)]
    parts: list[NDArray[Any]] = [task[starts], np.diff(np.r_[starts, len(task)]).astype(float), *totals]
    bounds = np.searchsorted(candidate[starts], np.arange(size + 1))
    return [TaskResults(*(part[start:stop] for part in parts)) for start, stop in pairwise(bounds)]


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
        return np.bincount(rows.entrant, values, len(cost)).astype(float)

    def share_of_samples(which: Mask) -> Floats:
        return np.bincount(samples.candidate, which, len(cost)) / tried

    spend = np.where(np.isnan(cost), np.nan, total(rows.cost))
    found = {
        extras.FAILED_SPEND: total(np.where(rows.passed, 0, rows.cost)) / spend,
        extras.DEAR_TASK: _quantile(samples.candidate, samples.cost, 0.9) / cost,
    }
    if rows.try_number.any():
        found[extras.FIRST_TRY] = share_of_samples(samples.passing_try == 0)
        found[extras.RETRIED] = share_of_samples(samples.tries > 1)
    if not np.isnan(rows.wasted).all():
        found[extras.WASTED_SPEND] = total(rows.wasted * rows.cost) / spend
    if not np.isnan(rows.latency).all():
        order = np.argsort(rows.entrant, kind="stable")
        found[extras.LATENCY] = _quantile(rows.entrant, rows.latency[order], 0.5)
    if not np.isnan(rows.input_tokens).all():
        sent = total(np.nan_to_num(rows.input_tokens))
        found[extras.CACHED] = total(np.nan_to_num(rows.cached_tokens)) / np.where(sent > 0, sent, np.nan)
    return found


def _quantile(candidate: Ints, values: Floats, share: float) -> Floats:
    """A quantile of each candidate's known values, which come in order of candidate."""
    known = (own[~np.isnan(own)] for own in np.split(values, np.cumsum(np.bincount(candidate))[:-1]))
    return np.array([np.quantile(own, share) if len(own) else np.nan for own in known])


def _curves(rows: Attempts, samples: _Samples, results: list[TaskResults]) -> dict[str, NDArray[Any]]:
    """Success and spend within each number of tries, for candidates that were retried or repeated."""
    size = len(results)
    candidate, passing = samples.candidate, samples.passing_try
    longest = np.minimum(np.maximum.reduceat(samples.tries, np.searchsorted(candidate, np.arange(size))), _MOST_TRIES)
    success, spend = np.full(size, None, object), np.full(size, None, object)
    if (most := int(longest.max())) > 1:

        def running(owner: Ints, place: Ints, weights: Floats | None) -> Floats:
            cells = np.bincount(owner * (most + 1) + np.minimum(place, most), weights, size * (most + 1))
            return cells.reshape(size, -1).cumsum(axis=1).astype(float)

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


def _by_category(samples: _Samples, categories: list[str], cost: Floats) -> dict[str, NDArray[Any]]:
    if not any(categories):
        return {}
    # A task that is filed under two categories counts in each by its own samples.
    pairs = replace(samples, task=samples.task.astype(np.int64) * len(categories) + samples.category)
    found = []
    for own, each in zip(_by_task(pairs, len(cost)), cost, strict=True):
        task, category = np.divmod(own.task, len(categories))
        multiples = own.costs / each if each > 0 else np.zeros(len(task))
        found.append(Categorised(categories, category, TaskResults(task, np.ones(len(task)), own.rates, multiples)))
    return {extras.CATEGORIES: texts(found)}
