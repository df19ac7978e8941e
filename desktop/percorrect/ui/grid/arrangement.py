"""How a table is looked at. None of this changes the document: the order of a log's rows tells its retries."""

from dataclasses import dataclass, field

import numpy as np

from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.ui.grid.model import positions


@dataclass
class Arrangement:
    """Rows and columns go by id. As in a spreadsheet, rows that were sorted stay where they are when edited."""

    hidden: set[int] = field(default_factory=set)
    # The last of the columns that stay in view; with None, only the names do.
    frozen: int | None = None
    # The column sorted by, 1 or -1 for the direction, and the rows in that order.
    sorted_by: tuple[int, int] | None = None
    order: Ints | None = None
    # The only rows to show, besides those with an id from `newer` on, and what they are.
    only: Ints | None = None
    newer: int = 0
    about: str = ""

    def rows(self, ids: Ints) -> Ints:
        """The positions among these ids of the rows to show, in order. Rows that came after the sort go last."""
        rows: Ints = np.arange(len(ids))
        if self.order is not None:
            size = max(int(ids.max(initial=0)), int(self.order.max(initial=0))) + 1
            listed = positions(ids, size)[self.order]
            rows = np.concatenate([listed[listed >= 0], rows[positions(self.order, size)[ids] < 0]])
        if self.only is not None:
            rows = rows[(np.isin(ids, self.only, kind="table") | (ids >= self.newer))[rows]]
        return rows

    def insert(self, fresh: Ints, before: int) -> None:
        """Give new rows their place in a sorted table."""
        if self.order is not None:
            others = self.order[~np.isin(self.order, fresh)]
            self.order = np.insert(others, np.append(np.flatnonzero(others == before), len(others))[0], fresh)


def sorted_rows(numbers: Floats, texts: Column | None, direction: int, among: Ints | None = None) -> Ints:
    """Positions in order: numbers, then words whatever their letter case, and blanks last whichever way it goes.

    Equals keep the order that they have in `among`, or else their own.
    """
    known, places = ~np.isnan(numbers), np.full(len(numbers), 2 * len(numbers) + 1)
    places[known] = np.unique(numbers[known] * direction, return_inverse=True)[1]
    if texts is not None and (worded := ~known & texts.filled).any():
        codes, distinct = texts.coded
        alphabet = distinct.apply("utf8_lower").measure("rank")
        places[worded] = len(numbers) + (alphabet if direction > 0 else len(alphabet) + 1 - alphabet)[codes[worded]]
    among = np.arange(len(places)) if among is None else among
    # With its position in each key's low half, a plain sort does a stable one's work in a fraction of the time.
    order: Ints = np.sort(places[among] << 32 | np.arange(len(among))) & 0xFFFFFFFF
    return among[order]


def containing(cells: Column, text: str) -> Mask:
    """Which cells have some text in them, whatever its letter case."""
    if text.isascii():
        # Arrow ignores case with a regular expression, which is several times slower.
        return cells.apply("ascii_lower").test("match_substring", text.lower())
    return cells.test("match_substring", text, ignore_case=True)
