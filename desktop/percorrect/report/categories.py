"""Models against the categories of a run table."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from percorrect.catalog.extras import CATEGORIES
from percorrect.catalog.rollup import Categorised
from percorrect.core.table import Floats, Ints
from percorrect.economics.assumptions import Basis
from percorrect.economics.candidates import TaskResults
from percorrect.economics.field import Field
from percorrect.economics.frontier import tie_key
from percorrect.economics.leads import Pairing
from percorrect.economics.ranking import all_in_cost
from percorrect.report.report import Report

# Past this many models times categories, the categories with the fewest attempts are left out.
MOST_CELLS = 100_000
# A winner must beat this many of the next cheapest.
_RIVALS = 3


class _Totals:
    """What the slider does not change. Matrices have a row for each of `rows`."""

    def __init__(self, field: Field) -> None:
        self._logged: list[Categorised] = field.candidates.extras[CATEGORIES].tolist()
        self._cost, self._cost_error = field.candidates.cost, field.candidates.cost_error
        self._pairings: dict[tuple[int, int, int], Pairing] = {}
        self.rows = np.array([row for row in sorted(field.ranked.tolist()) if self._logged[row]], np.intp)
        logged = [self._logged[row] for row in self.rows]
        names = logged[0].names if logged else []
        sizes = np.bincount(np.concatenate([np.empty(0, np.intp), *(own.category for own in logged)]))
        self.total = int(np.count_nonzero(sizes))
        most = min(self.total, max(1, MOST_CELLS // max(len(logged), 1)))
        self._codes = np.sort(np.argsort(-sizes, kind="stable")[:most])
        self.names = [names[code] for code in self._codes]
        samples, passes, spent = (
            np.array([np.bincount(own.category, getattr(own.results, part), len(sizes))[self._codes] for own in logged])
            for part in ("samples", "passes", "cost")
        )
        tried = np.where(samples > 0, samples, np.nan)
        self.rate, self.cost = passes / tried, spent / tried * self._cost[self.rows, None]

    def pairing(self, column: int, one: int, other: int) -> Pairing:
        """Two candidates' results in a category."""
        if (key := (column, one, other)) not in self._pairings:
            errors = (self._cost_error[one], self._cost_error[other])
            self._pairings[key] = Pairing(self._within(column, one), self._within(column, other), errors)
        return self._pairings[key]

    def _within(self, column: int, row: int) -> TaskResults:
        own = self._logged[row].results
        at = np.flatnonzero(self._logged[row].category == self._codes[column])
        return TaskResults(own.task[at], own.samples[at], own.passes[at], own.cost[at] * self._cost[row])


_totals: WeakKeyDictionary[Field, _Totals] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class ByCategory:
    """Matrices have a row for each of `rows`, the ranked candidates in order, and a column for each category."""

    names: list[str]
    rows: Ints
    rate: Floats
    # At the current wrong-answer cost, and as a multiple of the category's lowest.
    all_in: Floats
    ratio: Floats
    # For each category, the position in `rows` of the cheapest all-in, or -1.
    winners: Ints
    # What there is to say of categories that were left out, or "".
    limit: str
    _totals: _Totals
    _assumed: tuple[float, float, Basis]

    def is_clear(self, column: int) -> bool:
        """Whether a category's winner leads by more than chance. A model that ran alone leads nobody."""
        winner, nearest = int(self.winners[column]), np.argsort(self.all_in[:, column], kind="stable")
        rivals = nearest[(nearest != winner) & ~np.isnan(self.rate[nearest, column])][:_RIVALS]
        pairings = (self._totals.pairing(column, int(self.rows[winner]), row) for row in self.rows[rivals].tolist())
        return winner >= 0 and len(rivals) > 0 and all(own.first_leads(*self._assumed) for own in pairings)


def by_category(report: Report) -> ByCategory | None:
    """The matrix, if the attempts have categories."""
    if CATEGORIES not in report.candidates.extras:
        return None
    if report.field not in _totals:
        _totals[report.field] = _Totals(report.field)
    totals, ranking = _totals[report.field], report.ranking
    if not len(rows := ranking.order[np.isin(ranking.order, totals.rows)]):
        return None
    lines = np.searchsorted(totals.rows, rows)
    rate = totals.rate[lines]
    cost = totals.cost[lines] + ranking.review_cost
    all_in = np.where(rate > 0, all_in_cost(cost, rate, ranking.wrong_cost, ranking.basis), np.nan)
    best, key = np.fmin.reduce(all_in, axis=0), tie_key(np.nan_to_num(all_in, nan=np.inf))
    winners = np.where(np.isnan(best), -1, np.where(key == key.min(axis=0), rate, -1).argmax(axis=0))
    shown = len(totals.names)
    limit = f"Only the largest {shown:,} of {totals.total:,} categories are shown." * (shown < totals.total)
    ratio = all_in / np.where(best > 0, best, np.nan)
    return ByCategory(
        totals.names,
        rows,
        rate,
        all_in,
        ratio,
        winners,
        limit,
        totals,
        (ranking.wrong_cost, ranking.review_cost, ranking.basis),
    )
