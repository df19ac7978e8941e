"""What a row is, where names recur: a model, or a slice of a model's results."""

from dataclasses import replace
from itertools import islice

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.interpret.columns.answers import MOST_OPTIONS
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.columns.grid import combinations
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Option, Standing, Topic
from percorrect.interpret.values import headers

# Names recur if there are this many rows for each.
_RECURRING = 4 / 3


def settle(columns: Columns, findings: Findings) -> tuple[Columns, list[int]]:
    """The columns with the rows to rank, and those to pool over."""
    answers, grid = columns.answers, columns.grid
    pooled = [column for column in grid.titles if column in columns.sheet.pooled]
    if own := [column for column in pooled if column not in columns.roles.groupings]:
        others = [*_picks(columns, own[0]), answers.apart(own)]
        findings.decide(Topic.ROWS, Standing.SETTLED, None, answers.pool(own), others=others, column=own[0])
    if Role.NAME not in columns or not (splitting := _splitting(columns, pooled)):
        return columns, pooled
    pool, picks, apart = answers.pool(splitting), _picks(columns, splitting[0]), answers.apart(splitting)
    if all(column in columns.sheet.roles for column in splitting):
        notice = Notice(Level.ASSUMPTION, Code.KEPT_APART, columns=list(map(grid.title, splitting)))
        findings.decide(Topic.ROWS, Standing.SETTLED, notice, apart, others=[pool, *picks], column=splitting[0])
        return columns, pooled
    question = Notice(Level.QUESTION, Code.NAMES_RECUR, columns=list(map(grid.title, splitting)))
    is_counted = (
        Role.TASKS in columns
        or Role.CORRECT in columns
        or (Role.RATE in columns and peek(columns, columns.id(Role.RATE)).has("total"))
    )
    guess = pool if is_counted else picks[0]
    findings.decide(Topic.ROWS, Standing.OPEN, question, guess, rivals=[pool, apart, *picks], column=splitting[0])
    if is_counted:
        return columns, [*pooled, *splitting]
    return replace(columns, rows=columns.rows[grid.has(splitting[0], [guess.value])[columns.rows]]), pooled


def _picks(columns: Columns, column: int) -> list[Option]:
    values = islice(columns.grid.values(column, columns.rows), MOST_OPTIONS)
    return [columns.answers.keep(column, value, benchmark=place > 0) for place, value in enumerate(values)]


def _splitting(columns: Columns, pooled: list[int]) -> list[int]:
    """The columns that tell a model's rows apart, and whose few values the models share."""
    grid, rows = columns.grid, columns.rows
    known = [grid.column(column) for column in (*columns.holding(*NAME_ROLES, Role.RUN), *pooled)]
    if len(rows) < _RECURRING * combinations(known, rows):
        return []
    sizes = {
        c: combinations([grid.column(c)], rows)
        for c in columns.unused()
        if c not in pooled and _could_slice(columns, c)
    }
    models = combinations([columns[Role.NAME]], rows)
    few = [column for column, size in sizes.items() if size > 1 and (models == 1 or 1.5 * size <= len(rows))]
    found: list[int] = []
    while len(rows) >= _RECURRING * (before := combinations(known, rows)):
        after = {column: combinations([*known, grid.column(column)], rows) for column in few}
        best = min(after, key=lambda column: (-after[column], sizes[column]), default=None)
        if best is None or after[best] < _RECURRING * before:
            break
        found.append(best)
        known.append(grid.column(best))
    return found


def _could_slice(columns: Columns, column: int) -> bool:
    """A label or a whole number, such as a size, and no measure."""
    title, figures = columns.grid.titles[column], columns.grid.column(column).take(columns.rows[:200]).floats()
    is_measure = any(headers.rank(role, title) is not None for role in (Role.RATE, Role.COST, Role.CORRECT, Role.TASKS))
    is_fraction = figures is not None and bool((figures * 100 % 5 > 1e-6).any())
    return column not in columns.roles.set_aside and not (is_fraction or (is_measure and figures is not None))
