"""Telling a run table from a leaderboard, and the roles that only a run table has."""

import math
import re
from functools import partial

from percorrect.core.roles import Role
from percorrect.core.table import FILE
from percorrect.formats.records import KEY
from percorrect.interpret.columns.survey import SCORE_ROLES, Survey
from percorrect.interpret.values import headers, outcomes


def outcome_columns(survey: Survey) -> list[int]:
    """Columns that say pass or fail for single attempts. Finding one makes the table a run table."""
    if survey.held.keys() & SCORE_ROLES:
        return []
    tasks = survey.filled(survey.named(Role.TASK))
    numbered = any(map(partial(_is_task_id, survey), tasks)) or survey.named(Role.ATTEMPT)
    names = [*survey.holding(Role.NAME), *survey.named(Role.AGENT), *survey.labels(survey.named(Role.NAME))]
    rows_each = survey.rows_per_value(names[0]) if names else math.inf
    # As in a log, a model stands in row after row.
    listed = rows_each >= 4 or (rows_each > 1 and bool(tasks))
    summaries = any(
        survey.mostly(place, lambda figure: figure.value not in (0, 1) or figure.percent)
        for place in (*survey.named(Role.RATE), *survey.named(Role.CORRECT))
    )
    counted = survey.numeric(survey.named(Role.TASKS, hints=False))

    def fits(place: int) -> bool:
        cells, title = survey.column(place).sample, survey.titles[place]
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
    keys = [place for place in survey.free if survey.titles[place] == KEY]
    survey.take(Role.NAME, [place for place in keys if headers.look_like_models(survey.column(place).sample)])
    survey.take(Role.ATTEMPT, survey.named(Role.ATTEMPT))
    survey.take(Role.TASK, _task_ids(survey))
    for role in (Role.CATEGORY, Role.ERROR, Role.STOP):
        survey.take(role, survey.named(role))
    survey.take(Role.LATENCY, survey.numeric(survey.named(Role.LATENCY)))


def assign_variant(survey: Survey) -> None:
    """Whatever its header, a column whose few values are each tried on the same tasks tells entrants apart."""
    vacant = [role for role in (Role.NAME, Role.EFFORT, Role.AGENT) if role not in survey.held]
    few = [p for p in survey.free if 1 < len(set(survey.column(p).sample)) <= 12 and not survey.figures(p)]
    few = [place for place in few if survey.column(place).filled.all() and not _is_circumstance(survey.titles[place])]
    if not (vacant and few and Role.TASK in survey.held):
        return
    known = survey.holding(
        Role.TASK, Role.NAME, Role.AGENT, Role.EFFORT, Role.BENCHMARK, Role.CATEGORY, Role.ATTEMPT, Role.RUN
    )
    before = survey.combinations(known)
    if before > 1 and 1.8 * before <= len(survey.column(known[0])):
        for place in few:
            crossed = 0.9 * before * len(survey.column(place).coded[1])
            if survey.combinations([*known, place]) >= crossed:
                survey.take(vacant[0], [place], guessed=True)
                return


def _is_task_id(survey: Survey, place: int) -> bool:
    """Whether a column surely names single tasks: its header says "task id", or "task" over t1, t2."""
    rank = headers.rank(Role.TASK, survey.titles[place]) or 0
    keys = list(set(survey.column(place).sample))
    return rank < 1 or (rank < 2 and len(keys) > 1 and headers.kind_of_keys(keys) == "task")


def _task_ids(survey: Survey) -> list[int]:
    """A bare "id" may number the rows and not the tasks; a bare "task" may name a kind of task."""
    places = survey.filled(survey.named(Role.TASK))
    if not places or _is_task_id(survey, places[0]):
        return places
    repeating = [place for place in places if survey.rows_per_value(place) > 1]
    if repeating:
        return sorted(repeating, key=survey.rows_per_value)
    retried = Role.ATTEMPT in survey.held and len(survey.column(survey.held[Role.ATTEMPT]).coded[1]) > 1
    return [] if retried else places


def _is_circumstance(header: str) -> bool:
    """Whether a header names an attempt's file or result, which differ between tries without naming an entrant."""
    produced = headers.is_column_of("content", header) and "prompt" not in header.lower()
    return produced or header == FILE or headers.rank(Role.OUTCOME, header) is not None
