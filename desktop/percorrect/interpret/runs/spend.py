"""What a run table's rows were charged for, and which attempt pays for each row that is not one itself."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from percorrect.core import run_table
from percorrect.core.failures import UNSERVED
from percorrect.core.notices import Code, Level
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.interpret.columns import money, tokens
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.facts import Lines, Requests
from percorrect.interpret.findings import Findings
from percorrect.interpret.values import headers, labels, outcomes, units
from percorrect.interpret.values.dates import read_days


def is_attempt(columns: Columns) -> Mask:
    """Which of the rows to rank are answers, and not only spend."""
    return ~columns.says(Role.COUNTS_AS, lambda cell: cell in (run_table.MORE_SPEND, run_table.LOST))


def read_lines(
    columns: Columns, findings: Findings, entrant: Ints, model: Ints, models: list[str], failed: Mask
) -> Lines:
    """`failed` are the rows that did not pass."""
    cost, currency, currencies = _costs(columns, findings, entrant, failed)
    counts = cache(partial(tokens.read_tokens, columns, findings, model, models))
    answered = is_attempt(columns)
    return Lines(
        entrant,
        cost,
        currency,
        currencies,
        is_free=_never_served(columns, findings, failed, cost),
        is_attempt=answered,
        is_lost=columns.says(Role.COUNTS_AS, lambda cell: cell == run_table.LOST),
        payer=None if answered.all() else _payers(columns, entrant, answered),
        tokens=counts if columns.splits_tokens else None,
        tokens_in=lambda rows: tokens.read_tokens(
            replace(columns, rows=columns.rows[rows]), Findings(), model[rows], models
        ),
        requests=cache(partial(_requests, columns, findings)),
        days=lambda rows: read_days(replace(columns, rows=columns.rows[rows]).kept(Role.DATE)),
    )


def _costs(columns: Columns, findings: Findings, entrant: Ints, failed: Mask) -> tuple[Floats, Ints, list[str]]:
    """Each row's logged cost, and its index into a list of currencies."""
    if (amounts := money.read_costs(columns, findings)) is None:
        return np.full(len(entrant), np.nan), np.zeros(len(entrant), np.int16), [""]
    batch = units.tasks_in(columns.sheet.cost_unit or units.cost_unit(columns.header(Role.COST))) or 1
    cost = _with_upstream(columns, columns.ranked(amounts.value))
    cost = cost / batch if batch != 1 else cost
    # A call that failed before it used a token really costs nothing. Any other zero was just not metered.
    if len(zero := np.flatnonzero(cost == 0)):
        metered = np.bincount(entrant[cost > 0], minlength=entrant.max() + 1) > 0
        used = _tokens_used(columns, findings)[zero]
        unused = failed[zero] & np.where(np.isnan(used), errored(columns)[zero], used == 0)
        cost = cost.copy()
        cost[zero[~(unused & metered[entrant[zero]])]] = np.nan
        if free := int((cost == 0).sum()):
            findings.tell(Level.CAUTION, Code.FREE_FAILURES, attempts=free)
    return cost, columns.ranked(amounts.codes), amounts.currencies.tolist()


def errored(columns: Columns) -> Mask:
    """Which of the rows to rank have an error."""
    no_error = headers.vocabulary("outcomes", "no_error")
    return columns.says(Role.ERROR, lambda cell: bool(cell) and cell.casefold() not in no_error)


def _tokens_used(columns: Columns, findings: Findings) -> Floats:
    given, output = (tokens.token_count(columns, findings, role) for role in (Role.INPUT_TOKENS, Role.OUTPUT_TOKENS))
    return np.fmax(given, output)


def _with_upstream(columns: Columns, cost: Floats) -> Floats:
    """With the buyer's own key, OpenRouter's cost is only its fee, and the provider bills the rest."""
    if not (upstream := columns.of_kind("upstream_cost")):
        return cost
    billed = np.nan_to_num(peek(columns, upstream[0]).value[columns.rows])
    flags = columns.of_kind("own_key")
    has_own_key = outcomes.read_scores(columns.grid.column(flags[0]))[columns.rows] == 1 if flags else billed > cost
    return cost + billed * has_own_key


def _never_served(columns: Columns, findings: Findings, failed: Mask, cost: Floats) -> Mask:
    """The rows whose calls did not reach the model."""
    if Role.TOOL in columns:
        return np.equal(tokens.token_count(columns, findings, Role.REQUESTS), 0)
    turned_away = columns.says(Role.ERROR, lambda cell: cell in UNSERVED)
    turned_away = turned_away & failed & ~(cost > 0) if turned_away.any() else turned_away
    return turned_away & ~(_tokens_used(columns, findings) > 0) if turned_away.any() else turned_away


def _payers(columns: Columns, entrant: Ints, answered: Mask) -> Ints:
    """For each row, the index of the attempt that pays: its own trial, another at its task, or -1 for all alike."""
    task, trial = (columns.kept(role).coded[0] for role in (Role.TASK, Role.RUN))
    at_task = np.unique(entrant.astype(np.int64) * (int(task.max()) + 1) + task, return_inverse=True)[1]
    in_trial = np.unique(at_task * (int(trial.max()) + 1) + trial, return_inverse=True)[1]
    payer, places = np.full(len(entrant), -1), np.arange(answered.sum())
    for key, is_fit in ((at_task, columns.kept(Role.TASK).filled), (in_trial, True)):
        of_key = np.full(int(key.max()) + 1, -1)
        of_key[key[answered]] = places
        payer = np.where((of_key[key] >= 0) & is_fit, of_key[key], payer)
    payer[answered] = places
    return payer


def _requests(columns: Columns, findings: Findings) -> Requests:
    def coded(role: Role) -> tuple[Ints, list[str]]:
        cells = columns.kept(role) if role in columns else Column.of([""])
        codes, names = labels.read_labels(cells)
        return np.broadcast_to(codes, len(columns.rows)), names

    count, searches, for_an_hour = (
        tokens.token_count(columns, findings, role) for role in (Role.REQUESTS, Role.SEARCHES, Role.HOUR_WRITE_TOKENS)
    )
    is_reply = headers.is_reply_usage(columns.header(Role.INPUT_TOKENS))
    return Requests(
        *coded(Role.BILLED_MODEL),
        *coded(Role.SERVICE_TIER),
        count,
        is_reply,
        are_alike=columns.says(Role.TOOL, lambda tool: tool not in run_table.SUMMING_TOOLS) & (count > 0),
        are_short=_said_to_be(columns, run_table.SHORT),
        are_long=_said_to_be(columns, run_table.LONG),
        searches=searches,
        written_for_an_hour=for_an_hour,
    )


def _said_to_be(columns: Columns, length: str) -> Mask:
    column = length_column(columns)
    return np.zeros(len(columns.rows), bool) if column is None else columns.ranked(columns.grid.has(column, [length]))


def length_column(columns: Columns) -> int | None:
    """The id of the added column in which the buyer says whether a row's requests were short or long."""
    cells = columns.sheet.cells
    added = (own for own in columns.grid.titles if own >= len(cells.table.columns))
    return next((own for own in added if columns.grid.titles[own] == run_table.REQUEST_LENGTH), None)
