"""Chains worth offering, in words."""

from dataclasses import dataclass

import numpy as np

from percorrect.catalog.roster import ARROW
from percorrect.core.errors import InputError
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why, has_reason
from percorrect.document.value import Chain
from percorrect.economics import chains
from percorrect.report.report import Report

NEEDS_TASKS = (
    "A chain is replayed on each task's own results, so it needs a run table with task ids. "
    "Totals cannot tell whether two models fail on the same tasks."
)


@dataclass(frozen=True)
class Offer:
    """A chain that the search found."""

    steps: Chain
    notice: Notice


def steps(report: Report) -> list[int]:
    """The candidates that can be a step: those with a cost and per-task results, even if below the minimum rate."""
    found = report.candidates
    allowed = ~has_reason(found.reasons) | has_reason(found.reasons, Why.BELOW_MINIMUM)
    is_model = found.entries < len(report.catalog.roster)
    return list(np.flatnonzero(found.results.astype(bool) & ~np.isnan(found.cost) & allowed & is_model).tolist())


def find(report: Report) -> list[Offer]:
    """The few chains that improve the frontier, with their figures on tasks that had no part in choosing them."""
    rows = steps(report)
    if len(rows) < 2:
        raise InputError(NEEDS_TASKS if not rows else "A chain needs at least two models with per-task results.")
    if len(rows) > chains.MOST_SEARCHED:
        raise InputError(f"Chains are searched among at most {chains.MOST_SEARCHED} models. Filter or exclude some.")
    results = report.candidates.results[rows].tolist()
    if len(chains.common_tasks(results)) < chains.FEWEST_TASKS:
        raise InputError(f"Finding chains takes at least {chains.FEWEST_TASKS} tasks that every model ran.")
    offers = []
    for chain in chains.search(results, report.document.check):
        own = [rows[step] for step in chain.steps]
        notice = Notice(
            Level.NOTE,
            Code.CHAIN_FOUND if chain.gain > 0 else Code.CHAIN_FOUND_NO_BETTER,
            name=ARROW.join(map(report.name, own)),
            rate=chain.rate,
            cost=chain.cost,
            tasks=chain.tasks,
            gain=100 * chain.gain,
        )
        offers.append(Offer(tuple(map(report.analysis.model, own)), notice))
    return offers
