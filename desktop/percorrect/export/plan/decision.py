"""What the Decision page says of a plan."""

import datetime
import math
from collections.abc import Iterator
from dataclasses import replace

from percorrect.core.figures import listing, percent, shorten
from percorrect.export import decision, live
from percorrect.export.blocks import Block, Cell, Heading, Sentence, Table, Tone
from percorrect.export.live import DASH, Live, filled, first_of, is_known, when, words
from percorrect.export.plan.rows import KEYS, Rows
from percorrect.export.settings import AMOUNT, CHANGED, POSITIVE, SHARE, Setting
from percorrect.loading.exported import Name, numbered
from percorrect.report import cover, method, verdict
from percorrect.report import plan as says
from percorrect.report.column import Kind
from percorrect.report.plan import Plan, share_of_tasks

_IS_CHANGED = Live(False, CHANGED)
_AGAIN = "Open this workbook in percorrect to work out the rest after these changes."
_MOST_DOUBTS = 4


def budget(plan: Plan) -> Setting:
    """The cap on the bill."""
    return Setting(Name.BUDGET, "Budget a month", Kind.MONEY, plan.budget, AMOUNT, True)


def settings(plan: Plan, index: int) -> dict[str, Setting]:
    """A workload's own cells, by what the formulas of `rows` call them."""
    work, everyone = plan.reports[index].workload, [own.workload for own in plan.reports]
    reviews, floors = any(own.review_cost for own in everyone), any(own.min_rate for own in everyone)
    found = {
        "tasks": Setting(Name.VOLUME, "Tasks a month", Kind.COUNT, work.volume, POSITIVE, True),
        "wrong_cost": Setting(Name.WRONG_COST, "If wrong", Kind.MONEY, work.wrong_cost, AMOUNT, True),
        "review": Setting(Name.REVIEW_COST, "Review", Kind.MONEY, work.review_cost, AMOUNT, reviews),
        "minimum": Setting(Name.MIN_RATE, "Minimum", Kind.PERCENT, work.min_rate, SHARE, floors),
        "confidence": Setting(Name.CONFIDENCE, "Confidence", Kind.PERCENT, work.confidence, SHARE, False),
    }
    return {key: replace(own, name=numbered(own.name, index)) for key, own in found.items()}


def blocks(rows: Rows, day: datetime.date) -> list[Block]:
    """The page."""
    page = _Page(rows)
    return [
        Sentence(Live(cover.strapline(rows.plan.report, day)), Tone.QUIET),
        Sentence(page.headline(), Tone.HEADLINE, "word " * 16),
        Sentence(page.summary(), Tone.LEAD, "word " * 44),
        *page.workloads(),
        *page.alternatives(),
        *page.vendors(),
        *page.assumptions(),
        *page.evidence(),
        decision.signatures(rows.plan.report),
    ]


def _header(*titles: str, texts: int = 1) -> list[Cell]:
    return [Cell(Live(own), Kind.TEXT if at < texts else Kind.NUMBER, Tone.HEADER) for at, own in enumerate(titles)]


def _typed(setting: Setting) -> Cell:
    return Cell(Live(math.nan if setting.value is None else setting.value), setting.kind, setting=setting)


class _Page:
    def __init__(self, rows: Rows) -> None:
        self.rows, self.plan, self.report = rows, rows.plan, rows.plan.report
        self.places = range(len(self.plan.reports))
        self.bill, self.all_in, self.least = map(rows.total, ("bill", "all_in", "least"))
        self.budget = Live(math.nan if self.plan.budget is None else self.plan.budget, Name.BUDGET)
        self.is_ready = Live(True, Name.READY)
        self.is_short = when(is_known(self.budget), self.budget < self.least * (1 - 1e-9), False)
        self.today: tuple[Live, ...] = ()
        if self.plan.today:
            # A dash in any row leaves the sum unknown.
            is_whole = Live(True, "COUNT({today_bill})=COUNT({line})")
            self.today = tuple(when(is_whole, rows.total(key), live.UNKNOWN) for key in ("today_bill", "today_all_in"))

    def _money(self, amount: Live) -> Live:
        return live.rough_money(amount, self.report.currency)

    def _sum(self, amount: Live, tone: Tone = Tone.PLAIN) -> Cell:
        return Cell(when(self.is_ready, live.rough(amount), DASH), Kind.MONEY, tone, is_rough=True)

    def headline(self) -> Live:
        is_estimated = Live(self.plan.is_estimated, 'SUMPRODUCT(({pick}>0)*({estimated}<>""))>0')
        sums = {"bill": self._money(self.bill), "all_in": self._money(self.all_in)}
        said = when(
            self.is_short,
            filled(says.TOO_SMALL, least=live.money(self.least, self.report.currency)),
            filled(says.BILLS, estimated=when(is_estimated, says.ESTIMATED), **sums),
        )
        return when(self.is_ready, said, "There is no plan")

    def summary(self) -> Live:
        more, removed, most = self.rows.total("more"), self.rows.total("removed"), self.least + self.rows.total("spend")
        worth_more = filled(says.MORE, spent=self._money(more), removed=self._money(removed), most=self._money(most))
        about = first_of((self.is_short, says.CHEAPEST), (more > most * 1e-9, worth_more), otherwise=says.ENOUGH)
        if self.today:
            # Rounded, since sums that are the same can differ in their last bits.
            gaps = (self.today[0] - self.bill, self.today[1] - self.all_in)
            cash, all_in = (
                when(gap.equals(0), says.SAME, words(self._money(abs(gap)), when(gap < 0, says.HIGHER, says.LOWER)))
                for gap in (live.derived(round(own.value, 6), "ROUND({},6)", own) for own in gaps)
            )
            against = filled(" " + says.AGAINST_TODAY, cash=cash, all_in=all_in)
            about = words(about, when(is_known(self.today[0]), against))
        return when(self.is_ready, about, "Each workload needs its tasks, a wrong-answer cost and a ranked model.")

    def _models(self, index: int) -> Live:
        lines = [self.rows.find("pick", (index + 1) * KEYS + place) for place in (1, 2)]
        names, shares = [], []
        for line in lines:
            mark = when(words(self.rows.at("estimated", line), "").equals(""), "", " ≈")
            names.append(words(self.rows.at("model", line), mark))
            share = self.rows.at("share", line)
            text = share_of_tasks(share.value)
            shares.append(live.derived(text, 'FIXED(100*{0},IF(ABS({0}-0.5)<0.49,0,1))&"%"', share))
        both = words(shares[0], " ", names[0], " and ", shares[1], " ", names[1])
        return when(self.is_ready, when(is_known(lines[1]), both, names[0]), DASH)

    def workloads(self) -> Iterator[Block]:
        table = [_header("Workload", "Model", "Correct", "Bill", "All-in", texts=2)]
        for index in self.places:
            table.append(
                [
                    Cell(Live(self.plan.names[index])),
                    Cell(self._models(index)),
                    Cell(when(self.is_ready, self.rows.total("correct", index), DASH), Kind.PERCENT),
                    *(self._sum(self.rows.total(key, index)) for key in ("bill", "all_in")),
                ]
            )
        yield Heading("The plan, a month")
        yield Table([12, 27, 6, 7, 8], table)

    def alternatives(self) -> Iterator[Block]:
        table = [_header("A month of all the work", "Bill", "All-in")]
        for own in self.plan.alternatives():
            tone = Tone.STRONG if len(table) == 1 else Tone.PLAIN
            if len(table) == 1:
                sums = [self._sum(amount, tone) for amount in (self.bill, self.all_in)]
            elif len(table) == 2 and self.today:
                sums = list(map(self._sum, self.today))
            else:
                exported = (when(_IS_CHANGED, DASH, live.rough(Live(amount))) for amount in (own.spend, own.cost))
                sums = [Cell(amount, Kind.MONEY, is_rough=True) for amount in exported]
            table.append([Cell(Live(own.name), tone=tone), *sums])
        yield Heading("Against the alternatives" if len(table) > 2 else "In all")
        yield Table([45, 7, 8], table)

    def vendors(self) -> Iterator[Block]:
        """Only one workload can be split, which bounds the vendors."""
        table = [_header("Bill by vendor", "Share", "Bill")]
        for place in range(1, min(len(self.places) + 1, len(set(self.rows.values["vendor"]))) + 1):
            line = self.rows.find("owed_place", place)
            owed, is_there = self.rows.at("owed", line), when(self.is_ready, is_known(line), False)
            table.append(
                [
                    Cell(when(is_there, self.rows.at("vendor", line))),
                    Cell(when(is_there, owed / self.bill), Kind.PERCENT),
                    Cell(when(is_there, live.rough(owed)), Kind.MONEY, is_rough=True),
                ]
            )
        yield Heading("Vendors")
        yield Table([45, 7, 8], table)

    def assumptions(self) -> Iterator[Block]:
        shown = [[own for own in settings(self.plan, index).values() if own.shown] for index in self.places]
        table = [_header("Workload", "Mix", *(own.label for own in shown[0]), texts=2)]
        for name, report, own in zip(self.plan.names, self.plan.reports, shown, strict=True):
            weights = sum(weight for _, weight in report.workload.mix)
            mix = [f"{percent(weight / weights, 0)} {part}" for part, weight in report.workload.mix if weight]
            table.append([Cell(Live(name)), Cell(Live(listing(mix) if mix else "as given")), *map(_typed, own)])
        widths = [12, 39 - 6 * (len(shown[0]) - 1) - 2, 10, *[7] * (len(shown[0]) - 1)]
        cap = budget(self.plan)
        table.append([Cell(Live(cap.label), tone=Tone.STRONG, span=2), _typed(cap)])
        yield Heading("Assumptions")
        yield Table(widths, table)
        if terms := " ".join(decision.terms(self.plan.reports[0])):
            yield Sentence(Live(terms))

    def evidence(self) -> Iterator[Block]:
        doubts = [
            f"{name}: {said[0]}"
            for name, report, own in zip(self.plan.names, self.plan.reports, self.plan.allotments, strict=True)
            if report.ranking.leader in own.shares and (said := verdict.cautions(report))
        ]
        more = " Method has the rest." * (len(doubts) > _MOST_DOUBTS)
        edited = ", edited by hand" if method.is_edited(self.report) else ""
        marked = "A cost marked ≈ is an estimate. " * any(self.rows.values["estimated"])
        yield Heading("Evidence")
        yield Sentence(
            Live(
                f"Source: {cover.cited(self.report)}{edited}. {marked}Each task is tried once. "
                f"A benchmark is not our workload, and prices age. {self.rows.left_out()}".strip()
            )
        )
        for doubt in doubts[:_MOST_DOUBTS]:
            yield Sentence(when(_IS_CHANGED, "", shorten(doubt, 250)))
        yield Sentence(when(_IS_CHANGED, _AGAIN, more.strip()), Tone.QUIET)
