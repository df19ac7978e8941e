"""Tasks against models: who passed what, and at what cost. Only the cells that are asked for are worked out."""

from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from percorrect.catalog.analysis import Analysis
from percorrect.catalog.logs import Ledger
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.economics.candidates import TaskResults
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.facts import Log
from percorrect.interpret.runs.spend import is_attempt

NO_ID = "(no id)"


class Show(Enum):
    """Which tasks to list."""

    ALL = "All tasks"
    FAILED = "Failed by"
    DISAGREE = "Where two disagree"
    NONE_PASSED = "That none passed"

    @property
    def models(self) -> int:
        """How many models it is about."""
        return {Show.FAILED: 1, Show.DISAGREE: 2}.get(self, 0)


class Results(NamedTuple):
    """One model's, on some tasks. A sample is one repeat or one chain of retries; a task not run has none."""

    samples: Floats
    passes: Floats
    # Of one sample, on average.
    cost: Floats

    @property
    def share(self) -> Floats:
        """The share that passed, or NaN."""
        return self.passes / np.where(self.samples > 0, self.samples, np.nan)


def has_tasks(analysis: Analysis) -> bool:
    """Whether any model's attempts have task ids."""
    return analysis.catalog.ledger is not None and len(_models(analysis)) > 0


def _models(analysis: Analysis) -> Ints:
    """A chain has results too, but no attempts of its own."""
    found = analysis.field.candidates
    return np.flatnonzero(found.results.astype(bool) & (found.entries < len(analysis.catalog.roster)))


class Tasks:
    """Tasks go by their codes in the ledger, and models by their rows in the field."""

    def __init__(self, analysis: Analysis) -> None:
        assert analysis.catalog.ledger
        self.analysis = analysis
        self._ledger: Ledger = analysis.catalog.ledger
        found, models = analysis.field.candidates, _models(analysis)
        # The most accurate first, so that the slider moves no column.
        self.models: list[int] = models[np.argsort(-found.rate[models], kind="stable")].tolist()
        self._results: dict[int, TaskResults] = {row: found.results[row] for row in self.models}
        self._size = int(self._ledger.attempts.task.max()) + 1
        ran = np.concatenate([own.task for own in self._results.values()])
        passed = np.concatenate([own.passes > 0 for own in self._results.values()])
        # For each task, how many models ran it, and how many passed it at least once.
        self.runners, self.solvers = (np.bincount(own, minlength=self._size) for own in (ran, ran[passed]))

    @property
    def has_categories(self) -> bool:
        """Whether the logs file their tasks under categories."""
        return any(self._ledger.categories)

    def names(self, tasks: Ints) -> Column:
        """These tasks' ids."""
        known = self._ledger.tasks
        names = known.take(np.minimum(tasks, len(known) - 1))
        nameless = np.flatnonzero((tasks >= len(known)) | ~names.filled)
        return names.put(nameless, Column.repeat(NO_ID, len(nameless)))

    def categories(self, tasks: Ints) -> Column:
        """These tasks' categories."""
        names, codes = self._categories
        return names.take(codes[tasks])

    @cached_property
    def _categories(self) -> tuple[Column, Ints]:
        attempts, codes = self._ledger.attempts, np.zeros(self._size, np.int32)
        labelled = np.array(list(map(bool, self._ledger.categories)))[attempts.category]
        codes[attempts.task[labelled]] = attempts.category[labelled] + 1
        return Column.of(["", *self._ledger.categories]), codes

    def results(self, model: int, tasks: Ints) -> Results:
        """How a model did on these tasks."""
        own = self._results[model]
        at = np.minimum(np.searchsorted(own.task, tasks), len(own.task) - 1)
        ran = own.task[at] == tasks
        is_costed = not np.isnan(self.analysis.field.candidates.cost[model])
        cost = np.where(ran & is_costed, own.costs[at], np.nan)
        return Results(own.samples[at] * ran, own.passes[at] * ran, cost)

    def listed(self, show: Show, one: int, other: int) -> Ints:
        """The tasks to show, by number or else in the logs' order. To fail a task is to fail any of its repeats."""
        wanted: Mask = self.runners > 0
        if show is Show.NONE_PASSED:
            wanted &= self.solvers == 0
        elif show is Show.FAILED:
            wanted &= self._shares(one) < 1
        elif show is Show.DISAGREE:
            wanted &= abs(self._shares(one) - self._shares(other)) > 1e-12
        tasks = np.flatnonzero(wanted)
        numbers = self.names(tasks).floats()
        return tasks if numbers is None else tasks[np.argsort(numbers, kind="stable")]

    def _shares(self, model: int) -> Floats:
        own, shares = self._results[model], np.full(self._size, np.nan)
        shares[own.task] = own.rates
        return shares

    def rows(self, task: int, model: int | None) -> dict[int, Ints]:
        """For each source, the ids of the rows with one model's attempts at a task, or everyone's."""
        catalog, attempts = self.analysis.catalog, self._ledger.attempts
        wanted = attempts.task == task
        if model is not None:
            first = len(catalog.roster) - len(self._ledger.entrants)
            wanted &= attempts.entrant == self.analysis.field.candidates.entries[model] - first
        found, start = {}, 0
        for source in catalog.sources:
            if isinstance(source.facts, Log):
                size = len(source.facts.attempts.task)
                if len(own := np.flatnonzero(wanted[start : start + size])):
                    found[source.index] = source.columns.grid.ids[_with_spend(source.columns, source.columns.rows[own])]
                start += size
        return found


def _with_spend(columns: Columns, rows: Ints) -> Ints:
    """These attempts' rows, with those that only add to what they cost, such as another model's calls."""
    if Role.COUNTS_AS not in columns:
        return rows
    spent = np.flatnonzero(~is_attempt(replace(columns, rows=np.arange(len(columns.grid)))))
    telling = columns.holding(*NAME_ROLES, Role.HOST, Role.SETTINGS, Role.BENCHMARK, Role.CATEGORY, Role.TASK)
    for codes in (columns.grid.column(column).coded[0] for column in telling):
        spent = spent[np.isin(codes[spent], codes[rows])]
    return np.union1d(rows, spent)
