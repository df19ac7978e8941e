"""What each attempt of a log cost, in the buyer's currency: as logged, or from its tokens at each model's price."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from percorrect.catalog import estimates, tariffs
from percorrect.catalog.directory import Directory
from percorrect.catalog.exchange import no_rate
from percorrect.catalog.hosts import as_sold
from percorrect.catalog.identities import Identities
from percorrect.catalog.logs import Billed, Ledger, named
from percorrect.catalog.market import Market
from percorrect.catalog.pricing import Origin, Quote, token_cost
from percorrect.core.arrays import rows_where, sampled
from percorrect.core.notices import Code, Level
from percorrect.core.reasons import Reason, Why
from percorrect.core.run_table import LONG, SHORT
from percorrect.core.table import Floats, Ints, Mask
from percorrect.document.terms import Price
from percorrect.interpret.facts import VISIBLE, WRITTEN, Log
from percorrect.interpret.findings import Findings

# A logged cost that is further than this factor from its tokens' is in doubt. So many rows of each model are compared.
_GAP, _COMPARED = 3, 200
# Some models take this much input on request, beyond the window that is listed for them.
_LONGEST_REQUEST = 1_000_000


def billed(log: Log, market: Market, identities: Identities, findings: Findings) -> Ledger:
    """Logged costs converted, and tokens priced wherever the cost is unknown or the buyer asks."""
    lines, exchange = log.lines, market.exchange
    entrants, cost = [Billed(entrant) for entrant in log.entrants], lines.cost
    for code, currency in enumerate(lines.currencies):
        if currency not in ("", exchange.currency) and (rows := (lines.currency == code) & (cost > 0)).any():
            cost = np.where(rows, cost * exchange.rate(currency), cost)
            for index in np.unique(lines.entrant[rows & np.isnan(cost)]):
                entrants[index] = replace(entrants[index], unusable=no_rate(currency, exchange.currency))
    if lines.tokens or market.tokens:
        cost = _Biller(log, market, identities, entrants, findings).priced(cost)
    return Ledger(replace(log.attempts, cost=_by_attempt(log, cost)), entrants, log.tasks, log.categories)


def _by_attempt(log: Log, cost: Floats) -> Floats:
    """Each attempt's own line, with the further lines that it pays for."""
    lines, entrant = log.lines, log.attempts.entrant
    if lines.is_free.any():
        # Calls that cost nothing do not make a model free whose other calls have no known cost.
        is_known = np.bincount(lines.entrant[cost > 0], minlength=len(log.entrants)) > 0
        cost = np.where(lines.is_free & is_known[lines.entrant], 0, cost)
    if lines.payer is None:
        return cost
    # An attempt with a part of unknown cost has an unknown cost. Of a lost one, only what was recorded can count.
    further, is_shared = np.where(lines.is_attempt | (lines.is_lost & np.isnan(cost)), 0, cost), lines.payer < 0
    own = np.bincount(lines.payer[~is_shared], further[~is_shared], len(entrant))
    shared = np.bincount(lines.entrant[is_shared], further[is_shared], len(log.entrants)) / np.bincount(entrant)
    whole: Floats = cost[lines.is_attempt] + own + shared[entrant]
    return whole


class _Case(NamedTuple):
    """Lines that one price covers."""

    rows: Ints
    entrant: int
    # An index into the directory of the models that are paid for.
    model: int
    # As the list knows it, with its host.
    name: str
    day: datetime.date | None
    tier: str


class _Biller:
    def __init__(
        self, log: Log, market: Market, identities: Identities, entrants: list[Billed], findings: Findings
    ) -> None:
        self._log, self._market, self._entrants, self._findings = log, market, entrants, findings
        self._lines, self._requests = log.lines, log.lines.requests()
        # The log's entrants, and after them the other models that those called.
        self._helpers = [
            replace(log.entrants[0], name=name, agent=None, effort=None, host="", settings="")
            for name in self._requests.models
        ]
        self._directory = Directory(named([*log.entrants, *self._helpers]), "", identities)
        self._own = market.book.of_buyer(self._directory)

    @cached_property
    def _model(self) -> Ints:
        """Each line's index into the directory."""
        if not any(self._requests.models):
            return self._lines.entrant
        is_other = np.array(list(map(bool, self._requests.models)))[self._requests.model]
        return np.where(is_other, np.int32(len(self._log.entrants)) + self._requests.model, self._lines.entrant)

    def priced(self, logged: Floats) -> Floats:
        lines, market, size = self._lines, self._market, len(self._log.entrants)
        by_choice = np.full(size + len(self._helpers), bool(market.reprice))
        by_choice[list(self._own)] = True
        is_repriced = by_choice[self._model] if by_choice.any() else np.zeros(len(logged), bool)
        if lines.tokens:
            self._check(is_repriced)
        if not (wanted := np.isnan(logged) | is_repriced).any():
            return logged
        cost, counted = logged.copy(), np.zeros(len(logged), bool)
        self._is_metered = np.bincount(lines.entrant[logged > 0], minlength=size) > 0
        if lines.tokens:
            counts = lines.tokens()
            counted = ~np.isnan(counts[0] + counts[VISIBLE])
            wanted &= counted & ~self._at_printed_prices(cost, counts, wanted & counted & ~is_repriced)
            self._at_quotes(cost, counts, np.flatnonzero(wanted))
        if market.tokens:
            bare = np.bincount(lines.entrant[counted | ~np.isnan(logged)], minlength=size) == 0
            counts = np.broadcast_to(estimates.as_counts(market.tokens)[:, None], (5, len(cost)))
            self._at_quotes(cost, counts, np.flatnonzero(bare[lines.entrant] & lines.is_attempt), is_estimate=True)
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

    def _cases(self, rows: Ints, *, today: bool) -> Iterator[_Case]:
        if not len(rows):
            return
        requests, entrant = self._requests, self._lines.entrant[rows]
        days = np.full(len(rows), np.datetime64("NaT", "D")) if today else self._lines.days(rows)
        distinct, day = np.unique(days, return_inverse=True)
        case = entrant.astype(np.int64) * len(distinct) + day
        case = (case * len(requests.models) + requests.model[rows]) * len(requests.tiers) + requests.tier[rows]
        order = np.argsort(case, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(case[order])) + 1):
            row, whose = rows[group[0]], int(entrant[group[0]])
            model = int(self._model[row])
            name = self._directory.entrants.names[model]
            # Another model that names its own provider was not served by the entrant's host.
            name = as_sold(name, self._log.entrants[whose].host if model == whose or "/" not in name else "")
            yield _Case(rows[group], whose, model, name, days[group[0]].item(), requests.tiers[requests.tier[row]])

    def _at_quotes(self, cost: Floats, counts: Floats, rows: Ints, *, is_estimate: bool = False) -> None:
        market = self._market
        wanted = [index for index in np.unique(self._model[rows]).tolist() if index not in self._own]
        quotes = self._own | ({} if market.reprice else market.book.of_tables(self._directory, wanted))
        for case in self._cases(rows, today=bool(market.reprice) or is_estimate):
            known, written = self._entrants[case.entrant], self._directory.entrants.names[case.model]
            quote = quotes.get(case.model) or market.book.of_list(case.name, case.day)
            market.quotes[written] = quote if market.quotes.get(written, quote) else None
            if quote is None:
                self._entrants[case.entrant] = self._unpriced(known, case, cost)
                continue
            currency = quote.price.currency
            is_decisive = quote.origin is not Origin.LIST or not self._is_metered[case.entrant] or bool(market.reprice)
            rate = market.exchange.rate(currency, decisive=is_decisive)
            if quote.listed and not is_estimate:
                listed = self._at_list(case, quote, counts[:, case.rows], self._findings)
                cost[case.rows] = np.where(np.isnan(listed), cost[case.rows], listed * rate)
                known = self._unpriced(known, case, cost) if np.isnan(listed).any() else known
            else:
                cost[case.rows] = token_cost(counts[:, case.rows], quote.price) * rate + self._search_fees(case)
            unconverted = no_rate(currency, market.exchange.currency) if np.isnan(rate) else known.if_unknown
            self._entrants[case.entrant] = replace(
                known, if_unknown=unconverted, estimate=quote if is_estimate else None
            )

    def _unpriced(self, known: Billed, case: _Case, cost: Floats) -> Billed:
        """The mean of other attempts can stand in for the entrant's own calls, but not for another model's."""
        if case.model != case.entrant and np.isnan(cost[case.rows]).any():
            return replace(known, unusable=Reason(Why.NO_PRICE))
        return replace(known, if_unknown=Reason(Why.NO_PRICE))

    def _at_list(self, case: _Case, quote: Quote, counts: Floats, findings: Findings) -> Floats:
        """In US dollars, or NaN for a line in a tier, or with searches, that the list has no price for."""
        assert quote.listed
        requests, rows = self._requests, case.rows
        rates, sent = tariffs.tariff(quote.listed, case.day, case.tier), counts[:VISIBLE].sum(axis=0)
        made = requests.count[rows]
        # A provider's own usage record is of one request, unless it is more than a request can hold.
        if requests.is_reply and sent.max() <= max(quote.listed.entry.context_window or 0, _LONGEST_REQUEST):
            made = np.nan_to_num(made, nan=1)
        for_an_hour = np.minimum(np.nan_to_num(requests.written_for_an_hour[rows]), counts[WRITTEN])
        searches = np.nan_to_num(requests.searches[rows])
        used = np.vstack([counts, for_an_hour, searches, np.fmax(made, 1)])
        used[WRITTEN] -= for_an_hour
        if not rates.has_tier:
            findings.tell(Level.CAUTION, Code.TIER_NOT_LISTED, name=case.name, tier=case.tier)
            return np.full(len(rows), np.nan)
        cost = rates.cost(used, self._request_sizes(case, rates, sent, made, findings))
        if searches.any() and not rates.rates[0, tariffs.SEARCHES]:
            findings.tell(Level.CAUTION, Code.SEARCHES_NOT_LISTED, name=case.name)
            cost[searches > 0] = np.nan
        return cost

    def _request_sizes(
        self, case: _Case, rates: tariffs.Tariff, sent: Floats, made: Floats, findings: Findings
    ) -> Floats:
        """The input that decides each line's price. A request in a sum may have had any part of it, up to all."""
        requests, rows = self._requests, case.rows
        least = np.nan_to_num(sent / np.maximum(made, 1))
        if not len(rates.bands):
            return least
        is_open = (np.searchsorted(rates.bands, least) < np.searchsorted(rates.bands, sent)) & ~requests.are_alike[rows]
        short, long = is_open & requests.are_short[rows], is_open & requests.are_long[rows]
        if (is_open & ~short & ~long).any():
            findings.tell(Level.CAUTION, Code.LONG_REQUESTS, name=case.name, tokens=rates.bands[0])
        for length, said in ((SHORT, short), (LONG, long)):
            if said.any():
                findings.tell(Level.NOTE, Code.REQUESTS_AS_SAID, name=case.name, length=length)
        return np.where(long, sent, least)

    def _search_fees(self, case: _Case) -> Floats | float:
        """A price for tokens does not cover web searches, which are charged as listed, if they are."""
        if not (searches := np.nan_to_num(self._requests.searches[case.rows])).any():
            return 0.0
        quote = self._market.book.of_list(case.name, case.day)
        listed = quote.listed if quote else None
        if not (fee := tariffs.tariff(listed, case.day, "").rates[0, tariffs.SEARCHES] if listed else 0):
            self._findings.tell(Level.CAUTION, Code.SEARCHES_IN_PRICE, name=case.name)
            return 0.0
        return searches * float(fee) * self._market.exchange.rate("USD")

    def _check(self, is_repriced: Mask) -> None:
        """Compare costs that were logged in dollars with what their tokens cost at list prices."""
        lines, book, entrants = self._lines, self._market.book, self._log.entrants
        in_dollars = np.array([code in ("", "USD") for code in lines.currencies])
        is_listed = (book.of_list(as_sold(own.name, own.host), None) for own in entrants)
        if self._log.prices or not (is_logged := (lines.cost > 0) & ~is_repriced).any() or not any(is_listed):
            return
        rows = rows_where(is_logged)
        rows = rows[sampled(len(rows), _COMPARED * len(entrants))]
        counts = lines.tokens_in(rows)
        is_comparable = in_dollars[lines.currency[rows]] & ~np.isnan(counts[0] + counts[VISIBLE])
        logged, listed = np.zeros((2, len(entrants)))
        for case in self._cases(rows[is_comparable], today=False):
            if quote := book.of_list(case.name, case.day):
                own = self._at_list(case, quote, counts[:, np.searchsorted(rows, case.rows)], Findings())
                logged[case.entrant] += lines.cost[case.rows][~np.isnan(own)].sum()
                listed[case.entrant] += np.nansum(own)
        for index in np.flatnonzero((logged > _GAP * listed) | (listed > _GAP * logged)):
            self._market.gaps[self._directory.entrants.labels[index]] = float(logged[index] / listed[index])
