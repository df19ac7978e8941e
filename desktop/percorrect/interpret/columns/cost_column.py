"""Which column is the cost, and whether the table proves it."""

import re

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import COST_PART_ROLES, Role
from percorrect.core.table import Floats
from percorrect.interpret.columns import context
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic
from percorrect.interpret.values import headers, units
from percorrect.interpret.values.cells import read_figure

_MOST_CHECKED = 8


def settle(columns: Columns, findings: Findings, tasks: Floats | None = None) -> None:
    """`tasks` is the count in each row to rank, where a leaderboard has one."""
    answers = columns.answers
    named = [column for column in columns.roles.others.get(Role.COST, ()) if columns.roles.of(column) is None]
    others = answers.columns(Role.COST, [*named, *_possible(columns)])
    if Role.COST not in columns:
        _settle_parts(columns, findings, others)
        return
    column, header = columns.id(Role.COST), columns.header(Role.COST)
    standing, code, rivals = Standing.OPEN, Code.COST_FROM, answers.columns(Role.COST, named)
    if columns.is_chosen(Role.COST) or columns.roles.board:
        standing, rivals = Standing.SETTLED, []
    elif headers.is_per_correct(header):
        code, rivals = Code.COST_PER_CORRECT, [answers.column(Role.IGNORE, column)]
    elif _may_price_tokens(columns) and not columns.roles.is_run:
        code, rivals = Code.COST_OR_PRICE, [answers.column(Role.PRICE, column)]
    elif Role.COST in columns.roles.guessed and (named or not _has_unit(columns)):
        code, rivals = (
            Code.COST_BY_SHAPE,
            [*rivals, answers.column(Role.PRICE, column), answers.column(Role.IGNORE, column)],
        )
    elif columns.roles.groups and not columns.roles.group:
        code = Code.COST_OF_OTHER_BENCHMARK
    else:
        unlike = [other for other in named[:_MOST_CHECKED] if _is_another_cost(columns, other, tasks)]
        standing, rivals = Standing.CONTESTED, answers.columns(Role.COST, unlike)
    level = Level.QUESTION if standing is Standing.OPEN else Level.ASSUMPTION
    notice = Notice(level, code, column=columns.title(Role.COST)) if rivals or standing is Standing.OPEN else None
    findings.decide(
        Topic.COST, standing, notice, answers.column(Role.COST, column), rivals=rivals, others=others, column=column
    )


def as_token_prices(columns: Columns) -> list[Option]:
    """The answer that what was taken for a cost prices tokens."""
    if Role.COST in columns:
        return [columns.answers.roles(Answer.TOKEN_PRICES, {columns.id(Role.COST): Role.PRICE})]
    sides = dict(zip(columns.holding(*COST_PART_ROLES), (Role.INPUT_PRICE, Role.OUTPUT_PRICE), strict=False))
    return [columns.answers.roles(Answer.TOKEN_PRICES, sides)] if len(sides) == 2 else []


def _settle_parts(columns: Columns, findings: Findings, others: list[Option]) -> None:
    parts = {columns.id(role): role for role in COST_PART_ROLES if role in columns}
    taken = columns.answers.roles(Answer.PARTS, parts) if parts else None
    is_settled = columns.roles.is_run or columns.sheet.cost_unit or any(map(columns.is_chosen, COST_PART_ROLES))
    if parts and not (is_settled or units.cost_unit(columns.header(Role.INPUT_COST))):
        question = Notice(Level.QUESTION, Code.PARTS_OR_PRICES, columns=list(map(columns.grid.title, parts)))
        findings.decide(Topic.COST, Standing.OPEN, question, taken, rivals=as_token_prices(columns), others=others)
    else:
        findings.decide(Topic.COST, Standing.SETTLED, None, taken, others=others)


def _has_unit(columns: Columns) -> bool:
    """Whether the buyer, the header or the cells say how many tasks the amounts are for."""
    stated = columns.sheet.cost_unit or units.cost_unit(columns.header(Role.COST))
    return bool(stated) or peek(columns, columns.id(Role.COST)).has("unit")


def _may_price_tokens(columns: Columns) -> bool:
    """A bare "Price" is as often for tokens as for tasks, as are "$/1K", and "Cost" where the text speaks of tokens."""
    header = columns.header(Role.COST)
    if not columns.sheet.cost_unit and re.search(
        r"\bper (?:1 ?k|k|1000|thousand)(?: usd| \W)*$", headers.words(header)
    ):
        return True
    if _has_unit(columns):
        return False
    return "price" in headers.words(header) or list(context.cost_units(columns.sheet.cells.table)) == [units.PER_TOKENS]


def _is_another_cost(columns: Columns, other: int, tasks: Floats | None) -> bool:
    """Whether a column has costs that are not just the taken ones in another unit, or a part of them."""
    own, theirs = (peek(columns, column) for column in (columns.id(Role.COST), other))
    rows = columns.rows[((own.value > 0) & (theirs.value > 0))[columns.rows]][:1000]
    if not len(rows):
        return False
    ratio = own.value[rows] / theirs.value[rows]
    slack = sum(0.5 * figures.step[rows] / figures.value[rows] for figures in (own, theirs)) + 0.02
    counts = np.ones(len(rows)) if tasks is None else np.nan_to_num(tasks[np.searchsorted(columns.rows, rows)], nan=1)
    if any(
        (abs(scaled / np.median(scaled) - 1) <= 2 * slack).mean() >= 0.9
        for scaled in (ratio, ratio * counts, ratio / counts)
    ):
        return False
    is_part = headers.names(Role.COST, columns.header(Role.COST)) and not headers.names(
        Role.COST, columns.grid.titles[other]
    )
    return not (is_part and units.cost_unit(columns.header(Role.COST)) == "total" and (ratio >= 1).all())


def _possible(columns: Columns) -> list[int]:
    """Unused columns of figures that could be an amount of money."""

    def could_be(column: int) -> bool:
        title = columns.grid.titles[column]
        if headers.is_token_price(title) or units.says_percent(title) or headers.is_column_of("neither", title):
            return False
        is_other = any(
            headers.rank(role, title) is not None for role in (Role.RATE, Role.TASKS, Role.DATE, *COST_PART_ROLES)
        )
        figures = [read_figure(cell) for cell in columns.grid.column(column).sample[:10]]
        has_amounts = any(figure.value > 0 for figure in figures) and not any(f.percent or f.total > 0 for f in figures)
        return has_amounts and not is_other and "token" not in headers.words(title)

    return [column for column in columns.unused() if column not in columns.roles.set_aside and could_be(column)]
