"""A table's columns while their roles are handed out: what their headers say, and what their cells look like."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from percorrect.core.roles import Role
from percorrect.core.table import Column
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import Figure, read_figure
from percorrect.interpret.values.headers import HINT

# Any of these says how well a leaderboard's row did.
SCORE_ROLES = frozenset({Role.RATE, Role.ERROR_RATE, Role.CORRECT})


class Survey:
    """Columns go by their ids. The fields are those of `Roles`, with the columns that are still `free`."""

    def __init__(self, titles: Mapping[int, str], column: Callable[[int], Column], chosen: Mapping[int, str]) -> None:
        self.titles, self.column = titles, column
        self.free = [place for place in titles if place not in chosen]
        self.held = {Role(role): place for place, role in chosen.items() if place in titles and role != Role.IGNORE}
        self.chosen = set(self.held)
        self.others: dict[Role, list[int]] = {}
        self.guessed: set[Role] = set()
        self.board: Mapping[str, Any] = {}

    @property
    def is_run(self) -> bool:
        """Whether a row is one attempt."""
        return Role.OUTCOME in self.held

    def take(self, role: Role, places: list[int], *, guessed: bool = False) -> None:
        """Give a role that is still open to the first of these columns, and remember the others."""
        if role not in self.held and places:
            self.held[role] = places[0]
            self.free.remove(places[0])
            self.others[role] = places[1:]
            if guessed:
                self.guessed.add(role)

    def holding(self, *roles: Role) -> list[int]:
        """The columns that have these roles."""
        return [self.held[role] for role in roles if role in self.held]

    def named(self, role: Role, *, hints: bool = True) -> list[int]:
        """Free columns whose headers fit a role, likeliest first. A mostly empty column comes last."""
        ranks = {place: headers.rank(role, self.titles[place]) for place in self.free}
        fitting = {place: rank for place, rank in ranks.items() if rank is not None and (hints or rank < HINT)}
        return sorted(fitting, key=lambda place: (self._emptiness(place), fitting[place]))

    def allowed(self, role: Role) -> list[int]:
        """Free columns whose headers do not rule a role out."""
        return [place for place in self.free if not headers.rules_out(role, self.titles[place])]

    def _emptiness(self, place: int) -> int:
        column = self.column(place)
        return 2 if not column.sample else int(2 * column.filled.sum() < len(column))

    def filled(self, places: list[int]) -> list[int]:
        """The columns that have any cell."""
        return [place for place in places if self.column(place).sample]

    def figures(self, place: int) -> list[Figure]:
        """The readable figures in a sample of a column, or none if it is mostly words."""
        column = self.column(place)

        def read() -> list[Figure]:
            sampled = [read_figure(cell) for cell in column.sample[:: max(1, len(column.sample) // 50)]]
            found = [figure for figure in sampled if not math.isnan(figure.value)]
            return found if 2 * len(found) >= sum(bool(figure.problem) for figure in sampled) else []

        return column.memo("sampled figures", read)

    def numeric(self, places: list[int]) -> list[int]:
        """The columns that hold figures."""
        return [place for place in places if self.figures(place)]

    def mostly(self, place: int, test: Callable[[Figure], object]) -> bool:
        """Whether most of a column's figures pass a test."""
        figures = self.figures(place)
        return 2 * sum(bool(test(figure)) for figure in figures) > len(figures)

    def labels(self, places: list[int]) -> list[int]:
        """Columns that hold labels. Under "reasoning" or "system", a log can as well hold whole paragraphs."""
        filled = self.filled(places)
        return [p for p in filled if not (self.is_run and _is_prose(self.titles[p], self.column(p).sample))]

    def combinations(self, places: list[int]) -> int:
        """How many different rows these columns have."""
        key = np.zeros(len(self.column(places[0])), np.int64)
        for place in places:
            key = key * 1_000_003 + self.column(place).coded[0]
        return int(np.count_nonzero(np.diff(np.sort(key)))) + bool(len(key))

    def rows_per_value(self, place: int) -> float:
        """In how many rows each of a column's values stands, on average."""
        column = self.column(place)
        return int(column.filled.sum()) / max(1, int(column.coded[1].filled.sum()))


def _is_prose(header: str, cells: list[str]) -> bool:
    """Whether cells are sentences, most of them different, under a header that does not call them labels."""
    sentences = {cell for cell in cells if cell.count(" ") >= 3}
    return 2 * len(sentences) > len(cells) and not re.search("variant|label|name|model|agent", header, re.I)
