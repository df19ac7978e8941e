"""Models against the categories of a run table."""

from dataclasses import dataclass

import numpy as np

from percorrect.catalog.extras import CATEGORIES
from percorrect.core.table import Floats, Ints
from percorrect.economics.frontier import tie_key
from percorrect.economics.ranking import all_in_cost
from percorrect.report.report import Report


@dataclass(frozen=True, eq=False)
class ByCategory:
    """Matrices have a row for each of `rows`, the ranked candidates in order, and a column for each category."""

    names: list[str]
    rows: Ints
    rate: Floats
    cost_per_correct: Floats
    # Cost per correct as a multiple of the category's lowest.
    ratio: Floats
    # For each category, the position in `rows` of the cheapest all-in at the current wrong-answer cost, or -1.
    winners: Ints


def by_category(report: Report) -> ByCategory | None:
    """The matrix, if the attempts have categories."""
    logged = report.candidates.extras.get(CATEGORIES)
    if logged is None or not (rows := [row for row in report.ranking.order.tolist() if logged[row]]):
        return None
    names = list(dict.fromkeys(name for row in sorted(rows) for name in logged[row]))
    cells = np.array([[logged[row].get(name, (np.nan, np.nan)) for name in names] for row in rows])
    rate, cost = cells[..., 0], np.nan_to_num(cells[..., 1]) * report.candidates.cost[rows, None]
    per_correct = all_in_cost(cost, rate, 0, "correct")
    score = np.where(
        rate > 0,
        all_in_cost(cost + report.ranking.review_cost, rate, report.ranking.wrong_cost, report.ranking.basis),
        np.inf,
    )
    best = np.fmin.reduce(per_correct, axis=0)
    winners = np.where(np.isinf(score).all(axis=0), -1, np.lexsort((-rate, tie_key(score)), axis=0)[0])
    return ByCategory(names, np.array(rows), rate, per_correct, per_correct / np.where(best > 0, best, np.nan), winners)
