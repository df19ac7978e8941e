import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from driver import Driver
from percorrect.ui.controls import prompts, theme
from percorrect.ui.shell import recovery
from percorrect.ui.shell.window import Window
from percorrect.ui.state import jobs


@pytest.fixture(scope="session")
def styled(qapp, tmp_path_factory):
    qapp.setOrganizationName("percorrect-tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("settings")))
    theme.install(qapp)


@pytest.fixture
def open_window(styled, qtbot, tmp_path, monkeypatch):
    """Opens windows with settings and a recovery folder of their own, and checks that none outlives the test."""
    QSettings().clear()
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "recovery")
    monkeypatch.setattr(jobs, "_PATIENCE", None)  # so that a small job lands at once, however busy the machine
    gc.disable()  # as in the application: a widget must not be collected on a worker's thread
    yield lambda *paths: Driver(qtbot, Window.open(paths), monkeypatch)
    monkeypatch.setattr(prompts, "ask_to_save", lambda *_: False)
    for window in [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]:
        assert window.close()
        for lane in window.controller.lanes():
            lane.wait()
    QApplication.clipboard().clear()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]


@pytest.fixture
def empty(open_window):
    return open_window()


@pytest.fixture
def app(empty):
    empty.paste(Driver.BOARD)
    return empty
