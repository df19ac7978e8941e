"""One source, read: its facts, and every decision that they rest on."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from percorrect.core.arrays import rows_where
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import PRICE_ROLES, Role
from percorrect.core.table import Table, any_filled
from percorrect.document.cells import Cells
from percorrect.document.sources import Sheet, Source
from percorrect.interpret import calculated, masking
from percorrect.interpret.boards.board import read_board
from percorrect.interpret.columns import metrics, roles
from percorrect.interpret.columns.answers import MOST_OPTIONS, Answers
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.columns.rows import select_rows
from percorrect.interpret.facts import Board, Log
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.runs.attempts import read_log
from percorrect.interpret.values import headers


@dataclass(frozen=True, eq=False)
class Interpretation:
    """What a source says, and how that was found."""

    source: Source
    index: int
    pass_mark: float | None
    # The table as the Data sheet shows it. `columns` has the same rows, unless it was reshaped.
    grid: Grid
    # For a reshaped table, the ids of the columns with each metric's name and value.
    metric_columns: tuple[int, int] | None
    columns: Columns
    findings: Findings
    facts: Board | Log | None
    # Rows that the filters keep out.
    filtered_out: int

    def role_of(self, column: int) -> Role | None:
        """The role of one of the Data sheet's columns."""
        reshaping = dict(zip(self.metric_columns or (), (Role.METRIC, Role.VALUE), strict=False))
        return reshaping.get(column) or self.columns.roles.of(column)


def columns_of(sheet: Sheet, index: int = 0) -> tuple[Grid, tuple[int, int] | None, Columns]:
    """A table's grid, its metric columns if it has such, and its columns by role with every row that is not blank."""
    grid = calculated.grid_of(sheet)
    long = metrics.find(grid, sheet)
    shaped = metrics.pivot(grid, sheet, *long) if long else grid
    assigned = roles.assign(shaped.titles, shaped.column, sheet.roles, sheet.benchmark)
    if assigned.is_run:
        sheet, shaped = masking.without_credentials(sheet, shaped, assigned)
    used = [shaped.column(column) for column in assigned.columns.values()]
    rows = rows_where(any_filled(used)) if used else np.empty(0, np.intp)
    return grid, long, Columns(sheet, shaped, assigned, rows, Answers(index, shaped))


def interpret(source: Source, index: int, pass_mark: float | None) -> Interpretation:
    """Read the table that a source has in use."""
    findings = Findings(index)
    grid, long, columns = columns_of(source.sheet, index)
    _settle_table(source, columns, findings)
    if long:
        notice = Notice(Level.ASSUMPTION, Code.ROW_FOR_EACH_METRIC, column=grid.title(long[0]))
        answers = Answers(index, grid)
        taken, undone = answers.column(Role.METRIC, long[0]), answers.roles(Answer.AS_WRITTEN, {long[0]: Role.IGNORE})
        findings.decide(Topic.LAYOUT, Standing.SETTLED, notice, taken, others=[undone], column=long[0])
    _settle_group(columns, findings)
    present = len(columns.rows)
    columns = replace(columns, rows=select_rows(columns, findings))
    filtered_out = present - len(columns.rows)
    facts: Board | Log | None = None
    if len(columns.rows) and columns.roles.is_run:
        facts, columns = read_log(columns, findings, source.name, pass_mark)
    elif len(columns.rows):
        facts, columns = read_board(columns, findings)
    findings.notices += [note.about(index) for note in source.sheet.cells.table.notes]
    return Interpretation(source, index, pass_mark, grid, long, columns, findings, facts, filtered_out)


class Worth(NamedTuple):
    """What a table has of what a ranking needs, the most needed first."""

    has_scores: bool = False
    names_scores: bool = False
    has_costs: bool = False
    # A row with an outcome under each task's key is the outside of a log, not the log.
    is_innermost: bool = False
    has_rows: bool = False
    names_models: bool = False
    has_figures: bool = False
    has_prices: bool = False

    def rivals(self, other: "Worth") -> bool:
        """Whether a buyer could as well mean this table as the other."""
        return self[:-1] >= other[:-1]


def worth(table: Table) -> Worth:
    """Of a table as it came."""
    return table.columns[0].memo(("worth", table.headers), partial(_worth, table)) if len(table) else Worth()


def _worth(table: Table) -> Worth:
    columns = columns_of(Sheet(Cells.of(table)))[2]
    found = columns.roles

    def has(*wanted: Role) -> bool:
        return any(columns[role].sample for role in wanted if role in columns)

    outcomes = [columns.id(Role.OUTCOME), *found.others.get(Role.OUTCOME, ())] if found.is_run else []
    return Worth(
        has_scores=found.is_scored and not found.is_unmarked,
        names_scores=found.is_scored and not found.guessed & {Role.RATE, Role.OUTCOME},
        has_costs=has(Role.COST, Role.INPUT_COST, Role.INPUT_TOKENS),
        is_innermost=len({headers.last_level(columns.grid.titles[column]) for column in outcomes}) == len(outcomes),
        has_rows=len(columns.grid) > 1,
        names_models=has(Role.NAME)
        and (Role.NAME not in found.guessed or headers.look_like_models(columns[Role.NAME].sample)),
        has_figures=found.is_scored,
        has_prices=has(*PRICE_ROLES),
    )


def _settle_table(source: Source, columns: Columns, findings: Findings) -> None:
    """A table is proved if no other has as much of what a ranking needs."""
    if len(source.sheets) < 2:
        return
    names, tables = source.table_names, [sheet.cells.table for sheet in source.sheets]
    possible, rivals = list(range(len(tables))), []
    if not source.confirmed:
        worths = [worth(table) for table in tables]
        own = worths[source.chosen]
        possible = [index for index in possible if worths[index].has_figures or not own.has_figures]
        rivals = [index for index in possible if worths[index].rivals(own) or _lists_models_too(worths[index], own)]
    findings.decide(
        Topic.TABLE,
        Standing.CONTESTED,
        Notice(Level.ASSUMPTION, Code.TABLE_SHOWN, name=names[source.chosen], tables=len(names)),
        columns.answers.table(source.chosen, names[source.chosen]),
        rivals=[columns.answers.table(index, names[index]) for index in rivals[:MOST_OPTIONS]],
        others=[columns.answers.table(index, names[index]) for index in possible[:MOST_OPTIONS]],
    )


def _lists_models_too(other: Worth, own: Worth) -> bool:
    return (
        other.has_figures
        and other.names_models
        and other.has_rows
        and other.has_costs >= own.has_costs
        and not own.names_scores
    )


def _settle_group(columns: Columns, findings: Findings) -> None:
    def as_written(name: str) -> str:
        found = (re.search(re.escape(name), title, re.IGNORECASE) for title in titles)
        return next((match[0] for match in found if match), name)

    titles = columns.sheet.cells.table.headers
    groups, group = list(map(as_written, columns.roles.groups)), as_written(columns.roles.group)
    if group:
        options = [columns.answers.group(name) for name in groups]
        if columns.roles.group_is_picked:
            standing, notice = Standing.SETTLED, Notice(Level.ASSUMPTION, Code.GROUP_SHOWN, name=group)
        else:
            standing, notice = Standing.OPEN, Notice(Level.QUESTION, Code.WHICH_GROUP, names=groups)
        other_rates = columns.answers.columns(Role.RATE, columns.roles.other_rates)
        findings.decide(
            Topic.BENCHMARK, standing, notice, columns.answers.group(group), rivals=options, others=other_rates
        )
