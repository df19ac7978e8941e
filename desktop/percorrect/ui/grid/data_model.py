"""The Data sheet: one source's table as it came, with the user's edits."""

from collections.abc import Callable, Sequence

import numpy as np

from percorrect.core.reasons import Reason
from percorrect.core.roles import Role
from percorrect.core.table import Ints, Mask, Table
from percorrect.document.cells import Cells
from percorrect.document.value import Change
from percorrect.edits import cells as edits
from percorrect.edits.cells import Block
from percorrect.formats.layout import is_value
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.source import Interpretation
from percorrect.report import wording
from percorrect.ui.grid.model import Heading, Look, SheetModel, edit_note
from percorrect.ui.state.store import Store


class DataModel(SheetModel):
    """A last, blank row takes a new one. An edit shows at once, even while a large table is still being read again."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        # Which source is shown, how it was last read, and its cells as they are now.
        self.shown = 0
        self.source: Interpretation | None = None
        self.grid = Grid.of(Cells.of(Table((), ())))
        self._flaws: dict[int, Reason] = {}

    def follow(self) -> None:
        self.report = self.store.report
        sources, latest = self.report.sources, self.store.document.sources
        self.shown = max(0, min(self.shown, len(sources) - 1))
        source = sources[self.shown] if sources else None
        grid = source.grid if source else Grid.of(Cells.of(Table((), ())))
        for cells in (own.sheet.cells for own in latest[self.shown : self.shown + 1]):
            if cells is not grid.cells and cells.table is grid.cells.table:
                grid = self.grid if self.grid.cells is cells else Grid.of(cells)
        if source is self.source and grid is self.grid:
            return

        def swap() -> None:
            self.source, self.grid, self._flaws = source, grid, grid.flaws()
            name = source.columns.roles.columns.get(Role.NAME) if source else None
            self.name_column = grid.cells.columns.index(name) if name in grid.titles and name is not None else 0

        headings = [_heading(source, grid, column) for column in grid.titles] if source else []
        self._swap(len(grid) + 1 if source else 0, headings, swap)

    @property
    def _reading(self) -> Interpretation | None:
        """The source's reading, if its rows are the ones that are shown."""
        return self.source if self.source and self.source.columns.grid is self.grid else None

    def _problem(self, row: int, column: int) -> str:
        problems = self._reading.findings.problems.get(column) if self._reading else None
        return wording.because(self._flaws.get(row) or (None if problems is None else problems[row]))

    def _counts(self, row: int) -> bool:
        if not self._reading:
            return True
        rows = self._reading.columns.rows
        at = np.searchsorted(rows, row)
        return bool(at < len(rows) and rows[at] == row)

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        cells, column = self.grid.cells, self.grid.cells.columns[column]
        used, looks = bool(self.source and self.source.role_of(column)), []
        for row, row_id in zip(rows, self.grid.ids[rows.start : rows.stop].tolist(), strict=False):
            problem = self._problem(row, column)
            ink = "bad" if problem else "faint" if not self._counts(row) else "text" if used else "muted"
            mark = "bad" if problem else "edited" if cells.edited(row_id, column) else ""
            looks.append(Look(cells.text(row_id, column)[:300], ink, "error" if problem else "", mark=mark))
        return looks + [Look()] * (len(rows) - len(looks))

    def copier(self, rows: Ints, columns: Sequence[int]) -> Callable[[], list[list[str]]]:
        grid = self.grid
        ids, rows = [grid.cells.columns[column] for column in columns], rows[rows < len(grid)]
        return lambda: [list(row) for row in zip(*(grid.column(c).take(rows).texts() for c in ids), strict=True)]

    def edit_text(self, row: int, column: int) -> str | None:
        cells = self.grid.cells
        return cells.text(int(self.grid.ids[row]), cells.columns[column]) if row < len(self.grid) else ""

    def tooltip(self, row: int, column: int) -> str:
        if row >= len(self.grid):
            return "Type here to add a row."
        cells, row_id, column = self.grid.cells, int(self.grid.ids[row]), self.grid.cells.columns[column]
        text, original = cells.text(row_id, column), cells.original(row_id, column)
        lines = [
            text if len(text) > 24 else "",
            f"Not used: {problem}." if (problem := self._problem(row, column)) else "",
            edit_note(original) if cells.edited(row_id, column) else "",
            "" if self._counts(row) or not text else "This row is filtered out of the ranking.",
        ]
        return "\n".join(filter(None, lines))

    def filled(self, column: int) -> Mask:
        return np.append(self.grid.column(self.grid.cells.columns[column]).filled, False)

    def writer(self) -> Callable[[Block], Change]:
        analysis, index, cells = self.report.analysis, self.shown, self.grid.cells
        return lambda block: lambda document: edits.write_data(document, analysis, index, cells, block)

    def anchor(self, rows: Ints) -> Callable[[], Ints]:
        """As in a spreadsheet, the cursor keeps its position here."""
        return lambda: np.minimum(rows, self.rowCount() - 1)

    def matches(self, text: str) -> Ints:
        found = [
            self.grid.column(column).test("match_substring", text, ignore_case=True) for column in self.grid.titles
        ]
        return np.flatnonzero(np.column_stack(found))


def _heading(source: Interpretation, grid: Grid, column: int) -> Heading:
    role = source.role_of(column) or Role.IGNORE
    cells = [grid.cells.text(row, column) for row in grid.ids[:8].tolist()]
    figures = sum(map(is_value, cells)) > sum(map(bool, cells)) / 2 and role is not Role.NAME
    note = f"{role.label}{', filtered' if column in source.columns.sheet.where else ''} ▾"
    about = f"{grid.title(column)}\nRole: {role.label}. Click to set the role, or to filter by this column."
    return Heading(grid.title(column), about, figures, note)
