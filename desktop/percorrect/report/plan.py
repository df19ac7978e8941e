"""The plan for several workloads, or for one under a budget."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from percorrect.catalog.analysis import Analysis
from percorrect.core import progress
from percorrect.core.figures import count, listing, percent
from percorrect.core.table import Floats, Ints
from percorrect.document.terms import UNKNOWN_VENDOR
from percorrect.economics.frontier import find_frontier
from percorrect.economics.plan import Allotment, Demand, Ladder, allotted
from percorrect.report import choice, verdict
from percorrect.report.report import Report

NEXT = 1000.0
_NAMES_AT_ONCE = 500
T = TypeVar("T")
# What is said of a plan. An exported one has formulas in the braces.
TOO_SMALL = "The budget is too small: the cheapest plan costs {least} a month"
BILLS = "The plan bills {estimated}{bill} a month, and costs {all_in} all-in"
ESTIMATED = "an estimated "
CHEAPEST = "Below is that cheapest plan."
ENOUGH = "Each workload has its best buy, so spending more would cost more than it saves."
MORE = "The next {spent} a month would remove an estimated {removed} of wrong answers. Spending stops paying at {most}."
AGAINST_TODAY = "Against today, the monthly bill is {cash}, and the estimated all-in cost is {all_in}."
LOWER, HIGHER, SAME = " lower", " higher", "the same"


class Total(NamedTuple):
    """A month of all the workloads, bought one way."""

    name: str
    spend: float
    cost: float


class Plan:
    """There are figures only while nothing is `lacking`. Volumes are tasks."""

    def __init__(self, report: Report) -> None:
        self.report, self.budget = report, report.document.budget
        document = report.document
        self.reports = [
            Report(replace(document, active=index), analysis, palette=report.palette, alone=True)
            for index, analysis in enumerate(report.analysis.family or [report.analysis])
        ]
        self.names = document.workload_names
        self._allotted: tuple[float | None, list[Allotment]] = (None, [])

    def following(self, report: Report) -> "Plan":
        """The plan for a later report. Where only the budget differs, the rankings and the ladders are kept."""
        if (
            report.analysis is not self.report.analysis
            or replace(report.document, budget=self.budget) != self.report.document
        ):
            return Plan(report)
        plan = copy(self)
        plan.report, plan.budget = report, report.document.budget
        return plan

    @cached_property
    def lacking(self) -> list[tuple[int, str]]:
        """Each workload that cannot be planned yet, and why."""
        return [(index, f"{self.names[index]}: {why}") for index, own in enumerate(self.reports) if (why := _lack(own))]

    @cached_property
    def ladder(self) -> Ladder:
        """The steps that the budget can buy."""
        return Ladder([_demand(own, own.field.hull) for own in self.reports])

    @property
    def allotments(self) -> list[Allotment]:
        """What each workload gets."""
        if self._allotted[0] != self.budget or not self._allotted[1]:
            self._allotted = self.budget, self.ladder.within(self.budget)
        return self._allotted[1]

    @property
    def total(self) -> Total:
        """The plan's own month."""
        return Total("This plan", *self.ladder.sums(self.budget))

    def models(self, index: int) -> str:
        """A workload's model, or its two with their shares."""
        shares, report = self.allotments[index].shares, self.reports[index]
        if len(shares) == 1:
            return report.name(next(iter(shares)))
        return " and ".join(f"{share_of_tasks(share)} {report.name(row)}" for row, share in shares.items())

    def vendor(self, index: int, row: int) -> str:
        """Who bills a workload's candidate. A combination is billed under all its vendors' names."""
        report = self.reports[index]
        vendors = report.analysis.selection.vendors[report.candidates.entries[row]]
        return " + ".join(name or UNKNOWN_VENDOR for name in vendors)

    @property
    def is_estimated(self) -> bool:
        """Whether any of the bill rests on a cost that was not measured."""
        pairs = zip(self.reports, self.allotments, strict=True)
        return any(own.is_estimated[list(got.shares)].any() for own, got in pairs)

    @property
    def by_vendor(self) -> dict[str, float]:
        """The monthly bill, the largest first."""
        bills: dict[str, float] = defaultdict(float)
        for index, (report, own) in enumerate(zip(self.reports, self.allotments, strict=True)):
            for row, share in own.shares.items():
                tasks = share * (report.workload.volume or 0)
                bills[self.vendor(index, row)] += tasks * float(report.field.cost[row])
        return dict(sorted(bills.items(), key=lambda item: -item[1]))

    @cached_property
    def today(self) -> Total | None:
        """Today's model on every workload, if it has figures for them all."""
        rows = [own.ranking.baseline for own in self.reports]
        allotments = [
            allotted(_demand(own, np.array([row])), 0)
            for own, row in zip(self.reports, rows, strict=True)
            if row is not None
        ]
        if len(allotments) < len(rows) or rows[0] is None:
            return None
        found = Total(
            self.reports[0].name(rows[0]), sum(own.spend for own in allotments), sum(own.cost for own in allotments)
        )
        return None if np.isnan(found.cost) else found

    @property
    def one_model(self) -> Total | None:
        """The best that one model for everything can do, within the budget."""
        rows, spend, cost = self._single_models
        within = np.flatnonzero(spend <= (np.inf if self.budget is None else self.budget * (1 + 1e-9)))
        if not len(within):
            return None
        best = within[cost[within].argmin()]
        return Total(self.reports[0].name(rows[best]), float(spend[best]), float(cost[best]))

    @property
    def one_vendor(self) -> Total | None:
        """The same for one vendor."""
        ladders = self._single_vendors.items()
        totals = (Total(vendor, *own.sums(self.budget)) for vendor, own in ladders if own.fits(self.budget))
        return min(totals, key=lambda own: own.cost, default=None)

    @cached_property
    def _single_models(self) -> tuple[Ints, Floats, Floats]:
        """The models that every workload ranks, as rows of the first, with their bills and all-in costs."""
        demands = list(map(_demand, self.reports, _ranked_by_all([own.analysis for own in self.reports])))
        spend = np.sum([own.tasks * own.cost for own in demands], axis=0)
        rest = np.sum([own.tasks * (own.review_cost + own.wrong_cost * (1 - own.rate)) for own in demands], axis=0)
        return demands[0].rows, spend, spend + rest

    @cached_property
    def _single_vendors(self) -> dict[str, Ladder]:
        hulls = _for_each(_vendor_hulls, [own.analysis for own in self.reports])
        return {
            vendor: Ladder([_demand(own, hull[vendor]) for own, hull in zip(self.reports, hulls, strict=True)])
            for vendor in hulls[0]
            if all(vendor in hull for hull in hulls)
        }

    def alternatives(self) -> Iterator[Total]:
        """The plan, and the other ways to buy the same work."""
        yield self.total
        others = {"Today": self.today}
        if len(self.reports) > 1:
            others |= {"One model": self.one_model, "One vendor": self.one_vendor}
        yield from (own._replace(name=f"{title}: {own.name}") for title, own in others.items() if own)

    def headline(self) -> str:
        """The bill, or why there is none."""
        if self.lacking:
            return "The plan needs more from " + listing([self.names[index] for index, _ in self.lacking])
        money = self.report.rough_money
        if not self.ladder.fits(self.budget):
            return TOO_SMALL.format(least=self.report.money(self.ladder.least))
        _, spend, cost = self.total
        return BILLS.format(estimated=ESTIMATED * self.is_estimated, bill=money(spend), all_in=money(cost))

    def about_budget(self) -> str:
        """What more money would buy."""
        money, ladder = self.report.rough_money, self.ladder
        if self.budget is None or self.budget >= ladder.most * (1 - 1e-9):
            return ENOUGH
        if not ladder.fits(self.budget):
            return CHEAPEST
        spent, removed = ladder.return_on(self.budget, NEXT)
        return MORE.format(spent=money(spent), removed=money(removed), most=money(ladder.most))

    def against_today(self) -> str:
        """The change in cash, apart from the estimate."""
        if not self.today:
            return ""
        # Rounded, since sums that are the same can differ in their last bits.
        gaps = round(self.today.spend - self.total.spend, 6), round(self.today.cost - self.total.cost, 6)
        cash, all_in = (
            self.report.rough_money(abs(own)) + (LOWER if own > 0 else HIGHER) if own else SAME for own in gaps
        )
        return AGAINST_TODAY.format(cash=cash, all_in=all_in)

    def sentences(self) -> list[str]:
        """All that follows the headline."""
        return [why for _, why in self.lacking] or list(filter(None, [self.about_budget(), self.against_today()]))


def plan_of(report: Report) -> Plan | None:
    """There is one with a second workload, or with a budget."""
    return Plan(report) if report.document.has_plan else None


def share_of_tasks(share: float) -> str:
    """Whole percents, unless that would make it none or all."""
    return percent(share, 0 if 0.01 < share < 0.99 else 1)


def _lack(report: Report) -> str:
    hold = choice.choice(report).hold
    if hold is choice.Hold.QUESTION:
        return f"{count(len(report.questions), 'question is', 'questions are')} open."
    if hold and hold is not choice.Hold.WRONG_COST:
        return f"{verdict.headline(report)}."
    if not report.priced:
        return "its costs per task are unknown."
    work = report.workload
    unset = {"its tasks a month": not work.volume, "what a wrong answer costs": work.wrong_cost is None}
    return f"give {listing([what for what, holds in unset.items() if holds])}." if any(unset.values()) else ""


def _demand(report: Report, rows: Ints) -> Demand:
    work, found = report.workload, report.candidates
    return Demand(
        work.volume or 0, work.wrong_cost or 0, work.review_cost or 0, rows, found.cost[rows], found.rate[rows]
    )


def _for_each(work: Callable[[Analysis], T], analyses: Sequence[Analysis]) -> list[T]:
    """Workloads that differ only in their amounts have the same field, and so the same result."""
    found: dict[int, T] = {}
    for analysis in analyses:
        if id(analysis.field) not in found:
            progress.report("Comparing the plan with its alternatives")
            found[id(analysis.field)] = work(analysis)
    return [found[id(analysis.field)] for analysis in analyses]


def _ranked_by_all(analyses: Sequence[Analysis]) -> list[Ints]:
    """Each workload's rows for the models that all of them rank, in one order."""
    if all(own.catalog.roster is analyses[0].catalog.roster for own in analyses):
        # An entry is then the same model in each, and no name need be read.
        entries = _for_each(lambda own: own.field.candidates.entries[own.field.ranked], analyses)
        everywhere = np.flatnonzero(np.bincount(np.concatenate(entries)) == len(entries))
        return _for_each(lambda own: np.searchsorted(own.field.candidates.entries, everywhere), analyses)
    rows = _for_each(_by_model, analyses)
    shared = list(rows[0])
    for own in rows[1:]:
        shared = [key for key in shared if key in own]
    return [np.array([own[key] for key in shared], np.intp) for own in rows]


def _by_model(analysis: Analysis) -> dict[Hashable, int]:
    """The ranked rows by what they are, in the same words for every workload."""
    roster, ranked = analysis.catalog.roster, analysis.field.ranked
    keys: dict[int, Hashable] = {}
    for row, entry in zip(ranked.tolist(), analysis.field.candidates.entries[ranked].tolist(), strict=True):
        if not len(keys) % _NAMES_AT_ONCE:
            progress.report("Matching models across the workloads")
        keys[row] = roster.identity(entry)._replace(date="") if entry < len(roster) else analysis.model(row)
    shared = {key for key, times in Counter(keys.values()).items() if times > 1}
    return {analysis.field.candidates.names[row] if key in shared else key: row for row, key in keys.items()}


def _vendor_hulls(analysis: Analysis) -> dict[str, Ints]:
    """Each vendor's own efficient rows."""
    field, rows = analysis.field, defaultdict(list)
    for row, entry in zip(field.ranked.tolist(), field.candidates.entries[field.ranked].tolist(), strict=True):
        if len(vendors := analysis.selection.vendors[entry]) == 1 and vendors[0]:
            rows[vendors[0]].append(row)
    return {name: np.array(own)[find_frontier(field.cost[own], field.rate[own]).hull] for name, own in rows.items()}
