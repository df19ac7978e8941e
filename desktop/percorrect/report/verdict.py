"""The ranking in sentences. They claim no more than is known."""

import math
from collections.abc import Iterator

import numpy as np

from percorrect.catalog import extras
from percorrect.core.figures import count, percent
from percorrect.core.notices import Code
from percorrect.core.table import Ints
from percorrect.report import comparison, prices, sureness, workings, yearly
from percorrect.report.choice import Hold, choice, has_wrong_cost
from percorrect.report.report import Report

DEPENDS = "The best buy depends on what a wrong answer costs you"
# The headline's words, which the workbook's formula shares.
BEST_BUY = " is the best buy, at "
LACKING = ("No choice yet: too many of the costs of ", " are missing")
WITHHELD = {
    Hold.NOTHING_RANKED: "Nothing is ranked yet",
    Hold.QUESTION: "A question is still open",
    Hold.WRONG_COST: DEPENDS,
    Hold.CHECK: "No choice yet: a chain leads, if its check is free and perfect",
}
# Notices that the comparison is unlike or a cost too low, which must reach the page that is signed.
_UNDERMINING = {
    Code.NO_COMMON_TASKS,
    Code.LONG_REQUESTS,
    Code.TIER_NOT_LISTED,
    Code.SEARCHES_NOT_LISTED,
    Code.SEARCHES_IN_PRICE,
}


def headline(report: Report) -> str:
    """The choice, or why there is none."""
    row, hold = choice(report)
    if hold in WITHHELD:
        return WITHHELD[hold]
    assert row is not None
    return report.name(row).join(LACKING) if hold else f"{report.name(row)}{BEST_BUY}{_price(report, row)}"


def facts(report: Report) -> list[str]:
    """What the headline rests on, the most needed first. The first always gives an accuracy."""
    row, hold = choice(report)
    if row is None:
        return [why_nothing_ranks(report)]
    leader = int(report.ranking.order[0])
    if hold is Hold.WRONG_COST:
        return [*_who_wins_when(report), *filter(None, [_compared(report)])]
    if hold:
        return [f"As it stands: {report.name(leader)}, {accuracy(report, leader)}, {_price(report, leader)}."]
    score = accuracy(report, leader)
    said = [_compared(report), _range(report, leader), _today(report), _runner_up(report)]
    return [f"{score[:1].upper()}{score[1:]}.", *filter(None, said)]


def cautions(report: Report, *, drawn: bool = True) -> list[str]:
    """What could change the choice, the most pressing first. Unless `drawn`, none that needs the draws."""
    row, hold = choice(report)
    if row is None:
        return []
    said = [_way_out(report, row, hold), *_undermined(report, row)]
    if hold is Hold.WRONG_COST:
        said += [
            sureness.rounding(report),
            "These costs are estimates, from token prices." * bool(report.is_estimated[row]),
        ]
    elif hold is not Hold.MISSING_COSTS:
        chance = sureness.chance(report) if drawn else ""
        doubts = [
            sureness.rounding(report),
            sureness.token_margin(report),
            sureness.misses(report),
            _other_basis(report),
        ]
        said += [chance, *doubts] if drawn and sureness.is_close(report) else [*doubts, chance]
        said += ["This is before the budget, which the plan applies."] * (report.document.budget is not None)
        said += [sureness.dearer_rival(report), workings.name(report, row)]
        said += [prices.working(report, row)]
    return list(filter(None, said))


def sentences(report: Report) -> list[str]:
    """The whole verdict, a paragraph each."""
    return [paragraph for paragraphs in by_topic(report).values() for paragraph in paragraphs]


def by_topic(report: Report) -> dict[str, list[str]]:
    """The same paragraphs, under headings."""
    row, hold = choice(report)
    topics = {"Verdict": [f"{headline(report)}.", " ".join(facts(report))], "How sure": cautions(report)}
    if row is not None and not hold:
        topics["Pilot"] = [sureness.pilot(report)]
        topics["A year"] = [yearly.bill(report, row), yearly.saving(report, row)]
        if (baseline := report.ranking.baseline) is not None and baseline != row and report.field.is_ranked[baseline]:
            topics["Switching"] = [comparison.between(report, row, baseline)]
    return {topic: said for topic, paragraphs in topics.items() if (said := list(filter(None, paragraphs)))}


def accuracy(report: Report, row: int) -> str:
    """A rate, under its own name if it may not be a share of tasks."""
    share = percent(report.candidates.rate[row]).replace(".0%", "%")
    return f"{share} on “{report.score_name}”" if report.score_name else f"{share} correct"


def _price(report: Report, row: int) -> str:
    """ "Per correct answer" alone is always the vendor's cost over the rate."""
    ranking, amount = report.ranking, report.money(report.ranking.score[row])
    amount = f"an estimated {amount}" if report.is_estimated[row] else amount
    if not report.priced:
        return f"a cost index of {amount}"
    all_in = " all-in" if ranking.wrong_cost or ranking.review_cost else ""
    return f"{amount} a task{all_in}" if ranking.basis == "task" else f"{amount}{all_in} per correct answer"


def _who_wins_when(report: Report) -> Iterator[str]:
    """The two ends of the slider, and between them the winner at a round amount."""
    bands, leader = report.ranking.bands, int(report.ranking.order[0])
    yield f"If nothing: {report.name(leader)}, {accuracy(report, leader)}, {_price(report, leader)}."

    def winner(row: int) -> str:
        return f"{report.name(row)}, {percent(report.field.rate[row]).replace('.0%', '%')}."

    if len(bands) > 2:
        amount = 10.0 ** math.floor(math.log10(bands[-1].start * (1 - 1e-9)))
        if between := next((band for band in bands[1:-1] if band.start <= amount < band.end), None):
            yield f"At {report.round_money(amount)}: {winner(between.winner)}"
    if bands:
        yield f"From {report.round_money(bands[-1].start)}: {winner(bands[-1].winner)}"
    else:
        yield f"If a lot: {winner(int(report.field.hull[-1]))}"


def _way_out(report: Report, row: int, hold: Hold | None) -> str:
    if hold is Hold.MISSING_COSTS:
        found = report.candidates.extras
        where = ", all of them failures," if found[extras.MISSING_ON_FAILURE][row] == 1 else ""
        share = percent(found[extras.COSTS_MISSING][row], 0)
        return f"{share} of its attempts{where} have no cost. Fill those in, or exclude the model."
    if hold is Hold.CHECK:
        return "Say what the check costs, and how many failures it misses."
    return "Pricing a wrong answer takes a cost per task." if hold and not report.priced else ""


def _undermined(report: Report, row: int) -> Iterator[str]:
    """Those about all the models, or about this one. That a rival costs still more changes nothing."""
    for notice in (own for own in report.notices if own.code in _UNDERMINING):
        # A notice has the name as it is sold, which may begin with a host.
        if notice.details.get("name", "").rpartition("/")[2] in report.candidates.names[row]:
            yield report.say(notice)


def _compared(report: Report) -> str:
    ranked, costless = len(report.ranking.order), report.costless
    return (
        f"Only {ranked:,} of {count(ranked + costless, 'model')} could be compared: the rest have no cost."
        if costless > ranked
        else ""
    )


def _other_basis(report: Report) -> str:
    ranking = report.ranking
    if not has_wrong_cost(report):
        return ""
    bands = report.field.bands("correct" if ranking.basis == "task" else "task", ranking.review_cost)
    other = next(band.winner for band in bands if ranking.wrong_cost < band.end)
    if other == ranking.leader or ranking.score[other] <= ranking.score[ranking.order[0]] * (1 + 1e-9):
        return ""
    need = "you need a number of correct answers" if ranking.basis == "task" else "each task is tried only once"
    return f"If {need}, {report.name(other)} leads."


def why_nothing_ranks(report: Report) -> str:
    """A question that has no guess, or else the commonest reason."""
    for question in report.questions:
        if question.notice and not question.taken:
            return report.say(question.notice)
    if not len(report.candidates):
        return "No row passes the filters." if report.analysis.filtered_out else "The table has no rows to rank."
    rows = usually_unranked(report)
    others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{report.name(rows[0])}{others}: {report.reasons[rows[0]]}."


def usually_unranked(report: Report) -> Ints:
    """The rows that have the commonest reason."""
    reasons, times = np.unique(report.reasons, return_counts=True)
    return np.flatnonzero(report.reasons == reasons[np.argmax(times)]) if len(times) else times


def _range(report: Report, leader: int) -> str:
    band = next((band for band in report.ranking.bands if band.winner == leader), None)
    if band is None:
        return ""
    start, end = report.round_money(band.start), report.round_money(band.end)
    if math.isinf(band.end):
        return (
            f"It leads once a wrong answer costs {start} or more."
            if band.start
            else "It leads whatever a wrong answer costs."
        )
    return f"It leads while a wrong answer costs {f'{start} to {end}' if band.start else f'under {end}'}."


def _today(report: Report) -> str:
    """Where today's model stands. With a volume, the yearly figures say more."""
    today = report.ranking.baseline
    if today is None or not report.field.is_ranked[today]:
        return ""
    if today == report.ranking.leader:
        return "It is today's model."
    return "" if report.assumptions.volume else f"Today's model is {_behind(report, today)}."


def _runner_up(report: Report) -> str:
    order = report.ranking.order
    if len(order) < 2 or (order[1] == report.ranking.baseline and _today(report)):
        return ""
    return f"Next is {_behind(report, int(order[1]))}."


def _behind(report: Report, row: int) -> str:
    """A ranked model's name, and its gap to the leader."""
    ratio = report.ranking.multiple[row]
    if math.isnan(ratio):
        gap = f"at {report.money(report.ranking.score[row])}"
    elif ratio < 1.0005:
        gap = "at the same cost"
    elif ratio < 2:
        gap = f"{percent(ratio - 1, 0 if ratio > 1.02 else 1)} dearer"
    else:
        gap = f"at {ratio:,.1f} times the cost"
    return f"{report.name(row)}, {gap}"
