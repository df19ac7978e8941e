"""A table with a row for each model and metric, turned into one with a column for each metric."""

import zlib
from collections.abc import Mapping

from percorrect.core import limits
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.core.table import Column
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.grid import Grid, combinations
from percorrect.interpret.values import headers

# A metric's column has an id above any real one's, made from its name so that a role given to it outlives edits.
_FIRST_ID = 2**32
_KEY_ROLES = (*NAME_ROLES, Role.BENCHMARK, Role.RUN, Role.TASK, Role.ATTEMPT)


def find(grid: Grid, sheet: Sheet) -> tuple[int, int] | None:
    """The columns that hold each metric's name and its value, if the table is laid out so."""
    chosen = {role: column for column, role in sheet.roles.items() if column in grid.titles}
    free = [column for column in grid.titles if column not in sheet.roles and column not in sheet.where]

    def named(role: Role) -> int | None:
        fitting = (column for column in free if headers.names(role, grid.titles[column]))
        return chosen.get(role, next(fitting, None))

    metric, value = named(Role.METRIC), named(Role.VALUE)
    if metric is None or value is None or not len(grid):
        return None
    if Role.METRIC in chosen or headers.rank(Role.RATE, grid.titles[value]) is None:
        return metric, value
    # Beside "Score", a metric may only say how each benchmark is scored.
    keys = [grid.column(column) for column in _keys(grid, sheet, metric, value)]
    return (metric, value) if keys and combinations(keys) < len(grid) else None


def pivot(grid: Grid, sheet: Sheet, metric: int, value: int) -> Grid:
    """A row for each model. Other columns are kept where they do not change with the metric."""
    import pandas as pd

    keys = _keys(grid, sheet, metric, value)
    frame = pd.DataFrame({column: grid.column(column).texts() for column in grid.titles}, dtype=object)
    for column in (metric, *keys):
        # Spellings that differ only in case, width or a closing period are the first of them.
        folded = frame[column].str.normalize("NFKC").str.casefold().str.rstrip(". ")
        frame[column] = frame[column].groupby(folded, sort=False).transform("first")
    frame["id"], frame["metric"] = grid.ids, frame[metric].str.casefold()
    frame = frame[frame["metric"] != ""]
    limits.check(frame["metric"].nunique(), limits.COLUMNS, "metrics")
    # A metric given twice for one model starts another row, so that neither figure is lost.
    frame["again"] = frame.groupby([*keys, "metric"], sort=False).cumcount()
    frame["row"] = frame.groupby([*keys, "again"], sort=False).ngroup()
    rows = frame.groupby("row")
    steady = [c for c in grid.titles if c not in (metric, value) and rows[c].nunique().max() <= 1]
    firsts = rows.first()
    titles = {column: grid.titles[column] for column in steady}
    columns = {column: Column.of(firsts[column]) for column in steady}
    unit = next((column for column, title in grid.titles.items() if headers.is_column_of("unit", title)), None)
    values = frame.pivot(index="row", columns="metric", values=value).fillna("")
    for name, first in frame.groupby("metric", sort=False).first().iterrows():
        column = _FIRST_ID + zlib.crc32(str(name).encode(errors="replace"))
        titles[column] = f"{first[metric]} ({first[unit]})" if unit is not None and first[unit] else first[metric]
        columns[column] = Column.of(values[name])
    return Grid(grid.cells, titles, firsts["id"].to_numpy(), columns.__getitem__)


def _keys(grid: Grid, sheet: Sheet, metric: int, value: int) -> list[int]:
    """The columns that say whose figure a row holds: those with such a role, and any more that it takes."""
    others: Mapping[int, str] = {c: title for c, title in grid.titles.items() if c not in (metric, value)}
    keys = [
        column
        for column, title in others.items()
        if sheet.roles.get(column) in _KEY_ROLES or any(headers.rank(role, title) is not None for role in _KEY_ROLES)
    ]
    labels = [c for c in others if c not in keys and Column.of(grid.column(c).sample).floats() is None]
    for column in [*labels, *(c for c in others if c not in keys and c not in labels)]:
        known = [grid.column(own) for own in (metric, *keys)]
        if combinations([*known, grid.column(column)]) > combinations(known):
            keys.append(column)
    return keys
