"""The roles that only a leaderboard has: counts, the rate and its error bar."""

import math
from functools import partial

from percorrect.core.roles import SCORE_ROLES, TOKEN_ROLES, Role
from percorrect.interpret.columns.survey import Survey
from percorrect.interpret.values import headers, units
from percorrect.interpret.values.cells import read_count
from percorrect.interpret.values.headers import HINT


def assign(survey: Survey) -> None:
    """Give out the roles that say how well a row did."""
    _counts(survey)
    survey.take(Role.ERROR_BAR, survey.numeric(survey.named(Role.ERROR_BAR)))
    if not survey.chosen & SCORE_ROLES:
        _rate(survey)
    survey.others[Role.RATE] = _possible_rates(survey)
    if Role.RATE in survey.held and not survey.board:
        _match_error_bar(survey)


def _counts(survey: Survey) -> None:
    totals = [
        column for column in survey.named(Role.TASKS) if _whole(survey, column) or not survey.cells(column).sample
    ]
    survey.take(Role.TASKS, [column for column in totals if column in survey.named(Role.TASKS, hints=False)])
    most = max(next(map(partial(_whole, survey), survey.holding(Role.TASKS) or totals), []), default=None)
    survey.take(Role.CORRECT, [column for column in survey.named(Role.CORRECT) if _is_count(survey, column, most)])
    if Role.CORRECT in survey.held:
        survey.take(Role.TASKS, [column for column in totals if column in survey.free])


def _whole(survey: Survey, column: int) -> list[float]:
    """A column's figures, if they are mostly whole numbers without a sign of money or percent."""
    figures = [f for f in map(read_count, survey.cells(column).sample[:50]) if not math.isnan(f.value)]
    whole = [f.value for f in figures if f.value.is_integer() and not (f.percent or f.currency or f.total > 0)]
    return whole if 2 * len(whole) > len(figures) else []


def _is_count(survey: Survey, column: int, tasks: float | None) -> bool:
    """Whether "Resolved: 74" counts tasks rather than percent."""
    figures, whole, title = survey.figures(column), _whole(survey, column), survey.titles[column]
    if not whole or any(figure.percent or figure.total > 0 for figure in figures):
        return False
    if not all(figure.value.is_integer() for figure in figures) and not 1000 <= max(whole) <= (tasks or 0):
        return False
    if tasks and tasks < min(whole) and max(whole) <= 100:
        return False
    if any(headers.is_column_of("failures", other) for other in survey.titles.values()):
        return True
    if (headers.rank(Role.CORRECT, title) or 0) >= HINT:
        return bool(tasks and max(whole) <= tasks and (tasks < 100 or max(whole) > 100))
    return bool(tasks or units.out_of(title)) or max(whole) > 100 or "resolved" not in title.lower()


def _rate(survey: Survey) -> None:
    def in_range(ids: list[int]) -> list[int]:
        return [c for c in ids if units.out_of(survey.titles[c]) or survey.mostly(c, lambda f: f.value <= 100)]

    exact, named = survey.named(Role.RATE, hints=False), in_range(survey.named(Role.RATE))
    if not in_range(exact):
        survey.take(Role.ERROR_RATE, survey.numeric(survey.named(Role.ERROR_RATE)))
        named.sort(key=lambda column: not headers.is_column_of("overall", survey.titles[column]))
    if in_range(exact) or not survey.held.keys() & SCORE_ROLES:
        survey.take(Role.RATE, named)
    if not survey.held.keys() & SCORE_ROLES:
        survey.take(Role.RATE, exact)
        survey.take(Role.RATE, _shares(survey, survey.allowed(Role.RATE)), guessed=True)
        survey.is_unmarked = Role.RATE not in survey.held
        survey.take(Role.RATE, [c for c in _possible_rates(survey) if c in survey.allowed(Role.RATE)], guessed=True)


def _shares(survey: Survey, ids: list[int]) -> list[int]:
    """The columns that their header or their cells mark as shares."""
    marked = (c for c in ids if units.says_percent(survey.titles[c]) and survey.figures(c))
    return list(dict.fromkeys([*(c for c in ids if survey.mostly(c, lambda f: f.percent or f.total > 0)), *marked]))


def _possible_rates(survey: Survey) -> list[int]:
    """Every free column that could be the rate: those named so first, and none that counts or costs something."""

    def could_be(column: int) -> bool:
        title = survey.titles[column]
        if not survey.mostly(column, lambda f: f.value >= 0 and not f.currency and math.isnan(f.seconds)):
            return False
        if headers.rank(Role.RATE, title) is not None or _shares(survey, [column]):
            return True
        other_roles = (Role.COST, Role.TASKS, Role.DATE, Role.RUN, Role.VERSION, *TOKEN_ROLES)
        is_other = any(headers.rank(role, title) is not None for role in other_roles)
        is_other = is_other or headers.is_token_price(title) or headers.is_per_correct(title)
        in_range = survey.mostly(column, lambda figure: figure.value <= 100)
        return in_range and not (is_other or headers.is_column_of("neither", title) or _numbers_rows(survey, column))

    return list(filter(could_be, dict.fromkeys([*survey.named(Role.RATE), *survey.allowed(Role.RATE), *survey.free])))


def _numbers_rows(survey: Survey, column: int) -> bool:
    first = [figure.value for figure in survey.figures(column)[:3]]
    return first in ([1, 2, 3], [0, 1, 2])


def _match_error_bar(survey: Survey) -> None:
    """Where each benchmark has its own error bar, take the one that names the rate's."""
    if Role.ERROR_BAR in survey.held and Role.ERROR_BAR not in survey.chosen:
        bars = [survey.held[Role.ERROR_BAR], *(c for c in survey.others[Role.ERROR_BAR] if c in survey.free)]
        benchmark = headers.subject(survey.titles[survey.held[Role.RATE]])
        survey.release(Role.ERROR_BAR)
        survey.take(
            Role.ERROR_BAR, sorted(bars, key=lambda column: headers.subject(survey.titles[column]) != benchmark)
        )
