"""One currency for everything, at the buyer's exchange rates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from percorrect.core.arrays import rows_of_each, uniform
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Why
from percorrect.core.table import Floats, Mask, Texts
from percorrect.document.value import Document
from percorrect.interpret.facts import UNCLEAR, Board, Log
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Entry, Option, Standing, Topic


def currencies_of(facts: Board | Log) -> Counter[str]:
    """How many of a source's models have a cost in each currency."""
    if isinstance(facts, Log):
        lines, paid = facts.lines, facts.lines.cost > 0
        used = np.flatnonzero(np.bincount(lines.currency[paid]) if len(lines.currencies) > 1 else [paid.any()])
        found = Counter({lines.currencies[code]: len(facts.entrants) for code in used})
    else:
        shown = rows_of_each(facts.costs.currency[facts.costs.amount > 0]) if facts.costs else {}
        found = Counter({code: int(np.count_nonzero(rows)) for code, rows in shown.items()})
    return Counter({code: times for code, times in found.items() if code not in ("", UNCLEAR)})


def commonest(sources: Sequence[Board | Log]) -> str:
    """The currency that most costs are in, or failing that most prices."""
    costs = sum(map(currencies_of, sources), Counter[str]())
    prices = Counter(
        code for own in sources if own.prices for code in own.prices.currency[own.prices.input >= 0].tolist()
    )
    return next((code for code, _ in (*costs.most_common(), *prices.most_common()) if code not in ("", UNCLEAR)), "USD")


class Exchange:
    """Converts amounts, and remembers which currencies it was asked for."""

    def __init__(self, currency: str, rates: Mapping[str, float | None]) -> None:
        self.currency, self._rates = currency, rates
        # Whether a verdict depends on each.
        self._asked: dict[str, bool] = {}

    def rate(self, code: str, *, decisive: bool = True) -> float:
        """What one unit of a currency is worth, or NaN."""
        if code in ("", self.currency):
            return 1.0
        if code != UNCLEAR:
            self._asked[code] = decisive or self._asked.get(code, False)
        return self._rates.get(code) or np.nan

    def rates(self, codes: Texts, *, decisive: Mask | bool = True) -> Floats:
        """The rate of each of these. Those that a verdict depends on are asked for first."""
        found = uniform(1.0, len(codes))
        shown = {code: (rows, bool((rows & decisive).any())) for code, rows in rows_of_each(codes).items()}
        for code in sorted(shown, key=lambda code: (not shown[code][1], code)):
            rows, is_decisive = shown[code]
            if (rate := self.rate(code, decisive=is_decisive)) != 1:
                found = np.where(rows, rate, found)
        return found

    @property
    def used(self) -> dict[str, float]:
        """The rates that some amount was converted at."""
        return {code: rate for code in self._asked if (rate := self._rates.get(code))}

    def settle(self, findings: Findings, *, anything_ranks: bool) -> None:
        """Ask for each rate that is missing."""
        for code, decisive in self._asked.items():
            change = partial(with_rate, code=code, currency=self.currency)
            entry = Entry(Answer.EXCHANGE, change, (code, self.currency))
            leave = Option(Answer.LEAVE_OUT, code, partial(change, rate=None))
            about, taken, standing = {"other": code, "currency": self.currency}, None, Standing.SETTLED
            if rate := self._rates.get(code):
                notice = Notice(Level.ASSUMPTION, Code.CONVERTED, rate=rate, **about)
                taken = Option(Answer.EXCHANGE, rate, partial(change, rate=rate), entry.about)
            elif code in self._rates or (anything_ranks and not decisive):
                notice, taken = Notice(Level.CAUTION, Code.CURRENCY_LEFT_OUT, **about), leave
            else:
                notice, standing = Notice(Level.QUESTION, Code.WHICH_RATE_OF_EXCHANGE, **about), Standing.OPEN
            findings.decide(
                Topic.EXCHANGE, standing, notice, taken, others=[leave] if anything_ranks else (), entry=entry
            )


def no_rate(code: str, currency: str) -> Reason:
    """Why an amount in a currency cannot be converted."""
    return Reason(Why.OPEN_CURRENCY) if code == UNCLEAR else Reason(Why.NO_EXCHANGE_RATE, other=code, currency=currency)


def with_rate(document: Document, rate: float | None, *, code: str, currency: str) -> Document:
    """With one unit of `code` worth `rate` of `currency`, which is the one reported in."""
    return document.with_terms(currency=currency, exchange={**document.terms.exchange, code: rate})


def converted(document: Document, old: str, new: str, rate: float | None) -> Document:
    """Reported in another currency, with one of the `old` worth `rate` of the `new`.

    The buyer's own amounts are converted. Without a rate they cannot be, so the caller must have none to lose.
    """
    terms, factor = document.terms, rate or np.nan
    others = {code: own and own * factor for code, own in terms.exchange.items() if code != new and (rate or not own)}
    document = document.with_terms(
        currency=new,
        exchange=others | ({old: rate} if rate else {}),
        switching_cost=terms.switching_cost and terms.switching_cost * factor,
        prices={name: replace(price, currency=price.currency or old) for name, price in terms.prices.items()},
    )
    workloads = tuple(own.converted(factor) for own in document.workloads)
    return replace(
        document,
        workloads=workloads,
        budget=document.budget and document.budget * factor,
        check=replace(document.check, cost=document.check.cost and document.check.cost * factor),
    )


def has_amounts(document: Document) -> bool:
    """Whether the buyer has given an amount that a change of currency would have to convert."""
    return bool(
        document.terms.switching_cost
        or document.check.cost
        or document.budget
        or any(own.has_amounts for own in document.workloads)
    )
