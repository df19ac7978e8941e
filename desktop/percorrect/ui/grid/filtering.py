"""The dialog that filters a table by a column's values."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from percorrect.core.figures import shorten
from percorrect.interpret.columns.answers import keeping
from percorrect.interpret.source import Interpretation
from percorrect.ui.controls.prompts import ok_and_cancel
from percorrect.ui.state.store import Store

_MOST_VALUES = 2_000
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def ask_filter(parent: QWidget, store: Store, source: Interpretation, column: int) -> None:
    """Ask which of a column's values to keep."""
    grid = source.columns.grid if column in source.columns.grid.titles else source.grid
    title = shorten(grid.title(column))
    if len(grid.column(column).distinct) > _MOST_VALUES:
        store.failed.emit(f"“{title}” has more than {_MOST_VALUES:,} different values, too many to pick from.")
        return
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(f"Filter by {title}")
    search, everything, choices = QLineEdit(), QCheckBox("&All"), QListWidget()
    search.setPlaceholderText("Search")
    search.setAccessibleName("Search the values")
    choices.setAccessibleName("Values to keep")
    kept = source.columns.sheet.where.get(column)
    items: dict[str, QListWidgetItem] = {}
    for value, rows in sorted(grid.values(column).items()):
        items[value] = QListWidgetItem(f"{shorten(value) or '(blank)'}  ({rows:,})", choices)
        items[value].setCheckState(_ON if kept is None or value.casefold() in map(str.casefold, kept) else _OFF)

    def tick(wanted: Callable[[str], bool], *, hide: bool = False) -> None:
        for value, item in items.items():
            item.setCheckState(_ON if wanted(value) else _OFF)
            item.setHidden(hide and not wanted(value))

    def accept() -> None:
        values = tuple(value for value, item in items.items() if item.checkState() == _ON)
        chosen = None if len(values) == len(items) else values
        store.change(
            "Filter",
            partial(
                keeping,
                source=source.index,
                column=column,
                values=chosen,
                benchmark=column in source.columns.roles.groupings,
            ),
        )

    everything.setChecked(kept is None)
    everything.toggled.connect(lambda on: tick(lambda _: on))
    search.textEdited.connect(lambda text: tick(lambda value: text.casefold() in value.casefold(), hide=True))
    dialog.accepted.connect(accept)
    layout = QVBoxLayout(dialog)
    for widget in (search, everything, choices, ok_and_cancel(dialog, dialog.accept)):
        layout.addWidget(widget)
    dialog.open()
