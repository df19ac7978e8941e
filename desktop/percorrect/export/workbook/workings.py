"""The columns that only a workbook needs: what can be typed over, and the steps from there to a rank."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog.selection import BELOW, FOREIGN, NO_TASKS, UNSETTLED
from percorrect.core.table import Floats, Mask
from percorrect.economics.field import NO_CORRECT_ANSWERS, NO_COST, NO_RATE
from percorrect.economics.frontier import tie_key
from percorrect.export.workbook.cells import literal
from percorrect.interpret import prices
from percorrect.interpret.values import headers
from percorrect.loading.exported import YES, Name
from percorrect.report import columns
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

_NO_COST = (NO_COST, prices.NO_PRICE)


def currencies(report: Report) -> NDArray[Any]:
    """The currency of each candidate's cost."""
    return np.array([report.currency_of(row) for row in range(len(report.candidates))], object)


def foreign(report: Report) -> Mask:
    """Which costs are in another currency than the ranking's."""
    return np.array(currencies(report) != report.currency, bool)


def _standard_errors(report: Report) -> Floats:
    found = report.candidates
    return np.where(np.isnan(found.tasks), np.sqrt(found.rate * (1 - found.rate) / found.trials), np.nan)


def _lasting_reasons(report: Report) -> NDArray[Any]:
    """The reasons that no formula finds again, and that no new cost or rate should lift."""
    found = (*_NO_COST, NO_RATE, FOREIGN, BELOW, NO_CORRECT_ANSWERS)
    live = (*found, NO_TASKS) if report.priced and report.cost_unit == "total" else found
    return np.array(["" if reason.startswith(live) else reason for reason in report.field.reasons], object)


def inputs(report: Report) -> dict[Name, Output]:
    """What the ranking is worked out from, by the name of its range."""

    def own(key: str, title: str, explanation: str, values: Callable[[Report], NDArray[Any]]) -> Output:
        return Output(key, title, Kind.TEXT, explanation, values)

    tasks = columns.BY_KEY["tasks"]
    found = {
        Name.MODELS: columns.NAME,
        Name.RATES: columns.SUCCESS_RATE,
        Name.ERRORS: Output(
            "standard_error",
            "Standard error",
            Kind.PERCENT,
            "The published error bar, as one standard error.",
            _standard_errors,
            applies=lambda r: not np.isnan(_standard_errors(r)).all(),
        ),
        Name.TASKS: replace(tasks, applies=lambda r: tasks.applies(r) or (r.priced and r.cost_unit == "total")),
        Name.COSTS: columns.LISTED_COST,
        Name.CURRENCIES: replace(
            own("currency", "Currency", "A cost in another currency is not ranked.", currencies),
            applies=lambda r: bool(foreign(r).any()),
        ),
        Name.FREE: own(
            "free",
            "Really free?",
            "A blank or zero cost is unknown, and leaves the model unranked, unless this says yes.",
            lambda r: np.where(r.field.spend == 0, YES, "").astype(object),
        ),
        Name.ASIDE: own("aside", "Set aside because", "Any text here keeps the model unranked.", _lasting_reasons),
    }
    return {name: output for name, output in found.items() if output.applies(report)}


def cost_used(report: Report, *, mixed: bool) -> Output:
    """The cost that the formulas go on with. `mixed` is whether there is a currency column."""
    unit, amount = report.cost_unit, "{listed_cost}"
    if report.priced and unit != "task":
        by_row = {"total": "/{tasks}", headers.PER_CORRECT: "*{success_rate}"}
        amount += by_row.get(unit) or f"/{headers.tasks_in(unit) or 0:.0f}"
        amount = f"IFERROR({amount},{{unknown}})"
    if mixed:
        amount = f"IF({_is_foreign(report)},{{unknown}},{amount})"
    return Output(
        "cost_per_task" if report.priced else "run_cost",
        "Cost per task" if report.priced and unit != "task" else "Cost used",
        Kind.MONEY,
        columns.BY_KEY["cost_per_task"].explanation if report.priced else "The listed cost, where there is one.",
        lambda r: r.field.spend,
        f'IF(N({{listed_cost}})>0,{amount},IF({{free}}="{YES}",0,{{unknown}}))',
    )


def _is_foreign(report: Report) -> str:
    return f'AND({{currency}}<>"",{{currency}}<>{literal(report.currency)})'


def reason(report: Report, *, mixed: bool) -> Output:
    """Why a row is not ranked, tested in the app's order."""
    unsettled = NO_TASKS if report.cost_unit == "total" else UNSETTLED
    tests = [
        (_is_foreign(report) if mixed else "", f'"{FOREIGN}"&{{currency}}&{literal(f", not {report.currency}")}'),
        ("NOT(ISNUMBER({success_rate}))", literal(NO_RATE)),
        ("ABS({success_rate}-0.5)>0.5", '"its success rate is not between 0% and 100%"'),
        (
            "{success_rate}<MinimumRate-1E-12" if report.document.choices.min_rate else "",
            f'"{BELOW}"&FIXED(100*MinimumRate,1)&"%"',
        ),
        ("NOT(ISNUMBER({cost}))" if report.priced and report.cost_unit != "task" else "", literal(unsettled)),
        ("{success_rate}=0", literal(NO_CORRECT_ANSWERS)),
    ]
    rest = '""'
    for test, words in reversed(tests):
        rest = f"IF({test},{words},{rest})" if test else rest

    def formula(no_cost: str) -> str:
        costless = f'AND(N({{listed_cost}})<=0,{{free}}<>"{YES}")'
        return f'IF({{aside}}<>"",{{aside}},IF({costless},{literal(no_cost)},{rest}))'

    return Output(
        "reason",
        "Not ranked because",
        Kind.TEXT,
        "An unknown cost or rate is never taken as zero: the model is listed last, with the reason.",
        lambda r: r.field.reasons,
        formula(NO_COST),
        row_formula=lambda r, row: formula(r.field.reasons[row]) if r.field.reasons[row].startswith(_NO_COST) else "",
    )


def _key(cell: str) -> str:
    """`tie_key` in Excel's words."""
    return f"IF({cell}>0,ROUND({cell},9-INT(LOG10({cell}))),0)"


RANK = replace(
    columns.RANK,
    formula="RANK({score_key},ScoreKeys,1)+SUMPRODUCT((ScoreKeys={score_key})"
    "*((RateKeys>{rate_key})+(RateKeys={rate_key})*(ROW(ScoreKeys)<ROW({score_key}))))",
)
_ROUNDED = "to ten significant digits, so that figures which differ only by binary rounding tie."
SORTING = (
    Output(
        "score_key",
        "Cost for sorting",
        Kind.MONEY,
        f"The ranked cost {_ROUNDED}",
        lambda r: tie_key(r.ranking.score),
        _key("{score}"),
    ),
    Output(
        "rate_key",
        "Rate for sorting",
        Kind.PERCENT,
        f"The success rate {_ROUNDED}",
        lambda r: tie_key(r.field.rate),
        _key("{success_rate}"),
    ),
)
PLACE = Output(
    "place",
    "Line on Ranking",
    Kind.COUNT,
    "The rank; unranked models follow in the order of Inputs.",
    lambda r: np.argsort(r.rows) + 1.0,
    "IF({ranked},{rank},COUNT(Ranks)+SUMPRODUCT(ISTEXT(Ranks)*(ROW(Ranks)<=ROW({rank}))))",
)
