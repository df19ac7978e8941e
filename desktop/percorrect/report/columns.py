"""Every output column, declared once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import extras
from percorrect.core.figures import count
from percorrect.core.roles import Role
from percorrect.core.table import texts
from percorrect.document.terms import UNKNOWN_VENDOR
from percorrect.economics.attempts import MEASURED_SPEND, MEASURED_SUCCESS
from percorrect.report import prices, workings
from percorrect.report.column import Kind, Output, always
from percorrect.report.report import Report

_ALL_IN_FORMULA = '({cost_per_task}{review}+(1-{success_rate})*WrongAnswerCost)/IF(Basis="per task",1,{success_rate})'
# Of a model that is not outclassed. `export/hull.py` has the steps.
IS_EFFICIENT = "IF(ISNUMBER({step_from}),{step_to}<={step_from}*(1+1E-9),TRUE)"


def _priced(report: Report) -> bool:
    return report.priced


def _unpriced(report: Report) -> bool:
    return not report.priced


def _counted(report: Report) -> bool:
    return not np.isnan(report.candidates.tasks).all()


def _measurable(report: Report) -> bool:
    return not np.isnan(report.candidates.trials[report.field.ranked]).all()


def _all_measurable(report: Report) -> bool:
    return not np.isnan(report.candidates.trials[report.field.ranked]).any()


def _has_baseline(report: Report) -> bool:
    return report.priced and report.ranking.baseline is not None


def _has_volume(report: Report) -> bool:
    return report.priced and bool(report.assumptions.volume)


def _saves(report: Report) -> bool:
    return _has_volume(report) and _has_baseline(report)


def _has(key: str) -> Callable[[Report], bool]:
    return lambda report: key in report.candidates.extras


def _extra(key: str) -> Callable[[Report], NDArray[Any]]:
    return lambda report: report.candidates.extras.get(key, np.full(len(report.candidates), np.nan))


def _from_log(key: str, title: str, kind: Kind, explanation: str) -> Output:
    return Output(key, title, kind, explanation, _extra(key), applies=_has(key))


def _has_estimates(report: Report) -> bool:
    return bool(report.is_estimated.any()) or extras.QUOTE in report.candidates.extras


def _vendors(report: Report) -> NDArray[Any]:
    everyone = report.analysis.selection.vendors
    written = cache(lambda own: " + ".join(vendor or UNKNOWN_VENDOR for vendor in own) if any(own) else None)
    return texts([written(everyone[entry]) for entry in report.candidates.entries.tolist()])


def _standing(report: Report) -> NDArray[Any]:
    words = np.array([*workings.STANDINGS.values(), None], object)
    return words.take(np.nan_to_num(report.field.status, nan=-1).astype(np.intp))


def _attempts_cases(report: Report) -> NDArray[Any]:
    """Only a row without a figure has words, and they are its own."""
    return np.where(np.isnan(report.ranking.to_confidence[0]), np.arange(len(report.candidates)), -1)


def _versus_cases(report: Report) -> NDArray[Any]:
    """Dearer or cheaper, and more accurate or less. The baseline is a case of its own."""
    dearer, better = map(np.sign, report.ranking.against_baseline)
    return np.where(np.arange(len(dearer)) == report.ranking.baseline, np.inf, 3 * dearer + better)


def _measured(report: Report, row: int, key: str) -> list[str]:
    curves = report.candidates.extras.get(key)
    return [] if curves is None else [f"{point:.15G}" for point in curves[row] or ()]


def _measured_attempts(report: Report, row: int) -> str:
    """The measured curve is written into the formula, so that another confidence is looked up in it."""
    if not (curve := _measured(report, row, MEASURED_SUCCESS)):
        return ""
    unreached = f"not reached in {count(len(curve), 'try', 'tries')}"
    return f'IF({curve[-1]}<Confidence-1E-12,"{unreached}",1+SUMPRODUCT(--({{{",".join(curve)}}}<Confidence-1E-12)))'


def _measured_cost(report: Report, row: int) -> str:
    curve = _measured(report, row, MEASURED_SPEND)
    return f"{{cost_per_task}}*INDEX({{{','.join(curve)}}},1,{{attempts_to_confidence}})" if curve else ""


RANK = Output(
    "rank",
    "#",
    Kind.COUNT,
    "Place by all-in cost, or by cost index while the cost per task is unknown. "
    "A tie goes to the higher success rate, then to the earlier row.",
    lambda r: r.ranking.rank,
    first_view=always,
)
NAME = Output(
    "name",
    "Model",
    Kind.TEXT,
    "One thing to buy: a model, with its agent, effort or prompt where those vary.",
    lambda r: r.candidates.names,
    first_view=always,
    working=workings.name,
    source=Role.NAME,
)
VENDOR = Output(
    "vendor",
    "Vendor",
    Kind.TEXT,
    "From the source's column, else from the model's name. Type over it to correct it.",
    _vendors,
    applies=lambda r: any(map(any, r.analysis.selection.vendors)) or bool(r.document.terms.approved_vendors),
    source=Role.VENDOR,
)
SUCCESS_RATE = Output(
    "success_rate",
    "{rate}",
    Kind.PERCENT,
    "The share of tasks answered correctly. A score that keeps its own name is taken as that share.",
    lambda r: r.candidates.rate,
    first_view=always,
    working=workings.success_rate,
    source=Role.RATE,
)
LISTED_COST = Output(
    "listed_cost",
    "{cost}",
    Kind.MONEY,
    "The cost as the source gives it, in your currency and less any discount. Failed tasks are included.",
    lambda r: (
        r.candidates.cost if r.priced and r.cost_unit == "task" else r.candidates.listed_cost * r.candidates.exchange
    ),
    first_view=always,
    working=workings.cost,
    source=Role.COST,
)
TOKEN_PRICE = Output(
    "token_price",
    "Per 1M tokens, in / out",
    Kind.TEXT,
    "The token price behind an estimate, less any discount. Type your own, as 3/15, or clear it to go back.",
    lambda r: texts([quote and prices.in_and_out(quote.price) for quote in prices.quotes(r)]),
    applies=_has(extras.QUOTE),
    first_view=always,
    working=prices.working,
    source=Role.PRICE,
)
ESTIMATED_FROM = Output(
    "estimated_from",
    "Estimated from",
    Kind.TEXT,
    "Where an estimate's price came from: yours, the table, a joined one or the bundled list. Blank is measured.",
    prices.estimated_from,
    formula='IF(AND({has_cost},{has_price}),"",{estimate_basis}&"")',
    applies=_has_estimates,
    first_view=always,
    working=prices.working,
)
ALL_IN = Output(
    "all_in_cost",
    "All-in cost per {per}",
    Kind.MONEY,
    "What is paid for the model, plus what its wrong answers and any review cost you. This is what ranks.",
    lambda r: r.ranking.all_in,
    formula=_ALL_IN_FORMULA,
    applies=_priced,
    first_view=always,
    working=workings.all_in,
)
COST_INDEX = Output(
    "cost_index",
    "Cost index",
    Kind.MONEY,
    "A whole run's cost divided by the success rate. It orders models as cost per correct does, without a task count.",
    lambda r: r.field.cost_index,
    formula="{run_cost}/{success_rate}",
    applies=lambda r: not r.priced or _counted(r),
    first_view=_unpriced,
    working=workings.cost_index,
)
CHANCE_BEST = Output(
    "chance_best",
    "Chance it is cheapest",
    Kind.PERCENT,
    "How often the model comes out cheapest when every rate and cost is redrawn within its uncertainty.",
    lambda r: r.ranking.chance_best,
    assumes=True,
    applies=_all_measurable,
)

COLUMNS = (
    RANK,
    NAME,
    VENDOR,
    SUCCESS_RATE,
    Output(
        "tasks",
        "Tasks",
        Kind.COUNT,
        "How many tasks the model was run on.",
        lambda r: r.candidates.tasks,
        applies=_counted,
        source=Role.TASKS,
    ),
    LISTED_COST,
    TOKEN_PRICE,
    ESTIMATED_FROM,
    Output(
        "estimated",
        "Estimated",
        Kind.YES_NO,
        "Whether the cost is an estimate rather than a measurement.",
        lambda r: r.is_estimated.astype(float),
        formula='IF({estimated_from}="","no","yes")',
        applies=_has_estimates,
    ),
    Output(
        "cost_per_task",
        "Cost per task",
        Kind.MONEY,
        "What one task costs on average, failures and retries included.",
        lambda r: r.candidates.cost,
        applies=lambda r: r.priced and r.cost_unit != "task",
    ),
    ALL_IN,
    Output(
        "cost_per_correct",
        "Cost per correct",
        Kind.MONEY,
        "Everything paid for the model, divided by the answers that were correct.",
        lambda r: r.field.cost_per_correct,
        formula="{cost_per_task}/{success_rate}",
        applies=_priced,
        first_view=always,
        working=workings.cost_per_correct,
    ),
    COST_INDEX,
    Output(
        "multiple_of_best",
        "Times the best",
        Kind.MULTIPLE,
        "The ranked cost as a multiple of the leader's.",
        lambda r: r.ranking.multiple,
        formula="{score}/BestScore",
        first_view=_unpriced,
        working=workings.multiple,
    ),
    Output(
        "attempts_to_confidence",
        "Attempts to {confidence}",
        Kind.NUMBER,
        "Tries needed to be that confident of one correct answer. Unless a log measured it, this assumes independent "
        "tries. Plain retries tend to do worse, and retries with feedback better.",
        lambda r: r.ranking.to_confidence[0],
        formula="IF({success_rate}>=Confidence,1,LN(1-Confidence)/LN(1-{success_rate}))",
        first_view=always,
        working=workings.attempts,
        instead=workings.attempts_instead,
        cases=_attempts_cases,
        row_formula=_measured_attempts,
    ),
    Output(
        "cost_to_confidence",
        "Cost to {confidence}",
        Kind.MONEY,
        "What those attempts cost. Like them, it assumes independent tries unless a log measured it.",
        lambda r: r.ranking.to_confidence[1],
        formula="{cost_per_task}*{attempts_to_confidence}",
        applies=_priced,
        working=workings.cost_to_confidence,
        row_formula=_measured_cost,
    ),
    Output(
        "marginal_cost",
        "Cost per extra correct",
        Kind.MONEY,
        "What each extra correct answer costs when you step up from the next cheaper model worth buying.",
        lambda r: r.field.marginal,
        formula=f'IF({{frontier}}="efficient",IF({{step_to}}>0,{{step_to}},"{workings.STARTING_POINT}"),'
        f'IF({{frontier}}="dominated","{workings.OUTCLASSED}","{workings.MIX_BEATS_IT}"))',
        applies=_priced,
        first_view=always,
        working=workings.marginal,
        instead=workings.marginal_instead,
        cases=lambda r: 2 * r.field.status + np.isnan(r.field.marginal),
    ),
    Output(
        "frontier",
        "Frontier",
        Kind.TEXT,
        "Efficient: nothing gives more for the money. Dominated: another model is no dearer and no less accurate. "
        "Extended: only a mix of two others beats it.",
        _standing,
        formula=f'IF(ISNUMBER({{step_to}}),IF({IS_EFFICIENT},"efficient","extended"),"dominated")',
        first_view=_unpriced,
        working=workings.marginal,
    ),
    Output(
        "marginal_cost_vs_baseline",
        "Per extra correct vs today",
        Kind.MONEY,
        "What each extra correct answer costs between this model and today's model, where one of the two is both "
        "dearer and more accurate.",
        lambda r: r.ranking.marginal_vs_baseline,
        applies=_has_baseline,
        first_view=always,
        working=workings.versus,
        instead=workings.versus_instead,
        cases=_versus_cases,
    ),
    Output(
        "accuracy_rank",
        "Rank by accuracy",
        Kind.COUNT,
        "Place by success rate alone, as a leaderboard would rank.",
        lambda r: r.field.accuracy_rank,
        formula="RANK({rate_key},RateKeys)",
        first_view=lambda r: not _has_estimates(r),
    ),
    Output(
        "monthly_cost",
        "Monthly cost, all-in",
        Kind.MONEY,
        "The all-in cost at your monthly volume.",
        lambda r: r.ranking.monthly_cost,
        formula="MonthlyVolume*" + _ALL_IN_FORMULA,
        set_aside_too=True,
        applies=_has_volume,
        first_view=always,
        working=workings.monthly,
    ),
    Output(
        "monthly_spend",
        "Monthly model spend",
        Kind.MONEY,
        "The vendor's bill: the part of the monthly cost that is paid for the model.",
        lambda r: r.ranking.monthly_spend,
        formula="MonthlyVolume*{spend}",
        set_aside_too=True,
        applies=_has_volume,
        working=workings.monthly,
    ),
    Output(
        "monthly_wrong_cost",
        "Monthly wrong answers",
        Kind.MONEY,
        "The part of the monthly cost that wrong answers cause.",
        lambda r: r.ranking.monthly_wrong * r.ranking.wrong_cost,
        formula='MonthlyVolume*WrongAnswerCost*(1-{success_rate})/IF(Basis="per task",1,{success_rate})',
        set_aside_too=True,
        applies=_has_volume,
        working=workings.monthly,
    ),
    Output(
        "yearly_cost",
        "Yearly cost, all-in",
        Kind.MONEY,
        "Twelve times the monthly cost.",
        lambda r: r.ranking.monthly_cost * 12,
        formula="12*{monthly_cost}",
        set_aside_too=True,
        applies=_has_volume,
    ),
    Output(
        "yearly_spend",
        "Yearly model spend",
        Kind.MONEY,
        "Twelve times the vendor's monthly bill.",
        lambda r: r.ranking.monthly_spend * 12,
        formula="12*{monthly_spend}",
        set_aside_too=True,
        applies=_has_volume,
    ),
    Output(
        "monthly_cash_saving",
        "Monthly cash saving",
        Kind.MONEY,
        "The monthly bill of today's model less this one's, with no estimate of wrong answers in it.",
        lambda r: r.ranking.monthly_cash_saving,
        formula="BaselineMonthlySpend-{monthly_spend}",
        set_aside_too=True,
        applies=_saves,
    ),
    Output(
        "monthly_saving",
        "Monthly saving, all-in",
        Kind.MONEY,
        "The monthly cost of today's model less this one's.",
        lambda r: r.ranking.monthly_saving,
        formula="BaselineMonthlyCost-{monthly_cost}",
        set_aside_too=True,
        applies=_saves,
        first_view=always,
        working=workings.saving,
    ),
    Output(
        "yearly_saving",
        "Yearly saving, all-in",
        Kind.MONEY,
        "Twelve times the monthly saving.",
        lambda r: r.ranking.monthly_saving * 12,
        formula="12*{monthly_saving}",
        set_aside_too=True,
        applies=_saves,
    ),
    Output(
        "payback_months",
        "Payback in months, all-in",
        Kind.NUMBER,
        "The cost of switching divided by the monthly all-in saving.",
        lambda r: r.ranking.payback_months(r.ranking.monthly_saving),
        formula="IF(AND({monthly_saving}>0,SwitchingCost>0),SwitchingCost/{monthly_saving},{unknown})",
        set_aside_too=True,
        applies=lambda r: _saves(r) and bool(r.assumptions.switching_cost),
        first_view=always,
    ),
    Output(
        "discount_to_win",
        "Discount to win",
        Kind.PERCENT,
        "The price cut that would put this model first. The leader's is negative: the price rise that it can bear.",
        lambda r: r.ranking.discount_to_win,
        formula='IF({rank}=1,IFERROR("can bear +"&FIXED(100*ABS(SecondScore-{score})/{spend},0)&"%","leads"),'
        'IF(AND({spend}>0,{score}-BestScore<={spend}),({score}-BestScore)/{spend},"loses even if free"))',
        working=workings.discount,
        instead=workings.discount_instead,
        cases=lambda r: 2 * (r.ranking.rank == 1) + np.isnan(r.ranking.discount_to_win),
    ),
    CHANCE_BEST,
    Output(
        "ties_most_accurate",
        "Could be the most accurate",
        Kind.YES_NO,
        "Whether the 95% interval of its gap to the highest success rate includes none. Where tasks are known, the two "
        "are compared task by task.",
        lambda r: r.field.ties_most_accurate,
        applies=_measurable,
        working=workings.success_rate,
    ),
    Output(
        "rate_low",
        "Correct, at least",
        Kind.PERCENT,
        "The low end of the success rate's 95% Wilson interval.",
        lambda r: r.field.interval[0],
        applies=_measurable,
        working=workings.success_rate,
    ),
    Output(
        "rate_high",
        "Correct, at most",
        Kind.PERCENT,
        "The high end of the success rate's 95% Wilson interval.",
        lambda r: r.field.interval[1],
        applies=_measurable,
        working=workings.success_rate,
    ),
    Output(
        "cost_per_correct_low",
        "Per correct, at least",
        Kind.MONEY,
        "The low end of the 95% interval of cost per correct, from the spread of both cost and rate.",
        lambda r: r.field.cost_per_correct_interval[0],
        applies=lambda r: r.priced and _measurable(r),
        working=workings.cost_per_correct,
    ),
    Output(
        "cost_per_correct_high",
        "Per correct, at most",
        Kind.MONEY,
        "The high end of that interval.",
        lambda r: r.field.cost_per_correct_interval[1],
        applies=lambda r: r.priced and _measurable(r),
        working=workings.cost_per_correct,
    ),
    Output(
        "cost_per_million_correct",
        "Per million correct",
        Kind.MONEY,
        "What a million correct answers cost.",
        lambda r: r.field.cost_per_correct * 1e6,
        formula="1000000*{cost_per_correct}",
        applies=_priced,
    ),
    _from_log(extras.DISCOUNT, "Discount", Kind.PERCENT, "The discount that you gave it, already taken off its costs."),
    _from_log(extras.RUNS, "Runs", Kind.COUNT, "How many runs were pooled into this row."),
    _from_log(
        extras.RATE_SPREAD, "Spread between runs", Kind.PERCENT, "The standard deviation of the pooled runs' rates."
    ),
    _from_log(
        MEASURED_SUCCESS,
        "Passed within 1, 2, … tries",
        Kind.PERCENTS,
        "The share of tasks passed within each number of tries, as measured.",
    ),
    _from_log(extras.FIRST_TRY, "Correct first try", Kind.PERCENT, "The share of tasks passed without a retry."),
    _from_log(extras.RETRIED, "Retried", Kind.PERCENT, "The share of tasks that were tried more than once."),
    _from_log(extras.CACHED, "Input cached", Kind.PERCENT, "The share of input tokens that were read from the cache."),
    _from_log(
        extras.FAILED_SPEND,
        "Spend on failures",
        Kind.PERCENT,
        "The share of spend that went on attempts that did not pass.",
    ),
    _from_log(
        extras.WASTED_SPEND,
        "Spend on empty or cut off",
        Kind.PERCENT,
        "The share of spend that went on empty or cut-off answers.",
    ),
    Output(
        "task_cost_p90",
        "Dear task (90th pct.)",
        Kind.MONEY,
        "One task in ten costs more than this, retries included.",
        lambda r: _extra(extras.DEAR_TASK)(r) * r.candidates.cost,
        applies=_has(extras.DEAR_TASK),
    ),
    _from_log(extras.LATENCY, "Latency", Kind.SECONDS, "The median time that an attempt took."),
)

BY_KEY = {column.key: column for column in COLUMNS}


def available(report: Report) -> list[Output]:
    """The columns that this report's data can fill."""
    return [column for column in COLUMNS if column.applies(report)]


def first_view(report: Report) -> list[Output]:
    """The columns shown until the user asks for others."""
    return [column for column in COLUMNS if column.first_view(report) and column.applies(report)]
