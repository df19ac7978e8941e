"""The few dialogs: a line of text, numbers, a choice, a file name, and questions of yes or no."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from percorrect.core.errors import InputError
from percorrect.core.figures import plain, shorten
from percorrect.edits.typed import typed_number
from percorrect.ui.controls.widgets import html_table, label

_MOST_CHOICES = 2_000
_LIST_WIDTH, _LIST_HEIGHT, _LIST_MARGINS = 720, 480, 48


def ask_text(parent: QWidget, title: str, question: str, text: str, accept: Callable[[str], object]) -> None:
    """Ask for one line."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(accept)
    dialog.open()


def ask_numbers(
    parent: QWidget, title: str, fields: Mapping[str, float | None], accept: Callable[[list[float]], object]
) -> None:
    """Ask for some numbers, of which a blank is zero. The dialog stays while `accept` refuses them."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    form, complaint = QFormLayout(dialog), label(name="complaint", wrap=True)
    boxes = [QLineEdit("" if number is None else plain(number)) for number in fields.values()]
    for question, box in zip(fields, boxes, strict=True):
        box.setAccessibleName(question)
        form.addRow(label(question), box)

    def finish() -> None:
        try:
            accept([typed_number(box.text()) or 0.0 for box in boxes])
        except InputError as error:
            complaint.setText(str(error))
            complaint.show()
        else:
            dialog.accept()

    form.addRow(complaint)
    complaint.hide()
    form.addRow(ok_and_cancel(dialog, finish))
    boxes[0].selectAll()
    dialog.open()


def ask_number(parent: QWidget, title: str, question: str, accept: Callable[[float], object]) -> None:
    """Ask for one number above zero."""

    def positive(numbers: list[float]) -> None:
        if not numbers[0]:
            raise InputError("Type a number above zero.")
        accept(numbers[0])

    ask_numbers(parent, title, {question: None}, positive)


def ask_choice(parent: QWidget, title: str, names: Sequence[str], accept: Callable[[int], object]) -> None:
    """Ask for one of many names, found by typing parts of it, in any order and with any separators."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    search, choices = QLineEdit(), QListWidget()
    search.setPlaceholderText("Search")
    search.setAccessibleName("Search the names")
    choices.setAccessibleName(title)
    shown: list[int] = []
    folded = [name.casefold() for name in names]
    searched = [_hyphenated(name) for name in folded]

    def narrow(text: str) -> None:
        wanted = text.strip().casefold()
        parts = [_hyphenated(part) for part in wanted.split()]
        found = [index for index, name in enumerate(searched) if all(part in name for part in parts)]
        # Enter takes the first, so a name that was typed in full must come before those that only hold it.
        found.sort(key=lambda index: (folded[index] != wanted, not folded[index].startswith(wanted)))
        shown[:] = found[:_MOST_CHOICES]
        choices.clear()
        choices.addItems([shorten(names[index], 100) for index in shown])
        choices.setCurrentRow(0)

    def finish() -> None:
        if shown:
            dialog.accept()
            accept(shown[choices.currentRow()])

    def step(rows: int) -> None:
        choices.setCurrentRow(max(0, min(choices.currentRow() + rows, len(shown) - 1)))

    narrow("")
    for key, rows in (("Up", -1), ("Down", 1)):
        QShortcut(QKeySequence(key), dialog).activated.connect(partial(step, rows))
    search.textEdited.connect(narrow)
    choices.itemDoubleClicked.connect(finish)
    layout = QVBoxLayout(dialog)
    for widget in (search, choices, ok_and_cancel(dialog, finish)):
        layout.addWidget(widget)
    dialog.resize(460, 420)
    dialog.open()


def _hyphenated(text: str) -> str:
    return text.replace(".", "-").replace("_", "-").replace(" ", "-")


def ok_and_cancel(dialog: QDialog, finish: Callable[[], object]) -> QDialogButtonBox:
    """A dialog's two buttons."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(finish)
    buttons.rejected.connect(dialog.reject)
    return buttons


def show_list(parent: QWidget, title: str, entries: Sequence[tuple[str, str]]) -> None:
    """Show labelled lines. They describe one moment, so the window waits until they are closed."""
    dialog, text = QDialog(parent), QTextBrowser()
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    text.setAccessibleName(title)
    text.setHtml(html_table(entries[:_MOST_CHOICES]))
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(text)
    layout.addWidget(close)
    text.document().setTextWidth(_LIST_WIDTH - _LIST_MARGINS)
    height = round(text.document().size().height()) + close.sizeHint().height() + _LIST_MARGINS
    dialog.resize(_LIST_WIDTH, min(height, _LIST_HEIGHT))
    dialog.open()


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    known = (str(QSettings().value("folder", "")), documents)
    return next((Path(name) for name in known if name and Path(name).is_dir()), Path.home())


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
    if name:
        QSettings().setValue("folder", str(Path(name).parent))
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


def ask_to_confirm(parent: QWidget, guess: str, questions: str, going_on: str, unsure: str = "") -> bool | None:
    """Whether a table was read rightly: True if so, False to go on `unsure`, and None to go back."""
    return _ask_either(parent, f"Is this how the table reads?\n\n{guess}\n\n{questions}", going_on, unsure)


def ask_to_overwrite(parent: QWidget, name: str) -> bool | None:
    """Whether to save over another's changes: True if so, False for a copy, and None to go back."""
    changed = f"“{shorten(name)}” has changed since it was opened or saved here, perhaps in another window."
    as_copy = _ask_either(parent, f"{changed}\n\nOverwriting it loses those changes.", "Save a copy…", "Overwrite it")
    return None if as_copy is None else not as_copy


def _ask_either(parent: QWidget, question: str, first: str, second: str) -> bool | None:
    box = QMessageBox(QMessageBox.Icon.Question, "percorrect", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    yes = box.addButton(first, QMessageBox.ButtonRole.AcceptRole)
    other = box.addButton(second, QMessageBox.ButtonRole.ActionRole) if second else None
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return True if clicked is yes else False if other and clicked is other else None


def _ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> QMessageBox.StandardButton:
    box = QMessageBox(QMessageBox.Icon.Question, "percorrect", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = QMessageBox.StandardButton(box.exec())
    box.deleteLater()
    return answer
