"""The options that a source's readings offer, each with the change to the document that it makes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Unpack

from percorrect.core.roles import COST_PART_ROLES, SCORE_ROLES, Role
from percorrect.document.sources import SheetChanges
from percorrect.document.value import Document
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.readings import Answer, Entry, Option

MOST_OPTIONS = 60


def keeping(
    document: Document, source: int, column: int, values: tuple[str, ...] | None, *, benchmark: bool
) -> Document:
    """With only the rows that have these values. A task count given for one benchmark does not hold for the next."""
    sheet = document.sources[source].sheet
    document = document.with_filter(source, column, values).with_sheet(source, pooled=sheet.pooled - {column})
    return document.with_sheet(source, tasks=None) if benchmark and sheet.where.get(column) != values else document


class Answers:
    """For one source, by its index."""

    def __init__(self, source: int, grid: Grid) -> None:
        self._source, self._grid = source, grid

    def setting(self, kind: Answer, value: object, /, **changes: Unpack[SheetChanges]) -> Option:
        """Change how the table is read."""
        return Option(kind, value, lambda document: document.with_sheet(self._source, **changes))

    def column(self, role: Role, column: int) -> Option:
        """Give a role to a column."""
        change = partial(Document.with_role, source=self._source, column=column, role=role)
        return Option(Answer.COLUMN, self._grid.reference(column), change, role, column)

    def columns(self, role: Role, columns: Iterable[int]) -> list[Option]:
        """Give a role to any one of these."""
        return [self.column(role, column) for column in islice(columns, MOST_OPTIONS)]

    def roles(self, kind: Answer, roles: dict[int, Role]) -> Option:
        """Give several columns a role each."""

        def change(document: Document) -> Document:
            for column, role in roles.items():
                document = document.with_role(self._source, column, role)
            return document

        return Option(kind, tuple(map(self._grid.reference, roles)), change, tuple(roles.values()), next(iter(roles)))

    def unit(self, unit: str) -> Option:
        """Say what a cost is for."""
        return self.setting(Answer.UNIT, unit, cost_unit=unit)

    def out_of(self, best: float) -> Option:
        """Say what a perfect score is."""
        return self.setting(Answer.OUT_OF, best, rate_out_of=best)

    def currency(self, code: str) -> Option:
        """Say which currency the amounts are in."""
        return self.setting(Answer.CURRENCY, code, currency=code)

    def keep(self, column: int, value: str, *, benchmark: bool) -> Option:
        """Keep the rows with one value."""
        change = partial(keeping, source=self._source, column=column, values=(value,), benchmark=benchmark)
        return Option(Answer.KEEP, value, change, self._grid.reference(column))

    def all_rows(self, column: int) -> Option:
        """Take a filter away."""
        change = partial(keeping, source=self._source, column=column, values=None, benchmark=False)
        return Option(Answer.ALL_ROWS, self._grid.reference(column), change)

    def pool(self, columns: Sequence[int]) -> Option:
        """Add up the rows that differ only in these columns."""

        def change(document: Document) -> Document:
            sheet = document.sources[self._source].sheet
            where = {column: values for column, values in sheet.where.items() if column not in columns}
            return document.with_sheet(self._source, pooled=sheet.pooled | set(columns), where=where)

        return Option(Answer.POOL, tuple(map(self._grid.reference, columns)), change)

    def apart(self, columns: Sequence[int]) -> Option:
        """Rank the rows that differ in these columns as different things."""
        ignoring = self.roles(Answer.APART, dict.fromkeys(columns, Role.IGNORE))

        def change(document: Document) -> Document:
            pooled = document.sources[self._source].sheet.pooled - set(columns)
            return ignoring.change(document).with_sheet(self._source, pooled=pooled)

        return replace(ignoring, change=change)

    def group(self, benchmark: str) -> Option:
        """Use one benchmark's columns, in place of any that were picked singly."""

        def change(document: Document) -> Document:
            sheet = document.sources[self._source].sheet
            measures = {*SCORE_ROLES, *COST_PART_ROLES, Role.COST}
            roles = {column: role for column, role in sheet.roles.items() if role not in measures}
            tasks = sheet.tasks if sheet.benchmark in (None, benchmark) else None
            return document.with_sheet(self._source, benchmark=benchmark, roles=roles, tasks=tasks)

        return Option(Answer.GROUP, benchmark, change)

    def table(self, index: int, name: str) -> Option:
        """Use one of the source's tables."""
        return Option(Answer.TABLE, name, partial(Document.with_table, source=self._source, chosen=index), index + 1)

    @property
    def any_tasks(self) -> Entry:
        """Type the number of tasks."""
        return Entry(Answer.TASKS, lambda document, number: document.with_sheet(self._source, tasks=number))

    @property
    def any_out_of(self) -> Entry:
        """Type the perfect score."""
        return Entry(Answer.OUT_OF, lambda document, number: document.with_sheet(self._source, rate_out_of=number))
