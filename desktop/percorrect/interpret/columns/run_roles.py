"""Telling a run table from a leaderboard, and the roles that only a run table has."""

import math
import re
from functools import partial

from percorrect.core import run_table
from percorrect.core.addresses import host_of
from percorrect.core.resources import resource
from percorrect.core.roles import NAME_ROLES, SCORE_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import FILE, Column
from percorrect.formats.records import KEY
from percorrect.interpret.columns.survey import Survey
from percorrect.interpret.values import headers, outcomes


def take_stated(survey: Survey) -> None:
    """An importer's table says which column is which."""
    ids = {title: column for column, title in survey.titles.items()}
    if not all(run_table.HEADERS[role] in ids for role in (Role.TOOL, Role.RUN)):
        return
    for role, header in run_table.HEADERS.items():
        stated = [column for column in survey.free if survey.titles[column] == header]
        if role is Role.OUTCOME:
            stated += [column for column in survey.free if survey.titles[column].startswith(run_table.SCORER)]
        survey.take(role, stated)
        survey.others[role] = [column for column in stated if column in survey.free]
        survey.free = [column for column in survey.free if column not in stated]


def is_call_status(header: str, cells: Column) -> bool:
    """Whether a column may say only that a call returned: a status of "success", and not of "passed"."""
    returned = headers.vocabulary("outcomes", "returned")
    return headers.is_column_of("status", header) and any(cell.casefold() in returned for cell in cells.sample)


def assign_outcome(survey: Survey) -> None:
    """Find the column that says pass or fail for single attempts, which makes the table a run table."""
    if survey.held.keys() & {*SCORE_ROLES, Role.TOOL}:
        return
    named = _named_outcomes(survey)
    statuses = [column for column in named if is_call_status(survey.titles[column], survey.cells(column))]
    possible = _possible_outcomes(survey) if statuses or _lists_tasks(survey) else []
    survey.take(Role.OUTCOME, [column for column in named if column not in statuses])
    survey.take(Role.OUTCOME, [column for column in possible if column not in statuses], guessed=True)
    survey.take(Role.OUTCOME, statuses)
    if survey.is_run:
        survey.others[Role.OUTCOME] = [column for column in dict.fromkeys(named + possible) if column in survey.free]


def _lists_tasks(survey: Survey) -> bool:
    """Whether each model stands beside task after task."""
    has_ids = any(_is_task_id(survey, column) for column in survey.filled(survey.named(Role.TASK)))
    names = survey.holding(Role.NAME)
    return (
        has_ids
        and not (names and survey.rows_per_value(names[0]) <= 1)
        and not survey.numeric(survey.named(Role.TASKS, hints=False))
    )


def _possible_outcomes(survey: Survey) -> list[int]:
    """The columns of verdicts or of scores from 0 to 1."""
    other_roles = (Role.TASK, Role.ATTEMPT, Role.RUN, Role.COST, Role.ERROR, Role.LATENCY, Role.EFFORT, *TOKEN_ROLES)
    found = {}
    for column in survey.filled(survey.allowed(Role.RATE)):
        title = survey.titles[column]
        cells = set(survey.cells(column).sample)
        is_shares = all(0 <= outcomes.read_score(cell) <= 1 for cell in cells)
        if is_shares and all(headers.rank(role, title) is None for role in other_roles):
            scores = set(map(outcomes.read_score, cells))
            is_named, is_binary = headers.rank(Role.RATE, title) is not None, scores <= {0, 1}
            if is_named or scores == {0, 1}:
                found[column] = (not is_named, not is_binary)
    return sorted(found, key=found.__getitem__)


def _named_outcomes(survey: Survey) -> list[int]:
    tasks = survey.filled(survey.named(Role.TASK))
    numbered = any(map(partial(_is_task_id, survey), tasks)) or survey.named(Role.ATTEMPT)
    names = [*survey.holding(Role.NAME), *survey.named(Role.AGENT), *survey.labels(survey.named(Role.NAME))]
    rows_each = survey.rows_per_value(names[0]) if names else math.inf
    # As in a log, a model stands in row after row.
    listed = rows_each >= 4 or (rows_each > 1 and bool(tasks))
    summaries = any(
        survey.mostly(column, lambda figure: figure.value not in (0, 1) or figure.percent)
        for column in (*survey.named(Role.RATE), *survey.named(Role.CORRECT))
    )
    counted = survey.numeric(survey.named(Role.TASKS, hints=False))

    def fits(column: int) -> bool:
        cells, title = survey.cells(column).sample, survey.titles[column]
        scores = [score for score in map(outcomes.read_score, cells) if not math.isnan(score)]
        if not scores or 2 * len(scores) < len(cells):
            return False
        if 2 * sum(map(outcomes.is_verdict, cells)) >= len(scores):
            return bool(numbered or not summaries or (listed and "status" not in title.lower()))
        binary = sum(score in (0, 1) for score in scores) / len(scores) if max(scores) <= 1 else 0
        # Perfect scores on a leaderboard are ones too.
        as_rate = "%" in title + cells[0] or re.search("acc|rate", title, re.I)
        if numbered or (tasks and rows_each > 1 and headers.words(title) == "reward"):
            return binary == 1 or not (counted or (as_rate and not binary))
        if counted or (as_rate and not (tasks and binary == 1)):
            return False
        return (binary == 1 and (rows_each > 1 or bool(tasks))) or (binary >= 0.5 and listed)

    return list(filter(fits, survey.named(Role.OUTCOME)))


def assign(survey: Survey) -> None:
    """Give out the roles that describe an attempt."""
    keys = [column for column in survey.free if survey.titles[column] == KEY]
    survey.take(Role.NAME, [column for column in keys if headers.look_like_models(survey.cells(column).sample)])
    survey.take(Role.ATTEMPT, survey.named(Role.ATTEMPT))
    survey.take(Role.TASK, _task_ids(survey))
    for role in (Role.SERVICE_TIER, Role.CATEGORY, Role.ERROR, Role.STOP):
        survey.take(role, survey.named(role))
    for role in (Role.LATENCY, Role.REQUESTS, Role.SEARCHES, Role.HOUR_WRITE_TOKENS):
        survey.take(role, survey.numeric(survey.named(role)))
    survey.take(Role.HOST, [column for column in survey.named(Role.HOST) if _are_hosts(survey.cells(column).sample)])


def _are_hosts(cells: list[str]) -> bool:
    """Sellers or their addresses, and not the machines that ran the tests."""
    return bool(cells) and all(
        host_of(cell) or cell.casefold() in resource("models.toml")["hosts"] for cell in set(cells)
    )


def assign_settings(survey: Survey) -> None:
    """A second setting, such as a thinking budget beside an effort, that differs for one model."""
    known = survey.holding(*NAME_ROLES)
    for column in survey.labels(survey.named(Role.SETTINGS)) if known else ():
        if survey.combinations([*known, column]) > survey.combinations(known):
            survey.take(Role.SETTINGS, [column])


def assign_variant(survey: Survey) -> None:
    """Whatever its header, a column whose few values are each tried on the same tasks tells entrants apart."""
    vacant = [role for role in (Role.NAME, Role.EFFORT, Role.AGENT) if role not in survey.held]
    few = [p for p in survey.free if 1 < len(set(survey.cells(p).sample)) <= 12 and not survey.figures(p)]
    few = [
        column for column in few if survey.cells(column).filled.all() and not _is_circumstance(survey.titles[column])
    ]
    if not (vacant and few and Role.TASK in survey.held):
        return
    known = survey.holding(
        Role.TASK, *NAME_ROLES, Role.HOST, Role.SETTINGS, Role.BENCHMARK, Role.CATEGORY, Role.ATTEMPT, Role.RUN
    )
    before = survey.combinations(known)
    if before > 1 and 1.8 * before <= len(survey.cells(known[0])):
        for column in few:
            crossed = 0.9 * before * len(survey.cells(column).distinct)
            if survey.combinations([*known, column]) >= crossed:
                survey.take(vacant[0], [column], guessed=True)
                return


def _is_task_id(survey: Survey, column: int) -> bool:
    """Whether a column surely names single tasks: its header says "task id", or "task" over t1, t2."""
    rank = headers.rank(Role.TASK, survey.titles[column]) or 0
    keys = list(set(survey.cells(column).sample))
    return rank < 1 or (rank < 2 and len(keys) > 1 and headers.kind_of_keys(keys) == "task")


def _task_ids(survey: Survey) -> list[int]:
    """A bare "id" may number the rows and not the tasks; a bare "task" may name a kind of task."""
    ids = survey.filled(survey.named(Role.TASK))
    if not ids or _is_task_id(survey, ids[0]):
        return ids
    repeating = [column for column in ids if survey.rows_per_value(column) > 1]
    if repeating:
        return sorted(repeating, key=survey.rows_per_value)
    retried = Role.ATTEMPT in survey.held and len(survey.cells(survey.held[Role.ATTEMPT]).distinct) > 1
    return [] if retried else ids


def _is_circumstance(header: str) -> bool:
    """Whether a header names an attempt's file or result, which differ between tries without naming an entrant."""
    produced = headers.is_column_of("content", header) and "prompt" not in header.lower()
    return produced or header == FILE or headers.rank(Role.OUTCOME, header) is not None
