"""Whom a leaderboard's rows are about, and what tells namesakes apart."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from percorrect.core.arrays import changes
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import SCORE_ROLES, Role
from percorrect.core.table import Column, Ints, texts
from percorrect.formats.layout import is_value
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.facts import Entrants
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.values import headers, labels

_LONGEST_MARK, _MOST_MARKED = 24, 20
_BLANK = {"-", "–", "—", "n/a"}


def settle_names(columns: Columns, findings: Findings) -> None:
    """Which column names the models. One that only its cells suggest must be the only one, or look like models."""
    worded = [column for column in label_columns(columns) if columns.grid.column(column).sample]
    others = columns.answers.columns(Role.NAME, worded or columns.unused())
    if Role.NAME not in columns:
        findings.decide(Topic.NAME, Standing.OPEN, Notice(Level.QUESTION, Code.WHICH_NAME), others=others)
        return
    column, standing, notice = columns.id(Role.NAME), Standing.SETTLED, None
    distinct = len(columns[Role.NAME].distinct)
    rivals = [
        other
        for other in columns.roles.others.get(Role.NAME, ())
        if len(columns.grid.column(other).distinct) >= distinct
    ]
    if Role.NAME in columns.roles.guessed and rivals:
        is_proved = headers.look_like_models(columns[Role.NAME].sample) or column == next(iter(columns.grid.titles))
        standing = Standing.SETTLED if is_proved else Standing.OPEN
        notice = Notice(
            Level.ASSUMPTION if is_proved else Level.QUESTION, Code.NAMES_FROM, column=columns.title(Role.NAME)
        )
    findings.decide(
        Topic.NAME,
        standing,
        notice,
        columns.answers.column(Role.NAME, column),
        others=others if worded else (),
        column=column,
    )


def read_entrants(columns: Columns, rows: Ints) -> Entrants:
    """The entrants in these rows."""

    def read(role: Role, *, only_if_varied: bool) -> list[str] | None:
        if role not in columns or (only_if_varied and len(columns.grid.values(columns.id(role))) < 2):
            return None
        return columns[role].recall(_parts, rows)

    written = columns[Role.NAME].take(rows) if Role.NAME in columns else Column.repeat("", len(rows))
    names = labels.read_names(written)
    agents, efforts = (read(role, only_if_varied=True) for role in (Role.AGENT, Role.EFFORT))
    shown = names
    if agents or efforts:
        shown = list(map(labels.full_name, names, agents or [""] * len(rows), efforts or [""] * len(rows)))
    marks: dict[int, tuple[str, ...]] = {}
    groups = namesakes(shown) if agents or efforts else written.memo("namesakes", partial(namesakes, names))
    described, shown = (label_columns(columns), list(shown)) if groups else ([], shown)
    for group in groups:
        suffixes, own = _differences(columns, described, rows[group].tolist())
        marks |= zip(group, own, strict=True)
        for index, suffix in zip(group, suffixes, strict=True):
            shown[index] = f"{shown[index]} [{suffix}]"

    def cells(index: int) -> list[str]:
        return [columns.grid.column(column)[rows[index]] for column in columns.grid.titles]

    shown = (
        shown if all(shown) else [label or f"Row {row + 1}" for label, row in zip(shown, rows.tolist(), strict=True)]
    )
    return Entrants(names, agents, efforts, shown, read(Role.VENDOR, only_if_varied=False), marks, cells)


def _parts(column: Column, rows: Ints) -> list[str]:
    cells = column.take(rows)
    named = ["" if name.casefold() in _BLANK else name for name in labels.read_names(cells.distinct)]
    return cast(list[str], cells.by_distinct(texts(named)).tolist())


def namesakes(names: Sequence[str]) -> list[list[int]]:
    """The indexes of each name that stands more than once."""
    # Hashes take less time and memory than the texts, and most names have one of their own.
    hashes = np.fromiter(map(hash, map(str.casefold, names)), np.int64, len(names))
    ordered = np.sort(hashes)
    groups = defaultdict(list)
    for index in np.flatnonzero(np.isin(hashes, ordered[~changes(ordered)])).tolist():
        groups[names[index].casefold()].append(index)
    return [group for name, group in groups.items() if name and len(group) > 1]


def label_columns(columns: Columns) -> list[int]:
    """Columns that describe a row rather than measure it, the most telling first."""
    worded = [column for column in columns.unused() if not any(map(is_value, columns.grid.column(column).sample[:20]))]
    return [*columns.holding(Role.VERSION, Role.DATE, Role.VENDOR), *worded]


def _differences(columns: Columns, described: list[int], rows: list[int]) -> tuple[list[str], list[tuple[str, ...]]]:
    """What to show after each namesake's name, and the cells by which it is found again wherever its row moves."""
    numbered = [f"row {row + 1}" for row in rows]
    figures = columns.holding(*sorted(SCORE_ROLES), Role.COST)
    ignored = [column for column in columns.unused() if column in columns.sheet.roles]
    for column in [*ignored, *described, *columns.holding(Role.RUN)] if len(rows) < _MOST_MARKED else ():
        cells = [columns.grid.column(column)[row] for row in rows]
        if len({cell.casefold() for cell in cells}) == len(rows) and all(cells):
            if max(map(len, cells)) <= _LONGEST_MARK:
                return cells, [(cell,) for cell in cells]
            figures = [column] if len(figures) != 1 or figures[0] not in described else figures
    return numbered, [tuple(columns.grid.column(column)[row] for column in figures) for row in rows]
