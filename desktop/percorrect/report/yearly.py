"""A year at the buyer's volume, with cash apart from estimates."""

import math
from collections.abc import Callable
from typing import NamedTuple

from percorrect.core.figures import count, rough
from percorrect.core.table import Floats
from percorrect.report import choice
from percorrect.report.report import Report


class Figure(NamedTuple):
    """A sum for the recommended model, and for today's if that is another."""

    title: str
    value: str
    today: str


def figures(report: Report) -> list[Figure]:
    """Up to three, once there is a volume and a choice."""
    ranking, row = report.ranking, choice.recommended(report)
    if row is None or math.isnan(ranking.monthly_spend[row]):
        return []
    sums = [
        ("Vendor bill a year", ranking.monthly_spend, report.rough_money),
        ("Wrong answers a year", ranking.monthly_wrong, rough),
    ]
    if ranking.wrong_cost or ranking.review_cost:
        title = "With review, estimated" if ranking.review_cost else "Their cost, estimated"
        sums.append((title, ranking.monthly_cost - ranking.monthly_spend, report.rough_money))
    today = ranking.baseline if ranking.baseline != row else None

    def figure(title: str, monthly: Floats, write: Callable[[float], str]) -> Figure:
        def year(own: int) -> str:
            is_estimated_bill = monthly is ranking.monthly_spend and report.is_estimated[own]
            return ("≈" if is_estimated_bill else "") + write(12 * monthly[own])

        return Figure(title, year(row), "" if today is None or math.isnan(monthly[today]) else f"today {year(today)}")

    return [figure(*own) for own in sums]


def bill(report: Report, row: int) -> str:
    """A candidate's year in a sentence."""
    ranking = report.ranking
    if math.isnan(spend := 12 * ranking.monthly_spend[row]):
        return ""
    wrong = rough(12 * ranking.monthly_wrong[row])
    about = "an estimated " if report.is_estimated[row] else ""
    text = f"The vendor's bill is {about}{report.rough_money(spend)} a year, with {wrong} wrong answers."
    rest = 12 * ranking.monthly_cost[row] - spend
    subject = "Those and the review" if ranking.review_cost else "Those"
    return f"{text} {subject} cost an estimated {report.rough_money(rest)}." if rest > 1e-9 * spend else text


def saving(report: Report, row: int) -> str:
    """What leaving today's model saves in cash, and all-in."""
    ranking = report.ranking
    if ranking.baseline in (None, row) or math.isnan(cash := ranking.monthly_cash_saving[row]):
        return ""
    assert ranking.baseline is not None
    about = "an estimated " if report.is_estimated[[row, ranking.baseline]].any() else ""
    gap = f"{about}{report.rough_money(12 * abs(cash))} a year"
    change = f"{gap} {'lower' if cash > 0 else 'higher'}" if cash else "the same"
    text = f"Against {report.name(ranking.baseline)}, the bill is {change}"
    kinds = {"in cash": ranking.monthly_cash_saving}
    if (ranking.wrong_cost or ranking.review_cost) and (all_in := ranking.monthly_saving[row]) > 0:
        text += f", and the estimated all-in saving is {report.rough_money(12 * all_in)}"
        kinds["all-in"] = ranking.monthly_saving
    months = {kind: ranking.payback_months(saved)[row] for kind, saved in kinds.items()}
    paybacks = [f"{duration(own)} {kind}" for kind, own in months.items() if own > 0]
    return f"{text}. The switch pays back in {', or '.join(paybacks)}." if paybacks else f"{text}."


def duration(months: float) -> str:
    """A payback time in the unit that suits it."""
    days = months * 365 / 12
    return "under a day" if days < 1 else count(round(days), "day") if months < 2 else f"{months:,.1f} months"
