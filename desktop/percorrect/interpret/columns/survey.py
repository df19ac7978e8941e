"""A table's columns while their roles are handed out: what their headers say, and what their cells look like."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from percorrect.core import progress
from percorrect.core.roles import Role
from percorrect.core.table import Column
from percorrect.interpret.columns.grid import combinations
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import Figure, read_figure
from percorrect.interpret.values.headers import HINT

# With all its remarks.
_LONGEST_FIGURE = 300


class Survey:
    """Columns go by their ids. The fields are those of `Roles`, with the columns that are still `free`."""

    def __init__(self, titles: Mapping[int, str], cells: Callable[[int], Column], chosen: Mapping[int, Role]) -> None:
        self.titles, self.cells = titles, cells
        self.free = [column for column in titles if column not in chosen]
        self.held: dict[Role, int] = {
            role: column for column, role in chosen.items() if column in titles and role != Role.IGNORE
        }
        self.chosen = set(self.held)
        self.others: dict[Role, list[int]] = {}
        self.guessed: set[Role] = set()
        # The rate is only some column of figures, with nothing to say that they are shares.
        self.is_unmarked = False
        self.board: Mapping[str, Any] = {}
        self.groups: list[str] = []
        self.group = ""
        self.group_is_picked = False
        self.other_rates: list[int] = []

    @property
    def is_run(self) -> bool:
        """Whether a row is one attempt."""
        return Role.OUTCOME in self.held

    def take(self, role: Role, ids: list[int], *, guessed: bool = False) -> None:
        """Give a role that is still open to the first of these columns, and remember the others."""
        if role not in self.held and ids:
            self.held[role] = ids[0]
            self.free.remove(ids[0])
            self.others[role] = ids[1:]
            if guessed:
                self.guessed.add(role)

    def release(self, role: Role) -> None:
        """Take a role back from its column."""
        self.free = sorted([*self.free, self.held.pop(role)], key=list(self.titles).index)
        self.guessed.discard(role)

    def holding(self, *roles: Role) -> list[int]:
        """The columns that have these roles."""
        return [self.held[role] for role in roles if role in self.held]

    def named(self, role: Role, *, hints: bool = True) -> list[int]:
        """Free columns whose headers fit a role, likeliest first. A mostly empty column comes last."""
        ranks = {column: headers.rank(role, self.titles[column]) for column in self.free}
        fitting = {column: rank for column, rank in ranks.items() if rank is not None and (hints or rank < HINT)}
        return sorted(fitting, key=lambda column: (self._emptiness(column), fitting[column]))

    def allowed(self, role: Role) -> list[int]:
        """Free columns whose headers do not rule a role out."""
        return [column for column in self.free if not headers.rules_out(role, self.titles[column])]

    def _emptiness(self, column: int) -> int:
        cells = self.cells(column)
        return 2 if not cells.sample else int(2 * np.count_nonzero(cells.filled) < len(cells))

    def filled(self, ids: list[int]) -> list[int]:
        """The columns that have any cell."""
        return [column for column in ids if self.cells(column).sample]

    def figures(self, column: int) -> list[Figure]:
        """The readable figures in a sample of a column, or none if it is mostly words."""
        cells = self.cells(column)

        def read() -> list[Figure]:
            progress.report("Reading the columns")
            texts = cells.sample[:: max(1, len(cells.sample) // 50)]
            if 2 * sum(len(text) > _LONGEST_FIGURE for text in texts) > len(texts):
                return []
            sampled = list(map(read_figure, texts))
            found = [figure for figure in sampled if not math.isnan(figure.value)]
            return found if 2 * len(found) >= sum(bool(figure.problem) for figure in sampled) else []

        return cells.memo("sampled figures", read)

    def numeric(self, ids: list[int]) -> list[int]:
        """The columns that hold figures."""
        return [column for column in ids if self.figures(column)]

    def mostly(self, column: int, test: Callable[[Figure], object]) -> bool:
        """Whether most of a column's figures pass a test."""
        figures = self.figures(column)
        needed = len(figures) // 2 + 1
        # A table can have a thousand columns, so counting stops once the answer is certain.
        passed = sum(map(bool, map(test, figures[:needed])))
        return passed >= needed or (passed > 0 and passed + sum(map(bool, map(test, figures[needed:]))) >= needed)

    def labels(self, ids: list[int]) -> list[int]:
        """Columns that hold labels. Under "reasoning" or "system", a log can as well hold whole paragraphs."""
        filled = self.filled(ids)
        return [p for p in filled if not (self.is_run and _is_prose(self.titles[p], self.cells(p).sample))]

    def combinations(self, ids: list[int]) -> int:
        """How many different rows these columns have."""
        return combinations([self.cells(column) for column in ids])

    def rows_per_value(self, column: int) -> float:
        """In how many rows each of a column's values stands, on average."""
        cells = self.cells(column)
        return int(np.count_nonzero(cells.filled)) / max(1, int(np.count_nonzero(cells.distinct.filled)))


def _is_prose(header: str, cells: list[str]) -> bool:
    """Whether cells are sentences, most of them different, under a header that does not call them labels."""
    sentences = {cell for cell in cells if cell.count(" ") >= 3}
    return 2 * len(sentences) > len(cells) and not re.search("variant|label|name|model|agent", header, re.I)
