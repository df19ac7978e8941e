"""How many tasks each row of a leaderboard was run on."""

from itertools import permutations

import numpy as np

from percorrect.core.arrays import extremes
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.interpret.boards.rate_column import as_share
from percorrect.interpret.columns import context
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import flag, peek, read_figures
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic
from percorrect.interpret.values import headers, units

_MOST_CHECKED = 12


def read_task_counts(columns: Columns, findings: Findings, printed: Floats) -> Floats:
    """For every row. `printed` is what the rate's own cells say, as 198/225 does."""
    tasks, notice = printed, None
    if columns.sheet.tasks:
        tasks = np.full(len(printed), float(columns.sheet.tasks))
    elif Role.TASKS in columns:
        listed = read_figures(columns, findings, Role.TASKS, counts=True).value
        flag(columns, findings, Role.TASKS, listed < 1, Why.NOT_A_TASK_COUNT)
        tasks = np.where(listed >= 1, listed, tasks)
    elif Role.CORRECT in columns and (failures := _failures(columns)) is not None:
        parts = (
            read_figures(columns, findings, own, counts=True).value for own in (columns.id(Role.CORRECT), failures)
        )
        total = np.add(*parts)
        tasks = np.where(np.isnan(tasks) & (total >= 1), total, tasks)
        titles = {"correct": columns.title(Role.CORRECT), "failed": columns.grid.title(failures)}
        notice = Notice(Level.ASSUMPTION, Code.TASKS_BY_SUM, **titles)
    elif np.isnan(tasks).all() and (counted := _proved_by_rate(columns)) is not None:
        tasks = peek(columns, counted, counts=True).value
    if np.isnan(tasks).any():
        tasks = np.where(np.isnan(tasks), _stated(columns) or _implied_by_costs(columns) or np.nan, tasks)
    known = extremes(columns.ranked(tasks))

    def option(number: float) -> Option:
        return columns.answers.setting(Answer.TASKS, number, tasks=number)

    mentioned = [] if known else [option(number) for number in context.task_counts(columns.sheet.cells.table)]
    taken = option(known[0]) if len(known) == 1 else None
    findings.decide(Topic.TASKS, Standing.SETTLED, notice, taken, rivals=mentioned, entry=columns.answers.any_tasks)
    return tasks


def _failures(columns: Columns) -> int | None:
    return next((c for c in columns.unused() if headers.is_column_of("failures", columns.grid.titles[c])), None)


def _proved_by_rate(columns: Columns) -> int | None:
    """The column that another column of whole numbers is the rate of, whatever the two are called."""
    if Role.RATE not in columns:
        return None
    share, step = as_share(columns, columns.id(Role.RATE))
    free = [c for c in [*columns.holding(Role.CORRECT), *columns.unused()] if c not in columns.roles.set_aside]
    figures = {column: peek(columns, column, counts=True).value[columns.rows] for column in free[:_MOST_CHECKED]}
    whole = {column: values for column, values in figures.items() if (values % 1 == 0).all()}
    for (_, correct), (column, tasks) in permutations(whole.items(), 2):
        if len(set(correct[:50])) > 1 and (tasks > 0).all() and (abs(correct / tasks - share) <= step + 1e-9).all():
            return column
    return None


def _stated(columns: Columns) -> float | None:
    roles = (Role.RATE, Role.ERROR_RATE, Role.CORRECT, Role.COST)
    in_headers = next(filter(None, (units.stated_tasks(columns.header(role)) for role in roles)), None)
    return columns.roles.board.get("tasks") or units.out_of(columns.header(Role.CORRECT)) or in_headers


def _implied_by_costs(columns: Columns) -> float | None:
    """The task count, if a total cost is the same whole multiple of a cost per task in every row."""
    costs = [*columns.holding(Role.COST), *columns.roles.others.get(Role.COST, ())]
    by_unit = {units.cost_unit(columns.grid.titles[column]): column for column in reversed(costs)}
    total = by_unit.get("total", by_unit.get(""))
    if "task" not in by_unit or total is None:
        return None
    whole, each = (peek(columns, column).value[columns.rows] for column in (total, by_unit["task"]))
    ratios = whole[(each > 0) & (whole > 0)] / each[(each > 0) & (whole > 0)]
    tasks = round(float(ratios[0])) if len(ratios) > 1 else 0
    return tasks if tasks > 1 and np.allclose(ratios, tasks, rtol=1e-4) else None
