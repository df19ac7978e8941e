"""The columns that only a workbook needs: what can be typed over, and the steps from there to a rank."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import extras
from percorrect.core.reasons import COSTLESS, Why, has_reason
from percorrect.core.table import Floats, texts
from percorrect.export import order, standing
from percorrect.export.live import literal
from percorrect.export.ranking_page import REASON, cost_column
from percorrect.export.settings import is_from_tokens
from percorrect.interpret.facts import UNCLEAR
from percorrect.interpret.values import units
from percorrect.loading.exported import YES, Name
from percorrect.report import columns, cover, prices
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

_ABOUT_PRICES = "Per million tokens, less any discount. With tokens, it gives an estimate where there is no cost."
_ABOUT_TOKENS = "Per task, as the source prints them. Where they are blank, the tokens on Decision are used."
_PRICES = {
    Name.INPUT_PRICES: ("input_price", "Input price per 1M", "input"),
    Name.CACHED_PRICES: ("cached_price", "Cached price per 1M", "cached"),
    Name.OUTPUT_PRICES: ("output_price", "Output price per 1M", "output"),
}
_TOKENS = dict(
    zip(
        (Name.INPUT_TOKENS, Name.CACHED_TOKENS, Name.OUTPUT_TOKENS),
        zip(extras.OWN_TOKENS, ("Own fresh input tokens", "Own cached tokens", "Own output tokens"), strict=True),
        strict=True,
    )
)


def _currencies(report: Report) -> NDArray[Any]:
    return texts([own.strip(UNCLEAR) or report.currency for own in report.candidates.currency])


def _own_costs(report: Report) -> Floats:
    """In each source's own currency. An estimate is worked out by formula, so its cell is free for a real cost."""
    found = report.candidates
    own = np.where(
        (found.unit == report.cost_unit) | (not report.priced), found.listed_cost, found.cost / found.exchange
    )
    return np.where(is_from_tokens(report), np.nan, own)


def _prices(part: str, report: Report) -> Floats:
    quoted = zip(prices.quotes(report), is_from_tokens(report), strict=True)
    return np.array([getattr(quote.price, part) if quote and is_live else None for quote, is_live in quoted], float)


def _own_tokens(key: str, report: Report) -> Floats:
    return np.where(is_from_tokens(report), report.candidates.extras.get(key, np.nan), np.nan)


def _standard_errors(report: Report) -> Floats:
    found = report.candidates
    return np.where(np.isnan(found.tasks), np.sqrt(found.rate * (1 - found.rate) / found.trials), np.nan)


def _lasting_reasons(report: Report) -> NDArray[Any]:
    """The reasons that no formula finds again, and that no new cost or rate should lift."""
    live = [*order.FOUND_AGAIN, Why.NO_EXCHANGE_RATE]
    live += [Why.NO_TASK_COUNT] if report.priced and report.cost_unit == "total" else []
    return np.where(has_reason(report.field.reasons, *live), "", report.reasons)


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
        Name.COSTS: replace(columns.LISTED_COST, values=_own_costs),
        Name.CURRENCIES: replace(
            own("currency", "Currency", "What its cost and prices are in.", _currencies), applies=_converts
        ),
        Name.EXCHANGE: Output(
            "exchange_rate",
            "Exchange rate",
            Kind.EXACT,
            "What one unit of another currency is worth in the ranking's. Without it, such a model is not ranked.",
            lambda r: np.where(_currencies(r) == r.currency, np.nan, r.candidates.exchange),
            applies=_converts,
        ),
        **{
            name: Output(key, title, Kind.MONEY, _ABOUT_PRICES, partial(_prices, part), applies=_estimates)
            for name, (key, title, part) in _PRICES.items()
        },
        **{
            name: Output(key, title, Kind.COUNT, _ABOUT_TOKENS, partial(_own_tokens, key), applies=_counts_tokens)
            for name, (key, title) in _TOKENS.items()
        },
        Name.ESTIMATES: replace(
            own("estimate_basis", "Price from", "Where the price behind an estimate came from.", prices.estimated_from),
            applies=columns.ESTIMATED_FROM.applies,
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


def facts(report: Report) -> list[Output]:
    """What else is known of each model. No edit changes these."""
    wanted = (columns.VENDOR, columns.BY_KEY[extras.DISCOUNT], standing.UNCHECKED, standing.MISSING, NOTE)
    return [output for output in wanted if output.applies(report)]


def _notes(report: Report) -> NDArray[Any]:
    notes = cover.notes(report)
    return texts([notes.get(row, "") for row in range(len(report.candidates))])


def _converts(report: Report) -> bool:
    return bool(set(report.candidates.currency.tolist()) - {"", UNCLEAR, report.currency})


def _estimates(report: Report) -> bool:
    return bool(is_from_tokens(report).any())


def _counts_tokens(report: Report) -> bool:
    return any((_own_tokens(key, report) >= 0).any() for key in extras.OWN_TOKENS)


def shorthands(report: Report) -> dict[str, str]:
    """What the formulas call the parts that only some workbooks have."""
    is_foreign = f'AND({{currency}}<>"",{{currency}}<>{literal(report.currency)})'
    return {
        "has_cost": "AND(ISNUMBER({listed_cost}),{listed_cost}>0)",
        "has_price": "COUNT({input_price},{output_price})=2" if _estimates(report) else "FALSE",
        "lacks_rate": f"AND({is_foreign},NOT(ISNUMBER({{exchange_rate}})))",
        "converted": f"*IF({is_foreign},{{exchange_rate}},1)" if _converts(report) else "",
    }


def _estimate(report: Report) -> str:
    """A task's tokens at a model's prices. Its own counts come before the buyer's."""
    counts = (
        ["(TokensIn-TokensCached)", "TokensCached", "TokensOut"] if report.workload.tokens else ["NA()", "0", "NA()"]
    )
    if _counts_tokens(report):
        sides = (extras.OWN_TOKENS[0], *extras.OWN_TOKENS[::2])
        counts = [
            f"IF(ISNUMBER({{{side}}}),{{{key}}},{usual})"
            for side, key, usual in zip(sides, extras.OWN_TOKENS, counts, strict=True)
        ]
    cached = "IF(ISNUMBER({cached_price}),{cached_price},{input_price})"
    return f"({counts[0]}*{{input_price}}+{counts[1]}*{cached}+{counts[2]}*{{output_price}})/1000000"


def cost_used(report: Report) -> Output:
    """The cost that the formulas go on with, in the ranking's currency."""
    unit, amount = report.cost_unit, "{listed_cost}{converted}"
    if report.priced and unit != "task":
        by_row = {"total": "/{tasks}", units.PER_CORRECT: "*{success_rate}"}
        amount += by_row.get(unit) or f"/{units.tasks_in(unit) or 0:.0f}"
    otherwise = f"IF({{has_price}},{_estimate(report)}{{converted}},{{unknown}})" if _estimates(report) else "{unknown}"
    formula = f'IFERROR(IF({{has_cost}},{amount},IF({{free}}="{YES}",0,{otherwise})),{{unknown}})'
    formula = f"IF({{lacks_rate}},{{unknown}},{formula})" if _converts(report) else formula
    title = "Cost per task" if report.priced and unit != "task" else "Cost used"
    return replace(cost_column(report), title=title, formula=formula)


def reason(report: Report) -> Output:
    """Why a row is not ranked. One that has no cost keeps the words that the app had for it."""
    is_worked_out = report.priced and (report.cost_unit != "task" or _estimates(report))
    unsettled = Why.NO_TASK_COUNT if report.cost_unit == "total" else Why.OPEN_UNIT
    formula = partial(
        order.reason,
        currency=report.currency if _converts(report) else "",
        minimum=Name.MIN_RATE if report.workload.min_rate else "",
        unsettled=unsettled if is_worked_out else None,
    )
    costless = has_reason(report.field.reasons, *COSTLESS)
    return Output(
        "reason",
        REASON,
        Kind.TEXT,
        order.ABOUT_REASONS,
        lambda r: r.reasons,
        formula(order.usual_for_no_cost()),
        row_formula=lambda r, row: formula(r.reasons[row]) if costless[row] else "",
    )


NOTE = Output("note", "Note", Kind.TEXT, "Your own words.", _notes, applies=lambda r: bool(cover.notes(r)))
PLACE = Output(
    "place",
    "Line on Ranking",
    Kind.COUNT,
    "The rank. Unranked models follow under a line of their own, in the order of Inputs.",
    lambda r: np.argsort(r.rows) + np.where(r.field.is_ranked, 1.0, 2.0),
    order.place(divided=True),
)
