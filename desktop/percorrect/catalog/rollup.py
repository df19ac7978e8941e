"""Attempts rolled up into candidates: everything paid, over the results that passed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import estimates, extras
from percorrect.catalog.logs import Ledger
from percorrect.catalog.tallies import Tallies, Tally
from percorrect.core import limits
from percorrect.core.arrays import are_all_unknown
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Floats, Ints, texts
from percorrect.document.value import Document
from percorrect.economics import attempts as confidence
from percorrect.economics.candidates import Candidates, TaskResults
from percorrect.interpret.facts import Attempts, LogEntrant
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic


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


def roll_up(
    log: Ledger, names: list[str], common_tasks: bool | None, findings: Findings, earlier: Tallies | None
) -> tuple[Candidates, Tallies]:
    """One candidate for each model, agent and effort in the log; and the tallies, which a later roll-up can reuse."""
    entrants = [own.entrant for own in log.entrants]
    limits.check(len(entrants), limits.CANDIDATES, "models")
    rows, missing = _fill_costs(log.attempts, names, findings)
    whole = Tallies.of(rows, len(entrants), earlier)
    tallies, results = whole.each, [own.results for own in whole.each]
    if (shared := _shared_tasks(results, entrants, common_tasks, findings)) is not None:
        others = [row for row, own in enumerate(results) if entrants[row].paired and len(own.task) > len(shared)]
        tallies = whole.on_tasks(shared, others)
    cost = np.array([own.cost for own in tallies])
    cost[[own.unusable is not None for own in log.entrants]] = np.nan
    quotes = texts([own.estimate for own in log.entrants])
    estimated = quotes.astype(bool)
    candidates = Candidates.of(
        names,
        np.array([own.rate for own in tallies]),
        cost,
        tasks=np.array([len(own.results.task) for own in tallies], float),
        trials=np.array([own.trials for own in tallies]),
        reasons=texts(
            [
                own.unusable or (own.if_unknown if np.isnan(paid) else None)
                for own, paid in zip(log.entrants, cost, strict=True)
            ]
        ),
        cost_error=estimates.SPREAD * estimated,
        results=texts([own.results if who.paired else None for who, own in zip(entrants, tallies, strict=True)]),
        extras={
            extras.DAY: np.array([entrant.day for entrant in entrants], "datetime64[D]"),
            **({extras.ESTIMATED: estimated.astype(float), extras.QUOTE: quotes} if estimated.any() else {}),
            **missing,
            **_breakdown(rows, tallies, cost),
            **_curves(tallies),
            **_by_category(tallies, log.categories, cost),
        },
    )
    return candidates, whole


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


def _shared_tasks(
    results: list[TaskResults], entrants: list[LogEntrant], wanted: bool | None, findings: Findings
) -> Ints | None:
    """The tasks to keep, if the buyer wants only those that every model ran."""
    paired = [own.task for own, entrant in zip(results, entrants, strict=True) if entrant.paired]
    if all(np.array_equal(own, paired[0]) for own in paired[1:]):
        return None
    runners = np.bincount(np.concatenate(paired))
    shared, everyone = np.flatnonzero(runners == len(paired)), int((runners > 0).sum())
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


def _breakdown(rows: Attempts, tallies: Sequence[Tally], cost: Floats) -> dict[str, Floats]:
    spend = np.where(np.isnan(cost), np.nan, [own.spend for own in tallies])
    found = {
        extras.FAILED_SPEND: np.array([own.failed_spend for own in tallies]) / spend,
        extras.DEAR_TASK: np.array([own.dear_sample for own in tallies]) / cost,
    }
    if any(own.retried for own in tallies):
        found[extras.FIRST_TRY] = np.array([own.first_try for own in tallies])
        found[extras.RETRIED] = np.array([own.retried for own in tallies])
    if not are_all_unknown(rows.wasted):
        found[extras.WASTED_SPEND] = np.array([own.wasted_spend for own in tallies]) / spend
    if not are_all_unknown(rows.latency):
        found[extras.LATENCY] = np.array([own.latency for own in tallies])
    if not are_all_unknown(rows.input_tokens):
        found[extras.CACHED] = np.array([own.cached_share for own in tallies])
    return found


def _curves(tallies: Sequence[Tally]) -> dict[str, NDArray[Any]]:
    """Success and spend within each number of tries, for candidates that were retried or repeated."""
    success, spend = np.full(len(tallies), None, object), np.full(len(tallies), None, object)
    has_retries = any(own.retried for own in tallies)
    for row, own in enumerate(tallies):
        is_repeated = own.results.samples.max() > 1
        # Where others were retried, a model that never needed it has still been measured.
        if own.retried or (has_retries and not is_repeated and own.rate == 1):
            success[row], spend[row] = own.success_within, own.spend_within
        elif is_repeated and (repeats := len(own.success_in_repeats)) > 1:
            success[row], spend[row] = own.success_in_repeats, list(range(1, repeats + 1))
    measured = any(curve is not None for curve in success)
    return {confidence.MEASURED_SUCCESS: success, confidence.MEASURED_SPEND: spend} if measured else {}


def _by_category(tallies: Sequence[Tally], categories: list[str], cost: Floats) -> dict[str, NDArray[Any]]:
    if not any(categories):
        return {}
    pairs = zip(tallies, cost, strict=True)
    return {extras.CATEGORIES: texts([Categorised(categories, own.category, own.in_categories, c) for own, c in pairs])}
