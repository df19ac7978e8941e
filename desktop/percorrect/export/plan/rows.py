"""Every workload's models in one long table: each column's values, and the formula that finds them again.

In a formula, {key} is the row's own cell, {our_key} that column for the row's workload, and {all_key} all of it.
A word in braces that is no column is a setting of the row's workload, or a shorthand. SUM of one cell takes a blank
or text for 0 in every spreadsheet, which N does not.
"""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from percorrect.core.figures import listing
from percorrect.core.reasons import COSTLESS, has_reason
from percorrect.core.table import Floats, Ints
from percorrect.economics.frontier import find_frontier, tie_key
from percorrect.export import hull, order, ranking_page
from percorrect.export.live import DASH, Live
from percorrect.loading.exported import YES, Name
from percorrect.report import columns, workings
from percorrect.report.column import Kind, Output, is_unknown
from percorrect.report.plan import NEXT, Plan
from percorrect.report.report import Report

# A key is a workload's number times this, plus a place within the workload.
KEYS = 10_000
ATTEMPTS = columns.BY_KEY["attempts_to_confidence"]
# The words of the formulas that a plan shares with a single ranking.
SHORTHANDS = hull.SHORTHANDS | {
    "success_rate": "{rate}",
    "has_cost": "SUM({cost})>0",
    "has_price": "FALSE",
    "ranked": '{reason}=""',
}


class Column(NamedTuple):
    """One with no formula is typed in if it has a `name`, and is otherwise fixed."""

    key: str
    title: str
    kind: Kind
    about: str
    formula: str = ""
    name: Name | None = None


def _if_ranked(formula: str, otherwise: str = "0") -> str:
    return f"IF({{ranked}},{formula},{otherwise})"


def _shared(output: Output) -> Column:
    """A column of a single ranking's workbook."""
    formula = _if_ranked(f"IFERROR({output.formula},{{unknown}})", "{unknown}")
    return Column(output.key, output.title, output.kind, output.explanation, formula)


def _bought(budget: str) -> str:
    # Prices that differ only by binary rounding tie.
    low, high = "{price}*(1-1E-10)", "{price}*(1+1E-10)"
    earlier = f"({{all_price}}<{low})+({{all_price}}>={low})*({{all_price}}<={high})*({{all_turn}}<{{turn}})"
    room = f"{budget}-SUM({{all_least}})-SUMPRODUCT({{all_spend}}*({earlier}))"
    return f"IF({{spend}}>0,IF(ISNUMBER({Name.BUDGET}),MEDIAN(0,1,({room})/{{spend}}),1),0)"


_START, _NO_STEP = workings.STARTING_POINT, "passed over"
_REASON = order.reason(order.usual_for_no_cost(), minimum="SUM({minimum})")
_ALL_IN = "SUM({cost})+SUM({review})+(1-{rate})*SUM({wrong_cost})"
_COST_STEP, _RATE_STEP, *_PRICED_STEPS = map(_shared, hull.STEPS)
_LEADERS = "INDEX({{all_{}}},MATCH({{first}}+1,{{all_key}},0))"
_IS_EFFICIENT = (
    f"IF(ISNUMBER({{step_to}}),IF({columns.IS_EFFICIENT},"
    f"IF(SUMPRODUCT({hull.IS_SAME}*({{our_sure}}>0)*({{our_line}}<{{line}}))=0,{{sure}},0),0),0)"
)
_T, _M, _P, _N, _C = Kind.TEXT, Kind.MONEY, Kind.PERCENT, Kind.NUMBER, Kind.COUNT
INPUTS = (
    Column("workload", "Workload", _T, "", name=Name.WORKLOADS),
    Column("model", "Model", _T, "", name=Name.MODELS),
    Column("vendor", "Vendor", _T, "", name=Name.VENDORS),
    Column("rate", "Correct", _P, "The share of this workload's tasks, after its mix.", name=Name.RATES),
    Column("cost", "Cost per task", _M, "After the mix, discounts and exchange rates.", name=Name.COSTS),
    Column("estimated", "Estimated", _T, "Any text marks a cost that was not measured.", name=Name.ESTIMATES),
    Column("free", "Really free", _T, "A blank or zero cost is unknown, unless this says yes.", name=Name.FREE),
    Column("aside", "Set aside because", _T, "Any text here keeps the model unranked.", name=Name.ASIDE),
)
WORKINGS = (
    Column("reason", ranking_page.REASON, _T, order.ABOUT_REASONS, _REASON),
    Column("line", "Line", _C, "The row's place on Inputs, which settles exact ties."),
    Column("number", "Workload number", _C, "The workload's place on Decision."),
    Column("sure", "Rate, if ranked", _P, "0 for a model that is not ranked.", _if_ranked("{rate}")),
    Column(
        "score", "All-in per task", _M, "Cost per task + review + share wrong × wrong-answer cost.", _if_ranked(_ALL_IN)
    ),
    *map(_shared, order.SORTING),
    Column(
        "key",
        "Key",
        _C,
        f"The workload's number × {KEYS:,} + the model's line on its ranking. A tie goes to the higher rate.",
        "{first}+" + order.place(divided=False),
    ),
    _shared(order.RANK)._replace(title="Rank", about="By all-in cost, with no budget."),
    Column(
        "per_correct",
        "Cost per correct",
        _M,
        "Cost per task ÷ share correct.",
        _if_ranked("SUM({cost})/{rate}", "{unknown}"),
    ),
    Column(
        "attempts",
        "Attempts",
        _N,
        ATTEMPTS.explanation,
        _if_ranked(ATTEMPTS.formula.replace("Confidence", "{confidence}"), "{unknown}"),
    ),
    _COST_STEP._replace(formula=_if_ranked("SUM({cost})", f"SUM({_LEADERS.format('cost')})")),
    _RATE_STEP._replace(formula=_if_ranked("{rate}", _LEADERS.format("rate"))),
    *_PRICED_STEPS,
    Column("efficient", "Rate, if efficient", _P, "0 for a model that is off the frontier.", _IS_EFFICIENT),
    Column(
        "below",
        "Rate one step down",
        _P,
        "The rate of the next cheaper efficient model.",
        "IF({efficient}>0,MAX({our_efficient}*({our_efficient}<{efficient})),0)",
    ),
    Column(
        "marginal",
        "Cost per extra correct",
        _M,
        "What each extra correct answer costs over the next cheaper efficient model.",
        f'IF({{below}}>0,{{step_to}},IF({{efficient}}>0,"{_START}",IF({{sure}}>0,"{_NO_STEP}",{{unknown}})))',
    ),
    Column(
        "least",
        "Cheapest bill",
        _M,
        "A month of the workload's cheapest model.",
        "IF(AND({efficient}>0,{below}=0),SUM({tasks})*SUM({cost}),0)",
    ),
    Column(
        "spend",
        "Step costs",
        _M,
        "What the step up to this model adds to a month's bill, if it removes at least as much.",
        "IF({below}>0,IF({step_to}*(1-1E-9)<=SUM({wrong_cost}),SUM({tasks})*({rate}-{below})*{step_to},0),0)",
    ),
    Column(
        "price",
        "Step costs ÷ removes",
        _N,
        "Steps are bought from the lowest of these.",
        "IF({spend}>0,{step_to}/{wrong_cost},0)",
    ),
    Column("turn", "Turn", _N, "The order of steps that pay equally.", "{number}+{efficient}/2"),
    Column("bought", "Step bought", _P, "How much of the step the budget covers.", _bought(Name.BUDGET)),
    Column(
        "more",
        f"Spent of the next {NEXT:,.0f}",
        _M,
        "What a larger budget would add here.",
        f"({_bought(f'MAX(SUM({Name.BUDGET}),SUM({{all_least}}))+{NEXT:g}')}-{{bought}})*{{spend}}",
    ),
    Column("removed", "That would remove", _M, "In wrong answers.", "IF({spend}>0,{more}/{price},0)"),
    Column(
        "share",
        "Share of tasks",
        _P,
        "The step up to the model, less the step up from it.",
        "IF({efficient}>0,ROUND(IF({below}>0,{bought},1)-SUMPRODUCT({our_bought}*({our_below}={efficient})),12),0)",
    ),
    Column(
        "pick",
        "Key, if bought",
        _C,
        "The same as the key, in order of share.",
        "IF({share}>1E-9,{first}+1+SUMPRODUCT(({our_share}>{share})+({our_share}={share})*({our_sure}<{sure})),0)",
    ),
    Column("bill", "Bill a month", _M, "Share × tasks × cost per task.", "{share}*SUM({tasks})*SUM({cost})"),
    Column("all_in", "All-in a month", _M, "Share × tasks × all-in per task.", "{share}*SUM({tasks})*{score}"),
    Column("correct", "Share × rate", _P, "These add up to the workload's rate.", "{share}*{sure}"),
    Column("seller", "Vendor number", _C, "The first line that has this vendor."),
    Column(
        "owed",
        "Vendor's bill",
        _M,
        "On the vendor's first line.",
        "IF({seller}={line},SUMIF({all_seller},{line},{all_bill}),0)",
    ),
    Column(
        "owed_place",
        "Vendor's place",
        _C,
        "From the largest bill.",
        "IF({owed}>0,1+SUMPRODUCT(({all_owed}>{owed})+({all_owed}={owed})*({all_line}<{line})),0)",
    ),
    Column("is_today", "Today's model", _C, "1 on the line of the model in use today."),
    *(
        Column(
            key,
            title,
            _M,
            "A month of the workload on that model.",
            f'IF({{is_today}}=1,IF(AND(ISNUMBER({{rate}}),OR(SUM({{cost}})>0,{{free}}="{YES}")),SUM({{tasks}})*({each}),{{unknown}}),0)',
        )
        for key, title, each in (
            ("today_bill", "Today's bill", "SUM({cost})"),
            ("today_all_in", "Today's all-in", _ALL_IN),
        )
    ),
)
ARRAYS = (*hull.ARRAYS, "below")


class Rows:
    """`values` has each column by its key, and `spans` each workload's rows. None is a blank."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.kept = [_kept(report) for report in plan.reports]
        ends = np.cumsum([0, *map(len, self.kept)]).tolist()
        self.spans = [range(start, end) for start, end in pairwise(ends)]
        self._lines: dict[str, dict[Any, int]] = {}

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """What the formulas come to at the export."""
        parts = [self._inputs(index) | self._workings(index) for index in range(len(self.kept))]
        found = {key: [cell for part in parts for cell in np.asarray(part[key], object).tolist()] for key in parts[0]}
        firsts: dict[str, int] = {}
        found["line"] = list(range(1, self.spans[-1].stop + 1))
        found["seller"] = [firsts.setdefault(name, line) for line, name in enumerate(found["vendor"], 1)]
        owed = np.bincount(found["seller"], found["bill"], len(found["line"]) + 1)[1:]
        found["owed"] = owed.tolist()
        found["owed_place"] = ((np.argsort(np.argsort(-owed, kind="stable")) + 1) * (owed > 0)).tolist()
        typed = {own.key for own in INPUTS}
        return {
            key: [
                (None if key in typed else DASH) if isinstance(own, float) and is_unknown(own) else own for own in cells
            ]
            for key, cells in found.items()
        }

    def total(self, key: str, index: int | None = None) -> Live:
        """The sum of a column, for one workload or for all."""
        if index is None:
            return Live(float(sum(self.values[key])), f"SUM({{{key}}})")
        span = self.spans[index]
        return Live(float(sum(self.values[key][span.start : span.stop])), f"SUMIF({{number}},{index + 1},{{{key}}})")

    def find(self, key: str, value: int) -> Live:
        """The line on which a column has a value."""
        if key not in self._lines:
            self._lines[key] = {cell: line for line, cell in reversed(list(enumerate(self.values[key], 1)))}
        return Live(self._lines[key].get(value, np.nan), f"MATCH({value},{{{key}}},0)")

    def at(self, key: str, line: Live) -> Live:
        """A column's cell on such a line."""
        value = ("" if isinstance(self.values[key][0], str) else 0.0) if is_unknown(line.value) else None
        return Live(self.values[key][line.value - 1] if value is None else value, f"INDEX({{{key}}},{line.code})")

    def measured(self, index: int) -> dict[int, str]:
        """The formulas for attempts that a log measured, which hold for as long as the rate does."""
        report, usual = self.plan.reports[index], next(own.formula for own in WORKINGS if own.key == "attempts")
        return {
            line: f'IF(AND({{reason}}="",ABS({{sure}}-{self.values["rate"][line]!r})<1E-12),'
            f"{Live(self.values['attempts'][line]).code},{usual})"
            for line, row in zip(self.spans[index], self.kept[index].tolist(), strict=True)
            if report.field.is_ranked[row] and ATTEMPTS.row_formula and ATTEMPTS.row_formula(report, row)
        }

    def left_out(self) -> str:
        """Which workloads have more models than the table holds."""
        cut = zip(self.plan.names, self.plan.reports, self.kept, strict=True)
        names = [name for name, report, kept in cut if len(kept) < len(report.candidates)]
        said = f"Only the best {hull.MOST_LIVE} models, the efficient ones and today's are listed for {listing(names)}."
        return said if names else ""

    def _inputs(self, index: int) -> dict[str, Any]:
        report, rows = self.plan.reports[index], self.kept[index]
        field, cost = report.field, report.field.spend[rows]
        return {
            "workload": [self.plan.names[index]] * len(rows),
            "model": report.candidates.names[rows],
            "vendor": [self.plan.vendor(index, row) for row in rows.tolist()],
            "rate": report.candidates.rate[rows],
            "cost": cost,
            "estimated": np.where(report.is_estimated[rows], YES, ""),
            "free": np.where(cost == 0, YES, ""),
            "aside": np.where(has_reason(field.reasons[rows], *order.FOUND_AGAIN), "", report.reasons[rows]),
        }

    def _workings(self, index: int) -> dict[str, Any]:
        report, rows, work = self.plan.reports[index], self.kept[index], self.plan.reports[index].workload
        field, size, first = report.field, len(rows), (index + 1) * KEYS
        tasks, wrong_cost, is_ranked = work.volume or 0, work.wrong_cost or 0, field.is_ranked[rows]
        ranked = int(is_ranked.sum())

        def spread(values: Any, at: Any = slice(ranked), fill: float = 0) -> Floats:
            everyone = np.full(size, float(fill))
            everyone[at] = values
            return everyone

        cost, rate = field.cost[rows[:ranked]], field.rate[rows[:ranked]]
        frontier, ladder = find_frontier(cost, rate), self.plan.ladder
        efficient, ups = frontier.hull, frontier.hull[1:]
        step_to, step_from = hull.steps(cost, rate, frontier.status)
        steps = np.arange(len(ups))
        places = (ladder.places(own)[index] for own in (None, self.plan.budget, self._larger_budget))
        pays, bought, more = (spread(np.clip(place - steps, 0, 1), ups) for place in places)
        spend = pays * spread(tasks * np.diff(cost[efficient]), ups)
        price = np.divide(spread(step_to), wrong_cost, out=np.zeros(size), where=spend > 0)
        shares = self.plan.allotments[index].shares
        share = np.array([shares.get(row, 0.0) for row in rows.tolist()])
        score, is_today = spread(report.ranking.score[rows[:ranked]]), rows == report.ranking.baseline
        today = field.spend[rows] + (work.review_cost or 0) + (1 - report.candidates.rate[rows]) * wrong_cost
        is_costless = has_reason(field.reasons[rows], *COSTLESS)
        marginal = np.where(is_ranked, _NO_STEP, DASH).astype(object)
        marginal[efficient] = [_START, *step_to[ups].tolist()]
        return {
            "reason": np.where(is_costless, order.usual_for_no_cost(), report.reasons[rows]),
            "number": [index + 1] * size,
            "sure": spread(rate),
            "score": score,
            "score_key": spread(tie_key(score[:ranked]), fill=np.nan),
            "rate_key": spread(tie_key(rate), fill=np.nan),
            "key": first + 1 + np.arange(size),
            "rank": spread(1 + np.arange(ranked), fill=np.nan),
            "per_correct": spread(cost / rate, fill=np.nan),
            "attempts": ranking_page.shown(report, ATTEMPTS, rows),
            "hull_cost": spread(cost, fill=cost[0]),
            "hull_rate": spread(rate, fill=rate[0]),
            "step_to": spread(step_to, fill=np.nan),
            "step_from": spread(step_from, fill=np.nan),
            "efficient": spread(rate[efficient], efficient),
            "below": spread(rate[efficient[:-1]], ups),
            "marginal": marginal,
            "least": spread(tasks * cost[efficient[0]], efficient[0]),
            "spend": spend,
            "price": price,
            "turn": index + 1 + spread(rate[efficient], efficient) / 2,
            "bought": bought,
            "more": (more - bought) * spend,
            "removed": np.divide((more - bought) * spend, price, out=np.zeros(size), where=spend > 0),
            "share": share,
            "pick": [first + 1 + list(shares).index(row) if row in shares else 0 for row in rows.tolist()],
            "bill": share * tasks * spread(cost),
            "all_in": share * tasks * score,
            "correct": share * spread(rate),
            "is_today": is_today.astype(int),
            "today_bill": np.where(is_today, tasks * field.spend[rows], 0),
            "today_all_in": np.where(is_today, tasks * today, 0),
        }

    @property
    def _larger_budget(self) -> float | None:
        return None if self.plan.budget is None else max(self.plan.budget, self.plan.ladder.least) + NEXT


def _kept(report: Report) -> Ints:
    """In the order of the ranking. Each model is compared with every other, so a long ranking is cut."""
    rows = report.rows
    needed = np.isin(rows, report.field.hull) | (rows == report.ranking.baseline)
    kept: Ints = rows[needed | (np.arange(len(rows)) < hull.MOST_LIVE)]
    return kept
