"""Rows that are runs or slices of one result, pooled."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Why, has_reason
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.core.table import Floats, Ints
from percorrect.interpret.boards.entrants import label_columns
from percorrect.interpret.boards.measures import Measures
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.facts import Pools, Scores
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.values.units import PER_CORRECT


def pool_runs(columns: Columns, findings: Findings, found: Measures) -> Measures:
    """Rows that differ only by run or seed. The tasks are the same in each run, so they count once."""
    pool = _numbered(columns, found, [*columns.holding(*NAME_ROLES), *label_columns(columns), *columns.sheet.pooled])
    usable = ~has_reason(found.reasons) & (~np.isnan(found.scores.rate) | (not columns.roles.is_scored))
    runs = pd.Series(columns[Role.RUN].coded[0][found.rows][usable]).groupby(pool[usable])
    pooled = np.zeros(len(pool), bool)
    pooled[usable] = (runs.transform("size") > 1) & (runs.transform("size") == runs.transform("nunique"))
    if not pooled.any():
        return found
    pool = pd.factorize(np.where(pooled, pool, pool.max() + 1 + np.arange(len(pool))))[0]
    notice = Notice(
        Level.ASSUMPTION,
        Code.RUNS_POOLED,
        rows=int(pooled.sum()),
        column=columns.title(Role.RUN),
        models=len(set(pool[pooled])),
    )
    column = columns.id(Role.RUN)
    taken, apart = columns.answers.column(Role.RUN, column), columns.answers.apart([column])
    findings.decide(Topic.ROWS, Standing.SETTLED, notice, taken, others=[apart], column=column)
    return _pooled(found, pool, are_runs=True)


def pool_slices(columns: Columns, findings: Findings, found: Measures, slicing: list[int]) -> Measures:
    """Rows that differ in the `slicing` columns. They are different tasks, which add up."""
    keys = [column for column in columns.holding(*NAME_ROLES, Role.VERSION) if column not in slicing]
    pool, part = _numbered(columns, found, keys, by_unit=False), _numbered(columns, found, slicing, by_unit=False)
    pooled = _pooled(found, pool, are_runs=False)
    titles = [columns.grid.title(column) for column in slicing]
    is_weighted = not np.isnan(found.scores.tasks).any()
    findings.tell(Level.ASSUMPTION, Code.SLICES_POOLED if is_weighted else Code.SLICES_AVERAGED, columns=titles)
    # A model that skipped the hard slice must not be ranked on the easy ones.
    has = pd.crosstab(pool, part).to_numpy() > 0
    for index in np.flatnonzero(~has.all(axis=1)):
        row = found.rows[np.argmax(part == np.argmin(has[index]))]
        missing = ", ".join(columns.grid.column(column)[row] for column in slicing)
        pooled.reasons[index] = pooled.reasons[index] or Reason(Why.MISSING_SLICE, slice=missing)
    return pooled


def _numbered(columns: Columns, found: Measures, keys: list[int], *, by_unit: bool = True) -> Ints:
    """A number for each set of rows that agree in these columns, in order of first appearance."""
    labels: list[Any] = [columns.grid.column(column).take(found.rows).texts() for column in keys]
    labels += [found.costs.unit, found.costs.currency] if found.costs and by_unit else []
    folded = [pd.Series(own, dtype=str).str.casefold() for own in labels or [[""] * len(found.rows)]]
    return folded[0].groupby(folded, sort=False).ngroup().to_numpy()


def _pooled(found: Measures, pool: Ints, *, are_runs: bool) -> Measures:
    """`pool` numbers the pools in order of first appearance."""

    def grouped(values: NDArray[Any]) -> Any:
        return pd.Series(values).groupby(pool)

    def mean(values: Floats, weight: Floats | float = 1) -> Floats:
        weights = np.broadcast_to(weight, len(pool))
        return np.array(grouped(values * weights).sum(skipna=False) / grouped(weights).sum())

    def over_all(values: Floats) -> Floats:
        return mean(values) if are_runs else np.array(grouped(values).sum(skipna=False))

    first = np.unique(pool, return_index=True)[1]
    merged, size = found.take(first), grouped(pool).size().to_numpy(float)
    merged = replace(merged, reasons=np.array(grouped(found.reasons).first().where(pd.notna, None), object))
    scores, rate = found.scores, found.scores.rate
    weight = np.where(np.isnan(mean(scores.tasks))[pool], 1, scores.tasks)
    merged = replace(merged, scores=Scores(mean(rate, weight), over_all(scores.tasks), over_all(scores.trials)))
    spread = np.array(grouped(rate).std(skipna=False)) if are_runs else np.full(len(first), np.nan)
    if (costs := found.costs) and merged.costs:
        amount = mean(costs.amount, weight * np.where(costs.unit == PER_CORRECT, np.fmax(rate, 1e-12), 1))
        amount = np.where(merged.costs.unit == "total", over_all(costs.amount), amount)
        alike = (grouped(costs.unit).nunique() == 1) & (grouped(costs.currency).nunique() == 1)
        each = costs.amount / np.where(costs.unit == "total", weight, 1)
        error = np.nan_to_num(grouped(each).std(skipna=False) / mean(each) / np.sqrt(size)) * are_runs
        rounding = np.nan_to_num(mean(costs.rounding * each, weight) / mean(each, weight))
        pooled = replace(merged.costs, amount=np.where(alike, amount, np.nan), error=error, rounding=rounding)
        merged = replace(merged, costs=pooled)
    if use := found.tokens:
        counts = [over_all(own) if use.unit == "total" else mean(own, weight) for own in (*use.counts, use.total)]
        merged = replace(merged, tokens=replace(use, counts=np.array(counts[:-1]), total=counts[-1]))
    before = found.pools or Pools(np.ones(len(pool)), np.ones(len(pool)), rate)
    runs = size if are_runs else np.array(grouped(before.runs).min())
    return replace(merged, pools=Pools(np.array(grouped(before.rows).sum()), runs, spread))
