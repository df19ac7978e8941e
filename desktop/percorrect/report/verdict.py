"""The ranking in sentences."""

import math

import numpy as np

from percorrect.catalog import extras
from percorrect.core.figures import count, percent
from percorrect.core.reasons import Why, has_reason
from percorrect.core.table import Ints
from percorrect.economics.frontier import break_even
from percorrect.economics.ranking import all_in_cost
from percorrect.economics.uncertainty import tied_with
from percorrect.report import prices, workings
from percorrect.report.report import Report

# A leader that is truly cheapest less often than this is too close to call.
CLEAR_LEAD = 2 / 3


def headline(report: Report) -> str:
    """Who is cheapest."""
    if (leader := report.ranking.leader) is None:
        return "Nothing is ranked yet"
    amount = report.money(report.ranking.score[leader])
    if not report.priced:
        return f"{report.name(leader)} has the lowest cost index, {amount}"
    estimated = "an estimated " if report.is_estimated[leader] else ""
    return f"{report.name(leader)} is cheapest, at {estimated}{amount} per {report.per}"


def detail(report: Report) -> str:
    """Over what range the verdict holds, and who is next."""
    ranking = report.ranking
    if ranking.leader is None:
        return why_nothing_ranks(report)
    free = "Wrong answers are being counted as free." if not ranking.wrong_cost else ""
    return " ".join(
        filter(None, [free, _range(report, ranking.leader), _runner_up(report), workings.name(report, ranking.leader)])
    )


def why_nothing_ranks(report: Report) -> str:
    """A question that has no guess, or else the commonest reason."""
    for question in report.questions:
        if question.notice and not question.taken:
            return report.say(question.notice)
    if not len(report.candidates):
        return "No row passes the filters." if report.analysis.filtered_out else "The table has no rows to rank."
    rows = usually_unranked(report)
    others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{report.name(rows[0])}{others}: {report.reasons[rows[0]]}."


def usually_unranked(report: Report) -> Ints:
    """The rows that have the commonest reason."""
    reasons, times = np.unique(report.reasons, return_counts=True)
    return np.flatnonzero(report.reasons == reasons[np.argmax(times)]) if len(times) else times


def _range(report: Report, leader: int) -> str:
    band = next((band for band in report.ranking.bands if band.winner == leader), None)
    if band is None:
        return ""
    start, end = report.round_money(band.start), report.round_money(band.end)
    if math.isinf(band.end):
        return (
            f"It leads once a wrong answer costs {start} or more."
            if band.start
            else "It leads whatever a wrong answer costs."
        )
    return f"It leads while a wrong answer costs {f'{start} to {end}' if band.start else f'under {end}'}."


def _runner_up(report: Report) -> str:
    if len(report.ranking.order) < 2:
        return ""
    second = int(report.ranking.order[1])
    ratio = report.ranking.multiple[second]
    if math.isnan(ratio):
        gap = f"at {report.money(report.ranking.score[second])}"
    elif ratio < 1.0005:
        gap = "at the same cost"
    else:
        gap = (
            f"{percent(ratio - 1, 0 if ratio > 1.02 else 1)} dearer" if ratio < 2 else f"at {ratio:,.1f} times the cost"
        )
    return f"Next is {report.name(second)}, {gap}."


def sureness(report: Report) -> str:
    """Whether the lead is real. This needs the draws, which the window makes in the background."""
    ranking = report.ranking
    if ranking.leader is None or len(ranking.order) < 2:
        return ""
    chance = ranking.chance_best[ranking.leader]
    if math.isnan(chance):
        return "How sure this is cannot be told without a task count or an error bar for every model."
    odds = "over 99%" if chance > 0.99 else percent(chance, 0)
    return f"{'Too close to call: the' if chance < CLEAR_LEAD else 'The'} chance that it is truly cheapest is {odds}."


def doubt(report: Report) -> str:
    """How far an estimate, or the rounding of printed costs, could be from changing the leader."""
    return (
        " ".join(filter(None, [_rounding(report), _token_margin(report)])) if report.ranking.leader is not None else ""
    )


def _token_margin(report: Report) -> str:
    ranking, leader = report.ranking, report.ranking.order[0]
    if not prices.quotes(report)[leader] or math.isnan(margin := 1 - ranking.discount_to_win[leader]):
        return ""
    times = f"{margin:,.{1 if margin > 1.1 else 2}f}"
    return f"Its cost is an estimate: it could use {times} times as many tokens and still lead."


def _rounding(report: Report) -> str:
    """Whether another model leads with each printed cost moved by half its last digit, or one printed as zero could."""
    found, ranking, leader = report.candidates, report.ranking, report.ranking.order[0]
    spend = report.field.lines(ranking.basis)[0]
    at_best = ranking.score - spend * found.cost_rounding
    at_best[leader] = np.nan
    if extras.ROUNDED_AWAY in found.extras:
        lost = (found.extras[extras.ROUNDED_AWAY] > 0) & has_reason(report.field.reasons, Why.WORDS_FOR_COST)
        at_best[lost] = all_in_cost(np.zeros(lost.sum()), found.rate[lost], ranking.wrong_cost, ranking.basis)
    at_worst = ranking.score[leader] + spend[leader] * found.cost_rounding[leader]
    rival = int(np.argmin(np.nan_to_num(at_best, nan=np.inf)))
    if not at_best[rival] < at_worst * (1 - 1e-9):
        return ""
    return f"The printed costs are rounded, and in full they could put {report.name(rival)} first."


def tie(report: Report) -> str:
    """The best buy among the most accurate, if a dearer model is no surer to be right."""
    field, order = report.field, report.ranking.order
    tied = field.ties_most_accurate == 1
    if tied.sum() < 2:
        return ""
    subject = int(order[np.argmax(tied[order])])
    dearer = field.by_accuracy[(tied & (field.cost > 1.05 * field.cost[subject]))[field.by_accuracy]]
    # Only a tie with the most accurate was tested, so that model is one of the two.
    if not (len(dearer) and field.cost[subject] and field.by_accuracy[0] in (subject, dearer[0])):
        return ""
    who = "Its accuracy is" if subject == report.ranking.leader else f"For top accuracy, {report.name(subject)} is"
    times = field.cost[dearer[0]] / field.cost[subject]
    return f"{who} statistically tied with {report.name(dearer[0])}, which costs {times:,.1f} times as much."


def saving(report: Report) -> str:
    """The leader's bill at the monthly volume, and what it saves over the baseline."""
    ranking = report.ranking
    leader, baseline = ranking.leader, ranking.baseline
    if leader is None or math.isnan(monthly := ranking.monthly_cost[leader]):
        return ""
    spend = ranking.monthly_spend[leader]
    split = (
        f" ({report.money(spend)} for the model, {report.money(monthly - spend)} for wrong answers)"
        if ranking.wrong_cost
        else ""
    )
    text = f"It costs {report.money(monthly)} a month{split}, or {report.money(12 * monthly)} a year."
    if baseline is None or not (saved := ranking.monthly_saving[leader]) > 0:
        return text
    months = ranking.payback_months[leader]
    payback = "" if math.isnan(months) else f", and pays for the switch in {months:,.1f} months"
    return f"{text} That saves {report.money(saved)} a month over {report.name(baseline)}{payback}."


def sentences(report: Report) -> list[str]:
    """The whole verdict, with the leader compared to the baseline."""
    leader, baseline = report.ranking.leader, report.ranking.baseline
    parts = [f"{headline(report)}.", detail(report), doubt(report), sureness(report), tie(report), saving(report)]
    if leader is not None and baseline is not None and baseline != leader and report.field.is_ranked[baseline]:
        parts.append(comparison(report, leader, baseline))
    return list(filter(None, parts))


def comparison(report: Report, one: int, other: int) -> str:
    """Two ranked candidates against each other."""
    field = report.field
    low, high = sorted((one, other), key=lambda row: (field.rate[row], -field.cost[row]))
    tasks = report.assumptions.volume if report.ranking.basis == "task" and report.assumptions.volume else 1000
    extra_rate, extra_cost = field.rate[high] - field.rate[low], field.cost[high] - field.cost[low]
    tied = tied_with(report.candidates, high, np.array([low]))[0]
    real = {0: "The gap in accuracy is real.", 1: "The gap in accuracy could be chance."}.get(
        tied, "Whether the gap is real is unknown."
    )
    gained = f"{round(extra_rate * tasks, 1):,.10g} more right"
    text = f"Over {count(tasks, 'task')}, {report.name(high)} gets {gained} than {report.name(low)}"
    if not report.priced:
        return f"{text}. {real}"
    if extra_cost <= 0:
        outright = ", so it is better outright" if extra_cost or extra_rate else ""
        return f"{text} and costs {report.money(abs(extra_cost) * tasks)} less{outright}. {real}"
    each = extra_cost / extra_rate
    switch = break_even(field.cost[low], field.rate[low], each, report.ranking.basis)
    pays = f"once a wrong answer costs {report.round_money(switch)}" if switch > 0 else "even if wrong answers are free"
    return f"{text} for {report.money(extra_cost * tasks)} more: {report.money(each)} each. It pays {pays}. {real}"
