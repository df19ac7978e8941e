"""Work is never lost."""

import json
import subprocess
import sys
import threading
import time
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from driver import Driver
from percorrect import cli
from percorrect.core import progress
from percorrect.document import storage
from percorrect.loading import files
from percorrect.ui.shell import application, recent, system
from percorrect.ui.shell import launch as launcher

BUTTON = QMessageBox.StandardButton
TWO_WINDOWS = """
import sys
from pathlib import Path
from percorrect.loading.files import Copied
from percorrect.ui.shell import recovery
from percorrect.ui.shell.application import Application
from percorrect.ui.shell.window import Window

recovery.folder = lambda: Path(sys.argv[1])
application = Application()
for name in ("first", "second"):
    Window.open().controller.documents.paste(Copied(f"Model\\tScore\\tAvg cost\\n{name}\\t50%\\t1\\n"))
application.exec()
"""


def will_answer(button):
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(button).click())


def test_save_clears_the_modified_mark_and_the_command_line_reads_it(app, tmp_path, open_window, capsys):
    path = tmp_path / "work.percorrect"
    app.drag(1)
    assert app.window.isWindowModified()
    app.will_save_to(path)
    app.press("Ctrl+S")
    assert not app.window.isWindowModified()
    assert app.window.windowTitle().startswith("work.percorrect")
    assert recent.paths() == [path]
    app.drag(5)
    assert app.window.isWindowModified()
    app.press("Ctrl+Z")
    assert not app.window.isWindowModified()
    assert open_window(path).words.headline.text() == app.words.headline.text()
    assert cli.main(["rank", str(path), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["ranking"][0]["name"] == "large"


def test_closing_asks_and_a_failed_save_keeps_the_window(app, tmp_path):
    will_answer(BUTTON.Cancel)
    assert not app.window.close()
    app.will_save_to(tmp_path / "no such folder" / "work.percorrect")
    will_answer(BUTTON.Save)
    assert not app.window.close()
    assert "Could not write work.percorrect" in app.said()
    app.will_save_to(tmp_path / "work.percorrect")
    will_answer(BUTTON.Save)
    assert app.window.close()
    assert len(files.open_paths([tmp_path / "work.percorrect"]).sources[0].sheet.cells) == 5


def test_undoing_an_open_goes_back_to_the_earlier_documents_own_file(app, tmp_path):
    first, second = tmp_path / "first.percorrect", tmp_path / "second.percorrect"
    storage.write(files.open_pasted(files.Copied("Model\tScore\tAvg cost\nother\t50%\t1\n")), second)
    app.will_save_to(first)
    app.press("Ctrl+S")
    app.will_open(second)
    app.press("Ctrl+O", "Ctrl+Z")
    app.drag(1)
    app.press("Ctrl+S")
    assert [files.open_paths([path]).workload.wrong_cost for path in (first, second)] == [1, None]


def test_what_is_being_typed_is_saved_too(app, tmp_path):
    app.click("small")
    app.type("tiny")
    app.will_save_to(tmp_path / "work.percorrect")
    app.press("Ctrl+S")
    assert files.open_paths([tmp_path / "work.percorrect"]).sources[0].sheet.cells.text(2, 0) == "tiny"


def test_both_windows_of_a_killed_process_are_offered_at_the_next_start(open_window, tmp_path, qtbot):
    folder = tmp_path / "recovery"
    with subprocess.Popen([sys.executable, "-c", TWO_WINDOWS, str(folder)]) as process:
        try:
            qtbot.waitUntil(lambda: len(list(folder.glob("*.percorrect"))) == 2, timeout=60_000)
            assert "unsaved work" not in open_window().said()
        finally:
            process.kill()
    app = open_window()
    app.follow("Restore it")
    assert app.window.isWindowModified()
    known = set(QApplication.topLevelWidgets())
    app.follow("Restore it")
    (window,) = (widget for widget in set(QApplication.topLevelWidgets()) - known if hasattr(widget, "controller"))
    other = Driver(qtbot, window, app.monkeypatch)
    assert sorted(app.ranked + other.ranked) == ["first", "second"]
    for each in (app, other):
        will_answer(BUTTON.Discard)
        assert each.window.close()
    assert not list(folder.iterdir())


def test_an_unexpected_error_shows_its_details_and_the_document_stays(app, capsys):
    before = app.store.document
    application.show_unexpected(ValueError, ValueError("<b>boom"), None)
    box = app.window.findChild(QMessageBox)
    next(button for button in box.buttons() if button.text() == "Copy details").click()
    assert "ValueError: <b>boom" in QApplication.clipboard().text()
    assert app.store.document is before


def test_a_long_load_shows_progress_and_can_be_cancelled(app, monkeypatch, qtbot):
    stopped = threading.Event()

    def endless(*_):
        try:
            while True:
                progress.report("Reading row 5")
                time.sleep(0.005)
        finally:
            stopped.set()

    monkeypatch.setattr(files, "open_pasted", endless)
    app.controller.documents.paste(files.Copied())
    status = app.controller.status
    qtbot.waitUntil(lambda: status.line.text() == "Reading row 5…")
    status.cancel.click()
    assert stopped.wait(10)
    assert app.ranked[0] == "small"
    assert status.line.text().startswith("4 ranked")


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="only Linux lacks Qt's libraries")
def test_missing_libraries_are_named_instead_of_aborting(monkeypatch, capsys):
    def load(library):
        if "cursor" in library or "EGL" in library:
            raise OSError

    monkeypatch.setattr(system.ctypes, "CDLL", load)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert launcher.main([]) == 2
    assert "sudo apt install libegl1 libxcb-cursor0" in capsys.readouterr().err


def test_reopening_the_open_file_reads_what_was_just_saved(app, tmp_path):
    app.will_save_to(path := tmp_path / "work.percorrect")
    app.press("Ctrl+S")
    app.drag(1)
    app.will_open(path)
    will_answer(BUTTON.Save)
    app.press("Ctrl+O")
    assert app.store.document.workload.wrong_cost == 1


def test_a_table_that_replaces_a_document_is_not_saved_over_it(app, tmp_path):
    app.will_save_to(tmp_path / "first.percorrect")
    app.press("Ctrl+S")
    app.paste("Model\tScore\tAvg cost\nother\t50%\t1\n")
    app.follow("Replace my work with it")
    app.will_save_to(tmp_path / "second.percorrect")
    app.press("Ctrl+K")
    app.type("5")
    app.press("Ctrl+S")
    saved = [files.open_paths([tmp_path / f"{name}.percorrect"]) for name in ("first", "second")]
    assert [(len(one.sources[0].sheet.cells), one.workload.wrong_cost) for one in saved] == [(5, None), (1, 5)]


def test_new_asks_before_dropping_assumptions(app):
    app.store.change("Volume", lambda document: document.with_workload(volume=1000.0))
    will_answer(BUTTON.Cancel)
    app.press("Ctrl+N")
    assert app.store.document.workload.volume == 1000


@pytest.mark.parametrize("working", [False, True])
@pytest.mark.parametrize(("young", "aged"), [(10_000_000, 0), (10, 10_000_000)])
def test_garbage_is_collected_however_much_there_is_unless_a_job_is_building(monkeypatch, working, young, aged):
    swept = []
    monkeypatch.setattr(application.gc, "get_count", lambda: (young, 0, 0))
    monkeypatch.setattr(application.gc, "collect", lambda generation=2: swept.append(generation))
    monkeypatch.setattr(application.threading, "active_count", lambda: 1 + working)
    application.Application._collect(Mock(_aged=aged, mouseButtons=lambda: Qt.MouseButton.NoButton))
    assert swept == ([] if working else [2])
