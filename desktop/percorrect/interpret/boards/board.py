"""A leaderboard's rows as candidates."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.core import limits
from percorrect.core.figures import shorten
from percorrect.core.roles import Role
from percorrect.document.value import Logs, row_key
from percorrect.economics.candidates import Candidates, Texts, texts
from percorrect.economics.field import NO_COST
from percorrect.formats.layout import is_value
from percorrect.interpret import prices
from percorrect.interpret.boards.costs import Costs, read_costs
from percorrect.interpret.boards.rates import read_rates
from percorrect.interpret.columns import money
from percorrect.interpret.columns.view import View
from percorrect.interpret.extras import DAY, ESTIMATED, VERSION
from percorrect.interpret.notices import Level
from percorrect.interpret.values import labels
from percorrect.interpret.values.cells import read_name
from percorrect.interpret.values.dates import read_days


def read_board(view: View, logs: Logs) -> Candidates:
    """One candidate for each row, or for each set of rows that are runs of the same thing."""
    limits.check(len(view.rows), limits.CANDIDATES, "models")
    rows, rates = view.rows, read_rates(view)
    costs = read_costs(view, logs, rates)
    names = _names(view)
    extras: dict[str, NDArray[Any]] = {}
    if Role.DATE in view:
        extras[DAY] = read_days(view[Role.DATE])[rows]
    if Role.VERSION in view:
        extras[VERSION] = texts(view.kept(Role.VERSION).texts())
    if costs.estimated.any():
        extras[ESTIMATED] = costs.estimated.astype(float)
    prefix = row_key(view.place, view.source.chosen, "")
    ids = view.ids[rows].tolist()
    found = Candidates.of(
        [name or f"Row {row + 1}" for name, row in zip(names, rows.tolist(), strict=True)],
        rates.rate[rows],
        costs.per_task,
        keys=texts([f"{prefix}{row}" for row in ids]),
        listed_cost=costs.listed,
        unit=costs.unit,
        tasks=rates.tasks[rows],
        trials=rates.trials[rows],
        reasons=_reasons(view, names, costs),
        currency=costs.currency,
        cost_rounding=costs.rounding,
        extras=extras,
    )
    namesakes = _namesakes(names)
    if namesakes and Role.RUN in view:
        # Imported here because pandas takes longer to load than a leaderboard takes to rank.
        from percorrect.interpret.boards.pooling import pool

        found, kept = pool(view, found, _label_columns(view))
        rows, namesakes = rows[kept], _namesakes(found.names.tolist())
    described = _label_columns(view) if namesakes else []
    if 2 * sum(map(len, namesakes)) > len(found):
        _tell_namesakes(view, described)
    for group in namesakes:
        marks = _differences(view, described, rows[group].tolist())
        found.names[group] = [f"{name} [{mark}]" for name, mark in zip(found.names[group], marks, strict=True)]
    return found


def _names(view: View) -> list[str]:
    if Role.NAME not in view:
        choices = view.role_choices(Role.NAME, view.unused())
        view.tell(Level.QUESTION, "Which column names the model?", choices, option="--column name=HEADER", view="data")
    elif Role.NAME in view.roles.guessed and view.header(Role.NAME) and view.roles.others[Role.NAME]:
        view.tell_guess(Role.NAME, "Names are")
    names = labels.read_names(view.kept(Role.NAME))
    agent, effort = (
        role in view and len(view.values(view.roles.columns[role])) > 1 for role in (Role.AGENT, Role.EFFORT)
    )
    if not (agent or effort):
        return names
    agents, efforts = (map(_label, view.kept(role).texts()) for role in (Role.AGENT, Role.EFFORT))
    parts = zip(names, agents, efforts, strict=True)
    return [labels.full_name(own, with_agent=agent, with_effort=effort) for own in parts]


def _label(cell: str) -> str:
    return "" if cell.casefold() in {"-", "–", "—", "n/a"} else read_name(cell)


def _reasons(view: View, names: list[str], costs: Costs) -> Texts:
    """The gravest reason is written last."""
    reasons = np.full(len(names), "", object)
    reasons[costs.currency == money.UNCLEAR] = money.NO_CURRENCY
    missing = np.flatnonzero(np.isnan(costs.listed))
    printed = view.kept(Role.COST).take(missing).texts()
    reasons[missing] = [f"{NO_COST} (“{shorten(cell, 30)}”)" if cell.strip("-–— ") else NO_COST for cell in printed]
    reasons[costs.waiting & np.isnan(costs.listed)] = prices.NO_PRICE
    for role in (Role.TASKS, Role.COST, Role.CORRECT, Role.ERROR_RATE, Role.RATE):
        if role in view and (problems := view.problems.get(view.roles.columns[role])) is not None:
            own = problems[view.rows]
            reasons = np.where(own == "", reasons, f"{role.label.lower()} " + own)
    reasons[[not name for name in names]] = "no name"
    if flaws := view.flaws():
        reasons = texts([flaws.get(row, reason) for row, reason in zip(view.rows.tolist(), reasons, strict=True)])
    return reasons


def _namesakes(names: list[str]) -> list[list[int]]:
    folded = [name.casefold() for name in names]
    if len(set(folded)) == len(names):
        return []
    groups = defaultdict(list)
    for place, name in enumerate(folded):
        groups[name].append(place)
    return [group for name, group in groups.items() if name and len(group) > 1]


def _tell_namesakes(view: View, described: list[int]) -> None:
    """Where most names stand twice, some column probably says on what each was measured."""
    few = [column for column in described if 1 < 2 * len(view.values(column)) - 1 < len(view.rows)]
    choices = tuple(replace(own, label=f"Split by {own.label}") for own in view.role_choices(Role.BENCHMARK, few))
    text = "Most names stand in several rows, which are ranked together as if run on the same tasks."
    view.tell(Level.ASSUMPTION, text, choices, option="--where COLUMN=VALUE")


def _label_columns(view: View) -> list[int]:
    """Columns that describe a row rather than measure it, the most telling first."""
    described = [view.roles.columns[role] for role in (Role.VERSION, Role.DATE) if role in view]
    return described + [c for c in view.unused() if not any(map(is_value, view.column_by_id(c).sample[:20]))]


def _differences(view: View, described: list[int], rows: list[int]) -> list[str]:
    """The first thing that tells namesakes apart."""
    for column in described if len(rows) < 20 else ():
        cells = [view.column_by_id(column)[row] for row in rows]
        if len(set(cells)) == len(rows) and all(0 < len(cell) <= 24 for cell in cells):
            return cells
    return [f"row {row + 1}" for row in rows]
