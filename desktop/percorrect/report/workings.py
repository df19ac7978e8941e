"""Cells in words: each sum with its row's own numbers, and what stands where there is no figure."""

import math

from percorrect.core.figures import count, percent
from percorrect.core.notices import Code
from percorrect.economics.attempts import MEASURED_SUCCESS
from percorrect.economics.frontier import DOMINATED, EFFICIENT, EXTENDED
from percorrect.report import prices
from percorrect.report.choice import is_chain
from percorrect.report.report import Report

STANDINGS = {EFFICIENT: "efficient", EXTENDED: "extended", DOMINATED: "dominated"}
# What stands in the place of a marginal cost, here and in the workbook's formulas.
STARTING_POINT, OUTCLASSED, MIX_BEATS_IT = "starting point", "outclassed", "a mix beats it"


def _rate(report: Report, row: int) -> str:
    return percent(report.field.rate[row])


def _cost(report: Report, row: int) -> str:
    return report.money(report.field.cost[row])


def _curve(report: Report, row: int) -> list[float] | None:
    curves = report.candidates.extras.get(MEASURED_SUCCESS)
    return None if curves is None else curves[row]


def chain_assumption(report: Report) -> str:
    """What must be printed wherever a chain appears, or "" if there is none."""
    return next((report.say(notice) for notice in report.notices if notice.code is Code.CHAIN_CHECK), "")


def name(report: Report, row: int) -> str:
    """A chain's assumption, wherever its name is."""
    return chain_assumption(report) if is_chain(report, row) else ""


def success_rate(report: Report, row: int) -> str:
    """The count behind a rate, and its interval."""
    rate, tasks = report.field.rate[row], report.candidates.tasks[row]
    low, high = (ends[row] for ends in report.field.interval)
    counted = "" if math.isnan(tasks) else f"{round(rate * tasks, 1):,.10g} of {count(tasks, 'task')}. "
    if math.isnan(low):
        return "The uncertainty is unknown: there is no task count or error bar."
    return f"{counted}The 95% interval is {percent(low)} to {percent(high)}."


def cost(report: Report, row: int) -> str:
    """The cost per task."""
    found, parts = (
        report.candidates,
        [f"{_cost(report, row)} per task." if report.priced else "", prices.working(report, row)],
    )
    if found.exchange[row] != 1:
        parts.append(f"Converted from {found.currency[row]} at {found.exchange[row]:.6g}.")
    return " ".join(filter(None, parts))


def cost_per_correct(report: Report, row: int) -> str:
    """Cost over rate, with its interval."""
    text = f"{_cost(report, row)} per task ÷ {_rate(report, row)} = {report.money(report.field.cost_per_correct[row])}"
    low, high = (ends[row] for ends in report.field.cost_per_correct_interval)
    return text if math.isnan(low + high) else f"{text} (95% interval {report.money(low)} to {report.money(high)})"


def cost_index(report: Report, row: int) -> str:
    """A run's cost over the rate."""
    index = report.field.cost_index[row]
    return (
        ""
        if math.isnan(index)
        else f"{report.money(index * report.field.rate[row])} ÷ {_rate(report, row)} = {report.money(index)}"
    )


def all_in(report: Report, row: int) -> str:
    """Spend and wrong answers."""
    wrong = f"{percent(1 - report.field.rate[row])} wrong × {report.round_money(report.ranking.wrong_cost)}"
    review = f" + {report.round_money(report.ranking.review_cost)} review" if report.ranking.review_cost else ""
    total = f"{_cost(report, row)} per task{review} + {wrong}"
    shared = total if report.ranking.basis == "task" else f"({total}) ÷ {_rate(report, row)}"
    return f"{shared} = {report.money(report.ranking.all_in[row])}"


def multiple(report: Report, row: int) -> str:
    """The score over the leader's."""
    score = report.ranking.score
    return f"{report.money(score[row])} ÷ {report.money(score[report.ranking.order[0]])}"


def attempts(report: Report, row: int) -> str:
    """The formula, and what was measured if anything was."""
    formula, confidence = report.ranking.attempts_if_independent[row], report.assumptions.confidence
    if curve := _curve(report, row):
        promised = 1 - (1 - curve[0]) ** len(curve)
        measured = f"Measured: {percent(curve[-1])} passed within {count(len(curve), 'try', 'tries')}."
        return f"{measured} Independent tries would give {percent(promised)}."
    if formula == 1:
        return f"One try already succeeds {_rate(report, row)} of the time."
    return f"ln(1 − {percent(confidence)}) ÷ ln(1 − {_rate(report, row)}) = {formula:,.2f}"


def attempts_instead(report: Report, row: int) -> str:
    """Words for a confidence that the measured tries never reached."""
    curve = _curve(report, row)
    unreached = curve and math.isnan(report.ranking.to_confidence[0][row])
    return f"not reached in {count(len(curve or ()), 'try', 'tries')}" if unreached else ""


def cost_to_confidence(report: Report, row: int) -> str:
    """Cost times tries."""
    tries, spend = (values[row] for values in report.ranking.to_confidence)
    return attempts(report, row) if math.isnan(tries) else f"{tries:,.2f} tries cost {report.money(spend)}."


def marginal(report: Report, row: int) -> str:
    """The step up from the next cheaper efficient model."""
    status = report.field.status[row]
    if status == DOMINATED:
        better = report.field.outclassed_by(row)
        return f"{report.name(better)} is no dearer and no less accurate."
    if status == EXTENDED:
        return "Splitting the work between a cheaper and a dearer model gives more correct answers for the money."
    if (other := report.field.cheaper_neighbour(row)) is None:
        return "No model is cheaper per task."
    if not report.priced:
        return f"The next step up from {report.name(other)}."
    steps = f"({_cost(report, row)} − {_cost(report, other)}) ÷ ({_rate(report, row)} − {_rate(report, other)})"
    return f"Over {report.name(other)}: {steps} = {report.money(report.field.marginal[row])}"


def marginal_instead(report: Report, row: int) -> str:
    """Why a model has no marginal cost."""
    status = report.field.status[row]
    if status == EFFICIENT:
        return STARTING_POINT if math.isnan(report.field.marginal[row]) else ""
    return OUTCLASSED if status == DOMINATED else MIX_BEATS_IT


def versus_instead(report: Report, row: int) -> str:
    """Which of a model and the baseline is better outright."""
    if row == report.ranking.baseline:
        return "today's model"
    extra_cost, extra_rate = (values[row] for values in report.ranking.against_baseline)
    if not extra_cost * extra_rate <= 0:
        return ""
    if extra_cost == extra_rate == 0:
        return "the same"
    return "better outright" if extra_cost <= 0 <= extra_rate else "worse outright"


def versus(report: Report, row: int) -> str:
    """The difference from the baseline."""
    extra_cost, extra_rate = (values[row] for values in report.ranking.against_baseline)
    if report.ranking.baseline is None or math.isnan(extra_cost + extra_rate):
        return ""
    dearer = f"{report.money(abs(extra_cost))} {'less' if extra_cost < 0 else 'more'} per task"
    return f"Against {report.name(report.ranking.baseline)}: {dearer}, and {extra_rate * 100:+.1f} points of success."


def discount(report: Report, row: int) -> str:
    """The price at which first place changes hands."""
    cut = report.ranking.discount_to_win[row]
    if math.isnan(cut):
        return ""
    verb = "Keeps first place up to" if row == report.ranking.leader else "Takes first place at"
    price = report.money(report.field.cost[row] * (1 - cut))
    return f"{verb} {price}{' per task' if report.priced else ''}, from {_cost(report, row)}."


def discount_instead(report: Report, row: int) -> str:
    """The leader's headroom, or that no discount is enough."""
    cut = report.ranking.discount_to_win[row]
    if row == report.ranking.leader:
        return "leads" if math.isnan(cut) else f"can bear +{percent(abs(cut), 0)}"
    return "loses even if free" if math.isnan(cut) else ""


def monthly(report: Report, row: int) -> str:
    """The monthly cost in its two parts."""
    total, spend = report.ranking.monthly_cost[row], report.ranking.monthly_spend[row]
    volume = count(report.assumptions.volume or 0, report.per)
    rest = "review and wrong answers" if report.ranking.review_cost else "wrong answers"
    return f"{volume}: {report.money(spend)} for the model + {report.money(max(total - spend, 0))} for {rest}."


def saving(report: Report, row: int) -> str:
    """The baseline's monthly cost less this one's."""
    costs, baseline = report.ranking.monthly_cost, report.ranking.baseline
    if baseline is None or math.isnan(costs[baseline]):
        return ""
    return f"{report.money(costs[baseline])} with {report.name(baseline)} − {report.money(costs[row])}"
