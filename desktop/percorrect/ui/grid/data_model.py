"""The Data sheet: one source's table as it came, with the user's edits."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from percorrect.core import progress
from percorrect.core.arrays import every_row
from percorrect.core.reasons import Reason
from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints, Mask, Table
from percorrect.document.cells import Cells
from percorrect.document.sources import Sheet
from percorrect.document.value import Change
from percorrect.edits import cells as edits
from percorrect.edits import saving
from percorrect.edits.cells import Block
from percorrect.edits.saved_cells import Fate
from percorrect.formats.layout import is_value
from percorrect.interpret.calculated import Calculator, grid_of
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.source import Interpretation
from percorrect.interpret.values import formulas
from percorrect.interpret.values.vectors import FLAG, SIGNS, Values
from percorrect.report import wording
from percorrect.ui.grid.arrangement import Arrangement, containing, sorted_rows
from percorrect.ui.grid.model import Amounts, Heading, Look, SheetModel, edit_note
from percorrect.ui.state.store import Store

_NO_SHEET = Sheet(Cells.of(Table((), ())))
_CLICK = "Click to set the role, sort, filter, hide or freeze."
_UNSAVED = {Fate.LEFT_OUT, Fate.CODES, Fate.IDS}
_SAVED = {
    Fate.LEFT_OUT: "Its text is not saved or exported, since a log can hold secrets. Keep it from this menu.",
    Fate.CODES: "Its text is saved only as codes, since a log can hold secrets. Keep it from this menu.",
    Fate.IDS: "Its sentences are saved only as codes, since a log can hold secrets. Keep them from this menu.",
    Fate.SHORT_LABELS: "Of a long text, only the first words are saved. Keep it from this menu.",
    Fate.FIGURES: "Its figures, flags and dates are saved, and no other text.",
    Fate.KINDS: "Each error is saved as its kind, without its text.",
}


class DataModel(SheetModel):
    """A last, blank row takes a new one. An edit shows at once, even while a large table is still being read again."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        # Which source is shown, how it was last read, and its cells as they are now.
        self.shown = 0
        self.source: Interpretation | None = None
        self._sheet, self.grid = _NO_SHEET, grid_of(_NO_SHEET)
        # The position in the grid of each row on the sheet, and the id of each column.
        self.rows: Ints = np.empty(0, np.intp)
        self.columns: list[int] = []
        self.fates: saving.Fates = {}
        self._flaws: dict[int, Reason] = {}
        self._arrangements: WeakKeyDictionary[Table, Arrangement] = WeakKeyDictionary()
        self._is_arranged = True
        self._headed: object = None
        self._calculated: dict[tuple[int, range], list[tuple[str, str]]] = {}

    @property
    def arrangement(self) -> Arrangement:
        """How the table is sorted, and which of its rows and columns are shown. Call `rearranged` after a change."""
        return self._arrangements.setdefault(self.grid.cells.table, Arrangement())

    def rearranged(self) -> None:
        """Have the next `follow` take up a changed arrangement."""
        self._is_arranged = False

    def follow(self) -> None:
        self.report = self.store.report
        sources = self.report.sources
        self.shown = max(0, min(self.shown, len(sources) - 1))
        source = sources[self.shown] if sources else None
        sheet, grid = (source.source.sheet, source.grid) if source else (_NO_SHEET, grid_of(_NO_SHEET))
        if source and edits.latest_cells(self.store.document, source) is not grid.cells:
            sheet = self.store.document.sources[self.shown].sheet
            grid = self.grid if self._sheet is sheet else grid_of(sheet)
        if source is self.source and grid is self.grid and self._is_arranged:
            return
        arrangement = self._arrangements.setdefault(grid.cells.table, Arrangement())
        has_same_rows = grid.cells.table is self.grid.cells.table and grid.cells.rows == self.grid.cells.rows
        rows = self.rows if has_same_rows and self._is_arranged else arrangement.rows(grid.ids)
        columns = [column for column in grid.titles if column not in arrangement.hidden] or list(grid.titles)
        if source is not self.source:
            self.fates = saving.fates(self.report.document, source) if source else {}

        def swap() -> None:
            self.source, self._sheet, self.grid, self._flaws = source, sheet, grid, grid.flaws()
            self.rows, self.columns, self._calculated, self._is_arranged = rows, columns, {}, True
            name = source.columns.roles.columns.get(Role.NAME) if source else None
            self.name_column = columns.index(name) if name is not None and name in columns else 0
            last = arrangement.frozen
            self.frozen = range(columns.index(last) + 1) if last is not None and last in columns else None

        headings = self._headings(source, grid, columns, arrangement) if source else []
        self._swap(len(rows) + 1 if source else 0, headings, swap)

    def _headings(
        self, source: Interpretation, grid: Grid, columns: list[int], arrangement: Arrangement
    ) -> list[Heading]:
        """An edit to a wide table leaves the other columns' headings as they were."""
        cells, before, read, first = grid.cells, self.grid.cells, source.columns, grid.ids[:8].tolist()
        roles = read.roles.columns, read.roles.groupings, source.metric_columns
        state = cells.table, cells.columns, roles, self.fates, read.sheet.where, read.sheet.kept, arrangement.sorted_by
        known = dict(zip(self.columns, self.headings, strict=True)) if state == self._headed else {}
        self._headed, unsettled = state, {*cells.edits, *cells.formulas, *before.edits, *before.formulas}
        by, direction = arrangement.sorted_by or (None, 0)
        roles_held = {*read.roles.columns.values(), *read.roles.groupings, *(source.metric_columns or ())}

        def heading(column: int) -> Heading:
            role = (column in roles_held and source.role_of(column)) or Role.IGNORE
            fate, title = self.fates.get(column, Fate.WHOLE), grid.title(column)
            formula = formulas.shown(cells, column) if column in cells.formulas else ""
            figures = role is not Role.NAME and (bool(formula) or _has_figures(cells, first, column))
            marks = column in read.sheet.where, fate in _UNSAVED, column in read.sheet.kept
            note = ", ".join([role.label, *compress(("filtered", "not saved", "kept"), marks)])
            about = title, formula, f"Role: {role.label}. {_CLICK}", _SAVED.get(fate)
            return Heading(title, "\n".join(filter(None, about)), figures, f"{note} ▾", direction * (by == column))

        return [(column not in unsettled and known.get(column)) or heading(column) for column in columns]

    @property
    def _reading(self) -> Interpretation | None:
        """The source's reading, if its rows are the ones that are shown."""
        return self.source if self.source and self.source.grid is self.grid and not self.source.metric_columns else None

    def ids(self, rows: Ints | slice) -> Ints:
        """The ids of the rows at these positions, without the blank one."""
        return self.grid.ids[self.rows[rows if isinstance(rows, slice) else rows[rows < len(self.rows)]]]

    def _problems(self, rows: Ints, column: int) -> list[str]:
        """Why the cells at these positions of the grid are not used, or ""."""
        problems = self._reading.findings.problems.get(column) if self._reading else None
        if problems is None and not self._flaws:
            return [""] * len(rows)
        own = [None] * len(rows) if problems is None else problems[rows].tolist()
        return [wording.because(self._flaws.get(at) or found) for at, found in zip(rows.tolist(), own, strict=True)]

    def _count(self, rows: Ints) -> list[bool]:
        """Whether the rows at these positions are among those that are ranked."""
        if not self._reading or len(ranked := self._reading.columns.rows) == len(self.grid):
            return [True] * len(rows)
        return list(np.searchsorted(ranked, rows, "right") > np.searchsorted(ranked, rows))

    def _texts(self, column: int, rows: range) -> list[tuple[str, str]]:
        """Each cell's text, and the cause of a formula's error. Only these rows are calculated."""
        cells, ids = self.grid.cells, self.ids(slice(rows.start, rows.stop))
        if column not in cells.formulas:
            return [(text, "") for text in cells.texts(ids, column)]
        if (column, rows) not in self._calculated:
            if len(self._calculated) > 200:
                self._calculated.clear()
            calculator = Calculator.for_rows(self._sheet, ids)
            texts, faults = calculator.cells(column).texts(), calculator.values(column).faults
            causes = [""] * len(ids) if faults is None else [fault.cause if fault else "" for fault in faults]
            self._calculated[column, rows] = list(zip(texts, causes, strict=True))
        return self._calculated[column, rows]

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        cells, column = self.grid.cells, self.columns[column]
        used, looks = bool(self.source and self.source.role_of(column)), []
        fill = "computed" if column in cells.formulas else ""
        at, edits = self.rows[rows.start : rows.stop], cells.edits.get(column, {})
        each = self.grid.ids[at].tolist(), self._texts(column, rows), self._problems(at, column), self._count(at)
        for row_id, (text, cause), problem, counts in zip(*each, strict=True):
            if cause or problem:
                looks.append(Look(text[:300], "bad", "error", mark="bad"))
            else:
                ink = "faint" if not counts else "text" if used or fill else "muted"
                looks.append(Look(text[:300], ink, fill, mark="edited" if row_id in edits else ""))
        return looks + [Look(fill=fill)] * (len(rows) - len(looks))

    def row_number(self, row: int) -> str:
        return str(self.rows[row] + 1) if row < len(self.rows) else "+"

    def _positions(self, rows: Ints) -> Callable[[], Ints]:
        """A function, safe on any thread, that gives where these rows of the sheet are in the grid."""
        shown = self.rows
        return lambda: shown[rows[rows < len(shown)]]

    def copier(self, rows: Ints, columns: Sequence[int]) -> Callable[[], list[Column]]:
        grid, ids, positions = self.grid, [self.columns[column] for column in columns], cache(self._positions(rows))
        return lambda: [grid.column(column).take(positions()) for column in ids]

    def adder(self, rows: Ints, column: int) -> Callable[[], Amounts]:
        sheet, grid, column, positions = self._sheet, self.grid, self.columns[column], self._positions(rows)

        def amounts() -> Amounts:
            values = _values(sheet, grid, column, positions())
            known = ~np.isnan(values.number)
            summed = known & (values.sign != FLAG)
            signs = {SIGNS[sign] for sign in np.flatnonzero(np.bincount(values.sign[summed]))}
            filled = known | values.is_word | (False if values.faults is None else values.faults.astype(bool))
            return Amounts(int(filled.sum()), values.number[summed], signs)

        return amounts

    def sorter(self, column: int, direction: int) -> Callable[[], Ints]:
        """A function, safe on any thread, that gives the rows' ids in a column's order. Equals keep their order."""
        sheet, grid, before = self._sheet, self.grid, Arrangement(order=self.arrangement.order)

        def order() -> Ints:
            values, rows = _values(sheet, grid, column, every_row(len(grid))), before.rows(grid.ids)
            return grid.ids[sorted_rows(values.number, values.text if values.is_word.any() else None, direction, rows)]

        return order

    def edit_text(self, row: int, column: int) -> str | None:
        cells, column = self.grid.cells, self.columns[column]
        if column in cells.formulas:
            return formulas.shown(cells, column)
        return cells.text(int(self.grid.ids[self.rows[row]]), column) if row < len(self.rows) else ""

    def tooltip(self, row: int, column: int) -> str:
        if row >= len(self.rows):
            return "Type here to add a row."
        cells, at, column = self.grid.cells, self.rows[row : row + 1], self.columns[column]
        row_id, (text, cause) = int(self.grid.ids[at[0]]), self._texts(column, range(row, row + 1))[0]
        lines = [
            formulas.shown(cells, column) if column in cells.formulas else text if len(text) > 24 else "",
            cause or (f"Not used: {problem}." if (problem := self._problems(at, column)[0]) else ""),
            edit_note(cells.original(row_id, column)) if cells.edited(row_id, column) else "",
            "" if self._count(at)[0] or not text else "This row is filtered out of the ranking.",
        ]
        return "\n".join(filter(None, lines))

    def explanation(self, row: int, column: int) -> str:
        return next((cause for _, cause in self._texts(self.columns[column], range(row, row + 1))), "")

    def filled(self, column: int) -> Mask:
        return np.append(self.grid.column(self.columns[column]).filled[self.rows], False)

    def writer(self) -> Callable[[Block], Change]:
        analysis, index, ids, rows, columns = self.report.analysis, self.shown, self.grid.ids, self.rows, self.columns
        return lambda block: lambda document: edits.write_data(document, analysis, index, ids[rows], columns, block)

    def finder(self, text: str) -> Callable[[], Ints]:
        grid, rows, columns = self.grid, self.rows, self.columns

        def has_text(column: int) -> Mask:
            progress.report("Finding")
            return containing(grid.column(column), text)[rows]

        return lambda: np.flatnonzero(np.column_stack(list(map(has_text, columns))))


def _values(sheet: Sheet, grid: Grid, column: int, rows: Ints) -> Values:
    """At these positions of the grid."""
    if len(rows) <= 1_000:
        return Calculator.for_rows(sheet, grid.ids[rows]).values(column)
    return Calculator(sheet, lambda own: grid.column(own).take(rows), len(rows)).values(column)


def _has_figures(cells: Cells, first: list[int], column: int) -> bool:
    """Whether a column holds mostly figures, going by its `first` rows if it has been edited."""
    if column < len(cells.table.columns) and column not in cells.edits:
        own = cells.table.columns[column]
        return own.memo("mostly figures", lambda: _are_figures(own.sample[:5]))
    return _are_figures([cells.text(row, column) for row in first])


def _are_figures(texts: list[str]) -> bool:
    return sum(map(is_value, texts)) > sum(map(bool, texts)) / 2
