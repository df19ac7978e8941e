"""The Data sheet: one source's table as it came, with the user's edits."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from percorrect.core.roles import Role
from percorrect.core.table import Ints, Mask
from percorrect.document.value import Document
from percorrect.edits import editing
from percorrect.formats.layout import is_value
from percorrect.interpret.columns.view import View
from percorrect.ui.grid.model import Block, Change, Heading, Look, SheetModel, edit_note
from percorrect.ui.state.store import Store


class DataModel(SheetModel):
    """A last, blank row takes a new one."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        # Which source is shown.
        self.place = 0
        self.view: View | None = None
        self._flaws: dict[int, str] = {}

    def follow(self) -> None:
        self.report = self.store.report
        views = self.report.analysis.reading.views
        self.place = max(0, min(self.place, len(views) - 1))
        view = views[self.place] if views else None
        if view is self.view:
            return

        def swap() -> None:
            self.view, self._flaws = view, view.flaws() if view else {}
            name = view.roles.columns.get(Role.NAME) if view else None
            self.name_column = view.cells.columns.index(name) if view and name is not None else 0

        self._swap(
            len(view.ids) + 1 if view else 0, [self._heading(view, c) for c in view.titles] if view else [], swap
        )

    @staticmethod
    def _heading(view: View, column: int) -> Heading:
        role = view.roles.of(column) or Role.IGNORE
        cells = [view.cells.text(row, column) for row in view.ids[:8].tolist()]
        figures = sum(map(is_value, cells)) > sum(map(bool, cells)) / 2 and role is not Role.NAME
        note = f"{role.label}{', filtered' if column in view.sheet.where else ''} ▾"
        about = f"{view.cells.title(column)}\nRole: {role.label}. Click to set the role, or to filter by this column."
        return Heading(view.cells.title(column), about, figures, note)

    def _problem(self, row: int, column: int) -> str:
        assert self.view
        problems = self.view.problems.get(column)
        return self._flaws.get(row) or ("" if problems is None else problems[row])

    def _counts(self, row: int) -> bool:
        assert self.view
        at = np.searchsorted(self.view.rows, row)
        return bool(at < len(self.view.rows) and self.view.rows[at] == row)

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        assert self.view
        cells, column = self.view.cells, self.view.cells.columns[column]
        used, looks = self.view.roles.of(column) is not None, []
        for row, row_id in zip(rows, self.view.ids[rows.start : rows.stop].tolist(), strict=False):
            problem = self._problem(row, column)
            ink = "bad" if problem else "faint" if not self._counts(row) else "text" if used else "muted"
            mark = "bad" if problem else "edited" if cells.edited(row_id, column) else ""
            looks.append(Look(cells.text(row_id, column)[:300], ink, "error" if problem else "", mark=mark))
        return looks + [Look()] * (len(rows) - len(looks))

    def copier(self, rows: Ints, columns: Sequence[int]) -> Callable[[], list[list[str]]]:
        view = self.view
        assert view
        ids, rows = [view.cells.columns[column] for column in columns], rows[rows < len(view.ids)]
        return lambda: [list(row) for row in zip(*(view.column_by_id(c).take(rows).texts() for c in ids), strict=True)]

    def edit_text(self, row: int, column: int) -> str | None:
        assert self.view
        cells = self.view.cells
        return cells.text(int(self.view.ids[row]), cells.columns[column]) if row < len(self.view.ids) else ""

    def tooltip(self, row: int, column: int) -> str:
        assert self.view
        if row >= len(self.view.ids):
            return "Type here to add a row."
        cells, row_id, column = self.view.cells, int(self.view.ids[row]), self.view.cells.columns[column]
        text, original = cells.text(row_id, column), cells.original(row_id, column)
        lines = [
            text if len(text) > 24 else "",
            f"Not used: {problem}." if (problem := self._problem(row, column)) else "",
            edit_note(original) if cells.edited(row_id, column) else "",
            "" if self._counts(row) or not text else "This row is filtered out of the ranking.",
        ]
        return "\n".join(filter(None, lines))

    def filled(self, column: int) -> Mask:
        assert self.view
        return np.append(self.view.column_by_id(self.view.cells.columns[column]).filled, False)

    def writer(self) -> Callable[[Block], Change]:
        view = self.view
        assert view
        return lambda block: partial(_write, view, block)

    def anchor(self, rows: Ints) -> Callable[[], Ints]:
        """As in a spreadsheet, the cursor keeps its position here."""
        return lambda: np.minimum(rows, self.rowCount() - 1)

    def matches(self, text: str) -> Ints:
        assert self.view
        columns = self.view.cells.columns
        found = [self.view.column_by_id(column).test("match_substring", text, ignore_case=True) for column in columns]
        return np.flatnonzero(np.column_stack(found))


def _write(view: View, block: Block, document: Document) -> Document:
    """Cells beyond the table's edges get new rows and columns."""
    size, columns = len(view.ids), list(view.cells.columns)
    filled = [cell for cell, text in block.items() if text]
    added: list[int] = []
    if (extra := max((row + 1 for row, _ in filled), default=0) - size) > 0:
        document, added = editing.add_rows(document, view, extra)
    while len(columns) <= max((column for _, column in filled), default=0):
        document, new = editing.insert_column(document, view.place, len(columns))
        columns.append(new)
    texts = {
        (int(view.ids[row]) if row < size else added[row - size], columns[column]): (
            editing.typed_in(view, columns[column], text) if column < len(view.titles) else text
        )
        for (row, column), text in block.items()
        if row < size + len(added) and column < len(columns)
    }
    return editing.set_cells(document, view.place, texts)
