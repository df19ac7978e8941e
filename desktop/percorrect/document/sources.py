"""What was pasted or opened, with the buyer's answers about how to read it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict

from percorrect.core.content import Content, blocks
from percorrect.core.notices import Notice
from percorrect.core.roles import Role
from percorrect.document.cells import Cells

Tries = Literal["retries", "repeats"]
# One standard error, or a 95% interval.
ErrorBar = Literal["se", "ci95"]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, and the answers about it. None leaves a matter to the table itself."""

    cells: Cells
    # By column id.
    roles: Mapping[int, Role] = field(default_factory=dict)
    # Column id to the values whose rows are kept.
    where: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    cost_unit: str | None = None
    tasks: float | None = None
    # What a perfect score is: 1, 100, 20.
    rate_out_of: float | None = None
    decimal_mark: str | None = None
    tries: Tries | None = None
    error_bar: ErrorBar | None = None
    # That of amounts with no sign, or with a sign that several currencies use.
    currency: str | None = None
    # How many tokens a printed price is for.
    price_per: float | None = None
    # Which group of columns counts, where each benchmark has its own.
    benchmark: str | None = None
    # Rows that differ only in these columns are slices of one result, and are added up.
    pooled: frozenset[int] = frozenset()
    # Columns of a log that the buyer wants saved as they are.
    kept: frozenset[int] = frozenset()


class SheetChanges(TypedDict, total=False):
    """The fields of a Sheet."""

    cells: Cells
    roles: Mapping[int, Role]
    where: Mapping[int, tuple[str, ...]]
    cost_unit: str | None
    tasks: float | None
    rate_out_of: float | None
    decimal_mark: str | None
    tries: Tries | None
    error_bar: ErrorBar | None
    currency: str | None
    price_per: float | None
    benchmark: str | None
    pooled: frozenset[int]
    kept: frozenset[int]


@dataclass(frozen=True)
class File:
    """Where a source came from. No path is kept."""

    name: str
    sha256: str

    @classmethod
    def of(cls, name: str, data: Content) -> File:
        """With the checksum of this content."""
        checksum = hashlib.sha256()
        for block in blocks(data, 2**20):
            checksum.update(block)
        return cls(name, checksum.hexdigest())


@dataclass(frozen=True, eq=False)
class Source:
    """Something pasted or opened: its tables, of which one is in use."""

    name: str
    files: tuple[File, ...]
    sheets: tuple[Sheet, ...]
    chosen: int = 0
    # The buyer chose that table, rather than the app.
    confirmed: bool = False
    # For a page's table of costs, tokens or prices: the index of the table of scores that it stands beside, among
    # the sheets of the source that has the same files.
    beside: int | None = None

    @property
    def sheet(self) -> Sheet:
        """The table in use."""
        return self.sheets[self.chosen]

    def noting(self, notes: Sequence[Notice]) -> Source:
        """With more to say of the table in use, which is kept with it."""
        if not notes:
            return self
        cells = self.sheet.cells
        sheet = replace(
            self.sheet, cells=replace(cells, table=replace(cells.table, notes=(*cells.table.notes, *notes)))
        )
        return replace(self, sheets=(*self.sheets[: self.chosen], sheet, *self.sheets[self.chosen + 1 :]))

    @property
    def table_names(self) -> list[str]:
        """What to call each table."""
        return [sheet.cells.table.name or f"Table {number}" for number, sheet in enumerate(self.sheets, 1)]
