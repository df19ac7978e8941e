"""A table with the user's edits on top, so that history costs only the edits."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from percorrect.core.arrays import every_row
from percorrect.core.table import Column, Ints, Table, texts

# The row id under which a header's edits are kept.
HEADER = -1
Spans = tuple[tuple[int, int], ...]
# Row id and column id.
Cell = tuple[int, int]

# Quoted text is matched too, so that nothing inside it is taken for a reference.
_REFERENCE = re.compile(r'"[^"]*"|\[#(\d+)\]')
# The id of no column, for a formula whose column is gone.
NO_COLUMN = 2**31


def references(formula: str) -> list[int]:
    """The ids of the columns that a formula uses."""
    return [int(column) for column in _REFERENCE.findall(formula) if column]


def rewritten(formula: str, reference: Callable[[int], str]) -> str:
    """A formula with each of its references written another way."""
    return _REFERENCE.sub(lambda found: reference(int(found[1])) if found[1] else found[0], formula)


def renumbered(formula: str, columns: Mapping[int, int]) -> str:
    """A formula for a table whose columns have these new ids."""
    return rewritten(formula, lambda column: f"[#{columns.get(column, NO_COLUMN)}]")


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
    # For each calculated column, its formula, in which [#3] is the column with the id 3.
    formulas: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table) -> Cells:
        """The table as it came."""
        width = len(table.columns)
        return cls(table, ((0, len(table)),) if len(table) else (), tuple(range(width)), (len(table), width))

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.rows)

    def row_ids(self) -> Ints:
        """The id of the row at each position."""
        return every_row(self.size[0]) if self.rows == ((0, self.size[0]),) else _ids(self.rows)

    def original(self, row: int, column: int) -> str:
        """What the source had, by id."""
        if column >= len(self.table.columns) or row >= len(self.table):
            return ""
        return self.table.headers[column] if row == HEADER else self.table.columns[column][row]

    def originals(self, rows: Sequence[int], column: int) -> list[str]:
        """The same for many rows at once."""
        ids, found = np.array(rows, np.intp), np.full(len(rows), "", object)
        if column < len(self.table.columns):
            given = (ids != HEADER) & (ids < len(self.table))
            found[given] = texts(self.table.columns[column].take(ids[given]).texts())
            found[ids == HEADER] = self.table.headers[column]
        return list(found.tolist())

    def edited(self, row: int, column: int) -> bool:
        """Whether a cell differs from the source, by id."""
        return row in self.edits.get(column, ())

    def text(self, row: int, column: int) -> str:
        """What a cell holds now, by id."""
        return self.edits[column][row] if self.edited(row, column) else self.original(row, column)

    def texts(self, rows: Ints, column: int) -> list[str]:
        """The same for a screenful of rows."""
        edits, ids = self.edits.get(column, {}), rows.tolist()
        return [edits.get(row, text) for row, text in zip(ids, self.originals(ids, column), strict=True)]

    def title(self, column: int) -> str:
        """What to call a column, by id."""
        return self.text(HEADER, column) or f"Column {self.columns.index(column) + 1}"

    def column(self, column: int) -> Column:
        """A column as it stands now, by id. An untouched one is the table's own, with what was worked out for it."""
        own = self.table.columns[column] if column < len(self.table.columns) else Column()
        edits = self.edits.get(column, {})
        if edits.keys() <= {HEADER} and self.rows == ((0, len(own)),):
            return own
        # The last edited form is remembered, so that an edit to another column does not have this one read again.
        return own.recall(_edited, edits, self.rows, self.size[0])


def _ids(rows: Spans) -> Ints:
    return np.concatenate([np.arange(*span, dtype=np.int32) for span in rows or ((0, 0),)])


def _edited(own: Column, edits: Mapping[int, str], rows: Spans, size: int) -> Column:
    """A new Column, so that `own` never remembers itself."""
    own = Column.concat([own, Column.repeat("", size - len(own))]) if size > len(own) else Column(*own.pieces)
    cells = {row: text for row, text in edits.items() if row != HEADER}
    own = own.put(np.fromiter(cells, np.intp, len(cells)), Column.of(cells.values()))
    return own.slice(*rows[0]) if len(rows) == 1 else own.take(_ids(rows))
