"""Tables as sources: merging what is one log, and choosing the likeliest table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import CUT_OFF, FILE, Column, Table, stack
from percorrect.document.cells import Cells
from percorrect.document.sources import File, Sheet, Source
from percorrect.interpret.columns import roles
from percorrect.interpret.source import worth
from percorrect.interpret.values import headers
from percorrect.loading import companions, private, reshape

# Two logs are one only if both have these, or neither.
_STRUCTURE = (Role.TASK, Role.ATTEMPT, Role.RUN)


@dataclass(frozen=True)
class Opened:
    """One file's tables. If its rows name no model, `label` does, or `folder` where each file is one attempt."""

    file: File
    tables: Sequence[Table]
    label: str
    folder: str


@dataclass(frozen=True)
class _Pile:
    """Files whose rows make one table."""

    files: list[Opened]
    table: Table


def make_sources(opened: Sequence[Opened], name: str) -> list[Source]:
    """A source for each file, except that the pieces of one log or one leaderboard become one, called `name`."""
    alike = defaultdict(list)
    for one in opened:
        tables, chosen = _arrange(one.tables)
        alike[tables[chosen].headers].append((one, tables, chosen))
    sources: list[Source] = []
    piles: list[_Pile] = []
    for group in alike.values():
        if len(opened) > 1 and (pile := _pile([one for one, _, _ in group], [own[n] for _, own, n in group])):
            piles.append(pile)
        else:
            for one, tables, chosen in group:
                sheets = tuple(Sheet(Cells.of(_as_log(table, one.label))) for table in tables)
                sources.append(Source(one.file.name, (one.file,), sheets, chosen))
                sources += companions.of(sources[-1])
    for pile in _join(piles):
        files = tuple(one.file for one in pile.files)
        sheet = Sheet(Cells.of(_as_log(pile.table, name)))
        sources.append(Source(name if len(files) > 1 else files[0].name, files, (sheet,)))
    places = {one.file: place for place, one in enumerate(opened)}
    return sorted(sources, key=lambda source: places[source.files[0]])


def is_self_contained(table: Table) -> bool:
    """Whether a file says whose results it holds and on what, so that another with the same bytes is a copy."""

    def names(role: Role) -> bool:
        return any(headers.rank(role, header) is not None for header in table.headers)

    return names(Role.NAME) and (len(table) > 1 or names(Role.TASK))


def scores(table: Table) -> bool:
    """Whether a table has a column that says how well anything did."""
    return worth(table).has_scores


def _pile(files: list[Opened], parts: list[Table]) -> _Pile | None:
    """Tables with the same headers as one, if they are attempts or hold one model each."""
    single = all(len(part) == 1 for part in parts) and len(parts) > 1
    whole = stack(parts)
    found = roles.of_table(whole)
    if not (found.is_run or (single and scores(whole))):
        return None
    if any(part.cut_off for part in parts):
        whole = stack(parts := list(map(_without_cut_row, parts)))
    if Role.NAME not in found.columns or (Role.NAME in found.guessed and not found.is_run):
        labels = [one.folder if single and found.is_run else one.label for one in files]
        whole = reshape.with_first(whole, "model", reshape.spread(labels, parts))
    named = reshape.spread([one.file.name for one in files], parts)
    return _Pile(files, replace(whole, headers=(*whole.headers, FILE), columns=(*whole.columns, named)))


def _join(piles: list[_Pile]) -> list[_Pile]:
    """Logs as one where they differ only in the order of their columns, or in having a few more."""
    groups: list[tuple[dict[Role, str], list[_Pile]]] = []
    for pile in piles:
        own = {role: pile.table.headers[place] for role, place in roles.of_table(pile.table).columns.items()}
        own |= {role: "" for role in _STRUCTURE if role not in own}
        for shared, members in groups:
            same_kind = (Role.OUTCOME in shared) == (Role.OUTCOME in own)
            if same_kind and all(shared.get(role, header) == header for role, header in own.items()):
                shared |= own
                members.append(pile)
                break
        else:
            groups.append((own, [pile]))
    return [
        _Pile([one for pile in members for one in pile.files], stack([pile.table for pile in members]))
        for _, members in groups
    ]


def _likeliness(table: Table) -> tuple[bool, ...]:
    """Any table that gives models figures comes before one that has only their costs."""
    own = worth(table)
    return (
        own.has_figures,
        own.has_scores and own.has_costs and (own.names_models or own.names_scores),
        own.names_models and own.has_rows,
        *own,
    )


def _arrange(found: Sequence[Table]) -> tuple[list[Table], int]:
    """A file's tables, each with a row for a model or an attempt, and the index of the likeliest."""
    tables = reshape.tidy(found)
    if len(tables) == 1:
        return tables, 0
    best = max(tables, key=_likeliness)
    if roles.of_table(best).is_run and best.typed and (best.family or any(table.family for table in tables)):
        # The other lists in a nested log are its messages and tool calls.
        tables = [table for table in tables if scores(table)]
    return tables, tables.index(best)


def _without_cut_row(table: Table) -> Table:
    if not table.cut_off:
        return table
    columns = tuple(column.take(np.arange(len(table) - 1)) for column in table.columns)
    return replace(table, columns=columns, notes=(*table.notes, CUT_OFF), cut_off=False)


def _as_log(table: Table, label: str) -> Table:
    """A run table with a model's name in every row, and without prompts and answers. Others stay as they are."""
    found = roles.of_table(table)
    if not found.is_run:
        return table
    table = private.removed(table, found)
    content = [
        place
        for place, header in enumerate(table.headers)
        if found.of(place) is None
        and headers.is_column_of("content", header)
        and Column.of(table.columns[place].sample).floats() is None
    ]
    if content:
        kept = [place for place in range(len(table.headers)) if place not in content]
        dropped = Notice(Level.CAUTION, Code.CONTENT_LEFT_OUT, columns=[table.headers[place] for place in content])
        table = replace(
            table,
            headers=tuple(table.headers[place] for place in kept),
            columns=tuple(table.columns[place] for place in kept),
            notes=(*table.notes, dropped),
        )
    table = _without_cut_row(table)
    return table if Role.NAME in found.columns else reshape.with_first(table, "model", Column.repeat(label, len(table)))
