"""Which column is which: from the user's word, a known board, the headers, and last the cells themselves."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from percorrect.core.roles import Role
from percorrect.core.table import Column, Table
from percorrect.formats.records import KEY
from percorrect.interpret.columns import board_roles, run_roles
from percorrect.interpret.columns.survey import SCORE_ROLES, Survey
from percorrect.interpret.values import headers, outcomes
from percorrect.interpret.values.cells import read_figure

TOKEN_ROLES = (
    Role.INPUT_TOKENS,
    Role.CACHED_TOKENS,
    Role.WRITE_TOKENS,
    Role.OUTPUT_TOKENS,
    Role.REASONING_TOKENS,
    Role.TOTAL_TOKENS,
)
RUN_ROLES = (Role.OUTCOME, Role.TASK, Role.CATEGORY, Role.ATTEMPT, Role.LATENCY, Role.ERROR, Role.STOP)
_LABEL_ROLES = (Role.AGENT, Role.EFFORT, Role.BENCHMARK, Role.RUN, Role.VERSION, Role.DATE, Role.CURRENCY)


@dataclass
class Roles:
    """The column id that has each role."""

    columns: dict[Role, int] = field(default_factory=dict)
    # Columns that split the rows into lists that must not be ranked together.
    groupings: list[int] = field(default_factory=list)
    # Other columns that could have a role, and roles that were taken from the cells alone.
    others: dict[Role, list[int]] = field(default_factory=dict)
    guessed: set[Role] = field(default_factory=set)
    board: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_run(self) -> bool:
        """Whether a row is one attempt, rather than one model."""
        return Role.OUTCOME in self.columns

    def of(self, column: int) -> Role | None:
        """A column's role."""
        held = (role for role, holder in self.columns.items() if holder == column)
        return next(held, Role.BENCHMARK if column in self.groupings else None)


def assign(titles: Mapping[int, str], column: Callable[[int], Column], chosen: Mapping[int, str]) -> Roles:
    """Roles for the columns with these ids and headers. `chosen` is the user's."""
    survey = Survey(titles, column, chosen)
    _known_board(survey)
    survey.take(Role.NAME, survey.named(Role.NAME, hints=False))
    survey.take(Role.OUTCOME, run_roles.outcome_columns(survey))
    for role in (*TOKEN_ROLES, Role.INPUT_PRICE, Role.OUTPUT_PRICE):
        survey.take(role, survey.numeric(survey.named(role)))
    _cost(survey)
    if survey.is_run:
        run_roles.assign(survey)
    else:
        board_roles.assign(survey)
    for role in _LABEL_ROLES:
        survey.take(role, survey.labels(survey.named(role)))
    _name(survey)
    if survey.is_run:
        run_roles.assign_variant(survey)
    return Roles(survey.held, _groupings(survey), survey.others, survey.guessed, survey.board)


def of_table(table: Table) -> Roles:
    """Roles for a table as it came."""
    find = partial(assign, dict(enumerate(table.headers)), table.columns.__getitem__, {})
    return table.columns[0].memo(table.headers, find)


def _known_board(survey: Survey) -> None:
    places = {headers.words(headers.last_level(title)): place for place, title in survey.titles.items()}
    for board in headers.resource("boards.toml")["board"]:
        if all(headers.words(header) in places for header in board["headers"]):
            survey.board = board
            ignored = {places.get(headers.words(header)) for header in board.get("ignore", ())}
            survey.free = [place for place in survey.free if place not in ignored]
            for role, header in board.get("roles", {}).items():
                if (place := places.get(headers.words(header))) in survey.free:
                    survey.take(Role(role), [place])
            return


def _cost(survey: Survey) -> None:
    def fits(place: int) -> bool:
        unreadable = [bool(read_figure(cell).problem) for cell in survey.column(place).sample[:20]]
        worded = not survey.figures(place) and any(unreadable)
        return not survey.mostly(place, lambda figure: figure.percent) and (not worded or place in exact)

    exact = survey.named(Role.COST, hints=False)
    named = [place for place in survey.named(Role.COST) if fits(place)]
    survey.take(Role.COST, sorted(named, key=lambda place: not survey.figures(place)))
    priced = [p for p in survey.allowed(Role.COST) if survey.mostly(p, lambda figure: figure.currency)]
    survey.take(Role.COST, priced, guessed=True)


def _name(survey: Survey) -> None:
    named = survey.labels(survey.named(Role.NAME))
    survey.take(Role.NAME, [place for place in named if "model" in survey.titles[place].lower()])
    _promote(survey, Role.AGENT)
    survey.take(Role.NAME, named)
    if Role.NAME in survey.held:
        return
    worded = [place for place in survey.labels(survey.free) if not survey.figures(place)]
    worded = [place for place in worded if not all(map(outcomes.is_verdict, survey.column(place).sample))]
    known = [p for p in worded if p in survey.allowed(Role.NAME) and headers.look_like_models(survey.column(p).sample)]
    if survey.is_run:
        survey.take(Role.NAME, known or [place for place in worded[:1] if not survey.titles[place]], guessed=True)
    else:
        survey.take(Role.NAME, [place for place in survey.free if survey.titles[place] == KEY])
        worded.sort(key=lambda place: (place not in known, -len(survey.column(place).coded[1])))
        survey.take(Role.NAME, worded, guessed=True)
        _promote(survey, Role.EFFORT)


def _promote(survey: Survey, role: Role) -> None:
    """Where no column names a model, the agents or the efforts are what is compared."""
    if Role.NAME not in survey.held and role in survey.held and role not in survey.chosen:
        survey.held[Role.NAME] = survey.held.pop(role)


def _groupings(survey: Survey) -> list[int]:
    """Benchmark columns, and on a leaderboard any category under which the same model stands again."""
    found = [survey.held[Role.BENCHMARK]] if Role.BENCHMARK in survey.held else []
    found += survey.named(Role.BENCHMARK)
    if survey.held.keys() & SCORE_ROLES and Role.NAME in survey.held:
        identity = survey.holding(Role.NAME, Role.AGENT, Role.EFFORT)
        for place in survey.named(Role.CATEGORY):
            splits = survey.combinations([*identity, place]) >= 1.3 * survey.combinations(identity)
            if splits and not re.search("model|provider", survey.titles[place], re.I):
                found.append(place)
    return list(dict.fromkeys(found))
