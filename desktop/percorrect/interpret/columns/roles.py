"""Which column is which: from the user's word, a known board, the headers, and last the cells themselves."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from percorrect.core.resources import resource
from percorrect.core.roles import NAME_ROLES, SCORE_ROLES, Role
from percorrect.core.table import Column, Table
from percorrect.formats.records import KEY
from percorrect.interpret.columns import board_roles, groups, money_roles, run_roles
from percorrect.interpret.columns.survey import Survey
from percorrect.interpret.values import headers, outcomes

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
    # The rate is only some column of figures, with nothing to say that they are shares.
    is_unmarked: bool = False
    board: Mapping[str, Any] = field(default_factory=dict)
    # Where each benchmark has its own columns: the benchmarks, the one in use, and whether that is more than a guess.
    groups: list[str] = field(default_factory=list)
    group: str = ""
    group_is_picked: bool = False
    # Scores that no group has a cost for.
    other_rates: list[int] = field(default_factory=list)
    # Columns that belong to the other benchmarks, or that a known board has no use for.
    set_aside: set[int] = field(default_factory=set)

    @property
    def is_run(self) -> bool:
        """Whether a row is one attempt, rather than one model."""
        return Role.OUTCOME in self.columns

    @property
    def is_scored(self) -> bool:
        """Whether any column says how well anything did."""
        return bool(self.columns.keys() & {*SCORE_ROLES, Role.OUTCOME})

    def of(self, column: int) -> Role | None:
        """A column's role."""
        held = (role for role, holder in self.columns.items() if holder == column)
        return next(held, Role.BENCHMARK if column in self.groupings else None)


def assign(
    titles: Mapping[int, str], cells: Callable[[int], Column], chosen: Mapping[int, Role], benchmark: str | None = None
) -> Roles:
    """Roles for the columns with these ids and headers. `chosen` and `benchmark` are the user's."""
    survey = Survey(titles, cells, chosen)
    _known_board(survey)
    run_roles.take_stated(survey)
    survey.take(Role.NAME, survey.named(Role.NAME, hints=False))
    run_roles.assign_outcome(survey)
    if not (survey.is_run or survey.board):
        groups.keep_one(survey, benchmark)
    set_aside = set(titles) - {*survey.free, *survey.held.values(), *chosen}
    money_roles.assign(survey)
    if survey.is_run:
        run_roles.assign(survey)
    else:
        board_roles.assign(survey)
    for role in _LABEL_ROLES:
        survey.take(role, survey.labels(survey.named(role)))
    _name(survey)
    if survey.is_run:
        run_roles.assign_settings(survey)
        run_roles.assign_variant(survey)
    groupings = _groupings(survey)
    if not survey.is_run:
        _prefer_telling_name(survey, groupings)
    survey.take(
        Role.VENDOR, [column for column in survey.labels(survey.named(Role.VENDOR)) if not survey.figures(column)]
    )
    return Roles(
        survey.held,
        groupings,
        survey.others,
        survey.guessed,
        survey.is_unmarked,
        survey.board,
        survey.groups,
        survey.group,
        survey.group_is_picked,
        survey.other_rates,
        set_aside,
    )


def of_table(table: Table) -> Roles:
    """Roles for a table as it came."""
    find = partial(assign, dict(enumerate(table.headers)), table.columns.__getitem__, {})
    return table.columns[0].memo(table.headers, find)


def _known_board(survey: Survey) -> None:
    ids = {headers.words(headers.last_level(title)): column for column, title in survey.titles.items()}
    for board in resource("boards.toml")["board"]:
        if all(headers.words(header) in ids for header in board["headers"]):
            survey.board = board
            ignored = {ids.get(headers.words(header)) for header in board.get("ignore", ())}
            survey.free = [column for column in survey.free if column not in ignored]
            for role, header in board.get("roles", {}).items():
                if (column := ids.get(headers.words(header))) in survey.free:
                    survey.take(Role(role), [column])
            return


def _name(survey: Survey) -> None:
    named = survey.labels(survey.named(Role.NAME))
    survey.take(Role.NAME, [column for column in named if "model" in survey.titles[column].lower()])
    _promote(survey, Role.AGENT)
    survey.take(Role.NAME, named)
    if Role.NAME in survey.held:
        return
    worded = [column for column in survey.labels(survey.free) if not survey.figures(column)]
    worded = [column for column in worded if not all(map(outcomes.is_verdict, survey.cells(column).sample))]
    known = [p for p in worded if p in survey.allowed(Role.NAME) and headers.look_like_models(survey.cells(p).sample)]
    if survey.is_run:
        survey.take(Role.NAME, known or [column for column in worded[:1] if not survey.titles[column]], guessed=True)
    else:
        survey.take(Role.NAME, [column for column in survey.free if survey.titles[column] == KEY])
        worded.sort(key=lambda column: (column not in known, -len(survey.cells(column).distinct)))
        survey.take(Role.NAME, worded, guessed=True)
        _promote(survey, Role.EFFORT)


def _promote(survey: Survey, role: Role) -> None:
    """Where no column names a model, the agents or the efforts are what is compared."""
    if Role.NAME not in survey.held and role in survey.held and role not in survey.chosen:
        survey.held[Role.NAME] = survey.held.pop(role)


def _prefer_telling_name(survey: Survey, groupings: list[int]) -> None:
    """Of several columns of names, take one that tells the rows apart, and of those the one meant to be read."""
    if Role.NAME not in survey.held or Role.NAME in survey.chosen or survey.board:
        return
    rest = [*survey.holding(Role.AGENT, Role.EFFORT, Role.RUN), *groupings]
    rows = len(survey.cells(survey.held[Role.NAME]))
    others = [c for c in survey.labels(survey.named(Role.NAME)) if re.search("name|model|id", survey.titles[c], re.I)]
    if others and survey.combinations([survey.held[Role.NAME], *rest]) < rows:
        if telling := [c for c in others if not survey.figures(c) and survey.combinations([c, *rest]) == rows]:
            before = survey.held[Role.NAME]
            survey.release(Role.NAME)
            survey.take(Role.NAME, [*telling, before])


def _groupings(survey: Survey) -> list[int]:
    """Benchmark columns, and on a leaderboard any tier, grade or category under which the same models stand again."""
    found = [*survey.holding(Role.BENCHMARK), *survey.named(Role.BENCHMARK)]
    if survey.is_run or Role.NAME not in survey.held:
        return found
    identity = survey.holding(*NAME_ROLES)

    def recurs(column: int, times: float) -> bool:
        return survey.combinations([*identity, column]) > times * survey.combinations(identity)

    own = survey.holding(Role.BENCHMARK) if Role.BENCHMARK in survey.chosen else []
    found = [c for c in found if c in own or not headers.is_column_of("grade", survey.titles[c]) or recurs(c, 1.2)]
    if Role.BENCHMARK in survey.held and survey.held[Role.BENCHMARK] not in found:
        survey.release(Role.BENCHMARK)
    categories = [c for c in survey.named(Role.CATEGORY) if not re.search("model|provider", survey.titles[c], re.I)]
    return list(dict.fromkeys([*found, *(column for column in categories if recurs(column, 1.29))]))
