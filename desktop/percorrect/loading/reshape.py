"""Tables brought to one shape: a row for each model, or for each attempt."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from percorrect.core.roles import Role
from percorrect.core.table import Column, Table, stack
from percorrect.formats.records import KEY, OUTER_KEY
from percorrect.interpret.columns import roles
from percorrect.interpret.values import headers

_OWN_KEY = "table key"
_MOST_MEASURES = 60
# A table with any of these among its headers has its models down the side already.
_DOWN = (Role.COST, Role.RATE, Role.OUTCOME)


def tidy(found: Sequence[Table]) -> list[Table]:
    """A file's tables, with those that came in pieces put together, and those with a column for each model turned."""
    families = defaultdict(list)
    for place, table in enumerate(found):
        families[table.family or (table.headers if len(found) > 1 and _is_one_models(table) else place)].append(table)
    tables = [table for members in families.values() for table in _merged(members)]
    turned = list(map(_turned, tables))
    # What was turned can still be had as it was written, after the others so that their numbers stand.
    as_written = [
        replace(old, name=f"{old.name} (as written)".lstrip())
        for old, new in zip(tables, turned, strict=True)
        if new is not old
    ]
    return turned + as_written


def spread(labels: Sequence[str], parts: Sequence[Table]) -> Column:
    """Each part's label, in each of its rows."""
    return Column.of(labels).take(np.repeat(np.arange(len(parts)), [len(part) for part in parts]))


def with_first(table: Table, header: str, column: Column) -> Table:
    """With a new column at the left."""
    return replace(table, headers=(header, *table.headers), columns=(column, *table.columns))


def _is_one_models(table: Table) -> bool:
    """Whether a sheet or section holds attempts that only its name can give to a model."""
    found = roles.of_table(table)
    return bool(table.name) and found.is_run and Role.NAME not in found.columns and Role.TASK in found.columns


def _turned(table: Table) -> Table:
    """A model card lists the measures down the side."""
    if not (0 < len(table) <= _MOST_MEASURES and len(table.headers) > 1 and all(table.headers[1:])):
        return table
    side = table.columns[0].texts()

    def names(role: Role, labels: Sequence[str]) -> bool:
        return any(headers.names(role, label) for label in labels)

    across = list(table.headers[1:])
    models_across = len(across) > 1 and headers.look_like_models(across) and not headers.look_like_models(side)
    measures_down = (len(table) > 1 and names(Role.COST, side)) or (
        models_across and not names(Role.TASK, table.headers[:1])
    )
    if len(set(side)) < len(side) or not measures_down or any(names(role, table.headers) for role in _DOWN):
        return table
    rows = zip(*(column.texts() for column in table.columns[1:]), strict=True)
    return replace(table, headers=("Model", *side), columns=tuple(map(Column.of, (table.headers[1:], *rows))), flaws={})


def _merged(members: list[Table]) -> list[Table]:
    """Siblings are one table if they are attempts, or if their names are the models; else each is a leaderboard."""
    family = members[0].family
    if not family and len(members) == 1:
        return members
    scored = [table for table in members if any(headers.rank(Role.OUTCOME, h) is not None for h in table.headers)]
    names = [table.name for table in members]
    if scored and roles.of_table(whole := stack(scored)).is_run:
        rest = [table for table in members if table not in scored]
        merged = _with_named_keys(with_first(whole, _OWN_KEY, spread([table.name for table in scored], scored)))
    elif headers.look_like_models(names) and not headers.look_like_models(members[0].columns[0].sample):
        rest, merged = [], with_first(stack(members), "model", spread(names, members))
        merged = replace(merged, headers=tuple("benchmark" if title == KEY else title for title in merged.headers))
    else:
        return members
    return [replace(merged, name=" ".join(re.findall(r"[^/*]+", family)[-2:]) or "Attempts", family=family), *rest]


def _with_named_keys(table: Table) -> Table:
    """A nested log with its levels of keys headed as what they are: the model, the task, the trial."""
    levels = [table.headers.index(header) for header in (OUTER_KEY, _OWN_KEY, KEY) if header in table.headers]
    values = {place: table.columns[place].distinct.sample for place in levels}
    titles = {place: headers.kind_of_keys(values[place]) for place in levels}
    # One key above everything, such as "results", names nothing.
    unnamed = [place for place in levels if not titles[place] and len(values[place]) > 1]
    fields = {place: header for place, header in enumerate(table.headers) if place not in levels}
    given = roles.assign(fields, table.columns.__getitem__, {}).columns
    has_model = Role.NAME in given or "model" in titles.values()
    has_task = Role.TASK in given or "task" in titles.values()
    if unnamed and not has_model and (has_task or len(unnamed) > 1 or len(values[unnamed[0]]) ** 2 <= len(table)):
        titles[unnamed.pop(0)] = "model"
    if unnamed and not has_task:
        titles[unnamed.pop()] = "task"
    titles |= dict.fromkeys(unnamed, "category")
    kept = [place for place in range(len(table.headers)) if titles.get(place) != ""]
    return replace(
        table,
        headers=tuple(titles.get(place, table.headers[place]) for place in kept),
        columns=tuple(table.columns[place] for place in kept),
    )
