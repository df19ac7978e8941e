"""Today's model against the chosen one, with cash apart from estimates."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from percorrect.catalog import extras
from percorrect.export import live
from percorrect.export.blocks import Block, Cell, Heading, Table, Tone
from percorrect.export.live import DASH, UNKNOWN, Live, Term, first_of, is_known, known, when, words
from percorrect.export.standing import Standing
from percorrect.loading.exported import Name
from percorrect.report import columns
from percorrect.report.column import Kind

# Without a volume, the sums are for this many tasks or correct answers.
_BATCH = 1000


class _Side(NamedTuple):
    row: Live
    rate: Live
    bill: Live
    review: Live
    wrong: Live
    all_in: Live


class Sums:
    """A year at the buyer's volume. The report must have a cost per task."""

    def __init__(self, standing: Standing) -> None:
        self._standing, self._report = standing, standing.report
        given = self._report.assumptions
        self._volume = known(Live(given.volume, Name.VOLUME)) * 12 if given.volume else Live(_BATCH)
        units = when(standing.per_task, "tasks", "correct answers")
        self._period = Live("a year") if given.volume else words(f"for {_BATCH:,} ", units)
        self.bill_title = "Bill a year" if given.volume else f"Bill for {_BATCH:,}"
        self._chosen = self._side("Chosen", standing.chosen)
        self._today = standing.today and self._side("Today", standing.today)
        self._switching = None
        if self._today and given.volume and given.switching_cost:
            self._switching = known(Live(given.switching_cost, Name.SWITCHING_COST))

    def _tasks(self, rate: Live) -> Live:
        return self._volume / when(self._standing.per_task, 1, rate)

    def bill(self, row: Live) -> Live:
        """What a model's vendor is paid."""
        at = self._standing.at
        return self._tasks(at(columns.SUCCESS_RATE, row)) * at(self._standing.cost, row)

    def _side(self, label: str, row: Live) -> _Side:
        standing, step = self._standing, self._standing.step
        rate = step(f"Rate{label}", known(standing.at(columns.SUCCESS_RATE, row)))
        bill = step(f"Bill{label}", self.bill(row))
        review = step(f"Review{label}", self._tasks(rate) * standing.review_cost)
        wrong = step(f"Wrong{label}", self._tasks(rate) * (Live(1) - rate) * known(standing.wrong_cost))
        return _Side(row, rate, bill, review, wrong, step(f"AllIn{label}", bill + review + wrong))

    def _money(self, amount: Live) -> Live:
        return live.rough_money(amount, self._report.currency)

    def summary(self) -> Live:
        """The bill, how it differs from today's, and the estimate for wrong answers."""
        chosen, today = self._chosen, self._today
        about = when(self._standing.is_estimated(chosen.row), "an estimated ", "about ")
        against: Term = ""
        if today:
            saved = self._standing.step("CashSaved", live.difference(today.bill, chosen.bill))
            gap = words(", ", self._money(abs(saved)), when(saved > 0, " less", " more"), " than today")
            against = when(is_known(saved), when(saved.equals(0), ", the same as today", gap))
        wrong = when(is_known(chosen.wrong), words(" Wrong answers add an estimated ", self._money(chosen.wrong), "."))
        said = words("The vendor's bill is ", about, self._money(chosen.bill), " ", self._period, against, ".", wrong)
        return when(is_known(chosen.bill), said)

    def payback(self) -> Live:
        """How soon the switch is repaid, in cash and all-in, or ""."""
        if not (self._today and self._switching):
            return Live("")
        step, times = self._standing.step, []
        for label, kind, saved in (
            ("Cash", " in cash", live.difference(self._today.bill, self._chosen.bill)),
            ("AllIn", " all-in", live.difference(self._today.all_in, self._chosen.all_in)),
        ):
            months = step(f"Payback{label}", when(saved > 0, self._switching * 12 / saved, UNKNOWN))
            time = when(is_known(months), live.duration(months), "never")
            times.append(when(is_known(saved * self._switching), words(time, kind)))
        said = words(times[0], when(times[1].equals(""), "", words(", or ", times[1])))
        return step("Payback", when(self._standing.is_chosen(self._today.row), "", said))

    def table(self) -> Iterator[Block]:
        """Side by side, or the chosen model alone."""
        standing, today = self._standing, self._today
        yield Heading("Today and proposed" if today else "Proposed")
        proposed = when(standing.has_choice, standing.name(standing.chosen), "No choice yet")
        names = [words("Today: ", standing.name(today.row)), proposed, Live("Change")] if today else [proposed]
        corner = words("Costs ", self._period)
        rows = [[Cell(corner, tone=Tone.HEADER), *(Cell(name, Kind.NUMBER, Tone.HEADER) for name in names)]]
        rows += self._rows([today, self._chosen] if today else [self._chosen])
        if today and self._switching:
            is_kept = when(standing.has_choice, standing.is_chosen(today.row), True)
            once = words(self._money(self._switching), when(self.payback().equals(""), "", "; payback: "))
            said = when(is_kept, DASH, words(once, self.payback()))
            rows.append([Cell(Live("Switching, once")), Cell(said, Kind.NUMBER, span=3)])
        yield Table([18, 19, 14, 9] if today else [28, 32], rows)

    def _rows(self, sides: list[_Side]) -> Iterator[list[Cell]]:
        standing, report = self._standing, self._report

        def plain(label: str, values: list[Live], kind: Kind, change: Term = "", is_rough: bool = False) -> list[Cell]:
            cells = [Cell(Live(label)), *(Cell(value, kind, is_rough=is_rough) for value in values)]
            return cells + [Cell(live.of(change), Kind.NUMBER)] * (len(sides) > 1)

        def amounts(label: str, values: list[Live], tone: Tone = Tone.PLAIN) -> list[Cell]:
            gap = live.difference(values[-1], values[0])
            cells = plain(label, list(map(live.rough, values)), Kind.MONEY, _change(gap, self._money(abs(gap))), True)
            return [replace(cell, tone=tone) for cell in cells]

        if columns.VENDOR.applies(report):
            vendors = [standing.at(columns.VENDOR, side.row) for side in sides]
            yield plain("Vendor", [Live(own.value or DASH, own.formula) for own in vendors], Kind.NUMBER)
        points = (sides[-1].rate - sides[0].rate) * 100
        change = _change(points, words(live.fixed(abs(points), 1), " points"))
        yield plain(columns.SUCCESS_RATE.heading(report), [side.rate for side in sides], Kind.PERCENT, change)
        if columns.ESTIMATED_FROM.applies(report):
            bases = [when(standing.is_estimated(side.row), "estimated", "measured") for side in sides]
            bases = [when(is_known(side.bill), basis, DASH) for side, basis in zip(sides, bases, strict=True)]
            yield plain("Cost per task", bases, Kind.NUMBER)
        if (discount := columns.BY_KEY[extras.DISCOUNT]).applies(report):
            shares = [standing.at(discount, side.row) for side in sides]
            given = list(zip(sides, shares, strict=True))
            listed = [side.bill / (Live(1) - when(is_known(share), share, 0)) for side, share in given]
            yield plain("Bill at list price", list(map(live.rough, listed)), Kind.MONEY, is_rough=True)
            shown = [
                first_of((is_known(off), off), (is_known(side.row), "none"), otherwise=DASH) for side, off in given
            ]
            yield plain("Discount", shown, Kind.PERCENT)
        yield amounts("Vendor bill (cash)", [side.bill for side in sides], Tone.STRONG)
        if report.ranking.review_cost:
            yield amounts("Cost of review (estimate)", [side.review for side in sides])
        yield amounts("Cost of wrong answers (estimate)", [side.wrong for side in sides])
        yield amounts("All-in (estimate)", [side.all_in for side in sides])


def _change(gap: Live, size: Live) -> Live:
    return when(is_known(gap), when(gap.equals(0), "none", words(when(gap > 0, "+", "−"), size)), DASH)
