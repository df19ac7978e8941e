"""One source as it is being read: its columns by role, the rows that count, and what is wrong in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from percorrect.core.figures import count, listing, shorten
from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints, Mask
from percorrect.document.value import HEADER, Document, Source
from percorrect.economics.candidates import Texts
from percorrect.interpret.columns import roles
from percorrect.interpret.notices import Choice, Entry, Level, Notice
from percorrect.interpret.values import numbers
from percorrect.interpret.values.labels import read_labels
from percorrect.interpret.values.numbers import Numbers

MOST_CHOICES = 60
_DECIMAL_ROLES = (Role.RATE, Role.ERROR_RATE, Role.COST, Role.ERROR_BAR, Role.LATENCY)


class View:
    """Columns cover every row, so that scales are settled for the whole of them; `rows` are those to rank."""

    def __init__(self, source: Source, place: int = 0, label: str = "") -> None:
        self.source, self.place, self.sheet, self.cells = source, place, source.sheet, source.sheet.cells
        self._label = label
        self._columns: dict[int, Column] = {}
        self.notices: list[Notice] = []
        # Column id to the reason, or "", for each row.
        self.problems: dict[int, Texts] = {}
        self.ids = self.cells.row_ids()
        self.titles = {column: self.cells.text(HEADER, column) for column in self.cells.columns}
        self.roles = roles.assign(self.titles, self.column_by_id, self.sheet.roles)
        self.rows: Ints = np.empty(0, np.intp)
        self.filtered_out = 0

    def column_by_id(self, column: int) -> Column:
        """A column with its edits."""
        if column not in self._columns:
            self._columns[column] = self.cells.column(column)
        return self._columns[column]

    def __contains__(self, role: Role) -> bool:
        return role in self.roles.columns

    def __getitem__(self, role: Role) -> Column:
        return self.column_by_id(self.roles.columns[role])

    def header(self, role: Role) -> str:
        """The header of a role's column, or ""."""
        return self.titles[self.roles.columns[role]] if role in self else ""

    def quoted(self, column: int | Role) -> str:
        """A column's title as it stands in a sentence."""
        return f"“{shorten(self.cells.title(self.roles.columns[column] if isinstance(column, Role) else column))}”"

    def unused(self) -> list[int]:
        """The columns that have no role."""
        return [column for column in self.titles if self.roles.of(column) is None]

    def tell_guess(self, role: Role, what: str) -> None:
        """Say which column was taken for a role, and offer the others that could have it."""
        choices = self.role_choices(role, self.roles.others.get(role, []))
        text = f"{what} read from {self.quoted(role)}."
        self.tell(Level.ASSUMPTION, text, choices, option=f"--column {role}=HEADER")

    def kept(self, role: Role) -> Column:
        """A role's cells in the rows to rank, all empty if no column has the role."""
        return self[role].take(self.rows) if role in self else Column.repeat("", len(self.rows))

    def edited(self, role: Role) -> Mask:
        """Which of a role's cells the user changed."""
        return np.isin(self.ids, list(self.cells.edits.get(self.roles.columns.get(role, -1), ())))

    def numbers(self, column: int | Role, *, counts: bool = False) -> Numbers:
        """A column's figures, with unreadable cells marked."""
        place = self.roles.columns[column] if isinstance(column, Role) else column
        cells = self.column_by_id(place)
        found = numbers.read_numbers(cells, None if counts else self.decimal_mark(place))
        if found.has("problem"):
            self.problems.setdefault(place, found.part("problem"))
        return found

    def decimal_mark(self, column: int) -> str:
        """A column's decimal mark. Asks for it if figures depend on it and nothing proves it."""
        cells = self.column_by_id(column)
        neighbours = (self[role] for role in _DECIMAL_ROLES if role in self)
        mark = self.sheet.decimal_mark or numbers.settle_mark(cells, neighbours, typed=self.cells.table.typed)
        if not mark and (cell := numbers.first_unsure(cells)):
            choices = (self.choice("Decimal point", decimal_mark="."), self.choice("Decimal comma", decimal_mark=","))
            text = f"{self.quoted(column)} has “{shorten(cell)}”. Is the decimal mark a point or a comma?"
            self.tell(Level.QUESTION, text, choices, option="--decimal point or --decimal comma")
        return mark

    def flag(self, role: Role, where: Mask, why: str) -> None:
        """Mark cells that are readable but impossible."""
        if where.any():
            reasons = self.problems.setdefault(self.roles.columns[role], np.full(len(self.ids), "", object))
            rows = np.flatnonzero(where & (reasons == ""))
            reasons[rows] = [f"“{shorten(cell, 40)}” {why}" for cell in self[role].take(rows).texts()]

    def flaws(self) -> dict[int, str]:
        """Rows whose cells may be under the wrong headers, by position, until the user has corrected them."""
        flawed = self.cells.table.flaws
        corrected = {row for edits in self.cells.edits.values() for row in edits} if flawed else set()
        rows = np.flatnonzero(np.isin(self.ids, list(flawed.keys() - corrected)))
        return {row: flawed[self.ids[row]] for row in rows.tolist()}

    def tell(self, level: Level, text: str, choices: tuple[Choice, ...] = (), **more: Any) -> None:
        """Add a notice about this source, once."""
        text = f"{self._label}: {text}" if self._label else text
        if all(notice.text != text for notice in self.notices):
            self.notices.append(Notice(level, text, choices, **more))

    def choice(self, label: str, **changes: Any) -> Choice:
        """An answer that changes how this table is read."""
        return Choice(label, partial(Document.with_sheet, place=self.place, **changes))

    def entry(self, label: str, setting: str) -> Entry:
        """An answer that gives one of this table's settings a number."""
        return Entry(label, partial(_set_number, place=self.place, setting=setting))

    def role_choices(self, role: Role, columns: list[int]) -> tuple[Choice, ...]:
        """Answers that give a role to one of these columns."""
        change = partial(Document.with_role, place=self.place, role=role.value)
        return tuple(Choice(self.cells.title(c), partial(change, column=c)) for c in columns[:MOST_CHOICES])

    def values(self, column: int, among: Mask | None = None) -> dict[str, int]:
        """A column's distinct values, whatever their letter case, with the number of rows that have each."""
        codes, distinct = self.column_by_id(column).coded
        rows = np.bincount(codes if among is None else codes[among], minlength=len(distinct))
        spellings: dict[str, str] = {}
        found: dict[str, int] = {}
        for text, times in zip(distinct.texts(), rows.tolist(), strict=True):
            if times:
                first = spellings.setdefault(text.casefold(), text)
                found[first] = found.get(first, 0) + times
        return found

    @property
    def has_tokens(self) -> bool:
        """Whether the table splits its tokens into input and output, without which they cannot be priced."""
        return Role.INPUT_TOKENS in self and Role.OUTPUT_TOKENS in self

    def token_models(self) -> list[str]:
        """The models whose tokens can be priced."""
        counted = self.has_tokens and Role.NAME in self
        return list(filter(None, read_labels(self[Role.NAME])[1])) if counted else []

    def filtering(self, column: int, values: tuple[str, ...] | None) -> Callable[[Document], Document]:
        """The change that keeps only these values. A task count given for one benchmark does not hold for the next."""
        place, is_benchmark = self.place, column in self.roles.groupings

        def change(document: Document) -> Document:
            document = document.with_filter(place, column, values)
            return document.with_sheet(place, tasks=None) if is_benchmark else document

        return change

    def select_rows(self) -> None:
        """Apply the filters, and keep to one benchmark."""
        used = [self[role].filled for role in self.roles.columns]
        present: Mask = np.logical_or.reduce(used) if used else np.zeros(len(self.ids), bool)
        keep = present.copy()
        where = {column: values for column, values in self.sheet.where.items() if column in self.titles}
        for column, values in where.items():
            keep &= self._has(column, values)
            if column not in self.roles.groupings:
                clear = Choice("Show all", partial(Document.with_filter, place=self.place, column=column, values=None))
                self.tell(Level.ASSUMPTION, f"Only rows where {self.quoted(column)} is {listing(values)}.", (clear,))
        for column in self.roles.groupings:
            keep &= self._one_group(column, keep, where.get(column))
        self.rows = np.flatnonzero(keep)
        self.filtered_out = int(present.sum()) - len(self.rows)

    def _has(self, column: int, values: tuple[str, ...]) -> Mask:
        codes, distinct = self.column_by_id(column).coded
        wanted = {value.casefold() for value in values}
        return np.array([text.casefold() in wanted for text in distinct.texts()], bool)[codes]

    def _one_group(self, column: int, keep: Mask, chosen: tuple[str, ...] | None) -> Mask:
        groups = self.values(column, keep)
        # A row typed in without a benchmark belongs to whichever is shown.
        typed_in = (self.ids >= len(self.cells.table)) & ~self.column_by_id(column).filled
        if typed_in.any():
            groups = self.values(column, keep & ~typed_in)
        offered = list(self.values(column) if chosen else groups)[:MOST_CHOICES]
        choices = tuple(Choice(group or "(blank)", self.filtering(column, (group,))) for group in offered)
        if len(groups) < 2 or (chosen and self.roles.is_run):
            if chosen:
                self.tell(Level.ASSUMPTION, f"Showing {self.quoted(column)}: {listing(chosen)}.", choices)
            return keep
        shown = next(filter(None, groups))
        text = (
            f"{self.quoted(column)} has {count(len(groups), 'value')}, never ranked together. Showing {shorten(shown)}."
        )
        example = f"{self.cells.title(column)}={shown}"
        self.tell(
            Level.QUESTION, text, choices, option=f"--where '{example}' (the values are {listing(list(groups), 12)})"
        )
        return self._has(column, (shown,)) | typed_in

    def describe(self) -> None:
        """Tell of the source's other tables, and of what was left out in reading this one."""
        for note in self.cells.table.notes:
            self.tell(Level.CAUTION, note)
        names = table_names(self.source)
        if len(names) > 1:
            switch = partial(Document.with_source, place=self.place)
            choices = tuple(Choice(name, partial(switch, chosen=n)) for n, name in enumerate(names[:MOST_CHOICES]))
            text = f"Showing “{shorten(names[self.source.chosen])}”, one of {len(names)} tables."
            self.tell(Level.ASSUMPTION, text, choices, option=f"--table NAME or NUMBER ({listing(names, 8)})")


def table_names(source: Source) -> list[str]:
    """What to call each of a source's tables."""
    return [sheet.cells.table.name or f"Table {place}" for place, sheet in enumerate(source.sheets, 1)]


def _set_number(document: Document, number: float, *, place: int, setting: str) -> Document:
    return document.with_sheet(place, **{setting: number})
