"""Who leads, who is chosen and who wins when, as live figures for a page to be written from."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from percorrect.economics.frontier import tie_key
from percorrect.export import hull, live
from percorrect.export.live import UNKNOWN, Live, Term, first_of, is_known, when, words
from percorrect.export.ranking_page import cost_column
from percorrect.loading.exported import PER_TASK, Name
from percorrect.report import choice, columns, verdict
from percorrect.report.choice import Hold
from percorrect.report.column import Kind, Output, is_unknown
from percorrect.report.report import Report

UNCHECKED = Output(
    "unchecked",
    "Check unknown",
    Kind.YES_NO,
    "A chain is not recommended until its check has a cost and a miss rate.",
    lambda r: np.array([choice.is_chain(r, row) for row in range(len(r.candidates))], float),
    applies=lambda r: bool(r.analysis.selection.chains) and not r.document.check.is_known,
)
MISSING = Output(
    "missing_costs",
    "Too many costs missing",
    Kind.PERCENT,
    "The share of attempts that had no cost, where it is enough to withhold a choice that it could change.",
    choice.unsound_shares,
    applies=lambda r: bool(choice.unsound_shares(r).any()),
)
DOUBTED = Output(
    "doubted_rank",
    "Rank, if it could lead on missing costs",
    Kind.COUNT,
    "The rank of a model with too many costs missing, if it would lead were those attempts free.",
    lambda r: np.where(choice.is_doubted(r), r.ranking.rank, np.nan),
    "IF(AND({missing_costs}>0,{score}-{missing_costs}*{spend}<=BestScore),{rank},{unknown})",
    applies=MISSING.applies,
)


class Winner(NamedTuple):
    """A band: its model's row, and the wrong-answer costs that it wins at, in figures and in words."""

    row: Live
    start: Live
    end: Live
    span: Live


class Standing:
    """A row is a model's place on Inputs, from 1. `steps` collects the named cells that the formulas refer to."""

    def __init__(self, report: Report) -> None:
        self.report, self.steps = report, dict[str, Live]()
        self._values: dict[str, NDArray[Any]] = {}
        ranking, wrong_cost = report.ranking, report.workload.wrong_cost
        self.score = columns.ALL_IN if report.priced else columns.COST_INDEX
        self.cost = cost_column(report)
        self.ranked = self.step("RankedCount", Live(len(ranking.order), "COUNT({rank})"))
        self.leader = self.row_of_rank(1)
        self.today = None if ranking.baseline is None else Live(ranking.baseline + 1)
        self.per_task = Live(ranking.basis == "task", f'({Name.BASIS}="{PER_TASK}")' if report.priced else "")
        self.wrong_cost = Live(math.nan if wrong_cost is None else wrong_cost, Name.WRONG_COST)
        self.wrong_cost = self.wrong_cost if report.priced else UNKNOWN
        self.review_cost = Live(ranking.review_cost, Name.REVIEW_COST if ranking.review_cost else "")
        self.best = self.step("BestScore", self.at(self.score, self.leader))
        self.step("SecondScore", self.at(self.score, self.row_of_rank(2)))
        self.step("LeaderCost", self.at(self.cost, self.leader))
        self.step("LeaderRate", self.at(columns.SUCCESS_RATE, self.leader))
        self.hold = self.step("NoChoiceBecause", self._hold())
        self.has_choice = self.hold.equals("")
        self.chosen = self.step("RowChosen", when(self.has_choice, self.leader, UNKNOWN))

    def step(self, name: str, content: Live) -> Live:
        """Give something a cell of its own. This is also how a user's text is kept out of formulas."""
        self.steps[name] = content
        return Live(content.value, name)

    def at(self, output: Output, row: Live) -> Live:
        """A model's cell in a column."""
        formula = f"INDEX({{{output.key}}},{row.code})"
        if is_unknown(row.value):
            return Live("" if output.kind is Kind.TEXT else math.nan, formula)
        if output.key not in self._values:
            self._values[output.key] = output.values(self.report)
        place = int(row.value) - 1
        instead = output.instead and self.report.field.is_ranked[place] and output.instead(self.report, place)
        return Live(instead or self._values[output.key][place : place + 1].tolist()[0], formula)

    def name(self, row: Live) -> Live:
        """A model's name, cut as `Report.name` cuts it."""
        value = "" if is_unknown(row.value) else self.report.name(int(row.value) - 1)
        return live.derived(value, 'IF(LEN({0})>90,LEFT({0},45)&"…"&RIGHT({0},44),{0})', self.at(columns.NAME, row))

    def money(self, amount: Live) -> Live:
        """An amount as text."""
        return live.money(amount, self.report.currency)

    def is_estimated(self, row: Live) -> Live:
        """Whether a model's cost was not measured."""
        if not columns.ESTIMATED_FROM.applies(self.report):
            return Live(False)
        return when(self.at(columns.ESTIMATED_FROM, row).equals(""), False, True)

    def row_of_rank(self, rank: int) -> Live:
        """The model in a place."""
        order = self.report.ranking.order
        row = int(order[rank - 1]) + 1 if rank <= len(order) else math.nan
        return self.step(f"RowOfRank{rank}", Live(row, f"MATCH({rank},{{rank}},0)"))

    def is_chosen(self, row: Live) -> Live:
        """Whether a model is the one recommended."""
        return when(self.has_choice, row.equals(self.chosen), False)

    def _hold(self) -> Live:
        """The tests of `choice.choice`, in its order."""
        report, rates = self.report, tie_key(self.report.field.rate)
        # A leader that is also the most accurate wins whatever a wrong answer costs.
        is_overtaken = Live(
            report.ranking.leader is not None and bool(rates[report.ranking.leader] < np.nanmax(rates)),
            f"INDEX({{rate_key}},{self.leader.code})<MAX({{rate_key}})",
        )
        unchecked: Term = False
        if UNCHECKED.applies(report):
            marked = self.at(UNCHECKED, self.leader)
            unchecked = live.derived(marked.value == 1, '{}="yes"', marked)
        return first_of(
            (self.ranked < 1, _code(Hold.NOTHING_RANKED)),
            (bool(report.questions), _code(Hold.QUESTION)),
            (is_known(self._doubted), _code(Hold.MISSING_COSTS)),
            (when(is_known(self.wrong_cost), False, is_overtaken), _code(Hold.WRONG_COST)),
            (unchecked, _code(Hold.CHECK)),
        )

    @cached_property
    def _doubted(self) -> Live:
        if not DOUBTED.applies(self.report):
            return UNKNOWN
        row = choice.lacking_costs(self.report)
        found = Live(math.nan if row is None else row + 1, "MATCH(MIN({doubted_rank}),{rank},0)")
        return self.step("RowDoubted", when(self.ranked > 1, found, UNKNOWN))

    def is_held(self, hold: Hold) -> Live:
        """Whether this is why there is no choice."""
        return self.hold.equals(_code(hold))

    @cached_property
    def headline(self) -> Live:
        """The app's own headline."""
        amount = words(when(self.is_estimated(self.leader), "an estimated "), self.money(self.best))
        price = words("a cost index of ", amount)
        if self.report.priced:
            all_in = when(when(is_known(self.wrong_cost), self.wrong_cost, 0) + self.review_cost > 0, " all-in")
            price = words(amount, when(self.per_task, words(" a task", all_in), words(all_in, " per correct answer")))
        lacking = words(verdict.LACKING[0], self.name(self._doubted), verdict.LACKING[1])
        said = first_of(
            (self.has_choice, words(self.name(self.leader), verdict.BEST_BUY, price)),
            *((self.is_held(hold), text) for hold, text in verdict.WITHHELD.items()),
            otherwise=lacking,
        )
        return self.step("Headline", Live(verdict.headline(self.report), said.formula))

    @cached_property
    def band_count(self) -> Live:
        """How many models win at some cost of a wrong answer."""
        return self.step("BandCount", Live(len(self.report.ranking.bands), f"COUNT({{{hull.BAND_START.key}}})"))

    @cached_property
    def leaders_band(self) -> Live:
        """The number of the leader's band, from 1."""
        winners, leader = [band.winner for band in self.report.ranking.bands], self.report.ranking.leader
        number = winners.index(leader) + 1 if leader in winners else math.nan
        start = self.at(hull.BAND_START, self.leader).code
        return self.step("LeadersBand", Live(number, f"IF(ISNUMBER({start}),RANK({start},{{band_start}},1),NA())"))

    def winner(self, label: str, number: Live) -> Winner:
        """The band that has this number, under names that end in `label`."""
        bands = self.report.ranking.bands
        starts = {place: band.start for place, band in enumerate(bands, 1)}
        first, last = (starts.get(number.value + step, math.nan) for step in (0, 1))
        place = bands[int(number.value) - 1].winner + 1 if number.value in starts else math.nan
        start = self.step(f"StartOf{label}", Live(first, f"SMALL({{band_start}},{number.code})"))
        end = self.step(f"EndOf{label}", Live(last, f"SMALL({{band_start}},{number.code}+1)"))
        row = self.step(f"RowOf{label}", Live(place, f"MATCH({live.known(start).code},{{band_start}},0)"))
        low, high = self.money(start), self.money(end)
        span = first_of(
            (is_known(start + end), when(start > 0, words(low, " to ", high), words("under ", high))),
            (is_known(start), when(start > 0, words(low, " or more"), "any amount")),
        )
        return Winner(row, start, end, span)


def _code(hold: Hold) -> str:
    return hold.name.lower().replace("_", " ")
