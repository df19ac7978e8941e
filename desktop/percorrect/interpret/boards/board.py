"""A leaderboard, a table of costs or a price list as facts."""

from operator import itemgetter

import numpy as np

from percorrect.core import limits
from percorrect.core.figures import shorten
from percorrect.core.reasons import Reason, Reasons, Why, has_reason, no_reasons
from percorrect.core.roles import NAME_ROLES, SCORE_ROLES, Role
from percorrect.core.table import texts
from percorrect.interpret.boards import entrants, rate_column, slices
from percorrect.interpret.boards.costs import read_costs, read_token_use
from percorrect.interpret.boards.measures import Measures
from percorrect.interpret.boards.scores import read_scores
from percorrect.interpret.columns import cost_column, money
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.grid import combinations
from percorrect.interpret.columns.prices import read_prices
from percorrect.interpret.facts import Board, Costs
from percorrect.interpret.findings import Findings
from percorrect.interpret.values.dates import read_days


def read_board(columns: Columns, findings: Findings) -> tuple[Board, Columns]:
    """An entrant for each row, or for each set of rows that is pooled; and the columns as they were read."""
    limits.check(len(columns.rows), limits.CANDIDATES, "models")
    entrants.settle_names(columns, findings)
    columns, slicing = slices.settle(columns, findings)
    columns = rate_column.settle(columns, findings)
    found = _measures(columns, findings)
    has_runs = Role.RUN in columns and Role.NAME in columns and columns.id(Role.RUN) not in slicing
    has_runs = has_runs and combinations([columns[role] for role in NAME_ROLES if role in columns], found.rows) < len(
        found.rows
    )
    if has_runs or slicing:
        # Imported here because pandas takes longer to load than a leaderboard takes to rank.
        from percorrect.interpret.boards import pooling

        found = pooling.pool_runs(columns, findings, found) if has_runs else found
        found = pooling.pool_slices(columns, findings, found, slicing) if slicing else found
    named = entrants.read_entrants(columns, found.rows)
    if not all(named.names):
        unnamed = [not (name or (named.agents and named.agents[index])) for index, name in enumerate(named.names)]
        found.reasons[unnamed] = Reason(Why.NO_NAME)
    of_rows = columns.ranked if found.rows is columns.rows else itemgetter(found.rows)
    board = Board(
        entrants=named,
        row_ids=of_rows(columns.grid.ids),
        reasons=found.reasons,
        is_scored=columns.roles.is_scored,
        scores=found.scores,
        costs=found.costs,
        tokens=found.tokens,
        prices=found.prices,
        days=of_rows(read_days(columns[Role.DATE])) if Role.DATE in columns else None,
        versions=texts(columns[Role.VERSION].take(found.rows).texts()) if Role.VERSION in columns else None,
        pools=found.pools,
        score_name=rate_column.own_name(columns),
    )
    return board, columns


def _measures(columns: Columns, findings: Findings) -> Measures:
    scores = read_scores(columns, findings)
    cost_column.settle(columns, findings, scores.tasks)
    use = read_token_use(columns, findings)
    prices = read_prices(columns, findings, needed=not money.cost_columns(columns))
    costs = read_costs(columns, findings, scores.tasks, use, prices)
    return Measures(columns.rows, _reasons(columns, findings, costs), scores, costs, use, prices)


def _reasons(columns: Columns, findings: Findings, costs: Costs | None) -> Reasons:
    """The gravest reason is written last."""
    reasons = no_reasons(len(columns.rows))
    if costs and Role.COST in columns:
        missing = np.flatnonzero(np.isnan(costs.amount))
        printed = columns.kept(Role.COST).take(missing).texts()
        reasons[missing] = [
            Reason(Why.WORDS_FOR_COST, cell=shorten(c, 30)) if c.strip("-–— ") else None for c in printed
        ]
    for column in [*columns.holding(Role.TASKS), *money.cost_columns(columns), *columns.holding(*sorted(SCORE_ROLES))]:
        if column in findings.problems:
            problems = findings.problems[column][columns.rows]
            bad, role = np.flatnonzero(has_reason(problems)), columns.roles.of(column) or Role.COST
            reasons[bad] = [Reason(Why.BAD_CELL, role=role.label.lower(), problem=problem) for problem in problems[bad]]
    for row, flaw in columns.grid.flaws().items():
        reasons[columns.rows == row] = flaw
    return reasons
