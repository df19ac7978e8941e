"""The frontier and the winner bands as columns with formulas.

A model is on the frontier if no step up to it is dearer, for each extra correct answer, than any step up from it.
Those two prices are also where its band starts and ends.
"""

import numpy as np

from percorrect.core.table import Floats, Ints
from percorrect.economics.frontier import DOMINATED
from percorrect.loading.exported import PER_TASK
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

# Each model is compared with every other several times over, on each edit.
MOST_LIVE = 200
# Figures this close are equal, as in the app.
_ABOVE, _BELOW = 1 + 1e-10, 1 - 1e-10
SHORTHANDS = {
    "more_accurate": "(HullRates>{hull_rate}*(1+1E-10))",
    "less_accurate": "(HullRates<{hull_rate}*(1-1E-10))",
    "dearer": "(HullCosts>{hull_cost}*(1+1E-10))",
    "cheaper": "(HullCosts<{hull_cost}*(1-1E-10))",
}
# The columns whose formulas take the largest of an array, which only an array formula does in every spreadsheet.
ARRAYS = ("step_to", "step_from")
RANGES = {"HullCosts": "hull_cost", "HullRates": "hull_rate"}


def _or_leaders(report: Report, values: Floats) -> Floats:
    leader = report.ranking.leader
    return np.where(report.field.is_ranked, values, np.nan if leader is None else values[leader])


def steps(cost: Floats, rate: Floats, status: Floats | Ints) -> tuple[Floats, Floats]:
    """The dearest step up to each model that is not outclassed, and the cheapest step up from it."""
    with np.errstate(divide="ignore", invalid="ignore"):
        prices = (cost[:, None] - cost) / (rate[:, None] - rate)
    up_to = np.where(rate < rate[:, None] * _BELOW, prices, 0).max(axis=1, initial=0)
    up_from = np.where(rate > rate[:, None] * _ABOVE, prices, np.inf).min(axis=1, initial=np.inf)
    return np.where(status == DOMINATED, np.nan, up_to), np.where(status == DOMINATED, np.nan, up_from)


def _steps(report: Report) -> list[Floats]:
    field = report.field
    return list(map(field.spread, steps(*(own[field.ranked] for own in (field.cost, field.rate, field.status)))))


def _band_starts(report: Report) -> Floats:
    values = np.full(len(report.candidates), np.nan)
    for band in report.ranking.bands:
        values[band.winner] = band.start
    return values


def _frontier_rates(report: Report) -> Floats:
    values = np.full(len(report.candidates), np.nan)
    values[report.field.hull] = report.field.rate[report.field.hull]
    return values


def _break_even(step: str) -> str:
    return f'IF(Basis="{PER_TASK}",{step},{step}*{{hull_rate}}-({{hull_cost}}{{review}}))'


_STAND_IN = "A model that is not ranked repeats the leader's, which leaves the frontier as it is."
_START, _END = f"MAX(0,{_break_even('{step_to}')})", _break_even("{step_from}")
IS_SAME = "({more_accurate}+{less_accurate}+{dearer}+{cheaper}=0)"

# These serve the formulas alone.
STEPS = (
    Output(
        "hull_cost",
        "Cost for the frontier",
        Kind.MONEY,
        f"The cost that is compared. {_STAND_IN}",
        lambda r: _or_leaders(r, r.field.cost),
        "IF({ranked},{cost},LeaderCost)",
    ),
    Output(
        "hull_rate",
        "Rate for the frontier",
        Kind.PERCENT,
        f"The success rate that is compared. {_STAND_IN}",
        lambda r: _or_leaders(r, r.field.rate),
        "IF({ranked},{success_rate},LeaderRate)",
    ),
    Output(
        "step_to",
        "Dearest step up to it",
        Kind.MONEY,
        "The most that an extra correct answer costs over any less accurate model. A dash if it is outclassed.",
        lambda r: _steps(r)[0],
        "IF(SUMPRODUCT((1-{less_accurate})*(1-{dearer})*({more_accurate}+{cheaper}))>0,{unknown},"
        "MAX({less_accurate}*({hull_cost}-HullCosts)/({hull_rate}-HullRates+2*(1-{less_accurate}))))",
    ),
    Output(
        "step_from",
        "Cheapest step up from it",
        Kind.MONEY,
        "The least that an extra correct answer costs from any more accurate model.",
        lambda r: _steps(r)[1],
        "IF(ISNUMBER({step_to}),1/MAX({more_accurate}*(HullRates-{hull_rate})"
        "/((HullCosts-{hull_cost})*{more_accurate}+(1-{more_accurate}))),{unknown})",
    ),
)
FRONTIER_RATE = Output(
    "frontier_rate",
    "Rate, if on the frontier",
    Kind.PERCENT,
    "The success rate of each efficient model, or of the first of several that are the same.",
    _frontier_rates,
    f'IF({{frontier}}="efficient",IF(SUMPRODUCT({IS_SAME}*(Lines<{{place}}))=0,{{hull_rate}},{{unknown}}),{{unknown}})',
)
BAND_START = Output(
    "band_start",
    "Wins from",
    Kind.MONEY,
    "The lowest cost of a wrong answer at which the model is the best buy.",
    _band_starts,
    f"IF(ISNUMBER({{frontier_rate}}),IF(ISNUMBER({{step_from}}),IF({_END}>{_START}*(1+1E-9)+1E-9*{{hull_cost}},"
    f"{_START},{{unknown}}),{_START}),{{unknown}})",
    assumes=True,
)
# Those that the bands and the Frontier sheet are read from. Past MOST_LIVE models they are snapshots.
KEYS = {"frontier", "marginal_cost", FRONTIER_RATE.key, BAND_START.key}
