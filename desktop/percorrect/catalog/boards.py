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
from percorrect.core.arrays import is_given, patched, rows_of_each, uniform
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
        return not ((self.costs.amount > 0).any() or self.usage.is_whole.any())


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
            found, usage = _usage(other, tasks), Usage(usage.counts.copy(), usage.total.copy(), usage.unit.copy())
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
    rows = np.flatnonzero(estimated)
    amount, unit = patched(costs.amount, rows, priced.amount[rows]), patched(costs.unit, rows, found.usage.unit[rows])
    currency = patched(costs.currency, np.flatnonzero(~measured), exchange.currency)
    currency = patched(currency, rows, [quote.price.currency for quote in priced.quotes[rows]])
    # A row that only the list could price is no part of its table's own comparison.
    is_listed = np.zeros(len(amount), bool)
    is_listed[rows] = [quote.origin is Origin.LIST for quote in priced.quotes[rows]]
    worth = exchange.rates(currency, decisive=~is_listed)
    share = _share_per_task(unit, scores.tasks, scores.rate) * worth
    market.note_prices(found.directory, priced.quotes, priced.waiting)
    known: dict[str, NDArray[Any]] = (
        {extras.ESTIMATED: (estimated | (costs.rough & measured)).astype(float)}
        if (estimated | costs.rough).any()
        else {}
    )
    known |= _estimated(priced, estimated, unit) | _rounded_away(costs.below * share, estimated)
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
        cost_rounding=patched(costs.rounding, rows, 0),
        cost_error=patched(costs.error, rows, estimates.SPREAD * np.isnan(found.usage.counts[VISIBLE, rows])),
        extras=known | _described(board),
    )


def _no_costs(size: int) -> Costs:
    return Costs(*(uniform(value, size) for value in (np.nan, "task", "", 0.0, 0.0, False, np.nan)))


def _usage(board: Board, tasks: Floats) -> Usage:
    size = len(board.entrants)
    unit = uniform("task", size)
    if board.tokens is None:
        return Usage(np.broadcast_to(np.nan, (5, size)), uniform(np.nan, size), unit)
    share = _share_per_task(uniform(board.tokens.unit, size), tasks, board.scores.rate)
    has_tokens = ~(np.isnan(board.tokens.counts).all(axis=0) & np.isnan(board.tokens.total))
    unit = patched(unit, np.flatnonzero(np.isnan(share) & has_tokens), board.tokens.unit)
    share = np.nan_to_num(share, nan=1)
    return Usage(board.tokens.counts * share, board.tokens.total * share, unit)


def _share_per_task(unit: Texts, tasks: Floats, rate: Floats) -> Floats:
    """What an amount in each unit is multiplied by to be per task."""
    share = np.empty(len(unit))
    for name, rows in rows_of_each(unit).items():
        own = rate if name == units.PER_CORRECT else 1 / (tasks if name == "total" else units.tasks_in(name) or np.nan)
        np.copyto(share, own, where=rows)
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
    names = [item.name for item in fields(Costs)]
    return Costs(*(patched(getattr(costs, name), rows, getattr(other, name)[matches]) for name in names))


def _reasons(board: Board, amount: Floats, waiting: Mask, currency: Texts, worth: Floats, reported: str) -> Texts:
    lifted = has_reason(board.reasons, *COSTLESS) & (waiting | ~np.isnan(amount))
    unexplained = lifted | ~has_reason(board.reasons)
    reasons = patched(board.reasons, np.flatnonzero(lifted), None)
    reasons = patched(reasons, np.flatnonzero(unexplained & waiting), Reason(Why.NO_PRICE))
    unconverted = np.flatnonzero(unexplained & np.isnan(worth))
    return patched(reasons, unconverted, [no_rate(code, reported) for code in currency[unconverted]])


def _described(board: Board) -> dict[str, NDArray[Any]]:
    found: dict[str, NDArray[Any] | None] = {extras.DAY: board.days, extras.VERSION: board.versions}
    if board.pools and (board.pools.runs > 1).any():
        found |= {extras.RUNS: board.pools.runs, extras.RATE_SPREAD: board.pools.rate_spread}
    return {key: values for key, values in found.items() if values is not None}


def _estimated(priced: Estimates, quoted: Mask, unit: Texts) -> dict[str, NDArray[Any]]:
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
    return {extras.ROUNDED_AWAY: np.where(estimated, np.nan, most)} if ((most > 0) & ~estimated).any() else {}
