"""A table's columns by their roles."""

from dataclasses import dataclass

from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints, Mask
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.answers import Answers
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.columns.roles import Roles


@dataclass(frozen=True, eq=False)
class Columns:
    """Columns cover every row, so that scales are settled for the whole of them; `rows` are those to rank."""

    sheet: Sheet
    grid: Grid
    roles: Roles
    rows: Ints
    answers: Answers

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
        return self[role].take(self.rows) if role in self else Column.repeat("", len(self.rows))

    def edited(self, role: Role) -> Mask:
        """Which of a role's cells the user changed."""
        return self.grid.edited(self.roles.columns.get(role))

    def unused(self) -> list[int]:
        """The columns that have no role."""
        return [column for column in self.grid.titles if self.roles.of(column) is None]

    def is_chosen(self, role: Role) -> bool:
        """Whether the buyer gave the role to its column."""
        return role in self and self.sheet.roles.get(self.id(role)) is role

    @property
    def splits_tokens(self) -> bool:
        """Whether the table counts both input and output tokens."""
        return Role.INPUT_TOKENS in self and Role.OUTPUT_TOKENS in self
