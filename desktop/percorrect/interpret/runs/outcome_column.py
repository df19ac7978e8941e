"""Which column says whether an attempt passed, and whether the table proves it."""

from dataclasses import replace
from functools import partial

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.interpret.columns import run_roles
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.values import headers, outcomes


def with_own_scorer(columns: Columns) -> Columns:
    """Where a tool's benchmarks have different scorers, with the first of those that graded the rows to rank."""
    if Role.TOOL not in columns or columns.is_chosen(Role.OUTCOME):
        return columns
    scorers = [columns.id(Role.OUTCOME), *_possible(columns)]
    used = [own for own in scorers if columns.grid.column(own).filled[columns.rows].any()] or scorers
    roles = replace(
        columns.roles,
        columns={**columns.roles.columns, Role.OUTCOME: used[0]},
        others={**columns.roles.others, Role.OUTCOME: used[1:]},
    )
    return replace(columns, roles=roles)


def settle(columns: Columns, findings: Findings) -> None:
    """Decide on the outcome's column, or ask."""
    column, possible = columns.id(Role.OUTCOME), _possible(columns)
    if Role.TOOL in columns and not columns.kept(Role.OUTCOME).filled.any():
        findings.decide(Topic.OUTCOME, Standing.OPEN, Notice(Level.QUESTION, Code.NO_OUTCOMES), column=column)
        return
    standing, code, rivals = _standing(columns, possible)
    level = Level.QUESTION if standing is Standing.OPEN else Level.ASSUMPTION
    details = {"column": columns.title(Role.OUTCOME), "others": list(map(columns.grid.title, rivals))}
    notice = Notice(level, code, **details) if possible or standing is Standing.OPEN else None
    taken, offer = columns.answers.column(Role.OUTCOME, column), partial(columns.answers.columns, Role.OUTCOME)
    findings.decide(Topic.OUTCOME, standing, notice, taken, rivals=offer(rivals), others=offer(possible), column=column)


def _possible(columns: Columns) -> list[int]:
    return [other for other in columns.roles.others.get(Role.OUTCOME, ()) if columns.roles.of(other) is None]


def _standing(columns: Columns, possible: list[int]) -> tuple[Standing, Code, list[int]]:
    titles, grid = columns.grid.titles, columns.grid
    if columns.is_chosen(Role.OUTCOME):
        return Standing.SETTLED, Code.PASSES_FROM, []
    if Role.OUTCOME in columns.roles.guessed:
        return Standing.OPEN, Code.PASSES_BY_SHAPE, possible
    if run_roles.is_call_status(columns.header(Role.OUTCOME), columns[Role.OUTCOME]):
        return Standing.OPEN, Code.STATUS_AS_OUTCOME, possible
    graders = [own for own in possible if not run_roles.is_call_status(titles[own], grid.column(own))]
    named = [own for own in graders if headers.rank(Role.OUTCOME, titles[own]) is not None]
    # A tool's scorers are all alike. Elsewhere, a "success" that never fails may only say that a call returned.
    if suspects := graders if Role.TOOL in columns else named if named and _may_be_status(columns) else []:
        taken = _scores(columns, columns.id(Role.OUTCOME))
        if differing := [own for own in suspects if _differ(taken, _scores(columns, own))]:
            return Standing.OPEN, Code.SCORERS_DISAGREE, differing
    return Standing.CONTESTED, Code.PASSES_FROM, [] if Role.TOOL in columns else named


def _may_be_status(columns: Columns) -> bool:
    is_vague = headers.words(columns.header(Role.OUTCOME)).rpartition(" ")[2] in headers.vocabulary(
        "outcomes", "returned"
    )
    return is_vague and not (outcomes.read_scores(columns[Role.OUTCOME]) < 1).any()


def _scores(columns: Columns, column: int) -> Floats:
    return outcomes.read_scores(columns.grid.column(column))[columns.rows]


def _differ(one: Floats, other: Floats) -> bool:
    return not np.allclose(np.nan_to_num(one), np.nan_to_num(other))
