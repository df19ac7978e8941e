"""Run tables made into one, with every attempt's cost in the buyer's currency."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from percorrect.catalog import estimates
from percorrect.catalog.directory import Directory
from percorrect.catalog.exchange import no_rate
from percorrect.catalog.identities import Identities
from percorrect.catalog.market import Market
from percorrect.catalog.pricing import Origin, Quote, token_cost
from percorrect.core.notices import Code, Level
from percorrect.core.reasons import Reason, Why
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.document.terms import Price
from percorrect.interpret.facts import VISIBLE, Attempts, Entrants, Log, LogEntrant
from percorrect.interpret.findings import Findings
from percorrect.interpret.values import labels


@dataclass(frozen=True)
class Billed:
    """What pricing found of an entrant."""

    entrant: LogEntrant
    # Why none of its costs can be known, should that be so; or why they cannot be used at all.
    if_unknown: Reason | None = None
    unusable: Reason | None = None
    # Its price, where its tokens are the buyer's and not the log's.
    estimate: Quote | None = None


@dataclass(frozen=True, eq=False)
class Ledger:
    """Attempts, and the labels that their codes stand for."""

    attempts: Attempts
    entrants: list[Billed]
    tasks: Column
    categories: list[str]


def named(entrants: Sequence[LogEntrant]) -> Entrants:
    """The names of a log's entrants. An effort that they all share is no part of a name."""

    def part(values: list[str | None], *, shown: bool) -> list[str] | None:
        return [value or "" for value in values] if shown else None

    names, agents, efforts = ([getattr(own, key) for own in entrants] for key in ("name", "agent", "effort"))
    told = part(agents, shown=any(agents)), part(efforts, shown=len({own or "" for own in efforts}) > 1)
    shown = list(map(labels.full_name, names, *(own or [""] * len(names) for own in told)))
    return Entrants(names, *told, shown, [own.vendor for own in entrants])


def is_costless(log: Log) -> bool:
    """Whether no attempt has a cost, or the tokens to work one out."""
    return log.tokens is None and bool(np.isnan(log.attempts.cost).all())


def billed(log: Log, market: Market, identities: Identities, findings: Findings) -> Ledger:
    """Logged costs converted, and tokens priced wherever the cost is unknown or the buyer asks."""
    attempts, exchange = log.attempts, market.exchange
    entrants, cost = [Billed(entrant) for entrant in log.entrants], attempts.cost
    for code, currency in enumerate(log.currencies):
        if currency not in ("", exchange.currency) and (rows := (log.currency == code) & (cost > 0)).any():
            cost = np.where(rows, cost * exchange.rate(currency), cost)
            for index in np.unique(attempts.entrant[rows & np.isnan(cost)]):
                entrants[index] = replace(entrants[index], unusable=no_rate(currency, exchange.currency))
    if log.tokens or market.tokens:
        cost = _Biller(log, market, Directory(named(log.entrants), "", identities), entrants, findings).priced(cost)
    return Ledger(replace(attempts, cost=cost), entrants, log.tasks, log.categories)


class _Biller:
    def __init__(
        self, log: Log, market: Market, directory: Directory, entrants: list[Billed], findings: Findings
    ) -> None:
        self._log, self._market, self._directory, self._entrants, self._findings = (
            log,
            market,
            directory,
            entrants,
            findings,
        )
        self._own = market.book.of_buyer(directory)

    def priced(self, logged: Floats) -> Floats:
        log, market, entrant = self._log, self._market, self._log.attempts.entrant
        is_repriced = np.full(len(log.entrants), market.reprice)
        is_repriced[list(self._own)] = True
        wanted = np.isnan(logged) | is_repriced[entrant]
        if not wanted.any():
            return logged
        cost, counted = logged.copy(), np.zeros(len(logged), bool)
        self._is_metered = np.bincount(entrant[logged > 0], minlength=len(log.entrants)) > 0
        if log.tokens:
            counts = log.tokens()
            counted = ~np.isnan(counts[0] + counts[VISIBLE])
            wanted &= counted & ~self._at_printed_prices(cost, counts, wanted & counted & ~is_repriced[entrant])
            self._at_quotes(cost, counts, np.flatnonzero(wanted))
        if market.tokens:
            bare = np.bincount(entrant[counted | ~np.isnan(logged)], minlength=len(log.entrants)) == 0
            counts = np.broadcast_to(estimates.as_counts(market.tokens)[:, None], (5, len(cost)))
            self._at_quotes(cost, counts, np.flatnonzero(bare[entrant]), is_estimate=True)
        return cost

    def _at_printed_prices(self, cost: Floats, counts: Floats, wanted: Mask) -> Mask:
        if (prices := self._log.prices) is None or not (rows := wanted & (prices.input >= 0)).any():
            return np.zeros(len(cost), bool)
        cached = np.where(np.isnan(prices.cached), prices.input, prices.cached)
        parts = ((prices.input, Price(1, 0, 0)), (prices.output, Price(0, 1, 0)), (cached, Price(0, 0, 1)))
        printed = sum(each * token_cost(counts, unit) for each, unit in parts)
        cost[rows] = np.asarray(printed)[rows] * self._market.exchange.rates(prices.currency[rows])
        self._findings.tell(Level.NOTE, Code.TABLE_PRICES)
        return rows

    def _at_quotes(self, cost: Floats, counts: Floats, rows: Ints, *, is_estimate: bool = False) -> None:
        if not len(rows):
            return
        log, market, entrant = self._log, self._market, self._log.attempts.entrant[rows]
        wanted = [index for index in np.unique(entrant).tolist() if index not in self._own]
        quotes = self._own | ({} if market.reprice else market.book.of_tables(self._directory, wanted))
        days = np.full(len(rows), np.datetime64("NaT", "D")) if market.reprice or is_estimate else log.days(rows)
        distinct, day_codes = np.unique(days, return_inverse=True)
        batch = entrant.astype(np.int64) * len(distinct) + day_codes
        order = np.argsort(batch, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(batch[order])) + 1):
            at, index = rows[group], int(entrant[group[0]])
            name, known = log.entrants[index].name, self._entrants[index]
            quote = market.quotes[name] = quotes.get(index) or market.book.of_list(name, days[group[0]].item())
            if quote is None:
                self._entrants[index] = replace(known, if_unknown=Reason(Why.NO_PRICE))
                continue
            currency = quote.price.currency
            rate = market.exchange.rate(
                currency, decisive=quote.origin is not Origin.LIST or not self._is_metered[index] or market.reprice
            )
            cost[at] = token_cost(counts[:, at], quote.price) * rate
            unconverted = no_rate(currency, market.exchange.currency) if np.isnan(rate) else None
            self._entrants[index] = replace(known, if_unknown=unconverted, estimate=quote if is_estimate else None)
            if (counts[:VISIBLE, at].sum(axis=0) > quote.tier).any():
                self._findings.tell(Level.CAUTION, Code.LONG_REQUESTS, name=name, tokens=quote.tier)


def merged(logs: Sequence[Ledger]) -> Ledger:
    """Several tables' attempts as one log, matched by the names of models, tasks and categories."""
    if len(logs) == 1:
        return logs[0]
    everyone = [own for log in logs for own in log.entrants]
    keys = [(own.entrant.name, own.entrant.agent or "", own.entrant.effort or "") for own in everyone]
    entrant, _ = labels.encode([tuple(part.casefold() for part in key) for key in keys])
    entrants: dict[int, Billed] = {}
    for code, own in zip(entrant.tolist(), everyone, strict=True):
        entrants[code] = _both(entrants.get(code, own), own)
    category, categories = labels.encode([name for log in logs for name in log.categories])
    named = Column.concat([log.tasks for log in logs])
    task, tasks = named.coded
    task = np.where(named.filled, task, len(tasks) + np.arange(len(named)))
    recoded = {
        "entrant": (entrant, [len(log.entrants) for log in logs]),
        "category": (category, [len(log.categories) for log in logs]),
        "task": (task, [len(log.tasks) for log in logs]),
    }
    samples = [int(log.attempts.sample.max(initial=-1)) + 1 for log in logs]
    recoded["sample"] = (np.arange(sum(samples)), samples)
    arrays = {}
    for name in (item.name for item in fields(Attempts)):
        parts = [getattr(log.attempts, name) for log in logs]
        if name in recoded:
            codes, sizes = recoded[name]
            parts = [codes[start + part] for start, part in zip(np.cumsum([0, *sizes]), parts, strict=False)]
        arrays[name] = np.concatenate(parts)
    return Ledger(Attempts(**arrays), list(entrants.values()), tasks, categories)


def _both(first: Billed, second: Billed) -> Billed:
    one, other = first.entrant, second.entrant
    return Billed(
        replace(
            one, vendor=one.vendor or other.vendor, day=np.fmax(one.day, other.day), paired=one.paired and other.paired
        ),
        first.if_unknown or second.if_unknown,
        first.unusable or second.unusable,
        first.estimate or second.estimate,
    )
