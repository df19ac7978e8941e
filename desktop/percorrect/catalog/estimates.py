"""Costs from token counts and prices, for a leaderboard's rows that print none."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from percorrect.catalog.directory import Directory
from percorrect.catalog.pricing import Origin, PriceBook, Quote, printed_price, token_cost
from percorrect.core.arrays import are_all_unknown, repeated, uniform
from percorrect.core.table import Days, Floats, Mask, Texts
from percorrect.document.workload import Tokens
from percorrect.interpret.facts import FRESH, VISIBLE, Prices

# On 48 rows of Aider's board, the log of true cost over a same-tokens estimate has this standard deviation.
SPREAD = 0.77
PRESETS = {
    "answer": Tokens(1_000, 500),
    "label": Tokens(500, 20),
    "document": Tokens(8_000, 800),
    "reasoning": Tokens(2_000, 8_000),
    "agent": Tokens(400_000, 10_000, 350_000),
}


@dataclass(frozen=True, eq=False)
class Usage:
    """What the sources print of each entrant's tokens, per task unless `unit` says otherwise."""

    counts: Floats
    total: Floats
    unit: Texts

    @cached_property
    def is_whole(self) -> Mask:
        """Which entrants have both their input and their output."""
        whole: Mask = ~np.isnan(self.counts[FRESH] + self.counts[VISIBLE])
        return whole


@dataclass(frozen=True, eq=False)
class Estimates:
    """For each entrant."""

    # In the currency of its quote, and in the unit of its tokens; NaN where there is no estimate.
    amount: Floats
    quotes: Texts
    # The entrants that have tokens and wait for a price.
    waiting: Mask
    # The tokens that are not the buyer's own.
    own_tokens: Floats


def as_counts(tokens: Tokens) -> Floats:
    """The buyer's tokens as five disjoint counts."""
    return np.array([tokens.input - tokens.cached, tokens.cached, 0, tokens.output, 0], float)


def estimate(
    directory: Directory,
    book: PriceBook,
    usage: Usage,
    prices: Prices | None,
    days: Days | None,
    measured: Mask,
    tokens: Tokens | None,
    *,
    reprice: bool,
) -> Estimates:
    """Printed tokens come before the buyer's. A measured cost gives way only to the buyer's price, or to `reprice`."""
    size = len(measured)
    quotes = book.of_buyer(directory)
    if not tokens and all(map(are_all_unknown, (usage.counts[FRESH], usage.counts[VISIBLE]))):
        return Estimates(uniform(np.nan, size), uniform(None, size), uniform(False, size), usage.counts)
    own = _with_totals_split(usage, tokens)
    counts = own.copy()
    if tokens:
        fill = np.isnan(own) & (usage.unit == "task")
        counts[fill] = np.broadcast_to(as_counts(tokens)[:, None], own.shape)[fill]
    is_repriced = np.full(size, reprice)
    is_repriced[list(quotes)] = True
    wanted = np.flatnonzero(~np.isnan(counts).any(axis=0) & (~measured | (usage.is_whole & is_repriced))).tolist()
    quotes = {index: quotes[index] for index in wanted if index in quotes}
    for index in wanted if prices and not reprice else ():
        if index not in quotes and prices and (price := printed_price(prices, index)):
            quotes[index] = Quote(price, Origin.TABLE)
    quotes |= {} if reprice else book.of_tables(directory, [index for index in wanted if index not in quotes])
    for index in (index for index in wanted if index not in quotes):
        # Tokens that a run used were paid for at that day's price; the buyer's will be at today's.
        day = days[index].item() if days is not None and usage.is_whole[index] and not reprice else None
        if quote := book.of_list(directory.entrants.names[index], day):
            quotes[index] = quote
    amount, quoted, waiting = np.full(size, np.nan), repeated(None, size), np.zeros(size, bool)
    for index, quote in quotes.items():
        amount[index], quoted[index] = token_cost(counts[:, index], quote.price), quote
    waiting[wanted] = np.isnan(amount[wanted]) & ~measured[wanted]
    return Estimates(amount, quoted, waiting, own)


def _with_totals_split(usage: Usage, tokens: Tokens | None) -> Floats:
    """A printed total gives the side that is missing, or with neither is split as the buyer's tokens are."""
    counts = usage.counts.copy()
    given, output = counts[:VISIBLE].sum(axis=0), counts[VISIBLE:].sum(axis=0)
    for side, first, rest in ((slice(VISIBLE), FRESH, output), (slice(VISIBLE, None), VISIBLE, given)):
        missing = np.isnan(counts[first]) & (usage.total > rest)
        counts[side, missing] = 0
        counts[first, missing] = (usage.total - rest)[missing]
    if tokens:
        unsplit = np.isnan(given) & np.isnan(output) & (usage.total > 0)
        counts[:, unsplit] = as_counts(tokens)[:, None] * usage.total[unsplit] / (tokens.input + tokens.output)
    return counts
