"""How far the lead can be trusted, and what would settle it. Each sentence is "" where there is nothing to say."""

import math

import numpy as np

from percorrect.catalog import extras
from percorrect.core.figures import count, listing, percent
from percorrect.core.reasons import Why, has_reason
from percorrect.core.table import Floats
from percorrect.economics.ranking import all_in_cost
from percorrect.economics.uncertainty import gap_to
from percorrect.report import choice, prices
from percorrect.report.report import Report

# A leader that is truly cheapest less often than this is too close to call.
CLEAR_LEAD = 2 / 3
# Below this chance, a pilot may pay at some volume.
_SAFE_LEAD = 0.95
# Two rates whose gap is surely no wider than this are level. A wider gap that could be none is unknown.
_LEVEL = 0.02
_DEAR_MISTAKE = 1e6


def is_close(report: Report) -> bool:
    """Whether the lead is too close to call. This needs the draws, which the window makes in the background."""
    return len(report.ranking.order) > 1 and bool(_chances(report)[report.ranking.order[0]] < CLEAR_LEAD)


def is_open(report: Report) -> bool:
    """Whether more tasks could well change the leader. This too needs the draws."""
    return len(report.ranking.order) > 1 and bool(_chances(report)[report.ranking.order[0]] < _SAFE_LEAD)


def chance(report: Report) -> str:
    """Whether the lead is real."""
    order = report.ranking.order
    if len(order) < 2:
        return ""
    chances = _chances(report)
    if math.isnan(own := chances[order[0]]):
        return "Whether the lead is real cannot be told without a task count or an error bar for every model."
    if not is_close(report):
        return f"The chance that it is truly the best buy is {'over 99%' if own > 0.99 else percent(own, 0)}."
    rival = int(order[1:][np.argmax(chances[order[1:]])])
    both = f"{percent(own, 0)} and {percent(chances[rival], 0)}"
    return f"Too close to call against {report.name(rival)}: chances of {both}."


def _chances(report: Report) -> Floats:
    """Until a wrong answer has a price, those at whichever end of the slider is worse for the leader."""
    ranking, leader = report.ranking, report.ranking.order[0]
    if choice.has_wrong_cost(report):
        return ranking.chance_best
    ends = (ranking.chance_best, ranking.chances_at(_DEAR_MISTAKE * (ranking.score[leader] or 1)))
    return min(ends, key=lambda chances: float(chances[leader]))


def pilot(report: Report) -> str:
    """The next step, where more tasks could change the choice."""
    if not choice.has_wrong_cost(report) or len(report.ranking.order) < 2:
        return ""
    if (found := report.ranking.pilot) is None:
        return "Give a monthly volume to see whether a pilot would pay." if is_open(report) else ""
    if not found.tasks:
        certainty = report.rough_money(found.value_of_certainty)
        worth = f": certainty is worth an estimated {certainty} a year" if is_open(report) else ""
        return f"No pilot would pay{worth}."
    return (
        f"A pilot of {listing([report.name(row) for row in found.models], 5)} on {count(found.tasks, 'more task')} "
        f"would cost {report.rough_money(found.cost)} in vendor bills, "
        f"and is worth an estimated {report.rough_money(found.value)} a year."
    )


def token_margin(report: Report) -> str:
    """How far an estimate is from changing the leader."""
    ranking, leader = report.ranking, report.ranking.order[0]
    if not prices.quotes(report)[leader] or math.isnan(margin := 1 - ranking.discount_to_win[leader]):
        return ""
    if margin < 1.05:
        return "The costs are estimates, and even a few more tokens would end its lead."
    return f"The leader's cost is an estimate: it could use {margin:,.1f} times as many tokens and still lead."


def rounding(report: Report) -> str:
    """Whether another model leads with each printed cost moved by half its last digit, or one printed as zero could."""
    found, ranking, leader = report.candidates, report.ranking, report.ranking.order[0]
    spend = report.field.lines(ranking.basis).start
    at_best = ranking.score - spend * found.cost_rounding
    at_best[leader] = np.nan
    if extras.ROUNDED_AWAY in found.extras:
        lost = (found.extras[extras.ROUNDED_AWAY] > 0) & has_reason(report.field.reasons, Why.WORDS_FOR_COST)
        unbilled = np.full(lost.sum(), ranking.review_cost)
        at_best[lost] = all_in_cost(unbilled, found.rate[lost], ranking.wrong_cost, ranking.basis)
    could_lead = np.flatnonzero(
        at_best < (ranking.score[leader] + spend[leader] * found.cost_rounding[leader]) * (1 - 1e-9)
    )
    if not len(could_lead):
        return ""
    rival = int(could_lead[np.argmin(at_best[could_lead])])
    return f"The printed costs are rounded, and in full they could put {report.name(rival)} first."


def misses(report: Report) -> str:
    """For a chain that leads: how bad its check can be before a single model wins."""
    ranking, leader = report.ranking, int(report.ranking.order[0])
    if not choice.is_chain(report, leader):
        return ""
    singles = ranking.order[report.candidates.extras[extras.CHAIN][ranking.order] != 1]
    shares = np.linspace(0, 1, 101)
    rate, cost = (np.polyval(own, shares) for own in report.candidates.extras[extras.BY_MISS_RATE][leader])
    scores = all_in_cost(cost + ranking.review_cost, rate, ranking.wrong_cost, ranking.basis)
    beaten = shares[
        (scores > ranking.score[singles[:1]].min(initial=np.inf)) & (shares > (report.document.check.miss_rate or 0))
    ]
    return f"It stops winning if its check misses {percent(beaten[0], 0)} of failures." if len(beaten) else ""


def accuracy_gap(report: Report, high: int, low: int) -> str:
    """What is known of the gap between two rates, to end a sentence."""
    least, most = (float(end[0]) for end in gap_to(report.candidates, low, np.array([high])))
    if math.isnan(least):
        return "unknown without a task count or an error bar"
    points = (
        f"{100 * least:+.0f} to {100 * most:+.0f} points"
        if most - least > 0.04
        else f"{100 * least:+.1f} to {100 * most:+.1f} points"
    )
    if least > 0:
        return f"real: {points.replace('+', '')}"
    return f"{points}: {'as good as level' if max(most, -least) <= _LEVEL else 'too few tasks to tell'}".replace(
        "-", "−"
    )


def dearer_rival(report: Report) -> str:
    """Whether the most accurate model, where it costs more, is really more accurate than the leader."""
    field, leader = report.field, int(report.ranking.order[0])
    top = int(field.by_accuracy[0])
    is_dearer = field.cost[top] > 1.05 * field.cost[leader] > 0
    if not (is_dearer and gap_to(report.candidates, top, np.array([leader])).high[0] >= 0):
        return ""
    times = field.cost[top] / field.cost[leader]
    gap = accuracy_gap(report, top, leader)
    return f"{report.name(top)} costs {times:,.1f} times as much, and its edge in accuracy is {gap}."
