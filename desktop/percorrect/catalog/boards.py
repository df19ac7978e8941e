"""A leaderboard's facts as candidates: joined to other tables' costs and tokens, estimated, and converted."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import estimates, extras, join
from percorrect.catalog.directory import Directory
from percorrect.catalog.estimates import Estimates, Usage
from percorrect.catalog.exchange import no_rate
from percorrect.catalog.market import Market
from percorrect.catalog.pricing import Origin
from percorrect.core.arrays import is_given, repeated, rows_of_each
from percorrect.core.notices import Code, Level
from percorrect.core.reasons import COSTLESS, Reason, Why, has_reason
from percorrect.core.table import Floats, Ints, Mask, Texts
from percorrect.economics.candidates import Candidates
from percorrect.interpret.facts import CACHED, FRESH, VISIBLE, WRITTEN, Board, Costs
from percorrect.interpret.findings import Findings
from percorrect.interpret.values import units


@dataclass(frozen=True, eq=False)
class Joined:
    """A leaderboard with all that the sources measured of its entrants."""

    board: Board
    directory: Directory
    costs: Costs
    usage: Usage

    @property
    def is_costless(self) -> bool:
        """Whether no row has a cost, or the tokens to work one out."""
        return not ((self.costs.amount > 0) | self.usage.is_whole).any()


def joined(board: Board, directory: Directory, others: Sequence[tuple[Board, Directory]], findings: Findings) -> Joined:
    """Fill what a board lacks from tables that have costs or tokens, and no scores."""
    costs, usage = board.costs or _no_costs(len(board.entrants)), _usage(board, board.scores.tasks)
    for other, theirs in others:
        if other.costs and len(lacking := np.flatnonzero(np.isnan(costs.amount))):
            rows, matches = _matches(directory, lacking, theirs, other.costs.amount[None])
            costs = _with_costs(costs, rows, _per_task_where_counted(other), matches)
            findings.tell(Level.ASSUMPTION, Code.COSTS_JOINED, source=theirs.label, models=len(rows))
        if other.tokens and len(lacking := np.flatnonzero(np.isnan(usage.counts).all(axis=0) & np.isnan(usage.total))):
            rows, matches = _matches(directory, lacking, theirs, np.vstack([other.tokens.counts, other.tokens.total]))
            tasks = other.scores.tasks.copy()
            tasks[matches] = np.where(np.isnan(tasks[matches]), board.scores.tasks[rows], tasks[matches])
            found, usage = _usage(other, tasks), Usage(usage.counts.copy(), usage.total.copy(), usage.unit)
            usage.counts[:, rows], usage.total[rows] = found.counts[:, matches], found.total[matches]
            usage.unit[rows] = found.unit[matches]
            findings.tell(Level.ASSUMPTION, Code.TOKENS_JOINED, source=theirs.label, models=len(rows))
    return Joined(board, directory, costs, usage)


def as_candidates(found: Joined, market: Market) -> Candidates:
    """One for each entrant."""
    board, costs, scores, exchange = found.board, found.costs, found.board.scores, market.exchange
    measured = costs.amount > 0
    priced = estimates.estimate(
        found.directory,
        market.book,
        found.usage,
        board.prices,
        board.days,
        measured,
        market.tokens,
        reprice=bool(market.reprice),
    )
    estimated = is_given(priced.quotes)
    amount, unit = np.where(estimated, priced.amount, costs.amount), np.where(estimated, found.usage.unit, costs.unit)
    currency = np.where(measured, costs.currency, exchange.currency)
    currency[estimated] = [quote.price.currency for quote in priced.quotes[estimated]]
    # A row that only the list could price is no part of its table's own comparison.
    is_listed = np.zeros(len(amount), bool)
    is_listed[estimated] = [quote.origin is Origin.LIST for quote in priced.quotes[estimated]]
    worth = exchange.rates(currency, decisive=~is_listed)
    share = _share_per_task(unit, scores.tasks, scores.rate) * worth
    market.note_prices(found.directory, priced.quotes, priced.waiting)
    known = (
        {extras.ESTIMATED: (estimated | (costs.rough & measured)).astype(float)}
        if (estimated | costs.rough).any()
        else {}
    )
    return Candidates.of(
        board.entrants.labels,
        scores.rate,
        amount * share,
        listed_cost=amount,
        unit=unit,
        currency=currency,
        exchange=worth,
        tasks=scores.tasks,
        trials=scores.trials,
        reasons=_reasons(board, amount, priced.waiting, currency, worth, exchange.currency),
        cost_rounding=np.where(estimated, 0, costs.rounding),
        cost_error=np.where(estimated, estimates.SPREAD * np.isnan(found.usage.counts[VISIBLE]), costs.error),
        extras=known | _described(board) | _estimated(priced, unit) | _rounded_away(costs.below * share, estimated),
    )


def _no_costs(size: int) -> Costs:
    unknown, blank = np.full(size, np.nan), repeated("", size)
    return Costs(unknown, repeated("task", size), blank, np.zeros(size), np.zeros(size), np.zeros(size, bool), unknown)


def _usage(board: Board, tasks: Floats) -> Usage:
    size = len(board.entrants)
    unit = repeated("task", size)
    if board.tokens is None:
        return Usage(np.broadcast_to(np.nan, (5, size)), np.broadcast_to(np.nan, size), unit)
    share = _share_per_task(repeated(board.tokens.unit, size), tasks, board.scores.rate)
    has_tokens = ~(np.isnan(board.tokens.counts).all(axis=0) & np.isnan(board.tokens.total))
    unit[np.isnan(share) & has_tokens] = board.tokens.unit
    share = np.nan_to_num(share, nan=1)
    return Usage(board.tokens.counts * share, board.tokens.total * share, unit)


def _share_per_task(unit: Texts, tasks: Floats, rate: Floats) -> Floats:
    """What an amount in each unit is multiplied by to be per task."""
    share = np.full(len(unit), np.nan)
    for name, rows in rows_of_each(unit).items():
        own = rate if name == units.PER_CORRECT else 1 / (tasks if name == "total" else units.tasks_in(name) or np.nan)
        share = np.where(rows, own, share)
    return share


def _per_task_where_counted(board: Board) -> Costs:
    """A table's totals over its own task counts, which need not be those of the scores."""
    assert board.costs
    counted = (board.costs.unit == "total") & (board.scores.tasks > 0)
    amount = np.where(counted, board.costs.amount / board.scores.tasks, board.costs.amount)
    return replace(board.costs, amount=amount, unit=np.where(counted, "task", board.costs.unit))


def _matches(own: Directory, lacking: Ints, theirs: Directory, figures: Floats) -> tuple[Ints, Ints]:
    """Those of the lacking entrants that another table has figures for, and its entrants that have them."""
    offered = np.flatnonzero(~np.isnan(figures).all(axis=0))
    found = join.match_measures(
        list(map(own.identity, lacking.tolist())), list(map(theirs.identity, offered.tolist())), figures.T[offered]
    )
    return lacking[found >= 0], offered[found[found >= 0]]


def _with_costs(costs: Costs, rows: Ints, other: Costs, matches: Ints) -> Costs:
    parts = {item.name: getattr(costs, item.name).copy() for item in fields(Costs)}
    for name, values in parts.items():
        values[rows] = getattr(other, name)[matches]
    return Costs(**parts)


def _reasons(board: Board, amount: Floats, waiting: Mask, currency: Texts, worth: Floats, reported: str) -> Texts:
    reasons = board.reasons.copy()
    reasons[has_reason(reasons, *COSTLESS) & (waiting | ~np.isnan(amount))] = None
    unexplained = ~has_reason(reasons)
    reasons[unexplained & waiting] = Reason(Why.NO_PRICE)
    for row in np.flatnonzero(unexplained & np.isnan(worth)):
        reasons[row] = no_rate(currency[row], reported)
    return reasons


def _described(board: Board) -> dict[str, NDArray[Any]]:
    found: dict[str, NDArray[Any] | None] = {extras.DAY: board.days, extras.VERSION: board.versions}
    if board.pools and (board.pools.runs > 1).any():
        found |= {extras.RUNS: board.pools.runs, extras.RATE_SPREAD: board.pools.rate_spread}
    return {key: values for key, values in found.items() if values is not None}


def _estimated(priced: Estimates, unit: Texts) -> dict[str, NDArray[Any]]:
    quoted = is_given(priced.quotes)
    if not (quoted | priced.waiting).any():
        return {}
    own = priced.own_tokens
    parts = (own[FRESH], own[CACHED], own[VISIBLE:].sum(axis=0))
    is_plain = (quoted | priced.waiting) & (unit == "task") & ~(own[WRITTEN] > 0)
    return {
        extras.QUOTE: priced.quotes,
        extras.FROM_TOKENS: is_plain.astype(float),
        **dict(zip(extras.OWN_TOKENS, parts, strict=True)),
    }


def _rounded_away(most: Floats, estimated: Mask) -> dict[str, NDArray[Any]]:
    most = np.where(estimated, np.nan, most)
    return {extras.ROUNDED_AWAY: most} if (most > 0).any() else {}
