"""The few dialogs: a line of text, a column's values, a file name, and whether to save."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from percorrect.core.figures import shorten
from percorrect.interpret.columns.view import View
from percorrect.ui.state.store import Store

_MOST_VALUES = 2_000
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def ask_text(parent: QWidget, title: str, question: str, text: str, accept: Callable[[str], object]) -> None:
    """Ask for one line."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(accept)
    dialog.open()


def ask_filter(parent: QWidget, store: Store, view: View, column: int) -> None:
    """Ask which of a column's values to keep."""
    title = shorten(view.cells.title(column))
    if len(view.column_by_id(column).coded[1]) > _MOST_VALUES:
        store.failed.emit(f"“{title}” has more than {_MOST_VALUES:,} different values, too many to pick from.")
        return
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(f"Filter by {title}")
    search, everything, choices = QLineEdit(), QCheckBox("&All"), QListWidget()
    search.setPlaceholderText("Search")
    search.setAccessibleName("Search the values")
    choices.setAccessibleName("Values to keep")
    kept = view.sheet.where.get(column)
    items: dict[str, QListWidgetItem] = {}
    for value, rows in sorted(view.values(column).items()):
        items[value] = QListWidgetItem(f"{shorten(value) or '(blank)'}  ({rows:,})", choices)
        items[value].setCheckState(_ON if kept is None or value.casefold() in map(str.casefold, kept) else _OFF)

    def tick(wanted: Callable[[str], bool], *, hide: bool = False) -> None:
        for value, item in items.items():
            item.setCheckState(_ON if wanted(value) else _OFF)
            item.setHidden(hide and not wanted(value))

    def accept() -> None:
        values = tuple(value for value, item in items.items() if item.checkState() == _ON)
        chosen = None if len(values) == len(items) else values
        store.change("Filter", view.filtering(column, chosen))

    everything.setChecked(kept is None)
    everything.toggled.connect(lambda on: tick(lambda _: on))
    search.textEdited.connect(lambda text: tick(lambda value: text.casefold() in value.casefold(), hide=True))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.accepted.connect(accept)
    layout = QVBoxLayout(dialog)
    for widget in (search, everything, choices, buttons):
        layout.addWidget(widget)
    dialog.open()


def _folder() -> Path:
    return Path(str(QSettings().value("folder", "")))


def ask_open(parent: QWidget, endings: list[str]) -> list[Path]:
    """Ask for files to read."""
    patterns = " ".join(f"*.{ending}" for ending in endings)
    names, _ = QFileDialog.getOpenFileNames(
        parent, "Open", str(_folder()), f"Tables and logs ({patterns});;All files (*)"
    )
    if names:
        QSettings().setValue("folder", str(Path(names[0]).parent))
    return [Path(name) for name in names]


def ask_folder(parent: QWidget) -> list[Path]:
    """Ask for a folder to read."""
    name = QFileDialog.getExistingDirectory(parent, "Open a folder of runs", str(_folder()))
    return [Path(name)] if name else []


def ask_save(parent: QWidget, title: str, stem: str, kind: str, ending: str) -> Path | None:
    """Ask where to write a file."""
    name, _ = QFileDialog.getSaveFileName(parent, title, str(_folder() / f"{stem}{ending}"), f"{kind} (*{ending})")
    if not name:
        return None
    path = Path(name)
    QSettings().setValue("folder", str(path.parent))
    if path.suffix.lower() == ending:
        return path
    # The dialog asked about overwriting the name as typed, not this one.
    path = path.with_name(path.name + ending)
    buttons = QMessageBox.StandardButton
    replace = (
        not path.exists() or _ask(parent, f"{path.name} exists. Replace it?", buttons.Yes | buttons.No) == buttons.Yes
    )
    return path if replace else None


def ask_to_save(parent: QWidget, name: str) -> bool | None:
    """Whether to save changes before they are lost; None to go back."""
    buttons = QMessageBox.StandardButton
    answer = _ask(parent, f"Save the changes to {name}?", buttons.Save | buttons.Discard | buttons.Cancel)
    return {buttons.Save: True, buttons.Discard: False}.get(answer)


def _ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> QMessageBox.StandardButton:
    box = QMessageBox(QMessageBox.Icon.Question, "percorrect", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = QMessageBox.StandardButton(box.exec())
    box.deleteLater()
    return answer
