"""Whether the leader can be recommended, and if not, what stands in the way."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from percorrect.catalog import extras
from percorrect.core.table import Floats, Mask
from percorrect.report.report import Report

# Shares of a model's attempts that may lack a cost: any of them, and failures alone, which are often the dear ones.
MOST_MISSING, _MOST_MISSING_ON_FAILURE = 0.1, 0.01


class Hold(Enum):
    """Why no model is recommended."""

    NOTHING_RANKED = auto()
    QUESTION = auto()
    MISSING_COSTS = auto()
    WRONG_COST = auto()
    CHECK = auto()


class Choice(NamedTuple):
    """`row` is the recommended candidate, or with a `hold`, the one that it concerns."""

    row: int | None
    hold: Hold | None = None


def choice(report: Report) -> Choice:
    """The leader is only a choice if it would lead whatever the buyer has yet to say."""
    ranking = report.ranking
    if (leader := ranking.leader) is None:
        return Choice(None, Hold.NOTHING_RANKED)
    if report.questions:
        return Choice(None, Hold.QUESTION)
    if (row := lacking_costs(report)) is not None:
        return Choice(row, Hold.MISSING_COSTS)
    if not has_wrong_cost(report) and len(report.field.bands(ranking.basis, ranking.review_cost)) > 1:
        return Choice(leader, Hold.WRONG_COST)
    if is_chain(report, leader) and not report.document.check.is_known:
        return Choice(leader, Hold.CHECK)
    return Choice(leader)


def recommended(report: Report) -> int | None:
    """The candidate to buy, if the verdict names one."""
    found = choice(report)
    return None if found.hold else found.row


def has_wrong_cost(report: Report) -> bool:
    """Whether wrong answers have a price, even one of nothing."""
    return report.priced and report.workload.wrong_cost is not None


def is_chain(report: Report, row: int) -> bool:
    """Whether a candidate is a chain of models."""
    return bool(extras.CHAIN in report.candidates.extras and report.candidates.extras[extras.CHAIN][row] == 1)


def unsound_shares(report: Report) -> Floats:
    """Each candidate's share of attempts that had no cost, where that is too many, and otherwise 0."""
    found = report.candidates.extras
    if extras.COSTS_MISSING not in found:
        return np.zeros(len(report.candidates))
    share = np.nan_to_num(found[extras.COSTS_MISSING])
    most = np.where(found[extras.MISSING_ON_FAILURE] == 1, _MOST_MISSING_ON_FAILURE, MOST_MISSING)
    return np.where(share > most, share, 0.0)


def is_doubted(report: Report) -> Mask:
    """Who has too many costs filled in, and leads or would lead if those attempts had been free."""
    ranking, share = report.ranking, unsound_shares(report)
    best = np.nan if ranking.leader is None else ranking.score[ranking.leader]
    return (share > 0) & (ranking.score - share * report.field.lines(ranking.basis).start <= best)


def lacking_costs(report: Report) -> int | None:
    """The best ranked of those, if it has a rival."""
    order = report.ranking.order
    if extras.COSTS_MISSING not in report.candidates.extras or len(order) < 2:
        return None
    return next(iter(order[is_doubted(report)[order]].tolist()), None)
