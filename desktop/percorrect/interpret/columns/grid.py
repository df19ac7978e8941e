"""A table as it stands now: its titles, its rows' ids, and each column with its edits, made once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from percorrect.core.arrays import changes, combined
from percorrect.core.reasons import Reason
from percorrect.core.table import Column, Ints, Mask
from percorrect.document.cells import HEADER, Cells


class Grid:
    """Columns go by id, and rows by position."""

    def __init__(self, cells: Cells, titles: Mapping[int, str], ids: Ints, column: Callable[[int], Column]) -> None:
        self.cells, self.titles, self.ids, self.column = cells, titles, ids, column

    @classmethod
    def of(cls, cells: Cells) -> Grid:
        """The table that the Data sheet shows."""
        titles = {column: cells.text(HEADER, column) for column in cells.columns}
        return cls(cells, titles, cells.row_ids(), cache(cells.column))

    def __len__(self) -> int:
        return len(self.ids)

    def title(self, column: int) -> str:
        """What to call a column."""
        return self.titles[column] or f"Column {list(self.titles).index(column) + 1}"

    def reference(self, column: int) -> str:
        """A column's title, or its number where no title singles it out."""
        titles = list(self.titles.values())
        title = self.titles[column]
        return title if title and titles.count(title) == 1 else str(list(self.titles).index(column) + 1)

    def edited(self, column: int | None) -> Mask:
        """Which of a column's cells the user changed."""
        edits = self.cells.edits.get(column) if column is not None else None
        return np.isin(self.ids, list(edits)) if edits else np.zeros(len(self), bool)

    def flaws(self) -> dict[int, Reason]:
        """Rows whose cells may be under the wrong headers, by position, until the user has corrected them."""
        flawed = self.cells.table.flaws
        if not flawed:
            return {}
        corrected = {row for edits in self.cells.edits.values() for row in edits}
        rows = np.flatnonzero(np.isin(self.ids, list(flawed.keys() - corrected)))
        return {row: flawed[self.ids[row]] for row in rows.tolist()}

    def values(self, column: int, among: Mask | Ints | None = None) -> dict[str, int]:
        """A column's distinct values, whatever their letter case, with the number of rows that have each."""
        codes, distinct = self.column(column).coded
        rows = np.bincount(codes if among is None else codes[among], minlength=len(distinct))
        spellings: dict[str, str] = {}
        found: dict[str, int] = {}
        for text, times in zip(distinct.texts(), rows.tolist(), strict=True):
            if times:
                first = spellings.setdefault(text.casefold(), text)
                found[first] = found.get(first, 0) + times
        return found

    def has(self, column: int, values: Sequence[str]) -> Mask:
        """The rows that have one of these values in a column."""
        cells, wanted = self.column(column), {value.casefold() for value in values}
        return cells.by_distinct(np.array([text.casefold() in wanted for text in cells.distinct.texts()], bool))


def combinations(columns: Sequence[Column], rows: Ints | None = None) -> int:
    """How many different rows these columns have."""
    key = combined(*(column.coded[0] for column in columns))
    return int(np.count_nonzero(changes(np.sort(key if rows is None else key[rows]))))
