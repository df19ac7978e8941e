"""A table's columns by their roles."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints, Mask
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.answers import Answers
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.columns.roles import Roles
from percorrect.interpret.values import headers

Array = TypeVar("Array", bound=NDArray[Any])


@dataclass(frozen=True, eq=False)
class Columns:
    """Columns cover every row, so that scales are settled for the whole of them; `rows`, ascending, are to rank."""

    sheet: Sheet
    grid: Grid
    roles: Roles
    rows: Ints
    answers: Answers
    _kept: dict[Role, Column] = field(default_factory=dict, init=False)

    def __contains__(self, role: Role) -> bool:
        return role in self.roles.columns

    def __getitem__(self, role: Role) -> Column:
        return self.grid.column(self.id(role))

    def id(self, role: Role) -> int:
        """The id of a role's column."""
        return self.roles.columns[role]

    def holding(self, *roles: Role) -> list[int]:
        """The ids of the columns that have any of these roles."""
        return [self.id(role) for role in roles if role in self]

    def header(self, role: Role) -> str:
        """The header of a role's column, or ""."""
        return self.grid.titles[self.id(role)] if role in self else ""

    def title(self, role: Role) -> str:
        """What to call a role's column."""
        return self.grid.title(self.id(role))

    def kept(self, role: Role) -> Column:
        """A role's cells in the rows to rank, all empty if no column has the role."""
        if role not in self:
            return Column.repeat("", len(self.rows))
        if len(self.rows) < len(self.grid) and role not in self._kept:
            self._kept[role] = self[role].recall(Column.take, self.rows)
        return self._kept.get(role, self[role])

    def ranked(self, values: Array) -> Array:
        """Of a value for every row, those of the rows to rank. Where that is all of them, it is the same array."""
        return values if len(values) == len(self.rows) else cast(Array, values[self.rows])

    def mask(self) -> Mask:
        """Which of all the rows are to be ranked."""
        mask = np.zeros(len(self.grid), bool)
        mask[self.rows if len(self.rows) < len(mask) else slice(None)] = True
        return mask

    def edited(self, role: Role) -> Mask:
        """Which of a role's cells the user changed."""
        return self.grid.edited(self.roles.columns.get(role))

    def unused(self) -> list[int]:
        """The columns that have no role."""
        return [column for column in self.grid.titles if self.roles.of(column) is None]

    def of_kind(self, kind: str) -> list[int]:
        """The columns without a role whose headers name one of the kinds in `headers.toml`."""
        fitting = (column for column, title in self.grid.titles.items() if headers.is_column_of(kind, title))
        return [column for column in fitting if self.roles.of(column) is None and column not in self.sheet.roles]

    def says(self, role: Role, test: Callable[[str], bool]) -> Mask:
        """Which of the rows to rank have a cell in this role that passes a test."""
        if role not in self:
            return np.zeros(len(self.rows), bool)
        cells = self.kept(role)
        return cells.by_distinct(np.array([test(cell) for cell in cells.distinct.texts()], bool))

    def is_chosen(self, role: Role) -> bool:
        """Whether the buyer gave the role to its column."""
        return role in self and self.sheet.roles.get(self.id(role)) is role

    @property
    def splits_tokens(self) -> bool:
        """Whether the table counts both input and output tokens."""
        return Role.INPUT_TOKENS in self and Role.OUTPUT_TOKENS in self
