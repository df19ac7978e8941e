"""The buyer's words, the PDF and printing, from the window."""

import shutil
import subprocess

import pytest
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu

from percorrect.document import storage
from percorrect.document.value import Citation, Cover
from percorrect.loading import files
from percorrect.ui.controls import prompts
from percorrect.ui.grid import menus
from percorrect.ui.panels.cover import CoverDialog


def give_words(app):
    app.window.commands["cover"].trigger()
    dialog = app.window.findChild(CoverDialog)
    dialog.title.setText(" Coding <i>assistant</i> ")
    dialog.sources["Pasted table"][1].setText("example.org/board")
    dialog.findChild(QDialogButtonBox).accepted.emit()
    app.settle()


def test_the_title_can_be_typed_at_once(app):
    app.window.commands["cover"].trigger()
    dialog = app.window.findChild(CoverDialog)
    app.qtbot.waitUntil(dialog.isActiveWindow)
    app.type("Support\n")
    assert app.store.document.cover.title == "Support"


def test_the_buyers_words_are_one_step_and_are_saved(app, tmp_path):
    give_words(app)
    store, said = (
        app.window.controller.store,
        Cover("Coding <i>assistant</i>", "", {"Pasted table": Citation("", "example.org/board")}),
    )
    assert (store.document.cover, store.undo_label) == (said, "Title and sources")
    storage.write(store.document, path := tmp_path / "work.percorrect")
    assert files.open_paths([path]).cover == said


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
@pytest.mark.parametrize("command", ["export_pdf", "print"])
def test_the_pdf_and_the_printer_get_the_decision_and_the_ranking(app, tmp_path, monkeypatch, command):
    def print_to_file(dialog):
        dialog.printer().setOutputFileName(str(path))
        return QDialog.DialogCode.Accepted

    give_words(app)
    store, menu = app.window.controller.store, QMenu(app.window)
    monkeypatch.setattr(prompts, "ask_text", lambda *given: given[-1]("Under contract"))
    menus.add_model_items(menu, store, store.report.ranking.order[:1], app.window)
    next(item for item in menu.actions() if item.text() == "Note…").trigger()
    app.settle()
    app.will_save_to(path := tmp_path / "out.pdf")
    monkeypatch.setattr(QPrintDialog, "exec", print_to_file)
    app.window.commands[command].trigger()
    app.settle()
    pages = subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True).stdout.decode().split("\f")
    assert all(words in pages[0] for words in ("Coding <i>assistant</i>", "example.org/board", "Approved by"))
    assert all(words in pages[1] for words in ("Not ranked", "unmetered", "Under contract"))
