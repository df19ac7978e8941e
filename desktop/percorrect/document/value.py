"""The user's work as one immutable value. Undo swaps it, and Save writes it.

A change makes a new document that shares every table with the old one, so history costs only the changes.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from percorrect.core.table import Column, Ints, Table
from percorrect.economics.candidates import Assumptions
from percorrect.economics.chains import Check

# The row id under which a header's edits are kept.
HEADER = -1
Spans = tuple[tuple[int, int], ...]


def spans(ids: Ints) -> Spans:
    """Ids as runs of consecutive ones, so that a million untouched rows are one pair."""
    if not len(ids):
        return ()
    breaks = np.flatnonzero(np.diff(ids) != 1)
    return tuple(zip(ids[np.r_[0, breaks + 1]].tolist(), (ids[np.r_[breaks, -1]] + 1).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Cells:
    """A table with the user's changes. Rows and columns keep their ids; new ones number on from the table's."""

    table: Table
    rows: Spans
    columns: tuple[int, ...]
    # The next unused row id and column id.
    size: tuple[int, int]
    # Column id, then row id, to text.
    edits: Mapping[int, Mapping[int, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table) -> Cells:
        """The table as it came."""
        width = len(table.columns)
        return cls(table, ((0, len(table)),) if len(table) else (), tuple(range(width)), (len(table), width))

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.rows)

    def row_ids(self) -> Ints:
        """The id of the row at each position."""
        return np.concatenate([np.arange(*span, dtype=np.int32) for span in self.rows or ((0, 0),)])

    def original(self, row: int, column: int) -> str:
        """What the source had, by id."""
        if column >= len(self.table.columns) or row >= len(self.table):
            return ""
        return self.table.headers[column] if row == HEADER else self.table.columns[column][row]

    def edited(self, row: int, column: int) -> bool:
        """Whether a cell differs from the source, by id."""
        return row in self.edits.get(column, ())

    def text(self, row: int, column: int) -> str:
        """What a cell holds now, by id."""
        return self.edits[column][row] if self.edited(row, column) else self.original(row, column)

    def title(self, column: int) -> str:
        """What to call a column, by id."""
        return self.text(HEADER, column) or f"Column {self.columns.index(column) + 1}"

    def column(self, column: int) -> Column:
        """A column as it stands now, by id. An untouched one is the table's own, with what was worked out for it."""
        edits = {row: text for row, text in self.edits.get(column, {}).items() if row != HEADER}
        own = self.table.columns[column] if column < len(self.table.columns) else Column.of([])
        if not edits and self.rows == ((0, len(own)),):
            return own
        places = np.minimum(np.arange(self.size[0]), len(own))
        places[list(edits)] = len(own) + 1 + np.arange(len(edits))
        return Column.concat([own, Column.of(["", *edits.values()])]).take(places[self.row_ids()])


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, and the user's answers about how to read it. None leaves a matter to the table itself."""

    cells: Cells
    # Column id to role.
    roles: Mapping[int, str] = field(default_factory=dict)
    # Column id to the values whose rows are kept.
    where: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    cost_unit: str | None = None
    tasks: float | None = None
    # What a perfect score is: 1, 100, 20.
    rate_out_of: float | None = None
    decimal_mark: str | None = None
    # "retries" or "repeats".
    tries: str | None = None
    # "se" for one standard error, or "ci95".
    error_bar: str | None = None


@dataclass(frozen=True)
class File:
    """Where a source came from. No path is kept."""

    name: str
    sha256: str

    @classmethod
    def of(cls, name: str, data: bytes) -> File:
        """With the checksum of this content."""
        return cls(name, hashlib.sha256(data).hexdigest())


@dataclass(frozen=True, eq=False)
class Source:
    """Something pasted or opened: its tables, of which one is in use."""

    name: str
    files: tuple[File, ...]
    sheets: tuple[Sheet, ...]
    chosen: int = 0

    @property
    def sheet(self) -> Sheet:
        """The table in use."""
        return self.sheets[self.chosen]


@dataclass(frozen=True)
class Price:
    """Money per million tokens. Cached input and cache writes cost the same as input unless given."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None


@dataclass(frozen=True)
class Logs:
    """How attempts become candidates, and tokens money."""

    pass_mark: float = 1.0
    common_tasks: bool = False
    # Price every attempt from its tokens at today's list prices, whatever was logged.
    reprice: bool = False
    # By model name.
    prices: Mapping[str, Price] = field(default_factory=dict)


@dataclass(frozen=True)
class Choices:
    """Which candidates are in the running, and on what terms. Candidates are named by key."""

    excluded: frozenset[str] = frozenset()
    free: frozenset[str] = frozenset()
    discounts: Mapping[str, float] = field(default_factory=dict)
    name_filter: str = ""
    min_rate: float | None = None
    currency: str | None = None
    chains: tuple[tuple[str, ...], ...] = ()
    check: Check = field(default_factory=Check)


@dataclass(frozen=True)
class Document:
    """Everything that decides a ranking."""

    sources: tuple[Source, ...] = ()
    logs: Logs = field(default_factory=Logs)
    choices: Choices = field(default_factory=Choices)
    assumptions: Assumptions = field(default_factory=Assumptions)

    @property
    def row_count(self) -> int:
        """The rows of all the tables in use."""
        return sum(len(source.sheet.cells) for source in self.sources)

    def assuming(self, **changes: Any) -> Document:
        """With other assumptions."""
        return replace(self, assumptions=replace(self.assumptions, **changes))

    def choosing(self, **changes: Any) -> Document:
        """With other choices."""
        return replace(self, choices=replace(self.choices, **changes))

    def with_logs(self, **changes: Any) -> Document:
        """With attempts or tokens treated another way."""
        return replace(self, logs=replace(self.logs, **changes))

    def with_source(self, place: int, **changes: Any) -> Document:
        """With one source changed."""
        changed = replace(self.sources[place], **changes)
        return replace(self, sources=(*self.sources[:place], changed, *self.sources[place + 1 :]))

    def with_sheet(self, place: int, **changes: Any) -> Document:
        """With a change to the table that one source has in use."""
        source = self.sources[place]
        changed = replace(source.sheet, **changes)
        sheets = (*source.sheets[: source.chosen], changed, *source.sheets[source.chosen + 1 :])
        return self.with_source(place, sheets=sheets)

    def with_role(self, place: int, column: int, role: str) -> Document:
        """With a column given a role, which any other column gives up."""
        roles = self.sources[place].sheet.roles
        kept = {other: held for other, held in roles.items() if held != role or role == "ignore"}
        return self.with_sheet(place, roles=kept | {column: role})

    def with_filter(self, place: int, column: int, values: tuple[str, ...] | None) -> Document:
        """With only the rows that have one of these values in a column; with None, all of them."""
        where = {other: kept for other, kept in self.sources[place].sheet.where.items() if other != column}
        return self.with_sheet(place, where=where if values is None else where | {column: values})


def row_key(source: int, table: int, row: int | str) -> str:
    """The key of a leaderboard's row."""
    return f"{source}.{table}.{row}"
