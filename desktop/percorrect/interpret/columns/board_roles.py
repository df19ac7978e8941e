"""The roles that only a leaderboard has: counts, the rate and its error bar."""

import math
import re
from functools import partial

from percorrect.core.roles import Role
from percorrect.interpret.columns.survey import SCORE_ROLES, Survey
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import read_count
from percorrect.interpret.values.headers import HINT


def assign(survey: Survey) -> None:
    """Give out the roles that say how well a row did."""
    _counts(survey)
    survey.take(Role.ERROR_BAR, survey.numeric(survey.named(Role.ERROR_BAR)))
    if not survey.chosen & SCORE_ROLES:
        _rate(survey)
    if Role.RATE in survey.held and not survey.board:
        for role in (Role.COST, Role.ERROR_BAR):
            _match_to_rate(survey, role)


def _counts(survey: Survey) -> None:
    totals = [place for place in survey.named(Role.TASKS) if _whole(survey, place) or not survey.column(place).sample]
    survey.take(Role.TASKS, [place for place in totals if place in survey.named(Role.TASKS, hints=False)])
    most = max(next(map(partial(_whole, survey), survey.holding(Role.TASKS) or totals), []), default=None)
    survey.take(Role.CORRECT, [place for place in survey.named(Role.CORRECT) if _is_count(survey, place, most)])
    if Role.CORRECT in survey.held:
        survey.take(Role.TASKS, [place for place in totals if place in survey.free])


def _whole(survey: Survey, place: int) -> list[float]:
    """A column's figures, if they are mostly whole numbers without a sign of money or percent."""
    figures = [f for f in map(read_count, survey.column(place).sample[:50]) if not math.isnan(f.value)]
    whole = [f.value for f in figures if f.value.is_integer() and not (f.percent or f.currency or f.total > 0)]
    return whole if 2 * len(whole) > len(figures) else []


def _is_count(survey: Survey, place: int, tasks: float | None) -> bool:
    """Whether "Resolved: 74" counts tasks rather than percent."""
    figures, whole, title = survey.figures(place), _whole(survey, place), survey.titles[place]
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
    return bool(tasks or headers.out_of(title)) or max(whole) > 100 or "resolved" not in title.lower()


def _rate(survey: Survey) -> None:
    def in_range(places: list[int]) -> list[int]:
        return [p for p in places if headers.out_of(survey.titles[p]) or survey.mostly(p, lambda f: f.value <= 100)]

    exact, named = survey.named(Role.RATE, hints=False), in_range(survey.named(Role.RATE))
    if Role.RATE in survey.held:
        survey.others[Role.RATE] = named
    if in_range(exact):
        survey.take(Role.RATE, named)
    if Role.RATE not in survey.held:
        survey.take(Role.ERROR_RATE, survey.numeric(survey.named(Role.ERROR_RATE)))
    if not survey.held.keys() & SCORE_ROLES:
        survey.take(Role.RATE, named, guessed=True)
        survey.take(Role.RATE, exact)
        survey.take(Role.RATE, _percentages(survey, survey.allowed(Role.RATE)), guessed=True)
    _offer_rates(survey)


def _percentages(survey: Survey, places: list[int]) -> list[int]:
    return [place for place in places if survey.mostly(place, lambda figure: figure.percent or figure.total > 0)]


def _offer_rates(survey: Survey) -> None:
    """The vaguer the header that was taken, the more columns could be the rate instead."""
    offered = survey.others.setdefault(Role.RATE, [])
    places = survey.allowed(Role.RATE) if survey.held.keys() & SCORE_ROLES else survey.free
    possible = [place for place in places if survey.mostly(place, lambda figure: 0 <= figure.value <= 100)]
    if any(map(partial(_is_vague, survey), survey.holding(Role.RATE))):
        possible = [place for place in possible if not _whole(survey, place)]
    elif survey.held.keys() & SCORE_ROLES:
        possible = _percentages(survey, possible)
    offered += [place for place in possible if place not in offered]


def _is_vague(survey: Survey, place: int) -> bool:
    return not re.search(r"rate|accuracy|%|percent|pass|solved|correct", survey.titles[place], re.I)


def _match_to_rate(survey: Survey, role: Role) -> None:
    """Where each benchmark has its own columns, take the one whose header shares most words with the rate's."""
    if role in survey.held and role not in survey.chosen:
        rivals = [survey.held[role], *(place for place in survey.others.get(role, ()) if place in survey.free)]
        said = headers.qualifiers(survey.titles[survey.held[Role.RATE]]) - {"per", "total", "task"}
        rivals.sort(key=lambda place: -len(said & headers.qualifiers(survey.titles[place])))
        survey.free = sorted([*survey.free, survey.held.pop(role)])
        survey.take(role, rivals)
