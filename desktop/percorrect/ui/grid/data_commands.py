"""What can be done to the Data sheet's rows and columns."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from percorrect.core.figures import count, listing, shorten
from percorrect.core.roles import Role
from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.edits import saving
from percorrect.edits.saved_cells import Fate
from percorrect.ui.controls.bars import Link
from percorrect.ui.controls.widgets import add_item
from percorrect.ui.grid import menus
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.state.jobs import Lane


class DataCommands:
    """Columns go by their position on the sheet. `refresh` shows a changed arrangement."""

    def __init__(self, view: EditableView, model: DataModel, lane: Lane, refresh: Callable[[], None]) -> None:
        self._view, self._model, self._store, self._lane, self._refresh = view, model, model.store, lane, refresh

    def insert_rows(self) -> None:
        """Insert as many rows as are selected, above them."""
        model = self._model
        if len(rows := self._view.selected_rows()):
            at, fresh = np.append(model.rows, len(model.grid))[rows[0]], model.grid.cells.size[0] + np.arange(len(rows))
            model.arrangement.insert(fresh, int(np.append(model.grid.ids, -1)[at]))
            self._store.change("Insert rows", lambda d: editing.insert_rows(d, model.shown, int(at), len(rows))[0])

    def delete_rows(self) -> None:
        """Delete the selected rows, and say which."""
        model, cells = self._model, self._model.grid.cells
        if not (len(ids := model.ids(self._view.selected_rows())) and model.source):
            return
        name = model.source.columns.roles.columns.get(Role.NAME, cells.columns[0])
        names = list(filter(None, dict.fromkeys(cells.text(row, name) for row in ids[:50].tolist())))
        whose = f" of {listing(names, 3)}" if names and len(ids) <= 50 else ""
        if self._store.change("Delete rows", lambda d: editing.delete_rows(d, model.shown, ids)):
            self._store.done.emit(f"Deleted {count(len(ids), 'row')}{whose}.")

    def insert_column(self) -> None:
        """Insert a column after the cursor's, and go to it."""
        model, cursor = self._model, self._view.currentIndex()
        position = model.grid.cells.columns.index(model.columns[cursor.column()]) + 1
        if self._store.change("Insert column", lambda d: editing.insert_column(d, model.shown, position)[0]):
            self._view.go_to(max(cursor.row(), 0), model.columns.index(model.grid.cells.columns[position]))

    def _selected(self) -> list[int]:
        return [self._model.columns[column] for column in sorted(self._view.selected_cells())]

    def delete_columns(self) -> None:
        """Delete the selected columns, and say which."""
        grid, doomed = self._model.grid, self._selected()
        kept = [column for column in grid.titles if column not in doomed]
        if doomed and self._store.change(
            "Delete columns", lambda d: editing.arrange_columns(d, self._model.shown, kept)
        ):
            titles = listing([f"“{shorten(grid.title(column), 40)}”" for column in doomed], 3)
            self._store.done.emit(f"Deleted the {'column' if len(doomed) == 1 else 'columns'} {titles}.")

    def move_column(self, old: int, new: int) -> None:
        """Move a column to another's place, past any hidden ones."""
        model, ids = self._model, list(self._model.grid.cells.columns)
        place = ids.index(model.columns[min(max(new, 0), len(model.columns) - 1)])
        ids.insert(place, ids.pop(ids.index(model.columns[old])))
        self._store.change("Move column", lambda d: editing.arrange_columns(d, model.shown, ids))

    def _arrange(self, **changes: object) -> None:
        vars(self._model.arrangement).update(changes)
        self._model.rearranged()
        self._refresh()

    def sort(self, column: int, direction: int) -> None:
        """Put the rows in a column's order, on this sheet only."""
        model, table, by = self._model, self._model.grid.cells.table, self._model.columns[column]

        def show(order: Ints) -> None:
            self._view.finish_editing()
            if model.grid.cells.table is table:
                self._arrange(order=order, sorted_by=(by, direction))

        self._lane.run("Sorting", model.sorter(by, direction), show, cells=len(model.grid))

    def show_only(self, ids: Ints | None, about: str = "") -> None:
        """Show only the rows with these ids, or all of them."""
        self._arrange(only=ids, about=about, newer=self._model.grid.cells.size[0])

    def reveal(self, column: int) -> None:
        """Show a column, by id, if it is hidden."""
        if column in (hidden := self._model.arrangement.hidden):
            self._arrange(hidden=hidden - {column})

    def left_out(self) -> list[tuple[str, list[Link]]]:
        """What the sheet does not show, with the way back."""
        model = self._model
        sentences: list[tuple[str, list[Link]]] = []
        if model.arrangement.only is not None:
            shown = f"{count(len(model.rows), 'row')} of {model.arrangement.about}."
            sentences.append((shown, [("Show all rows", partial(self.show_only, None))]))
        if hidden := len(model.grid.titles) - len(model.columns):
            sentences.append((f"{count(hidden, 'column')} hidden.", [("Show", partial(self._arrange, hidden=set()))]))
        return sentences

    def fill_column_menu(self, menu: QMenu, place: int) -> None:
        """A column's role, order, visibility and saving."""
        model, arrangement = self._model, self._model.arrangement
        if not (source := model.source):
            return
        column = model.columns[place]
        menus.add_roles(menu.addMenu("Role"), self._store, source, column)
        menus.add_data_column_items(menu, self._store, source, column, self._view)
        is_kept = column in source.source.sheet.kept
        if is_kept or model.fates.get(column, Fate.WHOLE) not in (Fate.WHOLE, Fate.LABELS, Fate.READ_FIGURES):
            keep = partial(saving.keeping, source=source.index, column=column, kept=not is_kept)
            add_item(menu, "Keep its text when saving", partial(self._store.change, "Keep column", keep), is_kept)
        menu.addSeparator()
        for title, direction in (("Sort ascending", 1), ("Sort descending", -1)):
            add_item(menu, title, partial(self.sort, place, direction))
        if arrangement.sorted_by:
            add_item(menu, "Back to the table's order", partial(self._arrange, order=None, sorted_by=None))
        menu.addSeparator()
        chosen = set(self._selected()) if column in self._selected() else {column}
        hide = add_item(menu, "Hide", partial(self._arrange, hidden=arrangement.hidden | chosen))
        hide.setEnabled(len(chosen) < len(model.columns))
        is_last = arrangement.frozen == column
        add_item(menu, "Freeze up to here", partial(self._arrange, frozen=None if is_last else column), is_last)
