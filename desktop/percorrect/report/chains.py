"""Chains worth offering, in words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from percorrect.catalog.selection import ARROW, CHAIN_KEY
from percorrect.core.errors import InputError
from percorrect.core.figures import count, percent
from percorrect.document.value import Document
from percorrect.economics import chains
from percorrect.report.report import Report

NEEDS_TASKS = (
    "A chain is replayed on each task's own results, so it needs a run table with task ids. "
    "Totals cannot tell whether two models fail on the same tasks."
)


@dataclass(frozen=True)
class Offer:
    """A chain that the search found."""

    keys: tuple[str, ...]
    sentence: str


def steps(report: Report) -> list[int]:
    """The candidates that can be a step: those with a cost and per-task results, even if below the minimum rate."""
    found, excluded = report.candidates, report.document.choices.excluded
    return [
        row
        for row in np.flatnonzero((found.results != None) & ~np.isnan(found.cost)).tolist()  # noqa: E711
        if not found.keys[row].startswith(CHAIN_KEY)
        and found.keys[row] not in excluded
        and report.currency_of(row) == report.currency
    ]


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
    for chain in chains.search(results, report.document.choices.check):
        own = [rows[step] for step in chain.steps]
        held = f"{chain.gain * 100:.1f} points above" if chain.gain > 0 else "no better than"
        sentence = (
            f"{ARROW.join(map(report.name, own))}: {percent(chain.rate)} at {report.money(chain.cost)} per task on the "
            f"{count(chain.tasks, 'task')} held back from the search, {held} single models at that cost."
        )
        offers.append(Offer(tuple(report.candidates.keys[own]), sentence))
    return offers


def with_chains(document: Document, added: Iterable[tuple[str, ...]]) -> Document:
    """The document with these chains as well."""
    return document.choosing(chains=tuple(dict.fromkeys([*document.choices.chains, *added])))
